// The Sort operator's parts that others share.
#pragma once

#include "operators/operators.h"

// Runs a Sort node over `input` in place of its child.
[[nodiscard]] bool sort_cursor(Opening opening, const Physical *node, Cursor *input, Cursor **out,
                               Error *error);

// Gives the listed rows, in the list's order. Both must last as long as the opening's arena.
Cursor *gather_cursor(Opening opening, Batch rows, const int32_t *order, int count);

// Whether Spark sorts by these EXPR_ORDERs with its radix sort, which reorders ties when it meets a
// null, and may meet one.
bool sort_nulls_disturb_ties(ExprList order);
