// Writing and reading the column format of wire.h.
#include "column/wire.h"

#include "base/memory.h"
#include "column/java_map.h"

// Keeps the size of a nested column within 32 bits.
enum { MAX_ELEMENTS = 1 << 26 };

// A vector with a length that the data decides.
static bool new_vector(Arena *arena, const Type *type, uint64_t count, Vector *out, Error *error) {
  if (count > MAX_ELEMENTS) return memory_fail(error);
  size_t bytes = layout_width(type->layout) * (size_t)count;
  char *room = arena_try_raw(arena, bytes + (size_t)count);
  if (!room) return memory_fail(error);
  memset(room, 0, bytes + (size_t)count);
  *out = (Vector){type, room, .nulls = (uint8_t *)room + bytes};
  return true;
}

// Replaces a map's entries by a copy in the order of a Java map with this many buckets.
static bool rehash(Arena *arena, const Type *type, Items *map, uint32_t buckets, bool from_python,
                   Error *error) {
  uint32_t count = map->count / 2;
  if (count < 2) return true;
  uint32_t *hashes = arena_try_raw(arena, sizeof *hashes * count);
  Value *entries = arena_try_raw(arena, sizeof *entries * map->count);
  if (!hashes || !entries) return memory_fail(error);
  for (uint32_t i = 0; i < count; i++)
    hashes[i] = java_hash(type->fields[0].type, map->items[2 * i], from_python);
  const uint32_t *order = java_map_order(arena, hashes, count, buckets);
  if (!order) return memory_fail(error);
  for (uint32_t i = 0; i < count; i++)
    memcpy(&entries[2 * i], &map->items[2 * order[i]], 2 * sizeof *entries);
  map->items = entries;
  return true;
}

static bool order_for_python(Arena *scratch, const Vector *vector, int rows, const Items **out,
                             Error *error) {
  Items *maps = arena_try_raw(scratch, sizeof *maps * rows);
  if (!maps) return memory_fail(error);
  for (int row = 0; row < rows; row++) {
    maps[row] = ((const Items *)vector->data)[row];
    uint32_t count = maps[row].count / 2;
    TRY(rehash(scratch, vector->type, &maps[row], java_map_buckets(count, count), false, error));
  }
  *out = maps;
  return true;
}

// Spark's unpickler gathers a dict's entries, last first, in a map of the default size, and then
// copies that into one that just fits them.
static bool order_from_python(Arena *arena, const Type *type, Value *entries, Items *map,
                              Error *error) {
  uint32_t count = map->count / 2;
  for (uint32_t i = 0; i < count / 2 * 2; i++) {
    Value *twin = &entries[2 * (count - 1 - i / 2) + i % 2], swapped = *twin;
    *twin = entries[i];
    entries[i] = swapped;
  }
  return rehash(arena, type, map, java_map_buckets(JAVA_MAP_CAPACITY, count), true, error) &&
         rehash(arena, type, map, java_map_buckets(0, count), true, error);
}

static void write_u32(Buffer *out, uint32_t number) { buffer_append(out, &number, sizeof number); }

static void write_fixed(Buffer *out, const Vector *vector, int rows) {
  size_t width = layout_width(vector->type->layout);
  for (int row = 0; row < rows; row++) {
    const uint8_t *null = vector->nulls ? memchr(vector->nulls + row, 1, rows - row) : NULL;
    int end = null ? (int)(null - vector->nulls) : rows;
    buffer_append(out, (char *)vector->data + row * width, (end - row) * width);
    row = end;
  }
}

static void write_texts(Buffer *out, const Vector *vector, int rows) {
  const Str *texts = vector->data;
  for (int row = 0; row < rows; row++)
    if (!vector_is_null(vector, row)) write_u32(out, texts[row].length);
  for (int row = 0; row < rows; row++) {
    if (vector_is_null(vector, row)) continue;
    buffer_append(out, texts[row].bytes, texts[row].length);
    buffer_char(out, '\0');
  }
}

