// Merges neighbouring projections and repartitions, and removes nodes that do nothing.
#include "optimizer/rules.h"

static bool is_cheap(const Expr *expr) {
  if (expr->kind == EXPR_COLUMN || expr_is_foldable(expr)) return true;
  if (expr->kind == EXPR_UDF) return true;
  if (!expr_is_call_among(expr, " getfield getitem ")) return false;
  LIST_EACH(arg, expr->args) TRY(is_cheap(arg));
  return true;
}

// How often the expression takes a fixed field or item of the column.
static int count_extractions(const Expr *expr, int id) {
  if (expr_is_call_among(expr, " getfield getitem ") && operand(expr, 0)->kind == EXPR_COLUMN &&
      operand(expr, 1)->kind == EXPR_LITERAL) {
    return operand(expr, 0)->id == id;
  }
  int count = 0;
  LIST_EACH(arg, expr->args) count += count_extractions(arg, id);
  return count;
}

// A struct or an array that is built only to be taken apart need not be built at all.
static bool is_only_taken_apart(const Expr *named, ExprList upper, int uses) {
  TRY(expr_is_call_among(expr_unalias(named), " named_struct array "));
  LIST_EACH(expr, upper) uses -= count_extractions(expr, named->id);
  return uses == 0;
}

// Merging must neither redraw a random value nor repeat real work.
static bool can_merge(Optimizer *optimizer, ExprList upper, ExprList lower,
                      const ColumnMap *aliases) {
  if (aliases->count == 0) return true;
  ColumnMap used = columns_used(optimizer->scratch, upper);
  LIST_EACH(named, lower) {
    int uses = named->kind == EXPR_ALIAS ? column_map_uses(&used, named->id) : 0;
    if (uses == 0) continue;
    TRY(expr_is_deterministic(named));
    TRY(uses == 1 || is_cheap(expr_unalias(named)) || is_only_taken_apart(named, upper, uses));
  }
  LIST_EACH(expr, upper) TRY(expr->kind == EXPR_COLUMN || can_inline(expr, aliases));
  return true;
}

// The lower node computing the projection's results itself, or NULL when it should not.
static const Plan *merged(Optimizer *optimizer, const Plan *project, const Plan *lower) {
  ColumnMap aliases = alias_map(optimizer->scratch, lower->exprs);
  if (!can_merge(optimizer, project->exprs, lower->exprs, &aliases)) return NULL;
  return with_exprs(optimizer, lower,
                    columns_replace_named(optimizer->arena, project->exprs, &aliases));
}

static bool only_renames(const Plan *project, const Plan *lower) {
  if (lower->kind != PLAN_PROJECT || project->exprs.count != lower->exprs.count) return false;
  LIST_EACH(named, project->exprs) {
    TRY(expr_equal(named, lower->output.items[named_index]));
  }
  return true;
}

// Moves a renaming through limits, samples and plain repartitions into the projection below them.
static const Plan *rename_below(Optimizer *optimizer, const Plan *project, const Plan *plan) {
  if (only_renames(project, plan)) {
    ColumnMap aliases = alias_map(optimizer->scratch, plan->exprs);
    if (columns_have_repeats(optimizer->scratch, plan->exprs)) return NULL;
    return with_exprs(optimizer, plan,
                      columns_replace_named(optimizer->arena, project->exprs, &aliases));
  }
  bool passes = plan->kind == PLAN_LIMIT || plan->kind == PLAN_SAMPLE ||
                (plan->kind == PLAN_REPARTITION && !plan->keys.count && !plan->order.count);
  const Plan *renamed = passes ? rename_below(optimizer, project, plan_child(plan)) : NULL;
  return renamed ? with_child(optimizer, plan, renamed) : NULL;
}

const Plan *collapse_projects(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind != PLAN_PROJECT) return plan;
  const Plan *child = plan_child(plan);
  bool adjacent = child->kind == PLAN_PROJECT || child->kind == PLAN_AGGREGATE;
  const Plan *collapsed = (adjacent ? merged : rename_below)(optimizer, plan, child);
  return collapsed ? collapsed : plan;
}

static bool has_only_constant_keys(const Plan *plan) {
  LIST_EACH(key, plan->keys) TRY(expr_is_foldable(key));
  return plan->keys.count > 0;
}

const Plan *collapse_repartitions(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind != PLAN_REPARTITION) return plan;
  const Plan *child = plan_child(plan);
  if (plan->repartition.partitions == 0 && has_only_constant_keys(plan)) {
    Plan single = *plan;
    single.repartition.partitions = 1;
    return plan_new(optimizer->arena, single);
  }
  bool keyed = plan->keys.count > 0 || plan->order.count > 0;
  if (child->kind != PLAN_REPARTITION && !(keyed && child->kind == PLAN_SORT && child->global)) {
    return plan;
  }
  if (plan->repartition.shuffle || !child->repartition.shuffle) {
    return with_child(optimizer, plan, plan_child(child));
  }
  int available = child->repartition.partitions;
  if (available == 0) available = optimizer->context->settings->shuffle_partitions;
  return plan->repartition.partitions >= available ? child : plan;
}

const Plan *remove_noops(Optimizer *optimizer, const Plan *plan) {
  (void)optimizer;
  bool copies = plan->kind == PLAN_PROJECT && exprs_are_columns(plan->exprs) &&
                columns_same_ids(plan->exprs, plan_child(plan)->output);
  return copies || (plan->kind == PLAN_WINDOW && plan->exprs.count == 0) ? plan_child(plan) : plan;
}
