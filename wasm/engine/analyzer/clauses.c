// Filters, HAVING, sorts and repartitionings. They may use columns that a projection below has
// dropped, and aggregates that the select list lacks: those are added below and dropped again
// above.
#include "analyzer/resolver.h"

// Whether a column of the node's child can be brought up through the node.
static bool lets_columns_through(const Plan *plan) {
  switch (plan->kind) {
    case PLAN_ALIAS:
    case PLAN_VIEW:
    case PLAN_DISTINCT:
    case PLAN_EXPAND:
    case PLAN_AGGREGATE: return false;
    default: return plan->children.count == 1;
  }
}

static const Plan *expose(Analyzer *analyzer, const Plan *plan, ExprList wanted) {
  Arena *arena = analyzer->arena;
  wanted = missing_columns(analyzer, wanted, plan->output);
  if (!wanted.count) return plan;
  Plan node = *plan;
  if (plan->kind == PLAN_JOIN) {
    node.children = PLANS(arena, expose_hidden(analyzer, plan->children.items[0], wanted),
                          expose_hidden(analyzer, plan->children.items[1], wanted));
    return plan_new(arena, node);
  }
  if (plan->kind == PLAN_AGGREGATE) {
    LIST_EACH(column, wanted) {
      if (exprs_find(plan->keys, column) >= 0) LIST_PUSH(arena, node.exprs, column);
    }
    return plan_new(arena, node);
  }
  if (!lets_columns_through(plan)) return plan;
  const Plan *child = expose(analyzer, plan->children.items[0], wanted);
  node.children = PLANS(arena, child);
  if (plan->kind == PLAN_GENERATE) {
    int count = plan->output.count;
    node.output = exprs_concat(arena, child->output,
                               exprs_range(plan->output, count - plan->generate.made_count, count));
  }
  LIST_EACH(column, wanted) {
    int index = plan->kind == PLAN_PROJECT ? exprs_find_id(child->output, column->id) : -1;
    if (index >= 0) LIST_PUSH(arena, node.exprs, child->output.items[index]);
  }
  return plan_new(arena, node);
}

const Plan *expose_hidden(Analyzer *analyzer, const Plan *plan, ExprList exprs) {
  if (!plan->hidden.count) return plan;
  ExprList missing = missing_columns(analyzer, exprs, plan->output), wanted = {0};
  LIST_EACH(column, missing) {
    if (exprs_find_id(plan->hidden, column->id) >= 0) LIST_PUSH(analyzer->arena, wanted, column);
  }
  return expose(analyzer, plan, wanted);
}

// The aggregate below the plan's projections and filters, or NULL.
static const Plan *find_aggregate(const Plan *plan) {
  while (lets_columns_through(plan)) plan = plan->children.items[0];
  return plan->kind == PLAN_AGGREGATE ? plan : NULL;
}

// Spark adds to an aggregate through filters only. So it rejects ORDER BY sum(x) when a HAVING on
// an unselected aggregate has left a projection in between.
static bool can_extend_aggregate(const Plan *plan) {
  while (plan->kind == PLAN_FILTER) plan = plan->children.items[0];
  return plan->kind == PLAN_AGGREGATE;
}

static const Plan *replace_aggregate(Arena *arena, const Plan *plan, const Plan *aggregate) {
  if (plan->kind == PLAN_AGGREGATE) return aggregate;
  const Plan *child = replace_aggregate(arena, plan->children.items[0], aggregate);
  return plan_with_children(arena, plan, PLANS(arena, child));
}

typedef struct {
  Analyzer *analyzer;
  ExprList available;  // to the clause, as things stand
  Plan aggregate;
} Lift;

