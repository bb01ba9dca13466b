// summary() and describe(). As in Spark, one aggregate gives each column a map from statistic to
// text, and the list of statistics is then exploded into rows that look their values up.
#include "convert/number_text.h"
#include "dataframe/step.h"

enum { PERCENTILE_ACCURACY = 10000 };

static const char *DEFAULT_STATISTICS[] = {"count", "mean", "stddev", "min",
                                           "25%",   "50%",  "75%",    "max"};

static const struct {
  const char *name, *function;
  bool of_numbers, distinct;
} STATISTICS[] = {
    {"count", "count", false, false},
    {"count_distinct", "count", false, true},
    {"approx_count_distinct", "approx_count_distinct", false, false},
    {"mean", "avg", true, false},
    {"stddev", "stddev", true, false},
    {"min", "min", false, false},
    {"max", "max", false, false},
};

static int find_statistic(const char *name) {
  for (int i = 0; i < COUNT_OF(STATISTICS); i++)
    if (name_equal(name, STATISTICS[i].name)) return i;
  return -1;
}

// Checks every name, and lists the shares that those such as "25%" ask for.
static bool read_percentiles(Step *step, NameList names, ExprList *out) {
  *out = (ExprList){0};
  LIST_EACH(name, names) {
    if (find_statistic(name) >= 0) continue;
    Str text = str_of(name);
    double percent;
    if (!text.length || name[--text.length] != '%' || !double_parse(text, &percent))
      return error_raise(
          step->error, ERR_STATISTIC,
          "The statistic '%s' is not recognized. Valid statistics include `count`, "
          "`count_distinct`, `approx_count_distinct`, `mean`, `stddev`, `min`, `max`, "
          "and percentile values. Percentile must be a numeric value followed by '%%', within the "
          "range 0%% to 100%%.",
          name);
    if (!(percent >= 0 && percent <= 100))
      return error_raise(step->error, ERR_REQUIREMENT,
                         "requirement failed: Percentiles must be in the range [0, 1]");
    LIST_PUSH(step->arena, *out,
              expr_literal(step->arena, type_of(TYPE_DOUBLE), (Value){.d = percent / 100}));
  }
  return true;
}

static const Expr *statistics_map(Arena *arena, const Expr *column, NameList names,
                                  ExprList percentiles) {
  const Expr *number = column;
  if (column->type->id == TYPE_STRING)
    number = make_cast(arena, column, type_of(TYPE_DOUBLE), CAST_TRY);
  ExprList entries = {0};
  int percentile = 0;
  LIST_EACH(name, names) {
    int which = find_statistic(name);
    const Expr *value;
    if (which < 0) {
      value = CALL(arena, "percentile_approx", number, expr_named_call(arena, "array", percentiles),
                   expr_int(arena, PERCENTILE_ACCURACY));
      value = CALL(arena, "get", value, expr_int(arena, percentile++));
    } else {
      Expr call =
          *CALL(arena, STATISTICS[which].function, STATISTICS[which].of_numbers ? number : column);
      call.aggregate.distinct = STATISTICS[which].distinct;
      value = expr_new(arena, call);
    }
    LIST_PUSH(arena, entries, expr_string(arena, name));
    LIST_PUSH(arena, entries, make_cast(arena, value, type_of(TYPE_STRING), CAST_ANSI));
  }
  return expr_named_call(arena, "map", entries);
}

static bool summary(Step *step) {
  Arena *arena = step->arena;
  const Context *context = step->scope->context;
  NameList names = step->names;
  if (names.count == 0)
    names = (NameList){DEFAULT_STATISTICS, .count = COUNT_OF(DEFAULT_STATISTICS)};
  ExprList percentiles, maps = {0}, labels = {0};
  TRY(read_percentiles(step, names, &percentiles));
  LIST_EACH(column, step->input->output) {
    if (!type_is_numeric(column->type) && column->type->id != TYPE_STRING) continue;
    const Expr *map = statistics_map(arena, column, names, percentiles);
    LIST_PUSH(arena, maps, make_alias(arena, map, column->name));
  }
  LIST_EACH(name, names) LIST_PUSH(arena, labels, expr_string(arena, name));
  const Expr *all_labels = make_cast(arena, expr_named_call(arena, "array", labels),
                                     type_array(arena, type_of(TYPE_STRING), true), CAST_ANSI);

  Plan source = {PLAN_AGGREGATE, .children = PLANS(arena, step->input), .exprs = maps};
  const Plan *plan = plan_new(arena, maps.count ? source : (Plan){.kind = PLAN_ONE_ROW});
  TRY(analyze(context, step->scope->catalog, plan, &plan, step->error));
  ExprList columns = plan->output, exprs = columns;
  const Expr *rows = CALL(arena, "explode", all_labels);
  LIST_PUSH(arena, exprs, make_alias(arena, rows, "summary"));
  plan = dataframe_select(arena, plan, exprs);
  TRY(analyze(context, step->scope->catalog, plan, &step->input, step->error));

  const Expr *label = step->input->output.items[columns.count];
  exprs = EXPRS(arena, label);
  LIST_EACH(map, columns) {
    LIST_PUSH(arena, exprs, make_alias(arena, CALL(arena, "element_at", map, label), map->name));
  }
  return step_select(step, exprs);
}

const StepEntry summary_steps[] = {{"summary", summary, 1}, {0}};
