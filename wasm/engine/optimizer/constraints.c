// Conditions known to hold for a plan's rows: filters that follow from them, and filters that they
// make needless. That a column's type forbids null is not listed; `holds` looks at the column.
#include "optimizer/rules.h"

// Aliases can double the list at each step, so it stops growing here. Looking past only so many
// filters keeps a long chain of them from costing quadratic time.
enum { MAX_CONSTRAINTS = 128, MAX_FILTERS_SEEN = 4 };

static ExprList constraints_of(Optimizer *optimizer, const Plan *plan, int filters_seen);

static void add_all(Arena *arena, ExprList *set, ExprList more) {
  LIST_EACH(expr, more) {
    if (set->count < MAX_CONSTRAINTS) exprs_add_distinct(arena, set, expr);
  }
}

static ExprList with_replaced(Optimizer *optimizer, ExprList constraints, const Expr *except,
                              const Expr *from, const Expr *to) {
  Arena *scratch = optimizer->scratch;
  ExprList changed = {0}, sources = EXPRS(scratch, from), targets = EXPRS(scratch, to);
  LIST_EACH(constraint, constraints) {
    if (constraint == except) continue;
    const Expr *replaced = expr_replace_equal(optimizer->arena, constraint, sources, targets);
    if (replaced != constraint) LIST_PUSH(scratch, changed, replaced);
  }
  return changed;
}

static bool is_column_or_cast(const Expr *expr) {
  return (expr->kind == EXPR_CAST ? operand(expr, 0) : expr)->kind == EXPR_COLUMN;
}

// From a = b and a > 5 follows b > 5.
static void add_through_equalities(Optimizer *optimizer, ExprList *set) {
  ExprList predicates = {0};
  LIST_EACH(constraint, *set) {
    if (!expr_is_call(constraint, "isnotnull"))
      LIST_PUSH(optimizer->scratch, predicates, constraint);
  }
  LIST_EACH(equality, predicates) {
    for (int side = 0; side < 2 && expr_is_call(equality, "="); side++) {
      const Expr *from = operand(equality, side), *to = operand(equality, 1 - side);
      if (from->kind != EXPR_COLUMN || !is_column_or_cast(to)) continue;
      add_all(optimizer->scratch, set, with_replaced(optimizer, predicates, equality, from, to));
    }
  }
}

static void add_not_null(Optimizer *optimizer, ExprList *set, ExprList constraints) {
  ExprList found = {0}, tests = {0};
  LIST_EACH(constraint, constraints)
    condition_collect_not_null(optimizer->scratch, constraint, &found);
  LIST_EACH(expr, found) {
    LIST_PUSH(optimizer->scratch, tests, CALL(optimizer->context, "isnotnull", expr));
  }
  add_all(optimizer->scratch, set, tests);
}

static ExprList usable_on(Optimizer *optimizer, ExprList constraints, const Plan *plan) {
  ExprList usable = {0};
  LIST_EACH(constraint, constraints) {
    if (expr_has_columns(constraint) && expr_uses_only(constraint, plan->output) &&
        expr_is_deterministic(constraint)) {
      LIST_PUSH(optimizer->scratch, usable, constraint);
    }
  }
  return usable;
}

static ExprList through_aliases(Optimizer *optimizer, ExprList set, const Plan *plan) {
  LIST_EACH(named, plan->exprs) {
    if (named->kind != EXPR_ALIAS) continue;
    const Expr *source = operand(named, 0), *column = plan->output.items[named_index];
    if (source->kind == EXPR_LITERAL && !type_is_nested(source->type)) {
      add_all(optimizer->scratch, &set,
              EXPRS(optimizer->scratch, CALL(optimizer->context, "<=>", column, source)));
    } else if (set.count > 0 && expr_has_columns(source) && expr_is_deterministic(source)) {
      add_all(optimizer->scratch, &set, with_replaced(optimizer, set, NULL, source, column));
    }
  }
  return set;
}

static ExprList union_constraints(Optimizer *optimizer, const Plan *plan, int filters_seen) {
  Arena *scratch = optimizer->scratch;
  ExprList shared = {0};
  if (columns_have_repeats(scratch, plan->output)) return shared;
  LIST_EACH(child, plan->children) {
    ColumnMap renamed = columns_paired(scratch, child->output, plan->output);
    ExprList own = columns_replace_all(optimizer->arena,
                                       constraints_of(optimizer, child, filters_seen), &renamed);
    shared =
        child_index ? exprs_without(scratch, shared, exprs_without(scratch, shared, own)) : own;
    if (shared.count == 0) break;
  }
  return shared;
}

static ExprList join_constraints(Optimizer *optimizer, const Plan *join, int filters_seen) {
  JoinType type = join->join.type;
  if (type == JOIN_FULL) return (ExprList){0};
  ExprList set = constraints_of(optimizer, join->children.items[type == JOIN_RIGHT], filters_seen);
  if (join_is_inner(type)) {
    add_all(optimizer->scratch, &set, constraints_of(optimizer, plan_right(join), filters_seen));
  }
  if (join_is_inner(type) || (type == JOIN_SEMI && !join_is_closed(optimizer, join))) {
    add_all(optimizer->scratch, &set, conjuncts_of(optimizer->scratch, join->condition));
  }
  return set;
}

static ExprList completed(Optimizer *optimizer, ExprList stated, const Plan *plan) {
  ExprList set = stated;
  add_through_equalities(optimizer, &set);
  add_not_null(optimizer, &set, stated);
  return usable_on(optimizer, set, plan);
}

static ExprList filter_constraints(Optimizer *optimizer, const Plan *filter, ExprList below) {
  add_all(optimizer->scratch, &below, conjuncts_of(optimizer->scratch, filter->condition));
  return completed(optimizer, below, filter);
}

