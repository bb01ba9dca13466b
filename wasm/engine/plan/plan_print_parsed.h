// What explain() shows differently for a plan that has not been analyzed.
#pragma once

#include "plan/plan_print.h"

// Whether Spark, which takes a node built from resolved parts as resolved, marks it with "'".
bool parsed_is_unresolved(Arena *arena, const Plan *plan);
// The results of a projection or an aggregate, and an aggregate's keys, for printing only.
ExprList parsed_results(Arena *arena, const Plan *plan);
ExprList parsed_keys(Arena *arena, const Plan *plan);
// For the kinds of node that occur only before analysis.
void parsed_print_arguments(Arena *arena, const Plan *plan, Arguments *arguments);
