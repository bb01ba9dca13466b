// Tables of kept batches.
#include "column/table.h"

#include "base/memory.h"

static void add_batch(Arena *arena, Table *table, Batch batch) {
  LIST_PUSH(arena, table->batches, batch);
  table->rows += batch.rows;
}

bool table_append(Arena *arena, Table *table, const Batch *batch, Error *error) {
  if (batch->rows == 0) return true;
  Batch copy = batch_new(arena, batch->width, batch->rows);
  for (int c = 0; c < batch->width; c++)
    if (!vector_copy(arena, &batch->columns[c], batch->rows, &copy.columns[c]))
      return memory_fail(error);
  add_batch(arena, table, copy);
  return true;
}

void table_adopt(Arena *arena, Table *table, const Table *other) {
  LIST_EACH(batch, other->batches) add_batch(arena, table, batch);
}

Table table_slice(Arena *arena, const Table *table, int64_t start, int64_t end) {
  Table slice = {0};
  int64_t first = 0;
  LIST_EACH(batch, table->batches) {
    int64_t from = MAX(start - first, 0), to = MIN(end - first, batch.rows);
    if (from < to)
      add_batch(arena, &slice, batch_slice(arena, &batch, (int)from, (int)(to - from)));
    first += batch.rows;
  }
  return slice;
}
