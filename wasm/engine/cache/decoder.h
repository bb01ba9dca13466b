// Reads one column of a cached batch back into vectors, a stretch of rows at a time.
// It checks every length and code, so damaged bytes give false and never a wild read.
#pragma once

#include "cache/batch.h"

typedef struct {
  const Type *type;
  Scheme scheme;
  const char *at, *end;
  const char *nulls, *nulls_end;
  int row;

  const char *run;  // the value of the run being read
  uint32_t run_left;
  int64_t previous;  // for deltas; for a bit set, how many bits have been read
  Dictionary dictionary;
} Decoder;

// The batch and the arena must outlast the decoder and its vectors.
[[nodiscard]] bool decoder_open(Arena *arena, const CachedBatch *batch, int column,
                                const Type *type, Decoder *out);
// The next `rows` rows, of which the batch must have that many left.
[[nodiscard]] bool decoder_read(Decoder *decoder, Arena *scratch, int rows, Vector *out);
