// Expressions as Spark prints them, resolved or not.
#include "plan/expr_print.h"

#include <ctype.h>

// Spark shortens a longer list of operands in plans.
enum { MAX_PRINTED_OPERANDS = 25 };

void expr_print_list(Buffer *out, ExprList list, const char *separator, PrintStyle style) {
  LIST_EACH(item, list) {
    if (item_index > 0) buffer_text(out, separator);
    expr_print(out, item, style);
  }
}

static void print_operands(Buffer *out, ExprList args, PrintStyle style) {
  bool shorten = style == PRINT_PLAN && args.count > MAX_PRINTED_OPERANDS;
  int shown = shorten ? MAX_PRINTED_OPERANDS - 1 : args.count;
  expr_print_list(out, exprs_range(args, 0, shown), ", ", style);
  if (shorten) buffer_printf(out, ", ... %d more fields", args.count - shown);
}

static const char *call_name(const Expr *call) {
  return call->name ? call->name : call->function->name;
}

void expr_print_call(Buffer *out, const char *name, const Expr *call, PrintStyle style) {
  buffer_printf(out, "%s(", name);
  if (call->kind != EXPR_CALL && call->aggregate.distinct) {
    buffer_text(out, style == PRINT_PLAN ? "distinct " : "DISTINCT ");
  }
  print_operands(out, call->args, style);
  buffer_char(out, ')');
}

void expr_print_template(Buffer *out, const char *pattern, const Expr *call, PrintStyle style) {
  for (const char *at = pattern; *at; at++) {
    if (*at != '$') {
      buffer_char(out, *at);
    } else if (*++at == '*') {
      print_operands(out, call->args, style);
    } else if (*at == '0') {
      buffer_text(out, call_name(call));
    } else {
      expr_print(out, call->args.items[*at - '1'], style);
    }
  }
}

void expr_print_identifier(Buffer *out, const char *name) {
  bool plain = *name && !isdigit((unsigned char)*name);
  for (const char *at = name; *at; at++) plain &= isalnum((unsigned char)*at) || *at == '_';
  if (!plain) buffer_char(out, '`');
  for (const char *at = name; *at; at++) buffer_repeat(out, *at, *at == '`' ? 2 : 1);
  if (!plain) buffer_char(out, '`');
}

static void print_qualifier(Buffer *out, NameList parts) {
  LIST_EACH(part, parts) {
    expr_print_identifier(out, part);
    buffer_char(out, '.');
  }
}

static void print_id(Buffer *out, const Expr *expr) {
  buffer_printf(out, "#%d%s", expr->id, expr->type && expr->type->id == TYPE_LONG ? "L" : "");
}

static void print_column(Buffer *out, const Expr *column, PrintStyle style) {
  if (style == PRINT_SQL) {
    print_qualifier(out, column->qualifier);
    expr_print_identifier(out, column->name);
    return;
  }
  buffer_text(out, column->name);
  if (style == PRINT_PLAN) print_id(out, column);
}

static void print_unresolved_name(Buffer *out, NameList parts, PrintStyle style) {
  if (style == PRINT_PLAN) buffer_char(out, '\'');
  LIST_EACH(part, parts) {
    if (part_index > 0) buffer_char(out, '.');
    if (style == PRINT_SQL) {
      expr_print_identifier(out, part);
    } else {
      buffer_printf(out, strchr(part, '.') ? "`%s`" : "%s", part);
    }
  }
}

static void print_alias(Buffer *out, const Expr *alias, PrintStyle style) {
  expr_print(out, alias->args.items[0], style);
  buffer_text(out, " AS ");
  if (alias->more_names.count > 0) {
    buffer_printf(out, "(%s", alias->name);
    LIST_EACH(name, alias->more_names) buffer_printf(out, ", %s", name);
    buffer_char(out, ')');
  } else if (style == PRINT_PLAN) {
    buffer_text(out, alias->name);
    print_id(out, alias);
  } else {
    expr_print_identifier(out, alias->name);
  }
}

