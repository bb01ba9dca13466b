// TakeOrderedAndProject: the first k rows in an order, without sorting the rest.
//
// Which of several tied rows Spark shows follows from its method, so this uses the same one: rows
// below a threshold gather in a buffer of 2k, and a quickselect halves the buffer when it is full.
#include "operators/take_ordered.h"

#include "base/memory.h"
#include "operators/sort.h"
#include "operators/sorter.h"

typedef struct {
  Task *task;
  Arena *scratch;
  Ordering ordering;
  int key_start;  // the keys are the last columns of `batch` and of the stores
  int64_t limit;

  // An entry's word is that of its first key. Its row is in `store`, or if negative is ~row of
  // `batch`: rows are copied only if they are still in the buffer when their batch ends.
  RowWord *buffer, *spare;
  int count, capacity;
  int unstored_from;  // no entry before this one is in `batch`
  RowWord threshold;
  RowStore *store, *other_store;
  Batch batch;
} Selector;

static int compare_rows(const void *state, int32_t a, int32_t b) {
  const Selector *self = state;
  const Vector *stored = self->store->all.columns, *passing = self->batch.columns;
  return ordering_compare(self->ordering, (a < 0 ? passing : stored) + self->key_start,
                          a < 0 ? ~a : a, (b < 0 ? passing : stored) + self->key_start,
                          b < 0 ? ~b : b);
}

static inline bool precedes(const Selector *self, RowWord a, RowWord b) {
  return a.word != b.word ? a.word < b.word : compare_rows(self, a.row, b.row) < 0;
}

static int partition_around_middle(Selector *self, int left, int right) {
  RowWord *buffer = self->buffer;
  int middle = (left + right + 1) / 2, boundary = left;
  RowWord pivot = buffer[middle];
  buffer[middle] = buffer[right];
  for (int i = left; i < right; i++) {
    RowWord entry = buffer[i];
    if (!precedes(self, entry, pivot)) continue;
    buffer[i] = buffer[boundary];
    buffer[boundary++] = entry;
  }
  buffer[right] = buffer[boundary];
  buffer[boundary] = pivot;
  return boundary;
}

static bool keep_better_half(Selector *self, Error *error) {
  int k = (int)self->limit, left = 0, right = 2 * k - 1, settled = 0;
  int tries_left = right > 1 ? 3 * (32 - __builtin_clz((unsigned)right - 1)) : 0;
  while (left < right) {
    int pivot = partition_around_middle(self, left, right);
    if (pivot == k) break;
    if (pivot > k) {
      right = pivot - 1;
    } else {
      left = MAX(pivot, left + 1);
      settled = pivot;
    }
    if (--tries_left > 0) continue;
    TRY(sort_by_comparison(self->task, self->buffer + left, self->spare, right + 1 - left,
                           compare_rows, self, error));
    break;
  }
  self->count = k;
  self->unstored_from = 0;
  self->threshold = self->buffer[settled];
  for (int i = settled + 1; i < k; i++) {
    if (precedes(self, self->threshold, self->buffer[i])) self->threshold = self->buffer[i];
  }
  return true;
}

static bool reserve_entries(Selector *self, int extra, Error *error) {
  int64_t needed = MIN(2 * self->limit, (int64_t)self->count + extra);
  if (needed <= self->capacity) return true;
  int64_t capacity = MIN(2 * self->limit, 2 * needed);
  RowWord *buffer = NULL;
  if (capacity < 1 << 27) buffer = memory_try_resize(self->buffer, 2 * capacity * sizeof *buffer);
  if (!buffer) return memory_fail(error);
  self->buffer = buffer;
  self->spare = buffer + capacity;
  self->capacity = (int)capacity;
  return true;
}

// Copies into `to` the rows of the entries in [first, end) that are in `from`, and renumbers them.
static bool move_rows(Selector *self, const Batch *from, int first, int end, RowStore *to,
                      Error *error) {
  bool passing = from == &self->batch;
  int32_t *rows = RAW_ARRAY(self->scratch, int32_t, MIN(end - first, BATCH_ROWS));
  int count = 0;
  for (int i = first; i < end; i++) {
    int32_t row = self->buffer[i].row;
    if ((row < 0) != passing) continue;
    self->buffer[i].row = to->all.rows + count;
    rows[count++] = passing ? ~row : row;
  }
  if (count == 0) return true;
  Batch moved = batch_gather(self->scratch, from, rows, count);
  return row_store_append(to, &moved, false, error);
}

// Ends the buffer's references to the batch, and sheds stored rows once most are out of the buffer.
static bool store_survivors(Selector *self, Error *error) {
  bool shed = self->store->all.rows > 2 * self->count + BATCH_ROWS;
  int threshold_at = -1;
  for (int i = shed ? 0 : self->unstored_from; i < self->count; i++) {
    if (self->buffer[i].row == self->threshold.row) threshold_at = i;
  }
  TRY(move_rows(self, &self->batch, self->unstored_from, self->count, self->store, error));
  self->unstored_from = self->count;
  if (shed) {
    RowStore *old = self->store;
    self->store = self->other_store;
    self->other_store = old;
    for (int first = 0; first < self->count; first += BATCH_ROWS) {
      arena_reset(self->scratch);
      int end = MIN(self->count, first + BATCH_ROWS);
      TRY(move_rows(self, &old->all, first, end, self->store, error));
    }
    row_store_clear(old);
  }
  if (threshold_at >= 0) self->threshold = self->buffer[threshold_at];
  return true;
}

