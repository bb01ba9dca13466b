// An open-addressing table of fingerprints, probed a batch at a time.
//
// Where a print may stand for several keys, hits are checked column by column, and the rare row
// that fails the check tries again under the next print. A lone column of dictionary
// codes skips all of this after the first row of each code.
#include "column/key_hash.h"

#include "base/loop_hints.h"
#include "base/memory.h"
#include "column/key_prints.h"
#include "column/ordering.h"

enum { UNSEEN = -2, MEMO_SIZE = 4096 };
enum { FIRST_BITS = 6, CACHED_BITS = 16, LARGE_BITS = 21, MAX_BITS = 28 };

// A used slot has a key's id plus one in its low `bits`, and more bits of the key's hash above.
typedef uint32_t Slot;

struct KeyHash {
  RowStore *keys;
  uint64_t *prints;  // by id plus one
  Slot *slots;
  int bits;      // there are 2^bits slots, at most half of them used
  bool filling;  // most rows of the last batch were new
};

struct HashProbe {
  KeyHash *table;
  Arena *arena, *scratch;
  int32_t *memo;        // the id of each code
  uint64_t dictionary;  // the identity of the one that the memo is for
};

void key_hash_drop(KeyHash *table) {
  memory_free(table->slots);
  memory_free(table->prints);
  *table = (KeyHash){.keys = table->keys};
}

static void drop(void *table) { key_hash_drop(table); }

KeyHash *key_hash_new(Arena *arena, RowStore *keys) {
  KeyHash *table = NEW(arena, KeyHash);
  table->keys = keys;
  arena_defer(arena, drop, table);
  return table;
}

HashProbe *hash_probe_new(Arena *arena, KeyHash *table) {
  HashProbe *self = NEW(arena, HashProbe);
  *self = (HashProbe){.table = table, .arena = arena, .scratch = arena_child(arena)};
  return self;
}

static inline uint32_t hash_print(uint64_t print) {
  return (uint32_t)((print ^ print >> 32) * GOLDEN >> 32);
}

// The slot of this print, or the free one where it belongs.
ALWAYS_INLINE Slot *locate(KeyHash table, uint64_t print) {
  Slot *slots = table.slots;
  uint32_t hash = hash_print(print), mask = (1u << table.bits) - 1, tag = hash << table.bits;
  for (uint32_t at = hash >> (32 - table.bits);; at = (at + 1) & mask) {
    Slot slot = slots[at];
    if (slot == 0 || ((slot & ~mask) == tag && table.prints[slot & mask] == print)) {
      return slots + at;
    }
  }
}

ALWAYS_INLINE Slot slot_for(int bits, uint64_t print, int32_t id) {
  return hash_print(print) << bits | (uint32_t)(id + 1);
}

ALWAYS_INLINE int32_t id_in(int bits, Slot slot) {
  return (int32_t)(slot & ((1u << bits) - 1)) - 1;
}

// WebAssembly has no prefetch, but a loop of plain loads lets the cache misses overlap.
static void touch_slots(const KeyHash *table, const uint64_t *prints, int rows) {
  const volatile Slot *slots = table->slots;
  int shift = 32 - table->bits;
  for (int i = 0; table->bits > CACHED_BITS && i < rows; i++)
    (void)slots[hash_print(prints[i]) >> shift];
}

