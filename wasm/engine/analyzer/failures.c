// Wording analysis errors as Spark does, with its suggestions for a misspelt column.
#include <stdlib.h>

#include "analyzer/resolver.h"
#include "plan/expr_print.h"

enum { SUGGESTION_COUNT = 5, COMPARED_LENGTH = 256 };

static void add_origin(Analyzer *analyzer, Origin origin) {
  if (origin.line) error_append(analyzer->error, "; line %d pos %d", origin.line, origin.position);
}

static void raise_at(Analyzer *analyzer, Origin origin, Condition condition, const char *format,
                     va_list arguments) {
  Buffer *text = buffer_new(analyzer->arena);
  buffer_vprintf(text, format, arguments);
  error_raise(analyzer->error, condition, "%s", buffer_string(text));
  add_origin(analyzer, origin);
}

void *fail_resolving(Analyzer *analyzer, Origin origin, Condition condition, const char *format,
                     ...) {
  va_list arguments;
  va_start(arguments, format);
  raise_at(analyzer, origin, condition, format, arguments);
  va_end(arguments);
  return NULL;
}

void *fail_check(Analyzer *analyzer, Origin origin, Condition condition, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  raise_at(analyzer, origin, condition, format, arguments);
  va_end(arguments);
  error_append(analyzer->error, ";");
  return NULL;
}

void *fail_unsupported(Analyzer *analyzer, const char *what) {
  error_unsupported(analyzer->error, "%s", what);
  return NULL;
}

void *fail_passed_on(Analyzer *analyzer, Origin origin) {
  Condition condition = analyzer->error->condition;
  if (strcmp(condition.exception, "AnalysisException") != 0) return NULL;
  add_origin(analyzer, origin);
  bool from_check = condition.name && strstr(condition.name, "DATATYPE_MISMATCH");
  if (from_check) error_append(analyzer->error, ";");
  return NULL;
}

const char *quoted_name(Analyzer *analyzer, NameList parts) {
  Buffer text = {0};
  LIST_EACH(part, parts) {
    buffer_text(&text, part_index ? ".`" : "`");
    for (const char *c = part; *c; c++) buffer_repeat(&text, *c, *c == '`' ? 2 : 1);
    buffer_char(&text, '`');
  }
  return buffer_finish(&text, analyzer->arena);
}

const char *pretty(Analyzer *analyzer, const Expr *expr) {
  return expr_text(analyzer->arena, expr, PRINT_NAME);
}

const char *as_sql(Analyzer *analyzer, const Expr *expr) {
  return expr_text(analyzer->arena, expr, PRINT_SQL);
}

const char *joined_names(Analyzer *analyzer, NameList names) {
  Buffer text = {0};
  LIST_EACH(name, names) buffer_printf(&text, "%s%s", name_index ? ", " : "", name);
  return buffer_finish(&text, analyzer->arena);
}

const char *pretty_list(Analyzer *analyzer, ExprList exprs) {
  Arena *arena = analyzer->arena;
  NameList texts = {0};
  LIST_EACH(expr, exprs) {
    LIST_PUSH(arena, texts, arena_printf(arena, "\"%s\"", pretty(analyzer, expr)));
  }
  return joined_names(analyzer, texts);
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

NameList sorted_names(Analyzer *analyzer, NameList names) {
  NameList sorted = {0};
  LIST_EACH(name, names) LIST_PUSH(analyzer->arena, sorted, name);
  if (sorted.count) qsort(sorted.items, (size_t)sorted.count, sizeof(char *), compare_names);
  return sorted;
}

static int edit_distance(const char *a, const char *b) {
  int row[COMPARED_LENGTH + 1], width = (int)strnlen(b, COMPARED_LENGTH);
  for (int j = 0; j <= width; j++) row[j] = j;
  for (int i = 0; i < COMPARED_LENGTH && a[i]; i++) {
    int diagonal = row[0]++;
    for (int j = 1; j <= width; j++) {
      int cost = MIN(MIN(row[j], row[j - 1]) + 1, diagonal + (a[i] != b[j - 1]));
      diagonal = row[j];
      row[j] = cost;
    }
  }
  return row[width];
}

typedef struct {
  const Expr *column;
  const char *text;
  int distance;
} Suggestion;

static int compare_suggestions(const void *left, const void *right) {
  const Suggestion *a = left, *b = right;
  if (a->distance != b->distance) return a->distance - b->distance;
  int by_name = strcmp(a->column->name, b->column->name);
  return by_name ? by_name : a->column->id - b->column->id;
}

static bool share_qualifier(Analyzer *analyzer, ExprList columns) {
  const char *first = joined_names(analyzer, columns.items[0]->qualifier);
  LIST_EACH(column, columns) {
    if (strcmp(first, joined_names(analyzer, column->qualifier)) != 0) return false;
  }
  return true;
}

static NameList suggest(Analyzer *analyzer, NameList name, ExprList input) {
  bool bare = name.count == 1 && share_qualifier(analyzer, input);
  Buffer *wanted = buffer_new(analyzer->arena);
  LIST_EACH(part, name) {
    if (part_index) buffer_char(wanted, '.');
    expr_print_identifier(wanted, part);
  }
  Suggestion *all = NEW_ARRAY(analyzer->arena, Suggestion, input.count);
  LIST_EACH(column, input) {
    NameList parts = bare ? single_name(analyzer, column->name) : full_name(analyzer, column);
    const char *text = quoted_name(analyzer, parts);
    all[column_index] = (Suggestion){column, text, edit_distance(text, buffer_string(wanted))};
  }
  qsort(all, (size_t)input.count, sizeof *all, compare_suggestions);
  NameList best = {0};
  for (int i = 0; i < input.count && best.count < SUGGESTION_COUNT; i++) {
    bool repeated = i && all[i].column->id == all[i - 1].column->id;
    if (!repeated) LIST_PUSH(analyzer->arena, best, all[i].text);
  }
  return best;
}

#define NO_COLUMN "A column, variable, or function parameter with name %s cannot be resolved. "
#define PROPOSAL "Did you mean one of the following? [%s]."

void *fail_no_column(Analyzer *analyzer, Origin origin, NameList name, ExprList input,
                     bool ranked) {
  const char *wanted = quoted_name(analyzer, name);
  if (input.count == 0) return fail_check(analyzer, origin, ERR_NO_COLUMNS, NO_COLUMN, wanted);
  if (ranked) {
    return fail_check(analyzer, origin, ERR_NO_COLUMN, NO_COLUMN PROPOSAL, wanted,
                      joined_names(analyzer, suggest(analyzer, name, input)));
  }
  NameList all = {0};
  LIST_EACH(column, input) {
    LIST_PUSH(analyzer->arena, all, quoted_name(analyzer, single_name(analyzer, column->name)));
  }
  return fail_resolving(analyzer, origin, ERR_NO_COLUMN, NO_COLUMN PROPOSAL, wanted,
                        joined_names(analyzer, all));
}

bool analyze_fail_no_view(const char *name, Error *error) {
  Buffer quoted = {0};
  for (const char *c = name; *c; c++) {
    if (*c == '.') {
      buffer_text(&quoted, "`.`");
    } else {
      buffer_char(&quoted, *c);
    }
  }
  error_raise(error, ERR_NO_VIEW,
              "The table or view `%s` cannot be found. Verify the spelling and correctness of the "
              "schema and catalog.\nLarder has temporary views only: make one with "
              "createOrReplaceTempView.",
              buffer_string(&quoted));
  buffer_release(&quoted);
  return false;
}
