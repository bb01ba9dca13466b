// The fingerprint of each layout.
#include "column/key_prints.h"

#include "column/ordering.h"

#define NULL_PRINT ((uint64_t)0x7ff5 << 48)  // no string, double or 32-bit number has this one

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
  return stir(hash + word) | HASHED;
}

// With no branch, since empty strings and nulls come in no order.
static inline uint64_t short_string_print(Str text) {
  static const uint64_t NOTHING;
  uint64_t word;
  memcpy(&word, text.length ? text.bytes : (const char *)&NOTHING, sizeof word);
  return (word & ((UINT64_C(1) << 8 * text.length) - 1)) | (uint64_t)text.length << 56;
}

static inline uint64_t string_print(Str text) {
  return text.length >= 8 ? long_string_print(text) : short_string_print(text);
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

// A packed row has, for each column, the value's bytes and then three bits that count them.
enum { COUNT_BITS = 3, NULL_COUNT = 7, PACKED_BITS = 63 };

// Appends a column, given its own prints. `sizes` counts each row's bits, and may pass the limit.
ALWAYS_INLINE void pack_column(bool is_string, const uint64_t *values, const uint8_t *nulls,
                               int rows, uint64_t *restrict packed, uint32_t *restrict sizes) {
  for (int i = 0; i < rows; i++) {
    uint64_t value = values[i];
    uint64_t bytes = is_string ? value & ~HASHED : value << 1 ^ -(value >> 63);
    uint32_t count =
        is_string ? (uint32_t)(value >> 56) : (71 - (uint32_t)__builtin_clzll(bytes | 1)) / 8;
    bool null = nulls && nulls[i];
    uint32_t size = (null ? 0 : 8 * count) + COUNT_BITS;
    packed[i] = packed[i] << (size & 63) | (null ? NULL_COUNT : bytes << COUNT_BITS | count);
    sizes[i] += !null && count >= NULL_COUNT ? PACKED_BITS + 1 : size;
  }
}

bool key_prints(Arena *scratch, const Batch *keys, uint64_t *restrict prints) {
  int rows = keys->rows;
  if (keys->width == 1) return column_prints(&keys->columns[0], rows, prints);
  uint64_t *values = RAW_ARRAY(scratch, uint64_t, rows * keys->width);
  uint32_t *sizes = NEW_ARRAY(scratch, uint32_t, rows), largest = 0;
  bool packable = true;
  for (int c = 0; c < keys->width; c++) {
    Layout layout = keys->columns[c].type->layout;
    packable &= layout <= LAYOUT_I64 || layout == LAYOUT_STR;
    column_prints(&keys->columns[c], rows, values + c * rows);
  }
  memset(prints, 0, (size_t)rows * sizeof *prints);
  for (int c = 0; packable && c < keys->width; c++) {
    if (keys->columns[c].type->layout == LAYOUT_STR) {
      pack_column(true, values + c * rows, keys->columns[c].nulls, rows, prints, sizes);
    } else {
      pack_column(false, values + c * rows, keys->columns[c].nulls, rows, prints, sizes);
    }
  }
  for (int i = 0; i < rows; i++) largest = MAX(largest, sizes[i]);
  if (packable && largest <= PACKED_BITS) return true;

  for (int c = 1; c < keys->width; c++) {
    for (int i = 0; i < rows; i++) values[i] = stir(values[i]) + values[c * rows + i];
  }
  for (int i = 0; i < rows; i++) {
    if (!packable || sizes[i] > PACKED_BITS) prints[i] = stir(values[i]) | HASHED;
  }
  return false;
}
