// Keeping the first or the last rows of a partition.
#include "operators/operators.h"

typedef struct {
  Cursor cursor;
  Cursor *input;
  int64_t to_skip, to_read;
} Limit;

static bool limit_next(Cursor *cursor, int want, Batch *out, Error *error) {
  Limit *self = (Limit *)cursor;
  while (self->to_read > 0) {
    bool skipping = self->to_skip > 0;
    int64_t asked = MIN(self->to_read, skipping ? MIN(self->to_skip, BATCH_ROWS) : want);
    TRY(cursor_next(self->input, (int)asked, out, error));
    self->to_read -= out->rows;
    if (!skipping || out->rows == 0) return true;
    self->to_skip -= out->rows;
  }
  *out = (Batch){0};
  return true;
}

bool limit_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  Limit *self = CURSOR_NEW(opening, Limit, limit_next);
  TRY(cursor_open(opening, only_child(node), &self->input, error));
  self->to_skip = node->limit.offset;
  self->to_read = node->limit.count < 0 ? INT64_MAX : node->limit.count;
  self->cursor.lasting = self->input->lasting;
  *out = &self->cursor;
  return true;
}

// Rows gather in two tables by turns; once the newer has enough, the older is emptied.
bool tail_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  Cursor *input;
  TRY(cursor_open(opening, only_child(node), &input, error));
  Arena *arenas[2] = {arena_child(opening.arena), arena_child(opening.arena)};
  Table tables[2] = {0};
  int newer = 0;
  for (;;) {
    Batch batch;
    TRY(cursor_next(input, BATCH_ROWS, &batch, error));
    if (batch.rows == 0) break;
    if (tables[newer].rows >= node->limit.count) {
      newer = !newer;
      arena_reset(arenas[newer]);
      tables[newer] = (Table){0};
    }
    TRY(table_append(arenas[newer], &tables[newer], &batch, error));
  }
  Table both = {0};
  table_adopt(opening.arena, &both, &tables[!newer]);
  table_adopt(opening.arena, &both, &tables[newer]);
  Table last = table_slice(opening.arena, &both, MAX(0, both.rows - node->limit.count), both.rows);
  *out = table_cursor(opening, &last);
  return true;
}
