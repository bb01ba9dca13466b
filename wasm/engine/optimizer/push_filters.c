// Moves filters towards the sources, so that rows are dropped as early as they can be.
#include "optimizer/rules.h"

static bool may_raise(const Expr *expr) {
  if (has_trait(expr, TRAIT_MAY_RAISE)) return true;
  LIST_EACH(arg, expr->args) {
    if (may_raise(arg)) return true;
  }
  return false;
}

static bool is_movable(const Expr *condition) {
  return expr_is_deterministic(condition) && !may_raise(condition);
}

typedef struct {
  ExprList moved, staying;
} Split;

// Moves the parts that use only `columns`; those that cannot move at all stay last.
static Split split_by_columns(Optimizer *optimizer, ExprList parts, ExprList columns) {
  Arena *scratch = optimizer->scratch;
  Split split = {0};
  ExprList fixed = {0};
  LIST_EACH(part, parts) {
    ExprList *group = !is_movable(part)               ? &fixed
                      : expr_uses_only(part, columns) ? &split.moved
                                                      : &split.staying;
    LIST_PUSH(scratch, *group, part);
  }
  split.staying = exprs_concat(scratch, split.staying, fixed);
  return split;
}

static ExprList parts_of(Optimizer *optimizer, const Plan *plan) {
  return conjuncts_of(optimizer->scratch, plan->condition);
}

static const Plan *combine_filters(Optimizer *optimizer, const Plan *upper) {
  const Plan *lower = plan_child(upper);
  if (!expr_is_deterministic(lower->condition)) return upper;
  Arena *scratch = optimizer->scratch;
  Split split = split_by_columns(optimizer, parts_of(optimizer, upper), lower->output);
  if (split.moved.count == 0) return upper;
  ExprList added =
      exprs_without(scratch, exprs_distinct(scratch, split.moved), parts_of(optimizer, lower));
  if (added.count > 0) {
    const Context *context = optimizer->context;
    const Expr *both = CALL(context, "and", lower->condition, function_conjunction(context, added));
    if (both->depth > MAX_REWRITTEN_DEPTH) return upper;
    lower = with_condition(optimizer, lower, both);
  }
  return make_filter(optimizer, split.staying, lower);
}

static const Plan *push_past_project(Optimizer *optimizer, const Plan *filter) {
  const Plan *project = plan_child(filter);
  ColumnMap aliases = alias_map(optimizer->scratch, project->exprs);
  if (!exprs_are_deterministic(project->exprs) || !can_inline(filter->condition, &aliases)) {
    return filter;
  }
  const Expr *condition = columns_replace(optimizer->arena, filter->condition, &aliases);
  return with_child(
      optimizer, project,
      make_filter(optimizer, EXPRS(optimizer->scratch, condition), plan_child(project)));
}

static const Plan *push_split(Optimizer *optimizer, const Plan *filter, Split split) {
  if (split.moved.count == 0) return filter;
  const Plan *node = plan_child(filter);
  node = with_child(optimizer, node, make_filter(optimizer, split.moved, plan_child(node)));
  return make_filter(optimizer, split.staying, node);
}

static const Plan *push_past_aggregate(Optimizer *optimizer, const Plan *filter) {
  const Plan *aggregate = plan_child(filter);
  if (aggregate->keys.count == 0 || !exprs_are_deterministic(aggregate->exprs)) return filter;
  ColumnMap aliases = alias_map(optimizer->scratch, aggregate->exprs);
  ExprList parts = parts_of(optimizer, filter);
  Split split = {0};
  LIST_EACH(part, parts) {
    const Expr *below = columns_replace(optimizer->arena, part, &aliases);
    if (is_movable(part) && expr_has_columns(part) && !expr_contains(below, EXPR_AGGREGATE)) {
      LIST_PUSH(optimizer->scratch, split.moved, below);
    } else {
      LIST_PUSH(optimizer->scratch, split.staying, part);
    }
  }
  return push_split(optimizer, filter, split);
}

static const Plan *push_into_union(Optimizer *optimizer, const Plan *filter) {
  const Plan *both = plan_child(filter);
  Split split = split_by_columns(optimizer, parts_of(optimizer, filter), both->output);
  if (split.moved.count == 0 || columns_have_repeats(optimizer->scratch, both->output))
    return filter;
  PlanList children = {0};
  LIST_EACH(child, both->children) {
    ColumnMap own = columns_paired(optimizer->scratch, both->output, child->output);
    ExprList parts = columns_replace_all(optimizer->arena, split.moved, &own);
    LIST_PUSH(optimizer->arena, children, make_filter(optimizer, parts, child));
  }
  return make_filter(optimizer, split.staying,
                     plan_with_children(optimizer->arena, both, children));
}

ExprList columns_passed_through(Optimizer *optimizer, const Plan *plan) {
  switch (plan->kind) {
    case PLAN_WINDOW: return exprs_are_columns(plan->keys) ? plan->keys : (ExprList){0};
    case PLAN_SORT:
    case PLAN_REPARTITION:
    case PLAN_GENERATE:
    case PLAN_PYTHON:
    case PLAN_EXPAND:
      if (!exprs_are_deterministic(plan_exprs(optimizer->scratch, plan))) break;
      return plan_child(plan)->output;
    default: break;
  }
  return (ExprList){0};
}

