// The layout that logical and physical plans share: branches, argument lists and long field lists.
#include "convert/value_text.h"
#include "plan/expr_print.h"
#include "plan/plan_print.h"

static void print_rails(Buffer *out, const TreePlace *place) {
  if (!place->parent) return;
  print_rails(out, place->parent);
  buffer_text(out, place->last ? "   " : ":  ");
}

void tree_print_branch(Buffer *out, const TreePlace *place) {
  buffer_repeat(out, ' ', 3 * (size_t)place->indent);
  if (!place->parent) return;
  print_rails(out, place->parent);
  buffer_text(out, place->last ? "+- " : ":- ");
}

static void print_omitted(Buffer *out, int omitted, const char *separator) {
  if (omitted > 0) buffer_printf(out, "%s... %d more fields", separator, omitted);
}

void print_fields(Buffer *out, ExprList list, const char *separator, int max_fields) {
  int shown = MIN(list.count, MAX(max_fields, 0));
  buffer_char(out, '[');
  expr_print_list(out, exprs_range(list, 0, shown), separator, PRINT_PLAN);
  print_omitted(out, list.count - shown, shown ? separator : "");
  buffer_char(out, ']');
}

static Buffer *next_argument(Arguments *arguments) {
  buffer_text(arguments->out, arguments->count++ ? ", " : " ");
  return arguments->out;
}

void argument_text(Arguments *arguments, const char *format, ...) {
  va_list values;
  va_start(values, format);
  buffer_vprintf(next_argument(arguments), format, values);
  va_end(values);
}

void argument_expr(Arguments *arguments, const Expr *expr) {
  if (!expr) return;
  expr_print(next_argument(arguments), expr, PRINT_PLAN);
  // A column that stands alone as a condition shows its type.
  if (expr->kind == EXPR_COLUMN && expr->type->id == TYPE_BOOLEAN)
    buffer_text(arguments->out, ": boolean");
}

void argument_list(Arguments *arguments, ExprList list) {
  if (list.count > 0) print_fields(next_argument(arguments), list, ", ", arguments->max_fields);
}

void argument_rows(Arguments *arguments, ExprList values, int width) {
  Buffer *out = next_argument(arguments);
  int rows = values.count / width, shown = MIN(rows, arguments->max_fields);
  buffer_char(out, '[');
  for (int row = 0; row < shown; row++) {
    if (row > 0) buffer_text(out, ", ");
    print_fields(out, exprs_range(values, row * width, (row + 1) * width), ", ",
                 arguments->max_fields);
  }
  print_omitted(out, rows - shown, ", ");
  buffer_char(out, ']');
}

void argument_sample(Arguments *arguments, SampleSpec sample) {
  value_print(next_argument(arguments), type_of(TYPE_DOUBLE), (Value){.d = sample.lower},
              TEXT_CAST);
  value_print(next_argument(arguments), type_of(TYPE_DOUBLE), (Value){.d = sample.upper},
              TEXT_CAST);
  argument_text(arguments, "%s, %lld", flag_text(sample.with_replacement), (long long)sample.seed);
}

void argument_join_type(Arguments *arguments, JoinType type, const Expr *exists) {
  argument_text(arguments, "%s", join_type_name(type));
  if (type == JOIN_EXISTENCE) buffer_printf(arguments->out, "(%s#%d)", exists->name, exists->id);
}

const char *join_type_name(JoinType type) {
  static const char *const NAMES[] = {"Inner",     "Cross",    "LeftOuter", "RightOuter",
                                      "FullOuter", "LeftSemi", "LeftAnti",  "ExistenceJoin"};
  return NAMES[type];
}

void print_logical_range(Buffer *out, RangeSpec range) {
  buffer_printf(out, "Range (%lld, %lld, step=%lld", (long long)range.start, (long long)range.end,
                (long long)range.step);
  if (range.slices > 0) buffer_printf(out, ", splits=Some(%d)", range.slices);
  buffer_char(out, ')');
}

void exprs_collect_subqueries(Arena *arena, ExprList exprs, ExprList *subqueries) {
  LIST_EACH(expr, exprs) {
    if (expr->kind == EXPR_SUBQUERY) LIST_PUSH(arena, *subqueries, expr);
    exprs_collect_subqueries(arena, expr->args, subqueries);
  }
}

const char *names_text(Arena *arena, NameList names) {
  Buffer text = {0};
  LIST_EACH(name, names) buffer_printf(&text, name_index ? ", %s" : "%s", name);
  return buffer_finish(&text, arena);
}

const char *dotted_name_text(Arena *arena, const char *name, const char *separator) {
  Buffer text = {0};
  for (const char *dot; (dot = strchr(name, '.')); name = dot + 1) {
    buffer_printf(&text, "%.*s%s", (int)(dot - name), name, separator);
  }
  buffer_text(&text, name);
  return buffer_finish(&text, arena);
}
