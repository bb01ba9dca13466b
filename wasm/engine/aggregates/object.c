// Packing values into objects, as lists and as tallies.
#include "aggregates/object.h"

#include "base/memory.h"
#include "column/key_table.h"

typedef uint64_t Capacity;  // lies just before an object's bytes

char *object_resize(Accumulator *self, int group, uint64_t size) {
  Str *object = (Str *)self->fields[0].data + group;
  Capacity capacity = object->bytes ? ((const Capacity *)object->bytes)[-1] : 0;
  if (size > capacity) {
    capacity = MAX(size, 2 * capacity + sizeof capacity);
    Capacity *room =
        capacity < INT32_MAX ? arena_try_raw(self->heap, sizeof *room + capacity) : NULL;
    if (!room) return NULL;
    *room++ = capacity;
    if (object->length) memcpy(room, object->bytes, object->length);
    object->bytes = (const char *)room;
  }
  object->length = (uint32_t)size;
  return (char *)object->bytes;
}

char *object_extend(Accumulator *self, int group, uint64_t extra) {
  uint32_t length = object_bytes(self, group).length;
  char *bytes = object_resize(self, group, length + extra);
  return bytes ? bytes + length : NULL;
}

// A number is the leading bytes of its Value. A string or a nested value starts with its length,
// and each item with a null flag.
static size_t number_size(const Type *type) {
  return type->layout == LAYOUT_I128 ? sizeof(Int128) : sizeof(int64_t);
}

static void copy_number(void *to, const void *from, const Type *type) {
  if (type->layout == LAYOUT_I128)
    memcpy(to, from, sizeof(Int128));
  else
    memcpy(to, from, sizeof(int64_t));
}

// Returns the size; with no `out`, only measures.
static uint64_t pack(char *out, const Type *type, Value value) {
  if (type->layout == LAYOUT_STR) {
    if (out) memcpy(out, &value.s.length, sizeof(uint32_t));
    if (out && value.s.length) memcpy(out + sizeof(uint32_t), value.s.bytes, value.s.length);
    return sizeof(uint32_t) + value.s.length;
  }
  if (!type_is_nested(type)) {
    if (out) copy_number(out, &value, type);
    return number_size(type);
  }
  if (out) memcpy(out, &value.items.count, sizeof(uint32_t));
  uint64_t size = sizeof(uint32_t);
  for (uint32_t i = 0; i < value.items.count; i++) {
    Value item = value.items.items[i];
    if (out) out[size] = item.null;
    size++;
    if (!item.null) size += pack(out ? out + size : NULL, type_item(type, i), item);
  }
  return size;
}

static void take(const char **at, void *into, size_t size) {
  memcpy(into, *at, size);
  *at += size;
}

// With no arena, only moves past the value.
static Value unpack(Arena *arena, const Type *type, const char **at) {
  Value value = {0};
  if (type->layout == LAYOUT_STR) {
    take(at, &value.s.length, sizeof(uint32_t));
    value.s.bytes = *at;
    *at += value.s.length;
  } else if (!type_is_nested(type)) {
    copy_number(&value, *at, type);
    *at += number_size(type);
  } else {
    take(at, &value.items.count, sizeof(uint32_t));
    Value *items = arena ? RAW_ARRAY(arena, Value, value.items.count) : NULL;
    for (uint32_t i = 0; i < value.items.count; i++) {
      Value item = *(*at)++ ? VALUE_NULL : unpack(arena, type_item(type, i), at);
      if (items) items[i] = item;
    }
    value.items.items = items;
  }
  return value;
}

bool object_unpack(Arena *arena, const Type *type, Str object, bool is_tally, Contents *out,
                   Error *error) {
  *out = (Contents){0};
  if (object.length == 0) return true;
  const char *at = object.bytes;
  for (; at < object.bytes + object.length; out->size++) {
    at += is_tally * sizeof(int64_t);
    unpack(NULL, type, &at);
  }
  uint64_t bytes = (uint64_t)out->size * (sizeof(Value) + is_tally * sizeof(int64_t));
  out->values = bytes < INT32_MAX ? arena_try_raw(arena, (size_t)bytes) : NULL;
  if (!out->values) return memory_fail(error);
  if (is_tally) out->counts = (int64_t *)(out->values + out->size);
  at = object.bytes;
  for (int i = 0; i < out->size; i++) {
    if (is_tally) take(&at, &out->counts[i], sizeof(int64_t));
    out->values[i] = unpack(arena, type, &at);
  }
  return true;
}

bool list_update(Accumulator *self, const Batch *batch, const int32_t *groups, Error *error) {
  const Vector *input = &batch->columns[0];
  for (int i = 0; i < batch->rows; i++) {
    Value value = vector_get(input, i);
    if (value.null) continue;
    char *room = object_extend(self, group_at(groups, i), pack(NULL, input->type, value));
    if (!room) return memory_fail(error);
    pack(room, input->type, value);
  }
  return true;
}

