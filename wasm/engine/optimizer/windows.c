// Merges and reorders windows, and limits their input when only the first ranks are wanted.
#include "optimizer/rules.h"

enum { LARGEST_GROUP_LIMIT = 1000 };

// The window right below this one, or below a projection between them, if this one could run
// first; otherwise NULL.
static const Plan *independent_lower_window(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind != PLAN_WINDOW) return NULL;
  const Plan *lower = plan_child(plan);
  if (lower->kind == PLAN_PROJECT) lower = plan_child(lower);
  if (lower->kind != PLAN_WINDOW) return NULL;
  ExprList own = plan_exprs(optimizer->scratch, plan);
  LIST_EACH(expr, own) {
    if (!expr_uses_only(expr, plan_child(lower)->output)) return NULL;
  }
  return lower;
}

// Gives `rebuilt`, which computes both windows, the columns that `plan` had.
static const Plan *restore_output(Optimizer *optimizer, const Plan *plan, const Plan *rebuilt) {
  const Plan *between = plan_child(plan);
  if (between->kind != PLAN_PROJECT) return with_output(optimizer, rebuilt, plan->output);
  Arena *arena = optimizer->arena;
  return make_project(optimizer,
                      exprs_concat(arena, between->exprs, exprs_to_columns(arena, plan->exprs)),
                      rebuilt);
}

const Plan *collapse_windows(Optimizer *optimizer, const Plan *plan) {
  const Plan *lower = independent_lower_window(optimizer, plan);
  if (!lower || !exprs_equal(plan->keys, lower->keys) || !exprs_equal(plan->order, lower->order)) {
    return plan;
  }
  ExprList both = exprs_concat(optimizer->arena, lower->exprs, plan->exprs);
  return restore_output(optimizer, plan, with_exprs(optimizer, lower, both));
}

// With the window of fewer keys first, one shuffle serves both.
const Plan *transpose_windows(Optimizer *optimizer, const Plan *plan) {
  const Plan *lower = independent_lower_window(optimizer, plan);
  if (!lower || plan->keys.count >= lower->keys.count ||
      !exprs_include_all(lower->keys, plan->keys)) {
    return plan;
  }
  const Plan *first = with_child(optimizer, plan, plan_child(lower));
  return restore_output(optimizer, plan, with_child(optimizer, lower, first));
}

static ExprList without_constants(Arena *arena, ExprList keys) {
  ExprList varying = {0};
  LIST_EACH(key, keys) {
    if (!expr_is_foldable(key)) LIST_PUSH(arena, varying, key);
  }
  return varying;
}

static const Expr *drop_constant_keys(Optimizer *optimizer, const Expr *expr) {
  if (expr->kind != EXPR_WINDOW) return simplify_args(optimizer, expr, drop_constant_keys);
  Arena *arena = optimizer->arena;
  int first_order = 1 + expr->window.partition_count;
  ExprList keys = without_constants(arena, exprs_range(expr->args, 1, first_order));
  Expr changed = *expr;
  changed.window.partition_count = keys.count;
  changed.args = exprs_concat(arena, exprs_concat(arena, exprs_range(expr->args, 0, 1), keys),
                              exprs_range(expr->args, first_order, expr->args.count));
  return expr_new(arena, changed);
}

const Plan *drop_constant_partitions(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind != PLAN_WINDOW) return plan;
  ExprList keys = without_constants(optimizer->arena, plan->keys);
  if (keys.count == plan->keys.count) return plan;
  Plan changed = *rewrite_exprs(optimizer, plan, drop_constant_keys);
  changed.keys = keys;
  return plan_new(optimizer->arena, changed);
}

// The first row of a whole, ordered partition is its row number one.
const Expr *first_as_nth_value(Optimizer *optimizer, const Expr *expr) {
  if (expr->kind != EXPR_WINDOW || !expr_is_call(operand(expr, 0), "first")) return expr;
  const Expr *first = operand(expr, 0);
  bool ordered = expr->args.count > 1 + expr->window.partition_count;
  if (!ordered || first->aggregate.filtered || expr->window.frame != FRAME_ROWS ||
      expr->window.lower.kind != BOUND_UNBOUNDED || expr->window.upper.kind == BOUND_OFFSET) {
    return expr;
  }
  Arena *arena = optimizer->arena;
  ExprList args = expr_list(arena, expr->args.items, expr->args.count);
  args.items[0] = make_aggregate_call(optimizer, "nth_value",
                                      EXPRS(arena, operand(first, 0), expr_int(arena, 1)),
                                      first->aggregate.ignore_nulls);
  return expr_with_args(arena, expr, args);
}

