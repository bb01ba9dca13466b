// Adaptive execution: cuts query stages from the bottom of the plan, runs them in the order they
// were made, and revises the plan after each.
#include "operators/shuffle.h"
#include "physical/planner.h"
#include "scheduler/cached.h"
#include "scheduler/run_state.h"

typedef struct {
  Query *query;
  bool ready;  // every stage beneath the nodes seen so far is materialized
} Cutting;

static const Physical *add_stage(Query *query, const Physical *content) {
  Arena *arena = query->context.arena;
  Physical *node = NEW(arena, Physical);
  *node = (Physical){.kind = PHYSICAL_QUERY_STAGE,
                     .children = PHYSICALS(arena, content),
                     .output = content->output,
                     .stage_number = query->stages.count};
  bool ready =
      content->kind == PHYSICAL_CACHE_SCAN && cache_is_built(cache_of(content->cache.data));
  LIST_PUSH(arena, query->stages, (QueryStage){node, ready ? -1 : query->round, false});
  return node;
}

static const Physical *finish_stage_plan(Query *query, const Physical *root, bool plan_reads) {
  if (plan_reads) root = adaptive_plan_reads(query, root);
  return physical_assign_codegen(query->context.arena, root, &query->next_codegen_id);
}

// Unless finishing leaves its input as it was, Spark makes the stage before it finds an equal one,
// so a reused exchange takes two numbers.
static const Physical *exchange_stage(Query *query, const Physical *exchange) {
  Arena *arena = query->context.arena;
  const Physical *input = finish_stage_plan(query, exchange->children.items[0], true);
  Physical staged = runnable_assign_stage(
      query, physical_with_children(arena, exchange, PHYSICALS(arena, input)));
  const Physical *content = physical_new(arena, staged), *stage = add_stage(query, content);
  if (!staged.exchange.reused || input == exchange->children.items[0]) return stage;
  query->stages.items[stage->stage_number].materialized = true;
  return add_stage(query, content);
}

static const Physical *cut_stages(const Physical *node, void *state) {
  Cutting *above = state;
  Query *query = above->query;
  if (node->kind == PHYSICAL_QUERY_STAGE) {
    above->ready &= query->stages.items[node->stage_number].materialized;
    return node;
  }
  if (node->kind == PHYSICAL_CACHE_SCAN) {
    above->ready = false;
    return add_stage(query, node);
  }
  Cutting below = {query, true};
  node = physical_map_children(query->context.arena, node, cut_stages, &below);
  bool is_exchange = node->kind == PHYSICAL_EXCHANGE || node->kind == PHYSICAL_BROADCAST;
  above->ready &= below.ready && !is_exchange;
  return is_exchange && below.ready ? exchange_stage(query, node) : node;
}

static bool materialize(Query *query, const QueryStage *stage, Error *error) {
  const Physical *content = stage->node->children.items[0];
  if (content->kind == PHYSICAL_CACHE_SCAN)
    return stage->round < 0 || cache_build(cache_of(content->cache.data), error);
  return runnable_fill_stage(query, content, error) &&
         job_write_shuffle(query->scheduler, content->exchange.stage, error);
}

static Statistics measure(const Physical *content) {
  if (content->kind == PHYSICAL_CACHE_SCAN) return cache_measure(cache_of(content->cache.data));
  const Shuffle *shuffle = content->exchange.stage->exchange->exchange.shuffle;
  if (!shuffle) return (Statistics){0, (double)content->exchange.stage->broadcast_rows};
  return (Statistics){(double)shuffle_data_bytes(shuffle), (double)shuffle_rows(shuffle)};
}

// A reused exchange is ready as soon as its original is.
static void mark_materialized(Query *query, const Physical *content) {
  for (int i = 0; i < query->stages.count; i++) {
    QueryStage *stage = &query->stages.items[i];
    const Physical *own = stage->node->children.items[0];
    bool exchanges = own->kind == content->kind && own->kind != PHYSICAL_CACHE_SCAN;
    if (exchanges ? own->exchange.stage != content->exchange.stage : own != content) continue;
    stage->materialized = true;
    stage->node->statistics = measure(content);
  }
}

// Stages run in the order that they were submitted, which puts broadcasts first among those cut
// together.
static int queue_position(const QueryStage *stage) {
  return 2 * stage->round + (stage->node->children.items[0]->kind != PHYSICAL_BROADCAST);
}

static QueryStage *next_stage(Query *query) {
  QueryStage *next = NULL;
  for (int i = 0; i < query->stages.count; i++) {
    QueryStage *stage = &query->stages.items[i];
    if (!stage->materialized && (!next || queue_position(stage) < queue_position(next)))
      next = stage;
  }
  return next;
}

static void set_current_plan(Query *query, const Physical *current, bool final) {
  Arena *arena = query->context.arena;
  Physical root = *query->plan;
  if (!root.adaptive.initial) root.adaptive.initial = root.children.items[0];
  root.children = PHYSICALS(arena, current);
  root.adaptive.final = final;
  query->plan = physical_new(arena, root);
}

bool adaptive_run(Query *query, Error *error) {
  Arena *arena = query->context.arena;
  const Physical *current = query->plan->children.items[0];
  for (;; query->round++) {
    Cutting cutting = {query, true};
    current = cut_stages(current, &cutting);
    set_current_plan(query, current, false);
    if (cutting.ready) break;
    QueryStage *stage = next_stage(query);
    TRY(materialize(query, stage, error));
    mark_materialized(query, stage->node->children.items[0]);
    current = adaptive_replan(query, current);
  }
  current = finish_stage_plan(query, current, !query->keeps_partitioning);
  Physical result = {.kind = PHYSICAL_RESULT_STAGE,
                     .children = PHYSICALS(arena, current),
                     .output = current->output,
                     .stage_number = query->stages.count};
  set_current_plan(query, physical_new(arena, result), true);
  return true;
}

const Stage *adaptive_written_shuffle(const Query *query, const Physical *node) {
  if (node->kind != PHYSICAL_QUERY_STAGE || !query->stages.items[node->stage_number].materialized)
    return NULL;
  const Physical *content = node->children.items[0];
  return content->kind == PHYSICAL_EXCHANGE ? content->exchange.stage : NULL;
}
