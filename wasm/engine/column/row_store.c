// Growing the columns of a row store, and copying rows into them.
#include "column/row_store.h"

#include "base/bytes.h"
#include "base/memory.h"

enum { MAX_ROWS = 1 << 27 };

void row_store_release(RowStore *store) {
  for (int c = 0; c < store->all.width; c++) {
    Vector *column = &store->all.columns[c];
    memory_free(column->data);
    memory_free(column->nulls);
    *column = (Vector){.type = column->type};
  }
  if (store->heap) arena_release(store->heap);
  store->heap = NULL;
  store->all.rows = store->capacity = 0;
}

static void release(void *store) { row_store_release(store); }

RowStore *row_store_new(Arena *arena, const Type *schema) {
  RowStore *store = NEW(arena, RowStore);
  store->all = (Batch){0, schema->field_count, NEW_ARRAY(arena, Vector, schema->field_count)};
  for (int c = 0; c < schema->field_count; c++) store->all.columns[c].type = schema->fields[c].type;
  arena_defer(arena, release, store);
  return store;
}

void row_store_clear(RowStore *store) {
  store->all.rows = 0;
  if (store->heap) arena_reset(store->heap);
}

bool row_store_reserve(RowStore *store, int64_t extra, Error *error) {
  int64_t needed = store->all.rows + extra;
  if (needed <= store->capacity) return true;
  if (needed > MAX_ROWS) return memory_fail(error);
  size_t capacity = (size_t)MIN(MAX_ROWS, MAX(needed, 2 * (int64_t)store->capacity));
  for (int c = 0; c < store->all.width; c++) {
    Vector *column = &store->all.columns[c];
    void *data = memory_try_resize(column->data, capacity * layout_width(column->type->layout));
    if (!data) return memory_fail(error);
    column->data = data;
    if (!column->nulls) continue;
    uint8_t *nulls = memory_try_resize(column->nulls, capacity);
    if (!nulls) return memory_fail(error);
    column->nulls = nulls;
  }
  store->capacity = (int)capacity;
  return true;
}

bool row_store_allow_nulls(RowStore *store, int column, Error *error) {
  Vector *vector = &store->all.columns[column];
  if (vector->nulls) return true;
  vector->nulls = memory_try_alloc((size_t)MAX(store->capacity, 1));
  if (!vector->nulls) return memory_fail(error);
  memset(vector->nulls, 0, (size_t)store->all.rows);
  return true;
}

static bool copy_strings(Arena *heap, const Str *from, Str *to, int rows) {
  uint64_t total = COPY_OVERRUN;
  for (int i = 0; i < rows; i++) total += from[i].length;
  char *bytes = total <= INT32_MAX ? arena_try_raw(heap, (size_t)total) : NULL;
  if (!bytes) return false;
  for (int i = 0; i < rows; i++) {
    Str text = from[i];
    bytes_copy_over(bytes, text.bytes, text.length);
    to[i] = (Str){bytes, text.length};
    bytes += text.length;
  }
  return true;
}

static bool append_values(RowStore *store, Vector *to, const Vector *from, int rows, bool borrow) {
  Layout layout = to->type->layout;
  size_t width = layout_width(layout);
  void *end = (char *)to->data + (size_t)store->all.rows * width;
  if (borrow || (layout != LAYOUT_STR && layout != LAYOUT_ITEMS)) {
    memcpy(end, from->data, (size_t)rows * width);
    return true;
  }
  if (!store->heap) store->heap = arena_new();
  if (layout == LAYOUT_STR) return copy_strings(store->heap, from->data, end, rows);
  Vector copy;
  TRY(vector_copy(store->heap, from, rows, &copy));
  memcpy(end, copy.data, (size_t)rows * width);
  return true;
}

bool row_store_append(RowStore *store, const Batch *batch, bool borrow, Error *error) {
  size_t rows = (size_t)batch->rows;
  if (rows == 0) return true;
  TRY(row_store_reserve(store, batch->rows, error));
  for (int c = 0; c < store->all.width; c++) {
    Vector *to = &store->all.columns[c];
    const Vector *from = &batch->columns[c];
    if (!append_values(store, to, from, batch->rows, borrow)) return memory_fail(error);
    if (from->nulls && memchr(from->nulls, 1, rows)) {
      TRY(row_store_allow_nulls(store, c, error));
      memcpy(to->nulls + store->all.rows, from->nulls, rows);
    } else if (to->nulls) {
      memset(to->nulls + store->all.rows, 0, rows);
    }
  }
  store->all.rows += batch->rows;
  return true;
}

Batch batch_beside(Arena *arena, const Batch *left, const Batch *right) {
  Batch both = batch_new(arena, left->width + right->width, left->rows);
  for (int c = 0; c < left->width; c++) both.columns[c] = left->columns[c];
  for (int c = 0; c < right->width; c++) both.columns[left->width + c] = right->columns[c];
  return both;
}

Batch batch_take(Arena *arena, const Batch *batch, const int32_t *rows, int count) {
  int32_t gaps = count == 0 || rows[0] < 0 || rows[count - 1] - rows[0] != count - 1;
  if (!gaps) {
    for (int i = 0; i < count; i++) gaps |= rows[i] - rows[0] - i;
  }
  return gaps ? batch_gather(arena, batch, rows, count) : batch_slice(arena, batch, rows[0], count);
}

bool columns_have_null(const Batch *batch, int row) {
  for (int c = 0; c < batch->width; c++) {
    if (vector_is_null(&batch->columns[c], row)) return true;
  }
  return false;
}
