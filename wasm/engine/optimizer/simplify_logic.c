// Simplifies AND, OR, NOT and comparisons, keeping to three-valued logic.
#include "optimizer/rules.h"

static const char *opposite_connective(const Expr *expr) {
  return expr_is_call(expr, "and") ? "or" : "and";
}

static bool is_negation_of(const Expr *a, const Expr *b) {
  return (expr_is_call(a, "not") && expr_equal(operand(a, 0), b)) ||
         (expr_is_call(b, "not") && expr_equal(operand(b, 0), a));
}

// (a OR b) AND (a OR c) becomes a OR (b AND c), and likewise with AND and OR swapped.
static const Expr *factor_out(Optimizer *optimizer, const Expr *expr) {
  const Context *context = optimizer->context;
  Arena *scratch = optimizer->scratch;
  const char *name = expr->function->name, *inner = opposite_connective(expr);
  ExprList left = operands_of(scratch, operand(expr, 0), inner);
  ExprList right = operands_of(scratch, operand(expr, 1), inner);
  ExprList left_only = exprs_without(scratch, left, right);
  if (left_only.count == left.count) {
    ExprList all = operands_of(scratch, expr, name);
    ExprList last = operands_of(scratch, operand(expr, 1), name);
    ExprList earlier = exprs_range(all, 0, all.count - last.count);
    ExprList fresh = exprs_without(scratch, last, earlier);
    if (fresh.count == last.count) return expr;
    return operands_balanced(context, exprs_concat(scratch, earlier, fresh), name);
  }
  ExprList common = exprs_without(scratch, left, left_only);
  ExprList right_only = exprs_without(scratch, right, common);
  if (left_only.count > 0 && right_only.count > 0) {
    LIST_PUSH(scratch, common,
              CALL(context, name, operands_joined(context, left_only, inner),
                   operands_joined(context, right_only, inner)));
  }
  return operands_joined(context, common, inner);
}

static const Expr *simplify_connective(Optimizer *optimizer, const Expr *expr) {
  const Context *context = optimizer->context;
  bool is_and = expr_is_call(expr, "and");
  for (int side = 0; side < 2; side++) {
    if (is_boolean_literal(operand(expr, side), is_and)) return operand(expr, 1 - side);
    if (is_boolean_literal(operand(expr, side), !is_and)) return operand(expr, side);
  }
  const Expr *left = operand(expr, 0), *right = operand(expr, 1);
  if (is_negation_of(left, right) && expr_is_deterministic(left)) {
    const Expr *tested = expr_is_call(left, "not") ? right : left;
    return CALL(context, "if", CALL(context, "isnull", tested),
                expr_null(optimizer->arena, expr->type), expr_boolean(optimizer->arena, !is_and));
  }
  // a AND (NOT a OR b) becomes a AND b.
  for (int side = 0; side < 2; side++) {
    const Expr *plain = operand(expr, side), *pair = operand(expr, 1 - side);
    if (plain->nullable || !expr_is_call(pair, opposite_connective(expr))) continue;
    for (int i = 0; i < 2; i++) {
      if (!is_negation_of(plain, operand(pair, i)) || !expr_is_deterministic(plain)) continue;
      const Expr *other = operand(pair, 1 - i);
      return CALL(context, expr->function->name, side ? other : plain, side ? plain : other);
    }
  }
  return factor_out(optimizer, expr);
}

static const Expr *simplify_not(Optimizer *optimizer, const Expr *expr) {
  static const char *const OPPOSITES[] = {"<", ">=", ">", "<=", "isnull", "isnotnull"};
  const Context *context = optimizer->context;
  const Expr *inner = operand(expr, 0);
  if (is_value_literal(inner)) return expr_boolean(optimizer->arena, !inner->value.i);
  if (expr_is_call(inner, "not")) return operand(inner, 0);
  if (is_connective(inner)) {
    return CALL(context, opposite_connective(inner), CALL(context, "not", operand(inner, 0)),
                CALL(context, "not", operand(inner, 1)));
  }
  for (int i = 0; i < COUNT_OF(OPPOSITES); i++) {
    if (expr_is_call(inner, OPPOSITES[i])) {
      return function_must_call(context, OPPOSITES[i ^ 1], inner->args);
    }
  }
  return expr;
}

const Expr *simplify_booleans(Optimizer *optimizer, const Expr *expr) {
  if (expr->kind != EXPR_CALL || expr->type->id != TYPE_BOOLEAN) return expr;
  if (is_connective(expr)) return simplify_connective(optimizer, expr);
  return expr_is_call(expr, "not") ? simplify_not(optimizer, expr) : expr;
}

