// Jobs and stages, numbered as Spark numbers them. Everything here runs on the driver.
//
// A "runnable" plan is a copy of a physical plan that cursors can open: its exchanges have their
// Stage, its cache scans their CacheSource, and its subqueries have become values.
#pragma once

#include "cache/store.h"
#include "scheduler/query.h"
#include "tasks/events.h"
#include "tasks/pool.h"

enum { MAX_PARTITIONS = 100000 };

struct Scheduler {
  Pool *pool;
  BlockStore *store;
  EventLog *events;
  int next_job, next_stage, next_rdd;
  const char *group, *description;
  struct Cache *persistent;  // the caches that have an RDD, linked by `next`

  // Of the running action.
  const char *call_site;
  Metrics totals;
  int first_stage;  // on the store's clock; 0 until one has run
};

// The work behind one exchange.
struct Stage {
  const Physical *exchange;  // runnable, with its Shuffle or Broadcast; the child is its input
  Arena *rows;               // holds that, until no stage can need it again
  int map_count;
  bool done, needed;
  bool gathers;  // the partitions of a limit, and is no node of the plan
  int64_t broadcast_rows;
  int listed_in;  // the last job that listed it, plus one
};

// Runs a job that ends in `sink`, after any shuffle it needs that is not yet written.
// `partitions` may be NULL for the first `count`.
typedef struct {
  const Physical *input;  // runnable
  const int *partitions;
  int count;
  TaskBody *body;
  void *state;
} JobSpec;
[[nodiscard]] bool job_run(Scheduler *scheduler, JobSpec spec, Error *error);
// The same, with each task handed the rows of its partition.
[[nodiscard]] bool job_for_each(Scheduler *scheduler, const Physical *input, const int *partitions,
                                int count, PartitionSink *sink, void *state, Error *error);
// Writes a shuffle in a job of its own, as adaptive execution does.
[[nodiscard]] bool job_write_shuffle(Scheduler *scheduler, Stage *stage, Error *error);
