// Aggregates over window frames. As in Spark, a frame's rows are always added in order from its
// start, never subtracted, so that sums round the same way.
#include "aggregates/accumulator.h"
#include "operators/window_column.h"

// Up to this many rows a frame, on average, it pays to make each frame a group.
enum { SHORT_FRAME = 12 };

struct WindowAggregate {
  const Type *type;
  const int *positions;  // of the inputs in a run
  int width;
  Arena *scratch;
  Accumulator *accumulator;
  Frame accumulated;  // the rows in its first group; the start is -1 when unknown
};

bool window_aggregate_new(Arena *arena, const Expr *call, ExprList *columns, WindowAggregate **out,
                          Error *error) {
  if (aggregate_filter(call)) return error_unsupported(error, "FILTER in a window aggregate");
  WindowAggregate *self = *out = NEW(arena, WindowAggregate);
  self->type = call->type;
  self->positions = columns_include(arena, columns, aggregate_inputs(call));
  self->width = aggregate_inputs(call).count;
  self->scratch = arena_child(arena);
  TRY(accumulator_new(arena, call, &self->accumulator, error));
  return accumulator_grow(self->accumulator, 1, error);
}

static inline bool repeats_frame(const Frame *frames, int i) {
  return i > 0 && frames[i].start == frames[i - 1].start && frames[i].end == frames[i - 1].end;
}

static bool add_listed(WindowAggregate *self, const Batch *inputs, const int32_t *rows,
                       const int32_t *groups, int count, Error *error) {
  arena_reset(self->scratch);
  Batch listed = batch_gather(self->scratch, inputs, rows, count);
  return accumulator_update(self->accumulator, &listed, groups, error);
}

static bool compute_as_groups(WindowAggregate *self, const WindowBatch *batch, const Batch *inputs,
                              const Frame *frames, Vector *out, Error *error) {
  accumulator_restart(self->accumulator);
  self->accumulated.start = -1;
  TRY(accumulator_grow(self->accumulator, batch->count, error));
  int32_t *rows = RAW_ARRAY(batch->scratch, int32_t, BATCH_ROWS);
  int32_t *groups = RAW_ARRAY(batch->scratch, int32_t, BATCH_ROWS);
  int32_t *group_of = RAW_ARRAY(batch->scratch, int32_t, batch->count);
  int count = 0;
  for (int i = 0; i < batch->count; i++) {
    group_of[i] = repeats_frame(frames, i) ? group_of[i - 1] : i;
    for (int32_t row = frames[i].start; group_of[i] == i && row < frames[i].end; row++) {
      rows[count] = row;
      groups[count++] = i;
      if (count < BATCH_ROWS) continue;
      TRY(add_listed(self, inputs, rows, groups, count, error));
      count = 0;
    }
  }
  TRY(add_listed(self, inputs, rows, groups, count, error));
  return accumulator_results(self->accumulator, group_of, batch->count, batch->scratch, out, error);
}

// Brings the first group to `frame`: by adding rows when it only grew, and otherwise afresh.
static bool move_to_frame(WindowAggregate *self, Task *task, const Batch *inputs, Frame frame,
                          Batch *part, Error *error) {
  if (frame.start != self->accumulated.start) {
    accumulator_restart(self->accumulator);
    self->accumulated = (Frame){frame.start, frame.start};
  }
  for (int32_t at = self->accumulated.end; at < frame.end; at += BATCH_ROWS) {
    part->rows = MIN(BATCH_ROWS, frame.end - at);
    if (part->rows == BATCH_ROWS) TRY(task_check(task, error));
    for (int c = 0; c < self->width; c++) part->columns[c] = vector_slice(&inputs->columns[c], at);
    TRY(accumulator_update(self->accumulator, part, NULL, error));
  }
  self->accumulated.end = frame.end;
  return true;
}

static bool compute_in_turn(WindowAggregate *self, const WindowBatch *batch, const Batch *inputs,
                            const Frame *frames, Vector *out, Error *error) {
  bool borrows = self->type->layout == LAYOUT_STR || type_is_nested(self->type);
  *out = vector_new_nullable(batch->scratch, self->type, batch->count);
  Batch part = batch_new(batch->scratch, self->width, 0);
  Value value = VALUE_NULL;
  for (int i = 0; i < batch->count; i++) {
    if (!repeats_frame(frames, i)) {
      TRY(move_to_frame(self, batch->task, inputs, frames[i], &part, error));
      arena_reset(self->scratch);
      TRY(accumulator_value(self->accumulator, self->scratch, 0, &value, error));
      if (borrows) value = value_copy(batch->scratch, self->type, value);
      if (borrows || i % 64 == 0) TRY(task_check(batch->task, error));
    }
    vector_set(out, i, value);
  }
  return true;
}

bool window_aggregate_compute(WindowAggregate *self, const WindowBatch *batch, const Frame *frames,
                              Vector *out, Error *error) {
  if (batch->first == 0) self->accumulated.start = -1;
  Batch inputs = batch_pick(batch->scratch, batch->run, self->positions, self->width);
  int64_t rows = 0;
  for (int i = 0; i < batch->count; i++) {
    if (!repeats_frame(frames, i)) rows += frames[i].end - frames[i].start;
  }
  bool short_frames = rows <= (int64_t)SHORT_FRAME * batch->count;
  return (short_frames ? compute_as_groups : compute_in_turn)(self, batch, &inputs, frames, out,
                                                              error);
}
