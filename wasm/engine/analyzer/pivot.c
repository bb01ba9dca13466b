// Pivot, which Spark rewrites as aggregates, and unpivot, which it rewrites as an Expand.
#include "analyzer/resolver.h"
#include "functions/functions.h"

typedef struct {
  Analyzer *analyzer;
  const Plan *child;
  ExprList keys, aggregates;  // named
  const Expr *column;
  ExprList values;  // literals of the column's type
  ExprList casts;   // the same, before they were folded
  NameList labels;  // one for each value
} Pivot;

static const Plan *aggregate_node(Analyzer *analyzer, ExprList keys, ExprList computed,
                                  const Plan *child) {
  if (!child) return NULL;
  Arena *arena = analyzer->arena;
  Plan node = {.kind = PLAN_AGGREGATE,
               .exprs = exprs_concat(arena, keys, computed),
               .children = PLANS(arena, child)};
  LIST_EACH(key, keys) LIST_PUSH(arena, node.keys, expr_unalias(key));
  return finish_aggregate(analyzer, node);
}

static const Expr *output_item(const Pivot *pivot, const Expr *cell, int value, int aggregate) {
  const char *name = pivot->labels.items[value];
  if (pivot->aggregates.count > 1) {
    name = arena_printf(pivot->analyzer->arena, "%s_%s", name,
                        pivot->aggregates.items[aggregate]->name);
  }
  return expr_alias(pivot->analyzer->context, cell, name);
}

// Aggregates by the keys and the pivot column, then gathers each group's results into an array.
static const Plan *pivot_in_two_steps(const Pivot *pivot) {
  Analyzer *analyzer = pivot->analyzer;
  const Context *context = analyzer->context;
  Arena *arena = analyzer->arena;
  const Expr *column = pivot->column;
  if (column->kind != EXPR_COLUMN) column = expr_alias(context, column, "__pivot_col");
  ExprList partial = {0}, gathered = {0};
  LIST_EACH(aggregate, pivot->aggregates) {
    const Expr *unnamed = aggregate->generated_name ? expr_unalias(aggregate) : aggregate;
    const char *name = as_sql(analyzer, unnamed);
    const Expr *result = expr_alias(context, expr_unalias(aggregate), name);
    ExprList args = EXPRS(arena, expr_to_column(arena, column), expr_to_column(arena, result));
    const Expr *array =
        call_aggregate(analyzer, "pivotfirst", exprs_concat(arena, args, pivot->values));
    if (!array) return NULL;
    LIST_PUSH(arena, partial, result);
    LIST_PUSH(
        arena, gathered,
        expr_alias(context, array, arena_printf(arena, "__pivot_%s", as_sql(analyzer, result))));
  }
  ExprList keys = exprs_to_columns(arena, pivot->keys), items = keys;
  for (int value = 0; value < pivot->values.count; value++) {
    LIST_EACH(array, gathered) {
      ExprList args = EXPRS(arena, expr_to_column(arena, array), expr_int(arena, value));
      const Expr *cell = function_must_call(context, "getitem", args);
      LIST_PUSH(arena, items, output_item(pivot, cell, value, array_index));
    }
  }
  ExprList all_keys = exprs_concat(arena, pivot->keys, EXPRS(arena, column));
  const Plan *first = aggregate_node(analyzer, all_keys, partial, pivot->child);
  return project_node(analyzer, items, aggregate_node(analyzer, keys, gathered, first));
}

typedef struct {
  const Context *context;
  const Expr *condition;
} Restriction;

static const Expr *restrict_aggregate(const Expr *expr, void *state) {
  const Restriction *restriction = state;
  const Context *context = restriction->context;
  Arena *arena = context->arena;
  if (!is_aggregate(expr)) return expr;
  Expr restricted = *expr;
  restricted.args = (ExprList){0};
  LIST_EACH(arg, expr->args) {
    ExprList choice =
        EXPRS(arena, restriction->condition, arg, expr_null(arena, type_of(TYPE_NULL)));
    bool is_setting = arg_index > 0 && expr_is_foldable(arg);
    LIST_PUSH(arena, restricted.args, is_setting ? arg : function_must_call(context, "if", choice));
  }
  const char *name = expr->function->name;
  restricted.aggregate.ignore_nulls |= strcmp(name, "first") == 0 || strcmp(name, "last") == 0;
  restricted.aggregate.result_id = context_new_id(context);
  return expr_new(arena, restricted);
}

// One aggregate for each cell, which sees null in the rows of the other values.
static const Plan *pivot_in_one_step(const Pivot *pivot) {
  const Context *context = pivot->analyzer->context;
  Arena *arena = context->arena;
  ExprList cells = {0};
  LIST_EACH(value, pivot->casts) {
    Restriction restriction = {
        context, function_must_call(context, "<=>", EXPRS(arena, pivot->column, value))};
    LIST_EACH(aggregate, pivot->aggregates) {
      const Expr *cell =
          expr_replace(arena, expr_unalias(aggregate), restrict_aggregate, &restriction);
      LIST_PUSH(arena, cells, output_item(pivot, cell, value_index, aggregate_index));
    }
  }
  return aggregate_node(pivot->analyzer, pivot->keys, cells, pivot->child);
}

