// Moves the windows of a select list into Window operators, one for each partitioning and order.
#include "analyzer/resolver.h"

typedef struct {
  Analyzer *analyzer;
  ExprList regular;    // the items without windows
  ExprList extracted;  // what the windows need besides
} Inputs;

static const Expr *extract_input(const Expr *expr, void *state) {
  Inputs *inputs = state;
  Arena *arena = inputs->analyzer->arena;
  if (expr->kind == EXPR_ORDER) return expr_map_args(arena, expr, extract_input, inputs);
  if (expr_is_foldable(expr)) return expr;
  if (expr->kind == EXPR_COLUMN && exprs_find_id(inputs->regular, expr->id) >= 0) return expr;
  LIST_EACH(known, inputs->extracted) {
    if (expr_equal(expr_unalias(known), expr)) return expr_to_column(arena, known);
  }
  if (expr->kind != EXPR_COLUMN) {
    const char *name = arena_printf(arena, "_w%d", inputs->extracted.count);
    expr = expr_alias(inputs->analyzer->context, expr, name);
  }
  LIST_PUSH(arena, inputs->extracted, expr);
  return expr_to_column(arena, expr);
}

static const Expr *extract_inputs(const Expr *expr, void *state) {
  Inputs *inputs = state;
  Arena *arena = inputs->analyzer->arena;
  if (expr->kind == EXPR_COLUMN || is_aggregate(expr) || is_grouping_call(expr)) {
    return extract_input(expr, inputs);
  }
  if (!is_window(expr)) return expr_map_args(arena, expr, extract_inputs, inputs);
  ExprList args = EXPRS(arena, expr_map_args(arena, expr->args.items[0], extract_input, inputs));
  for (int i = 1; i < expr->args.count; i++) {
    LIST_PUSH(arena, args, extract_input(expr->args.items[i], inputs));
  }
  return expr_with_args(arena, expr, args);
}

WindowSplit split_windows(Analyzer *analyzer, ExprList items) {
  Inputs inputs = {.analyzer = analyzer};
  WindowSplit split = {0};
  LIST_EACH(item, items) {
    if (!find_part(item, is_window)) LIST_PUSH(analyzer->arena, inputs.regular, item);
  }
  LIST_EACH(item, items) {
    if (!find_part(item, is_window)) continue;
    LIST_PUSH(analyzer->arena, split.windowed, extract_inputs(item, &inputs));
  }
  split.inputs = exprs_concat(analyzer->arena, inputs.regular, inputs.extracted);
  return split;
}

typedef struct {
  Analyzer *analyzer;
  ExprList aliases;
} Windows;

static const Expr *extract_window(const Expr *expr, void *state) {
  Windows *windows = state;
  Arena *arena = windows->analyzer->arena;
  if (is_window(expr)) {
    const char *name = arena_printf(arena, "_we%d", windows->aliases.count);
    expr = expr_alias(windows->analyzer->context, expr, name);
  }
  if (!is_window(expr_unalias(expr))) return expr;
  LIST_PUSH(arena, windows->aliases, expr);
  return expr_to_column(arena, expr);
}

static bool same_keys(const Expr *a, const Expr *b) {
  if (a->args.count != b->args.count) return false;
  if (a->window.partition_count != b->window.partition_count) return false;
  for (int i = 1; i < a->args.count; i++) {
    if (!expr_equal(a->args.items[i], b->args.items[i])) return false;
  }
  return true;
}

// Computes the first of the pending windows, and those that have the same keys.
static const Plan *window_node(Analyzer *analyzer, ExprList *pending, const Plan *child) {
  const Expr *first = expr_unalias(pending->items[0]);
  int order_start = 1 + first->window.partition_count;
  Plan node = {.kind = PLAN_WINDOW,
               .keys = exprs_range(first->args, 1, order_start),
               .order = exprs_range(first->args, order_start, first->args.count),
               .children = PLANS(analyzer->arena, child)};
  ExprList others = {0};
  LIST_EACH(alias, *pending) {
    ExprList *list =
        alias_index == 0 || same_keys(first, expr_unalias(alias)) ? &node.exprs : &others;
    LIST_PUSH(analyzer->arena, *list, alias);
  }
  *pending = others;
  return finish_node(analyzer, node);
}

const Plan *add_windows(Analyzer *analyzer, WindowSplit split, ExprList items, const Plan *child) {
  Arena *arena = analyzer->arena;
  Windows windows = {.analyzer = analyzer};
  ExprList finished = {0};
  LIST_EACH(item, split.windowed) {
    LIST_PUSH(arena, finished, expr_replace(arena, item, extract_window, &windows));
  }
  while (child && windows.aliases.count) child = window_node(analyzer, &windows.aliases, child);
  if (!child) return NULL;
  child = project_node(analyzer, exprs_concat(arena, child->output, finished), child);
  return project_node(analyzer, exprs_to_columns(arena, items), child);
}
