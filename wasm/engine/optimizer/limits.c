// Moves limits towards the sources, merges them, and removes those that cannot cut anything.
#include "optimizer/rules.h"

const Plan *push_project_under_limit(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind != PLAN_PROJECT) return plan;
  const Plan *upper = plan_child(plan);
  const Plan *lower = is_limit(upper, true) ? plan_child(upper) : upper;
  if (!is_limit(lower, false) && lower->kind != PLAN_OFFSET) return plan;
  if (!exprs_are_deterministic(plan->exprs)) return plan;
  const Plan *pushed = with_child(optimizer, lower, with_child(optimizer, plan, plan_child(lower)));
  return upper == lower ? pushed : with_child(optimizer, upper, pushed);
}

static const Plan *limited(Optimizer *optimizer, int64_t count, const Plan *plan) {
  if (plan_max_partition_rows(plan) <= (double)count) return plan;
  return make_local_limit(optimizer, count, plan);
}

static const Plan *limit_join_sides(Optimizer *optimizer, int64_t count, const Plan *join) {
  const Plan *left = plan_child(join), *right = plan_right(join);
  JoinType type = join->join.type;
  if (type == JOIN_EXISTENCE) return join;
  bool tests_existence = join_tests_existence(type);
  if (type == JOIN_LEFT || !join->condition) left = limited(optimizer, count, left);
  if (type == JOIN_RIGHT || !join->condition) {
    right = limited(optimizer, tests_existence ? 1 : count, right);
  }
  return with_sides(optimizer, join, left, right);
}

// The node with a limit on those of its inputs whose every row gives at least one result.
static const Plan *limit_inputs(Optimizer *optimizer, int64_t count, const Plan *plan) {
  if (plan->kind == PLAN_JOIN) return limit_join_sides(optimizer, count, plan);
  if (plan->kind != PLAN_PYTHON) return plan;
  return with_child(optimizer, plan, limited(optimizer, count, plan_child(plan)));
}

// Any one row is as good as any one group.
static const Plan *first_group_only(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind == PLAN_PROJECT && only_groups(plan_child(plan))) {
    return with_child(optimizer, plan, first_group_only(optimizer, plan_child(plan)));
  }
  if (!only_groups(plan)) return plan;
  return make_project(optimizer, plan->exprs, make_local_limit(optimizer, 1, plan_child(plan)));
}

const Plan *push_limits(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind != PLAN_LIMIT) return plan;
  const Plan *child = plan_child(plan);
  int64_t count = plan->count;
  if (plan->global) {
    if (count != 1 || !under_limit(plan)) return plan;
    return with_child(optimizer, plan,
                      with_child(optimizer, child, first_group_only(optimizer, plan_child(child))));
  }
  if (child->kind == PLAN_OFFSET) {
    return with_child(optimizer, child,
                      make_local_limit(optimizer, count + child->count, plan_child(child)));
  }
  if (child->kind == PLAN_UNION) {
    PlanList branches = {0};
    LIST_EACH(branch, child->children) {
      LIST_PUSH(optimizer->arena, branches, limited(optimizer, count, branch));
    }
    child = plan_with_children(optimizer->arena, child, branches);
  } else if (child->kind == PLAN_PROJECT) {
    child = with_child(optimizer, child, limit_inputs(optimizer, count, plan_child(child)));
  } else {
    child = limit_inputs(optimizer, count, child);
  }
  return with_child(optimizer, plan, child);
}

static const Plan *with_count(Optimizer *optimizer, const Plan *plan, int64_t count) {
  Plan changed = *plan;
  changed.count = count;
  return plan_new(optimizer->arena, changed);
}

static const Plan *eliminate_offset(Optimizer *optimizer, const Plan *plan) {
  const Plan *child = plan_child(plan);
  if (plan->count == 0) return child;
  if (plan_max_rows(child) <= (double)plan->count) return make_empty(optimizer, plan);
  if (child->kind != PLAN_OFFSET) return plan;
  return with_count(optimizer, child, plan->count + child->count);
}

const Plan *eliminate_limits(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind == PLAN_OFFSET) return eliminate_offset(optimizer, plan);
  if (plan->kind != PLAN_LIMIT) return plan;
  const Plan *child = plan_child(plan), *input = under_limit(plan);
  double count = (double)plan->count;
  if (input && plan_max_rows(input) <= count) return input;
  if (plan->global && plan_max_rows(child) <= count) return child;
  if (plan->count == 0) return make_empty(optimizer, plan);
  if (is_limit(child, plan->global)) {
    return with_count(optimizer, child, MIN(plan->count, child->count));
  }
  if (input && under_limit(input)) return make_limit(optimizer, plan->count, under_limit(input));
  return plan;
}
