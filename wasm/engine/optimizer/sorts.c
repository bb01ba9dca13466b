// Removes sorts whose order nothing can observe, and work on plans of at most one row.
#include "optimizer/rules.h"

// Removes the sorts that reach up to here. Unless `globally`, a global sort's ranges are kept.
static const Plan *unsorted(Optimizer *optimizer, const Plan *plan, bool globally) {
  if (plan->kind == PLAN_SORT) {
    const Plan *child = unsorted(optimizer, plan_child(plan), globally || plan->global);
    if (globally || !plan->global) return child;
    Plan ranges = {
        .kind = PLAN_REPARTITION, .order = plan->order, .repartition = {.shuffle = true}};
    return make_unary(optimizer, ranges, child);
  }
  bool passes =
      plan->kind == PLAN_PROJECT || plan->kind == PLAN_FILTER || plan->kind == PLAN_REPARTITION;
  if (!passes || !exprs_are_deterministic(plan_exprs(optimizer->scratch, plan))) return plan;
  globally |= plan->kind == PLAN_REPARTITION;
  return with_child(optimizer, plan, unsorted(optimizer, plan_child(plan), globally));
}

// Sums of doubles depend on the order of their terms.
static bool ignores_order(Optimizer *optimizer, const Plan *aggregate) {
  ExprList calls = {0};
  collect_aggregate_calls(optimizer->scratch, aggregate->exprs, &calls);
  LIST_EACH(call, calls) {
    TRY(expr_is_call_among(call, " min max count bit_and bit_or bit_xor ") ||
        (expr_is_call_among(call, " sum avg ") && !type_is_floating(operand(call, 0)->type)));
  }
  LIST_EACH(expr, aggregate->exprs) TRY(!expr_contains(expr, EXPR_UDF));
  return true;
}

static const Plan *simplify_sort(Optimizer *optimizer, const Plan *plan) {
  Plan sort = *plan;
  sort.order = (ExprList){0};
  LIST_EACH(key, plan->order) {
    if (!expr_is_foldable(operand(key, 0))) LIST_PUSH(optimizer->arena, sort.order, key);
  }
  if (sort.order.count == 0) return plan_child(plan);
  const Plan *child = unsorted(optimizer, plan_child(plan), plan->global);
  if (!plan->global) {
    ExprList known = plan_ordering(optimizer->scratch, child);
    if (exprs_equal(exprs_range(known, 0, MIN(known.count, sort.order.count)), sort.order)) {
      return child;
    }
  }
  return make_unary(optimizer, sort, child);
}

const Plan *eliminate_sorts(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind == PLAN_SORT) return simplify_sort(optimizer, plan);
  if (plan->kind == PLAN_JOIN && !join_is_closed(optimizer, plan) &&
      (!plan->condition || expr_is_deterministic(plan->condition))) {
    return with_sides(optimizer, plan, unsorted(optimizer, plan_child(plan), true),
                      unsorted(optimizer, plan_right(plan), true));
  }
  if (plan->kind != PLAN_AGGREGATE || !ignores_order(optimizer, plan)) return plan;
  return with_child(optimizer, plan, unsorted(optimizer, plan_child(plan), true));
}

const Plan *simplify_single_rows(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind != PLAN_SORT && !only_groups(plan)) return plan;
  const Plan *child = plan_child(plan);
  bool within_partitions = plan->kind == PLAN_SORT && !plan->global;
  if ((within_partitions ? plan_max_partition_rows : plan_max_rows)(child) > 1) return plan;
  return plan->kind == PLAN_SORT ? child : make_project(optimizer, plan->exprs, child);
}
