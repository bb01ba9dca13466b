// What the optimizer's rules share: ways to walk plans, and small builders.
#include "optimizer/rewrite.h"

#include "aggregates/aggregates.h"

enum { MAX_INLINED_NODES = 20000 };

typedef struct {
  Optimizer *optimizer;
  Rule *rule;
  Simplifier *simplifier;
} Applying;

static const Plan *apply_rule(const Plan *plan, void *state) {
  Applying *applying = state;
  return applying->rule(applying->optimizer, plan);
}

const Plan *rewrite_up(Optimizer *optimizer, const Plan *plan, Rule *rule) {
  return plan_rewrite_up(optimizer->arena, plan, apply_rule, &(Applying){optimizer, rule, NULL});
}

const Plan *rewrite_down(Optimizer *optimizer, const Plan *plan, Rule *rule) {
  return plan_rewrite_down(optimizer->arena, plan, apply_rule, &(Applying){optimizer, rule, NULL});
}

// Makes the columns that a node passes on, and states, follow a change in its child's.
static ExprList restated_output(Optimizer *optimizer, const Plan *plan, const Plan *child) {
  Arena *arena = optimizer->arena;
  bool generates = plan->kind == PLAN_GENERATE;
  int width = plan->output.count;
  int passed = width - (generates ? plan->generate.made_count : plan->exprs.count);
  ExprList kept = child->output;
  if (generates && passed < plan_child(plan)->output.count) {
    ColumnMap wanted = column_set(optimizer->scratch, exprs_range(plan->output, 0, passed));
    kept = columns_kept(arena, kept, &wanted);
  }
  return exprs_concat(arena, kept, exprs_range(plan->output, passed, width));
}

const Plan *with_renamed_children(Optimizer *optimizer, const Plan *plan, PlanList children) {
  ColumnMap renamed = column_map(optimizer->scratch);
  bool changed = false;
  LIST_EACH(child, children) {
    const Plan *old = plan->children.items[child_index];
    changed |= child != old;
    LIST_EACH(column, old->output) {
      const Expr *now = child->output.items[column_index];
      // A column above an outer join may be nullable although the child's is not.
      if (now->id != column->id) {
        column_map_put(&renamed, column->id,
                       column_with_nullable(optimizer->arena, now, column->nullable));
      }
    }
  }
  if (!changed) return plan;
  Plan model = *plan;
  model.children = children;
  if (renamed.count > 0) {
    Arena *arena = optimizer->arena;
    model.exprs = columns_replace_all(arena, plan->exprs, &renamed);
    model.keys = columns_replace_all(arena, plan->keys, &renamed);
    model.order = columns_replace_all(arena, plan->order, &renamed);
    model.output = columns_replace_all(arena, plan->output, &renamed);
    if (plan->condition) model.condition = columns_replace(arena, plan->condition, &renamed);
  }
  return plan_new(optimizer->arena, model);
}

const Plan *rewrite_up_renaming(Optimizer *optimizer, const Plan *plan, Rule *rule) {
  PlanList children = {0};
  LIST_EACH(child, plan->children) {
    const Plan *rewritten = rewrite_up_renaming(optimizer, child, rule);
    if (!rewritten) return NULL;
    LIST_PUSH(optimizer->arena, children, rewritten);
  }
  return rule(optimizer, with_renamed_children(optimizer, plan, children));
}

static const Expr *apply_simplifier(const Expr *expr, void *state) {
  Applying *applying = state;
  if (expr->kind == EXPR_COLUMN || expr->kind == EXPR_LITERAL) return expr;
  return applying->simplifier(applying->optimizer, expr);
}

static const Expr *apply_upward(const Expr *expr, void *state) {
  if (expr->args.count > 0) {
    expr = expr_map_args(((Applying *)state)->optimizer->arena, expr, apply_upward, state);
  }
  return expr ? apply_simplifier(expr, state) : NULL;
}

static const Expr *apply_downward(const Expr *expr, void *state) {
  expr = apply_simplifier(expr, state);
  if (!expr || expr->args.count == 0) return expr;
  return expr_map_args(((Applying *)state)->optimizer->arena, expr, apply_downward, state);
}

