// The life of a cache's RDD: made on first use, filled, released.
#include "scheduler/cached.h"

#include "scheduler/run_state.h"

Cache *cache_new(Scheduler *scheduler, const Context *context, Cache model, const Physical *plan) {
  model.arena = context->arena;
  model.data.physical = plan;
  model.data.output = plan->output;
  model.query = query_new(scheduler, context, plan);
  model.query->keeps_partitioning = !model.checkpoint && !context->settings->cache_repartitions;
  return arena_copy(model.arena, &model, sizeof model);
}

bool cache_prepare(Cache *cache, Error *error) {
  if (cache->source) return true;
  Query *query = cache->query;
  Scheduler *scheduler = query->scheduler;
  int partitions;
  TRY(query_prepare(query, &partitions, error));
  cache->data.physical = query->plan;

  const Settings *settings = query->context.settings;
  BlockSet blocks = {
      .cache = cache->id,
      .rdd = scheduler->next_rdd++,
      .name = cache->name,
      .level = cache->data.level,
      .format = {exprs_schema(cache->arena, cache->data.output), settings->cache_batch_rows,
                 settings->cache_compressed, cache->checkpoint},
      .partitions = partitions,
      .unlisted = cache->reliable};
  cache->source = NEW(cache->arena, CacheSource);
  *cache->source =
      (CacheSource){cache->data, store_add_set(scheduler->store, cache->arena, blocks)};
  cache->source->data.physical = query->runnable;

  arena_retain(cache->arena);
  cache->next = scheduler->persistent;
  scheduler->persistent = cache;
  return true;
}

bool cache_is_built(const Cache *cache) {
  return cache->source && block_set_is_built(cache->source->blocks);
}

static bool fill_partition(void *source, Task *task, Error *error) {
  return cache_source_fill(source, task, error);
}

bool cache_build(Cache *cache, Error *error) {
  TRY(cache_prepare(cache, error));
  Physical scan = {.kind = PHYSICAL_CACHE_SCAN, .cache.data = &cache->source->data};
  JobSpec job = {&scan, NULL, cache->source->blocks->partitions, fill_partition, cache->source};
  return job_run(cache->query->scheduler, job, error);
}

Statistics cache_measure(Cache *cache) {
  Statistics unknown = {0, -1};
  if (cache->checkpoint || !cache_is_built(cache)) return unknown;
  const BlockSet *set = cache->source->blocks;
  Statistics real = {0, 0};
  for (int i = 0; i < set->partitions; i++) {
    if (set->blocks[i].given_up) return unknown;
    real.bytes += (double)set->blocks[i].plain_bytes;
    real.rows += (double)set->blocks[i].rows;
  }
  return cache->data.statistics = real;
}

void cache_drop_blocks(Cache *cache) {
  if (!cache->source->blocks->persistent) return;
  cJSON *events = cJSON_CreateArray();
  store_drop_set(cache->source->blocks, events);
  events_adopt(cache->query->scheduler->events, events);
}

void cache_release(Cache *cache) {
  if (!cache->source) return;
  Scheduler *scheduler = cache->query->scheduler;
  cache_drop_blocks(cache);
  cache->source = NULL;

  Cache **link = &scheduler->persistent;
  while (*link != cache) link = &(*link)->next;
  *link = cache->next;
  arena_release(cache->arena);
}

void caches_release_all(Scheduler *scheduler) {
  while (scheduler->persistent) cache_release(scheduler->persistent);
}
