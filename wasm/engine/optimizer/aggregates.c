// Simplifies aggregates: their keys, their functions, and those that repeat another's work.
#include <math.h>

#include "optimizer/rules.h"

enum { DOUBLE_DIGITS = 15 };

static const char DUPLICATE_BLIND[] = " min max first last collect_set bit_and bit_or ";

const Plan *simplify_grouping(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind != PLAN_AGGREGATE) return plan;
  Arena *arena = optimizer->arena;
  Plan simpler = *plan;
  simpler.keys = (ExprList){0};
  LIST_EACH(key, plan->keys) {
    if (!expr_is_foldable(key)) exprs_add_distinct(arena, &simpler.keys, key);
  }
  if (simpler.keys.count == plan->keys.count) return plan;
  // Without any key, an empty input would give a row.
  if (simpler.keys.count == 0) simpler.keys = EXPRS(arena, expr_int(arena, 0));
  return plan_new(arena, simpler);
}

bool ignores_duplicates(Optimizer *optimizer, const Plan *aggregate) {
  ExprList calls = {0};
  collect_aggregate_calls(optimizer->scratch, aggregate->exprs, &calls);
  LIST_EACH(call, calls) TRY(call->aggregate.distinct || expr_is_call_among(call, DUPLICATE_BLIND));
  return exprs_are_deterministic(aggregate->exprs);
}

// The aggregate reading the input of the one below it, which only removes duplicates; or NULL.
static const Plan *skip_lower(Optimizer *optimizer, const Plan *upper, const Plan *lower) {
  if (!ignores_duplicates(optimizer, upper)) return NULL;
  ColumnMap used = column_map(optimizer->scratch);
  columns_add_used_by_plan(&used, upper);
  ExprList needed = columns_kept(optimizer->arena, lower->exprs, &used);
  LIST_EACH(named, needed) {
    if (!expr_is_deterministic(named) || expr_contains(named, EXPR_AGGREGATE)) return NULL;
  }
  return with_child(optimizer, upper, make_project(optimizer, needed, plan_child(lower)));
}

const Plan *remove_redundant_aggregates(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind != PLAN_AGGREGATE) return plan;
  const Plan *child = plan_child(plan);
  if (child->kind == PLAN_AGGREGATE && child->keys.count > 0) {
    const Plan *direct = skip_lower(optimizer, plan, child);
    if (direct) return direct;
  }
  if (!only_groups(plan) || !plan_is_unique_on(optimizer->scratch, child, plan->keys)) return plan;
  return make_project(optimizer, plan->exprs, child);
}

const Expr *drop_needless_distinct(Optimizer *optimizer, const Expr *expr) {
  if (expr->kind != EXPR_AGGREGATE || !expr->aggregate.distinct ||
      !expr_is_call_among(expr, DUPLICATE_BLIND)) {
    return expr;
  }
  Expr plain = *expr;
  plain.aggregate.distinct = false;
  return expr_new(optimizer->arena, plain);
}

const Expr *drop_constant_aggregate_filter(Optimizer *optimizer, const Expr *expr) {
  if (expr->kind != EXPR_AGGREGATE || !expr->aggregate.filtered ||
      !is_boolean_literal(operand(expr, expr->args.count - 1), true)) {
    return expr;
  }
  return aggregate_unfiltered(optimizer->arena, expr);
}

// The same aggregate of its decimal operand's unscaled digits.
static const Expr *over_digits(Optimizer *optimizer, const Expr *call) {
  Arena *arena = optimizer->arena;
  const Expr *digits = CALL(optimizer->context, "unscaledvalue", operand(call, 0));
  Expr narrow = *make_aggregate_call(optimizer, call->function->name, EXPRS(arena, digits), false);
  narrow.aggregate = call->aggregate;
  narrow.args = exprs_concat(arena, narrow.args, exprs_range(call->args, 1, call->args.count));
  return expr_new(arena, narrow);
}

// Sums and averages of short decimals are worked out in longs and doubles.
const Expr *narrow_decimal_aggregates(Optimizer *optimizer, const Expr *expr) {
  if (expr->kind == EXPR_WINDOW) return expr;
  if (expr->kind != EXPR_AGGREGATE)
    return simplify_args(optimizer, expr, narrow_decimal_aggregates);
  if (expr->type->id != TYPE_DECIMAL) return expr;
  const Context *context = optimizer->context;
  Arena *arena = optimizer->arena;
  const Type *type = expr->type;
  if (expr_is_call(expr, "sum") && type->precision <= DECIMAL_LONG_PRECISION) {
    return CALL(context, "makedecimal", over_digits(optimizer, expr),
                expr_int(arena, type->precision), expr_int(arena, type->scale));
  }
  if (!expr_is_call(expr, "avg") || type->precision > DOUBLE_DIGITS) return expr;
  Value unit = {.d = pow(10, operand(expr, 0)->type->scale)};
  const Expr *mean = CALL(context, "/", over_digits(optimizer, expr),
                          expr_literal(arena, type_of(TYPE_DOUBLE), unit));
  return cast_implicit(context, mean, type);
}
