// The running state of one aggregate function, for any number of groups.
//
// The state is Spark's aggregation buffer itself, a column per field and a row per group, so a
// partial result needs no conversion. Wherever `groups` is NULL, every row belongs to group 0.
#pragma once

#include "column/row_store.h"
#include "plan/expr.h"

typedef struct Accumulator Accumulator;

// The args that accumulator_update wants evaluated, and the FILTER condition or NULL.
ExprList aggregate_inputs(const Expr *aggregate);
const Expr *aggregate_filter(const Expr *aggregate);

// Starts with no groups, and ends with the arena.
[[nodiscard]] bool accumulator_new(Arena *arena, const Expr *aggregate, Accumulator **out,
                                   Error *error);
// Adds empty groups until there are `count`.
[[nodiscard]] bool accumulator_grow(Accumulator *self, int count, Error *error);
// Leaves one empty group, of an accumulator that has had at least one.
void accumulator_restart(Accumulator *self);

[[nodiscard]] bool accumulator_update(Accumulator *self, const Batch *inputs, const int32_t *groups,
                                      Error *error);
[[nodiscard]] bool accumulator_merge(Accumulator *self, const Batch *buffers, const int32_t *groups,
                                     Error *error);

// What these give borrows from `scratch` and from the accumulator, until it next changes.
// The partial results of the listed groups, for another accumulator to merge.
[[nodiscard]] bool accumulator_buffers(Accumulator *self, const int32_t *groups, int count,
                                       Arena *scratch, Batch *out, Error *error);
[[nodiscard]] bool accumulator_results(Accumulator *self, const int32_t *groups, int count,
                                       Arena *scratch, Vector *out, Error *error);
[[nodiscard]] bool accumulator_value(Accumulator *self, Arena *scratch, int group, Value *out,
                                     Error *error);
