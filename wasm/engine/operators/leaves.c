// The sources that read no file: ranges, local tables and the single row without columns.
#include "operators/operators.h"

typedef struct {
  Cursor cursor;
  uint64_t value, step;  // unsigned, so that the step after the last value may wrap
  uint64_t remaining;
  Vector column;
} RangeCursor;

static bool range_next(Cursor *cursor, int want, Batch *out, Error *error) {
  (void)error;
  RangeCursor *self = (RangeCursor *)cursor;
  int rows = (int)MIN((uint64_t)want, self->remaining);
  uint64_t *values = self->column.data, value = self->value, step = self->step;
  for (int i = 0; i < rows; i++, value += step) values[i] = value;
  self->value = value;
  self->remaining -= (uint64_t)rows;
  cursor->task->metrics.input_records += rows;
  *out = (Batch){rows, 1, &self->column};
  return true;
}

bool range_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  (void)error;
  RangeSpec range = node->range;
  Int128 span = (Int128)range.end - range.start;
  Int128 count = MAX(0, (span + range.step - (range.step > 0 ? 1 : -1)) / range.step);
  Int128 first = count * opening.partition / range.slices;
  Int128 end = count * (opening.partition + 1) / range.slices;
  RangeCursor *self = CURSOR_NEW(opening, RangeCursor, range_next);
  self->value = (uint64_t)(range.start + first * range.step);
  self->step = (uint64_t)range.step;
  self->remaining = (uint64_t)(end - first);
  self->column = vector_new(opening.arena, type_of(TYPE_LONG), BATCH_ROWS);
  *out = &self->cursor;
  return true;
}

typedef struct {
  Cursor cursor;
  Arena *scratch;
  Table table;
  int batch, row;
} TableCursor;

static bool table_next(Cursor *cursor, int want, Batch *out, Error *error) {
  (void)error;
  TableCursor *self = (TableCursor *)cursor;
  if (self->batch == self->table.batches.count) return true;
  const Batch *batch = &self->table.batches.items[self->batch];
  arena_reset(self->scratch);
  *out = batch_slice(self->scratch, batch, self->row, MIN(want, batch->rows - self->row));
  self->row += out->rows;
  if (self->row == batch->rows) {
    self->batch++;
    self->row = 0;
  }
  return true;
}

Cursor *table_cursor(Opening opening, const Table *table) {
  TableCursor *self = CURSOR_NEW(opening, TableCursor, table_next);
  self->scratch = arena_child(opening.arena);
  self->table = *table;
  self->cursor.lasting = true;
  self->cursor.expected_rows = table->rows;
  return &self->cursor;
}

// PySpark pickles the rows of createDataFrame in runs, and deals out whole runs.
enum { MAX_PICKLED_RUN = 1024 };

bool local_scan_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  (void)error;
  int64_t rows = node->local.table->rows, partitions = MAX(1, node->local.partitions);
  int64_t run = 1;
  if (node->kind == PHYSICAL_RDD_SCAN) run = MAX(1, MIN(rows / partitions, MAX_PICKLED_RUN));
  int64_t runs = (rows + run - 1) / run;
  int64_t start = MIN(rows, run * (opening.partition * runs / partitions));
  int64_t end = MIN(rows, run * ((opening.partition + 1) * runs / partitions));
  Table part = table_slice(opening.arena, node->local.table, start, end);
  *out = table_cursor(opening, &part);
  return true;
}

bool one_row_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  (void)error;
  Table table = {.rows = node->kind == PHYSICAL_ONE_ROW};
  if (table.rows) LIST_PUSH(opening.arena, table.batches, (Batch){.rows = 1});
  *out = table_cursor(opening, &table);
  return true;
}
