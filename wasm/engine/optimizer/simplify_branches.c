// Simplifies `if` and CASE, and moves operations on their results into constant branches.
#include "optimizer/rules.h"

// Operations that Spark applies to each branch when their other operand is a constant.
static const char PUSHED_CALLS[] =
    " isnull isnotnull = <=> < <= > >= + - * / % div pmod abs upper lower length ascii "
    "startswith endswith contains like rlike sqrt exp ln log10 floor ceil round bround power "
    "year month dayofmonth dayofweek quarter last_day date_add date_sub datediff add_months ";

static bool is_never_true(const Expr *expr) {
  return is_null_literal(expr) || is_boolean_literal(expr, false);
}

// The condition as a value that is never null, negated unless `when_true`.
static const Expr *as_flag(Optimizer *optimizer, const Expr *condition, bool when_true) {
  const Context *context = optimizer->context;
  if (condition->nullable) {
    condition = CALL(context, "<=>", condition, expr_boolean(optimizer->arena, true));
  }
  return when_true ? condition : CALL(context, "not", condition);
}

static bool are_opposite_flags(const Expr *a, const Expr *b) {
  return (is_boolean_literal(a, true) && is_boolean_literal(b, false)) ||
         (is_boolean_literal(a, false) && is_boolean_literal(b, true));
}

static const Expr *simplify_if(Optimizer *optimizer, const Expr *expr) {
  const Context *context = optimizer->context;
  const Expr *condition = operand(expr, 0), *yes = operand(expr, 1), *no = operand(expr, 2);
  if (is_boolean_literal(condition, true)) return yes;
  if (is_never_true(condition)) return no;
  if (are_opposite_flags(yes, no)) return as_flag(optimizer, condition, yes->value.i);
  if (expr_is_deterministic(expr) && expr_equal(yes, no)) return yes;
  if (condition->nullable || expr->type->id != TYPE_BOOLEAN) return expr;
  for (int side = 1; side <= 2; side++) {
    const Expr *null = operand(expr, side), *flag = operand(expr, 3 - side);
    if (!is_null_literal(null) || !is_value_literal(flag)) continue;
    bool negated = (side == 1) == (flag->value.i != 0);
    return CALL(context, flag->value.i ? "or" : "and",
                negated ? CALL(context, "not", condition) : condition, null);
  }
  return expr;
}

static bool has_one_result(const Expr *expr, const Expr *otherwise) {
  for (int i = 1; i < expr->args.count; i += 2) TRY(expr_equal(operand(expr, i), otherwise));
  return expr_is_deterministic(expr);
}

static const Expr *simplify_case(Optimizer *optimizer, const Expr *expr) {
  Arena *arena = optimizer->arena;
  int count = expr->args.count;
  const Expr *otherwise = count % 2 ? operand(expr, count - 1) : expr_null(arena, expr->type);
  if (count == 3 && are_opposite_flags(operand(expr, 1), otherwise)) {
    return as_flag(optimizer, operand(expr, 0), operand(expr, 1)->value.i);
  }
  if (has_one_result(expr, otherwise)) return otherwise;
  ExprList args = {0};
  bool reaches_else = true;
  for (int i = 0; i + 1 < count && reaches_else; i += 2) {
    if (is_never_true(operand(expr, i))) continue;
    reaches_else = !is_boolean_literal(operand(expr, i), true);
    if (!reaches_else && args.count == 0) return operand(expr, i + 1);
    args = exprs_concat(arena, args, exprs_range(expr->args, i, i + 2));
  }
  if (args.count == 0) return otherwise;
  if (reaches_else && !is_null_literal(otherwise)) LIST_PUSH(arena, args, otherwise);
  return args.count == count ? expr : expr_with_args(arena, expr, args);
}

const Expr *simplify_branches(Optimizer *optimizer, const Expr *expr) {
  if (expr_is_call(expr, "if")) return simplify_if(optimizer, expr);
  return expr_is_call(expr, "case") ? simplify_case(optimizer, expr) : expr;
}

static bool is_result(const Expr *choice, int index) {
  return expr_is_call(choice, "if") ? index > 0 : index % 2 || index == choice->args.count - 1;
}

static bool is_mostly_constant_choice(const Expr *expr) {
  if (!expr_is_call_among(expr, " if case ")) return false;
  int varying = 0, constant = 0;
  LIST_EACH(arg, expr->args) {
    if (is_result(expr, arg_index)) ++*(expr_is_foldable(arg) ? &constant : &varying);
  }
  return varying <= 1 && constant > 0;
}

// (CASE WHEN c THEN 'a' ELSE 'b' END) = 'a' becomes CASE WHEN c THEN 'a' = 'a' ELSE 'b' = 'a' END.
const Expr *push_into_branches(Optimizer *optimizer, const Expr *expr) {
  if (expr->depth < 3 || expr->args.count > 2) return expr;
  int side = !is_mostly_constant_choice(operand(expr, 0));
  if (side == expr->args.count || !is_mostly_constant_choice(operand(expr, side))) return expr;
  if (expr->args.count == 2 && !expr_is_foldable(operand(expr, 1 - side))) return expr;
  if (expr->kind != EXPR_CAST && !expr_is_call_among(expr, PUSHED_CALLS)) return expr;

  Arena *arena = optimizer->arena;
  const Expr *choice = operand(expr, side);
  ExprList branches = choice->args, args = {0};
  if (expr_is_call(choice, "case") && branches.count % 2 == 0) {
    LIST_PUSH(arena, branches, expr_null(arena, choice->type));
  }
  LIST_EACH(branch, branches) {
    const Expr *moved = branch;
    if (branch_index == branches.count - 1 || is_result(choice, branch_index)) {
      ExprList operands = expr_list(arena, expr->args.items, expr->args.count);
      operands.items[side] = branch;
      moved = function_update_nullable(optimizer->context, expr_with_args(arena, expr, operands));
    }
    LIST_PUSH(arena, args, moved);
  }
  return function_must_call(optimizer->context, choice->function->name, args);
}
