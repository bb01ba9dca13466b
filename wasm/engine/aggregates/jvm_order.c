// Hash codes as Java and Scala compute them, and the tables that they fill.
#include "aggregates/jvm_order.h"

#include "base/memory.h"
#include "column/ordering.h"
#include "column/unsafe_row.h"
#include "convert/decimal.h"
#include "functions/hash.h"

static uint32_t fold_long(uint64_t bits) { return (uint32_t)(bits ^ bits >> 32); }

static uint32_t float_hash(float number) {
  uint32_t bits;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}

// Scala gives equal numbers of different types the same hash.
static uint32_t scala_long_hash(int64_t number) {
  return number == (int32_t)number ? (uint32_t)number : fold_long((uint64_t)number);
}

static uint32_t scala_double_hash(double number) {
  if (__builtin_fabs(number) < 0x1p63 && number == (double)(int64_t)number) {
    return scala_long_hash((int64_t)number);
  }
  return number == (float)number ? float_hash((float)number)
                                 : fold_long(double_canonical_bits(number));
}

static uint32_t hash_code(Buffer *scratch, const Type *type, Value value, bool as_scala) {
  if (type->id == TYPE_BOOLEAN) return value.i ? 1231 : 1237;
  if (type_is_floating(type) && as_scala) return scala_double_hash(value.d);
  switch (type->layout) {
    case LAYOUT_I64: return as_scala ? scala_long_hash(value.i) : fold_long((uint64_t)value.i);
    case LAYOUT_F32: return float_hash((float)value.d);
    case LAYOUT_F64: return fold_long(double_canonical_bits(value.d));
    case LAYOUT_I128:
      return scala_double_hash(decimal_to_double((Decimal){value.decimal, type->scale}));
    case LAYOUT_STR: return (uint32_t)hash_value(type, value, HASH_SEED);
    case LAYOUT_ITEMS:
      scratch->length = 0;
      unsafe_value_write(scratch, type, value);
      value.s = (Str){scratch->data, (uint32_t)scratch->length};
      return (uint32_t)hash_value(type_of(TYPE_BINARY), value, HASH_SEED);
    default: return (uint32_t)value.i;
  }
}

// The table has a chain per slot, sorted by hash. It doubles when an addition, even of a repeat,
// finds it one short of three quarters full; a merge only makes room for the incoming set.
bool order_as_hash_set(Arena *arena, const Type *type, const Contents *contents, int largest_merged,
                       const int32_t **order, Error *error) {
  int size = contents->size;
  bool repeats = false;
  for (int i = 0; i < size; i++) repeats |= contents->counts[i] > 1;
  uint32_t slots = 16;
  uint32_t load = (uint32_t)(largest_merged > 0 ? largest_merged : size + repeats);
  while (load >= slots / 4 * 3) slots *= 2;
  RowWord *entries = arena_try_raw(arena, 2 * (size_t)size * sizeof *entries);
  if (!entries) return memory_fail(error);
  Buffer *scratch = buffer_new(arena);
  for (int i = 0; i < size; i++) {
    uint32_t hash = hash_code(scratch, type, contents->values[i], true);
    hash ^= hash >> 16;
    entries[i] = (RowWord){(uint64_t)(hash & (slots - 1)) << 32 | (hash ^ 0x80000000), i};
  }
  radix_sort(entries, entries + size, size);
  int32_t *positions = (int32_t *)(entries + size);
  for (int i = 0; i < size; i++) positions[i] = entries[i].row;
  *order = positions;
  return true;
}

enum { FREE = -1, FIRST_SLOTS = 64 };

static uint32_t slots_for(int size) {
  uint32_t slots = FIRST_SLOTS;
  while (size > (int)(0.7 * slots)) slots *= 2;
  return slots;
}

// Inserts the first `count` positions with quadratic probing, and lists them again by slot.
static void pass_through_table(int32_t *positions, int count, const uint32_t *hashes,
                               int32_t *table, uint32_t slots) {
  for (uint32_t slot = 0; slot < slots; slot++) table[slot] = FREE;
  for (int i = 0; i < count; i++) {
    uint32_t slot = hashes[positions[i]] & (slots - 1);
    for (uint32_t step = 1; table[slot] != FREE; step++) slot = (slot + step) & (slots - 1);
    table[slot] = positions[i];
  }
  for (uint32_t slot = 0; slot < slots; slot++) {
    if (table[slot] != FREE) *positions++ = table[slot];
  }
}

// On its way to the result a value enters three maps: the partial one, its deserialized copy, and
// the final one.
bool order_as_open_hash_map(Arena *arena, const Type *type, const Contents *contents,
                            const int32_t **order, Error *error) {
  int size = contents->size;
  uint32_t final_slots = slots_for(size);
  int32_t *positions = arena_try_raw(arena, (2 * (size_t)size + final_slots) * sizeof *positions);
  if (!positions) return memory_fail(error);
  uint32_t *hashes = (uint32_t *)positions + size;
  Buffer *scratch = buffer_new(arena);
  for (int i = 0; i < size; i++) {
    Value code = {.i = (int32_t)hash_code(scratch, type, contents->values[i], false)};
    hashes[i] = (uint32_t)hash_value(type_of(TYPE_INT), code, 0);
    positions[i] = i;
  }
  for (int map = 0; map < 3; map++) {
    for (uint32_t slots = FIRST_SLOTS; slots <= final_slots; slots *= 2) {
      int count = MIN(size, (int)(0.7 * slots) + 1);
      pass_through_table(positions, count, hashes, positions + 2 * size, slots);
    }
  }
  *order = positions;
  return true;
}
