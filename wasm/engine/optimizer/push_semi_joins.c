// A semi or anti join filters its left side, so it moves down that side much as a filter does.
#include "optimizer/rules.h"

static const Plan *over(Optimizer *optimizer, const Plan *join, const Plan *left,
                        const Expr *condition) {
  return with_condition(optimizer, with_sides(optimizer, join, left, plan_right(join)), condition);
}

static bool shares_columns(Optimizer *optimizer, const Plan *a, const Plan *b) {
  ColumnMap columns = column_set(optimizer->scratch, a->output);
  return columns_kept(optimizer->scratch, b->output, &columns).count > 0;
}

// Whether the join needs nothing of its left side but these columns.
static bool needs_only(Optimizer *optimizer, const Plan *join, const Expr *condition,
                       ExprList columns) {
  return !condition || expr_uses_only(condition, exprs_concat(optimizer->scratch, columns,
                                                              plan_right(join)->output));
}

static bool would_broadcast(Optimizer *optimizer, const Plan *join) {
  double threshold = (double)optimizer->context->settings->broadcast_threshold;
  return join_is_closed(optimizer, join) || join->join.right_hint == HINT_BROADCAST ||
         plan_statistics(plan_right(join)).bytes <= threshold;
}

static bool computes_columns(const Plan *project) {
  LIST_EACH(named, project->exprs) {
    if (expr_unalias(named)->args.count > 0) return true;
  }
  return false;
}

static const Plan *push_past_aliases(Optimizer *optimizer, const Plan *join) {
  const Plan *node = plan_child(join), *below = plan_child(node);
  if (!exprs_are_deterministic(node->exprs) || shares_columns(optimizer, below, plan_right(join))) {
    return join;
  }
  const Expr *condition = join->condition;
  ColumnMap aliases = alias_map(optimizer->scratch, node->exprs);
  if (condition) {
    if (!can_inline(condition, &aliases)) return join;
    condition = columns_replace(optimizer->arena, condition, &aliases);
    if (expr_contains(condition, EXPR_AGGREGATE) || expr_contains(condition, EXPR_UDF)) return join;
  }
  return with_child(optimizer, node, over(optimizer, join, below, condition));
}

static const Plan *push_into_union(Optimizer *optimizer, const Plan *join) {
  const Plan *both = plan_child(join);
  if (columns_have_repeats(optimizer->scratch, both->output)) return join;
  PlanList children = {0};
  LIST_EACH(child, both->children) {
    if (shares_columns(optimizer, child, plan_right(join))) return join;
    ColumnMap own = columns_paired(optimizer->scratch, both->output, child->output);
    const Expr *condition =
        join->condition ? columns_replace(optimizer->arena, join->condition, &own) : NULL;
    LIST_PUSH(optimizer->arena, children, over(optimizer, join, child, condition));
  }
  return plan_with_children(optimizer->arena, both, children);
}

static const Plan *push_into_join(Optimizer *optimizer, const Plan *join) {
  const Plan *lower = plan_child(join);
  JoinType type = lower->join.type;
  const Plan *sides[2] = {plan_child(lower), plan_right(lower)};
  for (int side = 0; side < 2; side++) {
    bool takes = join_is_inner(type) || type == (side ? JOIN_RIGHT : JOIN_LEFT);
    if (!takes || !needs_only(optimizer, join, join->condition, sides[side]->output)) continue;
    sides[side] = over(optimizer, join, sides[side], join->condition);
    return with_sides(optimizer, lower, sides[0], sides[1]);
  }
  return join;
}

const Plan *push_semi_joins(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind != PLAN_JOIN || (plan->join.type != JOIN_SEMI && plan->join.type != JOIN_ANTI)) {
    return plan;
  }
  if (plan->condition && !expr_is_deterministic(plan->condition)) return plan;
  const Plan *left = plan_child(plan);
  switch (left->kind) {
    case PLAN_AGGREGATE:
      if (left->keys.count == 0 || !would_broadcast(optimizer, plan)) return plan;
      return push_past_aliases(optimizer, plan);
    case PLAN_PROJECT:
      if (plan->condition && computes_columns(left) && !join_is_closed(optimizer, plan))
        return plan;
      return push_past_aliases(optimizer, plan);
    case PLAN_UNION: return push_into_union(optimizer, plan);
    case PLAN_JOIN: return push_into_join(optimizer, plan);
    default: break;
  }
  ExprList passed = columns_passed_through(optimizer, left);
  if (passed.count == 0 || !needs_only(optimizer, plan, plan->condition, passed) ||
      shares_columns(optimizer, plan_child(left), plan_right(plan))) {
    return plan;
  }
  return with_child(optimizer, left, over(optimizer, plan, plan_child(left), plan->condition));
}
