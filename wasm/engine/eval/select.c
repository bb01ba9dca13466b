// Finds the rows that meet a list of conditions. While many rows remain, cheap conditions run on
// all of them and their masks are combined; otherwise the survivors are picked out first.
#include "eval/node.h"

// With fewer than one row in this many left, picking them out is quicker.
enum { SPARSE_RATIO = 6 };

typedef struct {
  Arena *arena;
  Rows rows;
  const uint8_t *mask;  // which of `rows` remain; NULL when all do
  int remaining;
} Selection;

const uint8_t *mask_of_true(Arena *arena, const Vector *condition, int count) {
  const uint8_t *restrict values = condition->data, *restrict nulls = condition->nulls;
  if (!nulls) return values;
  uint8_t *restrict mask = RAW_ARRAY(arena, uint8_t, count);
  for (int row = 0; row < count; row++) mask[row] = values[row] & (nulls[row] ^ 1);
  return mask;
}

// For each set of four rows, the positions of those that it includes.
typedef int32_t Quad __attribute__((vector_size(16)));
static const Quad POSITIONS[16] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                   {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                   {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};

Rows rows_where(Arena *arena, Rows rows, const uint8_t *mask) {
  int32_t *index = RAW_ARRAY(arena, int32_t, rows.count);
  int kept = 0, row = 0;
  for (; row + 4 <= rows.count; row += 4) {
    uint32_t four;
    memcpy(&four, mask + row, sizeof four);
    // One multiplication gathers the four bytes into four bits, and another sums them.
    Quad positions = POSITIONS[four * 0x10204080 >> 28] + row;
    memcpy(index + kept, &positions, sizeof positions);
    kept += (int)(four * 0x01010101 >> 24);
  }
  for (; row < rows.count; row++) {
    index[kept] = row;
    kept += mask[row];
  }
  for (int i = 0; rows.index && i < kept; i++) index[i] = rows.index[index[i]];
  return (Rows){rows.columns, index, kept};
}

static void pick_out(Selection *selection) {
  if (selection->mask)
    selection->rows = rows_where(selection->arena, selection->rows, selection->mask);
  selection->mask = NULL;
}

static void narrow(Selection *selection, const Vector *condition) {
  int count = selection->rows.count;
  if (condition->constant) {
    if (vector_is_null(condition, 0) || !*(const uint8_t *)condition->data)
      selection->remaining = 0;
    return;
  }
  const uint8_t *mask = mask_of_true(selection->arena, condition, count), *before = selection->mask;
  if (before) {
    uint8_t *both = RAW_ARRAY(selection->arena, uint8_t, count);
    for (int row = 0; row < count; row++) both[row] = before[row] & mask[row];
    mask = both;
  }
  uint16_t remaining = 0;
  for (int row = 0; row < count; row++) remaining += mask[row];
  selection->remaining = remaining;
  selection->mask = remaining < count ? mask : NULL;
}

static bool apply(Selection *selection, Node *condition, Error *error) {
  if (selection->remaining == 0) return true;
  bool coded = condition->memo && selection->rows.columns[condition->input].codes;
  if (condition->form == FORM_AND && !coded) {
    return apply(selection, condition->args[0], error) &&
           apply(selection, condition->args[1], error);
  }
  Vector result;
  bool dense = selection->mask && selection->remaining * SPARSE_RATIO >= selection->rows.count;
  if (!dense || !node_try(condition, selection->rows, &result, error)) {
    pick_out(selection);
    TRY(node_run(condition, selection->rows, &result, error));
  }
  narrow(selection, &result);
  return true;
}

bool program_select(Program *program, const Batch *input, const int32_t **rows, int *count,
                    Error *error) {
  arena_reset(program->scratch);
  Selection selection = {program->scratch, {input->columns, NULL, input->rows}, NULL, input->rows};
  for (int i = 0; i < program->root_count; i++) TRY(apply(&selection, program->roots[i], error));
  *count = selection.remaining;
  if (selection.remaining > 0) pick_out(&selection);
  *rows = selection.rows.index;
  if (*rows) return true;
  int32_t *all = RAW_ARRAY(program->scratch, int32_t, *count);
  for (int row = 0; row < selection.remaining; row++) all[row] = row;
  *rows = all;
  return true;
}
