// window(time, duration, slide, start), which becomes a column of the input: one row for each
// window that holds the time.
#include "analyzer/resolver.h"
#include "functions/functions.h"
#include "sql/sql.h"

enum { MAX_OVERLAPPING = 1000 };

#define APPLY(name, ...) function_must_call(context, name, EXPRS(context->arena, __VA_ARGS__))

typedef struct {
  const Expr *time;
  int64_t duration, slide, start;  // in microseconds
} Windows;

typedef struct {
  Scope scope;
  Windows windows;
  const Expr *column;  // NULL until a call is found
} Finding;

static bool is_time_window(const Expr *expr) {
  return expr->kind == EXPR_NAMED_CALL && name_equal(expr->name, "window");
}

static bool read_duration(Analyzer *analyzer, const Expr *arg, int64_t *out) {
  const Expr *interval;
  if (arg->kind != EXPR_LITERAL || arg->type->id != TYPE_STRING || arg->value.null)
    return fail_unsupported(analyzer, "a window's duration that is not text");
  Str text = arg->value.s;
  const char *sql = arena_printf(analyzer->arena, "INTERVAL '" STR_FORMAT "'", STR_ARGS(text));
  if (!sql_parse_expr(analyzer->context, sql, &interval, analyzer->error) ||
      interval->kind != EXPR_LITERAL) {
    return error_unsupported(analyzer->error, "the duration '" STR_FORMAT "'", STR_ARGS(text));
  }
  *out = interval->value.i;
  return interval->type->id == TYPE_DAY_TIME ||
         error_raise(analyzer->error, ERR_WINDOW_OF_MONTHS,
                     "Intervals greater than a month is not supported (" STR_FORMAT ").",
                     STR_ARGS(text));
}

static bool read_windows(Scope *scope, ExprList args, Windows *out) {
  Analyzer *analyzer = scope->analyzer;
  if (args.count < 2 || args.count > 4)
    return fail_unsupported(analyzer, "window() with other than two to four arguments");
  *out = (Windows){.time = resolve_expr(args.items[0], scope)};
  TRY(out->time && read_duration(analyzer, args.items[1], &out->duration));
  TRY(read_duration(analyzer, args.items[MIN(2, args.count - 1)], &out->slide));
  if (args.count == 4) TRY(read_duration(analyzer, args.items[3], &out->start));
  TypeId type = out->time->type->id;
  if (type != TYPE_TIMESTAMP && type != TYPE_DATE && type != TYPE_STRING)
    return fail_unsupported(analyzer, "window() over anything but timestamps, dates and text");
  out->time = cast_implicit(analyzer->context, out->time, type_of(TYPE_TIMESTAMP));
  bool nested = out->slide > 0 && out->slide <= out->duration && out->start < out->slide &&
                out->start > -out->slide;
  if (!nested)
    return fail_unsupported(analyzer,
                            "window() unless start < slide <= duration, as Spark requires");
  return out->duration / out->slide <= MAX_OVERLAPPING ||
         fail_unsupported(analyzer, "windows that overlap more than a thousand deep");
}

static const Expr *as_bound(const Context *context, const Expr *micros) {
  return APPLY("knownnullable", APPLY("precisetimestampconversion", micros));
}

// The window that starts this many slides before the last one to hold the time.
static const Expr *window_struct(const Context *context, Windows windows, int64_t slides) {
  Arena *arena = context->arena;
  const Expr *time = APPLY("precisetimestampconversion", windows.time);
  const Expr *slide = expr_long(arena, windows.slide);
  const Expr *rest = APPLY("%", APPLY("-", time, expr_long(arena, windows.start)), slide);
  rest = APPLY("case", APPLY("<", rest, expr_int(arena, 0)), APPLY("+", rest, slide), rest);
  const Expr *start = APPLY("-", APPLY("-", time, rest), expr_long(arena, slides * windows.slide));
  const Expr *end = APPLY("+", start, expr_long(arena, windows.duration));
  return APPLY("named_struct", expr_string(arena, "start"), as_bound(context, start),
               expr_string(arena, "end"), as_bound(context, end));
}

static const Expr *use_column(const Expr *expr, void *state) {
  Finding *finding = state;
  Analyzer *analyzer = finding->scope.analyzer;
  Windows windows, known = finding->windows;
  if (!is_time_window(expr)) return expr;
  if (!read_windows(&finding->scope, expr->args, &windows)) return NULL;
  if (!finding->column) {
    const Type *type = window_struct(analyzer->context, windows, 0)->type;
    finding->windows = windows;
    finding->column = expr_column(analyzer->context, "window", type, true);
  } else if (!expr_equal(windows.time, known.time) || windows.duration != known.duration ||
             windows.slide != known.slide || windows.start != known.start) {
    return fail_unsupported(analyzer, "two different calls of window() in one step");
  }
  return finding->column;
}

static const Expr *use_column_within(const Expr *expr, void *state) {
  return expr_replace(((Finding *)state)->scope.analyzer->arena, expr, use_column, state);
}

static const Plan *filter_node(Analyzer *analyzer, const Expr *condition, const Plan *child) {
  if (!child) return NULL;
  return finish_node(analyzer, (Plan){PLAN_FILTER, .condition = condition,
                                      .children = PLANS(analyzer->arena, child)});
}

static const Plan *add_column(Analyzer *analyzer, Windows windows, const Expr *column,
                              const Plan *child) {
  const Context *context = analyzer->context;
  Arena *arena = analyzer->arena;
  const Expr *condition = APPLY("isnotnull", windows.time);
  if (windows.slide == windows.duration) {
    const Expr *window = renamed(analyzer, column, window_struct(context, windows, 0));
    return project_node(analyzer, exprs_concat(arena, EXPRS(arena, window), child->output),
                        filter_node(analyzer, condition, child));
  }
  Plan expand = {PLAN_EXPAND, .children = PLANS(arena, child),
                 .output = exprs_concat(arena, EXPRS(arena, column), child->output)};
  for (int64_t slides = 0; slides <= (windows.duration - 1) / windows.slide; slides++) {
    LIST_PUSH(arena, expand.exprs, window_struct(context, windows, slides));
    LIST_EACH(other, child->output) LIST_PUSH(arena, expand.exprs, other);
  }
  if (windows.duration % windows.slide) {
    const Expr *start = APPLY("getitem", column, expr_string(arena, "start"));
    const Expr *end = APPLY("getitem", column, expr_string(arena, "end"));
    condition = APPLY("and", APPLY(">=", windows.time, start), APPLY("<", windows.time, end));
  }
  return filter_node(analyzer, condition, finish_node(analyzer, expand));
}

const Plan *extract_time_window(Analyzer *analyzer, const Plan *plan) {
  Arena *arena = analyzer->arena;
  if (!find_part_in(plan->exprs, is_time_window) && !find_part_in(plan->keys, is_time_window))
    return plan;
  Finding finding = {.scope = scope_of(analyzer, plan->children)};
  Plan node = *plan;
  if (!expand_stars(&finding.scope, &node.exprs)) return NULL;
  if (!(plan = plan_map_exprs(arena, plan_new(arena, node), use_column_within, &finding)))
    return NULL;
  const Plan *child =
      add_column(analyzer, finding.windows, finding.column, plan->children.items[0]);
  return child ? plan_with_children(arena, plan, PLANS(arena, child)) : NULL;
}
