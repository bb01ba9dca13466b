// Java's hash codes, and the order of its hash maps.
#include "column/java_map.h"

#include "base/utf16.h"

static uint32_t text_hash(Str text) {
  uint32_t hash = 0;
  while (text.length) {
    uint32_t point = utf8_take(&text);
    if (utf16_units(point) == 2) {
      hash = hash * 31 + 0xD7C0 + (point >> 10);
      point = 0xDC00 + (point & 0x3FF);
    }
    hash = hash * 31 + point;
  }
  return hash;
}

static uint32_t folded(uint64_t bits) { return (uint32_t)(bits ^ bits >> 32); }

uint32_t java_hash(const Type *type, Value value, bool from_python) {
  if (type->id == TYPE_BOOLEAN) return value.i ? 1231 : 1237;
  if (type->id == TYPE_STRING) return text_hash(value.s);
  if (type->id == TYPE_FLOAT && !from_python) {
    union {
      float number;
      uint32_t bits;
    } narrow = {(float)value.d};
    return narrow.bits;
  }
  if (type_is_floating(type)) return folded(value.i);  // the bits of `d`
  if (type->layout > LAYOUT_I64) return 0;
  bool is_long = from_python ? value.i != (int32_t)value.i : type->layout == LAYOUT_I64;
  return is_long ? folded(value.i) : (uint32_t)value.i;
}

uint32_t java_map_buckets(uint32_t capacity, uint32_t count) {
  uint32_t buckets = 1;
  while (buckets < capacity || buckets * 3 / 4 < count) buckets *= 2;
  return buckets;
}

static uint32_t bucket_of(uint32_t hash, uint32_t buckets) { return (hash ^ hash >> 16) % buckets; }

const uint32_t *java_map_order(Arena *arena, const uint32_t *hashes, uint32_t count,
                               uint32_t buckets) {
  uint32_t *order = arena_try_raw(arena, sizeof *order * ((size_t)count + buckets + 1));
  if (!order) return NULL;
  uint32_t *starts = memset(order + count, 0, sizeof *order * (buckets + 1));
  for (uint32_t i = 0; i < count; i++) starts[bucket_of(hashes[i], buckets) + 1]++;
  for (uint32_t bucket = 1; bucket < buckets; bucket++) starts[bucket] += starts[bucket - 1];
  for (uint32_t i = 0; i < count; i++) order[starts[bucket_of(hashes[i], buckets)]++] = i;
  return order;
}
