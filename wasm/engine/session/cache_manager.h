// Spark's CacheManager: which analyzed plans are cached, and swapping them into new queries.
#pragma once

#include "plan/fingerprint.h"
#include "scheduler/cached.h"
#include "session/session.h"

// Plans a cache or, when `model.checkpoint`, a checkpoint of `model.analyzed`, which `owner` keeps
// alive. The caller holds its arena.
[[nodiscard]] bool cache_manager_plan(Session *session, Arena *owner, Cache model, Cache **out,
                                      Error *error);
void cache_manager_announce(Session *session, const Cache *cache);

// Caches the plan, unless an equal one is cached. `table_name` may be NULL.
[[nodiscard]] bool cache_manager_add(Session *session, Arena *owner, const Plan *analyzed,
                                     const char *table_name, StorageLevel level, Error *error);
Cache *cache_manager_find(const Session *session, Fingerprint plan);
// The plan with its largest cached parts replaced. The arena keeps those caches alive.
const Plan *cache_manager_substitute(Session *session, Arena *arena, const Plan *analyzed);

// Picks out parts of cached plans: a view by name if `view` is set, else equals of `plan`.
typedef struct {
  const char *view;
  Fingerprint plan;
} PlanMatch;

// Removes the entries that match. Those built on a match go too if `cascade`; otherwise they stay,
// and are planned again unless they are full.
[[nodiscard]] bool cache_manager_remove(Session *session, PlanMatch match, bool cascade,
                                        const char *cause, Error *error);
void cache_manager_clear(Session *session, const char *cause);

// Lists the plan's files again, and empties every cache built on it.
[[nodiscard]] bool cache_manager_refresh(Session *session, const Plan *analyzed, Error *error);

// A file under the plan that has changed since it was listed, or NULL.
const char *plan_changed_file(Arena *arena, const Plan *plan);
