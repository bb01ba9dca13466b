// Physical plans, node for node as Spark's explain() shows them. Immutable: the state of a run
// hangs from the Stage objects that the scheduler attaches to its own copy.
#pragma once

#include "plan/plan.h"

typedef LIST(const Physical *) PhysicalList;
typedef struct Stage Stage;          // the scheduler's
typedef struct Shuffle Shuffle;      // operators/shuffle.h
typedef struct Broadcast Broadcast;  // operators/broadcast.h

typedef enum {
  PHYSICAL_CSV_SCAN,         // `csv`; `exprs` are the data filters
  PHYSICAL_CACHE_SCAN,       // `cache`; `exprs` are the predicates that may prune batches
  PHYSICAL_RANGE,            // `range`, with `slices` stated
  PHYSICAL_LOCAL_SCAN,       // `local`: LocalTableScan
  PHYSICAL_RDD_SCAN,         // `local`: Scan ExistingRDD, from createDataFrame
  PHYSICAL_CHECKPOINT_SCAN,  // `cache`: Scan ExistingRDD, from localCheckpoint
  PHYSICAL_ONE_ROW,
  PHYSICAL_EMPTY,  // EmptyRelation, left by adaptive execution; no partitions

  PHYSICAL_PROJECT,  // `exprs`
  PHYSICAL_FILTER,   // `condition`
  // `keys` (named), `aggregate`, and `exprs`, which compute the output from the key columns and
  // aggregate.results.
  PHYSICAL_AGGREGATE,
  PHYSICAL_SORT,           // `order`, `global`
  PHYSICAL_LOCAL_LIMIT,    // `limit`; these four work within each partition, and the scheduler
  PHYSICAL_GLOBAL_LIMIT,   //   brings the partitions of the last two together
  PHYSICAL_COLLECT_LIMIT,  //
  PHYSICAL_TAKE_ORDERED,   // `limit`, `order`, `exprs`
  PHYSICAL_COLLECT_TAIL,   // `limit`
  PHYSICAL_JOIN,           // `keys`, `join`, `condition` (what the keys leave to test)
  // The children's partitions one after another; when `global`, the children are partitioned
  // alike, and partition i holds partition i of each.
  PHYSICAL_UNION,
  PHYSICAL_COALESCE,      // `partitioning.count`
  PHYSICAL_WINDOW,        // as PLAN_WINDOW
  PHYSICAL_WINDOW_LIMIT,  // as PLAN_WINDOW_LIMIT, with `limit`; `global` when Final
  PHYSICAL_EXPAND,        // as PLAN_EXPAND
  PHYSICAL_GENERATE,      // as PLAN_GENERATE
  PHYSICAL_SAMPLE,        // `sample`
  PHYSICAL_PYTHON,        // as PLAN_PYTHON

  PHYSICAL_EXCHANGE,   // `partitioning`, `exchange`
  PHYSICAL_BROADCAST,  // `keys` (none for a nested-loop join), `exchange`

  // Adaptive execution.
  PHYSICAL_ADAPTIVE,      // the child is the current plan; `adaptive`
  PHYSICAL_QUERY_STAGE,   // `stage_number`; the child's kind says which: shuffle, broadcast, cache
  PHYSICAL_RESULT_STAGE,  // `stage_number`
  PHYSICAL_SHUFFLE_READ,  // `read`: AQEShuffleRead, over a shuffle's query stage
} PhysicalKind;

typedef enum {
  PARTITION_UNKNOWN,
  PARTITION_SINGLE,
  PARTITION_HASH,
  PARTITION_RANGE,
  PARTITION_ROUND_ROBIN
} PartitionKind;
typedef struct {
  PartitionKind kind;
  int count;
  ExprList keys;  // EXPR_ORDERs for a range
} Partitioning;

typedef enum { ORIGIN_REQUIREMENTS, ORIGIN_BY_NUM, ORIGIN_BY_COL } ExchangeOrigin;
typedef enum { AGGREGATE_HASH, AGGREGATE_SORT, AGGREGATE_OBJECT_HASH } AggregateStrategy;
typedef enum {
  JOIN_BROADCAST_HASH,
  JOIN_SHUFFLED_HASH,
  JOIN_SORT_MERGE,
  JOIN_NESTED_LOOP,
  JOIN_CARTESIAN
} JoinStrategy;

