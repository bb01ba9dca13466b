// Spark's getOrCompute: the batches of one cached partition, from wherever they can be had.
#pragma once

#include "cache/block_writer.h"

typedef struct BlockReader BlockReader;

// Finds the block, or computes it and tries to keep it. `wanted` marks the columns that will be
// decoded; NULL means that no batch will be asked for. The reader ends with the arena.
[[nodiscard]] bool block_reader_open(Arena *arena, BlockRef ref, RowSource source,
                                     const bool *wanted, BlockReader **out, Error *error);

// Whether the block was there already, so that reading it counts as the task's input.
bool block_reader_found(const BlockReader *reader);

// The next batch, valid until the next call, or NULL at the end. If the disk tier fails part of
// the way through, the rest is computed again.
[[nodiscard]] bool block_reader_next(BlockReader *reader, const CachedBatch **out, Error *error);
