// Turns a stream of rows into cached batches, cut where Spark cuts them.
#pragma once

#include "cache/batch.h"

// The rows behind a block, supplied by the layer that knows about plans.
typedef struct {
  void *state;
  // Starts from the first row; what it opens ends with `arena`.
  bool (*open)(void *state, Arena *arena, Error *error);
  bool (*next)(void *state, int want, Batch *out, Error *error);
} RowSource;

typedef struct Encoder Encoder;

// Opens the source and passes over its first `skip` rows. Everything ends with the arena.
[[nodiscard]] bool encoder_open(Arena *arena, const BatchFormat *format, RowSource source,
                                int64_t skip, Encoder **out, Error *error);
// The next batch, for the caller to free, or NULL at the end.
[[nodiscard]] bool encoder_next(Encoder *encoder, CachedBatch **out, Error *error);
