// Object sizes are those of a 64-bit JVM with compressed pointers.
#include "cache/footprint.h"

#include "base/java_random.h"

enum {
  ARRAY_HEADER = 16,
  BATCH_OBJECTS = 72,   // the batch, its stats row, and the headers of their two arrays
  STRING_OBJECTS = 64,  // a UTF8String and the header of its bytes
  STRING_SHARED = 96,   // reached from every UTF8String, and so counted once
  ROW_OBJECTS = 56,     // an UnsafeRow and the header of its bytes
  DECIMAL_OBJECT = 32,
  WIDE_DECIMAL_OBJECTS = 96,
  WIDE_DECIMAL_SHARED = 24,
  SAMPLE_ABOVE = 400,
  SAMPLE_SIZE = 100,
};

// The JVM keeps one box for each boolean and for each integer from -128 to 127.
typedef enum { BOX_BOOLEAN, BOX_BYTE, BOX_SHORT, BOX_INT, BOX_LONG, BOX_KINDS } Box;

typedef struct {
  int64_t own_bytes;
  bool has_string, has_wide_decimal;
  uint64_t shared[BOX_KINDS][4];
} Weight;

static int64_t align8(int64_t bytes) { return (bytes + 7) & ~(int64_t)7; }
static int box_bytes(Box box) { return box == BOX_LONG ? 24 : 16; }

static void add_box(Weight *weight, Box box, int64_t value) {
  if (value < -128 || value > 127)
    weight->own_bytes += box_bytes(box);
  else
    weight->shared[box][(value + 128) / 64] |= (uint64_t)1 << (value + 128) % 64;
}

static void add_integer_bounds(Weight *weight, const Type *type, const CachedColumn *column,
                               bool all_null) {
  bool boolean = type->id == TYPE_BOOLEAN;
  Box box = boolean ? BOX_BOOLEAN : (Box)(BOX_BYTE + (type->layout - LAYOUT_I8));
  int64_t greatest = boolean ? 1 : INT64_MAX >> (64 - 8 * cached_width(type));
  add_box(weight, box, all_null ? greatest : column->lower.i);
  add_box(weight, box, all_null ? (boolean ? 0 : -greatest - 1) : column->upper.i);
}

static void add_bounds(Weight *weight, const Type *type, const CachedColumn *column,
                       uint32_t present) {
  if (type_is_floating(type)) {
    weight->own_bytes += 2 * (type->id == TYPE_FLOAT ? 16 : 24);
  } else if (type->layout <= LAYOUT_I64 && type->id != TYPE_NULL) {
    add_integer_bounds(weight, type, column, present == 0);
  } else if (present && type->id == TYPE_STRING) {
    weight->own_bytes +=
        2 * STRING_OBJECTS + align8(column->lower.s.length) + align8(column->upper.s.length);
    weight->has_string = true;
  } else if (present && type->id == TYPE_DECIMAL) {
    bool narrow = cached_has_scheme(type), one_object = column->lower.i == column->upper.i;
    weight->has_wide_decimal |= !narrow;
    weight->own_bytes += (one_object ? 1 : 2) * (narrow ? DECIMAL_OBJECT : WIDE_DECIMAL_OBJECTS);
  }
}

// A string's padding is taken from the mean length in its batch.
static int64_t bytes_as_rows(const CachedBatch *batch, const Type *schema) {
  int64_t width = batch->width,
          bytes = batch->rows * (ROW_OBJECTS + 8 * ((width + 63) / 64) + 8 * width);
  for (int c = 0; c < width; c++) {
    const CachedColumn *column = &batch->columns[c];
    int64_t present = batch->rows - column->null_count,
            content = column->plain_bytes - 4 * (int64_t)batch->rows;
    if (present && !cached_width(schema->fields[c].type))
      bytes += present * align8((content + present - 1) / present);
  }
  return bytes;
}

void footprint_add(Footprint *footprint, const CachedBatch *batch) {
  const Type *schema = footprint->format->schema;
  Weight weight = {.own_bytes = BATCH_OBJECTS + align8(4 * (int64_t)batch->width) +
                                align8(20 * (int64_t)batch->width)};
  for (uint32_t c = 0; c < batch->width; c++) {
    const CachedColumn *column = &batch->columns[c];
    footprint->data_bytes += column->length;
    weight.own_bytes += ARRAY_HEADER + align8(column->length);
    add_bounds(&weight, schema->fields[c].type, column, batch->rows - column->null_count);
    add_box(&weight, BOX_INT, column->null_count);
    add_box(&weight, BOX_INT, batch->rows);
    add_box(&weight, BOX_LONG, column->plain_bytes);
  }
  buffer_append(&footprint->weights, &weight, sizeof weight);
  footprint->rows += batch->rows;
  footprint->row_bytes += bytes_as_rows(batch, schema);
}

// What a batch adds to the objects that have been `seen`.
static int64_t visit(const Weight *weight, Weight *seen) {
  int64_t bytes = weight->own_bytes + (weight->has_string && !seen->has_string ? STRING_SHARED : 0);
  if (weight->has_wide_decimal && !seen->has_wide_decimal) bytes += WIDE_DECIMAL_SHARED;
  seen->has_string |= weight->has_string;
  seen->has_wide_decimal |= weight->has_wide_decimal;
  for (Box box = 0; box < BOX_KINDS; box++) {
    for (int word = 0; word < 4; word++) {
      bytes += box_bytes(box) *
               __builtin_popcountll(weight->shared[box][word] & ~seen->shared[box][word]);
      seen->shared[box][word] |= weight->shared[box][word];
    }
  }
  return bytes;
}

static int64_t extrapolate(int64_t first, int64_t second, int64_t count) {
  return MAX(first, second) + MIN(first, second) * ((count - SAMPLE_SIZE) / SAMPLE_SIZE);
}

static int64_t sampled_bytes(const Weight *weights, int count) {
  JavaRandom random = java_random_new(42);
  int drawn[2 * SAMPLE_SIZE];
  int64_t samples[2] = {0, 0};
  Weight seen = {0};
  for (int taken = 0; taken < 2 * SAMPLE_SIZE;) {
    int index = drawn[taken] = java_random_below(&random, count), earlier = 0;
    while (drawn[earlier] != index) earlier++;
    if (earlier == taken) samples[taken++ / SAMPLE_SIZE] += visit(&weights[index], &seen);
  }
  return extrapolate(samples[0], samples[1], count);
}

int64_t footprint_bytes(const Footprint *footprint) {
  if (footprint->format->as_rows) {
    int64_t rows = footprint->rows, sample = rows ? footprint->row_bytes * SAMPLE_SIZE / rows : 0;
    return ARRAY_HEADER + align8(4 * rows) +
           (rows > SAMPLE_ABOVE ? extrapolate(sample, sample, rows) : footprint->row_bytes);
  }
  const Weight *weights = (const Weight *)(const void *)footprint->weights.data;
  int count = (int)(footprint->weights.length / sizeof(Weight));
  int64_t bytes = ARRAY_HEADER + align8(4 * (int64_t)count);
  if (count > SAMPLE_ABOVE) return bytes + sampled_bytes(weights, count);
  Weight seen = {0};
  for (int i = 0; i < count; i++) bytes += visit(&weights[i], &seen);
  return bytes;
}

void footprint_release(Footprint *footprint) { buffer_release(&footprint->weights); }
