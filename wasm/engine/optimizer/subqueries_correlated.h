// Turns a subquery that mentions its enclosing query into a plan that can be joined with it.
#pragma once

#include "plan/plan.h"

typedef struct {
  const Plan *plan;     // mentions the enclosing query no more
  ExprList conditions;  // of the join, over the columns of both
} Decorrelated;

// `outer` is the plan that has the subquery's outer columns. An aggregate without keys gets some,
// and so loses its row for an outer row that matches nothing; only the root may be one.
[[nodiscard]] bool decorrelate(const Context *context, const Plan *plan, const Plan *outer,
                               Decorrelated *out, Error *error);

bool plan_is_correlated(Arena *arena, const Plan *plan);
// The expression as the enclosing query would write it.
const Expr *expr_from_outside(Arena *arena, const Expr *expr);
// Marks the model as resolved and puts it over the child.
const Plan *plan_over(Arena *arena, Plan model, const Plan *child);
