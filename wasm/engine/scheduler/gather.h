// Bringing the rows of a runnable plan to the driver.
#pragma once

#include "scheduler/scheduler.h"

// Rows times columns. Python needs tens of bytes for each value that it is handed.
enum { MOST_RESULT_VALUES = 25 * 1000 * 1000 };

typedef struct {
  Scheduler *scheduler;
  Arena *arena;  // the rows last as long as this
  _Atomic int64_t values_left;
} Gatherer;

// Runs one job, which copies each partition's rows into parts[i].
[[nodiscard]] bool gather_partitions(Gatherer *gatherer, const Physical *plan,
                                     const int *partitions, int count, Table *parts, Error *error);
[[nodiscard]] bool gather_all(Gatherer *gatherer, const Physical *plan, Table *out, Error *error);
// True for rows that the driver already has. Otherwise leaves `out` empty.
bool gather_without_job(const Physical *plan, Table *out);
