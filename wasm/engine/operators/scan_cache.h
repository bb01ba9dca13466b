// What a cache scan reads.
#pragma once

#include "cache/store.h"
#include "operators/cursor.h"

// A runnable scan's `cache.data` points at one of these, whose `physical` is runnable too.
typedef struct {
  CachedData data;
  BlockSet *blocks;
} CacheSource;

static inline const CacheSource *cache_scan_source(const Physical *scan) {
  return (const CacheSource *)scan->cache.data;
}

// Stores the task's partition if it is missing, reading nothing back.
[[nodiscard]] bool cache_source_fill(const CacheSource *source, Task *task, Error *error);
