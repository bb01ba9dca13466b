// An open-addressing table of fingerprints, probed a batch at a time.
//
// Where a print may stand for several keys, hits are checked column by column, and the rare row
// that fails the check tries again under the next print. Keys with few possible values, such as
// dictionary-coded ones, skip all of this after the first row of each combination.
#include "column/key_table.h"

#include "base/memory.h"
#include "column/key_prints.h"
#include "column/ordering.h"

enum { ABSENT = -1, UNSEEN = -2, MEMO_SIZE = 4096 };
enum { FIRST_BITS = 6, CACHED_BITS = 16, LARGE_BITS = 21, MAX_BITS = 28 };

// A used slot has a key's id plus one in its low `bits`, and more bits of the key's hash above.
typedef uint32_t Slot;

struct KeyTable {
  RowStore *keys;
  uint64_t *prints;  // by id plus one
  Slot *slots;
  int bits;      // there are 2^bits slots, at most half of them used
  bool filling;  // most rows of the last batch were new
};

// The values that one column may have, for a memo: a dictionary's codes, or a range of integers.
typedef struct {
  bool coded;
  uint64_t origin;  // the dictionary's identity, or the least integer
  uint32_t size;
} Domain;

struct KeyCoder {
  KeyTable *table;
  Arena *scratch;
  Domain *domains;  // one per column
  int32_t *memo;    // the id of each combination of their values
  bool memo_valid;
};

// How to treat a key that the table lacks.
typedef enum { MISS_REPORT, MISS_COPY, MISS_BORROW } MissPolicy;

static void free_slots(void *table) {
  memory_free(((KeyTable *)table)->slots);
  memory_free(((KeyTable *)table)->prints);
}

KeyTable *key_table_new(Arena *arena, const Type *schema) {
  KeyTable *table = NEW(arena, KeyTable);
  table->keys = row_store_new(arena, schema);
  arena_defer(arena, free_slots, table);
  return table;
}

KeyCoder *key_coder_new(Arena *arena, KeyTable *table) {
  KeyCoder *coder = NEW(arena, KeyCoder);
  coder->table = table;
  coder->scratch = arena_child(arena);
  coder->domains = NEW_ARRAY(arena, Domain, table->keys->all.width);
  coder->memo = RAW_ARRAY(arena, int32_t, MEMO_SIZE);
  return coder;
}

const Batch *key_table_keys(const KeyTable *table) { return &table->keys->all; }

static inline uint32_t hash_print(uint64_t print) {
  return (uint32_t)((print ^ print >> 32) * GOLDEN >> 32);
}

