// An object that counts doubles, for exact percentiles. Values are appended as they come and sorted
// now and then, which is far quicker than finding each among many.
#pragma once

#include "aggregates/object.h"

typedef struct {
  uint64_t count;
  double value;
} Bin;

// Nulls are left out. `counts` may be NULL for one each.
[[nodiscard]] bool histogram_add(Accumulator *self, const Vector *values, const int64_t *counts,
                                 const int32_t *groups, int rows, Error *error);
Absorb histogram_merge;
// Leaves the group's object as one Bin for each distinct value, ascending.
[[nodiscard]] bool histogram_sort(Accumulator *self, int group, Error *error);