const Expr *simplify_args(Optimizer *optimizer, const Expr *expr, Simplifier *simplifier) {
  return expr_map_args(optimizer->arena, expr, apply_simplifier,
                       &(Applying){optimizer, NULL, simplifier});
}

const Expr *simplify_up(Optimizer *optimizer, const Expr *expr, Simplifier *simplifier) {
  return apply_upward(expr, &(Applying){optimizer, NULL, simplifier});
}

const Expr *simplify_down(Optimizer *optimizer, const Expr *expr, Simplifier *simplifier) {
  return apply_downward(expr, &(Applying){optimizer, NULL, simplifier});
}

const Plan *rewrite_exprs(Optimizer *optimizer, const Plan *plan, Simplifier *simplifier) {
  return plan_map_exprs(optimizer->arena, plan, apply_simplifier,
                        &(Applying){optimizer, NULL, simplifier});
}

const Plan *replace_in_node(Optimizer *optimizer, const Plan *plan, const ColumnMap *map) {
  if (map->count == 0) return plan;
  Arena *arena = optimizer->arena;
  bool named = plan->kind == PLAN_PROJECT || plan->kind == PLAN_AGGREGATE;
  Plan model = *plan;
  model.exprs = (named ? columns_replace_named : columns_replace_all)(arena, plan->exprs, map);
  model.keys = columns_replace_all(arena, plan->keys, map);
  model.order = columns_replace_all(arena, plan->order, map);
  if (plan->condition) model.condition = columns_replace(arena, plan->condition, map);
  bool same = model.exprs.items == plan->exprs.items && model.keys.items == plan->keys.items &&
              model.order.items == plan->order.items && model.condition == plan->condition;
  return same ? plan : plan_new(arena, model);
}

const Plan *with_child(Optimizer *optimizer, const Plan *plan, const Plan *child) {
  if (child == plan_child(plan)) return plan;
  Plan model = *plan;
  if (plan->kind == PLAN_GENERATE || plan->kind == PLAN_PYTHON) {
    model.output = restated_output(optimizer, plan, child);
  }
  return make_unary(optimizer, model, child);
}

const Plan *with_sides(Optimizer *optimizer, const Plan *join, const Plan *left,
                       const Plan *right) {
  if (left == plan_child(join) && right == plan_right(join)) return join;
  return plan_with_children(optimizer->arena, join, PLANS(optimizer->arena, left, right));
}

const Plan *with_exprs(Optimizer *optimizer, const Plan *plan, ExprList exprs) {
  Plan model = *plan;
  model.exprs = exprs;
  return plan_new(optimizer->arena, model);
}

const Plan *with_condition(Optimizer *optimizer, const Plan *plan, const Expr *condition) {
  if (condition == plan->condition) return plan;
  Plan model = *plan;
  model.condition = condition;
  return plan_new(optimizer->arena, model);
}

const Plan *make_unary(Optimizer *optimizer, Plan model, const Plan *child) {
  model.resolved = true;
  model.children = PLANS(optimizer->arena, child);
  return plan_new(optimizer->arena, model);
}

const Plan *make_project(Optimizer *optimizer, ExprList exprs, const Plan *child) {
  return make_unary(optimizer, (Plan){.kind = PLAN_PROJECT, .exprs = exprs}, child);
}

const Plan *make_filter(Optimizer *optimizer, ExprList parts, const Plan *child) {
  if (parts.count == 0) return child;
  const Expr *condition = function_conjunction(optimizer->context, parts);
  return make_unary(optimizer, (Plan){.kind = PLAN_FILTER, .condition = condition}, child);
}

const Plan *make_aggregate(Optimizer *optimizer, ExprList keys, ExprList exprs, const Plan *child) {
  return make_unary(optimizer, (Plan){.kind = PLAN_AGGREGATE, .keys = keys, .exprs = exprs}, child);
}