static bool write_column(Arena *scratch, Buffer *out, const Vector *vector, int rows, Error *error);

static bool write_nested(Arena *scratch, Buffer *out, const Vector *vector, int rows,
                         Error *error) {
  const Type *type = vector->type;
  const Items *values = vector->data;
  if (type->field_count == 0) return true;
  if (type->id == TYPE_MAP) TRY(order_for_python(scratch, vector, rows, &values, error));
  uint64_t total = 0;
  for (int row = 0; row < rows; row++) {
    if (vector_is_null(vector, row)) continue;
    uint32_t count = values[row].count / type->field_count;
    if (type->id != TYPE_STRUCT) write_u32(out, count);
    total += count;
  }
  for (int field = 0; field < type->field_count; field++) {
    Vector inner;
    TRY(new_vector(scratch, type->fields[field].type, total, &inner, error));
    int filled = 0;
    for (int row = 0; row < rows; row++) {
      if (vector_is_null(vector, row)) continue;
      for (uint32_t item = field; item < values[row].count; item += type->field_count)
        vector_set(&inner, filled++, values[row].items[item]);
    }
    TRY(write_column(scratch, out, &inner, filled, error));
  }
  return true;
}

static bool write_column(Arena *scratch, Buffer *out, const Vector *vector, int rows,
                         Error *error) {
  bool has_nulls = vector->nulls && memchr(vector->nulls, 1, rows);
  buffer_char(out, has_nulls);
  if (has_nulls) buffer_append(out, vector->nulls, rows);
  switch (vector->type->layout) {
    case LAYOUT_ITEMS: return write_nested(scratch, out, vector, rows, error);
    case LAYOUT_STR: write_texts(out, vector, rows); return true;
    default: write_fixed(out, vector, rows); return true;
  }
}

bool wire_write_batch(Buffer *out, const Batch *batch, Error *error) {
  Arena *scratch = arena_new();
  write_u32(out, batch->rows);
  bool ok = true;
  for (int c = 0; ok && c < batch->width; c++)
    ok = write_column(scratch, out, &batch->columns[c], batch->rows, error);
  arena_release(scratch);
  return ok && (!out->failed || memory_fail(error));
}

typedef struct {
  Arena *arena;
  Str rest;
  Error *error;
} Reader;

static bool fail_malformed(Error *error) {
  return error_raise(error, ERR_PROTOCOL, "The rows of the message are malformed.");
}

static bool take(Reader *reader, uint64_t size, const char **out) {
  *out = reader->rest.bytes;
  if (size > reader->rest.length) return fail_malformed(reader->error);
  reader->rest = (Str){*out + size, reader->rest.length - (uint32_t)size};
  return true;
}

static uint32_t u32_at(const char *numbers, int index) {
  uint32_t number;
  memcpy(&number, numbers + sizeof number * index, sizeof number);
  return number;
}

static bool take_lengths(Reader *reader, int count, const char **lengths, uint64_t *total) {
  TRY(take(reader, sizeof(uint32_t) * (uint64_t)count, lengths));
  *total = 0;
  for (int i = 0; i < count; i++) *total += u32_at(*lengths, i);
  return true;
}

// The next three fill the first `count` slots of the vector.

static bool read_fixed(Reader *reader, Vector *vector, int count) {
  size_t size = layout_width(vector->type->layout) * count;
  const char *bytes;
  TRY(take(reader, size, &bytes));
  memcpy(vector->data, bytes, size);
  return true;
}

static bool read_texts(Reader *reader, Vector *vector, int count) {
  const char *lengths, *bytes;
  uint64_t total;
  TRY(take_lengths(reader, count, &lengths, &total) && take(reader, total + count, &bytes));
  char *kept = arena_try_raw(reader->arena, (size_t)total + count);
  if (!kept) return memory_fail(reader->error);
  memcpy(kept, bytes, (size_t)total + count);
  for (int i = 0; i < count; i++) {
    ((Str *)vector->data)[i] = (Str){kept, u32_at(lengths, i)};
    kept += u32_at(lengths, i) + 1;
  }
  return true;
}

