// What can be known about a plan's rows without running it.
#pragma once

#include "plan/plan.h"

// Spark's size estimate.
Statistics plan_statistics(const Plan *plan);
// The bytes that it assumes for one row.
double row_width(ExprList columns);

// Upper bounds on the rows; INFINITY when there is none.
double plan_max_rows(const Plan *plan);
double plan_max_partition_rows(const Plan *plan);
double range_row_count(RangeSpec range);

// The order that a plan's rows are known to have within each partition.
ExprList plan_ordering(Arena *arena, const Plan *plan);
ExprList range_ordering(Arena *arena, RangeSpec range, const Expr *column);
// Whether no two rows agree on all of `exprs`.
bool plan_is_unique_on(Arena *arena, const Plan *plan, ExprList exprs);

static inline const Plan *plan_child(const Plan *plan) { return plan->children.items[0]; }
static inline const Plan *plan_right(const Plan *plan) { return plan->children.items[1]; }

static inline bool is_limit(const Plan *plan, bool global) {
  return plan->kind == PLAN_LIMIT && plan->global == global;
}
// The input of a limit(n), which is a global limit over an equal local one; otherwise NULL.
static inline const Plan *under_limit(const Plan *plan) {
  if (!is_limit(plan, true)) return NULL;
  const Plan *local = plan_child(plan);
  return is_limit(local, false) && local->count == plan->count ? plan_child(local) : NULL;
}
