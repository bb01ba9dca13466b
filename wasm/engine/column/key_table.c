// An open-addressing table of 64-bit fingerprints, probed a batch at a time.
//
// A number or a string of up to seven bytes is its own fingerprint, so a hit needs no second look.
// Other keys are hashed, and their hits are then checked column by column; the rare row that fails
// the check tries again under the next fingerprint. Dictionary-coded keys skip all of this after
// the first row of each code.
#include "column/key_table.h"

#include "base/memory.h"
#include "column/ordering.h"

#define GOLDEN 0x9e3779b97f4a7c15
#define HASHED_STRING ((uint64_t)0xff << 56)
#define NULL_PRINT ((uint64_t)0x7ff5 << 48)  // no string, double or 32-bit number has this one

enum { ABSENT = -1, UNSEEN = -2, MEMO_SIZE = 4096, FIRST_BITS = 6, CACHED_BITS = 14 };

typedef struct __attribute__((packed, aligned(4))) {
  uint64_t print;
  int32_t id;  // ABSENT in a free slot
} Slot;

struct KeyTable {
  RowStore *keys;
  Slot *slots;
  int bits;  // there are 2^bits slots, at most half of them used
};

struct KeyCoder {
  KeyTable *table;
  Arena *scratch;
  uint64_t *identities;  // of the dictionaries that `memo` is for
  int32_t *memo;         // the id of each combination of codes
  bool memo_valid;
};

// How to treat a key that the table lacks.
typedef enum { MISS_REPORT, MISS_COPY, MISS_BORROW } MissPolicy;

static void free_slots(void *table) { memory_free(((KeyTable *)table)->slots); }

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
  coder->identities = NEW_ARRAY(arena, uint64_t, table->keys->all.width);
  coder->memo = RAW_ARRAY(arena, int32_t, MEMO_SIZE);
  return coder;
}

const Batch *key_table_keys(const KeyTable *table) { return &table->keys->all; }

static inline uint64_t stir(uint64_t word) {
  word *= 0xd6e8feb86659fd93;
  word = (word ^ word >> 32) * GOLDEN;
  return word ^ word >> 29;
}

static uint64_t long_string_print(Str text) {
  uint64_t hash = text.length, word;
  for (uint32_t at = 0; at + 8 < text.length; at += 8) {
    memcpy(&word, text.bytes + at, sizeof word);
    hash = stir(hash + word);
  }
  memcpy(&word, text.bytes + text.length - 8, sizeof word);
  return stir(hash + word) | HASHED_STRING;
}

static inline uint64_t string_print(Str text) {
  if (text.length >= 8) return long_string_print(text);
  return str_leading_bytes(text, text.length) | (uint64_t)text.length << 56;
}

static inline uint64_t decimal_print(Int128 number) {
  return (uint64_t)number + stir((uint64_t)(number >> 64));
}

static uint64_t value_print(const Type *type, Value value) {
  if (value.null) return NULL_PRINT;
  switch (type->layout) {
    case LAYOUT_F32:
    case LAYOUT_F64: return double_canonical_bits(value.d);
    case LAYOUT_I128: return decimal_print(value.decimal);
    case LAYOUT_STR: return string_print(value.s);
    case LAYOUT_ITEMS: break;
    default: return (uint64_t)value.i;
  }
  uint64_t hash = value.items.count;
  for (uint32_t i = 0; i < value.items.count; i++) {
    hash = stir(hash) + value_print(type_item(type, i), value.items.items[i]);
  }
  return hash;
}

// Returns whether unequal values are sure to get unequal prints, nulls aside.
static bool column_prints(const Vector *column, int rows, uint64_t *restrict prints) {
  const void *data = column->data;
  uint32_t lengths = 0;
#define FILL(ctype, print_of_value)         \
  for (int i = 0; i < rows; i++) {          \
    ctype value = ((const ctype *)data)[i]; \
    prints[i] = (uint64_t)(print_of_value); \
  }                                         \
  break
  switch (column->type->layout) {
    case LAYOUT_I8: FILL(int8_t, value);
    case LAYOUT_I16: FILL(int16_t, value);
    case LAYOUT_I32: FILL(int32_t, value);
    case LAYOUT_I64: FILL(int64_t, value);
    case LAYOUT_I128: FILL(Int128, decimal_print(value));
    case LAYOUT_F32: FILL(float, double_canonical_bits(value));
    case LAYOUT_F64: FILL(double, double_canonical_bits(value));
    case LAYOUT_STR: FILL(Str, (lengths |= value.length, string_print(value)));
    case LAYOUT_ITEMS: FILL(Items, value_print(column->type, (Value){.items = value}));
  }
#undef FILL
  if (column->nulls) {
    for (int i = 0; i < rows; i++) prints[i] = column->nulls[i] ? NULL_PRINT : prints[i];
  }
  Layout layout = column->type->layout;
  return layout != LAYOUT_I128 && layout != LAYOUT_ITEMS && lengths < 8;
}

// Returns whether a row and a stored key with the same print are sure to be equal.
static bool row_prints(KeyCoder *coder, const Batch *keys, uint64_t *restrict prints) {
  const Vector *first = &keys->columns[0];
  bool exact = column_prints(first, keys->rows, prints);
  if (keys->width == 1) {
    bool any_null = first->nulls || coder->table->keys->all.columns[0].nulls;
    return exact && !(any_null && first->type->layout == LAYOUT_I64);
  }
  uint64_t *more = RAW_ARRAY(coder->scratch, uint64_t, keys->rows);
  for (int c = 1; c < keys->width; c++) {
    column_prints(&keys->columns[c], keys->rows, more);
    for (int i = 0; i < keys->rows; i++) prints[i] = stir(prints[i]) + more[i];
  }
  return false;
}

