// Gathers each column's values in the plain scheme, then compresses them into one allocation.
#include "cache/encoder.h"

#include "base/bytes.h"
#include "base/memory.h"
#include "cache/schemes.h"
#include "column/unsafe_row.h"

// A batch closes once its columns' plain sizes reach this.
enum { FULL_BATCH_BYTES = 4 << 20 };

typedef struct {
  const Type *type;
  Buffer *values, *nulls;
  size_t values_mark, nulls_mark;
  SchemeChoice choice;
} ColumnBuilder;

struct Encoder {
  const BatchFormat *format;
  RowSource source;
  Arena *scratch;
  int width;
  ColumnBuilder *columns;
  int rows;

  Batch input;
  int input_used;
  bool ended;
};

bool encoder_open(Arena *arena, const BatchFormat *format, RowSource source, int64_t skip,
                  Encoder **out, Error *error) {
  int width = format->schema->field_count;
  Encoder *encoder = *out = NEW(arena, Encoder);
  *encoder = (Encoder){.format = format,
                       .source = source,
                       .scratch = arena_child(arena),
                       .width = width,
                       .columns = NEW_ARRAY(arena, ColumnBuilder, width)};
  for (int c = 0; c < width; c++)
    encoder->columns[c] = (ColumnBuilder){.type = format->schema->fields[c].type,
                                          .values = buffer_new(arena),
                                          .nulls = buffer_new(arena)};
  TRY(source.open(source.state, arena, error));
  for (Batch skipped; skip > 0 && !encoder->ended; skip -= skipped.rows) {
    TRY(source.next(source.state, (int)MIN(skip, BATCH_ROWS), &skipped, error));
    encoder->ended = skipped.rows == 0;
  }
  return true;
}

static void append_strings(Buffer *out, const Vector *vector, int rows) {
  const Str *strings = vector->data;
  uint64_t total = COPY_OVERRUN + 4 * (uint64_t)rows;
  for (int i = 0; i < rows; i++) total += strings[i].length;
  if (!buffer_reserve(out, (size_t)MIN(total, SIZE_MAX))) return;
  char *at = out->data + out->length;
  const uint8_t *nulls = vector->nulls;
  for (int i = 0; i < rows; i++) {
    if (nulls && nulls[i]) continue;
    Str string = strings[i];
    memcpy(at, &string.length, sizeof string.length);
    bytes_copy_over(at + sizeof string.length, string.bytes, string.length);
    at += sizeof string.length + string.length;
  }
  out->length = (size_t)(at - out->data);
}

// A narrow decimal's slot is wider than its `width` here; its low bytes come first.
ALWAYS_INLINE void append_fixed(int width, Buffer *out, const Vector *vector, int rows) {
  size_t stride = layout_width(vector->type->layout);
  if (!vector->nulls && stride == (size_t)width) {
    buffer_append(out, vector->data, stride * (size_t)rows);
    return;
  }
  if (!buffer_reserve(out, (size_t)width * (size_t)rows)) return;
  char *at = out->data + out->length;
  for (int i = 0; i < rows; i++) {
    memcpy(at, (const char *)vector->data + stride * (size_t)i, (size_t)width);
    at += vector_is_null(vector, i) ? 0 : width;
  }
  out->length = (size_t)(at - out->data);
}

static void append_whole_values(Buffer *out, const Vector *vector, int rows) {
  for (int i = 0; i < rows; i++) {
    if (vector_is_null(vector, i)) continue;
    size_t start = out->length;
    buffer_repeat(out, 0, sizeof(uint32_t));
    unsafe_value_write(out, vector->type, vector_get(vector, i));
    uint32_t length = (uint32_t)(out->length - start - sizeof length);
    if (!out->failed) memcpy(out->data + start, &length, sizeof length);
  }
}

static void append_column(ColumnBuilder *column, const Vector *vector, int first_row, int rows) {
  column->values_mark = column->values->length;
  column->nulls_mark = column->nulls->length;
  for (int i = 0; vector->nulls && i < rows; i++)
    if (vector->nulls[i]) buffer_append(column->nulls, &(int32_t){first_row + i}, sizeof(int32_t));
  int width = cached_width(column->type);
  if (width)
    WITH_WIDTH(width, append_fixed, column->values, vector, rows);
  else if (column->type->layout == LAYOUT_STR)
    append_strings(column->values, vector, rows);
  else
    append_whole_values(column->values, vector, rows);
}

// Adds up to `rows` rows, stopping at the one that fills the batch. Returns whether it is full.
static bool append_rows(Encoder *encoder, int rows) {
  for (;; rows /= 2) {
    uint64_t plain_bytes = 0;
    for (int c = 0; c < encoder->width; c++) {
      ColumnBuilder *column = &encoder->columns[c];
      Vector slice = vector_slice(&encoder->input.columns[c], encoder->input_used);
      append_column(column, &slice, encoder->rows, rows);
      plain_bytes += column->values->length + column->nulls->length;
    }
    if (plain_bytes < FULL_BATCH_BYTES || rows == 1) {
      encoder->rows += rows;
      encoder->input_used += rows;
      return plain_bytes >= FULL_BATCH_BYTES;
    }
    for (int c = 0; c < encoder->width; c++) {
      encoder->columns[c].values->length = encoder->columns[c].values_mark;
      encoder->columns[c].nulls->length = encoder->columns[c].nulls_mark;
    }
  }
}

