// A row or an array is: (for an array, its count) | null bits | a slot per item | the items that do
// not fit a slot, each padded to 8 bytes. Such an item's slot holds its offset and size.
#include "cache/unsafe_reader.h"

#include "cache/batch.h"

static uint64_t pad8(uint64_t size) { return (size + 7) & ~(uint64_t)7; }

// How the items of one row or array are laid out. A map is two arrays, each of every other item.
typedef struct {
  const Type *container;
  uint32_t count, first, stride;
  uint64_t nulls_at, slots_at, slot_bytes, fixed_bytes;
} Shape;

static Shape shape_of(const Type *container, uint32_t count, uint32_t first) {
  bool is_row = container->id == TYPE_STRUCT;
  int width = is_row ? 0 : cached_width(container->fields[first].type);
  Shape shape = {container,
                 count,
                 first,
                 container->id == TYPE_MAP ? 2 : 1,
                 .nulls_at = is_row ? 0 : 8,
                 .slot_bytes = width ? (uint64_t)width : 8};
  shape.slots_at = shape.nulls_at + 8 * (((uint64_t)count + 63) / 64);
  shape.fixed_bytes = shape.slots_at + pad8(shape.slot_bytes * count);
  return shape;
}

static Value slot_value(const Type *type, uint64_t bits) {
  float single;
  memcpy(&single, &bits, sizeof single);
  if (type->id == TYPE_FLOAT) return (Value){.d = single};
  int unused = 64 - 8 * cached_width(type);
  int64_t number = (int64_t)(bits << unused) >> unused;
  return type->id == TYPE_DECIMAL ? (Value){.decimal = number} : (Value){.i = number};
}

static bool read_items(Arena *arena, Shape shape, Str bytes, Value *items) {
  TRY(shape.fixed_bytes <= bytes.length);
  uint64_t free_from = shape.fixed_bytes;
  for (uint32_t i = 0; i < shape.count; i++) {
    uint32_t index = shape.first + i * shape.stride;
    const Type *type = type_item(shape.container, index);
    uint64_t slot = 0;
    memcpy(&slot, bytes.bytes + shape.slots_at + i * shape.slot_bytes, (size_t)shape.slot_bytes);
    if (bytes.bytes[shape.nulls_at + i / 8] >> i % 8 & 1) {
      items[index] = VALUE_NULL;
    } else if (cached_width(type)) {
      items[index] = slot_value(type, slot);
    } else {
      TRY(slot >> 32 >= free_from);
      free_from = (slot >> 32) + (uint32_t)slot;
      TRY(free_from <= bytes.length);
      TRY(unsafe_read(arena, type, (Str){bytes.bytes + (slot >> 32), (uint32_t)slot},
                      &items[index]));
    }
  }
  return true;
}

// Reads the word that starts an array or a map, which cannot exceed the bytes that follow.
static bool read_count(Str bytes, uint32_t *out) {
  uint64_t count;
  TRY(bytes.length >= sizeof count);
  memcpy(&count, bytes.bytes, sizeof count);
  *out = (uint32_t)count;
  return count <= bytes.length - sizeof count;
}

static bool read_container(Arena *arena, const Type *type, Str bytes, Value *out) {
  uint32_t count = (uint32_t)type->field_count, key_bytes;
  Str values = {0};
  if (type->id == TYPE_MAP) {
    TRY(read_count(bytes, &key_bytes));
    values = (Str){bytes.bytes + 8 + key_bytes, bytes.length - 8 - key_bytes};
    bytes = (Str){bytes.bytes + 8, key_bytes};
  }
  if (type->id != TYPE_STRUCT) TRY(read_count(bytes, &count));
  Shape shape = shape_of(type, count, 0);
  Value *items =
      arena_try_raw(arena, (size_t)MIN((uint64_t)sizeof(Value) * count * shape.stride, SIZE_MAX));
  *out = (Value){.items = {items, count * shape.stride}};
  return items && read_items(arena, shape, bytes, items) &&
         (type->id != TYPE_MAP || read_items(arena, shape_of(type, count, 1), values, items));
}

bool unsafe_read(Arena *arena, const Type *type, Str bytes, Value *out) {
  if (type_is_nested(type)) return read_container(arena, type, bytes, out);
  *out = (Value){.s = bytes};
  if (type->layout == LAYOUT_STR) return true;
  TRY(bytes.length >= 1 && bytes.length <= sizeof(Int128));
  UInt128 number = (signed char)bytes.bytes[0] < 0 ? ~(UInt128)0 : 0;
  for (uint32_t i = 0; i < bytes.length; i++) number = number << 8 | (unsigned char)bytes.bytes[i];
  *out = (Value){.decimal = (Int128)number};
  return true;
}
