// Moves calls of Python functions into nodes of their own, which hand batches of rows to Python.
#include "optimizer/rules.h"

static bool any_calls_python(ExprList exprs) {
  LIST_EACH(expr, exprs) {
    if (expr_contains(expr, EXPR_UDF)) return true;
  }
  return false;
}

// Python runs f(g(x)) in one go, but needs any other operand computed first.
static bool is_ready(const Expr *udf) {
  if (udf->args.count == 1 && operand(udf, 0)->kind == EXPR_UDF) return is_ready(operand(udf, 0));
  return !any_calls_python(udf->args);
}

static void collect_ready(Arena *arena, ExprList exprs, ExprList *udfs) {
  LIST_EACH(expr, exprs) {
    if (expr->kind == EXPR_UDF && is_ready(expr)) {
      exprs_add_distinct(arena, udfs, expr);
    } else {
      collect_ready(arena, expr->args, udfs);
    }
  }
}

typedef struct {
  ExprList udfs, results;
} Extracted;

static const Expr *use_result(const Expr *expr, void *state) {
  Extracted *extracted = state;
  if (expr->kind != EXPR_UDF) return expr;
  LIST_EACH(udf, extracted->udfs) {
    if (udf == expr || (expr_equal(udf, expr) && expr_is_deterministic(udf))) {
      return extracted->results.items[udf_index];
    }
  }
  return expr;
}

typedef struct {
  Arena *arena;
  Extracted extracted;
} Extracting;

static const Expr *use_results_in(const Expr *expr, void *state) {
  Extracting *extracting = state;
  return expr_replace(extracting->arena, expr, use_result, &extracting->extracted);
}

// Runs, below the node, those of its ready calls that need only the columns of one child.
static const Plan *extract_for_child(Optimizer *optimizer, const Plan *plan, int side) {
  Arena *arena = optimizer->arena;
  const Plan *child = plan->children.items[side];
  ExprList ready = {0};
  collect_ready(optimizer->scratch, plan_exprs(optimizer->scratch, plan), &ready);
  Extracting extracting = {.arena = arena};
  Extracted *extracted = &extracting.extracted;
  LIST_EACH(udf, ready) {
    if (!expr_uses_only(udf, child->output)) continue;
    const char *name = arena_printf(arena, "pythonUDF%d", extracted->udfs.count);
    LIST_PUSH(arena, extracted->udfs, udf);
    LIST_PUSH(arena, extracted->results, expr_column(optimizer->context, name, udf->type, true));
  }
  if (extracted->udfs.count == 0) return plan;
  Plan python = {.kind = PLAN_PYTHON,
                 .exprs = extracted->udfs,
                 .output = exprs_concat(arena, child->output, extracted->results)};
  child = make_unary(optimizer, python, child);
  plan = plan_map_exprs(arena, plan, use_results_in, &extracting);
  if (plan->kind != PLAN_JOIN) return with_child(optimizer, plan, child);
  return with_sides(optimizer, plan, side ? plan_child(plan) : child,
                    side ? child : plan_right(plan));
}

typedef struct {
  const Context *context;
  ExprList grouped;  // what the aggregate is left to compute
} Lifting;

static const Expr *lift(const Expr *expr, void *state) {
  Lifting *lifting = state;
  Arena *arena = lifting->context->arena;
  if (expr->kind != EXPR_AGGREGATE && expr->kind != EXPR_COLUMN) return expr;
  int position = exprs_find(lifting->grouped, expr);
  if (position < 0) {
    position = lifting->grouped.count;
    LIST_PUSH(arena, lifting->grouped,
              expr->kind == EXPR_COLUMN ? expr : expr_alias(lifting->context, expr, "agg"));
  }
  return expr_to_column(arena, lifting->grouped.items[position]);
}

static bool calls_python_on_groups(const Expr *expr) {
  if (expr->kind == EXPR_UDF || expr->kind == EXPR_AGGREGATE) return expr->kind == EXPR_UDF;
  LIST_EACH(arg, expr->args) {
    if (calls_python_on_groups(arg)) return true;
  }
  return false;
}

// Calls on an aggregate's keys or results move to a projection above it.
static const Plan *lift_from_aggregate(Optimizer *optimizer, const Plan *plan) {
  Arena *arena = optimizer->arena;
  Lifting lifting = {.context = optimizer->context};
  ExprList above = {0};
  bool lifted = false;
  LIST_EACH(named, plan->exprs) {
    if (calls_python_on_groups(named)) {
      lifted = true;
      LIST_PUSH(arena, above, expr_replace(arena, named, lift, &lifting));
    } else {
      LIST_PUSH(arena, lifting.grouped, named);
      LIST_PUSH(arena, above, expr_to_column(arena, named));
    }
  }
  if (!lifted) return plan;
  const Plan *aggregate = with_exprs(optimizer, plan, lifting.grouped);
  return make_project(optimizer, above, extract_python_udfs(optimizer, aggregate));
}

// A call that needs both sides of a join can run only after it.
static const Plan *lift_from_join(Optimizer *optimizer, const Plan *join) {
  if (!join_is_inner(join->join.type)) {
    error_raise(
        optimizer->error,
        CONDITION("AnalysisException", "UNSUPPORTED_FEATURE.PYTHON_UDF_IN_ON_CLAUSE", "0A000"),
        "The feature is not supported: a Python UDF that reads both sides of a join can be "
        "used only in the condition of an inner join.");
    return NULL;
  }
  ExprList parts = conjuncts_of(optimizer->scratch, join->condition), kept = {0}, lifted = {0};
  LIST_EACH(part, parts) {
    ExprList *group = expr_contains(part, EXPR_UDF) ? &lifted : &kept;
    LIST_PUSH(optimizer->scratch, *group, part);
  }
  join = with_condition(optimizer, join, function_conjunction(optimizer->context, kept));
  return extract_python_udfs(optimizer, make_filter(optimizer, lifted, join));
}

static bool calls_python(Optimizer *optimizer, const Plan *plan) {
  return plan->kind != PLAN_PYTHON && any_calls_python(plan_exprs(optimizer->scratch, plan));
}

const Plan *extract_python_udfs(Optimizer *optimizer, const Plan *plan) {
  if (!calls_python(optimizer, plan)) return plan;
  ExprList output = plan->output;
  if (plan->kind == PLAN_AGGREGATE) plan = lift_from_aggregate(optimizer, plan);
  for (const Plan *before = NULL; plan != before;) {
    before = plan;
    for (int side = 0; side < plan->children.count; side++) {
      plan = extract_for_child(optimizer, plan, side);
    }
  }
  if (plan->kind == PLAN_JOIN && calls_python(optimizer, plan))
    plan = lift_from_join(optimizer, plan);
  return plan ? with_output(optimizer, plan, output) : NULL;
}
