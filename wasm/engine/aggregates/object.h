// Buffers that grow with their group. An object is a run of bytes in the buffer's one binary field,
// so it crosses a shuffle as it is.
#pragma once

#include "aggregates/definition.h"

static inline Str object_bytes(const Accumulator *self, int group) {
  return ((const Str *)self->fields[0].data)[group];
}
// Sets the object's size, keeping what fits. Its bytes are 8-byte aligned; NULL when refused.
char *object_resize(Accumulator *self, int group, uint64_t size);
// Makes it longer, and gives the new bytes.
char *object_extend(Accumulator *self, int group, uint64_t extra);

// A list is an object of packed values, one after another. Nulls are left out.
Absorb list_update, list_merge;

// A tally is an object of distinct values, each after its count. Nulls are left out. `counts` may
// be NULL for one each.
[[nodiscard]] bool tally_add(Accumulator *self, const Vector *values, const int64_t *counts,
                             const int32_t *groups, int rows, Error *error);
// Adds other tallies of this type.
[[nodiscard]] bool tally_merge(Accumulator *self, const Type *type, const Batch *batch,
                               const int32_t *groups, Error *error);
// The most values that any one tally merged into the group had; 0 when there was none.
int tally_largest_merged(const Accumulator *self, int group);

typedef struct {
  Value *values;
  int64_t *counts;  // of a tally
  int size;
} Contents;

// The values in order of first appearance. Their strings point into the object.
[[nodiscard]] bool object_unpack(Arena *arena, const Type *type, Str object, bool is_tally,
                                 Contents *out, Error *error);