static void print_cast(Buffer *out, const Expr *cast, PrintStyle style) {
  // Column names leave out the analyzer's casts, and SQL has never shown those to nested types.
  if ((style == PRINT_NAME && !cast->cast.written) ||
      (style != PRINT_PLAN && type_is_nested(cast->type))) {
    expr_print(out, cast->args.items[0], style);
    return;
  }
  if (cast->cast.mode == CAST_TRY) buffer_text(out, style == PRINT_PLAN ? "try_" : "TRY_");
  expr_print_template(out, style == PRINT_PLAN ? "cast($1 as " : "CAST($1 AS ", cast, style);
  expr_print_type(out, cast->type, style);
  buffer_char(out, ')');
}

static void print_function(Buffer *out, const Expr *call, PrintStyle style) {
  if (call->function->print) {
    call->function->print(out, call, style);
  } else {
    expr_print_call(out, call_name(call), call, style);
  }
}

static void print_aggregate(Buffer *out, const Expr *aggregate, PrintStyle style) {
  static const char *const PREFIXES[] = {"", "partial_", "merge_", ""};
  Expr bare = *aggregate;
  bare.args.count -= aggregate->aggregate.filtered;
  bare.aggregate.filtered = false;
  if (style == PRINT_PLAN) buffer_text(out, PREFIXES[aggregate->aggregate.phase]);
  print_function(out, &bare, style);
  if (!aggregate->aggregate.filtered) return;
  buffer_text(out, " FILTER (WHERE ");
  expr_print(out, aggregate->args.items[bare.args.count], style);
  buffer_char(out, ')');
}

static void print_case(Buffer *out, ExprList args, PrintStyle style) {
  buffer_text(out, "CASE");
  LIST_EACH(arg, args) {
    buffer_text(out, arg_index % 2 ? " THEN " : arg_index + 1 < args.count ? " WHEN " : " ELSE ");
    expr_print(out, arg, style);
  }
  buffer_text(out, " END");
}

static void print_in(Buffer *out, const Expr *call, PrintStyle style) {
  expr_print_template(out, style == PRINT_PLAN ? "$1 IN (" : "($1 IN (", call, style);
  ExprList items = exprs_range(call->args, 1, call->args.count);
  expr_print_list(out, items, style == PRINT_PLAN ? "," : ", ", style);
  buffer_text(out, style == PRINT_PLAN ? ")" : "))");
}

// How SQL's operators print before analysis; NULL for other functions.
static const char *operator_template(const Expr *call, PrintStyle style) {
  static const struct {
    const char *name;
    int count;
    const char *plan, *sql;
  } FORMS[] = {
      {"and", 2, "($1 AND $2)", "($1 AND $2)"},
      {"or", 2, "($1 OR $2)", "($1 OR $2)"},
      {"div", 2, "($1 div $2)", "($1 div $2)"},
      {"not", 1, "NOT $1", "(NOT $1)"},
      {"!=", 2, "NOT ($1 = $2)", "(NOT ($1 = $2))"},
      {"<>", 2, "NOT ($1 = $2)", "(NOT ($1 = $2))"},
      {"||", 2, "concat($*)", "concat($*)"},
      {"unary-", 1, "-$1", "(- $1)"},
      {"~", 1, "~$1", "~$1"},
      {"isnull", 1, "isnull($1)", "($1 IS NULL)"},
      {"isnotnull", 1, "isnotnull($1)", "($1 IS NOT NULL)"},
      {"like", 2, "$1 LIKE $2", "$1 LIKE $2"},
  };
  for (int i = 0; i < COUNT_OF(FORMS); i++) {
    if (FORMS[i].count != call->args.count || !name_equal(FORMS[i].name, call->name)) continue;
    return style == PRINT_PLAN ? FORMS[i].plan : FORMS[i].sql;
  }
  return call->args.count == 2 && ispunct((unsigned char)call->name[0]) ? "($1 $0 $2)" : NULL;
}

