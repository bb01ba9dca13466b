// Finding the columns that names and stars stand for.
#include "analyzer/resolver.h"

Scope scope_of(Analyzer *analyzer, PlanList children) {
  Scope scope = {.analyzer = analyzer};
  LIST_EACH(child, children) {
    scope.input = exprs_concat(analyzer->arena, scope.input, child->output);
    scope.hidden = exprs_concat(analyzer->arena, scope.hidden, child->hidden);
  }
  return scope;
}

NameList single_name(Analyzer *analyzer, const char *name) {
  NameList parts = {0};
  LIST_PUSH(analyzer->arena, parts, name);
  return parts;
}

NameList full_name(Analyzer *analyzer, const Expr *column) {
  NameList parts = {0};
  LIST_EACH(part, column->qualifier) LIST_PUSH(analyzer->arena, parts, part);
  LIST_PUSH(analyzer->arena, parts, column->name);
  return parts;
}

// Whether the column's qualifier ends with the first `length` parts.
static bool has_qualifier(const Expr *column, NameList parts, int length) {
  int skipped = column->qualifier.count - length;
  if (skipped < 0) return false;
  for (int i = 0; i < length; i++) {
    if (!name_equal(column->qualifier.items[skipped + i], parts.items[i])) return false;
  }
  return true;
}

static ExprList matching_columns(Arena *arena, ExprList columns, NameList parts, int length) {
  ExprList matches = {0};
  LIST_EACH(column, columns) {
    if (!name_equal(column->name, parts.items[length])) continue;
    if (has_qualifier(column, parts, length) && exprs_find_id(matches, column->id) < 0) {
      LIST_PUSH(arena, matches, column);
    }
  }
  return matches;
}

static bool fail_ambiguous(Analyzer *analyzer, const Expr *name, ExprList matches, int length) {
  NameList choices = {0};
  LIST_EACH(match, matches) {
    Expr as_written = *match;
    as_written.name = name->qualifier.items[length];
    LIST_PUSH(analyzer->arena, choices, quoted_name(analyzer, full_name(analyzer, &as_written)));
  }
  return fail_resolving(analyzer, AT(name), ERR_AMBIGUOUS_REFERENCE,
                        "Reference %s is ambiguous, could be: [%s].",
                        quoted_name(analyzer, name->qualifier),
                        joined_names(analyzer, sorted_names(analyzer, choices)));
}

static const Expr *field_of(Analyzer *analyzer, const Expr *value, const char *field) {
  Arena *arena = analyzer->arena;
  return call_function(analyzer, "getitem", EXPRS(arena, value, expr_string(arena, field)));
}

// The column under the spelling that the user gave it, and the fields that the name goes on to.
static const Expr *follow_name(Analyzer *analyzer, const Expr *match, const Expr *name,
                               int length) {
  Expr column = *(match->kind == EXPR_ALIAS ? expr_to_column(analyzer->arena, match) : match);
  column.name = name->qualifier.items[length];
  column.frame = 0;
  column.line = name->line;
  column.position = name->position;
  const Expr *result = expr_new(analyzer->arena, column);
  for (int i = length + 1; i < name->qualifier.count; i++) {
    result = field_of(analyzer, result, name->qualifier.items[i]);
    if (!result) return fail_passed_on(analyzer, AT(name));
  }
  return result;
}

static bool find_qualified(Analyzer *analyzer, ExprList columns, const Expr *name, int shortest,
                           const Expr **found) {
  *found = NULL;
  for (int length = name->qualifier.count - 1; length >= shortest; length--) {
    ExprList matches = matching_columns(analyzer->arena, columns, name->qualifier, length);
    if (matches.count > 1) return fail_ambiguous(analyzer, name, matches, length);
    if (matches.count) return (*found = follow_name(analyzer, matches.items[0], name, length));
  }
  return true;
}