const Plan *push_filters_past_unary(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind != PLAN_FILTER) return plan;
  const Plan *child = plan_child(plan);
  if (child->kind == PLAN_PROJECT) return push_past_project(optimizer, plan);
  if (child->kind == PLAN_AGGREGATE) return push_past_aggregate(optimizer, plan);
  if (child->kind == PLAN_UNION) return push_into_union(optimizer, plan);
  ExprList passed = columns_passed_through(optimizer, child);
  if (passed.count == 0) return plan;
  return push_split(optimizer, plan,
                    split_by_columns(optimizer, parts_of(optimizer, plan), passed));
}

bool can_test_in_join(const Expr *condition) {
  return expr_is_deterministic(condition) && !expr_contains(condition, EXPR_UDF);
}

// Moves each part to the side whose columns it uses, if that side `takes` any. Returns the join
// over its filtered sides, and leaves the other parts in `parts`.
static const Plan *filter_sides(Optimizer *optimizer, const Plan *join, ExprList *parts,
                                const bool takes[2]) {
  const Plan *sides[2] = {plan_child(join), plan_right(join)};
  ExprList common = *parts, refused = {0};
  for (int side = 0; side < 2; side++) {
    Split split = split_by_columns(optimizer, common, sides[side]->output);
    common = split.staying;
    if (takes[side]) {
      sides[side] = make_filter(optimizer, split.moved, sides[side]);
    } else {
      refused = split.moved;
    }
  }
  *parts = exprs_concat(optimizer->scratch, refused, common);
  return with_sides(optimizer, join, sides[0], sides[1]);
}

static const Plan *push_filter_into_join(Optimizer *optimizer, const Plan *filter) {
  Arena *scratch = optimizer->scratch;
  const Plan *join = plan_child(filter);
  JoinType type = join->join.type;
  bool inner = join_is_inner(type);
  ExprList parts = parts_of(optimizer, filter), staying = {0}, joined = {0};
  join = filter_sides(optimizer, join, &parts,
                      (bool[]){type != JOIN_RIGHT, inner || type == JOIN_RIGHT});
  LIST_EACH(part, parts) {
    ExprList *group = inner && can_test_in_join(part) && !may_raise(part) ? &joined : &staying;
    LIST_PUSH(scratch, *group, part);
  }
  if (joined.count > 0) {
    if (join->condition) LIST_PUSH(scratch, joined, join->condition);
    join = with_condition(optimizer, join, function_conjunction(optimizer->context, joined));
  }
  return join == plan_child(filter) ? filter : make_filter(optimizer, staying, join);
}

// A side whose rows are all kept cannot be filtered by the join's own condition.
static bool condition_filters_side(JoinType type, int side) {
  if (join_is_inner(type) || type == JOIN_SEMI) return true;
  return type != JOIN_FULL && (type == JOIN_RIGHT) == (side == 0);
}

static const Plan *push_join_condition(Optimizer *optimizer, const Plan *join) {
  JoinType type = join->join.type;
  ExprList all = parts_of(optimizer, join), parts = all;
  const Plan *pushed =
      filter_sides(optimizer, join, &parts,
                   (bool[]){condition_filters_side(type, 0), condition_filters_side(type, 1)});
  bool left_nested = all.count < 2 || operand(join->condition, 1) == all.items[all.count - 1];
  if (pushed == join && left_nested && exprs_equal(all, parts)) return join;
  return with_condition(optimizer, pushed, function_conjunction(optimizer->context, parts));
}

const Plan *push_filters_into_joins(Optimizer *optimizer, const Plan *plan) {
  const Plan *join = plan->kind == PLAN_FILTER ? plan_child(plan) : plan;
  if (join->kind != PLAN_JOIN || join->join.type == JOIN_FULL) return plan;
  if (plan != join) return push_filter_into_join(optimizer, plan);
  return join_is_closed(optimizer, join) ? plan : push_join_condition(optimizer, plan);
}

const Plan *push_filters(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind == PLAN_FILTER && plan_child(plan)->kind == PLAN_FILTER) {
    return combine_filters(optimizer, plan);
  }
  const Plan *pushed = push_filters_past_unary(optimizer, plan);
  return pushed != plan ? pushed : push_filters_into_joins(optimizer, plan);
}

// From (a = 1 AND x = 2) OR (a = 3 AND x = 4) follows a = 1 OR a = 3 for the side that has a.
const Plan *push_weaker_filters(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind != PLAN_JOIN || join_is_closed(optimizer, plan)) return plan;
  const Plan *sides[2] = {plan_child(plan), plan_right(plan)};
  ExprList parts = parts_of(optimizer, plan);
  for (int side = 0; side < 2; side++) {
    if (!condition_filters_side(plan->join.type, side)) continue;
    ExprList weaker = {0};
    LIST_EACH(part, parts) {
      const Expr *within = condition_within(optimizer->context, part, sides[side]->output);
      if (within && expr_has_columns(within) && is_movable(part)) {
        LIST_PUSH(optimizer->scratch, weaker, within);
      }
    }
    sides[side] = make_filter(optimizer, weaker, sides[side]);
  }
  return with_sides(optimizer, plan, sides[0], sides[1]);
}
