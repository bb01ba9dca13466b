// Writing a shuffle: choosing each row's reducer and filing the rows in chunks.
#include "base/memory.h"
#include "column/unsafe_row.h"
#include "functions/hash.h"
#include "functions/random.h"
#include "operators/shuffle_parts.h"
#include "operators/sort.h"
#include "operators/sorter.h"

// Few enough rows to be regrouped within the processor's cache.
enum { CHUNK_ROWS = 32768 };

Shuffle *shuffle_new(Arena *arena, const Physical *exchange, int map_count, int rdd_id) {
  Shuffle *shuffle = NEW(arena, Shuffle);
  shuffle->exchange = exchange;
  shuffle->map_count = map_count;
  shuffle->maps = NEW_ARRAY(arena, MapOutput, map_count);
  for (int m = 0; m < map_count; m++) shuffle->maps[m].arena = arena_child(arena);
  PartitionKind kind = exchange->partitioning.kind;
  shuffle->reducer_count = kind == PARTITION_SINGLE ? 1 : exchange->partitioning.count;
  if (kind == PARTITION_RANGE) {
    shuffle->bounds = range_bounds_new(arena, exchange, map_count, rdd_id);
  }
  return shuffle;
}

bool shuffle_sample(Shuffle *shuffle, int map, Cursor *input, Error *error) {
  return range_bounds_sample(shuffle->bounds, map, input, error);
}

bool shuffle_choose_bounds(Shuffle *shuffle, Error *error) {
  return range_bounds_choose(shuffle->bounds, &shuffle->reducer_count, error);
}

typedef struct {
  const Shuffle *shuffle;
  MapOutput *output;
  const Type *schema;
  Arena *scratch;
  Program *keys;
  int last_reducer;  // of a round-robin exchange

  RowStore *waiting;
  int32_t *reducers;  // of the waiting rows
  int32_t *order;
} Writer;

static bool choose_reducers(Writer *self, const Batch *batch, int32_t *reducers, Error *error) {
  const Shuffle *shuffle = self->shuffle;
  int count = shuffle->reducer_count;
  if (!self->keys) {
    for (int i = 0; i < batch->rows; i++) {
      reducers[i] = self->last_reducer =
          self->last_reducer + 1 == count ? 0 : self->last_reducer + 1;
    }
    return true;
  }
  Batch keys;
  TRY(program_run(self->keys, batch, &keys, error));
  if (shuffle->bounds) {
    arena_reset(self->scratch);
    range_bounds_locate(shuffle->bounds, self->scratch, &keys, reducers);
  } else {
    hash_partitions(keys.columns, keys.width, keys.rows, count, reducers);
  }
  return true;
}

static bool file_waiting_rows(Writer *self, Error *error) {
  const Batch *waiting = &self->waiting->all;
  if (waiting->rows == 0) return true;
  MapOutput *output = self->output;
  int count = self->shuffle->reducer_count;
  int32_t *starts = arena_try_raw(output->arena, ((size_t)count + 2) * sizeof *starts);
  if (!starts) return memory_fail(error);
  memset(starts, 0, ((size_t)count + 2) * sizeof *starts);
  // Counted two slots up, the running positions end as the starts.
  for (int i = 0; i < waiting->rows; i++) starts[self->reducers[i] + 2]++;
  for (int r = 2; r <= count; r++) starts[r] += starts[r - 1];
  for (int i = 0; i < waiting->rows; i++) self->order[starts[self->reducers[i] + 1]++] = i;

  RowStore *filed = row_store_new(output->arena, self->schema);
  TRY(row_store_reserve(filed, waiting->rows, error));
  for (int at = 0; at < waiting->rows; at += BATCH_ROWS) {
    arena_reset(self->scratch);
    int rows = MIN(BATCH_ROWS, waiting->rows - at);
    Batch part = batch_take(self->scratch, waiting, self->order + at, rows);
    output->data_bytes += unsafe_rows_size(&part, buffer_new(self->scratch));
    TRY(row_store_append(filed, &part, false, error));
  }
  LIST_PUSH(output->arena, output->chunks, (ShuffleChunk){&filed->all, starts});
  output->rows += waiting->rows;
  row_store_clear(self->waiting);
  return true;
}

