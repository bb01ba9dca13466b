// Window: gathers sorted rows into runs of whole partitions, and adds a column per expression.
#include "base/memory.h"
#include "operators/window_column.h"
#include "operators/window_marks.h"

typedef struct {
  Cursor cursor;
  Arena *scratch;
  int input_width, column_count;
  WindowColumn **columns;

  Cursor *input;     // NULL once it has ended
  Program *program;  // the input's columns, then what the window columns read
  bool borrow;
  Marker marker;
  Batch pending;  // rows of the last input batch, of which those from `pending_start` wait
  uint8_t pending_marks[BATCH_ROWS];
  int pending_start;

  RowStore *run;
  Buffer *marks;  // one per row of the run
  int emitted;
  Place place;
} Window;

static bool take_pending(Window *self, int end, Error *error) {
  int count = end - self->pending_start;
  if (count == 0) return true;
  arena_reset(self->scratch);
  Batch part = batch_slice(self->scratch, &self->pending, self->pending_start, count);
  buffer_append(self->marks, self->pending_marks + self->pending_start, (size_t)count);
  self->pending_start = end;
  if (self->marks->failed) return memory_fail(error);
  return row_store_append(self->run, &part, self->borrow, error);
}

// Reads until a partition ends, and takes every whole partition read so far.
static bool fill_run(Window *self, Error *error) {
  row_store_clear(self->run);
  self->marks->length = 0;
  self->emitted = 0;
  while (self->input) {
    TRY(take_pending(self, self->pending.rows, error));
    Batch batch;
    TRY(cursor_next(self->input, BATCH_ROWS, &batch, error));
    if (batch.rows == 0) {
      self->input = NULL;
      break;
    }
    TRY(marker_mark(&self->marker, &batch, self->pending_marks, error));
    TRY(program_run(self->program, &batch, &self->pending, error));
    self->pending_start = 0;
    int cut = batch.rows - 1;
    while (cut >= 0 && !(self->pending_marks[cut] & STARTS_PARTITION)) cut--;
    if (cut >= 0 && self->run->all.rows + cut > 0) return take_pending(self, cut, error);
  }
  return true;
}

static int32_t next_marked(const Window *self, int32_t row, uint8_t mark) {
  const char *marks = self->marks->data;
  int32_t end = self->run->all.rows;
  for (row++; row < end && !(marks[row] & mark);) row++;
  return row;
}

static const Place *place_rows(Window *self, int count) {
  Place *places = RAW_ARRAY(self->scratch, Place, count), place = self->place;
  for (int i = 0, row = self->emitted; i < count; i++, row++) {
    char mark = self->marks->data[row];
    if (mark & STARTS_PARTITION) {
      place = (Place){row, next_marked(self, row, STARTS_PARTITION), 0, 0, 0};
    }
    if (mark) {
      place.peers_start = row;
      place.peers_end = next_marked(self, row, STARTS_PEERS);
      place.dense_rank++;
    }
    places[i] = place;
  }
  self->place = place;
  return places;
}

static bool window_next(Cursor *cursor, int want, Batch *out, Error *error) {
  Window *self = (Window *)cursor;
  const Batch *run = &self->run->all;
  if (self->emitted == run->rows) TRY(fill_run(self, error));
  int count = MIN(want, run->rows - self->emitted);
  if (count == 0) return true;
  arena_reset(self->scratch);
  WindowBatch batch = {cursor->task,  self->scratch, run,
                       self->emitted, count,         place_rows(self, count)};
  *out = batch_new(self->scratch, self->input_width + self->column_count, count);
  for (int c = 0; c < self->input_width; c++) {
    out->columns[c] = vector_slice(&run->columns[c], self->emitted);
  }
  for (int c = 0; c < self->column_count; c++) {
    TRY(window_column_compute(self->columns[c], &batch, &out->columns[self->input_width + c],
                              error));
  }
  self->emitted += count;
  return true;
}

bool window_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  Arena *arena = opening.arena;
  const Physical *child = only_child(node);
  Window *self = CURSOR_NEW(opening, Window, window_next);
  TRY(cursor_open(opening, child, &self->input, error));
  self->scratch = arena_child(arena);
  self->input_width = child->output.count;
  self->column_count = node->exprs.count;
  self->columns = NEW_ARRAY(arena, WindowColumn *, node->exprs.count);
  ExprList columns = child->output;
  LIST_EACH(named, node->exprs) {
    TRY(window_column_new(arena, expr_unalias(named), &columns, &self->columns[named_index],
                          error));
  }
  self->program = program_over(opening, columns, child);
  self->borrow = results_last(self->input->lasting, columns);
  self->marker = marker_new(opening, node);
  self->run = row_store_new(arena, schema_of(arena, columns));
  self->marks = buffer_new(arena);
  self->cursor.expected_rows = self->input->expected_rows;
  self->cursor.lasting = self->borrow && results_last(self->input->lasting, node->exprs);
  *out = &self->cursor;
  return true;
}
