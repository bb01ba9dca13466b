// A row or struct is null bits, an 8-byte slot per field, then the values of variable length; an
// array has its length in front and narrower slots.
#include "column/unsafe_row.h"

#include "base/bytes.h"

enum { WORD = 8, WIDE_DECIMAL_BYTES = 16 };

// Where a row or an array lies in the buffer.
typedef struct {
  size_t base, null_bits, slots, slot_width;
  bool is_row;
} Region;

static size_t round_to_word(size_t size) { return (size + WORD - 1) & ~(size_t)(WORD - 1); }
static size_t null_bits_size(size_t count) { return (count + 63) / 64 * WORD; }

static bool is_wide_decimal(const Type *type) {
  return type->id == TYPE_DECIMAL && type->precision > DECIMAL_LONG_PRECISION;
}

static void patch(Buffer *out, size_t at, const void *bytes, size_t size) {
  if (!out->failed) memcpy(out->data + at, bytes, size);
}

static Region open_region(Buffer *out, size_t count, size_t slot_width, bool is_row) {
  Region region = {.base = out->length, .slot_width = slot_width, .is_row = is_row};
  if (!is_row) buffer_append(out, &(uint64_t){count}, WORD);
  region.null_bits = out->length;
  region.slots = region.null_bits + null_bits_size(count);
  buffer_repeat(out, 0, null_bits_size(count) + round_to_word(count * slot_width));
  return region;
}

static void write_slot(Buffer *out, const Region *region, size_t index, const Type *type,
                       Value value);

// Writes every `stride`th item, from `first`.
static void write_array(Buffer *out, const Type *type, Items items, uint32_t first,
                        uint32_t stride) {
  size_t count = items.count / stride;
  size_t width = type->id == TYPE_NULL ? WORD : MIN(layout_width(type->layout), WORD);
  Region region = open_region(out, count, width, false);
  for (size_t i = 0; i < count; i++) {
    write_slot(out, &region, i, type, items.items[first + i * stride]);
  }
}

// As few big-endian bytes as keep the sign.
static void write_big_integer(Buffer *out, Int128 number) {
  int size = 1;
  while (size < WIDE_DECIMAL_BYTES && (UInt128)((number >> (8 * size - 1)) + 1) > 1) size++;
  while (size-- > 0) buffer_char(out, (char)(number >> 8 * size));
}

void unsafe_value_write(Buffer *out, const Type *type, Value value) {
  if (type->id == TYPE_DECIMAL) {
    write_big_integer(out, value.decimal);
  } else if (type->id == TYPE_ARRAY) {
    write_array(out, type->fields[0].type, value.items, 0, 1);
  } else if (type->id == TYPE_MAP) {
    size_t start = out->length;
    buffer_repeat(out, 0, WORD);
    write_array(out, type->fields[0].type, value.items, 0, 2);
    uint64_t keys_size = out->length - start - WORD;
    patch(out, start, &keys_size, WORD);
    write_array(out, type->fields[1].type, value.items, 1, 2);
  } else if (type->id == TYPE_STRUCT) {
    Region region = open_region(out, value.items.count, WORD, true);
    for (uint32_t i = 0; i < value.items.count; i++) {
      write_slot(out, &region, i, type->fields[i].type, value.items.items[i]);
    }
  } else {
    buffer_append(out, value.s.bytes, value.s.length);
  }
}

static void write_slot(Buffer *out, const Region *region, size_t index, const Type *type,
                       Value value) {
  size_t slot = region->slots + index * region->slot_width;
  bool reserved = region->is_row && is_wide_decimal(type);
  if (value.null && !out->failed) out->data[region->null_bits + index / 8] |= 1 << index % 8;
  if (value.null && !reserved) return;
  if (type->layout == LAYOUT_STR || type_is_nested(type) || is_wide_decimal(type)) {
    size_t start = out->length;
    if (!value.null) unsafe_value_write(out, type, value);
    size_t size = out->length - start;
    buffer_repeat(out, 0, (reserved ? WIDE_DECIMAL_BYTES : round_to_word(size)) - size);
    patch(out, slot, &(uint64_t){(uint64_t)(start - region->base) << 32 | size}, WORD);
  } else if (type->layout == LAYOUT_F32) {
    patch(out, slot, &(float){(float)value.d}, sizeof(float));
  } else {
    patch(out, slot, &value, MIN(layout_width(type->layout), WORD));  // the low bytes come first
  }
}

void unsafe_row_write(Buffer *out, const Batch *batch, int row) {
  Region region = open_region(out, (size_t)batch->width, WORD, true);
  for (int c = 0; c < batch->width; c++) {
    const Vector *column = &batch->columns[c];
    write_slot(out, &region, (size_t)c, column->type, vector_get(column, row));
  }
}