// The slot of this print, or the free one where it belongs.
ALWAYS_INLINE Slot *locate(KeyTable table, uint64_t print) {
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
static void touch_slots(const KeyTable *table, const uint64_t *prints, int rows) {
  const volatile Slot *slots = table->slots;
  int shift = 32 - table->bits;
  for (int i = 0; table->bits > CACHED_BITS && i < rows; i++)
    (void)slots[hash_print(prints[i]) >> shift];
}

static bool make_room(KeyTable *table, int64_t extra, Error *error) {
  int known = table->keys->all.rows, bits = table->slots ? table->bits : 0;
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

// Looks only in each row's first slot, and lists the rows not found there. With no branch to
// mispredict, the cache misses of many rows overlap.
static int find_at_home(KeyTable table, const uint64_t *prints, int rows, int32_t *restrict ids,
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
    count += (ids[i] == ABSENT) | (table.prints[ids[i] + 1] != prints[i]);
  }
  return count;
}

static bool probe(KeyCoder *coder, const Batch *keys, const uint64_t *prints, MissPolicy policy,
                  int32_t *restrict ids, Error *error) {
  int rows = keys->rows;
  if (policy != MISS_REPORT) TRY(make_room(coder->table, rows, error));
  KeyTable table = *coder->table;
  int32_t *unsettled = RAW_ARRAY(coder->scratch, int32_t, rows);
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
  coder->table->filling = fresh_count > rows / 4 * 3;
  Batch added = batch_take(coder->scratch, keys, fresh, fresh_count);
  return row_store_append(table.keys, &added, policy == MISS_BORROW, error);
}

static bool probe_and_check(KeyCoder *coder, const Batch *keys, const uint64_t *prints,
                            MissPolicy policy, int32_t *ids, Error *error) {
  const Batch *all = &coder->table->keys->all;
  int known = all->rows;
  TRY(probe(coder, keys, prints, policy, ids, error));
  if (all->rows - known == keys->rows) return true;
  Batch stored = batch_gather(coder->scratch, all, ids, keys->rows);
  uint8_t *unequal = NEW_ARRAY(coder->scratch, uint8_t, keys->rows);
  for (int c = 0; c < keys->width; c++) {
    vector_mark_unequal(&keys->columns[c], &stored.columns[c], keys->rows, unequal, 1);
  }
  if (!memchr(unequal, 1, (size_t)keys->rows)) return true;
  for (int i = 0; i < keys->rows; i++) {
    if (!unequal[i] || ids[i] == ABSENT) continue;
    Batch row = batch_slice(coder->scratch, keys, i, 1);
    uint64_t next_print = (prints[i] + 1) | HASHED;
    TRY(probe_and_check(coder, &row, &next_print, policy, &ids[i], error));
  }
  return true;
}

static bool code_by_value(KeyCoder *coder, const Batch *keys, MissPolicy policy, int32_t *ids,
                          Error *error) {
  uint64_t *prints = RAW_ARRAY(coder->scratch, uint64_t, keys->rows);
  bool exact = key_prints(coder->scratch, keys, prints);
  const Vector *first = &keys->columns[0];
  if (keys->width == 1 && first->type->layout == LAYOUT_I64) {
    exact = !first->nulls && !coder->table->keys->all.columns[0].nulls;
  }
  return (exact ? probe : probe_and_check)(coder, keys, prints, policy, ids, error);
}

static bool integer_domain(const Vector *column, int rows, Domain known, Domain *out) {
  int64_t least, greatest;
#define SPAN(ctype)                     \
  {                                     \
    const ctype *values = column->data; \
    ctype low = values[0], high = low;  \
    for (int i = 1; i < rows; i++) {    \
      low = MIN(low, values[i]);        \
      high = MAX(high, values[i]);      \
    }                                   \
    least = low;                        \
    greatest = high;                    \
  }                                     \
  break
  switch (column->type->layout) {
    case LAYOUT_I8: SPAN(int8_t);
    case LAYOUT_I32: SPAN(int32_t);
    case LAYOUT_I64: SPAN(int64_t);
    default: return false;
  }
#undef SPAN
  uint64_t gap = (uint64_t)greatest - (uint64_t)least;
  if (gap >= MEMO_SIZE) return false;
  bool within = !known.coded && (uint64_t)least - known.origin < known.size &&
                (uint64_t)greatest - known.origin < known.size;
  *out = within ? known : (Domain){false, (uint64_t)least, (uint32_t)gap + 1};
  return true;
}

// Returns false unless the keys have few enough combinations for the memo. A lone integer is
// looked up as quickly without it.
static bool prepare_memo(KeyCoder *coder, const Batch *keys) {
  uint64_t combinations = 1;
  for (int c = 0; c < keys->width; c++) {
    const Vector *column = &keys->columns[c];
    Domain known = coder->domains[c], domain;
    if (column->codes) {
      domain =
          (Domain){true, column->dictionary->identity, (uint32_t)column->dictionary->count + 1};
    } else if (keys->width == 1 || column->nulls ||
               !integer_domain(column, keys->rows, known, &domain)) {
      return false;
    }
    coder->domains[c] = domain;
    coder->memo_valid &=
        domain.coded == known.coded && domain.origin == known.origin && domain.size == known.size;
    combinations *= domain.size;
    if (combinations > MEMO_SIZE) return false;
  }
  for (uint32_t i = 0; !coder->memo_valid && i < combinations; i++) coder->memo[i] = UNSEEN;
  return coder->memo_valid = true;
}

// Each row's position in the memo.
static const uint16_t *combine_codes(KeyCoder *coder, const Batch *keys) {
  if (keys->width == 1) return keys->columns[0].codes;
  int rows = keys->rows;
  uint16_t *restrict combined = NEW_ARRAY(coder->scratch, uint16_t, rows);
  for (int c = 0; c < keys->width; c++) {
    const Vector *column = &keys->columns[c];
    uint16_t size = (uint16_t)coder->domains[c].size;
#define COMBINE(ctype, values, origin)                                                     \
  for (int i = 0; i < rows; i++) {                                                         \
    combined[i] = (uint16_t)(combined[i] * size + (uint16_t)((const ctype *)(values))[i] - \
                             (uint16_t)(origin));                                          \
  }
    if (column->codes) {
      COMBINE(uint16_t, column->codes, 0)
    } else if (column->type->layout == LAYOUT_I8) {
      COMBINE(int8_t, column->data, coder->domains[c].origin)
    } else if (column->type->layout == LAYOUT_I32) {
      COMBINE(int32_t, column->data, coder->domains[c].origin)
    } else {
      COMBINE(int64_t, column->data, coder->domains[c].origin)
    }
#undef COMBINE
  }
  return combined;
}

static bool code_by_memo(KeyCoder *coder, const Batch *keys, MissPolicy policy,
                         int32_t *restrict ids, Error *error) {
  const uint16_t *codes = combine_codes(coder, keys);
  int32_t *memo = coder->memo, *firsts = RAW_ARRAY(coder->scratch, int32_t, keys->rows);
  int rows = keys->rows, first_count = 0;
  for (int i = 0; i < rows; i++) {
    ids[i] = memo[codes[i]];
    if (__builtin_expect(ids[i] != UNSEEN, 1)) continue;
    memo[codes[i]] = ABSENT;
    firsts[first_count++] = i;
  }
  if (first_count == 0) return true;
  Batch unseen = batch_gather(coder->scratch, keys, firsts, first_count);
  TRY(code_by_value(coder, &unseen, policy, ids, error));
  for (int i = 0; i < first_count; i++) memo[codes[firsts[i]]] = ids[i];
  for (int i = 0; i < rows; i++) ids[i] = memo[codes[i]];
  return true;
}

static bool code(KeyCoder *coder, const Batch *keys, MissPolicy policy, int32_t *ids,
                 Error *error) {
  arena_reset(coder->scratch);
  if (prepare_memo(coder, keys)) return code_by_memo(coder, keys, policy, ids, error);
  return code_by_value(coder, keys, policy, ids, error);
}

bool key_coder_add(KeyCoder *coder, const Batch *keys, bool borrow, int32_t *ids, Error *error) {
  return keys->rows == 0 || code(coder, keys, borrow ? MISS_BORROW : MISS_COPY, ids, error);
}

void key_coder_find(KeyCoder *coder, const Batch *keys, int32_t *ids) {
  if (coder->table->slots) {
    code(coder, keys, MISS_REPORT, ids, NULL);  // only adding can fail
  } else {
    for (int i = 0; i < keys->rows; i++) ids[i] = ABSENT;
  }
}