// Spark's SQL parser builds operators at once, while the DataFrame API leaves them as calls by
// name.
static void print_named_call(Buffer *out, const Expr *call, PrintStyle style) {
  bool as_operator = call->line > 0 || style != PRINT_PLAN;
  const char *pattern = as_operator ? operator_template(call, style) : NULL;
  if (pattern) {
    expr_print_template(out, pattern, call, style);
  } else if (name_equal(call->name, "case")) {
    print_case(out, call->args, style);
  } else if (as_operator && name_equal(call->name, "in") && call->args.count > 0) {
    print_in(out, call, style);
  } else {
    if (style == PRINT_PLAN) buffer_char(out, '\'');
    expr_print_identifier(out, call->name);
    expr_print_call(out, "", call, style);
  }
}

static void print_bound(Buffer *out, FrameBound bound, bool lower, PrintStyle style) {
  bool plan = style == PRINT_PLAN;
  if (bound.kind == BOUND_CURRENT) {
    buffer_text(out, plan ? "currentrow$()" : "CURRENT ROW");
  } else if (bound.kind == BOUND_UNBOUNDED && plan) {
    buffer_text(out, lower ? "unboundedpreceding$()" : "unboundedfollowing$()");
  } else if (bound.kind == BOUND_UNBOUNDED) {
    buffer_text(out, lower ? "UNBOUNDED PRECEDING" : "UNBOUNDED FOLLOWING");
  } else {
    size_t start = out->length;
    expr_print(out, bound.offset, style);
    if (plan) return;
    // SQL's "1 PRECEDING" prints as written, and the DataFrame API's -1 as "-1 FOLLOWING".
    char *sign =
        bound.offset->line > 0 ? memchr(out->data + start, '-', out->length - start) : NULL;
    if (sign) memmove(sign, sign + 1, (size_t)(out->data + --out->length - sign));
    buffer_text(out, sign ? " PRECEDING" : " FOLLOWING");
  }
}

static void print_frame(Buffer *out, const Expr *window, PrintStyle style) {
  bool plan = style == PRINT_PLAN, rows = window->window.frame == FRAME_ROWS;
  if (window->window.frame == FRAME_DEFAULT) {
    buffer_text(out, "unspecifiedframe$()");
    return;
  }
  if (plan) buffer_printf(out, "specifiedwindowframe(%sFrame, ", rows ? "Row" : "Range");
  if (!plan) buffer_printf(out, "%s BETWEEN ", rows ? "ROWS" : "RANGE");
  print_bound(out, window->window.lower, true, style);
  buffer_text(out, plan ? ", " : " AND ");
  print_bound(out, window->window.upper, false, style);
  if (plan) buffer_char(out, ')');
}

static void print_keys(Buffer *out, const char *lead, ExprList keys, PrintStyle style) {
  if (keys.count == 0) return;
  if (style != PRINT_PLAN) buffer_text(out, lead);
  expr_print_list(out, keys, ", ", style);
  buffer_text(out, style == PRINT_PLAN ? ", " : " ");
}

static void print_window(Buffer *out, const Expr *window, PrintStyle style) {
  int first_order = 1 + window->window.partition_count;
  expr_print(out, window->args.items[0], style);
  buffer_text(out, style == PRINT_PLAN ? " windowspecdefinition(" : " OVER (");
  print_keys(out, "PARTITION BY ", exprs_range(window->args, 1, first_order), style);
  print_keys(out, "ORDER BY ", exprs_range(window->args, first_order, window->args.count), style);
  print_frame(out, window, style);
  buffer_char(out, ')');
}

