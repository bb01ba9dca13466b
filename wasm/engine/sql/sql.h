// The one SQL parser: statements, expressions, types and dotted names. Results are unresolved.
#pragma once

#include "plan/plan.h"

// The name of the call that (a, b) is parsed as.
#define SQL_ROW "row constructor"

typedef enum {
  STATEMENT_QUERY,    // `query`
  STATEMENT_EXPLAIN,  // `query`, `value` (the mode, as DataFrame.explain names it)
  STATEMENT_CACHE,    // `name`, `lazy`, `value` (the storage level or NULL), optional `query`
  STATEMENT_UNCACHE,  // `name`, `if_exists`
  STATEMENT_CLEAR_CACHE,
  STATEMENT_REFRESH_TABLE,  // `name`
  STATEMENT_REFRESH_PATH,   // `name`
  STATEMENT_CREATE_VIEW,    // `name`, `replace`, `global`; `query`, or `options` and maybe `schema`
  STATEMENT_DROP_VIEW,      // `name`, `if_exists`
  STATEMENT_SHOW_TABLES,
  STATEMENT_SHOW_VIEWS,
  STATEMENT_SHOW_DATABASES,
  STATEMENT_SHOW_COLUMNS,  // `name`
  STATEMENT_DESCRIBE,      // `name` or `query`
  STATEMENT_SET,           // `name`, and `value` unless it only asks
} StatementKind;

typedef struct {
  StatementKind kind;
  const Plan *query;
  const char *name;  // the parts of a view's name are joined by "."
  const char *value;
  NameList options;  // keys and values by turns
  const Type *schema;
  bool lazy, if_exists, replace, global;
} Statement;

// `parameters` fill ":name" markers when they are aliases, and "?" markers otherwise.
[[nodiscard]] bool sql_parse_statement(const Context *context, const char *text,
                                       ExprList parameters, Statement *out, Error *error);
// One expression with an optional alias, as F.expr and selectExpr take it.
[[nodiscard]] bool sql_parse_expr(const Context *context, const char *text, const Expr **out,
                                  Error *error);
[[nodiscard]] bool sql_parse_type(Arena *arena, const char *text, const Type **out, Error *error);
// "a INT, b STRING", or any single type.
[[nodiscard]] bool sql_parse_schema(Arena *arena, const char *text, const Type **out, Error *error);
// Only "a INT, b STRING", which is all that a reader takes.
[[nodiscard]] bool sql_parse_columns(Arena *arena, const char *text, const Type **out,
                                     Error *error);
// The name of a view, with its parts joined by ".".
[[nodiscard]] bool sql_parse_view_name(Arena *arena, const char *text, const char **out,
                                       Error *error);
// What F.col takes: an EXPR_NAME or EXPR_STAR, with dots and backquotes understood.
[[nodiscard]] bool sql_parse_column_name(Arena *arena, const char *text, const Expr **out,
                                         Error *error);