const Plan *make_join(Optimizer *optimizer, JoinType type, const Expr *condition, const Plan *left,
                      const Plan *right) {
  return plan_new(optimizer->arena, (Plan){.kind = PLAN_JOIN,
                                           .resolved = true,
                                           .children = PLANS(optimizer->arena, left, right),
                                           .condition = condition,
                                           .join = {.type = type}});
}

const Plan *make_local_limit(Optimizer *optimizer, int64_t count, const Plan *child) {
  return make_unary(optimizer, (Plan){.kind = PLAN_LIMIT, .count = count}, child);
}

const Plan *make_limit(Optimizer *optimizer, int64_t count, const Plan *child) {
  return make_unary(optimizer, (Plan){.kind = PLAN_LIMIT, .count = count, .global = true},
                    make_local_limit(optimizer, count, child));
}

const Plan *make_empty(Optimizer *optimizer, const Plan *plan) {
  return plan_new(optimizer->arena, (Plan){.kind = PLAN_LOCAL,
                                           .resolved = true,
                                           .output = plan->output,
                                           .local = NEW(optimizer->arena, Table)});
}

const Plan *with_output(Optimizer *optimizer, const Plan *plan, ExprList output) {
  return columns_same_ids(plan->output, output) ? plan : make_project(optimizer, output, plan);
}

const Expr *make_aggregate_call(Optimizer *optimizer, const char *name, ExprList args,
                                bool ignore_nulls) {
  const Function *function = aggregate_find(name);
  Expr call = {.kind = EXPR_NAMED_CALL,
               .name = name,
               .args = args,
               .aggregate = {.ignore_nulls = ignore_nulls}};
  const Expr *bound = NULL;
  function->bind(optimizer->context, function, expr_new(optimizer->arena, call), &bound,
                 optimizer->error);
  return bound;
}

void collect_aggregate_calls(Arena *arena, ExprList exprs, ExprList *calls) {
  LIST_EACH(expr, exprs) {
    if (expr->kind == EXPR_AGGREGATE) {
      LIST_PUSH(arena, *calls, expr);
    } else {
      collect_aggregate_calls(arena, expr->args, calls);
    }
  }
}

bool only_groups(const Plan *plan) {
  if (plan->kind != PLAN_AGGREGATE || plan->keys.count == 0) return false;
  LIST_EACH(named, plan->exprs) {
    const Expr *expr = expr_unalias(named);
    if (!expr_is_foldable(expr) && exprs_find(plan->keys, expr) < 0) return false;
  }
  return true;
}

static bool fits(const Expr *expr, const ColumnMap *aliases, int depth, int *budget) {
  const Expr *inlined =
      aliases && expr->kind == EXPR_COLUMN ? column_map_get(aliases, expr->id) : NULL;
  if (inlined)
    return depth + inlined->depth <= MAX_REWRITTEN_DEPTH && fits(inlined, NULL, 0, budget);
  LIST_EACH(arg, expr->args) TRY(fits(arg, aliases, depth + 1, budget));
  return aliases || --*budget > 0;
}

bool can_inline(const Expr *expr, const ColumnMap *aliases) {
  int budget = MAX_INLINED_NODES;
  return aliases->count == 0 || fits(expr, aliases, 0, &budget);
}

static bool lists_match(ExprList a, ExprList b) {
  return (a.items == b.items && a.count == b.count) || exprs_equal(a, b);
}

bool plans_match(const Plan *a, const Plan *b) {
  if (a == b) return true;
  if (a->kind != b->kind || a->children.count != b->children.count) return false;
  if (a->kind == PLAN_JOIN && a->join.type != b->join.type) return false;
  if (a->kind == PLAN_LIMIT && (a->count != b->count || a->global != b->global)) return false;
  if (a->kind == PLAN_LOCAL && a->local->rows != b->local->rows) return false;
  if (a->condition != b->condition) {
    TRY(a->condition && b->condition && expr_equal(a->condition, b->condition));
  }
  TRY(columns_same_ids(a->output, b->output) && lists_match(a->exprs, b->exprs) &&
      lists_match(a->keys, b->keys) && lists_match(a->order, b->order));
  LIST_EACH(child, a->children) TRY(plans_match(child, b->children.items[child_index]));
  return true;
}
