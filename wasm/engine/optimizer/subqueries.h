// Rewrites subqueries as joins.
#pragma once

#include "plan/plan.h"

// For a whole plan, once aliases and views are gone. IN and EXISTS become semi, anti or existence
// joins, and a correlated scalar subquery a left outer join, with their plans as ordinary children.
// Only uncorrelated scalar subqueries are left as expressions; their own plans are not entered.
// NULL when it has failed.
const Plan *subqueries_to_joins(const Context *context, const Plan *plan, Error *error);
