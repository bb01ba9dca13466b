// Works out what can be known before any row is read: constants, nulls, and columns of one value.
#include "eval/eval.h"
#include "optimizer/rules.h"

// An error in a branch that no row may take is left for run time.
static const Expr *fold(Optimizer *optimizer, const Expr *expr, bool in_branch) {
  if (expr->kind == EXPR_LITERAL || expr->kind == EXPR_COLUMN) return expr;
  if (expr_is_foldable(expr)) {
    Value value;
    if (eval_constant(optimizer->arena, expr, &value, optimizer->error)) {
      return expr_literal(optimizer->arena, expr->type, value);
    }
    return in_branch ? expr : NULL;
  }
  if (expr_is_call(expr, "size") && expr_is_call(operand(expr, 0), "array")) {
    return expr_int(optimizer->arena, operand(expr, 0)->args.count);
  }
  in_branch = in_branch || expr_is_call_among(expr, " if case coalesce nanvl ");
  ExprList args = expr->args;
  LIST_EACH(arg, expr->args) {
    const Expr *folded = fold(optimizer, arg, in_branch);
    if (!folded) return NULL;
    if (folded == arg) continue;
    if (args.items == expr->args.items) args = expr_list(optimizer->arena, args.items, args.count);
    args.items[arg_index] = folded;
  }
  return args.items == expr->args.items ? expr : expr_with_args(optimizer->arena, expr, args);
}

const Expr *fold_constants(Optimizer *optimizer, const Expr *expr) {
  return fold(optimizer, expr, false);
}

static const Expr *simplify_count(Optimizer *optimizer, const Expr *count) {
  int operand_count = count->args.count - count->aggregate.filtered;
  ExprList operands = exprs_range(count->args, 0, operand_count);
  if (count->aggregate.distinct ||
      (operand_count == 1 && is_value_literal(operands.items[0]) &&
       operands.items[0]->type->id == TYPE_INT && operands.items[0]->value.i == 1)) {
    return count;
  }
  LIST_EACH(arg, operands) {
    if (arg->nullable) return count;
  }
  Arena *arena = optimizer->arena;
  ExprList filter = exprs_range(count->args, operand_count, count->args.count);
  return expr_with_args(arena, count,
                        exprs_concat(arena, EXPRS(arena, expr_int(arena, 1)), filter));
}

static const Expr *simplify_coalesce(Optimizer *optimizer, const Expr *call) {
  ExprList useful = {0};
  LIST_EACH(arg, call->args) {
    if (!is_null_literal(arg)) LIST_PUSH(optimizer->scratch, useful, arg);
    if (!arg->nullable) break;
  }
  if (useful.count == 0) return expr_null(optimizer->arena, call->type);
  if (useful.count == 1) return useful.items[0];
  if (useful.count == call->args.count) return call;
  return expr_with_args(optimizer->arena, call,
                        expr_list(optimizer->arena, useful.items, useful.count));
}

// NOT IN is recognised by its isnull(a = b), which must therefore stay whole.
static bool is_not_in_test(const Expr *test) {
  return expr_is_call(test, "isnull") && expr_is_call(operand(test, 0), "=");
}

const Expr *propagate_nulls(Optimizer *optimizer, const Expr *expr) {
  if (expr->kind == EXPR_AGGREGATE && expr_is_call(expr, "count")) {
    return simplify_count(optimizer, expr);
  }
  if (expr->kind != EXPR_CALL || expr->function->kind != FUNCTION_SCALAR) return expr;
  if (expr_is_call(expr, "coalesce")) return simplify_coalesce(optimizer, expr);
  if (is_null_test(expr) && !operand(expr, 0)->nullable && !is_not_in_test(expr)) {
    return expr_boolean(optimizer->arena, expr_is_call(expr, "isnotnull"));
  }
  LIST_EACH(arg, expr->args) {
    if (!is_null_literal(arg)) continue;
    if (expr_is_call(expr, "<=>")) {
      return CALL(optimizer->context, "isnull", operand(expr, 1 - arg_index));
    }
    if (has_trait(expr, TRAIT_NULL_INTOLERANT) || (arg_index == 0 && expr_is_call(expr, "in"))) {
      return expr_null(optimizer->arena, expr->type);
    }
  }
  return expr;
}

