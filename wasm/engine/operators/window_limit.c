// WindowGroupLimit: drops the sorted rows whose rank in their partition is beyond a limit.
#include "aggregates/window_functions.h"
#include "base/memory.h"
#include "column/key_table.h"
#include "operators/sort.h"
#include "operators/window_marks.h"

enum { MAX_SIEVED_LIMIT = 32, MAX_SIEVED_PARTITIONS = 1 << 16 };

// Spares the sort below the limit most of its rows. It keeps each partition's best words of the
// first order key so far, and drops a row whose word is worse than `limit` of them.
typedef struct {
  Cursor cursor;
  Cursor *input;
  Arena *scratch;
  Program *keys;  // the partition keys, then the first order key
  Direction direction;
  KeyCoder *coder;  // NULL without partition keys
  const Batch *partitions;
  Buffer *best;  // `limit` words per partition, ascending
  int limit;
  bool distinct;
} Sieve;

static bool sieve_admits(const Sieve *self, uint64_t *best, uint64_t word) {
  int at = self->limit - 1;
  if (word >= best[at]) return word == best[at];
  while (at > 0 && best[at - 1] > word) at--;
  if (self->distinct && at > 0 && best[at - 1] == word) return true;
  for (int i = self->limit - 1; i > at; i--) best[i] = best[i - 1];
  best[at] = word;
  return true;
}

static bool sieve_batch(Sieve *self, Batch *batch, Error *error) {
  Batch keys;
  TRY(program_run(self->keys, batch, &keys, error));
  arena_reset(self->scratch);
  int32_t *ids = NEW_ARRAY(self->scratch, int32_t, batch->rows);
  keys.width--;
  if (self->coder) TRY(key_coder_add(self->coder, &keys, false, ids, error));
  size_t size = (size_t)(self->coder ? self->partitions->rows : 1) * self->limit * sizeof(uint64_t);
  buffer_repeat(self->best, (char)0xff, size - self->best->length);
  if (self->best->failed) return memory_fail(error);
  RowWord *entries = RAW_ARRAY(self->scratch, RowWord, batch->rows);
  for (int i = 0; i < batch->rows; i++) entries[i].row = i;
  ordering_words(self->direction, &keys.columns[keys.width], 0, entries, batch->rows);
  int32_t *rows = RAW_ARRAY(self->scratch, int32_t, batch->rows);
  int count = 0;
  for (int i = 0; i < batch->rows; i++) {
    uint64_t *best = (uint64_t *)self->best->data + ids[i] * self->limit;
    if (sieve_admits(self, best, entries[i].word)) rows[count++] = i;
  }
  if (count < batch->rows) *batch = batch_gather(self->scratch, batch, rows, count);
  return true;
}

static bool sieve_next(Cursor *cursor, int want, Batch *out, Error *error) {
  Sieve *self = (Sieve *)cursor;
  do {
    TRY(cursor_next(self->input, want, out, error));
    if (out->rows == 0 || (self->coder && self->partitions->rows > MAX_SIEVED_PARTITIONS)) break;
    TRY(sieve_batch(self, out, error));
  } while (out->rows == 0);
  return true;
}

static bool open_sorted_input(Opening opening, const Physical *node, Cursor **out, Error *error) {
  const Physical *sort = only_child(node);
  if (sort->kind != PHYSICAL_SORT || node->order.count == 0 || node->limit.count < 1 ||
      node->limit.count > MAX_SIEVED_LIMIT || sort_nulls_disturb_ties(sort->order)) {
    return cursor_open(opening, sort, out, error);
  }
  Arena *arena = opening.arena;
  Sieve *self = CURSOR_NEW(opening, Sieve, sieve_next);
  TRY(cursor_open(opening, only_child(sort), &self->input, error));
  self->cursor.lasting = self->input->lasting;
  self->scratch = arena_child(arena);
  self->keys =
      program_over(opening, exprs_concat(arena, node->keys, exprs_range(node->order, 0, 1)), sort);
  self->direction = ordering_of(arena, node->order).directions[0];
  if (node->keys.count > 0) {
    KeyTable *table = key_table_new(arena, schema_of(arena, node->keys), KEYS_NUMBERED);
    self->coder = key_coder_new(arena, table);
    self->partitions = key_table_keys(table);
  }
  self->best = buffer_new(arena);
  self->limit = (int)node->limit.count;
  self->distinct = window_kind(node->exprs.items[0]) == WINDOW_DENSE_RANK;
  return sort_cursor(opening, sort, &self->cursor, out, error);
}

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
  TRY(open_sorted_input(opening, node, &self->input, error));
  self->scratch = arena_child(opening.arena);
  self->marker = marker_new(opening, node);
  self->kind = window_kind(node->exprs.items[0]);
  self->limit = node->limit.count;
  self->cursor.lasting = self->input->lasting;
  *out = &self->cursor;
  return true;
}
