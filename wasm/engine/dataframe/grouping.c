// The aggregates of grouped, rolled-up, cubed and pivoted frames.
#include "dataframe/map_order.h"
#include "dataframe/step.h"

const Plan *dataframe_count(Arena *arena, const Plan *input) {
  const Expr *count = make_alias(arena, CALL(arena, "count", expr_int(arena, 1)), "count");
  return plan_new(
      arena, (Plan){PLAN_AGGREGATE, .children = PLANS(arena, input), .exprs = EXPRS(arena, count)});
}

static bool pivot(Step *step, ExprList aggregates) {
  LIST_EACH(expr, aggregates) {
    if (expr_contains(expr, EXPR_STAR))
      return error_raise(step->error, ERR_STAR_IN_PIVOT, "Invalid usage of '*' in Pivot.");
  }
  Plan node = {PLAN_PIVOT, .keys = step->keys, .exprs = aggregates};
  TRY(step_expr(step, "pivot", &node.condition));
  TRY(dataframe_exprs(step->scope, json_get(step->request, "values"), &node.order, step->error));
  return step_finish(step, node);
}

static bool group(Step *step, ExprList aggregates) {
  const char *name = json_string(step->request, "grouping", "plain");
  GroupingKind kind = strcmp(name, "rollup") == 0 ? GROUP_ROLLUP
                      : strcmp(name, "cube") == 0 ? GROUP_CUBE
                                                  : GROUP_PLAIN;
  if (json_get(step->request, "pivot")) {
    return kind == GROUP_PLAIN ? pivot(step, aggregates)
                               : error_unsupported(step->error, "a pivot after %s", name);
  }
  ExprList exprs = exprs_concat(step->arena, step->keys, aggregates);
  return step_finish(
      step, (Plan){PLAN_AGGREGATE, .keys = step->keys, .exprs = exprs, .grouping.kind = kind});
}

static bool aggregate(Step *step) { return group(step, step->exprs); }

static const char *function_meant(const char *name) {
  if (name_equal(name, "average") || name_equal(name, "mean")) return "avg";
  if (name_equal(name, "size") || name_equal(name, "count")) return "count";
  return name_equal(name, "std") ? "stddev" : name;
}

// agg({column: function})
static bool aggregate_named(Step *step) {
  Arena *arena = step->arena;
  NameList functions;
  TRY(step_names(step, "functions", &functions));
  if (functions.count != step->names.count)
    return error_raise(step->error, ERR_PROTOCOL, "Each column needs a function.");
  ExprList aggregates = {0}, args;
  IntList order = map_order(arena, step->names);
  LIST_EACH(entry, order) {
    const char *name = step->names.items[entry], *function = function_meant(functions.items[entry]);
    TRY(dataframe_column(step->scope, step->input, name, &args, step->error));
    if (strcmp(name, "*") == 0 && strcmp(function, "count") == 0)
      args = EXPRS(arena, expr_int(arena, 1));
    LIST_PUSH(arena, aggregates, expr_named_call(arena, function, args));
  }
  return group(step, aggregates);
}

// sum(), avg(), min() and max() of the named columns, or else of all that are numeric.
static bool aggregate_numbers(Step *step) {
  const char *function;
  ExprList columns = step->input->output, aggregates = {0};
  TRY(json_require_string(step->request, "function", &function, step->error));
  function = arena_string(step->arena, function);
  if (step->names.count) TRY(step_resolve(step, step->names, &columns));
  LIST_EACH(column, columns) {
    if (type_is_numeric(column->type)) {
      LIST_PUSH(step->arena, aggregates, CALL(step->arena, function, column));
    } else if (step->names.count) {
      return error_raise(step->error, ERR_NOT_NUMERIC,
                         "\"%s\" is not a numeric column. Aggregation function can only be applied "
                         "on a numeric column.",
                         step->names.items[MIN(column_index, step->names.count - 1)]);
    }
  }
  return group(step, aggregates);
}

const StepEntry grouping_steps[] = {
    {"aggregate", aggregate, 1},
    {"aggregate_named", aggregate_named, 1},
    {"aggregate_numbers", aggregate_numbers, 1},
    {0},
};