static inline uint32_t home_slot(uint64_t print, int bits) {
  return (uint32_t)((print ^ print >> 32) * GOLDEN >> (64 - bits));
}

// The slot with this print, or the free one where it belongs.
static inline Slot *locate(Slot *slots, int bits, uint64_t print) {
  uint32_t at = home_slot(print, bits), mask = (1u << bits) - 1;
  while (slots[at].print != print && slots[at].id != ABSENT) at = (at + 1) & mask;
  return &slots[at];
}

static bool make_room(KeyTable *table, int extra, Error *error) {
  int bits = MAX(table->bits, FIRST_BITS);
  while (((int64_t)1 << bits) < 2 * ((int64_t)table->keys->all.rows + extra)) bits++;
  if (bits == table->bits) return true;
  Slot *slots = bits < 28 ? memory_try_alloc(sizeof(Slot) << bits) : NULL;
  if (!slots) return memory_fail(error);
  memset(slots, 0xff, sizeof(Slot) << bits);
  for (size_t i = 0; table->slots && i < (size_t)1 << table->bits; i++) {
    Slot slot = table->slots[i];
    if (slot.id != ABSENT) *locate(slots, bits, slot.print) = slot;
  }
  memory_free(table->slots);
  table->slots = slots;
  table->bits = bits;
  return true;
}

// WebAssembly has no prefetch, but a loop of plain loads lets the cache misses overlap.
static void touch_slots(const KeyTable *table, const uint64_t *prints, int rows) {
  const volatile Slot *slots = table->slots;
  for (int i = 0; i < rows; i++) (void)slots[home_slot(prints[i], table->bits)].id;
}

static bool probe(KeyCoder *coder, const Batch *keys, const uint64_t *prints, MissPolicy policy,
                  int32_t *restrict ids, Error *error) {
  KeyTable *table = coder->table;
  if (policy != MISS_REPORT) TRY(make_room(table, keys->rows, error));
  if (table->bits > CACHED_BITS) touch_slots(table, prints, keys->rows);
  Slot *slots = table->slots;
  int bits = table->bits, rows = keys->rows;
  if (policy == MISS_REPORT) {
    for (int i = 0; i < rows; i++) ids[i] = locate(slots, bits, prints[i])->id;
    return true;
  }
  int32_t *fresh = RAW_ARRAY(coder->scratch, int32_t, rows);
  int fresh_count = 0, known = table->keys->all.rows;
  for (int i = 0; i < rows; i++) {
    Slot *slot = locate(slots, bits, prints[i]);
    if (slot->id == ABSENT) {
      *slot = (Slot){prints[i], known + fresh_count};
      fresh[fresh_count++] = i;
    }
    ids[i] = slot->id;
  }
  if (fresh_count == 0) return true;
  Batch added =
      fresh_count == rows ? *keys : batch_gather(coder->scratch, keys, fresh, fresh_count);
  return row_store_append(table->keys, &added, policy == MISS_BORROW, error);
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
    uint64_t next_print = (prints[i] + 1) | HASHED_STRING;
    TRY(probe_and_check(coder, &row, &next_print, policy, &ids[i], error));
  }
  return true;
}

static bool code_by_value(KeyCoder *coder, const Batch *keys, MissPolicy policy, int32_t *ids,
                          Error *error) {
  uint64_t *prints = RAW_ARRAY(coder->scratch, uint64_t, keys->rows);
  if (row_prints(coder, keys, prints)) return probe(coder, keys, prints, policy, ids, error);
  return probe_and_check(coder, keys, prints, policy, ids, error);
}

// Returns false unless every key is dictionary-coded and the combinations fit in the memo.
static bool prepare_memo(KeyCoder *coder, const Batch *keys) {
  int64_t combinations = 1;
  for (int c = 0; c < keys->width; c++) {
    if (!keys->columns[c].codes) return false;
    combinations *= keys->columns[c].dictionary->count + 1;
    if (combinations > MEMO_SIZE) return false;
  }
  for (int c = 0; c < keys->width; c++) {
    uint64_t identity = keys->columns[c].dictionary->identity;
    coder->memo_valid &= coder->identities[c] == identity;
    coder->identities[c] = identity;
  }
  for (int i = 0; !coder->memo_valid && i < combinations; i++) coder->memo[i] = UNSEEN;
  return coder->memo_valid = true;
}

static const uint16_t *combine_codes(Arena *scratch, const Batch *keys) {
  const uint16_t *codes = keys->columns[0].codes;
  for (int c = 1; c < keys->width; c++) {
    uint16_t *restrict combined = RAW_ARRAY(scratch, uint16_t, keys->rows);
    const uint16_t *more = keys->columns[c].codes;
    uint16_t base = (uint16_t)(keys->columns[c].dictionary->count + 1);
    for (int i = 0; i < keys->rows; i++) combined[i] = (uint16_t)(codes[i] * base + more[i]);
    codes = combined;
  }
  return codes;
}

static bool code_by_memo(KeyCoder *coder, const Batch *keys, MissPolicy policy,
                         int32_t *restrict ids, Error *error) {
  const uint16_t *codes = combine_codes(coder->scratch, keys);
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
