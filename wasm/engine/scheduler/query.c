// Runs a query to its result, scanning no more partitions for a limit than Spark would.
#include <math.h>

#include "operators/take_ordered.h"
#include "scheduler/run_state.h"

// Each further job of a take scans at most this many times the partitions scanned so far.
enum { TAKE_SCALE_UP = 4 };

Query *query_new(Scheduler *scheduler, const Context *context, const Physical *plan) {
  Query *query = NEW(context->arena, Query);
  *query = (Query){.scheduler = scheduler, .context = *context, .plan = plan, .next_codegen_id = 1};
  return query->main = query;
}

const Physical *query_plan(const Query *query) { return query->plan; }

// The plan's first real operator, once adaptive execution has finished with it.
static const Physical *final_root(Query *query, Error *error) {
  if (query->plan->kind != PHYSICAL_ADAPTIVE) return query->plan;
  if (!query->plan->adaptive.final && !adaptive_run(query, error)) return NULL;
  return query->plan->children.items[0]->children.items[0];
}

bool query_prepare(Query *query, int *partitions, Error *error) {
  const Physical *root = final_root(query, error);
  TRY(root);
  if (!query->runnable) TRY(query->runnable = runnable_plan(query, root, error));
  runnable_free_spent_stages(query);
  *partitions = physical_partition_count(query->runnable);
  return true;
}

bool query_for_each(Query *query, PartitionSink *sink, void *state, Error *error) {
  const Physical *plan = query->runnable;
  return job_for_each(query->scheduler, plan, NULL, physical_partition_count(plan), sink, state,
                      error);
}

bool query_for_one(Query *query, int partition, PartitionSink *sink, void *state, Error *error) {
  return job_for_each(query->scheduler, query->runnable, &partition, 1, sink, state, error);
}

static int partitions_to_try(int scanned, int64_t found, int64_t wanted) {
  if (scanned == 0) return 1;
  double most = (double)scanned * TAKE_SCALE_UP;
  if (found == 0) return (int)most;
  return (int)fmin(most, ceil(1.5 * (double)(wanted - found) * scanned / (double)found));
}

// Scans `limit`'s input from one end until it has enough rows.
static bool take(Gatherer *gatherer, const Physical *limit, Table *out, Error *error) {
  Arena *arena = gatherer->arena;
  const Physical *input = limit->children.items[0], *partial = runnable_partial_limit(arena, limit);
  bool from_end = limit->kind == PHYSICAL_COLLECT_TAIL;
  int64_t wanted = limit->limit.count, found = 0;
  if (!gather_without_job(input, out)) {
    int total = physical_partition_count(input), scanned = 0;
    int *order = NEW_ARRAY(arena, int, total);
    for (int i = 0; i < total; i++) order[i] = from_end ? total - 1 - i : i;
    Table *parts = NEW_ARRAY(arena, Table, total);
    while (found < wanted && scanned < total) {
      int count = partitions_to_try(scanned, found, wanted);
      count = MIN(count, total - scanned);
      TRY(gather_partitions(gatherer, partial, order + scanned, count, parts + scanned, error));
      while (count--) found += parts[scanned++].rows;
    }
    for (int i = 0; i < scanned; i++)
      table_adopt(arena, out, &parts[from_end ? scanned - 1 - i : i]);
  }
  *out = from_end ? table_slice(arena, out, out->rows - wanted, out->rows)
                  : table_slice(arena, out, limit->limit.offset, wanted);
  return true;
}

static bool take_ordered(Gatherer *gatherer, const Physical *limit, Table *out, Error *error) {
  Arena *arena = gatherer->arena;
  int count = physical_partition_count(limit->children.items[0]);
  Table *parts = NEW_ARRAY(arena, Table, count);
  if (count)
    TRY(gather_partitions(gatherer, runnable_partial_limit(arena, limit), NULL, count, parts,
                          error));
  return take_ordered_merge(arena, limit, parts, count, out, error);
}

bool query_take(Query *query, Arena *arena, int64_t count, Table *out, Error *error) {
  int partitions;
  TRY(query_prepare(query, &partitions, error));
  Physical limit = {.kind = PHYSICAL_COLLECT_LIMIT,
                    .children = PHYSICALS(arena, query->runnable),
                    .limit.count = count};
  return take(&(Gatherer){query->scheduler, arena, MOST_RESULT_VALUES}, &limit, out, error);
}

bool query_collect(Query *query, Arena *arena, Table *out, Error *error) {
  Gatherer gatherer = {query->scheduler, arena, MOST_RESULT_VALUES};
  const Physical *root = final_root(query, error);
  TRY(root);
  if (root->kind != PHYSICAL_COLLECT_LIMIT && root->kind != PHYSICAL_COLLECT_TAIL &&
      root->kind != PHYSICAL_TAKE_ORDERED) {
    int partitions;
    return query_prepare(query, &partitions, error) &&
           gather_all(&gatherer, query->runnable, out, error);
  }
  if (!query->root_limit) TRY(query->root_limit = runnable_contents(query, root, error));
  runnable_free_spent_stages(query);
  const Physical *limit = query->root_limit;
  if (limit->kind == PHYSICAL_TAKE_ORDERED) return take_ordered(&gatherer, limit, out, error);
  if (limit->limit.count >= 0) return take(&gatherer, limit, out, error);
  TRY(gather_all(&gatherer, limit->children.items[0], out, error));
  *out = table_slice(arena, out, limit->limit.offset, out->rows);
  return true;
}
