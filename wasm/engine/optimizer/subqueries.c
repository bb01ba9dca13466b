// Finds the subqueries of each operator, and joins them to its input.
#include "optimizer/subqueries.h"

#include "eval/eval.h"
#include "functions/functions.h"
#include "optimizer/subqueries_correlated.h"
#include "optimizer/subqueries_values.h"

typedef struct {
  const Context *context;
  Error *error;
  const Plan *input;  // grows by a join for each subquery
  IntList ids;        // of the subqueries met so far, since a grouping key repeats its item
  ExprList replacements;
} Rewrite;

static bool is_test(const Expr *expr) {
  return expr->kind == EXPR_SUBQUERY && expr->subquery.kind != SUBQUERY_SCALAR;
}

static bool is_correlated(const Expr *subquery) {
  return subquery->args.count > subquery->subquery.value_count;
}

static bool needs_rewriting(const Expr *expr) {
  if (is_test(expr) || (expr->kind == EXPR_SUBQUERY && is_correlated(expr))) return true;
  LIST_EACH(arg, expr->args) {
    if (needs_rewriting(arg)) return true;
  }
  return false;
}

// Whether an IN or EXISTS is decided by finding a matching row with a join.
static bool is_join_test(const Expr *expr) {
  if (!is_test(expr)) return false;
  return is_correlated(expr) ? !plan_is_single_row(expr->subquery.plan)
                             : expr->subquery.kind == SUBQUERY_IN;
}

static const Expr *replace_subqueries(const Expr *expr, void *state);

// One comparison for each value of an IN. For NOT IN, a null counts as a possible match.
static bool compare_values(Rewrite *rewrite, const Expr *test, ExprList columns, bool negated,
                           ExprList *parts) {
  const Context *context = rewrite->context;
  Arena *arena = context->arena;
  for (int i = 0; i < test->subquery.value_count; i++) {
    const Expr *value = replace_subqueries(test->args.items[i], rewrite);
    TRY(value);
    const Expr *equal = function_must_call(context, "=", EXPRS(arena, value, columns.items[i]));
    if (negated) {
      const Expr *unknown = function_must_call(context, "isnull", EXPRS(arena, equal));
      equal = function_must_call(context, "or", EXPRS(arena, equal, unknown));
    }
    LIST_PUSH(arena, *parts, equal);
  }
  return true;
}

static bool join_test(Rewrite *rewrite, const Expr *test, bool negated, Plan join) {
  const Context *context = rewrite->context;
  const Plan *plan = subqueries_to_joins(context, test->subquery.plan, rewrite->error);
  ExprList parts = {0};
  Decorrelated inner;
  TRY(plan && compare_values(rewrite, test, plan->output, negated, &parts));
  TRY(decorrelate(context, plan, rewrite->input, &inner, rewrite->error));
  join.resolved = join.join.from_subquery = true;
  join.condition =
      function_conjunction(context, exprs_concat(context->arena, parts, inner.conditions));
  join.children = PLANS(context->arena, rewrite->input, inner.plan);
  rewrite->input = plan_new(context->arena, join);
  return true;
}

static const Expr *existence_column(Rewrite *rewrite, const Expr *test, bool negated) {
  const Expr *exists = expr_column(rewrite->context, "exists", type_of(TYPE_BOOLEAN), false);
  Plan join = {PLAN_JOIN, .join = {.type = JOIN_EXISTENCE, .exists = exists}};
  return join_test(rewrite, test, negated, join) ? exists : NULL;
}

// An uncorrelated EXISTS asks whether its first row, as a scalar subquery, is there.
static const Expr *has_first_row(const Context *context, const Expr *exists) {
  Arena *arena = context->arena;
  const Expr *one = expr_alias(context, expr_int(arena, 1), "col");
  const Plan *plan =
      plan_over(arena, (Plan){PLAN_PROJECT, .exprs = EXPRS(arena, one)}, exists->subquery.plan);
  plan = plan_over(arena, (Plan){PLAN_LIMIT, .count = 1}, plan);
  plan = plan_over(arena, (Plan){PLAN_LIMIT, .count = 1, .global = true}, plan);
  Expr scalar = {EXPR_SUBQUERY, one->type, true, .id = exists->id, .subquery = {.plan = plan}};
  return function_must_call(context, "isnotnull", EXPRS(arena, expr_new(arena, scalar)));
}