// A comparison is null exactly when one of its operands is.
const Expr *push_null_tests_down(Optimizer *optimizer, const Expr *expr) {
  if (!is_null_test(expr)) return expr;
  const Expr *tested = operand(expr, 0);
  if (!expr_is_call_among(tested, " not < <= > >= ") || !expr_is_deterministic(tested)) return expr;
  ExprList tests = {0};
  LIST_EACH(arg, tested->args) {
    LIST_PUSH(optimizer->arena, tests, CALL(optimizer->context, expr->function->name, arg));
  }
  return operands_joined(optimizer->context, tests, expr_is_call(expr, "isnull") ? "or" : "and");
}

// The operands of a chain of one operation, all in the same mode: ANSI, legacy or try.
static void collect_terms(Arena *arena, const Expr *expr, const Expr *operation,
                          ExprList *constants, ExprList *others) {
  if (expr->kind == EXPR_CALL && expr->function == operation->function &&
      expr->flags == operation->flags && type_equal(expr->type, operation->type)) {
    LIST_EACH(arg, expr->args) collect_terms(arena, arg, operation, constants, others);
    return;
  }
  ExprList *group = expr->kind == EXPR_LITERAL ? constants : others;
  LIST_PUSH(arena, *group, expr);
}

static const Expr *chained(Optimizer *optimizer, const Expr *operation, ExprList terms) {
  const Expr *result = terms.items[0];
  for (int i = 1; i < terms.count; i++) {
    ExprList args = EXPRS(optimizer->arena, result, terms.items[i]);
    result = function_update_nullable(optimizer->context,
                                      expr_with_args(optimizer->arena, operation, args));
  }
  return result;
}

// (1 + a) + 2 becomes a + 3, and a * 1 becomes a. Only integers allow this without changing the
// result.
const Expr *reorder_arithmetic(Optimizer *optimizer, const Expr *expr) {
  if (expr->kind != EXPR_CALL || !type_is_integral(expr->type) ||
      !expr_is_call_among(expr, " + * ")) {
    return expr;
  }
  ExprList constants = {0}, others = {0};
  collect_terms(optimizer->scratch, expr, expr, &constants, &others);
  if (constants.count == 0 || others.count == 0 || !expr_is_deterministic(expr)) return expr;
  const Expr *constant = fold(optimizer, chained(optimizer, expr, constants), true);
  if (!is_value_literal(constant)) return expr;
  bool multiplies = expr_is_call(expr, "*");
  if (constant->value.i == multiplies) return chained(optimizer, expr, others);
  if (multiplies && constant->value.i == 0 && !expr->nullable) return constant;
  if (constant == operand(expr, 1) && others.count == 1) return expr;
  LIST_PUSH(optimizer->scratch, others, constant);
  return chained(optimizer, expr, others);
}

typedef struct {
  Optimizer *optimizer;
  ColumnMap values;   // of columns that an equality fixes
  ColumnMap sources;  // those equalities
} Constants;

static void note_equality(Constants *constants, const Expr *part, bool null_is_false) {
  if (!expr_is_call_among(part, " = <=> ")) return;
  for (int side = 0; side < 2; side++) {
    const Expr *column = operand(part, side), *value = operand(part, 1 - side);
    if (column->kind != EXPR_COLUMN || value->kind != EXPR_LITERAL) continue;
    if (column->nullable && !null_is_false) continue;
    column_map_put(&constants->values, column->id, value);
    column_map_put(&constants->sources, column->id, part);
  }
}

