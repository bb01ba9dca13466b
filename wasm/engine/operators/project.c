// Project and Filter: expressions applied to each batch as it passes.
#include "operators/operators.h"

typedef struct {
  Cursor cursor;
  Cursor *input;
  Program *program;
} Project;

typedef struct {
  Cursor cursor;
  Cursor *input;
  Program *conditions;
  ExprList tested;
  bool peeks;
  Arena *scratch;
  const int *kept;  // the input columns that are passed on
  int width;
} Filter;

// How many rows can be asked for without passing the one that makes `want` matches.
static int rows_within_reach(Filter *self, int want) {
  Batch coming;
  const int32_t *rows;
  int count;
  Error ignored;
  self->peeks =
      self->peeks && self->input->peek(self->input, self->tested, &coming) &&
      (coming.rows <= want || program_select(self->conditions, &coming, &rows, &count, &ignored));
  if (!self->peeks || coming.rows <= want) return want;
  return count < want ? coming.rows : rows[want - 1] + 1;
}

static bool filter_next(Cursor *cursor, int want, Batch *out, Error *error) {
  // Under a limit, looking ahead pays once this many small batches in a row have had no match.
  enum { MISSES_BEFORE_PEEKING = 8 };
  Filter *self = (Filter *)cursor;
  Batch batch;
  const int32_t *rows;
  int count = 0;
  for (int misses = 0; count == 0; misses += misses < MISSES_BEFORE_PEEKING) {
    bool peek = misses == MISSES_BEFORE_PEEKING && want < BATCH_ROWS / 4;
    TRY(cursor_next(self->input, peek ? rows_within_reach(self, want) : want, &batch, error));
    if (batch.rows == 0) return true;
    TRY(program_select(self->conditions, &batch, &rows, &count, error));
  }
  arena_reset(self->scratch);
  Batch kept = batch_pick(self->scratch, &batch, self->kept, self->width);
  *out = count == batch.rows ? kept : batch_gather(self->scratch, &kept, rows, count);
  return true;
}

static bool filter_open_keeping(Opening opening, const Physical *node, ExprList kept, Cursor **out,
                                Error *error) {
  Filter *self = CURSOR_NEW(opening, Filter, filter_next);
  TRY(cursor_open(opening, only_child(node), &self->input, error));
  ExprList conditions = {0}, columns = only_child(node)->output;
  expr_collect_conjuncts(opening.arena, node->condition, &conditions);
  self->conditions = program_over(opening, conditions, only_child(node));
  expr_collect_columns(opening.arena, node->condition, &self->tested);
  self->peeks = self->input->peek && expr_is_deterministic(node->condition);
  self->scratch = arena_child(opening.arena);
  int *positions = NEW_ARRAY(opening.arena, int, kept.count);
  LIST_EACH(column, kept) positions[column_index] = exprs_find_id(columns, column->id);
  self->kept = positions;
  self->width = kept.count;
  self->cursor.lasting = self->input->lasting;
  *out = &self->cursor;
  return true;
}

bool filter_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  return filter_open_keeping(opening, node, only_child(node)->output, out, error);
}

static bool project_next(Cursor *cursor, int want, Batch *out, Error *error) {
  Project *self = (Project *)cursor;
  Batch batch;
  TRY(cursor_next(self->input, want, &batch, error));
  return batch.rows == 0 || program_run(self->program, &batch, out, error);
}

bool project_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  Project *self = CURSOR_NEW(opening, Project, project_next);
  const Physical *child = only_child(node);
  ExprList input = child->output;
  if (child->kind == PHYSICAL_FILTER || child->kind == PHYSICAL_JOIN) {
    // These two copy their columns, and need not copy those that end here.
    input = (ExprList){0};
    LIST_EACH(expr, node->exprs) expr_collect_columns(opening.arena, expr, &input);
    TRY((child->kind == PHYSICAL_JOIN ? join_open_keeping : filter_open_keeping)(
        opening, child, input, &self->input, error));
  } else {
    TRY(cursor_open(opening, child, &self->input, error));
  }
  self->program = program_new(opening.arena, node->exprs, input, opening.partition);
  self->cursor.lasting = results_last(self->input->lasting, node->exprs);
  self->cursor.expected_rows = self->input->expected_rows;
  *out = &self->cursor;
  return true;
}