// Before dealing rows out in turn, Spark sorts them by the hash, length and bytes of each.
static bool sort_for_round_robin(Opening opening, const Type *schema, Cursor **input,
                                 Error *error) {
  Arena *arena = opening.arena;
  RowStore *store = row_store_new(arena, schema);
  TRY(cursor_store(*input, NULL, (*input)->lasting, store, error));
  Field fields[] = {{"", type_of(TYPE_LONG), false}, {"", type_of(TYPE_BINARY), false}};
  RowStore *keys = row_store_new(arena, type_struct(arena, fields, 2));
  TRY(row_store_reserve(keys, store->all.rows, error));
  Arena *scratch = arena_child(arena);
  for (int at = 0; at < store->all.rows; at += BATCH_ROWS) {
    TRY(task_check(opening.task, error));
    arena_reset(scratch);
    Batch part = batch_slice(scratch, &store->all, at, MIN(BATCH_ROWS, store->all.rows - at));
    Vector key[] = {vector_new(scratch, fields[0].type, part.rows),
                    vector_new(scratch, fields[1].type, part.rows)};
    Str *encoded = key[1].data;
    if (!unsafe_rows_write(scratch, &part, encoded)) return memory_fail(error);
    int32_t *hashes = RAW_ARRAY(scratch, int32_t, part.rows);
    hash_rows(&key[1], 1, part.rows, hashes);
    for (int i = 0; i < part.rows; i++) {
      ((int64_t *)key[0].data)[i] = hashes[i] * (INT64_C(1) << 32) + encoded[i].length;
    }
    TRY(row_store_append(keys, &(Batch){part.rows, 2, key}, false, error));
  }
  int32_t *order;
  int rows = store->all.rows;
  TRY(row_numbers_new(arena, rows, &order, error));
  TRY(sort_rows(opening.task, ordering_ascending(arena, 2), keys->all.columns, order, rows, error));
  row_store_release(keys);
  *input = gather_cursor(opening, store->all, order, rows);
  return true;
}

bool shuffle_write(Shuffle *shuffle, int map, Cursor *input, Error *error) {
  Task *task = input->task;
  Opening opening = {task, task->arena, map};
  const Physical *exchange = shuffle->exchange, *child = only_child(exchange);
  MapOutput *output = &shuffle->maps[map];
  arena_reset(output->arena);
  *output = (MapOutput){.arena = output->arena};
  Writer self = {.shuffle = shuffle,
                 .output = output,
                 .schema = schema_of(task->arena, child->output),
                 .scratch = arena_child(task->arena),
                 .reducers = RAW_ARRAY(task->arena, int32_t, CHUNK_ROWS),
                 .order = RAW_ARRAY(task->arena, int32_t, CHUNK_ROWS)};
  self.waiting = row_store_new(task->arena, self.schema);
  if (shuffle->reducer_count > 1 && exchange->partitioning.kind == PARTITION_ROUND_ROBIN) {
    Random random = random_new(map);
    self.last_reducer = random_below(&random, shuffle->reducer_count);
    TRY(sort_for_round_robin(opening, self.schema, &input, error));
  } else if (shuffle->reducer_count > 1) {
    self.keys = program_over(opening, exchange->partitioning.keys, child);
  }

  for (;;) {
    Batch batch;
    TRY(cursor_next(input, BATCH_ROWS, &batch, error));
    if (batch.rows == 0) break;
    if (self.waiting->all.rows + batch.rows > CHUNK_ROWS) TRY(file_waiting_rows(&self, error));
    TRY(choose_reducers(&self, &batch, self.reducers + self.waiting->all.rows, error));
    TRY(row_store_append(self.waiting, &batch, input->lasting, error));
  }
  TRY(file_waiting_rows(&self, error));
  output->cost = task->metrics.cost;
  task->metrics.shuffle_write_records += output->rows;
  task->metrics.shuffle_write_bytes += map_output_measure(output, shuffle->reducer_count);
  return true;
}

int shuffle_map_count(const Shuffle *shuffle) { return shuffle->map_count; }
int shuffle_reducer_count(const Shuffle *shuffle) { return shuffle->reducer_count; }

int64_t shuffle_rows(const Shuffle *shuffle) {
  int64_t rows = 0;
  for (int m = 0; m < shuffle->map_count; m++) rows += shuffle->maps[m].rows;
  return rows;
}
