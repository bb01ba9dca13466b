// Comparing each row's keys with those of the row before it.
#include "operators/window_marks.h"

Marker marker_new(Opening opening, const Physical *node) {
  ExprList keys = exprs_concat(opening.arena, node->keys, node->order);
  return (Marker){program_over(opening, keys, only_child(node)), node->keys.count,
                  arena_child(opening.arena),
                  row_store_new(opening.arena, schema_of(opening.arena, keys))};
}

bool marker_mark(Marker *self, const Batch *batch, uint8_t *marks, Error *error) {
  Batch keys;
  TRY(program_run(self->keys, batch, &keys, error));
  memset(marks, 0, (size_t)batch->rows);
  const Batch *last = &self->last_row->all;
  if (last->rows == 0) marks[0] = STARTS_PEERS | STARTS_PARTITION;
  for (int c = 0; c < keys.width; c++) {
    uint8_t mark = STARTS_PEERS | (c < self->partition_width ? STARTS_PARTITION : 0);
    Vector following = vector_slice(&keys.columns[c], 1);
    vector_mark_unequal(&last->columns[c], &keys.columns[c], last->rows, marks, mark);
    vector_mark_unequal(&keys.columns[c], &following, batch->rows - 1, marks + 1, mark);
  }
  arena_reset(self->scratch);
  Batch final_row = batch_slice(self->scratch, &keys, batch->rows - 1, 1);
  row_store_clear(self->last_row);
  return row_store_append(self->last_row, &final_row, false, error);
}