static const Expr *use_constants(const Expr *expr, void *state) {
  Constants *constants = state;
  if (!is_comparison(expr)) return expr;
  LIST_EACH(arg, expr->args) {
    const Expr *source =
        arg->kind == EXPR_COLUMN ? column_map_get(&constants->sources, arg->id) : NULL;
    if (source && expr_equal(source, expr)) return expr;
  }
  return columns_replace(constants->optimizer->arena, expr, &constants->values);
}

static const Expr *with_constants(Optimizer *optimizer, const Expr *condition, bool null_is_false);

// Enters the ORs and NOTs among the parts of a conjunction, each with equalities of its own.
static const Expr *within_parts(Optimizer *optimizer, const Expr *expr, bool null_is_false) {
  if (!expr_is_call_among(expr, " and or not ")) return expr;
  bool is_and = expr_is_call(expr, "and"), changed = false;
  null_is_false &= !expr_is_call(expr, "not");
  const Expr *args[2];
  LIST_EACH(arg, expr->args) {
    args[arg_index] = (is_and ? within_parts : with_constants)(optimizer, arg, null_is_false);
    changed |= args[arg_index] != arg;
  }
  Arena *arena = optimizer->arena;
  return changed ? expr_with_args(arena, expr, expr_list(arena, args, expr->args.count)) : expr;
}

static const Expr *with_constants(Optimizer *optimizer, const Expr *condition, bool null_is_false) {
  condition = within_parts(optimizer, condition, null_is_false);
  if (!expr_is_call(condition, "and")) return condition;
  Constants constants = {optimizer, column_map(optimizer->scratch), column_map(optimizer->scratch)};
  ExprList parts = conjuncts_of(optimizer->scratch, condition);
  LIST_EACH(part, parts) note_equality(&constants, part, null_is_false);
  if (constants.values.count == 0) return condition;
  return expr_replace(optimizer->arena, condition, use_constants, &constants);
}

// In a = 1 AND b > a, the second part becomes b > 1.
const Plan *propagate_constants(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind != PLAN_FILTER) return plan;
  return with_condition(optimizer, plan, with_constants(optimizer, plan->condition, true));
}

static bool passes_constants_on(const Plan *plan, int side) {
  if (plan->kind != PLAN_JOIN) {
    return plan->kind != PLAN_UNION && plan->kind != PLAN_EXPAND && plan->kind != PLAN_PROJECT &&
           plan->kind != PLAN_AGGREGATE;
  }
  JoinType type = plan->join.type;
  return type != JOIN_FULL && type != (side ? JOIN_LEFT : JOIN_RIGHT);
}

// Adds the plan's constant columns to `constants`, having put their values wherever it uses them.
static const Plan *inline_constants(Optimizer *optimizer, const Plan *plan, ExprList *constants) {
  Arena *scratch = optimizer->scratch;
  ExprList below = {0};
  PlanList children = plan->children;
  LIST_EACH(child, plan->children) {
    ExprList own = {0};
    const Plan *inlined = inline_constants(optimizer, child, &own);
    if (inlined != child && children.items == plan->children.items) {
      children = plan_list(optimizer->arena, children.items, children.count);
    }
    if (inlined != child) children.items[child_index] = inlined;
    below = exprs_concat(scratch, below, own);
    if (passes_constants_on(plan, child_index)) *constants = exprs_concat(scratch, *constants, own);
  }
  if (children.items != plan->children.items) {
    plan = plan_with_children(optimizer->arena, plan, children);
  }
  if (below.count > 0 && plan->kind != PLAN_EXPAND) {
    ColumnMap values = alias_map(scratch, below);
    plan = replace_in_node(optimizer, plan, &values);
  }
  if (plan->kind != PLAN_PROJECT && plan->kind != PLAN_AGGREGATE) return plan;
  LIST_EACH(named, plan->exprs) {
    if (named->kind == EXPR_ALIAS && expr_is_foldable(operand(named, 0))) {
      LIST_PUSH(scratch, *constants, named);
    }
  }
  return plan;
}

const Plan *propagate_foldables(Optimizer *optimizer, const Plan *plan) {
  return inline_constants(optimizer, plan, &(ExprList){0});
}