// Replaces aggregates and grouping keys by columns of the aggregate, adding those that it lacks.
static const Expr *lift_part(const Expr *expr, void *state) {
  Lift *lift = state;
  Arena *arena = lift->analyzer->arena;
  if (expr_is_foldable(expr) || is_window(expr)) return expr;
  if (expr->kind == EXPR_COLUMN && exprs_find_id(lift->available, expr->id) >= 0) return expr;
  if (expr->kind == EXPR_SUBQUERY) {
    // Its plan knows the outer columns by their ids, so only an IN's values may change.
    ExprList values = exprs_range(expr->args, 0, expr->subquery.value_count);
    ExprList outer = exprs_range(expr->args, values.count, expr->args.count);
    if (!exprs_map(arena, &values, lift_part, lift)) return NULL;
    return expr_with_args(arena, expr, exprs_concat(arena, values, outer));
  }
  LIST_EACH(item, lift->aggregate.exprs) {
    if (expr_equal(expr_unalias(item), expr)) return expr_to_column(arena, item);
  }
  if (!is_aggregate(expr) && exprs_find(lift->aggregate.keys, expr) < 0) {
    return expr_map_args(arena, expr, lift_part, lift);
  }
  if (expr->kind != EXPR_COLUMN) {
    expr = expr_alias(lift->analyzer->context, expr, pretty(lift->analyzer, expr));
  }
  LIST_PUSH(arena, lift->aggregate.exprs, expr);
  return expr_to_column(arena, expr);
}

static const Plan *lift_aggregates(const Plan *node, const Plan *aggregate, Grouping *grouping) {
  Analyzer *analyzer = grouping->analyzer;
  Arena *arena = analyzer->arena;
  const Plan *child = node->children.items[0];
  Lift lift = {analyzer, child->output, *aggregate};
  if (!(node = plan_map_exprs(arena, node, apply_grouping, grouping))) return NULL;
  if (!can_extend_aggregate(child)) return node;
  if (!(node = plan_map_exprs(arena, node, lift_part, &lift))) return NULL;
  if (lift.aggregate.exprs.count == aggregate->exprs.count) return node;
  const Plan *source = expose_hidden(analyzer, aggregate->children.items[0], lift.aggregate.exprs);
  lift.aggregate.children = PLANS(arena, source);
  if (!(aggregate = finish_aggregate(analyzer, lift.aggregate))) return NULL;
  return plan_with_children(arena, node, PLANS(arena, replace_aggregate(arena, child, aggregate)));
}

static Scope clause_scope(Analyzer *analyzer, const Plan *plan) {
  Scope scope = scope_of(analyzer, plan->children);
  const Plan *below = plan->children.items[0];
  for (; lets_columns_through(below); below = below->children.items[0]) {
    bool drops_columns = below->kind == PLAN_PROJECT;
    if (drops_columns)
      LIST_PUSH(analyzer->arena, scope.fallbacks, below->children.items[0]->output);
    // The columns that a USING join hides are reached by their qualifier alone.
    if (drops_columns && below->hidden.count > below->children.items[0]->hidden.count) {
      scope.fallbacks.count--;
      return scope;
    }
  }
  if (below->kind == PLAN_AGGREGATE) {
    LIST_PUSH(analyzer->arena, scope.fallbacks, grouping_of(analyzer, below).source);
    scope.hidden = below->children.items[0]->hidden;
  }
  return scope;
}

static const Plan *resolve_exprs(Scope scope, const Plan *node, const Plan *aggregate) {
  Analyzer *analyzer = scope.analyzer;
  Arena *arena = analyzer->arena;
  if (!(node = plan_map_exprs(arena, node, resolve_expr, &scope))) return NULL;
  if (aggregate) {
    Grouping grouping = grouping_of(analyzer, aggregate);
    if (!(node = lift_aggregates(node, aggregate, &grouping))) return NULL;
  }
  const Plan *child = expose(analyzer, node->children.items[0], plan_exprs(arena, node));
  return plan_with_children(arena, node, PLANS(arena, child));
}