// One partition of a shuffle read: these reducers' rows, from each of these map tasks in turn.
typedef struct {
  int first_reducer, end_reducer;
  int first_map, end_map;
} ShuffleSlice;
typedef LIST(ShuffleSlice) ShuffleSliceList;

struct Physical {
  PhysicalKind kind;
  PhysicalList children;
  ExprList output;
  const Plan *logical;  // what it was planned for; NULL for an exchange or sort added afterwards
  int codegen_id;       // the n of "*(n)"; 0 outside whole-stage codegen

  ExprList exprs, keys, order;
  const Expr *condition;
  bool global;
  Partitioning partitioning;
  Statistics statistics;  // of a query stage that has run, for explain(); `bytes` 0 when unknown

  union {
    struct {
      const CsvRelation *relation;
      ExprList columns;            // all the relation's, one per field of its schema
      ExprList pushed;             // the data filters that Spark hands to the parser
      ExprList partition_filters;  // already applied to `partitions`
      FilePartitionList partitions;
    } csv;
    struct {
      CachedData *data;
      ExprList columns;  // all the relation's, one per column of data->output
      bool pruning;
      bool built;  // when the scheduler made the scan runnable
    } cache;
    struct {
      RangeSpec range;
      bool slices_stated;
    };
    struct {
      const Table *table;
      int partitions;
    } local;
    struct {
      AggregateStrategy strategy;
      // EXPR_AGGREGATEs, each with its phase. Their `distinct` is only printed: the aggregates
      // below have already removed the duplicates.
      ExprList functions;
      // The input columns that the merging functions read: their buffers, one after another.
      ExprList buffers;
      // One column per final or complete function, and the buffer columns of each other one.
      ExprList results;
      ExprList attributes;      // what explain() lists as "Aggregate Attributes"
      bool needs_distribution;  // by `distribution`; none means one partition
      ExprList distribution;
    } aggregate;
    struct {
      int64_t count;  // -1: none. Rows are cut to `count`, and then the first `offset` dropped.
      int64_t offset;
    } limit;
    struct {
      JoinStrategy strategy;
      JoinType type;
      ExprList right_keys;
      bool build_left;
      bool null_aware;     // NOT IN
      bool small;          // both sides are estimated to fit one partition
      const Expr *exists;  // the column that an existence join adds
      JoinHint left_hint, right_hint;
    } join;
    struct {
      bool outer;
      int made_count;
    } generate;
    SampleSpec sample;
    struct {
      ExchangeOrigin origin;
      int plan_id;
      bool null_aware;  // of a broadcast for NOT IN
      bool reused;  // prints as ReusedExchange: an equal exchange earlier in the plan does the work
      Stage *stage;  // these three are the scheduler's
      Shuffle *shuffle;
      Broadcast *broadcast;
    } exchange;
    struct {
      const Physical *initial;
      bool final;
    } adaptive;
    int stage_number;
    struct {
      ShuffleSliceList slices;
      bool local;  // one partition per map task; otherwise coalesced
    } read;
  };
};

const Physical *physical_new(Arena *arena, Physical model);
// For children with the same output as the old ones.
const Physical *physical_with_children(Arena *arena, const Physical *node, PhysicalList children);

#define PHYSICALS(arena, ...)                             \
  physical_list(arena, (const Physical *[]){__VA_ARGS__}, \
                (int)(sizeof((const Physical *[]){__VA_ARGS__}) / sizeof(const Physical *)))
PhysicalList physical_list(Arena *arena, const Physical *const *items, int count);

// Rules work as an ExprRule does.
typedef const Physical *PhysicalRule(const Physical *node, void *state);
const Physical *physical_map_children(Arena *arena, const Physical *node, PhysicalRule *rule,
                                      void *state);
// Applies the rule to each expression that this node evaluates, without recursing.
const Physical *physical_map_exprs(Arena *arena, const Physical *node, ExprRule *rule, void *state);

// How many partitions the node gives. A collect-limit or take-ordered counts as one.
int physical_partition_count(const Physical *node);