static void print_subquery(Buffer *out, const Expr *expr, PrintStyle style) {
  static const char *const PLAN_NAMES[] = {"scalar-subquery", "exists", "list"};
  static const char *const SQL_NAMES[] = {"scalarsubquery", "exists", "listquery"};
  SubqueryKind kind = expr->subquery.kind;
  ExprList outer = exprs_range(expr->args, expr->subquery.value_count, expr->args.count);
  bool plan = style == PRINT_PLAN;
  if (kind == SUBQUERY_IN) {
    if (!plan) buffer_char(out, '(');
    expr_print_list(out, exprs_range(expr->args, 0, expr->subquery.value_count), ", ", style);
    buffer_text(out, " IN (");
  }
  if (plan) buffer_printf(out, "%s#%d [", PLAN_NAMES[kind], expr->id);
  if (!plan) buffer_printf(out, "%s(", SQL_NAMES[kind]);
  expr_print_list(out, outer, plan ? " && " : ", ", style);
  buffer_char(out, plan ? ']' : ')');
  if (kind == SUBQUERY_IN) buffer_text(out, plan ? ")" : "))");
}

static void print_variable(Buffer *out, const Expr *variable, PrintStyle style) {
  if (style != PRINT_PLAN) {
    buffer_text(out, "namedlambdavariable()");
  } else if (variable->type) {
    buffer_printf(out, "lambda %s", variable->name);
    print_id(out, variable);
  } else {
    buffer_printf(out, "lambda '%s", variable->name);
  }
}

void expr_print(Buffer *out, const Expr *expr, PrintStyle style) {
  bool plan = style == PRINT_PLAN;
  switch (expr->kind) {
    case EXPR_LITERAL: expr_print_literal(out, expr->type, expr->value, style); break;
    case EXPR_COLUMN: print_column(out, expr, style); break;
    case EXPR_ALIAS: print_alias(out, expr, style); break;
    case EXPR_CAST: print_cast(out, expr, style); break;
    case EXPR_CALL:
      if (expr_is_call(expr, "case")) {
        print_case(out, expr->args, style);
      } else if (expr_is_call(expr, "in")) {
        print_in(out, expr, style);
      } else {
        print_function(out, expr, style);
      }
      break;
    case EXPR_AGGREGATE: print_aggregate(out, expr, style); break;
    case EXPR_ORDER:
      expr_print(out, expr->args.items[0], style);
      buffer_printf(out, " %s NULLS %s", expr->order.descending ? "DESC" : "ASC",
                    expr->order.nulls_first ? "FIRST" : "LAST");
      break;
    case EXPR_WINDOW: print_window(out, expr, style); break;
    case EXPR_UDF:
      expr_print_template(out, "$0($*)", expr, style);
      if (plan) print_id(out, expr);
      break;
    case EXPR_SUBQUERY: print_subquery(out, expr, style); break;
    case EXPR_OUTER:
      buffer_text(out, "outer(");
      print_column(out, expr, plan ? PRINT_PLAN : PRINT_SQL);
      buffer_char(out, ')');
      break;
    case EXPR_LAMBDA:
      expr_print_template(out, plan ? "lambdafunction($*, false)" : "lambdafunction($*)", expr,
                          style);
      break;
    case EXPR_VARIABLE: print_variable(out, expr, style); break;
    case EXPR_NAME: print_unresolved_name(out, expr->qualifier, style); break;
    case EXPR_STAR:
      print_qualifier(out, expr->qualifier);
      buffer_char(out, '*');
      break;
    case EXPR_NAMED_CALL: print_named_call(out, expr, style); break;
    case EXPR_EXTRACT: expr_print_template(out, "$1[$2]", expr, style); break;
    case EXPR_ORDINAL: buffer_printf(out, "unresolvedordinal(%d)", (int)expr->value.i); break;
  }
}

const char *expr_text(Arena *arena, const Expr *expr, PrintStyle style) {
  Buffer text = {0};
  expr_print(&text, expr, style);
  return buffer_finish(&text, arena);
}
