// Computes one block and offers it to the store.
#pragma once

#include "cache/encoder.h"
#include "cache/store.h"

// The rows of a block that was not kept in memory, as far as its task still has them.
typedef struct {
  CachedBatches batches;
  Stream packed;
  Encoder *rest;  // the rows after those, when the block was given up half way
  bool whole;     // whether all that amounts to the block
} Leftovers;

// The block must be pinned and empty. With `leftovers` NULL no one wants the rows, and the task's
// input counts only as far as Spark would have read. They are the caller's to release.
[[nodiscard]] bool block_write(Arena *arena, BlockRef ref, RowSource source, Leftovers *leftovers,
                               Error *error);