static bool add_pivot_value(Pivot *pivot, const Expr *written) {
  Analyzer *analyzer = pivot->analyzer;
  Arena *arena = analyzer->arena;
  const Expr *value =
      resolve_expr(written, &(Scope){.analyzer = analyzer, .input = pivot->child->output});
  TRY(value);
  if (!expr_is_foldable(value)) {
    return fail_resolving(analyzer, NOWHERE, ERR_PIVOT_VALUE,
                          "Literal expressions required for pivot values, found \"%s\".",
                          pretty(analyzer, value));
  }
  const Expr *text = fold_to_literal(analyzer, value, type_of(TYPE_STRING));
  TRY(text);
  TRY(value = cast_checked(analyzer, value, pivot->column->type));
  LIST_PUSH(arena, pivot->casts, value);
  TRY(value = fold_to_literal(analyzer, value, value->type));
  const char *label =
      text->value.null ? "null" : arena_substring(arena, text->value.s.bytes, text->value.s.length);
  LIST_PUSH(arena, pivot->values, value);
  LIST_PUSH(arena, pivot->labels, written->kind == EXPR_ALIAS ? written->name : label);
  return true;
}

static ExprList unused_columns(Analyzer *analyzer, ExprList columns, ExprList exprs) {
  return missing_columns(analyzer, columns, missing_columns(analyzer, exprs, (ExprList){0}));
}

const Plan *resolve_pivot(Analyzer *analyzer, const Plan *plan) {
  if (!(plan = extract_time_window(analyzer, plan))) return NULL;
  Arena *arena = analyzer->arena;
  Scope scope = scope_of(analyzer, plan->children);
  Pivot pivot = {analyzer, plan->children.items[0], .keys = plan->keys, .aggregates = plan->exprs};
  if (!resolve_items(scope, &pivot.keys) || !resolve_items(scope, &pivot.aggregates)) return NULL;
  if (!(pivot.column = resolve_expr(plan->condition, &scope))) return NULL;
  if (type_has_map(pivot.column->type)) return fail_unsupported(analyzer, "pivoting on a map");
  if (plan->all) {
    ExprList used = exprs_concat(arena, pivot.aggregates, EXPRS(arena, pivot.column));
    pivot.keys = unused_columns(analyzer, scope.input, used);
  }
  LIST_EACH(value, plan->order) {
    if (!add_pivot_value(&pivot, value)) return NULL;
  }
  bool fixed_width = true;
  LIST_EACH(aggregate, pivot.aggregates) {
    if (uses_bare_column(aggregate)) {
      return fail_resolving(analyzer, NOWHERE, ERR_PIVOT_NEEDS_AGGREGATE,
                            "Aggregate expression required for pivot, but '%s' did not appear in "
                            "any aggregate function.",
                            pretty(analyzer, expr_unalias(aggregate)));
    }
    fixed_width &= type_is_numeric(aggregate->type) || aggregate->type->id == TYPE_BOOLEAN;
  }
  return fixed_width ? pivot_in_two_steps(&pivot) : pivot_in_one_step(&pivot);
}

static const Type *unpivoted_type(Analyzer *analyzer, ExprList values) {
  if (!values.count) {
    return fail_check(analyzer, NOWHERE, ERR_UNPIVOT_NO_VALUES,
                      "At least one value column needs to be specified for UNPIVOT, all columns "
                      "specified as ids.");
  }
  const Type *type = values.items[0]->type;
  LIST_EACH(value, values) {
    if ((type = wider_without_text(analyzer, type, value->type))) continue;
    return fail_check(
        analyzer, NOWHERE, ERR_UNPIVOT_TYPES,
        "Unpivot value columns must share a least common type, some types do not: [%s].",
        pretty_list(analyzer, exprs_to_columns(analyzer->arena, values)));
  }
  return type;
}

const Plan *resolve_unpivot(Analyzer *analyzer, const Plan *plan) {
  const Context *context = analyzer->context;
  Arena *arena = analyzer->arena;
  Scope scope = scope_of(analyzer, plan->children);
  ExprList ids = plan->keys, values = plan->exprs;
  if (!resolve_items(scope, &ids) || !resolve_items(scope, &values)) return NULL;
  if (plan->all) ids = unused_columns(analyzer, scope.input, values);
  if (!values.count) values = unused_columns(analyzer, scope.input, ids);
  const Type *type = unpivoted_type(analyzer, values);
  if (!type) return NULL;

  Plan node = {
      .kind = PLAN_EXPAND, .children = plan->children, .output = exprs_to_columns(arena, ids)};
  bool nullable = false;
  LIST_EACH(value, values) {
    LIST_EACH(id, ids) LIST_PUSH(arena, node.exprs, expr_unalias(id));
    LIST_PUSH(arena, node.exprs, expr_string(arena, value->name));
    LIST_PUSH(arena, node.exprs, cast_implicit(context, expr_unalias(value), type));
    nullable |= value->nullable;
  }
  LIST_PUSH(arena, node.output,
            expr_column(context, plan->names.items[0], type_of(TYPE_STRING), false));
  LIST_PUSH(arena, node.output, expr_column(context, plan->names.items[1], type, nullable));
  return finish_node(analyzer, node);
}
