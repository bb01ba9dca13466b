// Computing one window expression over a run of whole partitions, a batch at a time.
#pragma once

#include "operators/operators.h"

// Where one row stands in the run. Ends are exclusive.
typedef struct {
  int32_t partition_start, partition_end;
  int32_t peers_start, peers_end;
  int32_t dense_rank;
} Place;

// The rows of the run that a batch is wanted for. Batches come in order, from row 0.
typedef struct {
  Task *task;
  Arena *scratch;  // for the results
  const Batch *run;
  int first, count;
  const Place *places;
} WindowBatch;

typedef struct {
  int32_t start, end;
} Frame;

typedef struct WindowFrame WindowFrame;
typedef struct WindowAggregate WindowAggregate;
typedef struct WindowColumn WindowColumn;

// These add what they need evaluated to `columns`, the columns that runs will have.
[[nodiscard]] bool window_frame_new(Arena *arena, const Expr *window, ExprList *columns,
                                    WindowFrame **out, Error *error);
[[nodiscard]] bool window_aggregate_new(Arena *arena, const Expr *call, ExprList *columns,
                                        WindowAggregate **out, Error *error);
[[nodiscard]] bool window_column_new(Arena *arena, const Expr *window, ExprList *columns,
                                     WindowColumn **out, Error *error);

// One frame per row. Neither end ever moves back within a partition.
const Frame *window_frame_locate(WindowFrame *self, const WindowBatch *batch);
[[nodiscard]] bool window_aggregate_compute(WindowAggregate *self, const WindowBatch *batch,
                                            const Frame *frames, Vector *out, Error *error);
[[nodiscard]] bool window_column_compute(WindowColumn *self, const WindowBatch *batch, Vector *out,
                                         Error *error);
