// Aggregation: what GROUP BY's positions, aliases and ALL stand for, and what may be selected.
#include "analyzer/resolver.h"

static bool check_aggregate_call(Analyzer *analyzer, const Expr *call) {
  if (find_part_in(call->args, is_window)) {
    return fail_resolving(
        analyzer, NOWHERE, ERR_WINDOW_IN_AGGREGATE,
        "It is not allowed to use a window function inside an aggregate function. "
        "Please use the inner window function in a sub-query.");
  }
  const Expr *inner = find_part_in(call->args, is_aggregate);
  if (inner) {
    return fail_check(
        analyzer, AT(inner), ERR_NESTED_AGGREGATE,
        "It is not allowed to use an aggregate function in the argument of another "
        "aggregate function. Please use the inner aggregate function in a sub-query.");
  }
  LIST_EACH(arg, call->args) {
    if (expr_is_deterministic(arg) || expr_contains(arg, EXPR_UDF)) continue;
    return fail_check(
        analyzer, AT(arg), ERR_AGGREGATE_NONDETERMINISTIC,
        "Non-deterministic expression \"%s\" should not appear in the arguments of an "
        "aggregate function.",
        pretty(analyzer, call));
  }
  return true;
}

static bool check_grouped(Analyzer *analyzer, const Expr *expr, const Plan *node) {
  ExprList keys = node->keys;
  if (is_aggregate(expr)) return check_aggregate_call(analyzer, expr);
  if (exprs_find(keys, expr) >= 0) return true;
  if (expr->kind == EXPR_COLUMN && !keys.count) {
    return fail_check(analyzer, AT(node), ERR_MISSING_GROUP_BY,
                      "The query does not include a GROUP BY clause. Add GROUP BY or turn it into "
                      "the window functions using OVER clauses.");
  }
  if (expr->kind == EXPR_COLUMN) {
    return fail_check(
        analyzer, NOWHERE, ERR_MISSING_AGGREGATION,
        "The non-aggregating expression \"%s\" is based on columns which are not "
        "participating in the GROUP BY clause.\nAdd it to the GROUP BY, or aggregate it.",
        expr->name);
  }
  if (expr->kind == EXPR_SUBQUERY && expr->subquery.kind == SUBQUERY_SCALAR && expr->args.count) {
    return fail_check(analyzer, NOWHERE, ERR_SUBQUERY_UNGROUPED,
                      "The correlated scalar subquery '\"%s\"' is neither present in GROUP BY, nor "
                      "in an aggregate function.\nWrap it in first().",
                      pretty(analyzer, expr));
  }
  LIST_EACH(arg, expr->args) TRY(check_grouped(analyzer, arg, node));
  return true;
}

const Plan *finish_aggregate(Analyzer *analyzer, Plan node) {
  LIST_EACH(key, node.keys) {
    if (find_part(key, is_aggregate)) {
      return fail_check(analyzer, AT(key), ERR_GROUP_BY_AGGREGATE,
                        "Aggregate functions are not allowed in GROUP BY, but found %s.",
                        as_sql(analyzer, key));
    }
    if (find_part(key, is_window) || find_part(key, is_generator)) {
      return fail_check(analyzer, NOWHERE, ERR_EXPR_FOR_OPERATOR,
                        "A query operator contains one or more unsupported expressions.\n"
                        "Invalid expressions: [\"%s\"]",
                        pretty(analyzer, key));
    }
    if (type_has_map(key->type)) return fail_unsupported(analyzer, "grouping by a map");
  }
  const Plan *plan = finish_node(analyzer, node);
  if (!plan) return NULL;
  LIST_EACH(item, node.exprs) {
    if (!check_grouped(analyzer, item, plan)) return NULL;
  }
  return plan;
}

// A generator runs above the aggregate, which computes its arguments.
static const Plan *build_generating_aggregate(Analyzer *analyzer, Plan node, const Plan *having) {
  Arena *arena = analyzer->arena;
  ExprList below = {0}, above = {0};
  LIST_EACH(item, node.exprs) {
    const Expr *value = expr_unalias(item);
    if (!is_generator(value)) {
      LIST_PUSH(arena, below, item);
      LIST_PUSH(arena, above, expr_to_column(arena, item));
      continue;
    }
    ExprList args = {0};
    LIST_EACH(arg, value->args) {
      const char *name = arena_printf(arena, "_gen_input_%d", arg_index);
      const Expr *input = expr_alias(analyzer->context, arg, name);
      if (!expr_is_foldable(arg)) LIST_PUSH(arena, below, input);
      LIST_PUSH(arena, args, expr_is_foldable(arg) ? arg : expr_to_column(arena, input));
    }
    value = expr_with_args(arena, value, args);
    LIST_PUSH(arena, above, item->kind == EXPR_ALIAS ? renamed(analyzer, item, value) : value);
  }
  if (find_part_in(below, is_generator))
    return build_project(analyzer, below, node.children.items[0]);
  node.exprs = below;
  const Plan *child = build_aggregate(analyzer, node, having);
  return child ? build_project(analyzer, above, child) : NULL;
}

