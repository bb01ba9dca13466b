// What a Query is made of, for the scheduler's own files.
#pragma once

#include "scheduler/gather.h"

typedef struct {
  int id;
  const Expr *value;
} SubqueryResult;

// A query stage of adaptive execution that has been created.
typedef struct {
  Physical *node;  // as it stands in the plan
  int round;       // of cutting; -1 for a cache that was built already, and so is ready at once
  bool materialized;
} QueryStage;

struct Query {
  Scheduler *scheduler;
  Context context;
  const Physical *plan;      // as explain() shows it
  const Physical *runnable;  // once prepared
  const Physical
      *root_limit;          // the same for a collect, when a limit at the root runs on the driver
  bool keeps_partitioning;  // it fills a cache, so its last shuffle is read as written
  LIST(SubqueryResult) subqueries;

  Query *main;  // itself, unless it is a subquery; keeps these two for all of them
  LIST(Stage *) started;
  PhysicalList exchanges;  // with their stages, for an equal exchange to reuse

  LIST(QueryStage) stages;  // by stage number
  int round, next_codegen_id;
};

// Makes a node runnable, running the jobs that Spark runs at that point: subqueries, broadcasts and
// range sampling. Returns NULL on failure.
const Physical *runnable_plan(Query *query, const Physical *node, Error *error);
// The same for all but the node itself, which has a child.
const Physical *runnable_contents(Query *query, const Physical *node, Error *error);
// The same for an exchange whose Stage is there but still empty.
[[nodiscard]] bool runnable_fill_stage(Query *query, const Physical *exchange, Error *error);

// The exchange with its Stage: that of an equal one, which it then reuses, or else a new one.
Physical runnable_assign_stage(Query *query, const Physical *exchange);

// Frees the shuffles and broadcasts that only finished stages read. Python may keep a frame, and
// so its query, for a long time.
void runnable_free_spent_stages(Query *query);
// The part of a collect-limit, take-ordered or tail that each partition does on its own.
const Physical *runnable_partial_limit(Arena *arena, const Physical *limit);

// Runs query stages until `query->plan` is final.
[[nodiscard]] bool adaptive_run(Query *query, Error *error);
// The Stage behind a shuffle's query stage that has been materialized; NULL for any other node.
const Stage *adaptive_written_shuffle(const Query *query, const Physical *node);
// Revises the plan in the light of the stages that have finished.
const Physical *adaptive_replan(Query *query, const Physical *plan);
// Puts coalesced and local reads over the shuffles that a new stage reads.
const Physical *adaptive_plan_reads(Query *query, const Physical *root);