static bool make_room(KeyHash *table, int known, int64_t extra, Error *error) {
  int bits = table->slots ? table->bits : 0;
  if (2 * (known + extra) <= (int64_t)1 << bits) return true;
  // While nearly every row is new, growing in long strides saves most of the rehashing.
  bits = MAX(FIRST_BITS, MAX(bits + 1, table->filling ? MIN(bits + 3, LARGE_BITS) : 0));
  while ((int64_t)1 << bits < 2 * (known + extra)) bits++;
  if (bits > MAX_BITS) return memory_fail(error);
  uint64_t *prints =
      memory_try_resize(table->prints, (sizeof *prints << (bits - 1)) + sizeof *prints);
  if (!prints) return memory_fail(error);
  table->prints = prints;
  *prints++ = 0;
  Slot *slots = memory_try_alloc(sizeof *slots << bits);
  if (!slots) return memory_fail(error);
  memory_free(table->slots);
  table->slots = memset(slots, 0, sizeof *slots << bits);
  table->bits = bits;
  for (int first = 0; first < known; first += BATCH_ROWS) {
    int end = MIN(known, first + BATCH_ROWS);
    touch_slots(table, prints + first, end - first);
    for (int id = first; id < end; id++)
      *locate(*table, prints[id]) = slot_for(bits, prints[id], id);
  }
  return true;
}

static inline uint64_t next_print(uint64_t print) { return (print + 1) | HASHED; }

bool key_hash_rebuild(KeyHash *table, Error *error) {
  const Batch *all = &table->keys->all;
  TRY(make_room(table, 0, all->rows + 1, error));
  Arena *scratch = arena_new();
  for (int first = 0; first < all->rows; first += BATCH_ROWS) {
    arena_reset(scratch);
    Batch part = batch_slice(scratch, all, first, MIN(BATCH_ROWS, all->rows - first));
    uint64_t *prints = table->prints + 1 + first;
    key_prints(scratch, &part, prints);
    touch_slots(table, prints, part.rows);
    for (int i = 0; i < part.rows; i++) {
      Slot *slot;
      while (*(slot = locate(*table, prints[i]))) prints[i] = next_print(prints[i]);
      *slot = slot_for(table->bits, prints[i], first + i);
    }
  }
  arena_release(scratch);
  return true;
}

// Looks only in each row's first slot, and lists the rows not found there. With no branch to
// mispredict, the cache misses of many rows overlap.
static int find_at_home(KeyHash table, const uint64_t *prints, int rows, int32_t *restrict ids,
                        int32_t *restrict unsettled) {
  uint32_t mask = (1u << table.bits) - 1;
  for (int i = 0; i < rows; i++) {
    uint32_t hash = hash_print(prints[i]);
    uint32_t entry = table.slots[hash >> (32 - table.bits)] ^ hash << table.bits;
    ids[i] = (int32_t)(entry & -(uint32_t)(entry <= mask)) - 1;
  }
  int count = 0;
  for (int i = 0; i < rows; i++) {
    unsettled[count] = i;
    count += (ids[i] == KEY_ABSENT) | (table.prints[ids[i] + 1] != prints[i]);
  }
  return count;
}

static bool probe(HashProbe *self, const Batch *keys, const uint64_t *prints, MissPolicy policy,
                  int32_t *restrict ids, Error *error) {
  int rows = keys->rows;
  if (policy != MISS_REPORT) TRY(make_room(self->table, self->table->keys->all.rows, rows, error));
  KeyHash table = *self->table;
  int32_t *unsettled = RAW_ARRAY(self->scratch, int32_t, rows);
  int unsettled_count = find_at_home(table, prints, rows, ids, unsettled);
  int32_t *fresh = unsettled;  // overwrites what has been read
  int fresh_count = 0, known = table.keys->all.rows;
  for (int n = 0; n < unsettled_count; n++) {
    int i = unsettled[n];
    Slot *slot = locate(table, prints[i]);
    if (*slot == 0 && policy != MISS_REPORT) {
      *slot = slot_for(table.bits, prints[i], known + fresh_count);
      fresh[fresh_count++] = i;
      table.prints[known + fresh_count] = prints[i];
    }
    ids[i] = id_in(table.bits, *slot);
  }
  if (fresh_count == 0) return true;
  self->table->filling = fresh_count > rows / 4 * 3;
  Batch added = batch_take(self->scratch, keys, fresh, fresh_count);
  return row_store_append(table.keys, &added, policy == MISS_BORROW, error);
}

