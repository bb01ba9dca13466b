// Columns and batches: what operators pass to each other. Both are views; whoever produced them
// says how long they last, and nobody else writes to them.
//
// A vector is always flat: `data` has one slot per row, so there is one form to handle. The slot
// of a null row holds an arbitrary number, or an empty Str or Items. Strings point into engine
// memory (not at C literals), so up to MEMORY_SLACK bytes past their end may be read.
#pragma once

#include "base/error.h"
#include "column/value.h"

// No batch has more rows than this.
enum { BATCH_ROWS = 2048 };

// Values shared by many rows, as a cached column has them.
typedef struct {
  const void *entries;  // laid out like a vector's data
  int count;
  uint64_t identity;  // equal for two vectors only if the entries are the same
} Dictionary;

// With an identity that no other has had. Any thread.
Dictionary dictionary_new(const void *entries, int count);

typedef struct {
  const Type *type;
  void *data;
  uint8_t *nulls;  // 1 or 0 per row; NULL when no row is null

  // Hints, which a reader may ignore. When `codes` is set, row i holds entry codes[i] of the
  // dictionary; a null row has the code dictionary->count.
  bool constant;  // every row is the same
  const uint16_t *codes;
  const Dictionary *dictionary;
} Vector;

typedef struct {
  int rows;
  int width;
  Vector *columns;
} Batch;

static inline bool vector_is_null(const Vector *vector, int row) {
  return vector->nulls && vector->nulls[row];
}

// Room for `rows` values, not zeroed, with no nulls.
Vector vector_new(Arena *arena, const Type *type, int rows);
// As vector_new, with `nulls` allocated and zeroed.
Vector vector_new_nullable(Arena *arena, const Type *type, int rows);
Vector vector_constant(Arena *arena, const Type *type, Value value, int rows);

Value vector_get(const Vector *vector, int row);
// Borrows strings and items. A null needs `nulls` to be allocated.
void vector_set(Vector *vector, int row, Value value);

// The rows from `start` on, without copying.
Vector vector_slice(const Vector *vector, int start);
// The listed rows; a negative index gives null. Strings and items stay borrowed.
Vector vector_gather(Arena *arena, const Vector *vector, const int32_t *rows, int count);
// A copy that owes nothing to the original. False when memory is refused.
[[nodiscard]] bool vector_copy(Arena *arena, const Vector *vector, int rows, Vector *out);

Batch batch_new(Arena *arena, int width, int rows);  // the columns are left to fill
Batch batch_slice(Arena *arena, const Batch *batch, int start, int rows);
Batch batch_gather(Arena *arena, const Batch *batch, const int32_t *rows, int count);
