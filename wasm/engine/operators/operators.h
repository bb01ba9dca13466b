// What the operators of this folder share, and their openers.
#pragma once

#include "column/ordering.h"
#include "column/row_store.h"
#include "eval/eval.h"
#include "operators/cursor.h"

CursorOpener range_open, local_scan_open, one_row_open;
CursorOpener project_open, filter_open, expand_open, generate_open, sample_open;
CursorOpener limit_open, tail_open, take_ordered_open, union_open, coalesce_open;
CursorOpener aggregate_open, sort_open, join_open, window_open, window_limit_open;
CursorOpener shuffle_read_open;

// As join_open, giving only some of the node's output columns.
[[nodiscard]] bool join_open_keeping(Opening opening, const Physical *node, ExprList kept,
                                     Cursor **out, Error *error);

// Allocates an operator's zeroed state, whose first member is `Cursor cursor`.
#define CURSOR_NEW(opening, State, next) ((State *)cursor_new(opening, sizeof(State), next))
Cursor *cursor_new(Opening opening, size_t size, bool (*next)(Cursor *, int, Batch *, Error *));

// Gives the rows of a table, which must outlast the opening's arena.
Cursor *table_cursor(Opening opening, const Table *table);

static inline const Physical *only_child(const Physical *node) { return node->children.items[0]; }

// The exchange or broadcast that a node stands for, seen through query stages.
const Physical *exchange_under(const Physical *node);

// A program over the output of `input`.
Program *program_over(Opening opening, ExprList exprs, const Physical *input);
// Whether the strings and items that `exprs` give are lasting (see Cursor).
bool results_last(bool input_lasts, ExprList exprs);

// A schema with the types of any expressions, for a row store.
const Type *schema_of(Arena *arena, ExprList exprs);
// The directions of a list of EXPR_ORDERs.
Ordering ordering_of(Arena *arena, ExprList order);

// Adds each expression to `columns` unless it is already there, and gives its position.
const int *columns_include(Arena *arena, ExprList *columns, ExprList exprs);
// The columns at these positions.
Batch batch_pick(Arena *arena, const Batch *batch, const int *positions, int width);

// Appends what `program` makes of each remaining batch, or with none the batch itself.
[[nodiscard]] bool cursor_store(Cursor *input, Program *program, bool borrow, RowStore *store,
                                Error *error);
