// Logical plans. Like expressions they are immutable and shared. All of a node's expressions are
// in `exprs`, `keys`, `order` and `condition`, so one walker serves all kinds.
#pragma once

#include "cache/level.h"
#include "column/table.h"
#include "csv/relation.h"
#include "plan/expr.h"

typedef LIST(const Plan *) PlanList;

// Every phase recurses over plans, and keeps something for each partition.
enum { PLAN_MAX_DEPTH = 1000, PLAN_MAX_PARTITIONS = 100000 };

// The name of the PLAN_ALIAS around a subquery that has none. It does not qualify the columns.
#define PLAN_UNNAMED_SUBQUERY "__auto_generated_subquery_name"

typedef enum {
  // Leaves state their `output`.
  PLAN_CSV,      // `csv`
  PLAN_RANGE,    // `range`
  PLAN_LOCAL,    // `local`: Spark's LocalRelation, as from VALUES or an empty result
  PLAN_RDD,      // `local` or `cached`: Spark's LogicalRDD, from createDataFrame or a checkpoint
  PLAN_ONE_ROW,  // SELECT without FROM
  PLAN_CACHED,   // `cached`: Spark's InMemoryRelation

  PLAN_PROJECT,       // `exprs`
  PLAN_FILTER,        // `condition`
  PLAN_AGGREGATE,     // `keys`, `exprs`; before analysis also `grouping`
  PLAN_SORT,          // `order`, `global`
  PLAN_LIMIT,         // `count`, `global`; limit(n) is a global one over a local one
  PLAN_OFFSET,        // `count`
  PLAN_TAIL,          // `count`
  PLAN_JOIN,          // `condition`, `join`
  PLAN_UNION,         // any number of children
  PLAN_INTERSECT,     // `all`
  PLAN_EXCEPT,        // `all`
  PLAN_DISTINCT,      // SQL's DISTINCT
  PLAN_DEDUPLICATE,   // `keys`: distinct() and dropDuplicates()
  PLAN_WINDOW,        // `exprs` (aliased windows, added to the child's columns), `keys`, `order`
  PLAN_WINDOW_LIMIT,  // `exprs` (the rank function), `keys`, `order`, `count`
  PLAN_EXPAND,        // states its `output`; `exprs` holds one row of that width after another
  PLAN_GENERATE,      // `exprs` (the generator), `generate`; states its `output`: kept, then made
  PLAN_REPARTITION,   // `keys` or `order` (by range), `repartition`
  PLAN_SAMPLE,        // `sample`
  PLAN_PYTHON,        // `exprs` (UDFs); states its `output`: the child's, then one column each
  PLAN_ALIAS,         // `name`: SubqueryAlias
  PLAN_VIEW,          // `name`
  PLAN_HINT,          // `hint`

  // These occur only before analysis.
  PLAN_TABLE,    // `name`
  PLAN_PIVOT,    // `keys`, `exprs` (aggregates), `condition` (the pivot column), `order` (values);
                 // with `all`, the keys are all the columns that it does not otherwise use
  PLAN_UNPIVOT,  // `keys` (ids), `exprs` (values), `names` (of the variable and value columns);
                 // with no values, all but the ids; with `all`, the ids are all but the values
  PLAN_WITH,     // children: a PLAN_ALIAS for each common table expression, then the query
  PLAN_HAVING,   // `condition`, over a PLAN_AGGREGATE
  PLAN_VALUES,   // `exprs` holds one row of `count` values after another
  PLAN_RENAME,   // `names`: new names for the child's columns
  PLAN_CALL,     // `exprs` (the call of a table function such as range)
} PlanKind;

typedef enum {
  JOIN_INNER,
  JOIN_CROSS,
  JOIN_LEFT,
  JOIN_RIGHT,
  JOIN_FULL,
  JOIN_SEMI,
  JOIN_ANTI,
  JOIN_EXISTENCE
} JoinType;
typedef enum {
  HINT_NONE,
  HINT_BROADCAST,
  HINT_MERGE,
  HINT_SHUFFLE_HASH,
  HINT_REPLICATE_NL
} JoinHint;
typedef enum { GROUP_PLAIN, GROUP_ROLLUP, GROUP_CUBE, GROUP_SETS } GroupingKind;
typedef LIST(IntList) GroupingSets;

typedef struct {
  int64_t start, end, step;
  int slices;  // 0: the default parallelism
} RangeSpec;