int64_t unsafe_rows_size(const Batch *batch, Buffer *scratch) {
  size_t width = (size_t)batch->width;
  int64_t size = (int64_t)batch->rows * (int64_t)(null_bits_size(width) + width * WORD);
  for (int c = 0; c < batch->width; c++) {
    const Vector *column = &batch->columns[c];
    if (is_wide_decimal(column->type)) {
      size += batch->rows * WIDE_DECIMAL_BYTES;
    } else if (column->type->layout == LAYOUT_STR) {
      const Str *strings = column->data;
      for (int i = 0; i < batch->rows; i++) size += (int64_t)round_to_word(strings[i].length);
    } else if (type_is_nested(column->type)) {
      for (int i = 0; i < batch->rows; i++) {
        scratch->length = 0;
        if (!vector_is_null(column, i))
          unsafe_value_write(scratch, column->type, vector_get(column, i));
        size += (int64_t)scratch->length;
      }
    }
  }
  return size;
}

// Adds a column of numbers of this width, or with 0 of strings, to zeroed rows whose lengths so far
// are set.
ALWAYS_INLINE void write_flat_column(const Batch *batch, int c, size_t width, Str *rows) {
  Vector column = batch->columns[c];
  size_t stride = layout_width(column.type->layout);
  size_t slot = null_bits_size((size_t)batch->width) + (size_t)c * WORD;
  for (int i = 0; i < batch->rows; i++) {
    char *row = (char *)rows[i].bytes;
    if (vector_is_null(&column, i)) {
      row[c / 8] |= (char)(1 << c % 8);
    } else if (width > 0) {
      memcpy(row + slot, (char *)column.data + (size_t)i * stride, width);
    } else {
      Str text = ((const Str *)column.data)[i];
      memcpy(row + slot, &(uint64_t){(uint64_t)rows[i].length << 32 | text.length}, WORD);
      bytes_copy_over(row + rows[i].length, text.bytes, text.length);
      memset(row + rows[i].length + text.length, 0, WORD);
      rows[i].length += (uint32_t)round_to_word(text.length);
    }
  }
}

static bool write_flat_rows(Arena *arena, const Batch *batch, Str *rows) {
  size_t fixed = null_bits_size((size_t)batch->width) + (size_t)batch->width * WORD;
  uint64_t sizes[BATCH_ROWS], total = 0;
  for (int i = 0; i < batch->rows; i++) sizes[i] = fixed + COPY_OVERRUN;
  for (int c = 0; c < batch->width; c++) {
    if (batch->columns[c].type->layout != LAYOUT_STR) continue;
    const Str *strings = batch->columns[c].data;
    for (int i = 0; i < batch->rows; i++) sizes[i] += round_to_word(strings[i].length);
  }
  for (int i = 0; i < batch->rows; i++) total += sizes[i];
  char *bytes = total < INT32_MAX ? arena_try_raw(arena, (size_t)total) : NULL;
  if (!bytes) return false;
  memset(bytes, 0, (size_t)total);
  for (int i = 0; i < batch->rows; bytes += sizes[i++]) rows[i] = (Str){bytes, (uint32_t)fixed};
  for (int c = 0; c < batch->width; c++) {
    switch (batch->columns[c].type->layout) {
      case LAYOUT_I8: write_flat_column(batch, c, 1, rows); break;
      case LAYOUT_I16: write_flat_column(batch, c, 2, rows); break;
      case LAYOUT_I32:
      case LAYOUT_F32: write_flat_column(batch, c, 4, rows); break;
      case LAYOUT_STR: write_flat_column(batch, c, 0, rows); break;
      default: write_flat_column(batch, c, WORD, rows);
    }
  }
  return true;
}

bool unsafe_rows_write(Arena *arena, const Batch *batch, Str *rows) {
  bool flat = true;
  for (int c = 0; c < batch->width; c++) {
    flat &= !type_is_nested(batch->columns[c].type) && !is_wide_decimal(batch->columns[c].type);
  }
  if (flat) return write_flat_rows(arena, batch, rows);
  Buffer *out = buffer_new(arena);
  for (int i = 0; i < batch->rows; i++) {
    size_t start = out->length;
    unsafe_row_write(out, batch, i);
    rows[i].length = (uint32_t)(out->length - start);
  }
  if (out->failed) return false;
  const char *bytes = out->data;
  for (int i = 0; i < batch->rows; bytes += rows[i++].length) rows[i].bytes = bytes;
  return true;
}
