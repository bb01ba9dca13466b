// Finding the function that a call names, and resolving its arguments and lambdas.
#include <ctype.h>
#include <strings.h>

#include "aggregates/aggregates.h"
#include "analyzer/resolver.h"
#include "column/type_json.h"
#include "functions/functions.h"
#include "sql/sql.h"

const Expr *call_function(Analyzer *analyzer, const char *name, ExprList args) {
  const Expr *call;
  return function_call(analyzer->context, name, args, &call, analyzer->error) ? call : NULL;
}

static const Expr *bind_call(Analyzer *analyzer, const Function *function, const Expr *call) {
  const Expr *bound;
  if (function->bind(analyzer->context, function, call, &bound, analyzer->error)) return bound;
  return fail_passed_on(analyzer, AT(call));
}

const Expr *call_aggregate(Analyzer *analyzer, const char *name, ExprList args) {
  const Function *function = aggregate_find(name);
  if (!function) return fail_unsupported(analyzer, name);
  return bind_call(analyzer, function, expr_named_call(analyzer->arena, name, args));
}

static const Expr *resolve_lambda(Scope scope, const Function *function, ExprList args, int index) {
  Analyzer *analyzer = scope.analyzer;
  const Expr *lambda = args.items[index];
  Field *types = NEW_ARRAY(analyzer->arena, Field, lambda->args.count);
  if (!function_lambda_types(analyzer->context, function, args, index, types, analyzer->error)) {
    return fail_passed_on(analyzer, AT(lambda));
  }
  ExprList parameters = {0};
  for (int i = 1; i < lambda->args.count; i++) {
    Expr variable = {.kind = EXPR_VARIABLE,
                     .name = lambda->args.items[i]->name,
                     .id = context_new_id(analyzer->context),
                     .type = types[i - 1].type,
                     .nullable = types[i - 1].nullable};
    LIST_PUSH(analyzer->arena, parameters, expr_new(analyzer->arena, variable));
  }
  scope.variables = exprs_concat(analyzer->arena, scope.variables, parameters);
  const Expr *body = resolve_expr(lambda->args.items[0], &scope);
  if (!body) return NULL;
  ExprList parts = exprs_concat(analyzer->arena, EXPRS(analyzer->arena, body), parameters);
  return expr_new(
      analyzer->arena,
      (Expr){.kind = EXPR_LAMBDA, .type = body->type, .nullable = body->nullable, .args = parts});
}

// struct() names its fields after the columns, aliases and fields that it is given.
static const Expr *resolve_struct_field(const Expr *arg, Scope *scope) {
  if (arg->kind == EXPR_ALIAS || arg->kind == EXPR_NAME) return resolve_item(arg, scope);
  const Expr *value = resolve_expr(arg, scope);
  if (!value || arg->kind != EXPR_EXTRACT) return value;
  const Expr *key = arg->args.items[1];
  if (key->kind != EXPR_LITERAL || key->type->id != TYPE_STRING || key->value.null) return value;
  const char *name =
      arena_substring(scope->analyzer->arena, key->value.s.bytes, key->value.s.length);
  return expr_alias(scope->analyzer->context, value, name);
}

// The rows of (a, b) IN ((1, 2), (3, 4)) compare by position, whatever their fields are called.
static void align_rows(Analyzer *analyzer, ExprList rows) {
  const Type *first = rows.items[0]->type;
  if (first->id != TYPE_STRUCT) return;
  LIST_EACH(row, rows) {
    if (row->type->id != TYPE_STRUCT || row->type->field_count != first->field_count) continue;
    Field *fields = NEW_ARRAY(analyzer->arena, Field, first->field_count);
    for (int i = 0; i < first->field_count; i++) {
      fields[i] = row->type->fields[i];
      fields[i].name = first->fields[i].name;
    }
    const Type *aligned = type_struct(analyzer->arena, fields, first->field_count);
    rows.items[row_index] = cast_implicit(analyzer->context, row, aligned);
  }
}