static const Expr *single_row_result(Rewrite *rewrite, const Expr *subquery) {
  const Context *context = rewrite->context;
  Arena *arena = context->arena;
  const Plan *plan = subqueries_to_joins(context, subquery->subquery.plan, rewrite->error);
  if (plan && is_test(subquery) && !plan_is_single_row(plan)) {
    error_unsupported(rewrite->error, "a subquery above the aggregate of a correlated subquery");
    return NULL;
  }
  SubqueryRow row;
  if (!plan || !(plan = plan_as_single_row(context, plan, rewrite->error))) return NULL;
  if (!subquery_join_row(context, plan, rewrite->input, &row, rewrite->error)) return NULL;
  rewrite->input = row.joined;

  const Expr *result = row.values.items[0], *otherwise = expr_null(arena, subquery->type);
  if (is_test(subquery)) {
    ExprList parts = {0};
    if (!compare_values(rewrite, subquery, row.values, false, &parts)) return NULL;
    result = function_conjunction(context, parts) ?: expr_boolean(arena, true);
    otherwise = expr_boolean(arena, false);
  }
  return row.has_row
             ? function_must_call(context, "if", EXPRS(arena, row.has_row, result, otherwise))
             : result;
}

static const Expr *replace_subqueries(const Expr *expr, void *state) {
  Rewrite *rewrite = state;
  const Context *context = rewrite->context;
  Arena *arena = context->arena;
  if (!needs_rewriting(expr)) return expr;
  bool negated = expr_is_call(expr, "not") && is_join_test(expr->args.items[0]);
  const Expr *subquery = negated ? expr->args.items[0] : expr;
  if (subquery->kind != EXPR_SUBQUERY)
    return expr_map_args(arena, expr, replace_subqueries, rewrite);
  if (!expr_uses_only(subquery, rewrite->input->output)) return expr;
  int id = negated ? -subquery->id : subquery->id;
  LIST_EACH(known, rewrite->ids) {
    if (known == id) return rewrite->replacements.items[known_index];
  }
  const Expr *result = is_join_test(subquery)    ? existence_column(rewrite, subquery, negated)
                       : is_correlated(subquery) ? single_row_result(rewrite, subquery)
                                                 : has_first_row(context, subquery);
  if (!result) return NULL;
  if (negated) result = function_must_call(context, "not", EXPRS(arena, result));
  LIST_PUSH(arena, rewrite->ids, id);
  LIST_PUSH(arena, rewrite->replacements, result);
  return result;
}

// The plain conditions go first; each test that stands alone is a semi or an anti join.
static const Plan *rewrite_filter(Rewrite *rewrite, const Expr *condition) {
  const Context *context = rewrite->context;
  Arena *arena = context->arena;
  ExprList parts = {0}, plain = {0};
  expr_collect_conjuncts(arena, condition, &parts);
  LIST_EACH(part, parts) {
    if (!needs_rewriting(part)) LIST_PUSH(arena, plain, part);
  }
  Plan filter = {PLAN_FILTER, .condition = function_conjunction(context, plain)};
  if (plain.count) rewrite->input = plan_over(arena, filter, rewrite->input);
  LIST_EACH(part, parts) {
    bool negated = expr_is_call(part, "not");
    const Expr *test = negated ? part->args.items[0] : part;
    if (is_join_test(test)) {
      Plan join = {PLAN_JOIN, .join = {.type = negated ? JOIN_ANTI : JOIN_SEMI}};
      if (!join_test(rewrite, test, negated, join)) return NULL;
    } else if (needs_rewriting(part)) {
      if (!(filter.condition = replace_subqueries(part, rewrite))) return NULL;
      rewrite->input = plan_over(arena, filter, rewrite->input);
    }
  }
  return rewrite->input;
}