static ExprList constraints_of(Optimizer *optimizer, const Plan *plan, int filters_seen) {
  filters_seen += plan->kind == PLAN_FILTER;
  if (plan->children.count == 0 || plan->kind == PLAN_EXPAND || filters_seen > MAX_FILTERS_SEEN)
    return (ExprList){0};
  if (plan->kind == PLAN_UNION) return union_constraints(optimizer, plan, filters_seen);
  if (plan->kind == PLAN_JOIN)
    return completed(optimizer, join_constraints(optimizer, plan, filters_seen), plan);
  ExprList below = constraints_of(optimizer, plan_child(plan), filters_seen);
  switch (plan->kind) {
    case PLAN_FILTER: return filter_constraints(optimizer, plan, below);
    case PLAN_PROJECT:
    case PLAN_AGGREGATE: return usable_on(optimizer, through_aliases(optimizer, below, plan), plan);
    case PLAN_GENERATE: return usable_on(optimizer, below, plan);
    default: return below;
  }
}

ExprList plan_constraints(Optimizer *optimizer, const Plan *plan) {
  return constraints_of(optimizer, plan, 0);
}

static bool holds(const Plan *plan, ExprList constraints, const Expr *condition) {
  if (expr_is_call(condition, "isnotnull") && operand(condition, 0)->kind == EXPR_COLUMN) {
    int position = exprs_find_id(plan->output, operand(condition, 0)->id);
    if (position >= 0 && !plan->output.items[position]->nullable) return true;
  }
  return exprs_find(constraints, condition) >= 0 && expr_is_deterministic(condition);
}

static ExprList not_yet_known(Optimizer *optimizer, const Plan *plan, ExprList known,
                              ExprList conditions) {
  ExprList fresh = {0};
  LIST_EACH(condition, conditions) {
    if (!holds(plan, known, condition)) LIST_PUSH(optimizer->scratch, fresh, condition);
  }
  return fresh;
}

static const Plan *before_condition(Optimizer *optimizer, ExprList parts, const Plan *filter) {
  if (parts.count == 0) return filter;
  const Context *context = optimizer->context;
  return with_condition(
      optimizer, filter,
      CALL(context, "and", function_conjunction(context, parts), filter->condition));
}

static const Plan *infer_for_filter(Optimizer *optimizer, const Plan *filter) {
  const Plan *child = plan_child(filter);
  ExprList below = plan_constraints(optimizer, child);
  ExprList known =
      exprs_concat(optimizer->scratch, below, conjuncts_of(optimizer->scratch, filter->condition));
  ExprList all = filter_constraints(optimizer, filter, below);
  return before_condition(optimizer, not_yet_known(optimizer, child, known, all), filter);
}

static const Plan *infer_for_join(Optimizer *optimizer, const Plan *join) {
  JoinType type = join->join.type;
  if (type == JOIN_FULL || type == JOIN_EXISTENCE) return join;
  if (join_is_closed(optimizer, join) && join_tests_existence(type)) return join;
  Arena *scratch = optimizer->scratch;
  const Plan *sides[2] = {plan_child(join), plan_right(join)};
  ExprList known[2] = {plan_constraints(optimizer, sides[0]),
                       plan_constraints(optimizer, sides[1])};
  ExprList all = known[0];
  add_all(scratch, &all, known[1]);
  add_all(scratch, &all, conjuncts_of(scratch, join->condition));
  add_through_equalities(optimizer, &all);
  add_not_null(optimizer, &all, all);
  for (int side = 0; side < 2; side++) {
    bool keeps_all = side ? type == JOIN_RIGHT : type == JOIN_LEFT || type == JOIN_ANTI;
    if (keeps_all) continue;
    ExprList usable = usable_on(optimizer, all, sides[side]);
    sides[side] = make_filter(optimizer, not_yet_known(optimizer, sides[side], known[side], usable),
                              sides[side]);
  }
  return with_sides(optimizer, join, sides[0], sides[1]);
}

// Rows whose array or map is null or empty give nothing when it is exploded.
static const Plan *infer_for_generate(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind != PLAN_GENERATE || plan->generate.outer) return plan;
  const Expr *generator = plan->exprs.items[0];
  if (!expr_is_call_among(generator, " explode posexplode inline ")) return plan;
  const Expr *input = operand(generator, 0);
  if (input->kind != EXPR_COLUMN) return plan;
  const Context *context = optimizer->context;
  const Plan *child = plan_child(plan);
  ExprList tests =
      EXPRS(optimizer->scratch,
            CALL(context, ">", CALL(context, "size", input), expr_int(optimizer->arena, 0)),
            CALL(context, "isnotnull", input));
  tests = not_yet_known(optimizer, child, plan_constraints(optimizer, child), tests);
  return with_child(optimizer, plan, make_filter(optimizer, tests, child));
}

static const Plan *infer_for_node(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind == PLAN_FILTER) return infer_for_filter(optimizer, plan);
  return plan->kind == PLAN_JOIN ? infer_for_join(optimizer, plan) : plan;
}

const Plan *infer_filters(Optimizer *optimizer, const Plan *plan) {
  return rewrite_down(optimizer, rewrite_up(optimizer, plan, infer_for_generate), infer_for_node);
}

const Plan *prune_filters(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind != PLAN_FILTER) return plan;
  const Plan *child = plan_child(plan);
  if (is_boolean_literal(plan->condition, true)) return child;
  if (plan->condition->kind == EXPR_LITERAL) return make_empty(optimizer, plan);
  ExprList parts = conjuncts_of(optimizer->scratch, plan->condition);
  ExprList needed = not_yet_known(optimizer, child, plan_constraints(optimizer, child), parts);
  return needed.count == parts.count ? plan : make_filter(optimizer, needed, child);
}