// In HAVING, a name means the grouped column before it means an alias, where that is valid.
static const Plan *resolve_having_exprs(Scope scope, const Plan *node, const Plan *aggregate) {
  Analyzer *analyzer = scope.analyzer;
  Grouping grouping = grouping_of(analyzer, aggregate);
  scope.aggregated = grouping.source;
  Scope keys_first = scope;
  keys_first.preferred = missing_columns(analyzer, grouping.definitions, (ExprList){0});
  const Plan *result = resolve_exprs(keys_first, node, aggregate);
  if (!result || expr_uses_only(result->condition, result->children.items[0]->output))
    return result;
  return resolve_exprs(scope, node, aggregate);
}

static bool prepare_order(Analyzer *analyzer, Plan *node) {
  Arena *arena = analyzer->arena;
  ExprList columns = node->children.items[0]->output, order = {0};
  bool all = node->line && is_all_keyword(node->order, columns);
  LIST_EACH(written, node->order) {
    const Expr *key =
        written->kind == EXPR_ORDER ? written : expr_order(arena, written, false, true);
    const Expr *value = key->args.items[0];
    ExprList values = all ? columns : key->args;
    if (value->kind == EXPR_ORDINAL) {
      if (value->value.i < 1 || value->value.i > columns.count) {
        return fail_resolving(
            analyzer, AT(value), ERR_ORDER_BY_POS_RANGE,
            "ORDER BY position %lld is not in select list (valid range is [1, %d]).",
            (long long)value->value.i, columns.count);
      }
      values = exprs_range(columns, (int)value->value.i - 1, (int)value->value.i);
    }
    LIST_EACH(each, values) {
      LIST_PUSH(arena, order,
                expr_order(arena, each, key->order.descending, key->order.nulls_first));
    }
  }
  node->order = order;
  return true;
}

static bool check_condition(Analyzer *analyzer, Plan *node) {
  const Expr *condition = node->condition;
  if (find_part(condition, is_window)) {
    return fail_resolving(analyzer, NOWHERE, ERR_WINDOW_IN_CLAUSE,
                          "It is not allowed to use window functions inside %s clause.",
                          node->kind == PLAN_HAVING ? "HAVING" : "WHERE");
  }
  bool is_having = node->kind == PLAN_HAVING;
  node->kind = PLAN_FILTER;
  if (condition->type->id == TYPE_BOOLEAN || is_generator(condition)) return true;
  if (is_having)
    return (node->condition = cast_checked(analyzer, condition, type_of(TYPE_BOOLEAN)));
  const char *text = pretty(analyzer, condition);
  return fail_check(analyzer, AT(node), ERR_FILTER_NOT_BOOLEAN,
                    "Cannot resolve \"%s\" due to data type mismatch: Filter expression \"%s\" of "
                    "type \"%s\" is not a boolean.",
                    text, text, type_sql(analyzer->arena, condition->type));
}

static bool check_order(Analyzer *analyzer, ExprList order) {
  LIST_EACH(key, order) {
    if (!type_has_map(key->type)) continue;
    return fail_check(analyzer, AT(key), ERR_NOT_ORDERABLE,
                      "Cannot resolve \"%s\" due to data type mismatch: The `sortorder` does not "
                      "support ordering on type \"%s\".",
                      pretty(analyzer, key), type_sql(analyzer->arena, key->type));
  }
  return true;
}

const Plan *resolve_clause(Analyzer *analyzer, const Plan *plan) {
  Plan node = *plan;
  const Plan *child = plan->children.items[0];
  Scope scope = clause_scope(analyzer, plan);
  if (!prepare_order(analyzer, &node) || !expand_stars(&scope, &node.keys)) return NULL;
  const Plan *aggregate = find_aggregate(child);
  const Plan *resolved = plan->kind == PLAN_HAVING ? resolve_having_exprs(scope, &node, aggregate)
                                                   : resolve_exprs(scope, &node, aggregate);
  if (!resolved) return NULL;
  node = *resolved;
  if (node.condition && !check_condition(analyzer, &node)) return NULL;
  if (!check_order(analyzer, node.order) || !(resolved = finish_node(analyzer, node))) return NULL;
  if (resolved->output.count == child->output.count) return resolved;
  return project_node(analyzer, child->output, resolved);
}
