// A cached batch: up to 10,000 rows in one allocation that can be copied byte for byte.
//
//   CachedBatch | CachedColumn x width | string bounds | for each column: padding, its buffer
//
// Each buffer is in Spark's format: int32 null count | int32 row of each null | int32 scheme |
// the other values, encoded. Wide decimals, binary and nested types have no scheme.
#pragma once

#include "base/list.h"
#include "cache/stream.h"
#include "column/vector.h"

#define SCHEMES(X)                    \
  X(PLAIN, "PassThrough")             \
  X(RUN_LENGTH, "RunLengthEncoding")  \
  X(DICTIONARY, "DictionaryEncoding") \
  X(BIT_SET, "BooleanBitSet")         \
  X(INT_DELTA, "IntDelta")            \
  X(LONG_DELTA, "LongDelta")

typedef enum {
#define X(id, name) SCHEME_##id,
  SCHEMES(X)
#undef X
      SCHEME_COUNT
} Scheme;

// How a cache lays out its rows; fixed when it is first used.
typedef struct {
  const Type *schema;
  int batch_rows;
  bool compressed;
  bool as_rows;  // a checkpoint: Spark keeps row objects, so sizes and records count rows
} BatchFormat;

// The least or greatest value of a column. A string's bytes are elsewhere in the batch. Those of
// a wide decimal only say, by being equal, that it has one value.
typedef union {
  int64_t i;
  double d;
  struct {
    uint32_t offset, length;
  } s;
} Bound;

typedef struct {
  uint32_t offset, length;  // of the buffer
  uint32_t null_count;
  uint32_t plain_bytes;  // Spark's statistic: the size before encoding
  Bound lower, upper;    // set when the type has bounds and some value is not null
} CachedColumn;

typedef struct {
  uint32_t bytes;  // of the whole batch
  uint32_t rows;
  uint32_t head_bytes;  // up to the first buffer: all that pruning needs
  uint32_t width;
  CachedColumn columns[];
} CachedBatch;

// Owns its batches; a zeroed one is empty.
typedef struct {
  Buffer pointers;
} CachedBatches;

static inline int cached_batches_count(const CachedBatches *batches) {
  return (int)(batches->pointers.length / sizeof(CachedBatch *));
}
static inline CachedBatch *cached_batches_at(const CachedBatches *batches, int index) {
  return ((CachedBatch **)(void *)batches->pointers.data)[index];
}
void cached_batches_push(CachedBatches *batches, CachedBatch *batch);
void cached_batches_release(CachedBatches *batches);

// The bytes of one value of a fixed-width column; 0 for the others, which put a length first.
int cached_width(const Type *type);
// The types that have a scheme are also those that have bounds.
bool cached_has_scheme(const Type *type);
Value cached_bound(const CachedBatch *batch, const Type *type, Bound bound);
Scheme cached_scheme(const CachedBatch *batch, int column, const Type *type);

// A stream holds batches one after another, and then an end mark.
void cached_batch_write(StreamWriter *writer, const CachedBatch *batch);
DiskFault cached_batches_finish(StreamWriter *writer, Stream *out);
DiskFault cached_batches_to_disk(const CachedBatches *batches, Stream *out);

// Reads the next batch of a stream into `into`, leaving out the buffers of columns that `wanted`
// (NULL for all) does not mark. Returns NULL at the end, or on a fault, which the reader then
// holds.
const CachedBatch *cached_batch_read(StreamReader *reader, const Type *schema, const bool *wanted,
                                     Buffer *into);
