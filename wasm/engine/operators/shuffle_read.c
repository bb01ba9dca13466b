// Reading a shuffle: map task by map task, and within each, reducer by reducer.
#include "operators/shuffle_parts.h"

typedef struct {
  Cursor cursor;
  const Shuffle *shuffle;
  ShuffleSlice slice;
  Arena *scratch;
  RowStore *joined;  // short runs of rows, put together into a batch
  double cost_per_row;

  int map, reducer, chunk;  // where the next run is
  const Batch *run;
  int run_start, run_end;
} Reader;

static bool find_run(Reader *self) {
  for (; self->map < self->slice.end_map; self->map++) {
    const MapOutput *output = &self->shuffle->maps[self->map];
    for (; output->rows > 0 && self->reducer < self->slice.end_reducer; self->reducer++) {
      if (self->chunk == 0) {
        self->cursor.task->metrics.shuffle_read_bytes += output->reducer_bytes[self->reducer];
      }
      while (self->chunk < output->chunks.count) {
        const ShuffleChunk *chunk = &output->chunks.items[self->chunk++];
        self->run = chunk->rows;
        self->run_start = chunk->starts[self->reducer];
        self->run_end = chunk->starts[self->reducer + 1];
        if (self->run_start < self->run_end) return true;
      }
      self->chunk = 0;
    }
    self->reducer = self->slice.first_reducer;
  }
  return false;
}

static bool reader_next(Cursor *cursor, int want, Batch *out, Error *error) {
  Reader *self = (Reader *)cursor;
  arena_reset(self->scratch);
  row_store_clear(self->joined);
  while (out->rows < want && (self->run_start < self->run_end || find_run(self))) {
    int rows = MIN(want - out->rows, self->run_end - self->run_start);
    Batch part = batch_slice(self->scratch, self->run, self->run_start, rows);
    self->run_start += rows;
    if (out->rows == 0 && rows > want / 2) {
      *out = part;
      break;
    }
    TRY(row_store_append(self->joined, &part, true, error));
    *out = self->joined->all;
  }
  cursor->task->metrics.shuffle_read_records += out->rows;
  cursor->task->metrics.cost += self->cost_per_row * out->rows;
  return true;
}

static ShuffleSlice slice_of(const Physical *node, int partition) {
  const Shuffle *shuffle = exchange_under(node)->exchange.shuffle;
  ShuffleSlice slice = {partition, partition + 1, 0, shuffle->map_count};
  if (node->kind == PHYSICAL_SHUFFLE_READ) slice = node->read.slices.items[partition];
  slice.end_reducer = MIN(slice.end_reducer, shuffle->reducer_count);
  slice.first_reducer = MIN(slice.first_reducer, slice.end_reducer);
  return slice;
}

int64_t shuffle_read_rows(const Physical *node, int partition) {
  const Shuffle *shuffle = exchange_under(node)->exchange.shuffle;
  ShuffleSlice slice = slice_of(node, partition);
  int64_t rows = 0;
  for (int m = slice.first_map; m < slice.end_map; m++) {
    rows += map_output_rows(&shuffle->maps[m], slice.first_reducer, slice.end_reducer);
  }
  return rows;
}

bool shuffle_read_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  (void)error;
  const Shuffle *shuffle = exchange_under(node)->exchange.shuffle;
  ShuffleSlice slice = slice_of(node, opening.partition);

  Reader *self = CURSOR_NEW(opening, Reader, reader_next);
  self->shuffle = shuffle;
  self->slice = slice;
  self->map = slice.first_map;
  self->reducer = slice.first_reducer;
  self->scratch = arena_child(opening.arena);
  self->joined = row_store_new(opening.arena, schema_of(opening.arena, node->output));
  self->cursor.lasting = true;
  self->cursor.expected_rows = shuffle_read_rows(node, opening.partition);

  // The writers' cost is shared out by rows, or evenly when there are none.
  double cost = 0;
  for (int m = 0; m < shuffle->map_count; m++) cost += shuffle->maps[m].cost;
  int64_t rows = shuffle_rows(shuffle);
  if (rows > 0) {
    self->cost_per_row = cost / (double)rows;
  } else {
    opening.task->metrics.cost += cost / MAX(1, physical_partition_count(node));
  }
  *out = &self->cursor;
  return true;
}
