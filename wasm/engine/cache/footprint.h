// What Spark's SizeEstimator makes of a deserialized block: the column buffers, which are real,
// plus the JVM objects around them, which are counted by formula.
#pragma once

#include "cache/batch.h"

// A zeroed one, given a format, is that of an empty block.
typedef struct {
  const BatchFormat *format;
  Buffer weights;  // one per batch
  int64_t rows;
  int64_t data_bytes;  // the buffers alone
  int64_t row_bytes;   // for a checkpoint: its rows as objects
} Footprint;

void footprint_add(Footprint *footprint, const CachedBatch *batch);
int64_t footprint_bytes(const Footprint *footprint);
void footprint_release(Footprint *footprint);
