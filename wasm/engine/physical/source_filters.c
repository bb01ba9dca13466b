// The simple conditions that Spark hands to a data source, which explain() lists as PushedFilters.
#include "physical/source_filters.h"

#include <stdlib.h>

#include "optimizer/predicates.h"
#include "plan/expr_print.h"

typedef enum { FORM_LOGIC, FORM_COMPARISON, FORM_COLUMN_AND_VALUES } Form;

static const struct SourceFilter {
  const char *function, *name;
  Form form;
} FILTERS[] = {
    {"and", "And", FORM_LOGIC},
    {"or", "Or", FORM_LOGIC},
    {"not", "Not", FORM_LOGIC},
    {"=", "EqualTo", FORM_COMPARISON},
    {"<=>", "EqualNullSafe", FORM_COMPARISON},
    {"<", "LessThan", FORM_COMPARISON},
    {"<=", "LessThanOrEqual", FORM_COMPARISON},
    {">", "GreaterThan", FORM_COMPARISON},
    {">=", "GreaterThanOrEqual", FORM_COMPARISON},
    {"isnull", "IsNull", FORM_COLUMN_AND_VALUES},
    {"isnotnull", "IsNotNull", FORM_COLUMN_AND_VALUES},
    {"in", "In", FORM_COLUMN_AND_VALUES},
    {"inset", "In", FORM_COLUMN_AND_VALUES},
    {"startswith", "StringStartsWith", FORM_COLUMN_AND_VALUES},
    {"endswith", "StringEndsWith", FORM_COLUMN_AND_VALUES},
    {"contains", "StringContains", FORM_COLUMN_AND_VALUES},
};

static const struct SourceFilter *filter_named(const char *function) {
  for (int i = 0; i < COUNT_OF(FILTERS); i++) {
    if (strcmp(FILTERS[i].function, function) == 0) return &FILTERS[i];
  }
  return NULL;
}

// A scalar subquery has become a literal by the time the scan runs.
static bool is_value(const Expr *expr) {
  return expr->kind == EXPR_LITERAL || expr->kind == EXPR_SUBQUERY;
}

bool source_filter_accepts(const Expr *condition) {
  if (condition->kind == EXPR_COLUMN) return true;
  if (condition->kind != EXPR_CALL) return false;
  const struct SourceFilter *filter = filter_named(condition->function->name);
  if (!filter) return false;
  int column_at = filter->form == FORM_COMPARISON && is_value(operand(condition, 0));
  LIST_EACH(arg, condition->args) {
    bool fits = filter->form == FORM_LOGIC ? source_filter_accepts(arg)
                : arg_index == column_at   ? arg->kind == EXPR_COLUMN
                                           : is_value(arg);
    if (!fits) return false;
  }
  return true;
}

// Values print as the Java objects that a source receives.
static const char *value_text(Arena *arena, const Expr *value) {
  if (value->kind == EXPR_SUBQUERY) return arena_printf(arena, "ScalarSubquery#%d", value->id);
  const char *text = expr_text(arena, value, PRINT_PLAN);
  bool whole_seconds =
      value->type->id == TYPE_TIMESTAMP && !value->value.null && !strchr(text, '.');
  return whole_seconds ? arena_printf(arena, "%s.0", text) : text;
}

static int by_text(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void print_values(Buffer *out, ExprList values, bool as_list) {
  Arena *arena = arena_new();
  const char **texts = NEW_ARRAY(arena, const char *, values.count);
  LIST_EACH(value, values) texts[value_index] = value_text(arena, value);
  qsort(texts, (size_t)values.count, sizeof *texts, by_text);
  for (int i = 0; i < values.count; i++) {
    buffer_printf(out, as_list && i == 0 ? ", [%s" : ",%s", texts[i]);
  }
  if (as_list) buffer_char(out, ']');
  arena_release(arena);
}

void source_filter_print(Buffer *out, const Expr *condition) {
  if (condition->kind == EXPR_COLUMN) {
    buffer_printf(out, "EqualTo(%s,true)", condition->name);
    return;
  }
  const char *function = condition->function->name;
  bool mirrored = is_comparison(condition) && is_value(operand(condition, 0));
  const struct SourceFilter *filter =
      filter_named(mirrored ? comparison_mirrored(function) : function);
  buffer_printf(out, "%s(", filter->name);
  if (filter->form == FORM_LOGIC) {
    LIST_EACH(arg, condition->args) {
      if (arg_index > 0) buffer_char(out, ',');
      source_filter_print(out, arg);
    }
  } else {
    buffer_text(out, operand(condition, mirrored)->name);
    ExprList values = exprs_range(condition->args, !mirrored, condition->args.count - mirrored);
    print_values(out, values, strcmp(filter->name, "In") == 0);
  }
  buffer_char(out, ')');
}
