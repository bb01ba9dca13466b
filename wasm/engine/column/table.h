// Rows that are kept: a list of batches copied into an arena.
#pragma once

#include "base/list.h"
#include "column/vector.h"

typedef struct {
  LIST(Batch) batches;  // none is empty
  int64_t rows;
} Table;

[[nodiscard]] bool table_append(Arena *arena, Table *table, const Batch *batch, Error *error);
// Adds the batches of `other` without copying their rows.
void table_adopt(Arena *arena, Table *table, const Table *other);
// Rows `start` up to `end`, without copying them.
Table table_slice(Arena *arena, const Table *table, int64_t start, int64_t end);