static bool offer_batch(Selector *self, Error *error) {
  int rows = self->batch.rows;
  TRY(reserve_entries(self, rows, error));
  arena_reset(self->scratch);
  RowWord *entries = RAW_ARRAY(self->scratch, RowWord, rows);
  for (int i = 0; i < rows; i++) entries[i].row = i;
  ordering_words(self->ordering.directions[0], &self->batch.columns[self->key_start], 0, entries,
                 rows);
  for (int i = 0; i < rows; i++) {
    uint64_t bar = self->count < self->limit ? UINT64_MAX : self->threshold.word;
    while (i + 1 < rows && entries[i].word > bar) i++;
    RowWord entry = {entries[i].word, ~i};
    if (self->count < self->limit) {
      if (self->count == 0 || precedes(self, self->threshold, entry)) self->threshold = entry;
    } else if (!precedes(self, entry, self->threshold)) {
      continue;
    }
    self->buffer[self->count++] = entry;
    if (self->count == 2 * self->limit) TRY(keep_better_half(self, error));
  }
  return store_survivors(self, error);
}

static void free_buffer(void *selector) { memory_free(((Selector *)selector)->buffer); }

static int64_t limit_of(const Physical *node) {
  return node->limit.count < 0 ? INT32_MAX : MIN(node->limit.count, INT32_MAX);
}

// Drops the node's offset from the listed rows and projects the rest.
static bool project_rows(Arena *arena, const Physical *node, const Batch *all, const int32_t *rows,
                         int count, Table *out, Error *error) {
  const Physical *child = only_child(node);
  Program *program = program_new(arena, node->exprs, child->output, 0);
  Batch input = batch_columns(all, 0, child->output.count);
  Arena *scratch = arena_child(arena);
  *out = (Table){0};
  for (int64_t at = node->limit.offset; at < count; at += BATCH_ROWS) {
    Batch batch = batch_gather(scratch, &input, rows + at, (int)MIN(BATCH_ROWS, count - at)), made;
    TRY(program_run(program, &batch, &made, error));
    TRY(table_append(arena, out, &made, error));
    arena_reset(scratch);
  }
  return true;
}

bool take_ordered_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  Arena *arena = opening.arena;
  const Physical *child = only_child(node);
  Cursor *input;
  TRY(cursor_open(opening, child, &input, error));
  const Type *schema = schema_of(arena, exprs_concat(arena, child->output, node->order));
  Selector *self = NEW(arena, Selector);
  *self = (Selector){.task = opening.task,
                     .scratch = arena_child(arena),
                     .ordering = ordering_of(arena, node->order),
                     .key_start = child->output.count,
                     .limit = limit_of(node),
                     .store = row_store_new(arena, schema),
                     .other_store = row_store_new(arena, schema)};
  arena_defer(arena, free_buffer, self);
  Program *program = program_over(opening, exprs_concat(arena, child->output, node->order), child);
  while (self->limit > 0) {
    Batch batch;
    TRY(cursor_next(input, BATCH_ROWS, &batch, error));
    if (batch.rows == 0) break;
    TRY(program_run(program, &batch, &self->batch, error));
    TRY(offer_batch(self, error));
  }

  const Batch *all = &self->store->all;
  int32_t *rows;
  TRY(row_numbers_new(arena, self->count, &rows, error));
  for (int i = 0; i < self->count; i++) rows[i] = self->buffer[i].row;
  TRY(sort_rows(opening.task, self->ordering, all->columns + self->key_start, rows, self->count,
                error));
  Table table;
  TRY(project_rows(arena, node, all, rows, (int)MIN(self->count, self->limit), &table, error));
  *out = table_cursor(opening, &table);
  return true;
}

typedef struct {
  int32_t *rows;
  int count;
} Run;

// Spark's merge is a priority queue of the two runs, in which a tie goes to the one that has waited
// longer.
static int merge_runs(Ordering ordering, const Vector *keys, Run waiting, Run other, int limit,
                      int32_t *out) {
  int count = 0;
  while (count < limit && waiting.count + other.count > 0) {
    bool other_wins =
        waiting.count == 0 ||
        (other.count > 0 && ordering_compare(ordering, keys, *other.rows, keys, *waiting.rows) < 0);
    if (!other_wins) {
      Run taken = waiting;
      waiting = other;
      other = taken;
    }
    out[count++] = *other.rows++;
    other.count--;
  }
  return count;
}

bool take_ordered_merge(Arena *arena, const Physical *node, const Table *parts, int part_count,
                        Table *out, Error *error) {
  const Physical *child = only_child(node);
  ExprList columns = exprs_concat(arena, child->output, node->order);
  Program *program = program_new(arena, columns, child->output, 0);
  RowStore *store = row_store_new(arena, schema_of(arena, columns));
  for (int p = 0; p < part_count; p++) {
    LIST_EACH(batch, parts[p].batches) {
      Batch keyed;
      TRY(program_run(program, &batch, &keyed, error));
      TRY(row_store_append(store, &keyed, false, error));
    }
  }
  int32_t *numbers, *spare;
  Run best = {0};
  TRY(row_numbers_new(arena, store->all.rows, &numbers, error));
  TRY(row_numbers_new(arena, store->all.rows, &spare, error));
  TRY(row_numbers_new(arena, store->all.rows, &best.rows, error));
  Ordering ordering = ordering_of(arena, node->order);
  const Vector *keys = store->all.columns + child->output.count;
  for (int p = 0; p < part_count; numbers += parts[p++].rows) {
    Run part = {numbers, (int)parts[p].rows};
    Run merged = {spare, merge_runs(ordering, keys, best, part, (int)limit_of(node), spare)};
    spare = best.rows;
    best = merged;
  }
  TRY(project_rows(arena, node, &store->all, best.rows, best.count, out, error));
  row_store_release(store);
  return true;
}
