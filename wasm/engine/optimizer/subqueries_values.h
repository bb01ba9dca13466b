// The value of a correlated subquery that has one row at most for each outer row.
#pragma once

#include "plan/plan.h"

typedef struct {
  const Plan *joined;   // the outer plan, joined with the subquery
  ExprList values;      // the subquery's columns, as expressions over `joined`
  const Expr *has_row;  // NULL when it always has
} SubqueryRow;

// Whether the plan is an aggregate without keys, under projections and filters only.
bool plan_is_single_row(const Plan *plan);
// Makes any plan of one column such a plan, which raises Spark's error when there are more rows.
const Plan *plan_as_single_row(const Context *context, const Plan *plan, Error *error);

[[nodiscard]] bool subquery_join_row(const Context *context, const Plan *plan, const Plan *outer,
                                     SubqueryRow *out, Error *error);