// Whether each result depends only on its own row and those before it.
static bool only_looks_back(const Plan *window) {
  LIST_EACH(named, window->exprs) {
    const Expr *expr = expr_unalias(named);
    TRY(expr->kind == EXPR_WINDOW && expr->window.frame == FRAME_ROWS &&
        expr->window.lower.kind == BOUND_UNBOUNDED && expr->window.upper.kind == BOUND_CURRENT &&
        !expr_is_call_among(operand(expr, 0), " percent_rank cume_dist ntile lead "));
  }
  return window->order.count > 0;
}

const Plan *push_limit_under_window(Optimizer *optimizer, const Plan *plan) {
  if (!is_limit(plan, false)) return plan;
  const Plan *upper = plan_child(plan);
  const Plan *window = upper->kind == PLAN_PROJECT ? plan_child(upper) : upper;
  if (window->kind != PLAN_WINDOW || window->keys.count > 0 || !only_looks_back(window) ||
      plan_max_rows(plan_child(window)) <= (double)plan->count) {
    return plan;
  }
  Plan sort = {.kind = PLAN_SORT, .order = window->order, .global = true};
  const Plan *first =
      make_limit(optimizer, plan->count, make_unary(optimizer, sort, plan_child(window)));
  const Plan *limited = with_child(optimizer, window, first);
  return upper == window ? limited : with_child(optimizer, upper, limited);
}

// The greatest rank that the parts of a condition let through; INT64_MAX if they set no bound.
static int64_t rank_bound(ExprList parts, int rank_id) {
  int64_t bound = INT64_MAX;
  LIST_EACH(part, parts) {
    for (int side = 0; side < 2 && is_comparison(part); side++) {
      const Expr *rank = operand(part, side), *limit = operand(part, 1 - side);
      if (rank->kind != EXPR_COLUMN || rank->id != rank_id || !is_value_literal(limit)) continue;
      const char *name = side ? comparison_mirrored(part->function->name) : part->function->name;
      if (name[0] != '>') bound = MIN(bound, limit->value.i - (strcmp(name, "<") == 0));
    }
  }
  return bound;
}

const Plan *infer_window_limits(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind != PLAN_FILTER || plan_child(plan)->kind != PLAN_WINDOW) return plan;
  const Plan *window = plan_child(plan), *input = plan_child(window);
  if (!only_looks_back(window) || input->kind == PLAN_WINDOW_LIMIT) return plan;
  ExprList parts = conjuncts_of(optimizer->scratch, plan->condition);
  const Expr *chosen = NULL;
  int64_t limit = INT64_MAX;
  bool numbers_rows = false;
  LIST_EACH(named, window->exprs) {
    const Expr *function = operand(expr_unalias(named), 0);
    if (!expr_is_call_among(function, " row_number rank dense_rank ")) continue;
    int64_t bound = rank_bound(parts, named->id);
    bool cheapest = expr_is_call(function, "row_number");
    if (bound == INT64_MAX || (cheapest == numbers_rows ? bound >= limit : numbers_rows)) continue;
    chosen = function;
    limit = bound;
    numbers_rows = cheapest;
  }
  if (limit > LARGEST_GROUP_LIMIT || plan_max_rows(input) <= (double)limit) return plan;
  if (limit <= 0) return make_empty(optimizer, plan);
  if (numbers_rows && window->keys.count == 0) {
    return with_child(optimizer, plan, make_limit(optimizer, limit, window));
  }
  Plan group_limit = {.kind = PLAN_WINDOW_LIMIT,
                      .exprs = EXPRS(optimizer->arena, chosen),
                      .keys = window->keys,
                      .order = window->order,
                      .count = limit};
  return with_child(optimizer, plan,
                    with_child(optimizer, window, make_unary(optimizer, group_limit, input)));
}