bool list_merge(Accumulator *self, const Batch *batch, const int32_t *groups, Error *error) {
  const Str *lists = batch->columns[0].data;
  for (int i = 0; i < batch->rows; i++) {
    if (lists[i].length == 0) continue;
    char *room = object_extend(self, group_at(groups, i), lists[i].length);
    if (!room) return memory_fail(error);
    memcpy(room, lists[i].bytes, lists[i].length);
  }
  return true;
}

// Finds a value in its group's tally, for all groups at once.
typedef struct {
  const Batch *keys;  // (group, value)
  KeyCoder *coder;
  Buffer *offsets;         // for each such key, where its count lies in the object
  Buffer *largest_merged;  // an int32_t per group
  Arena *scratch;
  int32_t ids[BATCH_ROWS];
} TallyIndex;

static TallyIndex *tally_index(Accumulator *self, const Type *type) {
  if (self->state) return self->state;
  TallyIndex *index = RAW_ARRAY(self->heap, TallyIndex, 1);
  Field fields[] = {{"", type_of(TYPE_INT), false}, {"", type, true}};
  KeyTable *table = key_table_new(self->heap, type_struct(self->heap, fields, 2), KEYS_NUMBERED);
  index->keys = key_table_keys(table);
  index->coder = key_coder_new(self->heap, table);
  index->offsets = buffer_new(self->heap);
  index->largest_merged = buffer_new(self->heap);
  index->scratch = arena_child(self->heap);
  return self->state = index;
}

bool tally_add(Accumulator *self, const Vector *values, const int64_t *counts,
               const int32_t *groups, int rows, Error *error) {
  static const int32_t ALL_IN_GROUP_ZERO[BATCH_ROWS];
  if (!groups) groups = ALL_IN_GROUP_ZERO;
  TallyIndex *index = tally_index(self, values->type);
  Vector keys[] = {{.type = type_of(TYPE_INT), .data = (void *)groups}, *values};
  TRY(key_coder_add(index->coder, &(Batch){rows, 2, keys}, false, index->ids, error));
  // Ids are given out in order, so the batch's new ones start where the offsets end.
  Buffer *offsets = index->offsets;
  if (!buffer_reserve(offsets, (size_t)rows * sizeof(int32_t))) return memory_fail(error);
  int32_t *offset_of = (int32_t *)offsets->data;
  size_t known = offsets->length / sizeof *offset_of;
  offsets->length = (size_t)index->keys->rows * sizeof *offset_of;
  for (size_t id = known; id < (size_t)index->keys->rows; id++) {
    Value value = vector_get(&index->keys->columns[1], (int)id);
    if (value.null) continue;
    int group = ((const int32_t *)index->keys->columns[0].data)[id];
    offset_of[id] = (int32_t)object_bytes(self, group).length;
    char *room = object_extend(self, group, sizeof(int64_t) + pack(NULL, values->type, value));
    if (!room) return memory_fail(error);
    memset(room, 0, sizeof(int64_t));
    pack(room + sizeof(int64_t), values->type, value);
  }
  // In two loops, so that the cache misses of each overlap.
  int32_t *places = index->ids;
  for (int i = 0; i < rows; i++) places[i] = offset_of[places[i]];
  for (int i = 0; i < rows; i++) {
    if (vector_is_null(values, i)) continue;
    char *stored = (char *)object_bytes(self, groups[i]).bytes + places[i];
    uint64_t count;
    memcpy(&count, stored, sizeof count);
    count += (uint64_t)(counts ? counts[i] : 1);
    memcpy(stored, &count, sizeof count);
  }
  return true;
}

bool tally_merge(Accumulator *self, const Type *type, const Batch *batch, const int32_t *groups,
                 Error *error) {
  TallyIndex *index = tally_index(self, type);
  Buffer *largest = index->largest_merged;
  buffer_repeat(largest, 0, (size_t)self->store->all.rows * sizeof(int32_t) - largest->length);
  if (largest->failed) return memory_fail(error);
  Arena *scratch = index->scratch;
  arena_reset(scratch);
  Vector values = vector_new(scratch, type, BATCH_ROWS);
  int64_t *counts = RAW_ARRAY(scratch, int64_t, BATCH_ROWS);
  int32_t *owners = RAW_ARRAY(scratch, int32_t, BATCH_ROWS);
  int rows = 0;
  for (int i = 0; i < batch->rows; i++) {
    Str tally = ((const Str *)batch->columns[0].data)[i];
    int32_t size = 0, *most = (int32_t *)largest->data + group_at(groups, i);
    for (const char *at = tally.bytes; tally.length && at < tally.bytes + tally.length;) {
      take(&at, &counts[rows], sizeof *counts);
      vector_set(&values, rows, unpack(scratch, type, &at));
      if (++size > *most) *most = size;
      owners[rows++] = group_at(groups, i);
      if (rows < BATCH_ROWS) continue;
      TRY(tally_add(self, &values, counts, owners, rows, error));
      rows = 0;
    }
  }
  return tally_add(self, &values, counts, owners, rows, error);
}

int tally_largest_merged(const Accumulator *self, int group) {
  const TallyIndex *index = self->state;
  if (!index || (size_t)group * sizeof(int32_t) >= index->largest_merged->length) return 0;
  return ((const int32_t *)index->largest_merged->data)[group];
}