typedef struct {
  double lower, upper;
  bool with_replacement;
  int64_t seed;
} SampleSpec;

typedef struct {
  double bytes;  // may exceed 64 bits, as a join's estimate does
  double rows;   // negative when unknown
} Statistics;

// What plans know about a cache or a checkpoint. The scheduler owns it and keeps it current.
typedef struct CachedData {
  const char *table_name;  // NULL unless it was cached by name
  StorageLevel level;
  const Physical *physical;  // computes the rows; as it stands now, if it is adaptive
  ExprList output;           // the columns of `physical`
  ExprList ordering;         // of the optimized plan, over `output`
  Statistics statistics;     // the plan's estimate until it is built, then the real figures
} CachedData;

// In SQL text, a limit or offset has its count in `condition` until it is analyzed, and a LATERAL
// VIEW is a PLAN_GENERATE with its `name` and the `names` of its columns.
struct Plan {
  PlanKind kind;
  bool resolved;  // set by the analyzer; `output` is valid only then
  int depth;      // set by plan_new
  int frame;      // set by the analyzer on the root of a frame's plan, for telling self-joins apart
  int line, position;  // in SQL text, for errors; line 0 when there is none
  PlanList children;
  ExprList output;  // EXPR_COLUMNs
  ExprList hidden;  // columns that can be named but that * leaves out, as after a USING join

  ExprList exprs, keys, order;
  const Expr *condition;
  const char *name;
  NameList names;

  union {
    const CsvRelation *csv;
    RangeSpec range;
    struct {
      const Table *local;  // two PLAN_RDDs are the same data only if these pointers are
      CachedData *cached;
      const Statistics *estimate;  // of `cached`, as it was when first asked for; may be NULL
      int slices;                  // of a PLAN_RDD's `local`
    };
    struct {
      int64_t count;
      bool global;
    };
    bool all;
    bool common;  // of an alias: it stands for a common table expression
    struct {
      GroupingKind kind;
      GroupingSets sets;  // positions in `keys`
    } grouping;
    struct {
      JoinType type;
      bool natural;        // before analysis, like the USING columns in `names`
      bool from_subquery;  // made from IN or EXISTS, which Spark does after it infers filters
      JoinHint left_hint, right_hint;
      const Expr *exists;  // the column that an existence join adds
    } join;
    struct {
      bool outer;
      int made_count;
    } generate;
    struct {
      int partitions;  // 0: not stated
      bool shuffle;    // false for coalesce
    } repartition;
    SampleSpec sample;
    JoinHint hint;
  };
};

// Copies `model` into the arena. When it is resolved, works out `output` for the kinds that do not
// state it, with the nullability that joins and unions give.
const Plan *plan_new(Arena *arena, Plan model);
const Plan *plan_with_children(Arena *arena, const Plan *plan, PlanList children);

#define PLANS(arena, ...)                         \
  plan_list(arena, (const Plan *[]){__VA_ARGS__}, \
            (int)(sizeof((const Plan *[]){__VA_ARGS__}) / sizeof(const Plan *)))
PlanList plan_list(Arena *arena, const Plan *const *items, int count);

// Rules work as an ExprRule does. A walk returns the very same node when nothing changed.
typedef const Plan *PlanRule(const Plan *plan, void *state);
const Plan *plan_map_children(Arena *arena, const Plan *plan, PlanRule *rule, void *state);
const Plan *plan_rewrite_up(Arena *arena, const Plan *plan, PlanRule *rule, void *state);
// Applies the rule, then goes on into the children of what it returned.
const Plan *plan_rewrite_down(Arena *arena, const Plan *plan, PlanRule *rule, void *state);
// Applies the rule to each of this node's own expressions, without recursing.
const Plan *plan_map_exprs(Arena *arena, const Plan *plan, ExprRule *rule, void *state);
// This node's own expressions: `exprs`, `keys`, `order`, `condition`.
ExprList plan_exprs(Arena *arena, const Plan *plan);
// The same columns, as on the side of an outer join that may have no match.
ExprList exprs_as_nullable(Arena *arena, ExprList columns);

enum { CUBE_MAX_KEYS = 12 };
// The sets that a rollup or a cube of `count` keys stands for, in Spark's order.
GroupingSets plan_grouping_sets(Arena *arena, GroupingKind kind, int count);
