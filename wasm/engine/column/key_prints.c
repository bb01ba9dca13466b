// The fingerprint of each layout.
#include "column/key_prints.h"

#include "column/ordering.h"

#define NULL_PRINT ((uint64_t)0x7ff5 << 48)  // no string, double or 32-bit number has this one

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

bool column_prints(const Vector *column, int rows, uint64_t *restrict prints) {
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
