// Runs the tasks of one stage on a pool of threads. Tasks start, and are reported, in order.
// The calling thread, the driver, does their host calls while it waits.
#pragma once

#include "tasks/task.h"

typedef struct Pool Pool;

typedef struct {
  int count;
  const int *partitions;  // one per task; NULL for 0, 1, 2...
  void *state;
  bool (*run)(void *state, Task *task, Error *error);
  // Called on the driver for each task that was started. It takes over `task->events`, if any.
  void (*report)(void *state, Task *task, bool ok);
} TaskSet;

// With no threads, or in a build without them, the driver runs the tasks itself.
Pool *pool_new(int threads);
void pool_free(Pool *pool);

// A failure ends the tasks after it. The error is that of the earliest task that failed.
[[nodiscard]] bool pool_run(Pool *pool, const TaskSet *set, Error *error);
