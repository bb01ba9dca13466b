// Rows kept in one flat array per column, so that any of them can be reached by number.
#pragma once

#include "column/vector.h"

typedef struct {
  Batch all;  // may hold more than BATCH_ROWS; its arrays move when the store grows
  int capacity;
  Arena *heap;  // copied strings and items; NULL until there are some
} RowStore;

// Ends with the arena.
RowStore *row_store_new(Arena *arena, const Type *schema);
// Makes room for `extra` more rows, at least doubling when it has to grow.
[[nodiscard]] bool row_store_reserve(RowStore *store, int64_t extra, Error *error);
// With `borrow`, strings and items are not copied, and must outlast the store's use.
[[nodiscard]] bool row_store_append(RowStore *store, const Batch *batch, bool borrow, Error *error);
// Forgets the rows and keeps the space.
void row_store_clear(RowStore *store);
// Forgets the rows and frees the space.
void row_store_release(RowStore *store);
// Gives a column its array of null flags, if it has none yet.
[[nodiscard]] bool row_store_allow_nulls(RowStore *store, int column, Error *error);

// Some adjacent columns of a batch.
static inline Batch batch_columns(const Batch *batch, int first, int width) {
  return (Batch){batch->rows, width, batch->columns + first};
}
// The columns of `left`, then those of `right`.
Batch batch_beside(Arena *arena, const Batch *left, const Batch *right);
// As batch_gather, but copies nothing when the rows are consecutive.
Batch batch_take(Arena *arena, const Batch *batch, const int32_t *rows, int count);
bool columns_have_null(const Batch *batch, int row);
