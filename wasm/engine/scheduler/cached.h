// A cached plan or a checkpoint, as the scheduler runs it.
#pragma once

#include "operators/scan_cache.h"
#include "scheduler/scheduler.h"

// Plans point at `data`, and so at the whole. It ends with `arena`.
typedef struct Cache {
  CachedData data;
  Arena *arena;
  int id;
  const char *name;
  bool checkpoint, reliable;
  const Plan *analyzed;
  Query *query;
  CacheSource *source;  // NULL until a query needs it, and again after a release
  struct Cache *next;
} Cache;

static inline Cache *cache_of(CachedData *data) { return (Cache *)data; }

// Fills in the rest of `model`, whose `data` has its name, level, ordering and statistics.
Cache *cache_new(Scheduler *scheduler, const Context *context, Cache model, const Physical *plan);
// Runs the stages beneath the cache and registers its RDD, which keeps the cache alive until it is
// released. Stores nothing yet.
[[nodiscard]] bool cache_prepare(Cache *cache, Error *error);
// Stores every partition in a job of its own.
[[nodiscard]] bool cache_build(Cache *cache, Error *error);
bool cache_is_built(const Cache *cache);
// The real size of a cache whose every row has been seen, which also becomes `data.statistics`.
// Otherwise `rows` is negative.
Statistics cache_measure(Cache *cache);
// Drops the blocks, and stores no more.
void cache_drop_blocks(Cache *cache);
// Drops the blocks. A plan that has not run yet will fill a new RDD, as in Spark.
void cache_release(Cache *cache);
// Releases every cache of the session, those that no plan can name any more included.
void caches_release_all(Scheduler *scheduler);
