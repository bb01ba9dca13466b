// Subqueries in expressions: scalar, EXISTS and IN, which may use the enclosing query's columns.
#include "analyzer/resolver.h"
#include "functions/functions.h"

static void collect_outer(Arena *arena, const Expr *expr, ExprList *columns) {
  if (expr->kind == EXPR_OUTER && exprs_find_id(*columns, expr->id) < 0) {
    Expr column = *expr;
    column.kind = EXPR_COLUMN;
    LIST_PUSH(arena, *columns, expr_new(arena, column));
  }
  LIST_EACH(arg, expr->args) collect_outer(arena, arg, columns);
}

static void collect_outer_columns(Arena *arena, const Plan *plan, ExprList *columns) {
  ExprList exprs = plan_exprs(arena, plan);
  LIST_EACH(expr, exprs) collect_outer(arena, expr, columns);
  LIST_EACH(child, plan->children) collect_outer_columns(arena, child, columns);
}

// Casts an IN's values and its subquery's columns to common types.
static bool match_types(Analyzer *analyzer, Expr *in) {
  const Plan *plan = in->subquery.plan;
  if (in->args.count != plan->output.count) {
    return fail_check(
        analyzer, AT(in), ERR_IN_LENGTH,
        "Cannot resolve \"(%s IN (listquery()))\" due to data type mismatch: The "
        "number of columns in the left hand side of an IN subquery does not match the "
        "number of columns in the output of subquery. Left hand side columns(length: "
        "%d): [%s], right hand side columns(length: %d): [%s].",
        pretty(analyzer, in->args.items[0]), in->args.count, pretty_list(analyzer, in->args),
        plan->output.count, pretty_list(analyzer, plan->output));
  }
  const Type **types = NEW_ARRAY(analyzer->arena, const Type *, in->args.count);
  ExprList values = {0};
  LIST_EACH(value, in->args) {
    const Expr *column = plan->output.items[value_index];
    const Type *type = types[value_index] =
        type_wider(analyzer->context, value->type, column->type);
    if (!type || type_has_map(type)) {
      return fail_check(analyzer, AT(in), ERR_IN_TYPES,
                        "Cannot resolve \"(%s IN (listquery()))\" due to data type mismatch: The "
                        "data type of one or more elements in the left hand side of an IN subquery "
                        "is not compatible with the data type of the output of the subquery.",
                        pretty(analyzer, value));
    }
    LIST_PUSH(analyzer->arena, values, cast_implicit(analyzer->context, value, type));
    in->nullable |= value->nullable || column->nullable;
  }
  in->args = values;
  return (in->subquery.plan = widen_columns(analyzer, plan, types));
}

const Expr *resolve_subquery(Scope *scope, const Expr *written) {
  Analyzer *analyzer = scope->analyzer;
  Arena *arena = analyzer->arena;
  Expr subquery = *written;
  subquery.args = exprs_range(written->args, 0, written->subquery.value_count);
  if (!exprs_map(arena, &subquery.args, resolve_expr, scope)) return NULL;

  const Scope *enclosing = analyzer->outer;
  analyzer->outer = scope;
  const Plan *plan = resolve_plan(written->subquery.plan, analyzer);
  analyzer->outer = enclosing;
  if (!plan || !(plan = subquery.subquery.plan = renew_all_columns(analyzer, plan))) return NULL;

  subquery.type = type_of(TYPE_BOOLEAN);
  if (subquery.subquery.kind == SUBQUERY_IN && !match_types(analyzer, &subquery)) return NULL;
  if (subquery.subquery.kind == SUBQUERY_SCALAR) {
    if (plan->output.count != 1) {
      return fail_check(
          analyzer, AT(written), ERR_SUBQUERY_COLUMNS,
          "Invalid subquery: Scalar subquery must return only one column, but got %d.",
          plan->output.count);
    }
    subquery.type = plan->output.items[0]->type;
    subquery.nullable = true;
  }
  ExprList outer = {0};
  collect_outer_columns(arena, plan, &outer);
  subquery.args = exprs_concat(arena, subquery.args, outer);
  subquery.id = context_new_id(analyzer->context);
  return expr_new(arena, subquery);
}
