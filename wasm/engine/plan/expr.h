// Expression trees. They are immutable once built and freely shared: a rewrite returns new nodes.
// Every operand is in `args`, so one walker serves all kinds.
#pragma once

#include "base/error.h"
#include "base/list.h"
#include "base/settings.h"
#include "column/value.h"

typedef struct Expr Expr;
typedef struct Function Function;
typedef struct Plan Plan;
typedef struct Physical Physical;
typedef LIST(const Expr *) ExprList;

// What building expressions and plans needs.
typedef struct {
  Arena *arena;
  const Settings *settings;
  int *next_id;    // the session's counter behind "#12"
  int64_t now_us;  // when the query began, for current_timestamp() and unseeded rand()
} Context;

typedef enum {
  EXPR_LITERAL,    // `value`
  EXPR_COLUMN,     // `name`, `id`, `qualifier`: an output of a child plan
  EXPR_ALIAS,      // args[0] AS `name`, making column `id` (0 until resolved)
  EXPR_CAST,       // args[0] to `type`; `cast`
  EXPR_CALL,       // `function` of args; a scalar, window function or generator, by its kind
  EXPR_AGGREGATE,  // `function` of args; `aggregate`
  EXPR_ORDER,      // args[0] as a sort key; `order`
  EXPR_WINDOW,     // args: the function, the partition keys, then EXPR_ORDER keys; `window`
  EXPR_UDF,        // Python function `name` of args; `udf`, and `id` once resolved
  EXPR_SUBQUERY,   // `subquery`, `id`; args: the values of an IN, then outer columns it refers to
  EXPR_OUTER,      // `name`, `id`: a column of the enclosing query, inside a correlated subquery
  EXPR_LAMBDA,     // args: the body, then its EXPR_VARIABLE parameters
  EXPR_VARIABLE,   // `name`, `id`: a lambda's parameter

  // These occur only before analysis.
  EXPR_NAME,        // `qualifier` holds every dotted part
  EXPR_STAR,        // `qualifier` holds the parts before ".*"
  EXPR_NAMED_CALL,  // `name` of args, operators included ("+", "and"); `aggregate`
  EXPR_EXTRACT,     // args[0][args[1]], or args[0].field with a string literal
  EXPR_ORDINAL,     // `value`: a position in GROUP BY or ORDER BY, from 1
} ExprKind;

typedef enum { CAST_ANSI, CAST_LEGACY, CAST_TRY } CastMode;
typedef enum { PHASE_COMPLETE, PHASE_PARTIAL, PHASE_PARTIAL_MERGE, PHASE_FINAL } AggregatePhase;
typedef enum { SUBQUERY_SCALAR, SUBQUERY_EXISTS, SUBQUERY_IN } SubqueryKind;
typedef enum { FRAME_DEFAULT, FRAME_ROWS, FRAME_RANGE } FrameKind;

typedef struct {
  enum { BOUND_UNBOUNDED, BOUND_CURRENT, BOUND_OFFSET } kind;
  const Expr *offset;  // a literal once resolved; negative means preceding
} FrameBound;

struct Expr {
  ExprKind kind;
  const Type *type;  // NULL until resolved, but for a cast or UDF, which states it
  bool nullable;
  bool resolved;  // this and all below it; set by the constructors
  int depth;      // of the tree from here down; set by the constructors
  ExprList args;

  const char *name;
  int id;
  NameList qualifier;
  NameList more_names;  // of an alias that names a generator's several columns
  bool generated_name;  // of an alias that the user did not write
  int frame;            // of a column taken as df["x"]: that frame's handle, for self-joins; else 0
  int line, position;   // in SQL text, for errors; line 0 when there is none

  const Function *function;
  const void *detail;  // what the function's binder worked out; a function of the args and `flags`
  unsigned flags;      // the binder's own, such as ANSI mode; two calls are equal only if these are
  Value value;

  union {
    struct {
      CastMode mode;  // before analysis, CAST_ANSI means "as the session says"
      bool written;   // by the user, so that it shows in column names
    } cast;
    struct {
      bool distinct;
      bool filtered;  // the last arg is the FILTER (WHERE ...) condition
      bool ignore_nulls;
      AggregatePhase phase;
      int result_id;  // shared by the phases of one aggregate
    } aggregate;
    struct {
      bool descending, nulls_first;
    } order;
    struct {
      int partition_count;
      FrameKind frame;  // never FRAME_DEFAULT once resolved
      FrameBound lower, upper;
      const char *reference;  // OVER name, before analysis
    } window;
    struct {
      int handle;  // Python's
      bool deterministic;
    } udf;
    struct {
      SubqueryKind kind;
      int value_count;
      const Plan *plan;
      const Physical *physical;  // set by the planner; the scheduler swaps in the result
    } subquery;
  };
};

