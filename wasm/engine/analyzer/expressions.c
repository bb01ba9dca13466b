// Resolving expressions, and naming the items of a select list.
#include "analyzer/resolver.h"
#include "eval/eval.h"
#include "functions/functions.h"

const Expr *cast_checked(Analyzer *analyzer, const Expr *expr, const Type *type) {
  Expr model = {EXPR_CAST, type, .args = EXPRS(analyzer->arena, expr)};
  const Expr *cast = expr_new(analyzer->arena, model);
  return cast_bind(analyzer->context, cast, &cast, analyzer->error) ? cast : NULL;
}

const Expr *fold_to_literal(Analyzer *analyzer, const Expr *expr, const Type *type) {
  Value value;
  const Expr *cast = cast_implicit(analyzer->context, expr, type);
  if (!eval_constant(analyzer->arena, cast, &value, analyzer->error)) return NULL;
  return value.null ? expr_null(analyzer->arena, type) : expr_literal(analyzer->arena, type, value);
}

const Expr *renamed(Analyzer *analyzer, const Expr *named, const Expr *child) {
  Expr alias = *named;
  alias.kind = EXPR_ALIAS;
  alias.args = EXPRS(analyzer->arena, child);
  alias.type = child->type;
  alias.nullable = child->nullable;
  return expr_new(analyzer->arena, alias);
}

// A column taken from a frame has the type and nullability that it has here, as after a join.
static const Expr *refresh_column(const Scope *scope, const Expr *column) {
  int index = exprs_find_id(scope->input, column->id);
  const Expr *current = index < 0 ? NULL : scope->input.items[index];
  if (!current && (index = exprs_find_id(scope->hidden, column->id)) >= 0) {
    current = scope->hidden.items[index];
  }
  if (!current || (current->nullable == column->nullable && current->type == column->type)) {
    return column;
  }
  Expr refreshed = *column;
  refreshed.nullable = current->nullable;
  refreshed.type = current->type;
  return expr_new(scope->analyzer->arena, refreshed);
}

static const Expr *resolve_operands(Scope *scope, const Expr *expr) {
  Analyzer *analyzer = scope->analyzer;
  const Expr *mapped = expr_map_args(analyzer->arena, expr, resolve_expr, scope);
  if (!mapped) return NULL;
  const Expr *first = mapped->args.count ? mapped->args.items[0] : NULL;
  if (first && is_generator(first)) return fail_nested_generator(analyzer, mapped);
  switch (expr->kind) {
    case EXPR_CAST: {
      const Expr *cast;
      if (cast_bind(analyzer->context, mapped, &cast, analyzer->error)) return cast;
      return fail_passed_on(analyzer, AT(expr));
    }
    case EXPR_EXTRACT:
      return call_function(analyzer, "getitem", mapped->args) ?: fail_passed_on(analyzer, AT(expr));
    case EXPR_ORDER:
      return expr_order(analyzer->arena, first, expr->order.descending, expr->order.nulls_first);
    case EXPR_CALL:
      return mapped == expr ? expr : function_update_nullable(analyzer->context, mapped);
    default: return mapped;
  }
}

const Expr *resolve_expr(const Expr *expr, void *state) {
  Scope *scope = state;
  Analyzer *analyzer = scope->analyzer;
  if (!count_size(analyzer, 1)) return NULL;
  switch (expr->kind) {
    case EXPR_LITERAL:
    case EXPR_OUTER: return expr;
    case EXPR_COLUMN: return refresh_column(scope, expr);
    case EXPR_NAME: return resolve_name(scope, expr);
    case EXPR_VARIABLE: {
      Expr name = {.kind = EXPR_NAME, .qualifier = single_name(analyzer, expr->name)};
      return resolve_name(scope, &name);
    }
    case EXPR_ALIAS:
      return scope->naming ? resolve_item(expr, scope) : resolve_expr(expr->args.items[0], scope);
    case EXPR_NAMED_CALL: return resolve_call(*scope, expr);
    case EXPR_UDF: return resolve_udf(scope, expr);
    case EXPR_WINDOW: return resolve_window(scope, expr);
    case EXPR_SUBQUERY: return resolve_subquery(scope, expr);
    case EXPR_ORDINAL: return expr_int(analyzer->arena, (int32_t)expr->value.i);
    case EXPR_STAR:
      return fail_resolving(analyzer, NOWHERE, ERR_STAR_MISPLACED,
                            "Invalid usage of '*' in expression `alias`.");
    case EXPR_LAMBDA:
      return fail_check(analyzer, AT(expr), ERR_LAMBDA_MISPLACED,
                        "Invalid lambda function call. A lambda function should only be used in a "
                        "higher order function.");
    default: return resolve_operands(scope, expr);
  }
}

// The name that an item takes from a column, a field or an alias, looking through casts; or NULL.
static const char *inherited_name(const Expr *item) {
  if (item->kind == EXPR_CAST) {
    const Expr *inner = item->args.items[0];
    bool in_sql = item->line != 0;
    return in_sql && inner->kind == EXPR_CAST ? NULL : inherited_name(inner);
  }
  if (item->kind == EXPR_NAME) return item->qualifier.items[item->qualifier.count - 1];
  return item->kind == EXPR_COLUMN || item->kind == EXPR_ALIAS ? item->name : NULL;
}

static const char *default_name(Scope scope, const Expr *item, const Expr *value) {
  ExprList columns =
      missing_columns(scope.analyzer, EXPRS(scope.analyzer->arena, value), scope.input);
  scope.naming = expr_contains(item, EXPR_ALIAS) || (scope.aliases.count && columns.count);
  bool again = scope.naming && !expr_contains(item, EXPR_SUBQUERY);
  return pretty(scope.analyzer, again ? resolve_expr(item, &scope) ?: value : value);
}

const Expr *resolve_item(const Expr *item, void *state) {
  Analyzer *analyzer = ((Scope *)state)->analyzer;
  const Expr *value = resolve_expr(expr_unalias(item), state);
  if (!value) return NULL;
  if (item->kind == EXPR_ALIAS) {
    if (item->more_names.count && !is_generator(value)) {
      return fail_check(
          analyzer, AT(item), ERR_MULTI_ALIAS,
          "Multi part aliasing (%s, %s) is not supported with \"%s\" as it is not a generator "
          "function.",
          item->name, joined_names(analyzer, item->more_names), pretty(analyzer, value));
    }
    Expr alias = *item;
    alias.id = context_new_id(analyzer->context);
    return renamed(analyzer, &alias, value);
  }
  bool is_reference = item->kind == EXPR_NAME || item->kind == EXPR_COLUMN;
  if ((is_reference && value->kind == EXPR_COLUMN) || is_generator(value)) return value;
  const char *name = inherited_name(item);
  bool bare_function = item->kind == EXPR_NAME && value->kind == EXPR_CALL && !value->args.count;
  if (bare_function && !is_grouping_call(value)) name = NULL;
  Expr alias =
      *expr_alias(analyzer->context, value, name ?: default_name(*(Scope *)state, item, value));
  alias.generated_name = !name;
  return expr_new(analyzer->arena, alias);
}
