// Runs resolved scalar expressions over batches.
#pragma once

#include "column/vector.h"
#include "plan/expr.h"

// Used by one thread, and ends with its arena. Results last until the program runs again, and no
// longer than the input batch, from which they may borrow.
typedef struct Program Program;

// `input` lists the columns of the batches to come. Aliases and sort orders are looked through.
// `partition` seeds rand() and its like.
Program *program_new(Arena *arena, ExprList exprs, ExprList input, int partition);
// One output column per expression.
[[nodiscard]] bool program_run(Program *program, const Batch *input, Batch *out, Error *error);
// For a program of conditions: the rows where all are true, ascending. Like Spark, it never
// raises an error for a row that an earlier condition or branch has ruled out.
[[nodiscard]] bool program_select(Program *program, const Batch *input, const int32_t **rows,
                                  int *count, Error *error);

// The value of a foldable expression, in the arena.
[[nodiscard]] bool eval_constant(Arena *arena, const Expr *expr, Value *out, Error *error);
