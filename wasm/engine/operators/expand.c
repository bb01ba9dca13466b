// Expand and Generate, which make several rows of each input row.
#include "operators/operators.h"

typedef struct {
  Cursor cursor;
  Cursor *input;
  Arena *scratch;
  Program *projections;  // all of them, side by side
  int projection_count, width;
  RowStore *made;  // of one input batch: the rows of the first projection, then of the second...
  Batch projected;
  int emitted;
} Expand;

// Keeps a column's dictionary codes when each projection has either those or a null, as in a
// rollup.
static void carry_codes(Expand *self, int c, Batch *out) {
  const Dictionary *dictionary = NULL;
  for (int p = 0; p < self->projection_count; p++) {
    const Vector *part = &self->projected.columns[p * self->width + c];
    if (part->constant && vector_is_null(part, 0)) continue;
    if (!part->codes || (dictionary && dictionary != part->dictionary)) return;
    dictionary = part->dictionary;
  }
  if (!dictionary) return;
  uint16_t *codes = RAW_ARRAY(self->scratch, uint16_t, out->rows);
  int copies = self->projection_count;
  for (int first = 0; first < MIN(copies, out->rows); first++) {
    int copy = (self->emitted + first) % copies, row = (self->emitted + first) / copies;
    const uint16_t *from = self->projected.columns[copy * self->width + c].codes;
    for (int i = first; i < out->rows; i += copies) {
      codes[i] = from ? from[row++] : (uint16_t)dictionary->count;
    }
  }
  out->columns[c].codes = codes;
  out->columns[c].dictionary = dictionary;
}

static bool expand_next(Cursor *cursor, int want, Batch *out, Error *error) {
  Expand *self = (Expand *)cursor;
  int copies = self->projection_count;
  if (self->emitted == self->made->all.rows) {
    Batch batch;
    TRY(cursor_next(self->input, want < BATCH_ROWS ? (want + copies - 1) / copies : want, &batch,
                    error));
    if (batch.rows == 0) return true;
    TRY(program_run(self->projections, &batch, &self->projected, error));
    row_store_clear(self->made);
    for (int p = 0; p < copies; p++) {
      Batch part = batch_columns(&self->projected, p * self->width, self->width);
      TRY(row_store_append(self->made, &part, true, error));
    }
    self->emitted = 0;
  }
  arena_reset(self->scratch);
  int total = self->made->all.rows, count = MIN(want, total - self->emitted);
  int32_t *rows = RAW_ARRAY(self->scratch, int32_t, count);
  int row = self->emitted / copies, copy = self->emitted % copies, stride = total / copies;
  for (int i = 0; i < count; i++) {
    rows[i] = copy * stride + row;
    if (++copy < copies) continue;
    copy = 0;
    row++;
  }
  *out = batch_gather(self->scratch, &self->made->all, rows, count);
  for (int c = 0; c < self->width; c++) carry_codes(self, c, out);
  self->emitted += count;
  return true;
}

bool expand_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  Expand *self = CURSOR_NEW(opening, Expand, expand_next);
  self->scratch = arena_child(opening.arena);
  self->projections = program_over(opening, node->exprs, only_child(node));
  self->width = node->output.count;
  self->projection_count = node->exprs.count / self->width;
  self->made = row_store_new(opening.arena, schema_of(opening.arena, node->output));
  *out = &self->cursor;
  return cursor_open(opening, only_child(node), &self->input, error);
}

typedef struct {
  Cursor cursor;
  Cursor *input;
  Arena *scratch;
  const Physical *node;
  Program *program;  // the columns that are kept, then the generator
  Batch batch;
  int row, single_asks;
  uint32_t item;
} Generate;

// Lists up to `want` generated rows, each a struct or null, and the input rows they come from.
static int list_generated(Generate *self, int want, int32_t *rows, Value *made) {
  int count = 0;
  for (; self->row < self->batch.rows; self->row++, self->item = 0) {
    Value array = vector_get(&self->batch.columns[self->batch.width - 1], self->row);
    uint32_t size = array.null ? 0 : array.items.count;
    for (; self->item < MAX(size, (uint32_t)self->node->generate.outer); self->item++) {
      if (count == want) return count;
      rows[count] = self->row;
      made[count++] = size > 0 ? array.items.items[self->item] : VALUE_NULL;
    }
  }
  return count;
}

static bool generate_next(Cursor *cursor, int want, Batch *out, Error *error) {
  Generate *self = (Generate *)cursor;
  arena_reset(self->scratch);
  int32_t *rows = RAW_ARRAY(self->scratch, int32_t, want);
  Value *made = RAW_ARRAY(self->scratch, Value, want);
  int count;
  while ((count = list_generated(self, want, rows, made)) == 0) {
    Batch batch;
    TRY(cursor_next(self->input, want_singly(want, &self->single_asks), &batch, error));
    if (batch.rows == 0) return true;
    TRY(program_run(self->program, &batch, &self->batch, error));
    self->row = 0;
  }
  ExprList output = self->node->output;
  int kept = self->batch.width - 1;
  *out = batch_new(self->scratch, output.count, count);
  for (int c = 0; c < kept; c++) {
    out->columns[c] = vector_gather(self->scratch, &self->batch.columns[c], rows, count);
  }
  for (int c = kept; c < output.count; c++) {
    out->columns[c] = vector_new_nullable(self->scratch, output.items[c]->type, count);
    for (int i = 0; i < count; i++) {
      vector_set(&out->columns[c], i, made[i].null ? VALUE_NULL : made[i].items.items[c - kept]);
    }
  }
  return true;
}

bool generate_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  Generate *self = CURSOR_NEW(opening, Generate, generate_next);
  self->scratch = arena_child(opening.arena);
  self->node = node;
  ExprList kept = exprs_range(node->output, 0, node->output.count - node->generate.made_count);
  self->program =
      program_over(opening, exprs_concat(opening.arena, kept, node->exprs), only_child(node));
  *out = &self->cursor;
  return cursor_open(opening, only_child(node), &self->input, error);
}
