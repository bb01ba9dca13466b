// WindowGroupLimit: drops the sorted rows whose rank in their partition is beyond a limit.
#include "aggregates/window_functions.h"
#include "operators/window_marks.h"

typedef struct {
  Cursor cursor;
  Cursor *input;
  Arena *scratch;
  Marker marker;
  WindowKind kind;
  int64_t limit;
  int64_t row_number, rank;
} WindowLimit;

static bool window_limit_next(Cursor *cursor, int want, Batch *out, Error *error) {
  WindowLimit *self = (WindowLimit *)cursor;
  arena_reset(self->scratch);
  uint8_t *marks = RAW_ARRAY(self->scratch, uint8_t, want);
  int32_t *rows = RAW_ARRAY(self->scratch, int32_t, want);
  Batch batch;
  int count = 0;
  while (count == 0) {
    TRY(cursor_next(self->input, want, &batch, error));
    if (batch.rows == 0) return true;
    TRY(marker_mark(&self->marker, &batch, marks, error));
    for (int i = 0; i < batch.rows; i++) {
      if (marks[i] & STARTS_PARTITION) self->row_number = self->rank = 0;
      self->row_number++;
      if (marks[i] || self->kind == WINDOW_ROW_NUMBER) {
        self->rank = self->kind == WINDOW_DENSE_RANK ? self->rank + 1 : self->row_number;
      }
      if (self->rank <= self->limit) rows[count++] = i;
    }
  }
  *out = batch_gather(self->scratch, &batch, rows, count);
  return true;
}

bool window_limit_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  WindowLimit *self = CURSOR_NEW(opening, WindowLimit, window_limit_next);
  TRY(cursor_open(opening, only_child(node), &self->input, error));
  self->scratch = arena_child(opening.arena);
  self->marker = marker_new(opening, node);
  self->kind = window_kind(node->exprs.items[0]);
  self->limit = node->limit.count;
  self->cursor.lasting = self->input->lasting;
  *out = &self->cursor;
  return true;
}