// from_json cannot reach the parser, so it is handed its schema as a null of that type.
static bool read_schema_arg(Analyzer *analyzer, ExprList args) {
  Arena *arena = analyzer->arena;
  if (args.count < 2 || args.items[1]->type->id != TYPE_STRING || !expr_is_foldable(args.items[1]))
    return true;
  const Expr *schema = fold_to_literal(analyzer, args.items[1], args.items[1]->type);
  TRY(schema);
  if (schema->value.null) return true;
  const char *text = arena_substring(arena, schema->value.s.bytes, schema->value.s.length);
  const Type *type;
  const cJSON *json;
  if (*text == '{') {
    TRY(json_parse(arena, text, strlen(text), &json, analyzer->error));
    TRY(type_from_json(arena, json, &type, analyzer->error));
  } else {
    TRY(sql_parse_schema(arena, text, &type, analyzer->error));
  }
  args.items[1] = expr_null(arena, type);
  return true;
}

static bool counts_rows(const Expr *call, ExprList args) {
  return name_equal(call->name, "count") && !call->aggregate.distinct && args.count == 1 &&
         args.items[0]->kind == EXPR_STAR;
}

// `function` is NULL for a Python function.
static bool resolve_args(Scope *scope, const Function *function, const Expr *call, ExprList *args) {
  if (function && counts_rows(call, *args)) {
    NameList table = args->items[0]->qualifier;
    if (table.count)
      return fail_resolving(scope->analyzer, NOWHERE, ERR_COUNT_TABLE_STAR,
                            "count(%s.*) is not allowed. Please use count(*) or expand the columns "
                            "manually, e.g. count(col1, col2).",
                            table.items[0]);
    *args = EXPRS(scope->analyzer->arena, expr_int(scope->analyzer->arena, 1));
  }
  bool is_operator = function && !isalpha((unsigned char)call->name[0]);
  LIST_EACH(arg, *args) {
    if (!is_operator || arg->kind != EXPR_STAR) continue;
    return fail_resolving(scope->analyzer, NOWHERE, ERR_STAR_MISPLACED,
                          "Invalid usage of '*' in expression `%s`.", call->name);
  }
  TRY(expand_stars(scope, args));
  bool names_fields = function && name_equal(call->name, "struct");
  LIST_EACH(arg, *args) {
    if (function && arg->kind == EXPR_LAMBDA) continue;
    TRY(args->items[arg_index] =
            names_fields ? resolve_struct_field(arg, scope) : resolve_expr(arg, scope));
  }
  LIST_EACH(arg, *args) {
    if (arg->kind != EXPR_LAMBDA) continue;
    TRY(args->items[arg_index] = resolve_lambda(*scope, function, *args, arg_index));
  }
  return true;
}

const Expr *resolve_udf(Scope *scope, const Expr *udf) {
  Expr bound = *udf;
  if (!resolve_args(scope, NULL, udf, &bound.args)) return NULL;
  bound.id = context_new_id(scope->analyzer->context);
  bound.nullable = true;
  return expr_new(scope->analyzer->arena, bound);
}

// explode_outer is explode with a flag on its operator; the call keeps the name until then.
static const Function *find_outer_generator(Arena *arena, const char *name) {
  const char *suffix = strrchr(name, '_');
  if (!suffix || strcasecmp(suffix, "_outer") != 0) return NULL;
  const Function *function = function_find(arena_substring(arena, name, (size_t)(suffix - name)));
  return function && function->kind == FUNCTION_GENERATOR ? function : NULL;
}

static const Function *find_function(Analyzer *analyzer, const Expr *call) {
  const Function *function = find_outer_generator(analyzer->arena, call->name);
  if (!function) function = function_find(call->name);
  if (!function) function = aggregate_find(call->name);
  if (!function) function = grouping_function_find(call->name);
  if (function) return function;
  if (function_exists_in_spark(call->name)) {
    return fail_unsupported(analyzer, arena_printf(analyzer->arena, "the function %s", call->name));
  }
  return fail_resolving(analyzer, AT(call), ERR_NO_ROUTINE,
                        "Cannot resolve routine `%s` on search path [`system`.`builtin`, "
                        "`system`.`session`, `spark_catalog`.`default`].",
                        call->name);
}

