// Ahead of its real hash map, a compiled aggregate that is not final has a small one, whose groups
// come out first. A key misses that map if it has a null, finds both of its slots taken, or
// arrives once the map's one page is full.
#include "operators/group_order.h"

#include "aggregates/aggregates.h"

enum { SLOT_COUNT = 1 << 17, SLOTS_TRIED = 2, PAGE_BYTES = 256 << 10, WORD = 8 };

static bool is_long_decimal(const Type *type) {
  return type->id == TYPE_DECIMAL && type->precision > DECIMAL_LONG_PRECISION;
}

static bool is_simple(const Type *type) {
  return type->id != TYPE_NULL && type->id != TYPE_BINARY && !type_is_nested(type);
}

// Of an UnsafeRow's null flags and slots.
static int64_t fixed_bytes(int64_t fields) { return WORD * ((fields + 63) / 64 + fields); }

// What a group takes in the page besides the text of its keys; 0 when there is no small map.
static int64_t record_bytes(Arena *scratch, const Physical *aggregate) {
  int buffer_fields = 0;
  LIST_EACH(call, aggregate->aggregate.functions) {
    if (call->aggregate.phase == PHASE_FINAL || call->aggregate.phase == PHASE_COMPLETE) return 0;
    const Type *buffer = aggregate_buffer_schema(scratch, call);
    for (int i = 0; i < buffer->field_count; i++)
      if (!is_simple(buffer->fields[i].type) || is_long_decimal(buffer->fields[i].type)) return 0;
    buffer_fields += buffer->field_count;
  }
  int64_t bytes = fixed_bytes(aggregate->keys.count) + fixed_bytes(buffer_fields) + WORD;
  bool varies = false;
  LIST_EACH(key, aggregate->keys) {
    if (!is_simple(key->type)) return 0;
    varies |= key->type->id == TYPE_STRING || is_long_decimal(key->type);
    if (is_long_decimal(key->type)) bytes += sizeof(Int128);
  }
  return bytes + (varies ? WORD : 0);
}

static uint64_t mix(uint64_t hash, int64_t part) {
  return (hash ^ (uint64_t)(int32_t)0x9e3779b9) + (uint64_t)part + (hash << 6) + (hash >> 2);
}

static int32_t mix_byte(int32_t hash, int8_t byte) { return (int32_t)mix((uint32_t)hash, byte); }

static int64_t hash_key(const Type *type, Value key) {
  int32_t hash = 0;
  if (type->id == TYPE_STRING) {
    for (uint32_t i = 0; i < key.s.length; i++) hash = mix_byte(hash, (int8_t)key.s.bytes[i]);
  } else if (is_long_decimal(type)) {
    int shift = 0;  // of the first of the fewest bytes that keep its sign
    while (key.decimal >> (shift + 7) != 0 && key.decimal >> (shift + 7) != -1) shift += 8;
    for (; shift >= 0; shift -= 8) hash = mix_byte(hash, (int8_t)(key.decimal >> shift));
  } else if (type->id == TYPE_FLOAT) {
    memcpy(&hash, &(float){(float)key.d}, sizeof hash);
  } else {
    return type->id == TYPE_DECIMAL ? (int64_t)key.decimal : key.i;  // a double by its bits
  }
  return hash;
}

// The slot for a group, or -1. Adds the size of its strings to `bytes`.
static int find_slot(const bool *taken, const Batch *keys, int group, int64_t *bytes) {
  uint64_t hash = 0;
  for (const Vector *column = keys->columns; column < keys->columns + keys->width; column++) {
    Value key = vector_get(column, group);
    if (key.null) return -1;
    hash = mix(hash, hash_key(column->type, key));
    if (column->type->id == TYPE_STRING) *bytes += (key.s.length + WORD - 1) / WORD * WORD;
  }
  for (int step = 0; step < SLOTS_TRIED; step++, hash++)
    if (!taken[hash % SLOT_COUNT]) return (int)(hash % SLOT_COUNT);
  return -1;
}

void order_hashed_groups(Arena *scratch, const Physical *aggregate, const Batch *keys,
                         int32_t *order) {
  int64_t record = aggregate->codegen_id && keys->rows > 1 ? record_bytes(scratch, aggregate) : 0;
  if (!record) return;
  bool *taken = NEW_ARRAY(scratch, bool, SLOT_COUNT);
  IntList missed = {0};
  int64_t room = PAGE_BYTES;
  int placed = 0;
  for (int group = 0; group < keys->rows; group++) {
    int64_t bytes = record;
    int slot = find_slot(taken, keys, group, &bytes);
    if (slot < 0) {
      LIST_PUSH(scratch, missed, group);
    } else if ((room -= bytes) < 0) {
      break;
    } else {
      taken[slot] = true;
      order[placed++] = group;
    }
  }
  LIST_EACH(group, missed) order[placed++] = group;
}
