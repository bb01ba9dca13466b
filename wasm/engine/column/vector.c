// Making, reading and rearranging vectors and batches.
#include "column/vector.h"

#include <stdatomic.h>

#include "base/bytes.h"
#include "base/memory.h"

Dictionary dictionary_new(const void *entries, int count) {
  static _Atomic uint64_t last_identity;
  return (Dictionary){entries, count, ++last_identity};
}

Vector vector_new(Arena *arena, const Type *type, int rows) {
  return (Vector){.type = type,
                  .data = arena_raw(arena, layout_width(type->layout) * (size_t)rows)};
}

Vector vector_new_nullable(Arena *arena, const Type *type, int rows) {
  Vector vector = vector_new(arena, type, rows);
  vector.nulls = NEW_ARRAY(arena, uint8_t, rows);
  return vector;
}

Vector vector_constant(Arena *arena, const Type *type, Value value, int rows) {
  Vector vector = vector_new(arena, type, rows);
  vector.constant = true;
  if (value.null) {
    vector.nulls = memset(RAW_ARRAY(arena, uint8_t, rows), 1, (size_t)rows);
    memset(vector.data, 0, layout_width(type->layout) * (size_t)rows);
    return vector;
  }
  switch (type->layout) {
#define X(layout, ctype, member)                                             \
  case LAYOUT_##layout:                                                      \
    for (int i = 0; i < rows; i++) ((ctype *)vector.data)[i] = value.member; \
    break;
    ALL_LAYOUTS(X)
#undef X
  }
  return vector;
}

Value vector_get(const Vector *vector, int row) {
  if (vector_is_null(vector, row)) return VALUE_NULL;
  Value value = {0};
  switch (vector->type->layout) {
#define X(layout, ctype, member) \
  case LAYOUT_##layout: value.member = ((const ctype *)vector->data)[row]; break;
    ALL_LAYOUTS(X)
#undef X
  }
  return value;
}

void vector_set(Vector *vector, int row, Value value) {
  if (vector->nulls) vector->nulls[row] = value.null;
  if (value.null) memset(&value, 0, sizeof value);
  switch (vector->type->layout) {
#define X(layout, ctype, member) \
  case LAYOUT_##layout: ((ctype *)vector->data)[row] = value.member; break;
    ALL_LAYOUTS(X)
#undef X
  }
}

Vector vector_slice(const Vector *vector, int start) {
  Vector slice = *vector;
  slice.data = (char *)slice.data + layout_width(slice.type->layout) * (size_t)start;
  if (slice.nulls) slice.nulls += start;
  if (slice.codes) slice.codes += start;
  return slice;
}

ALWAYS_INLINE void gather_slots(char *restrict to, const char *restrict from, const int32_t *rows,
                                int count, size_t width, bool padded) {
  for (int i = 0; i < count; i++, to += width) {
    if (padded && rows[i] < 0)
      memset(to, 0, width);
    else
      memcpy(to, from + (size_t)rows[i] * width, width);
  }
}

// `padded` says that some of the rows are negative.
static void *gather(Arena *arena, const void *from, size_t width, const int32_t *rows, int count,
                    bool padded) {
  void *to = arena_raw(arena, width * (size_t)count);
  switch (width) {
#define WIDTH(n)                                     \
  case n:                                            \
    if (padded)                                      \
      gather_slots(to, from, rows, count, n, true);  \
    else                                             \
      gather_slots(to, from, rows, count, n, false); \
    break;
    WIDTH(1) WIDTH(2) WIDTH(4) WIDTH(8) WIDTH(16)
#undef WIDTH
  }
  return to;
}

static bool any_negative(const int32_t *rows, int count) {
  int32_t bits = 0;
  for (int i = 0; i < count; i++) bits |= rows[i];
  return bits < 0;
}

static Vector gather_vector(Arena *arena, const Vector *vector, const int32_t *rows, int count,
                            bool padded) {
  Vector out = {.type = vector->type, .constant = vector->constant && !padded};
  out.data = gather(arena, vector->data, layout_width(vector->type->layout), rows, count, padded);
  if (padded) {
    out.nulls = RAW_ARRAY(arena, uint8_t, count);
    for (int i = 0; i < count; i++) out.nulls[i] = rows[i] < 0 || vector_is_null(vector, rows[i]);
    return out;
  }
  if (vector->nulls) out.nulls = gather(arena, vector->nulls, 1, rows, count, false);
  if (vector->codes) {
    out.codes = gather(arena, vector->codes, sizeof *vector->codes, rows, count, false);
    out.dictionary = vector->dictionary;
  }
  return out;
}

Vector vector_gather(Arena *arena, const Vector *vector, const int32_t *rows, int count) {
  return gather_vector(arena, vector, rows, count, any_negative(rows, count));
}

static bool copy_strings(Arena *arena, Str *strings, int rows) {
  uint64_t total = COPY_OVERRUN;
  for (int i = 0; i < rows; i++) total += strings[i].length;
  char *bytes = arena_try_raw(arena, (size_t)MIN(total, SIZE_MAX));
  if (!bytes) return false;
  for (int i = 0; i < rows; i++) {
    bytes_copy_over(bytes, strings[i].bytes, strings[i].length);
    strings[i].bytes = bytes;
    bytes += strings[i].length;
  }
  return true;
}

static void *try_copy(Arena *arena, const void *bytes, size_t size) {
  void *copy = arena_try_raw(arena, size);
  return copy && size ? memcpy(copy, bytes, size) : copy;
}

bool vector_copy(Arena *arena, const Vector *vector, int rows, Vector *out) {
  const Type *type = vector->type;
  Vector copy = {.type = type, .constant = vector->constant};
  TRY(copy.data = try_copy(arena, vector->data, layout_width(type->layout) * (size_t)rows));
  if (vector->nulls) TRY(copy.nulls = try_copy(arena, vector->nulls, (size_t)rows));
  if (type->layout == LAYOUT_STR) TRY(copy_strings(arena, copy.data, rows));
  if (type->layout == LAYOUT_ITEMS) {
    Error ignored;
    for (int i = 0; i < rows; i++) {
      vector_set(&copy, i, value_copy(arena, type, vector_get(vector, i)));
      TRY(memory_check(&ignored));
    }
  }
  *out = copy;
  return true;
}

Batch batch_new(Arena *arena, int width, int rows) {
  return (Batch){rows, width, NEW_ARRAY(arena, Vector, width)};
}

Batch batch_slice(Arena *arena, const Batch *batch, int start, int rows) {
  Batch slice = batch_new(arena, batch->width, rows);
  for (int c = 0; c < batch->width; c++) slice.columns[c] = vector_slice(&batch->columns[c], start);
  return slice;
}

Batch batch_gather(Arena *arena, const Batch *batch, const int32_t *rows, int count) {
  Batch out = batch_new(arena, batch->width, count);
  bool padded = any_negative(rows, count);
  for (int c = 0; c < batch->width; c++)
    out.columns[c] = gather_vector(arena, &batch->columns[c], rows, count, padded);
  return out;
}