bool find_name(Analyzer *analyzer, ExprList columns, const Expr *name, const Expr **found) {
  return find_qualified(analyzer, columns, name, 0, found);
}

static bool find_variable(const Scope *scope, const Expr *name, const Expr **found) {
  for (int i = scope->variables.count - 1; i >= 0; i--) {
    const Expr *variable = scope->variables.items[i];
    if (!name_equal(variable->name, name->qualifier.items[0])) continue;
    return (*found = follow_name(scope->analyzer, variable, name, 0));
  }
  return true;
}

static bool find_column(const Scope *scope, const Expr *name, const Expr **found) {
  Analyzer *analyzer = scope->analyzer;
  TRY(find_name(analyzer, scope->preferred, name, found));
  if (!*found) TRY(find_name(analyzer, scope->input, name, found));
  if (!*found) TRY(find_qualified(analyzer, scope->hidden, name, 1, found));
  LIST_EACH(columns, scope->fallbacks) {
    if (!*found) TRY(find_name(analyzer, columns, name, found));
  }
  return true;
}

static bool find_alias(const Scope *scope, const Expr *name, const Expr **found) {
  Analyzer *analyzer = scope->analyzer;
  ExprList matches = matching_columns(analyzer->arena, scope->aliases, name->qualifier, 0);
  if (matches.count > 1) {
    return fail_resolving(analyzer, NOWHERE, ERR_AMBIGUOUS_LATERAL_ALIAS,
                          "Lateral column alias %s is ambiguous and has %d matches.",
                          quoted_name(analyzer, name->qualifier), matches.count);
  }
  if (!matches.count) return true;
  TRY(*found = follow_name(analyzer, matches.items[0], name, 0));
  if (!scope->naming || (*found)->kind != EXPR_COLUMN) return true;
  Expr shown = **found;
  shown.name = arena_printf(analyzer->arena, "lateralAliasReference(%s)", shown.name);
  return (*found = expr_new(analyzer->arena, shown));
}

static const Expr *mark_outer(const Expr *expr, void *arena) {
  if (expr->kind != EXPR_COLUMN) return expr;
  Expr outer = *expr;
  outer.kind = EXPR_OUTER;
  return expr_new(arena, outer);
}

// Functions that SQL lets one call without parentheses.
static bool is_bare_function(const Expr *name) {
  static const char *const FUNCTIONS[] = {"current_date", "current_timestamp", "current_user",
                                          "user",         "session_user",      "grouping__id"};
  for (int i = 0; i < COUNT_OF(FUNCTIONS) && name->qualifier.count == 1; i++) {
    if (name_equal(name->qualifier.items[0], FUNCTIONS[i])) return true;
  }
  return false;
}

const Expr *resolve_name(const Scope *scope, const Expr *name) {
  Analyzer *analyzer = scope->analyzer;
  const Expr *found = NULL;
  if (!find_variable(scope, name, &found)) return NULL;
  if (!found && !find_column(scope, name, &found)) return NULL;
  if (!found && !find_alias(scope, name, &found)) return NULL;
  if (found) return found;
  if (is_bare_function(name)) {
    const Expr *call = expr_named_call(analyzer->arena, name->qualifier.items[0], (ExprList){0});
    return resolve_expr(call, &(Scope){.analyzer = analyzer});
  }
  if (analyzer->outer && !find_column(analyzer->outer, name, &found)) return NULL;
  if (found) return expr_rewrite_up(analyzer->arena, found, mark_outer, analyzer->arena);
  if (name_equal(name->qualifier.items[0], "_metadata"))
    return fail_unsupported(analyzer, "the column _metadata; use input_file_name()");
  return fail_no_column(analyzer, AT(name), name->qualifier, scope->input, true);
}