static bool read_column(Reader *reader, const Type *type, uint64_t rows, Vector *out);

static bool read_nested(Reader *reader, Vector *vector, int count) {
  int width = vector->type->field_count;
  const char *lengths = NULL;
  uint64_t total = count;
  if (vector->type->id != TYPE_STRUCT) TRY(take_lengths(reader, count, &lengths, &total));
  if (total * width > MAX_ELEMENTS) return memory_fail(reader->error);
  Value *items = arena_try_raw(reader->arena, sizeof(Value) * (size_t)total * width);
  if (!items) return memory_fail(reader->error);
  for (int field = 0; field < width; field++) {
    Vector inner;
    TRY(read_column(reader, vector->type->fields[field].type, total, &inner));
    for (int i = 0; i < (int)total; i++) items[i * width + field] = vector_get(&inner, i);
  }
  for (int i = 0; i < count; i++) {
    uint32_t item_count = (lengths ? u32_at(lengths, i) : 1) * width;
    Items *value = (Items *)vector->data + i;
    *value = (Items){items, item_count};
    if (vector->type->id == TYPE_MAP)
      TRY(order_from_python(reader->arena, vector->type, items, value, reader->error));
    items += item_count;
  }
  return true;
}

// Moves the values from the front of the vector to the rows that are not null.
static void spread_over_nulls(Vector *vector, int present, int rows) {
  size_t width = layout_width(vector->type->layout);
  char *data = vector->data;
  for (int row = rows - 1; row >= present; row--) {
    if (vector->nulls[row]) {
      memset(data + row * width, 0, width);
    } else {
      memcpy(data + row * width, data + --present * width, width);
    }
  }
}

static bool read_column(Reader *reader, const Type *type, uint64_t rows, Vector *out) {
  const char *has_nulls, *flags;
  TRY(take(reader, 1, &has_nulls) && new_vector(reader->arena, type, rows, out, reader->error));
  int present = (int)rows;
  if (*has_nulls) {
    TRY(take(reader, rows, &flags));
    for (int row = 0; row < (int)rows; row++) present -= out->nulls[row] = flags[row] != 0;
  } else {
    out->nulls = NULL;
  }
  TRY(type->layout == LAYOUT_ITEMS ? read_nested(reader, out, present)
      : type->layout == LAYOUT_STR ? read_texts(reader, out, present)
                                   : read_fixed(reader, out, present));
  if (out->nulls) spread_over_nulls(out, present, (int)rows);
  return true;
}

static bool read_batch(Reader *reader, const Field *fields, int width, Batch *out) {
  const char *header;
  TRY(take(reader, sizeof(uint32_t), &header));
  uint32_t rows = u32_at(header, 0);
  if (rows == 0 || rows > BATCH_ROWS) return fail_malformed(reader->error);
  *out = batch_new(reader->arena, width, (int)rows);
  for (int c = 0; c < width; c++) TRY(read_column(reader, fields[c].type, rows, &out->columns[c]));
  return true;
}

bool wire_read_table(Arena *arena, const Type *schema, Str payload, Table *out, Error *error) {
  Reader reader = {arena, payload, error};
  *out = (Table){0};
  while (reader.rest.length) {
    Batch batch;
    TRY(read_batch(&reader, schema->fields, schema->field_count, &batch) && memory_check(error));
    LIST_PUSH(arena, out->batches, batch);
    out->rows += batch.rows;
  }
  return true;
}

bool wire_read_vector(Arena *arena, const Type *type, int rows, Str payload, Vector *out,
                      Error *error) {
  Reader reader = {arena, payload, error};
  Batch batch;
  TRY(read_batch(&reader, &(Field){.type = type}, 1, &batch));
  if (batch.rows != rows || reader.rest.length) return fail_malformed(error);
  *out = batch.columns[0];
  return true;
}
