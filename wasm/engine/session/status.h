// What Spark's UI knows of jobs and stages, folded from the event stream, and its REST API.
#pragma once

#include "base/json.h"
#include "cache/store.h"

typedef struct {
  cJSON *jobs, *stages;  // as the REST API lists them, newest first
  int job_count, stage_count;
} Status;

void status_init(Status *status);
void status_release(Status *status);
// An EventLog's listener.
void status_listen(void *status, const cJSON *event);

// The RDDs that hold a block, as /storage/rdd lists them.
cJSON *rest_storage(Arena *arena, const BlockStore *store);

typedef struct {
  const Status *status;
  const BlockStore *store;
  const char *id, *name;
} Application;

// The answer to a GET; *out is NULL for a 404.
[[nodiscard]] bool rest_get(Arena *arena, const Application *application, const char *path,
                            cJSON **out, Error *error);
