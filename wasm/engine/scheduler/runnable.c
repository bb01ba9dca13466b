// Makes physical plans runnable: the counterpart of Spark turning a plan into RDDs.
#include "operators/broadcast.h"
#include "operators/shuffle.h"
#include "physical/late_columns.h"
#include "physical/planner.h"
#include "physical/properties.h"
#include "scheduler/cached.h"
#include "scheduler/conditions.h"
#include "scheduler/run_state.h"

typedef struct {
  Query *query;
  Arena *arena;
  Error *error;
} Preparation;

static const Physical *prepare(const Physical *node, void *state);

// A subquery runs on a thread of its own, so PySpark does not recognise the JVM's error.
static const Expr *fail_in_subquery(Error *error) {
  if (error->condition.sql_state) error->condition.exception = "Py4JJavaError";
  return NULL;
}

static const Expr *run_subquery(const Expr *expr, void *state) {
  if (expr->kind != EXPR_SUBQUERY) return expr;
  Preparation *p = state;
  LIST_EACH(known, p->query->subqueries) {
    if (known.id == expr->id) return known.value;
  }
  Table rows;
  Query *inner = query_new(p->query->scheduler, &p->query->context, expr->subquery.physical);
  inner->main = p->query->main;
  if (!query_take(inner, p->arena, 2, &rows, p->error)) return fail_in_subquery(p->error);
  if (rows.rows > 1) {
    error_raise(p->error, ERR_SCALAR_SUBQUERY_TOO_MANY_ROWS,
                "More than one row returned by a subquery used as an expression.");
    return fail_in_subquery(p->error);
  }
  Value value = rows.rows ? vector_get(&rows.batches.items[0].columns[0], 0) : VALUE_NULL;
  const Expr *literal = expr_literal(p->arena, expr->type, value);
  LIST_PUSH(p->arena, p->query->subqueries, (SubqueryResult){expr->id, literal});
  return literal;
}

static const Expr *run_subqueries(const Expr *expr, void *state) {
  return expr_replace(((Preparation *)state)->arena, expr, run_subquery, state);
}

static bool check_partitions(int count, Error *error) {
  return count <= MAX_PARTITIONS ||
         error_raise(error, ERR_LIMIT, "This needs %d partitions, and Larder allows %d.", count,
                     MAX_PARTITIONS);
}

static Arena *stage_rows(Preparation *p, Stage *stage) {
  if (!stage->rows) {
    stage->rows = arena_child(p->arena);
    LIST_PUSH(p->arena, p->query->main->started, stage);
  }
  arena_reset(stage->rows);
  return arena_child(stage->rows);
}

static bool sample_partition(void *shuffle, int partition, Cursor *rows, Error *error) {
  return shuffle_sample(shuffle, partition, rows, error);
}

static bool start_shuffle(Preparation *p, const Physical *exchange, int maps) {
  Scheduler *scheduler = p->query->scheduler;
  const Physical *input = exchange->children.items[0];
  TRY(check_partitions(MAX(maps, exchange->partitioning.count), p->error));
  Stage *stage = exchange->exchange.stage;
  Shuffle *shuffle = shuffle_new(stage_rows(p, stage), exchange, maps, scheduler->next_rdd++);
  if (exchange->partitioning.kind == PARTITION_RANGE) {
    if (exchange->partitioning.count > 1)
      TRY(job_for_each(scheduler, input, NULL, maps, sample_partition, shuffle, p->error));
    TRY(shuffle_choose_bounds(shuffle, p->error));
  }
  Physical *ready = arena_copy(p->arena, exchange, sizeof *exchange);
  ready->exchange.shuffle = shuffle;
  ready->partitioning.count = shuffle_reducer_count(shuffle);
  stage->exchange = ready;
  stage->map_count = maps;
  stage->done = maps == 0;
  return true;
}

