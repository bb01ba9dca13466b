// Sort: stores a partition, orders its row numbers and gathers the rows a batch at a time.
#include "operators/sort.h"

#include "operators/sorter.h"

typedef struct {
  Cursor cursor;
  Arena *scratch;
  Batch rows;
  const int32_t *order;
  int remaining;
} Gather;

static bool gather_next(Cursor *cursor, int want, Batch *out, Error *error) {
  (void)error;
  Gather *self = (Gather *)cursor;
  int count = MIN(want, self->remaining);
  if (count == 0) return true;
  arena_reset(self->scratch);
  *out = batch_take(self->scratch, &self->rows, self->order, count);
  self->order += count;
  self->remaining -= count;
  return true;
}

Cursor *gather_cursor(Opening opening, Batch rows, const int32_t *order, int count) {
  Gather *self = CURSOR_NEW(opening, Gather, gather_next);
  self->scratch = arena_child(opening.arena);
  self->rows = rows;
  self->order = order;
  self->remaining = count;
  self->cursor.lasting = true;
  self->cursor.expected_rows = count;
  return &self->cursor;
}

bool sort_nulls_disturb_ties(ExprList order) {
  if (order.count != 1 || !order.items[0]->args.items[0]->nullable) return false;
  const Type *type = order.items[0]->args.items[0]->type;
  if (type->id == TYPE_DECIMAL) return type->precision <= DECIMAL_LONG_PRECISION;
  return type->layout != LAYOUT_STR && !type_is_nested(type);
}

// Spark collects the nulls at the front as rows arrive, each time moving the row that was in the
// way to the back.
static void move_nulls_to_front(const uint8_t *nulls, int32_t *rows, int count) {
  for (int row = 0, front = 0; row < count; row++) {
    if (!nulls[row]) continue;
    rows[row] = rows[front];
    rows[front++] = row;
  }
}

bool sort_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  Cursor *input;
  TRY(cursor_open(opening, only_child(node), &input, error));
  return sort_cursor(opening, node, input, out, error);
}

bool sort_cursor(Opening opening, const Physical *node, Cursor *input, Cursor **out, Error *error) {
  Arena *arena = opening.arena;
  const Physical *child = only_child(node);
  ExprList columns = child->output;
  const int *key_positions = columns_include(arena, &columns, node->order);
  RowStore *store = row_store_new(arena, schema_of(arena, columns));
  TRY(cursor_store(input, program_over(opening, columns, child),
                   results_last(input->lasting, columns), store, error));

  Batch keys = batch_pick(arena, &store->all, key_positions, node->order.count);
  int32_t *order;
  TRY(row_numbers_new(arena, keys.rows, &order, error));
  if (sort_nulls_disturb_ties(node->order) && keys.columns[0].nulls) {
    move_nulls_to_front(keys.columns[0].nulls, order, keys.rows);
  }
  TRY(sort_rows(opening.task, ordering_of(arena, node->order), keys.columns, order, keys.rows,
                error));
  Batch rows = batch_columns(&store->all, 0, child->output.count);
  *out = gather_cursor(opening, rows, order, keys.rows);
  return true;
}