static bool probe_and_check(HashProbe *self, const Batch *keys, const uint64_t *prints,
                            MissPolicy policy, int32_t *ids, Error *error) {
  const Batch *all = &self->table->keys->all;
  int known = all->rows;
  TRY(probe(self, keys, prints, policy, ids, error));
  if (all->rows - known == keys->rows) return true;
  Batch stored = batch_gather(self->scratch, all, ids, keys->rows);
  uint8_t *unequal = NEW_ARRAY(self->scratch, uint8_t, keys->rows);
  for (int c = 0; c < keys->width; c++) {
    vector_mark_unequal(&keys->columns[c], &stored.columns[c], keys->rows, unequal, 1);
  }
  if (!memchr(unequal, 1, (size_t)keys->rows)) return true;
  for (int i = 0; i < keys->rows; i++) {
    if (!unequal[i] || ids[i] == KEY_ABSENT) continue;
    Batch row = batch_slice(self->scratch, keys, i, 1);
    uint64_t print = next_print(prints[i]);
    TRY(probe_and_check(self, &row, &print, policy, &ids[i], error));
  }
  return true;
}

static bool code_by_value(HashProbe *self, const Batch *keys, MissPolicy policy, int32_t *ids,
                          Error *error) {
  uint64_t *prints = RAW_ARRAY(self->scratch, uint64_t, keys->rows);
  bool exact = key_prints(self->scratch, keys, prints);
  const Vector *first = &keys->columns[0];
  if (keys->width == 1 && first->type->layout == LAYOUT_I64) {
    exact = !first->nulls && !self->table->keys->all.columns[0].nulls;
  }
  return (exact ? probe : probe_and_check)(self, keys, prints, policy, ids, error);
}

// Returns false unless the keys are a lone column with a small dictionary.
static bool prepare_memo(HashProbe *self, const Batch *keys) {
  const Dictionary *dictionary = keys->columns[0].dictionary;
  TRY(keys->width == 1 && keys->columns[0].codes && dictionary->count < MEMO_SIZE);
  if (self->dictionary == dictionary->identity) return true;
  if (!self->memo) self->memo = RAW_ARRAY(self->arena, int32_t, MEMO_SIZE);
  for (int code = 0; code <= dictionary->count; code++) self->memo[code] = UNSEEN;
  self->dictionary = dictionary->identity;
  return true;
}

// Returns whether every code had been seen.
static bool read_memo(const int32_t *memo, const uint16_t *codes, int rows, int32_t *restrict ids) {
  int32_t signs = 0;
  SCALAR_LOOP
  for (int i = 0; i < rows; i++) signs |= (ids[i] = memo[codes[i]]) + 1;
  return signs >= 0;
}

static bool code_by_memo(HashProbe *self, const Batch *keys, MissPolicy policy,
                         int32_t *restrict ids, Error *error) {
  const uint16_t *codes = keys->columns[0].codes;
  int32_t *memo = self->memo, *firsts = RAW_ARRAY(self->scratch, int32_t, keys->rows);
  if (read_memo(memo, codes, keys->rows, ids)) return true;
  int rows = keys->rows, first_count = 0;
  for (int i = 0; i < rows; i++) {
    if (memo[codes[i]] != UNSEEN) continue;
    memo[codes[i]] = KEY_ABSENT;
    firsts[first_count++] = i;
  }
  Batch unseen = batch_gather(self->scratch, keys, firsts, first_count);
  TRY(code_by_value(self, &unseen, policy, ids, error));
  for (int i = 0; i < first_count; i++) memo[codes[firsts[i]]] = ids[i];
  return read_memo(memo, codes, rows, ids);
}

bool hash_probe_run(HashProbe *self, const Batch *keys, MissPolicy policy, int32_t *ids,
                    Error *error) {
  if (policy == MISS_REPORT && !self->table->slots) {
    for (int i = 0; i < keys->rows; i++) ids[i] = KEY_ABSENT;
    return true;
  }
  arena_reset(self->scratch);
  return (prepare_memo(self, keys) ? code_by_memo : code_by_value)(self, keys, policy, ids, error);
}