static bool run_broadcast(Preparation *p, Physical *exchange) {
  Scheduler *scheduler = p->query->scheduler;
  const Physical *input = exchange->children.items[0];
  double cost_before = scheduler->totals.cost;
  Stage *stage = exchange->exchange.stage;
  Arena *arena = stage_rows(p, stage);
  Table *rows = NEW(arena, Table);
  TRY(gather_all(&(Gatherer){scheduler, arena, INT64_MAX}, input, rows, p->error));
  TRY(broadcast_new(arena, exchange, rows, scheduler->totals.cost - cost_before,
                    &exchange->exchange.broadcast, p->error));
  stage->exchange = exchange;
  stage->broadcast_rows = rows->rows;
  stage->done = true;
  return true;
}

static const Physical *prepare_contents(Preparation *p, const Physical *node) {
  node = physical_map_exprs(p->arena, node, run_subqueries, p);
  return node ? physical_map_children(p->arena, node, prepare, p) : NULL;
}

bool runnable_fill_stage(Query *query, const Physical *exchange, Error *error) {
  if (exchange->exchange.stage->exchange) return true;
  Preparation p = {query, query->context.arena, error};
  const Physical *prepared = prepare_contents(&p, exchange);
  TRY(prepared);
  Physical *own = arena_copy(p.arena, prepared, sizeof *own);
  if (own->kind == PHYSICAL_BROADCAST) return run_broadcast(&p, own);
  return start_shuffle(&p, own, physical_partition_count(own->children.items[0]));
}

// Spark takes no two query stages of a cache to be equal, nor anything that is made from them.
static bool reads_cache_stage(const Physical *node) {
  LIST_EACH(child, node->children) {
    bool is_one = node->kind == PHYSICAL_QUERY_STAGE && child->kind == PHYSICAL_CACHE_SCAN;
    if (is_one || reads_cache_stage(child)) return true;
  }
  return false;
}

Physical runnable_assign_stage(Query *query, const Physical *exchange) {
  Arena *arena = query->context.arena;
  Physical staged = *exchange;
  LIST_EACH(earlier, query->main->exchanges) {
    if (!physical_same_result(earlier, exchange)) continue;
    staged.exchange = earlier->exchange;
    staged.exchange.reused = true;
    return staged;
  }
  staged.exchange.stage = NEW(arena, Stage);
  if (!reads_cache_stage(exchange))
    LIST_PUSH(arena, query->main->exchanges, physical_new(arena, staged));
  return staged;
}

static const Physical *prepare_exchange(Preparation *p, const Physical *node) {
  Physical staged = node->exchange.stage ? *node : runnable_assign_stage(p->query, node);
  if (!runnable_fill_stage(p->query, &staged, p->error)) return NULL;
  Physical ready = *staged.exchange.stage->exchange;
  ready.output = node->output;  // a reused exchange names its columns afresh
  return physical_new(p->arena, ready);
}

static const Physical *prepare_cache_scan(Preparation *p, const Physical *node) {
  Cache *cache = cache_of(node->cache.data);
  if (!cache_prepare(cache, p->error)) return NULL;
  Physical scan = *node;
  scan.cache.data = &cache->source->data;
  scan.cache.built = cache_is_built(cache);
  return physical_new(p->arena, scan);
}

const Physical *runnable_partial_limit(Arena *arena, const Physical *limit) {
  Physical partial = *limit;
  partial.output = limit->children.items[0]->output;
  partial.limit.offset = 0;
  if (limit->kind == PHYSICAL_TAKE_ORDERED) partial.exprs = partial.output;
  if (limit->kind == PHYSICAL_COLLECT_LIMIT) partial.kind = PHYSICAL_LOCAL_LIMIT;
  if (limit->limit.count < 0) return limit->children.items[0];
  if (limit->kind == PHYSICAL_TAKE_ORDERED &&
      ordering_satisfies(physical_ordering(arena, limit->children.items[0]), limit->order))
    partial.kind = PHYSICAL_LOCAL_LIMIT;
  return physical_new(arena, partial);
}