static bool is_grouped(const Expr *expr, ExprList keys) {
  if (expr->kind == EXPR_AGGREGATE || exprs_find(keys, expr) >= 0) return true;
  LIST_EACH(arg, expr->args) TRY(is_grouped(arg, keys));
  return expr->kind != EXPR_COLUMN;
}

// Each subquery of the condition is joined to the side whose columns it uses.
static const Plan *rewrite_outer_join(Rewrite *rewrite, const Plan *plan) {
  Arena *arena = rewrite->context->arena;
  Plan join = *plan;
  join.children = (PlanList){0};
  LIST_EACH(side, plan->children) {
    rewrite->input = side;
    if (!(join.condition = replace_subqueries(join.condition, rewrite))) return NULL;
    LIST_PUSH(arena, join.children, rewrite->input);
  }
  if (!needs_rewriting(join.condition)) return plan_new(arena, join);
  error_unsupported(rewrite->error, "a subquery that uses both sides of an outer join");
  return NULL;
}

static const Plan *rewrite_operator(Rewrite *rewrite, const Plan *plan) {
  Arena *arena = rewrite->context->arena;
  rewrite->input = plan->children.items[0];
  if (plan->kind == PLAN_FILTER) return rewrite_filter(rewrite, plan->condition);
  if (plan->kind == PLAN_JOIN && (plan->join.type == JOIN_INNER || plan->join.type == JOIN_CROSS)) {
    Plan join = *plan;
    join.condition = NULL;
    rewrite->input = plan_new(arena, join);
    return rewrite_filter(rewrite, plan->condition);
  }
  if (plan->kind == PLAN_JOIN) return rewrite_outer_join(rewrite, plan);
  if (!(plan = plan_map_exprs(arena, plan, replace_subqueries, rewrite))) return NULL;
  LIST_EACH(item, plan->exprs) {
    if (plan->kind != PLAN_AGGREGATE || is_grouped(item, plan->keys)) continue;
    error_unsupported(rewrite->error, "this subquery beside an aggregate function");
    return NULL;
  }
  return plan_with_children(arena, plan, PLANS(arena, rewrite->input));
}

static const Plan *rewrite_node(const Plan *plan, void *state) {
  Rewrite rewrite = *(const Rewrite *)state;
  Arena *arena = rewrite.context->arena;
  ExprList exprs = plan_exprs(arena, plan);
  bool needed = false;
  LIST_EACH(expr, exprs) needed |= needs_rewriting(expr);
  if (!needed) return plan;
  const Plan *result = rewrite_operator(&rewrite, plan);
  if (!result || result->output.count == plan->output.count) return result;
  return plan_over(arena, (Plan){PLAN_PROJECT, .exprs = plan->output}, result);
}

static bool is_constant_null(Arena *arena, const Expr *expr) {
  Value value;
  Error ignored;
  if (expr_is_foldable(expr)) return eval_constant(arena, expr, &value, &ignored) && value.null;
  TRY(expr->kind == EXPR_CAST ||
      (expr->kind == EXPR_CALL && (expr->function->traits & TRAIT_NULL_INTOLERANT)));
  LIST_EACH(arg, expr->args) {
    if (is_constant_null(arena, arg)) return true;
  }
  return false;
}

// Outside ANSI mode, a constant null IN a subquery is null even when the subquery has no rows.
static const Expr *fold_null_test(const Expr *expr, void *arena) {
  bool folds = is_test(expr) && expr->subquery.value_count == 1 &&
               is_constant_null(arena, expr->args.items[0]);
  return folds ? expr_null(arena, expr->type) : expr;
}

static const Expr *fold_null_tests(const Expr *expr, void *arena) {
  return expr_replace(arena, expr, fold_null_test, arena);
}

static const Plan *fold_and_rewrite(const Plan *plan, void *state) {
  const Context *context = ((Rewrite *)state)->context;
  if (!context->settings->ansi)
    plan = plan_map_exprs(context->arena, plan, fold_null_tests, context->arena);
  return rewrite_node(plan, state);
}

const Plan *subqueries_to_joins(const Context *context, const Plan *plan, Error *error) {
  return plan_rewrite_up(context->arena, plan, fold_and_rewrite,
                         &(Rewrite){.context = context, .error = error});
}