static bool check_call_syntax(Analyzer *analyzer, const Function *function, const Expr *call) {
  const char *syntax = NULL;
  if (function->kind != FUNCTION_AGGREGATE) {
    if (call->aggregate.ignore_nulls && function->kind != FUNCTION_WINDOW) syntax = "IGNORE NULLS";
    if (call->aggregate.filtered) syntax = "FILTER CLAUSE";
    if (call->aggregate.distinct) syntax = "DISTINCT";
  }
  return !syntax || fail_resolving(analyzer, AT(call), ERR_CALL_SYNTAX,
                                   "Invalid SQL syntax: The function `%s` does not support %s.",
                                   function->name, syntax);
}

static const Expr *add_filter(Scope *scope, const Expr *aggregate, const Expr *filter) {
  Analyzer *analyzer = scope->analyzer;
  if (!(filter = resolve_expr(filter, scope))) return NULL;
  if (aggregate->kind != EXPR_AGGREGATE || filter->type->id != TYPE_BOOLEAN) {
    return fail_unsupported(analyzer, "this FILTER clause");
  }
  Expr filtered = *aggregate;
  filtered.aggregate.filtered = true;
  LIST_PUSH(analyzer->arena, filtered.args, filter);
  return expr_new(analyzer->arena, filtered);
}

static bool prepare_args(Analyzer *analyzer, const Expr *call) {
  LIST_EACH(arg, call->args) {
    if (is_generator(expr_unalias(arg))) return fail_nested_generator(analyzer, call);
  }
  if (name_equal(call->name, "in") && call->args.count) align_rows(analyzer, call->args);
  return !name_equal(call->name, "from_json") || read_schema_arg(analyzer, call->args);
}

// SQL's (a, b), which Spark shows as the named_struct that it stands for.
static const Expr *resolve_row(Scope *scope, ExprList fields) {
  Arena *arena = scope->analyzer->arena;
  ExprList pairs = {0};
  if (!expand_stars(scope, &fields)) return NULL;
  LIST_EACH(written, fields) {
    const Expr *field = resolve_struct_field(written, scope);
    if (!field) return NULL;
    bool named = field->kind == EXPR_ALIAS || field->kind == EXPR_COLUMN;
    LIST_PUSH(
        arena, pairs,
        expr_string(arena, named ? field->name : arena_printf(arena, "col%d", written_index + 1)));
    LIST_PUSH(arena, pairs, expr_unalias(field));
  }
  return call_function(scope->analyzer, "named_struct", pairs);
}

const Expr *resolve_call(Scope scope, const Expr *call) {
  Analyzer *analyzer = scope.analyzer;
  if (strcmp(call->name, SQL_ROW) == 0) return resolve_row(&scope, call->args);
  const Expr *udf =
      analyzer->catalog->find_udf(analyzer->catalog->state, analyzer->arena, call->name);
  if (udf) return resolve_udf(&scope, expr_with_args(analyzer->arena, udf, call->args));

  const Function *function = find_function(analyzer, call);
  if (!function || !check_call_syntax(analyzer, function, call)) return NULL;
  if (function->kind == FUNCTION_AGGREGATE) scope.preferred = scope.aggregated;
  Expr plain = *call;
  plain.aggregate.filtered = false;
  plain.args = exprs_range(call->args, 0, call->args.count - call->aggregate.filtered);
  bool outer = find_outer_generator(analyzer->arena, call->name);
  if (outer) plain.name = function->name;
  if (!resolve_args(&scope, function, call, &plain.args)) return NULL;
  if (!prepare_args(analyzer, &plain)) return NULL;

  const Expr *bound = bind_call(analyzer, function, expr_new(analyzer->arena, plain));
  if (!bound) return NULL;
  if (is_aggregate(bound) && expr_contains(bound, EXPR_OUTER) && !expr_contains(bound, EXPR_COLUMN))
    return fail_unsupported(analyzer, "an aggregate of the outer query inside a subquery");
  if (call->aggregate.filtered)
    return add_filter(&scope, bound, call->args.items[call->args.count - 1]);
  Expr placed = *bound;
  if (outer) placed.name = call->name;
  placed.line = call->line;
  placed.position = call->position;
  return expr_new(analyzer->arena, placed);
}