typedef struct {
  Optimizer *optimizer;
  ExprList tested;  // known not to be null
} Comparing;

static const Expr *simplify_comparison(const Expr *expr, void *state) {
  if (!is_comparison(expr)) return expr;
  Comparing *comparing = state;
  Optimizer *optimizer = comparing->optimizer;
  const Expr *left = operand(expr, 0), *right = operand(expr, 1);
  bool null_safe = expr_is_call(expr, "<=>");
  if (expr_equal(left, right) && expr_is_deterministic(left) &&
      (null_safe || !left->nullable || exprs_find(comparing->tested, left) >= 0)) {
    return expr_boolean(optimizer->arena, !expr_is_call_among(expr, " < > "));
  }
  if (left->type->id != TYPE_BOOLEAN || !(null_safe || expr_is_call(expr, "="))) return expr;
  for (int side = 0; side < 2; side++) {
    const Expr *flag = operand(expr, 1 - side), *other = operand(expr, side);
    if (!is_value_literal(flag) || (null_safe && other->nullable)) continue;
    return flag->value.i ? other : CALL(optimizer->context, "not", other);
  }
  return expr;
}

static const Expr *simplify_comparisons_in(const Expr *expr, void *state) {
  if (expr->args.count == 0) return expr;
  return expr_rewrite_up(((Comparing *)state)->optimizer->arena, expr, simplify_comparison, state);
}

// Decides a = a, and drops "= true".
const Plan *simplify_self_comparisons(Optimizer *optimizer, const Plan *plan) {
  Comparing comparing = {.optimizer = optimizer};
  if (plan->kind == PLAN_FILTER) {
    ExprList parts = conjuncts_of(optimizer->scratch, plan->condition);
    LIST_EACH(part, parts) {
      if (!expr_is_call(part, "isnotnull")) continue;
      LIST_PUSH(optimizer->scratch, comparing.tested, operand(part, 0));
    }
  }
  return plan_map_exprs(optimizer->arena, plan, simplify_comparisons_in, &comparing);
}

// Whether operand `index` of an `if` or a `case` is a condition rather than a result.
static bool is_branch_condition(const Expr *call, int index) {
  return expr_is_call(call, "if") ? index == 0 : index % 2 == 0 && index + 1 < call->args.count;
}

static bool is_not_in_with_null(const Expr *condition) {
  TRY(expr_is_call(condition, "not") && expr_is_call_among(operand(condition, 0), " in inset "));
  LIST_EACH(arg, operand(condition, 0)->args) {
    if (is_null_literal(arg)) return true;
  }
  return false;
}

static const Expr *nulls_as_false(Optimizer *optimizer, const Expr *condition) {
  Arena *arena = optimizer->arena;
  if (is_null_literal(condition) || is_not_in_with_null(condition))
    return expr_boolean(arena, false);
  if (!expr_is_call_among(condition, " and or if case ")) return condition;
  ExprList args = {0};
  LIST_EACH(arg, condition->args)
    LIST_PUSH(optimizer->scratch, args, nulls_as_false(optimizer, arg));
  if (expr_is_call(condition, "case") && args.count % 2 == 0) {
    LIST_PUSH(optimizer->scratch, args, expr_boolean(arena, false));
  }
  if (exprs_equal(args, condition->args)) return condition;
  return function_must_call(optimizer->context, condition->function->name,
                            expr_list(arena, args.items, args.count));
}

static const Expr *branch_nulls_as_false(Optimizer *optimizer, const Expr *expr) {
  if (!expr_is_call_among(expr, " if case ")) return expr;
  ExprList args = expr_list(optimizer->scratch, expr->args.items, expr->args.count);
  LIST_EACH(arg, expr->args) {
    if (is_branch_condition(expr, arg_index))
      args.items[arg_index] = nulls_as_false(optimizer, arg);
  }
  if (exprs_equal(args, expr->args)) return expr;
  return expr_with_args(optimizer->arena, expr,
                        expr_list(optimizer->arena, args.items, args.count));
}

static const Expr *all_branch_nulls_as_false(Optimizer *optimizer, const Expr *expr) {
  return simplify_down(optimizer, expr, branch_nulls_as_false);
}

// A condition treats null as false, which often lets it be simplified further.
const Plan *replace_nulls_in_conditions(Optimizer *optimizer, const Plan *plan) {
  if (plan->condition) {
    return with_condition(optimizer, plan, nulls_as_false(optimizer, plan->condition));
  }
  return rewrite_exprs(optimizer, plan, all_branch_nulls_as_false);
}
