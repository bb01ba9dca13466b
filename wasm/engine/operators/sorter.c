// Sorting by the words of the keys (see column/ordering.h). Rows are sorted by a packed prefix of
// all their keys; each run of ties then gets its next word, of the same key or the next.
#include "operators/sorter.h"

#include "base/memory.h"

enum { CHECK_ROWS = 1 << 14 };
// The counters that fit beside two more words a row, in the room for two entries.
enum { DENSE_VALUES_PER_ROW = 2 * sizeof(RowWord) / sizeof(uint32_t) - 2 };

typedef struct {
  Task *task;
  Error *error;
  Ordering ordering;
  const Vector *keys;
  RowWord *spare;
} Sorter;

static int compare_keys(const void *state, int32_t a, int32_t b) {
  const Sorter *sorter = state;
  return ordering_compare(sorter->ordering, sorter->keys, a, sorter->keys, b);
}

// Sorts rows that agree on everything before this word of this key.
static bool refine(Sorter *sorter, RowWord *entries, int count, int key, int depth) {
  if (count >= CHECK_ROWS && sorter->task) TRY(task_check(sorter->task, sorter->error));
  Direction direction = sorter->ordering.directions[key];
  const Vector *column = &sorter->keys[key];
  ordering_words(direction, column, depth, entries, count);
  radix_sort(entries, sorter->spare, count);
  for (int start = 0, end; start < count; start = end) {
    uint64_t word = entries[start].word;
    end = run_end(entries, start, count);
    if (end - start == 1) continue;
    Tie tie = ordering_tie(direction, column, depth, word);
    if (tie == TIE_UNDECIDED) {
      TRY(sort_by_comparison(sorter->task, entries + start, sorter->spare, end - start,
                             compare_keys, sorter, sorter->error));
    } else if (tie == TIE_NEXT_WORD) {
      TRY(refine(sorter, entries + start, end - start, key, depth + 1));
    } else if (key + 1 < sorter->ordering.count) {
      TRY(refine(sorter, entries + start, end - start, key + 1, 0));
    }
  }
  return true;
}

static bool sort_entries(Sorter *sorter, RowWord *entries, int count) {
  KeyPosition next = ordering_pack(sorter->ordering, sorter->keys, entries, sorter->spare, count);
  radix_sort(entries, sorter->spare, count);
  for (int start = 0, end; next.key < sorter->ordering.count && start < count; start = end) {
    end = run_end(entries, start, count);
    if (end - start > 1) TRY(refine(sorter, entries + start, end - start, next.key, next.depth));
  }
  return true;
}

// Sorts by counting, if the one key is an int with no nulls and a narrow range.
static bool sort_dense(Direction direction, const Vector *key, int32_t *rows, int count,
                       uint32_t *room) {
  TRY(key->type->layout == LAYOUT_I32 && !key->nulls);
  uint32_t *restrict digits = room, *restrict sorted = digits + count,
                     *restrict starts = sorted + count;
  uint32_t flip = direction.descending ? INT32_MAX : 1u << 31, least = UINT32_MAX, greatest = 0;
  for (int i = 0; i < count; i++) digits[i] = ((const uint32_t *)key->data)[rows[i]] ^ flip;
  for (int i = 0; i < count; i++) {
    least = MIN(least, digits[i]);
    greatest = MAX(greatest, digits[i]);
  }
  TRY(greatest - least < DENSE_VALUES_PER_ROW * (uint32_t)count);
  memset(starts, 0, (greatest - least + 1) * sizeof *starts);
  for (int i = 0; i < count; i++) starts[digits[i] - least]++;
  for (uint32_t digit = 0, total = 0; digit <= greatest - least; digit++) {
    total += starts[digit];
    starts[digit] = total - starts[digit];
  }
  for (int i = 0; i < count; i++) digits[i] = starts[digits[i] - least]++;
  for (int i = 0; i < count; i++) sorted[digits[i]] = (uint32_t)rows[i];
  memcpy(rows, sorted, (size_t)count * sizeof *rows);
  return true;
}

bool sort_rows(Task *task, Ordering ordering, const Vector *keys, int32_t *rows, int count,
               Error *error) {
  if (count < 2 || ordering.count == 0) return true;
  RowWord *entries = memory_try_alloc(2 * (size_t)count * sizeof *entries);
  if (!entries) return memory_fail(error);
  bool sorted = ordering.count == 1 &&
                sort_dense(ordering.directions[0], keys, rows, count, (uint32_t *)entries);
  if (!sorted) {
    for (int i = 0; i < count; i++) entries[i].row = rows[i];
    sorted = sort_entries(&(Sorter){task, error, ordering, keys, entries + count}, entries, count);
    for (int i = 0; i < count; i++) rows[i] = entries[i].row;
  }
  memory_free(entries);
  return sorted;
}

bool sort_by_comparison(Task *task, RowWord *entries, RowWord *spare, int count,
                        RowComparison *compare, const void *state, Error *error) {
  if (count < 2) return true;
  if (count >= CHECK_ROWS && task) TRY(task_check(task, error));
  int half = count / 2;
  TRY(sort_by_comparison(task, entries, spare, half, compare, state, error));
  TRY(sort_by_comparison(task, entries + half, spare, count - half, compare, state, error));
  if (compare(state, entries[half - 1].row, entries[half].row) <= 0) return true;
  memcpy(spare, entries, (size_t)half * sizeof *entries);
  for (int left = 0, right = half, to = 0; left < half; to++) {
    bool take_right = right < count && compare(state, entries[right].row, spare[left].row) < 0;
    entries[to] = take_right ? entries[right++] : spare[left++];
  }
  return true;
}

bool row_numbers_new(Arena *arena, int count, int32_t **out, Error *error) {
  int32_t *rows = *out = arena_try_raw(arena, (size_t)MAX(count, 1) * sizeof *rows);
  if (!rows) return memory_fail(error);
  for (int i = 0; i < count; i++) rows[i] = i;
  return true;
}
