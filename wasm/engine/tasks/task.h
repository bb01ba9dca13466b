// One task: the work on one partition of a stage, as operators see it.
#pragma once

#include <cJSON.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"

// X(member, name in events and the REST API)
#define METRICS(X)                              \
  X(source_bytes, "sourceBytes")                \
  X(memory_bytes, "memoryBytes")                \
  X(disk_bytes, "diskBytes")                    \
  X(input_records, "inputRecords")              \
  X(output_bytes, "outputBytes")                \
  X(output_records, "outputRecords")            \
  X(shuffle_read_bytes, "shuffleReadBytes")     \
  X(shuffle_read_records, "shuffleReadRecords") \
  X(shuffle_write_bytes, "shuffleWriteBytes")   \
  X(shuffle_write_records, "shuffleWriteRecords")

// Spark's inputBytes is the sum of the first three.
typedef struct {
#define X(member, name) int64_t member;
  METRICS(X)
#undef X
  double cost;  // the source bytes behind the rows read so far, were nothing cached or shuffled
} Metrics;

typedef struct TaskGroup TaskGroup;

typedef struct {
  int partition;  // the task's own; an operator under a union or coalesce is opened with another
  Arena *arena;   // ends with the task
  Metrics metrics;
  TaskGroup *group;  // private to the pool, as is the rest
  int index;
  cJSON *events;
} Task;

// Fails once the user has pressed Stop, an earlier task has failed or memory is exhausted.
// Any loop that can run for long without pulling a batch must call it.
[[nodiscard]] bool task_check(Task *task, Error *error);

// Runs `work` on the thread that may call the host, and waits for it. A NULL task means that the
// caller already is that thread.
void task_on_driver(Task *task, void (*work)(void *), void *argument);

// Starts an event of docs/protocol.md, for the caller to add fields to. A task's events are
// delivered when it ends, in partition order.
cJSON *task_event(Task *task, const char *type);
// A line for stderr, such as "MemoryStore: Not enough space...".
__attribute__((format(printf, 2, 3))) void task_warn(Task *task, const char *format, ...);

// Waits until every earlier task of the stage has ended or passed its turn, so that what the
// caller does next happens as if tasks ran one at a time.
[[nodiscard]] bool task_await_turn(Task *task, Error *error);
// Promises that this task does nothing more that later ones must wait for.
void task_pass_turn(Task *task);

void metrics_add(Metrics *total, const Metrics *part);