static PlainValues plain_values(const ColumnBuilder *column, int rows) {
  uint32_t nulls = (uint32_t)(column->nulls->length / sizeof(int32_t));
  return (PlainValues){column->type, column->values->data, (uint32_t)column->values->length,
                       (uint32_t)rows - nulls};
}

static uint32_t buffer_head_bytes(const ColumnBuilder *column) {
  return (uint32_t)(4 + column->nulls->length + (cached_has_scheme(column->type) ? 4 : 0));
}

// The padding puts the values on a boundary, so that plain numbers can be read where they lie.
static uint64_t buffer_offset(const ColumnBuilder *column, uint64_t free_from) {
  return free_from + (-(free_from + buffer_head_bytes(column)) & 7);
}

static Bound store_bound(CachedBatch *batch, const Type *type, Value value) {
  if (type->id != TYPE_STRING)
    return type_is_floating(type) ? (Bound){.d = value.d} : (Bound){.i = value.i};
  Bound bound = {.s = {batch->head_bytes, value.s.length}};
  if (value.s.length) memcpy((char *)batch + batch->head_bytes, value.s.bytes, value.s.length);
  batch->head_bytes += value.s.length;
  return bound;
}

static void write_column(CachedBatch *batch, int index, const ColumnBuilder *column) {
  PlainValues values = plain_values(column, (int)batch->rows);
  CachedColumn *entry = &batch->columns[index];
  entry->offset = (uint32_t)buffer_offset(column, batch->bytes);
  entry->length = buffer_head_bytes(column) + column->choice.bytes;
  entry->null_count = batch->rows - values.count;
  entry->plain_bytes = values.length + 4 * entry->null_count;
  memset((char *)batch + batch->bytes, 0, entry->offset - batch->bytes);
  batch->bytes = entry->offset + entry->length;

  char *at = (char *)batch + entry->offset;
  memcpy(at, &entry->null_count, 4);
  if (entry->null_count) memcpy(at + 4, column->nulls->data, column->nulls->length);
  if (cached_has_scheme(column->type))
    memcpy(at + 4 + column->nulls->length, &(uint32_t){column->choice.scheme}, 4);
  scheme_write(values, &column->choice, at + buffer_head_bytes(column));
}

static bool all_equal(PlainValues values) {
  uint32_t first = values.count ? plain_size(values.bytes, 0) : 0;
  return values.count < 2 || memcmp(values.bytes, values.bytes + first, values.length - first) == 0;
}

// NULL when memory is refused.
static CachedBatch *finish_batch(Encoder *encoder) {
  arena_reset(encoder->scratch);
  uint32_t entries_end =
      (uint32_t)(sizeof(CachedBatch) + sizeof(CachedColumn) * (size_t)encoder->width);
  uint64_t bytes = entries_end;
  for (int c = 0; c < encoder->width; c++) {
    ColumnBuilder *column = &encoder->columns[c];
    PlainValues values = plain_values(column, encoder->rows);
    column->choice = (SchemeChoice){.bytes = values.length};
    if (column->type->id == TYPE_DECIMAL && !cached_width(column->type))
      column->choice.upper.i = !all_equal(values);
    if (cached_has_scheme(column->type) &&
        !scheme_choose(encoder->scratch, values, encoder->format->compressed, &column->choice))
      return NULL;
    if (column->type->id == TYPE_STRING)
      bytes += (uint64_t)column->choice.lower.s.length + column->choice.upper.s.length;
    bytes += 7 + buffer_head_bytes(column) + column->choice.bytes;
  }
  CachedBatch *batch = memory_try_alloc(bytes <= INT32_MAX ? (size_t)bytes : SIZE_MAX);
  if (!batch) return NULL;
  *batch = (CachedBatch){.rows = (uint32_t)encoder->rows,
                         .head_bytes = entries_end,
                         .width = (uint32_t)encoder->width};
  for (int c = 0; c < encoder->width; c++) {
    const ColumnBuilder *column = &encoder->columns[c];
    batch->columns[c].lower = store_bound(batch, column->type, column->choice.lower);
    batch->columns[c].upper = store_bound(batch, column->type, column->choice.upper);
  }
  batch->bytes = batch->head_bytes;
  for (int c = 0; c < encoder->width; c++) write_column(batch, c, &encoder->columns[c]);
  return batch;
}

bool encoder_next(Encoder *encoder, CachedBatch **out, Error *error) {
  *out = NULL;
  encoder->rows = 0;
  for (int c = 0; c < encoder->width; c++)
    encoder->columns[c].values->length = encoder->columns[c].nulls->length = 0;
  for (bool full = false;
       !full && !encoder->ended && encoder->rows < encoder->format->batch_rows;) {
    int missing = encoder->format->batch_rows - encoder->rows;
    if (encoder->input_used == encoder->input.rows) {
      TRY(encoder->source.next(encoder->source.state, MIN(missing, BATCH_ROWS), &encoder->input,
                               error));
      encoder->input_used = 0;
      encoder->ended = encoder->input.rows == 0;
    }
    if (!encoder->ended)
      full = append_rows(encoder, MIN(missing, encoder->input.rows - encoder->input_used));
  }
  TRY(memory_check(error));
  return encoder->rows == 0 || (*out = finish_batch(encoder)) || memory_fail(error);
}
