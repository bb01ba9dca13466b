// Select lists: lateral aliases, and the operators that aggregates, generators and windows need.
#include "analyzer/resolver.h"

// An earlier alias may not be used inside a window or an aggregate function.
static bool check_lateral_aliases(const Scope *scope, const Expr *expr) {
  Analyzer *analyzer = scope->analyzer;
  if (!is_window(expr) && !is_aggregate(expr)) {
    LIST_EACH(arg, expr->args) TRY(check_lateral_aliases(scope, arg));
    return true;
  }
  ExprList columns = missing_columns(analyzer, expr->args, scope->input);
  LIST_EACH(column, columns) {
    if (exprs_find_id(scope->aliases, column->id) < 0) continue;
    return fail_resolving(
        analyzer, NOWHERE, is_window(expr) ? ERR_LATERAL_IN_WINDOW : ERR_LATERAL_IN_AGGREGATE,
        "The feature is not supported: Referencing a lateral column alias `%s` in %s \"%s\".",
        column->name, is_window(expr) ? "window expression" : "the aggregate function",
        pretty(analyzer, expr));
  }
  return true;
}

bool resolve_items(Scope scope, ExprList *items) {
  TRY(expand_stars(&scope, items));
  LIST_EACH(written, *items) {
    const Expr *item = items->items[written_index] = resolve_item(written, &scope);
    TRY(item && check_lateral_aliases(&scope, item));
    // An item that only repeats an earlier alias is a column of its own.
    if (item->kind == EXPR_COLUMN && exprs_find_id(scope.aliases, item->id) >= 0) {
      items->items[written_index] = expr_alias(scope.analyzer->context, item, item->name);
    } else if (item->kind == EXPR_ALIAS) {
      bool generates = is_generator(item->args.items[0]);
      LIST_PUSH(scope.analyzer->arena, scope.aliases,
                generates ? generated_column(scope.analyzer, item) : item);
    }
  }
  return true;
}

static bool count_parts(Analyzer *analyzer, const Expr *expr) {
  LIST_EACH(arg, expr->args) TRY(count_parts(analyzer, arg));
  return count_size(analyzer, OPERATOR_SIZE / 10);
}

bool inline_aliases(Analyzer *analyzer, ExprList *items) {
  ExprList inlined = {0}, aliases = {0}, values = {0};
  LIST_EACH(written, *items) {
    const Expr *item = expr_substitute(analyzer->arena, written, aliases, values);
    TRY(count_parts(analyzer, item));
    LIST_PUSH(analyzer->arena, inlined, item);
    if (item->kind != EXPR_ALIAS) continue;
    LIST_PUSH(analyzer->arena, aliases, item);
    LIST_PUSH(analyzer->arena, values, item->args.items[0]);
  }
  *items = inlined;
  return true;
}

const Plan *build_project(Analyzer *analyzer, ExprList items, const Plan *child) {
  if (!(child = extract_generators(analyzer, &items, child))) return NULL;
  if (!find_part_in(items, is_window)) return project_node(analyzer, items, child);
  WindowSplit split = split_windows(analyzer, items);
  return add_windows(analyzer, split, items, build_project(analyzer, split.inputs, child));
}

// Computes the aliases that later items use in projections of their own, below the select list.
static const Plan *lower_lateral_aliases(Analyzer *analyzer, ExprList items, const Plan *child) {
  while (child) {
    ExprList wanted = missing_columns(analyzer, items, child->output), ready = {0};
    LIST_EACH(item, items) {
      if (item->kind != EXPR_ALIAS || exprs_find_id(wanted, item->id) < 0) continue;
      if (is_generator(item->args.items[0]) || !expr_uses_only(item, child->output)) continue;
      LIST_PUSH(analyzer->arena, ready, item);
      items.items[item_index] = expr_to_column(analyzer->arena, item);
    }
    if (!ready.count) break;
    child = build_project(analyzer, exprs_concat(analyzer->arena, child->output, ready), child);
  }
  return child;
}

const Plan *resolve_project(Analyzer *analyzer, const Plan *plan) {
  if (!(plan = extract_time_window(analyzer, plan))) return NULL;
  ExprList items = plan->exprs;
  if (!resolve_items(scope_of(analyzer, plan->children), &items)) return NULL;
  const Plan *child = expose_hidden(analyzer, plan->children.items[0], items);
  if (find_part_in(items, is_aggregate)) {
    Plan global = {.kind = PLAN_AGGREGATE,
                   .line = plan->line,
                   .position = plan->position,
                   .exprs = items,
                   .children = PLANS(analyzer->arena, child)};
    return inline_aliases(analyzer, &global.exprs) ? build_aggregate(analyzer, global, NULL) : NULL;
  }
  child = lower_lateral_aliases(analyzer, items, child);
  return child ? build_project(analyzer, items, child) : NULL;
}
