// Seeded rows of every type that a cache can hold, shaped so that each scheme gets chosen.
#pragma once

#include "cache/encoder.h"

typedef struct {
  Arena *arena;
  BatchFormat format;
  int rows, given;
  Vector *columns;
} SampleRows;

const Type *sample_schema(Arena *arena);
SampleRows sample_rows(Arena *arena, uint64_t seed, int rows);
RowSource sample_source(SampleRows *rows);
