// Stable sorting of stored rows by their keys. On the driver, `task` is NULL.
#pragma once

#include "column/ordering.h"
#include "tasks/task.h"

// Allocates the list 0, 1, 2... of `count` row numbers.
[[nodiscard]] bool row_numbers_new(Arena *arena, int count, int32_t **out, Error *error);

// Reorders a list of row numbers. `keys` has one vector per key of the ordering.
[[nodiscard]] bool sort_rows(Task *task, Ordering ordering, const Vector *keys, int32_t *rows,
                             int count, Error *error);

typedef int RowComparison(const void *state, int32_t a, int32_t b);
// A merge sort of the entries' rows that ignores their words. `spare` has room for `count`.
[[nodiscard]] bool sort_by_comparison(Task *task, RowWord *entries, RowWord *spare, int count,
                                      RowComparison *compare, const void *state, Error *error);
