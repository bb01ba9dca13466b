// Running a physical plan as Spark's jobs and stages.
#pragma once

#include "operators/cursor.h"

typedef struct Scheduler Scheduler;

// A physical plan with the state of its runs: the shuffles it has written and, if it is adaptive,
// what it has become. It ends with its context's arena.
typedef struct Query Query;

Query *query_new(Scheduler *scheduler, const Context *context, const Physical *plan);
// The plan as explain() would show it now.
const Physical *query_plan(const Query *query);

// All rows in partition order, in `arena`. A limit at the root scans as few partitions as it can.
[[nodiscard]] bool query_collect(Query *query, Arena *arena, Table *out, Error *error);

// The first `count` rows, with a limit at the root run like one inside a plan.
[[nodiscard]] bool query_take(Query *query, Arena *arena, int64_t count, Table *out, Error *error);

// Runs the stages that the result needs, and says how many partitions it has.
[[nodiscard]] bool query_prepare(Query *query, int *partitions, Error *error);
// After query_prepare: runs the last job, calling `sink` on a pool thread for each partition.
typedef bool PartitionSink(void *state, int partition, Cursor *rows, Error *error);
[[nodiscard]] bool query_for_each(Query *query, PartitionSink *sink, void *state, Error *error);
[[nodiscard]] bool query_for_one(Query *query, int partition, PartitionSink *sink, void *state,
                                 Error *error);

// A job that is no plan, such as schema inference: one stage of `count` tasks.
typedef bool TaskBody(void *state, Task *task, Error *error);
[[nodiscard]] bool scheduler_run_tasks(Scheduler *scheduler, int count, TaskBody *body, void *state,
                                       Error *error);