static inline int context_new_id(const Context *context) { return (*context->next_id)++; }

// Copies `model` into the arena, working out `resolved` and `depth`. Every node is made this way:
// to change a field, copy the struct, edit it and pass it here.
const Expr *expr_new(Arena *arena, Expr model);
const Expr *expr_with_args(Arena *arena, const Expr *expr, ExprList args);

const Expr *expr_literal(Arena *arena, const Type *type, Value value);
const Expr *expr_null(Arena *arena, const Type *type);
const Expr *expr_boolean(Arena *arena, bool flag);
const Expr *expr_int(Arena *arena, int32_t number);
const Expr *expr_long(Arena *arena, int64_t number);
const Expr *expr_string(Arena *arena, const char *text);  // copies it
// These two take a new id.
const Expr *expr_column(const Context *context, const char *name, const Type *type, bool nullable);
const Expr *expr_alias(const Context *context, const Expr *child, const char *name);
const Expr *expr_order(Arena *arena, const Expr *child, bool descending, bool nulls_first);
const Expr *expr_named_call(Arena *arena, const char *name, ExprList args);
// The column that an alias or a column stands for in the plan above.
const Expr *expr_to_column(Arena *arena, const Expr *named);
const Expr *expr_unalias(const Expr *expr);

// A list of the given expressions, in the arena.
#define EXPRS(arena, ...)                         \
  expr_list(arena, (const Expr *[]){__VA_ARGS__}, \
            (int)(sizeof((const Expr *[]){__VA_ARGS__}) / sizeof(const Expr *)))
ExprList expr_list(Arena *arena, const Expr *const *items, int count);
ExprList exprs_concat(Arena *arena, ExprList first, ExprList second);
ExprList exprs_range(ExprList list, int start, int end);
ExprList exprs_to_columns(Arena *arena, ExprList named);
// The position of the column or alias with this id, or -1.
int exprs_find_id(ExprList named, int id);
// The position of an expression that is expr_equal to this one, or -1.
int exprs_find(ExprList list, const Expr *expr);
// The struct type with these names and types.
const Type *exprs_schema(Arena *arena, ExprList named);

bool expr_is_call(const Expr *expr, const char *function_name);
// Same meaning: columns compare by id, alias names and the order of two commutative operands are
// ignored.
bool expr_equal(const Expr *a, const Expr *b);
bool expr_is_deterministic(const Expr *expr);
// True when the value depends on no row, and so can be worked out while planning.
bool expr_is_foldable(const Expr *expr);
bool expr_contains(const Expr *expr, ExprKind kind);
// Adds the columns it uses, in order of first use, to a list without repeats.
void expr_collect_columns(Arena *arena, const Expr *expr, ExprList *columns);
bool expr_uses_only(const Expr *expr, ExprList columns);
// Splits nested ANDs, adding the parts left to right.
void expr_collect_conjuncts(Arena *arena, const Expr *expr, ExprList *parts);

// A rule returns its argument, a replacement, or NULL when it has failed and filled an Error that
// it reaches through `state`; the walk then returns NULL too.
typedef const Expr *ExprRule(const Expr *expr, void *state);
// Applies the rule to each operand, without recursing.
const Expr *expr_map_args(Arena *arena, const Expr *expr, ExprRule *rule, void *state);
const Expr *expr_rewrite_up(Arena *arena, const Expr *expr, ExprRule *rule, void *state);
// Does not enter a node that the rule replaced.
const Expr *expr_replace(Arena *arena, const Expr *expr, ExprRule *rule, void *state);
// Applies the rule to each item. An unchanged list keeps its `items` pointer.
[[nodiscard]] bool exprs_map(Arena *arena, ExprList *list, ExprRule *rule, void *state);
// Replaces each column whose id is that of from[i] by to[i].
const Expr *expr_substitute(Arena *arena, const Expr *expr, ExprList from, ExprList to);
