// Rewrites an analyzed plan, with its caches already substituted, into Spark's optimized plan.
#pragma once

#include "plan/plan.h"

MUST_USE bool optimize(const Context *context, const Plan *plan, const Plan **out, Error *error);

// Spark's size estimate.
Statistics plan_statistics(const Plan *plan);
// The order that a plan's rows are known to have.
ExprList plan_ordering(Arena *arena, const Plan *plan);
