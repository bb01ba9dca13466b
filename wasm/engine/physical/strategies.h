// The parts of the planner, each of which turns one family of logical nodes into physical ones.
#pragma once

#include "optimizer/estimates.h"
#include "physical/physical.h"

typedef struct {
  const Context *context;
  Arena *arena;
  Error *error;
} Planner;

// All of these return NULL when they have filled the planner's error. `ordered` says whether the
// node above reads columns by position; otherwise a scan need not put them in the plan's order.
const Physical *plan_node(Planner *planner, const Plan *plan, bool ordered);
// The same for the top of a query, where a limit collects its rows without an exchange.
const Physical *plan_root(Planner *planner, const Plan *plan);

// Whether the plan is a file or a cache under filters and a projection that its scan takes in.
bool is_scan(const Plan *plan);
const Physical *plan_scan(Planner *planner, const Plan *plan, bool ordered);
const Physical *plan_aggregate(Planner *planner, const Plan *plan);
const Physical *plan_join(Planner *planner, const Plan *plan, bool ordered);

// `model` over one child, with the child's columns unless it states its own.
const Physical *physical_over(Arena *arena, Physical model, const Physical *child);
const Physical *physical_project(Arena *arena, ExprList exprs, const Physical *child);
const Physical *physical_filter(Arena *arena, const Expr *condition, const Physical *child);

static inline const Physical *physical_child(const Physical *node) {
  return node->children.items[0];
}
static inline bool is_shuffled_join(const Physical *node) {
  return node->kind == PHYSICAL_JOIN &&
         (node->join.strategy == JOIN_SORT_MERGE || node->join.strategy == JOIN_SHUFFLED_HASH);
}
