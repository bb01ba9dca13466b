// The values of a window expression; the ranking and offset functions are worked out here.
#include "operators/window_column.h"

#include "aggregates/window_functions.h"
#include "operators/sorter.h"

struct WindowColumn {
  const Expr *call;
  WindowKind kind;
  WindowFrame *frame;
  const int *positions;  // of the inputs in a run
  int64_t number;        // the buckets of ntile, or the signed offset of lag, lead and nth_value

  // For IGNORE NULLS: the run's rows that have a value, and how many of them come before each row.
  Arena *run_arena;
  int32_t *present, *present_before;

  WindowAggregate *aggregate;
};

bool window_column_new(Arena *arena, const Expr *window, ExprList *columns, WindowColumn **out,
                       Error *error) {
  WindowColumn *self = *out = NEW(arena, WindowColumn);
  const Expr *call = self->call = window->args.items[0];
  self->kind = window_kind(call);
  self->run_arena = arena_child(arena);
  TRY(window_frame_new(arena, window, columns, &self->frame, error));
  if (self->kind == WINDOW_AGGREGATE)
    return window_aggregate_new(arena, call, columns, &self->aggregate, error);
  ExprList inputs = {0};
  const Expr *number = NULL;
  if (self->kind == WINDOW_NTILE) {
    number = call->args.items[0];
  } else if (self->kind >= WINDOW_LAG) {
    inputs = call->args;
    number = call->args.items[1];
  }
  self->positions = columns_include(arena, columns, inputs);
  Value value = {0};
  if (number) TRY(eval_constant(arena, number, &value, error));
  self->number = self->kind == WINDOW_LAG ? -value.i : value.i;
  return true;
}

// The first `size % buckets` buckets have one row more than the rest.
static int32_t bucket_of(int32_t index, int32_t size, int32_t buckets) {
  int32_t small = size / buckets, large_count = size % buckets,
          in_large = large_count * (small + 1);
  return 1 + (index < in_large ? index / (small + 1) : large_count + (index - in_large) / small);
}

static void compute_rank(const WindowColumn *self, const WindowBatch *batch, Vector *out) {
  *out = vector_new(batch->scratch, self->call->type, batch->count);
  int32_t *ints = out->data;
  double *doubles = out->data;
  for (int i = 0; i < batch->count; i++) {
    Place place = batch->places[i];
    int32_t start = place.partition_start, size = place.partition_end - start;
    int32_t index = batch->first + i - start, before = place.peers_start - start;
    switch (self->kind) {
      case WINDOW_ROW_NUMBER: ints[i] = index + 1; break;
      case WINDOW_RANK: ints[i] = before + 1; break;
      case WINDOW_DENSE_RANK: ints[i] = place.dense_rank; break;
      case WINDOW_NTILE: ints[i] = bucket_of(index, size, (int32_t)self->number); break;
      case WINDOW_PERCENT_RANK: doubles[i] = size > 1 ? (double)before / (size - 1) : 0; break;
      default: doubles[i] = (double)(place.peers_end - start) / size;
    }
  }
}

static bool list_present(WindowColumn *self, const Vector *input, int rows, Error *error) {
  arena_reset(self->run_arena);
  TRY(row_numbers_new(self->run_arena, rows, &self->present, error));
  TRY(row_numbers_new(self->run_arena, rows + 1, &self->present_before, error));
  for (int row = 0, count = 0; row < rows; row++) {
    if (!vector_is_null(input, row)) self->present[count++] = row;
    self->present_before[row + 1] = count;
  }
  return true;
}

// The nth row of the frame that counts, from its end when n is negative; -1 when there is none.
static inline int32_t nth_row(const WindowColumn *self, Frame frame, int64_t n) {
  if (self->present)
    frame = (Frame){self->present_before[frame.start], self->present_before[frame.end]};
  if (n > frame.end - frame.start || -n > frame.end - frame.start) return -1;
  int32_t at = (int32_t)(n > 0 ? frame.start + n - 1 : frame.end + n);
  return self->present ? self->present[at] : at;
}

static bool compute_offset(WindowColumn *self, const WindowBatch *batch, Vector *out,
                           Error *error) {
  const Vector *input = &batch->run->columns[self->positions[0]];
  if (batch->first == 0 && self->call->flags & WINDOW_IGNORES_NULLS) {
    TRY(list_present(self, input, batch->run->rows, error));
  }
  const Frame *frames =
      self->kind == WINDOW_NTH_VALUE ? window_frame_locate(self->frame, batch) : NULL;
  int32_t *rows = RAW_ARRAY(batch->scratch, int32_t, batch->count);
  for (int i = 0, row = batch->first; i < batch->count; i++, row++) {
    Frame before = {batch->places[i].partition_start, row};
    Frame after = {row + 1, batch->places[i].partition_end};
    Frame frame = frames ? frames[i] : self->number < 0 ? before : after;
    rows[i] = self->number == 0 ? row : nth_row(self, frame, self->number);
  }
  *out = vector_gather(batch->scratch, input, rows, batch->count);
  if (frames) return true;
  const Vector *fallback = &batch->run->columns[self->positions[2]];
  for (int i = 0; i < batch->count; i++) {
    if (rows[i] < 0) vector_set(out, i, vector_get(fallback, batch->first + i));
  }
  return true;
}

bool window_column_compute(WindowColumn *self, const WindowBatch *batch, Vector *out,
                           Error *error) {
  if (self->kind == WINDOW_AGGREGATE) {
    return window_aggregate_compute(self->aggregate, batch, window_frame_locate(self->frame, batch),
                                    out, error);
  }
  if (self->kind >= WINDOW_LAG) return compute_offset(self, batch, out, error);
  compute_rank(self, batch, out);
  return true;
}
