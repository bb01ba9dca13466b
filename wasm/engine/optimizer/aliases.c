// Keeps column references tidy: drops aliases that rename nothing, and refreshes nullability.
#include "optimizer/rules.h"

// The columns whose ids must not appear anew: a chain of the outputs of other sides of joins.
typedef struct Reserved {
  ExprList columns;
  const struct Reserved *outer;
} Reserved;

static bool is_reserved(const Reserved *reserved, int id) {
  for (; reserved; reserved = reserved->outer) {
    if (exprs_find_id(reserved->columns, id) >= 0) return true;
  }
  return false;
}

static bool is_redundant(const Expr *named, const Reserved *reserved) {
  if (named->kind != EXPR_ALIAS) return false;
  const Expr *column = operand(named, 0);
  return column->kind == EXPR_COLUMN && strcmp(column->name, named->name) == 0 &&
         !is_reserved(reserved, column->id) && !is_reserved(reserved, named->id);
}

// A union tells its columns apart by its first child's ids, so there each must stay its own.
static const Plan *drop_aliases(Optimizer *optimizer, const Plan *plan, const Reserved *reserved,
                                bool names_union) {
  ExprList exprs = plan->exprs;
  LIST_EACH(named, plan->exprs) {
    if (!is_redundant(named, reserved)) continue;
    const Expr *column = operand(named, 0);
    if (names_union && exprs_find_id(exprs, column->id) >= 0) continue;
    if (exprs.items == plan->exprs.items)
      exprs = expr_list(optimizer->arena, exprs.items, exprs.count);
    exprs.items[named_index] = column;
  }
  return exprs.items == plan->exprs.items ? plan : with_exprs(optimizer, plan, exprs);
}

static const Plan *without_aliases(Optimizer *optimizer, const Plan *plan, const Reserved *reserved,
                                   bool names_union) {
  PlanList children = plan->children;
  LIST_EACH(child, plan->children) {
    Reserved other = {.outer = reserved};
    if (plan->kind == PLAN_JOIN) other.columns = children.items[1 - child_index]->output;
    // An Expand's own columns stand for its input's only where they share an id.
    if (plan->kind == PLAN_EXPAND) other.columns = plan->output;
    const Plan *cleaned =
        without_aliases(optimizer, child, other.columns.count ? &other : reserved,
                        names_union || (plan->kind == PLAN_UNION && !child_index));
    if (cleaned == child) continue;
    children = plan_list(optimizer->arena, children.items, children.count);
    children.items[child_index] = cleaned;
  }
  if (children.items != plan->children.items)
    plan = with_renamed_children(optimizer, plan, children);
  bool names_columns = plan->kind == PLAN_PROJECT || plan->kind == PLAN_AGGREGATE;
  return names_columns ? drop_aliases(optimizer, plan, reserved, names_union) : plan;
}

const Plan *remove_redundant_aliases(Optimizer *optimizer, const Plan *plan) {
  Reserved result = {.columns = plan->output};
  return without_aliases(optimizer, plan, optimizer->in_subquery ? &result : NULL, false);
}

typedef struct {
  Optimizer *optimizer;
  ColumnMap inputs;
} Refreshing;

static const Expr *refresh(const Expr *expr, void *state) {
  Refreshing *refreshing = state;
  Optimizer *optimizer = refreshing->optimizer;
  if (expr->kind == EXPR_COLUMN) {
    const Expr *input = column_map_get(&refreshing->inputs, expr->id);
    return input ? column_with_nullable(optimizer->arena, expr, input->nullable) : expr;
  }
  const Expr *refreshed = expr_map_args(optimizer->arena, expr, refresh, state);
  bool derives = refreshed != expr && (expr->kind == EXPR_CALL || expr->kind == EXPR_CAST);
  return derives ? function_update_nullable(optimizer->context, refreshed) : refreshed;
}

const Plan *update_nullability(Optimizer *optimizer, const Plan *plan) {
  if (plan->children.count == 0 || plan->kind == PLAN_UNION || plan->kind == PLAN_LIMIT)
    return plan;
  ExprList inputs = plan_child(plan)->output;
  if (plan->kind == PLAN_JOIN) {
    inputs = exprs_concat(optimizer->scratch, inputs, plan_right(plan)->output);
  }
  Refreshing refreshing = {optimizer, column_set(optimizer->scratch, inputs)};
  return plan_map_exprs(optimizer->arena, plan, refresh, &refreshing);
}