static bool is_window_in_aggregate(const Expr *expr) {
  return is_aggregate(expr) && find_part_in(expr->args, is_window);
}

const Plan *build_aggregate(Analyzer *analyzer, Plan node, const Plan *having) {
  if (find_part_in(node.exprs, is_generator))
    return build_generating_aggregate(analyzer, node, having);
  const Expr *misplaced = find_part_in(node.exprs, is_window_in_aggregate);
  if (misplaced && !check_aggregate_call(analyzer, misplaced)) return NULL;
  if (node.grouping.kind != GROUP_PLAIN && !expand_grouping_sets(analyzer, &node)) return NULL;

  ExprList items = node.exprs;
  WindowSplit split = split_windows(analyzer, items);
  node.exprs = split.inputs;
  if (find_part_in(node.exprs, is_window))
    return fail_unsupported(analyzer, "a window inside a window here");
  const Plan *plan = finish_aggregate(analyzer, node);
  if (plan && having) {
    having = plan_with_children(analyzer->arena, having, PLANS(analyzer->arena, plan));
    plan = resolve_clause(analyzer, having);
  }
  return split.windowed.count ? add_windows(analyzer, split, items, plan) : plan;
}

static const Expr *key_at_position(Analyzer *analyzer, const Expr *ordinal, ExprList items) {
  long long position = ordinal->value.i;
  if (position < 1 || position > items.count) {
    return fail_resolving(analyzer, AT(ordinal), ERR_GROUP_BY_POS_RANGE,
                          "GROUP BY position %lld is not in select list (valid range is [1, %d]).",
                          position, items.count);
  }
  const Expr *item = items.items[position - 1];
  if (!find_part(item, is_aggregate)) return expr_unalias(item);
  return fail_resolving(analyzer, AT(ordinal), ERR_GROUP_BY_POS_AGGREGATE,
                        "GROUP BY %lld refers to an expression %s that contains an aggregate "
                        "function. Aggregate functions are not allowed in GROUP BY.",
                        position, as_sql(analyzer, item));
}

bool uses_bare_column(const Expr *expr) {
  if (is_aggregate(expr)) return false;
  LIST_EACH(arg, expr->args) {
    if (uses_bare_column(arg)) return true;
  }
  return expr->kind == EXPR_COLUMN;
}

static bool infer_keys(Analyzer *analyzer, Plan *node) {
  Origin origin = AT(node->keys.items[0]);
  node->keys = (ExprList){0};
  bool needs_keys = false;
  LIST_EACH(item, node->exprs) {
    needs_keys |= uses_bare_column(item);
    if (!find_part(item, is_aggregate)) LIST_PUSH(analyzer->arena, node->keys, expr_unalias(item));
  }
  return node->keys.count || !needs_keys ||
         fail_check(analyzer, origin, ERR_GROUP_BY_ALL,
                    "Cannot infer grouping columns for GROUP BY ALL based on the select clause. "
                    "Please explicitly specify the grouping columns.");
}

static bool resolve_keys(Scope scope, Plan *node) {
  Analyzer *analyzer = scope.analyzer;
  if (is_all_keyword(node->keys, scope.input)) return infer_keys(analyzer, node);
  ExprList values = {0};
  LIST_EACH(item, node->exprs) {
    if (item->kind != EXPR_ALIAS) continue;
    LIST_PUSH(analyzer->arena, scope.aliases, item);
    LIST_PUSH(analyzer->arena, values, item->args.items[0]);
  }
  TRY(expand_stars(&scope, &node->keys));
  LIST_EACH(written, node->keys) {
    const Expr *key = written->kind == EXPR_ORDINAL
                          ? key_at_position(analyzer, written, node->exprs)
                          : resolve_expr(written, &scope);
    TRY(key);
    node->keys.items[written_index] = expr_substitute(analyzer->arena, key, scope.aliases, values);
  }
  return true;
}

const Plan *resolve_aggregate(Analyzer *analyzer, const Plan *plan, const Plan *having) {
  if (!(plan = extract_time_window(analyzer, plan))) return NULL;
  Plan node = *plan;
  Scope scope = scope_of(analyzer, plan->children);
  if (!resolve_items(scope, &node.exprs)) return NULL;
  if (!inline_aliases(analyzer, &node.exprs) || !resolve_keys(scope, &node)) return NULL;
  const Plan *child =
      expose_hidden(analyzer, plan->children.items[0], plan_exprs(analyzer->arena, &node));
  node.children = PLANS(analyzer->arena, child);
  return build_aggregate(analyzer, node, having);
}