// Inside a plan, these limits hide a shuffle that brings each partition's share together.
static const Physical *prepare_gathering_limit(Preparation *p, const Physical *limit) {
  const Physical *input = limit->children.items[0];
  int maps = physical_partition_count(input);
  if (maps == 1) return limit;
  Physical exchange = {.kind = PHYSICAL_EXCHANGE,
                       .children = PHYSICALS(p->arena, runnable_partial_limit(p->arena, limit)),
                       .output = input->output,
                       .partitioning = {PARTITION_SINGLE, 1, {0}},
                       .exchange.stage = NEW(p->arena, Stage)};
  exchange.exchange.stage->gathers = true;
  if (!start_shuffle(p, physical_new(p->arena, exchange), maps)) return NULL;
  return physical_with_children(p->arena, limit,
                                PHYSICALS(p->arena, exchange.exchange.stage->exchange));
}

// Spark lines up the partitions of a union whose inputs are all the very same shuffled RDD.
static const Physical *align_union(Arena *arena, const Physical *node) {
  const Stage *shared = NULL;
  LIST_EACH(child, node->children) {
    const Physical *input = child->kind == PHYSICAL_QUERY_STAGE ? child->children.items[0] : child;
    if (input->kind != PHYSICAL_EXCHANGE || (shared && shared != input->exchange.stage))
      return node;
    shared = input->exchange.stage;
  }
  Physical aligned = *node;
  aligned.global = true;
  return physical_new(arena, aligned);
}

static const Physical *prepare(const Physical *node, void *state) {
  Preparation *p = state;
  switch (node->kind) {
    case PHYSICAL_ADAPTIVE:
    case PHYSICAL_RESULT_STAGE: return prepare(node->children.items[0], p);
    case PHYSICAL_EXCHANGE:
    case PHYSICAL_BROADCAST: return prepare_exchange(p, node);
    case PHYSICAL_CACHE_SCAN:
    case PHYSICAL_CHECKPOINT_SCAN: return prepare_cache_scan(p, node);
    case PHYSICAL_COLLECT_LIMIT:
    case PHYSICAL_TAKE_ORDERED:
    case PHYSICAL_COLLECT_TAIL:
      node = prepare_contents(p, node);
      return node ? prepare_gathering_limit(p, node) : NULL;
    default:
      // Spark makes two RDDs for a source, and one for most other operators.
      p->query->scheduler->next_rdd += node->children.count ? 1 : 2;
      node = prepare_contents(p, node);
      if (node && node->kind == PHYSICAL_UNION) return align_union(p->arena, node);
      return node ? physical_defer_columns(p->arena, node) : NULL;
  }
}

const Physical *runnable_plan(Query *query, const Physical *node, Error *error) {
  node = prepare(node, &(Preparation){query, query->context.arena, error});
  return node && check_partitions(physical_partition_count(node), error) ? node : NULL;
}

const Physical *runnable_contents(Query *query, const Physical *node, Error *error) {
  node = prepare_contents(&(Preparation){query, query->context.arena, error}, node);
  return node && check_partitions(physical_partition_count(node->children.items[0]), error) ? node
                                                                                            : NULL;
}

static void mark_needed(const Physical *node) {
  if (node->kind == PHYSICAL_EXCHANGE || node->kind == PHYSICAL_BROADCAST) {
    node->exchange.stage->needed = true;
    // A limit's shuffle is made anew each time that the plan is prepared, and needs its input then.
    if (node->exchange.stage->done && !node->exchange.stage->gathers) return;
  }
  LIST_EACH(child, node->children) mark_needed(child);
}

void runnable_free_spent_stages(Query *query) {
  LIST_EACH(stage, query->started) stage->needed = false;
  if (query->runnable) mark_needed(query->runnable);
  if (query->root_limit) mark_needed(query->root_limit);
  LIST_EACH(stage, query->started) {
    if (!stage->needed) arena_reset(stage->rows);
  }
}
