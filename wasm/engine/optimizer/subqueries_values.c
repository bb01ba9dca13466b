// The subquery's aggregate is grouped by the correlated columns and left-joined to the outer plan.
// An outer row without a match must get what the aggregate gives for no rows, such as a count of 0
// and not null; whatever lies above the aggregate is therefore worked out after the join.
#include "optimizer/subqueries_values.h"

#include "aggregates/aggregates.h"
#include "functions/functions.h"
#include "functions/scalar.h"
#include "optimizer/subqueries_correlated.h"

#define ERR_TOO_MANY_ROWS \
  CONDITION("SparkRuntimeException", "SCALAR_SUBQUERY_TOO_MANY_ROWS", "21000")

static bool only_value(Call *call, const Value *args, Value *out) {
  *out = args[0];
  return args[1].i <= 1 ||
         error_raise(call->error, ERR_TOO_MANY_ROWS,
                     "More than one row returned by a subquery used as an expression.");
}

static const Function ONLY_VALUE =
    SCALAR("only_value", TRAIT_MAY_RAISE, "any, bigint -> $1?", .row = only_value);

static const Expr *call_of(const Context *context, const Function *function, ExprList args,
                           Error *error) {
  const Expr *call = expr_named_call(context->arena, function->name, args);
  if (!function->bind(context, function, call, &call, error)) return NULL;
  return expr_alias(context, call, function->name);
}

static bool keeps_single_row(const Plan *plan) {
  return plan->kind == PLAN_PROJECT || plan->kind == PLAN_FILTER || plan->kind == PLAN_ALIAS ||
         plan->kind == PLAN_SORT || plan->kind == PLAN_DISTINCT ||
         (plan->kind == PLAN_LIMIT && plan->count > 0);
}

bool plan_is_single_row(const Plan *plan) {
  while (keeps_single_row(plan)) plan = plan->children.items[0];
  return plan->kind == PLAN_AGGREGATE && !plan->keys.count;
}

const Plan *plan_as_single_row(const Context *context, const Plan *plan, Error *error) {
  Arena *arena = context->arena;
  if (plan_is_single_row(plan)) return plan;
  const Expr *first =
      call_of(context, aggregate_find("first"), exprs_range(plan->output, 0, 1), error);
  const Expr *count =
      call_of(context, aggregate_find("count"), EXPRS(arena, expr_int(arena, 1)), error);
  if (!first || !count) return NULL;
  plan = plan_over(arena, (Plan){PLAN_AGGREGATE, .exprs = EXPRS(arena, first, count)}, plan);
  const Expr *checked = call_of(context, &ONLY_VALUE, plan->output, error);
  return checked ? plan_over(arena, (Plan){PLAN_PROJECT, .exprs = EXPRS(arena, checked)}, plan)
                 : NULL;
}

// The aggregates that are never null are the counts and the collections: zero, or empty.
static const Expr *for_no_rows(const Expr *expr, void *arena) {
  if (expr->kind != EXPR_AGGREGATE) return expr;
  return expr_literal(arena, expr->type, (Value){.null = expr->nullable});
}

static bool is_null_for_no_rows(const Expr *expr) {
  if (expr->kind == EXPR_AGGREGATE) return expr->nullable;
  bool strict = expr->kind == EXPR_ALIAS || expr->kind == EXPR_CAST ||
                (expr->kind == EXPR_CALL && (expr->function->traits & TRAIT_NULL_INTOLERANT));
  LIST_EACH(arg, expr->args) {
    if (strict && is_null_for_no_rows(arg)) return true;
  }
  return false;
}

static bool join_aggregate(const Context *context, const Plan *aggregate, const Plan *outer,
                           SubqueryRow *out, Error *error) {
  Arena *arena = context->arena;
  Decorrelated inner;
  TRY(decorrelate(context, aggregate, outer, &inner, error));
  Plan marked = *inner.plan;
  bool needs_marker = false;
  LIST_EACH(item, aggregate->exprs) needs_marker |= !is_null_for_no_rows(item);
  if (needs_marker)
    LIST_PUSH(arena, marked.exprs, expr_alias(context, expr_boolean(arena, true), "alwaysTrue"));
  const Plan *right = plan_new(arena, marked);
  Plan join = {PLAN_JOIN, .resolved = true, .join = {.type = JOIN_LEFT},
               .children = PLANS(arena, outer, right),
               .condition = function_conjunction(context, inner.conditions)};
  *out = (SubqueryRow){.joined = plan_new(arena, join)};
  ExprList columns = exprs_as_nullable(arena, right->output);
  LIST_EACH(item, aggregate->exprs) {
    const Expr *value = columns.items[item_index];
    if (!is_null_for_no_rows(item)) {
      const Expr *unmatched =
          function_must_call(context, "isnull", EXPRS(arena, columns.items[columns.count - 1]));
      const Expr *empty =
          expr_from_outside(arena, expr_replace(arena, expr_unalias(item), for_no_rows, arena));
      value = function_must_call(context, "if", EXPRS(arena, unmatched, empty, value));
    }
    LIST_PUSH(arena, out->values, value);
  }
  return true;
}

bool subquery_join_row(const Context *context, const Plan *plan, const Plan *outer,
                       SubqueryRow *out, Error *error) {
  Arena *arena = context->arena;
  if (plan->kind == PLAN_AGGREGATE) return join_aggregate(context, plan, outer, out, error);
  const Plan *child = plan->children.items[0];
  TRY(subquery_join_row(context, child, outer, out, error));
  ExprList exprs = plan->kind == PLAN_FILTER ? EXPRS(arena, plan->condition) : plan->exprs,
           inlined = {0};
  LIST_EACH(expr, exprs) {
    const Expr *value = expr_substitute(arena, expr_unalias(expr), child->output, out->values);
    LIST_PUSH(arena, inlined, expr_from_outside(arena, value));
  }
  if (plan->kind == PLAN_PROJECT) out->values = inlined;
  if (plan->kind == PLAN_FILTER) {
    if (out->has_row) LIST_PUSH(arena, inlined, out->has_row);
    out->has_row = function_conjunction(context, inlined);
  }
  return true;
}
