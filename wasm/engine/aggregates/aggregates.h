// Aggregate and window functions, as the analyzer and the planner see them.
#pragma once

#include "plan/function.h"

// By any of its names, ignoring case; NULL when Larder has none. Binding an aggregate gives an
// EXPR_AGGREGATE with a new result id; binding a window function such as rank, an EXPR_CALL.
const Function *aggregate_find(const char *name);
NameList aggregate_names(Arena *arena);

// The columns that hold a partial result, named as Spark names them: sum, count...
const Type *aggregate_buffer_schema(Arena *arena, const Expr *aggregate);

// Which of Spark's three operators can hold the buffer.
typedef enum { BUFFER_FIXED, BUFFER_VARIABLE, BUFFER_OBJECT } BufferKind;
BufferKind aggregate_buffer_kind(const Expr *aggregate);

// True for first, last and their like, whose result is whichever row came at some position.
bool aggregate_picks_by_position(const Expr *aggregate);

// What Spark's optimizer runs in place of bool_and, bool_or, any_value, count_if, median and
// percentile_cont; any other aggregate is returned as it is. Both forms can be run.
const Expr *aggregate_replacement(const Context *context, const Expr *aggregate);