static bool expand_struct(const Scope *scope, const Expr *star, ExprList *columns) {
  Analyzer *analyzer = scope->analyzer;
  const Expr *value;
  TRY(find_name(analyzer, scope->input, star, &value));
  if (!value) {
    NameList names = {0};
    LIST_EACH(column, scope->input) {
      LIST_PUSH(analyzer->arena, names, quoted_name(analyzer, single_name(analyzer, column->name)));
    }
    return fail_resolving(
        analyzer, AT(star), ERR_STAR_TARGET,
        "Cannot resolve %s.* given input columns %s. Please check that the "
        "specified table or struct exists and is accessible in the input columns.",
        quoted_name(analyzer, star->qualifier),
        joined_names(analyzer, sorted_names(analyzer, names)));
  }
  if (value->type->id != TYPE_STRUCT) {
    return fail_resolving(analyzer, AT(star), ERR_STAR_NOT_STRUCT,
                          "Can only star expand struct data types. Attribute: `List(%s)`.",
                          joined_names(analyzer, star->qualifier));
  }
  for (int i = 0; i < value->type->field_count; i++) {
    const char *name = value->type->fields[i].name;
    const Expr *field = field_of(analyzer, value, name);
    TRY(field);
    LIST_PUSH(analyzer->arena, *columns, expr_alias(analyzer->context, field, name));
  }
  return true;
}

// Applies the EXCEPT list, which the star holds as its args.
static bool drop_excepted(const Scope *scope, const Expr *star, ExprList *columns) {
  Analyzer *analyzer = scope->analyzer;
  ExprList dropped = {0}, kept = {0};
  LIST_EACH(name, star->args) {
    const Expr *column = resolve_name(&(Scope){.analyzer = analyzer, .input = *columns}, name);
    TRY(column);
    if (column->kind != EXPR_COLUMN)
      return fail_unsupported(analyzer, "a struct's field in EXCEPT");
    LIST_PUSH(analyzer->arena, dropped, column);
  }
  LIST_EACH(column, *columns) {
    if (exprs_find_id(dropped, column->id) < 0) LIST_PUSH(analyzer->arena, kept, column);
  }
  *columns = kept;
  return true;
}

static const Expr *forget_frame(const Expr *column, void *arena) {
  if (!column->frame) return column;
  Expr plain = *column;
  plain.frame = 0;
  return expr_new(arena, plain);
}

static bool expand_star(const Scope *scope, const Expr *star, ExprList *columns) {
  Arena *arena = scope->analyzer->arena;
  *columns = scope->input;
  if (star->qualifier.count) {
    *columns = (ExprList){0};
    ExprList candidates = exprs_concat(arena, scope->hidden, scope->input);
    LIST_EACH(column, candidates) {
      if (has_qualifier(column, star->qualifier, star->qualifier.count)) {
        LIST_PUSH(arena, *columns, column);
      }
    }
    if (!columns->count) TRY(expand_struct(scope, star, columns));
  }
  TRY(exprs_map(arena, columns, forget_frame, arena));
  return !star->args.count || drop_excepted(scope, star, columns);
}

bool expand_stars(const Scope *scope, ExprList *exprs) {
  Arena *arena = scope->analyzer->arena;
  ExprList expanded = {0};
  LIST_EACH(expr, *exprs) {
    if (expr->kind != EXPR_STAR) {
      LIST_PUSH(arena, expanded, expr);
      continue;
    }
    ExprList columns;
    TRY(expand_star(scope, expr, &columns));
    LIST_EACH(column, columns) LIST_PUSH(arena, expanded, column);
  }
  *exprs = expanded;
  return true;
}

bool is_all_keyword(ExprList exprs, ExprList columns) {
  if (exprs.count != 1) return false;
  const Expr *word =
      exprs.items[0]->kind == EXPR_ORDER ? exprs.items[0]->args.items[0] : exprs.items[0];
  if (word->kind != EXPR_NAME || word->qualifier.count != 1) return false;
  if (!name_equal(word->qualifier.items[0], "all")) return false;
  LIST_EACH(column, columns) {
    if (name_equal(column->name, "all")) return false;
  }
  return true;
}
