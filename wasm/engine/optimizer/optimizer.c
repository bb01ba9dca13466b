// The optimizer's rules in Spark's order, grouped in batches that run once or until nothing
// changes.
#include "optimizer/optimizer.h"

#include "optimizer/rules.h"
#include "optimizer/subqueries.h"

enum { MAX_ROUNDS = 100 };

typedef enum { WHOLE, DOWN, UP, UP_RENAMING } Direction;

typedef struct {
  Direction direction;  // through the plan for a rule, through each expression for a simplifier
  Rule *rule;
  Simplifier *simplifier;
  bool required;  // the planner cannot do without it
} Step;

typedef struct {
  const Step *steps;
  int count;
  int rounds;
} RuleBatch;

#define RULE(direction, rule) {direction, rule, NULL, false}
#define EXPRESSIONS(direction, simplifier) {direction, NULL, simplifier, false}
#define REQUIRED(direction, rule) {direction, rule, NULL, true}
#define ONCE(steps) {steps, COUNT_OF(steps), 1}
#define REPEATED(steps) {steps, COUNT_OF(steps), MAX_ROUNDS}

static const Plan *run_batches(Optimizer *optimizer, const Plan *plan);

static const Plan *join_subqueries(Optimizer *optimizer, const Plan *plan) {
  return subqueries_to_joins(optimizer->context, plan, optimizer->error);
}

static const Plan *open_subquery_joins(Optimizer *optimizer, const Plan *plan) {
  optimizer->subquery_joins_open = true;
  return plan;
}

static const Expr *with_subquery_plan(Optimizer *optimizer, const Expr *expr, const Plan *plan) {
  if (!plan) return NULL;
  Expr changed = *expr;
  changed.subquery.plan = plan;
  return expr_new(optimizer->arena, changed);
}

static const Expr *optimize_subquery(Optimizer *optimizer, const Expr *expr) {
  if (expr->kind != EXPR_SUBQUERY) return expr;
  Optimizer inner = {optimizer->context, optimizer->arena, optimizer->scratch, optimizer->error,
                     .in_subquery = true};
  const Plan *plan = expr->subquery.plan;
  while (plan->kind == PLAN_SORT) plan = plan_child(plan);
  return with_subquery_plan(optimizer, expr, run_batches(&inner, plan));
}

static const Expr *unwrap_subquery(Optimizer *optimizer, const Expr *expr);

static const Step UNWRAP[] = {
    REQUIRED(UP, attach_hints),
    REQUIRED(UP, remove_wrappers),
    {UP, NULL, unwrap_subquery, true},
};

static const Step FINISH_ANALYSIS[] = {
    REQUIRED(WHOLE, join_subqueries),     {UP, NULL, replace_shorthand, true},
    {UP, NULL, replace_date_words, true}, REQUIRED(UP, pull_out_nondeterministic),
    REQUIRED(UP, pull_out_grouping),      EXPRESSIONS(UP, drop_needless_distinct),
};

static const Step UNIONS[] = {
    RULE(UP, remove_noops),
    RULE(DOWN, combine_unions),
    RULE(UP, drop_repeated_branches),
};

static const Step LOCAL_RELATIONS[] = {
    RULE(UP, evaluate_local_relations),
    RULE(UP, propagate_empty),
    RULE(UP, update_nullability),
};

static const Step REPLACE_OPERATORS[] = {
    {UP, NULL, optimize_subquery, true},
    REQUIRED(UP_RENAMING, replace_set_operations),
    RULE(DOWN, simplify_grouping),
};

static const Step OPERATORS[] = {
    RULE(DOWN, push_project_into_union),
    RULE(DOWN, push_project_under_limit),
    RULE(DOWN, reorder_joins),
    RULE(DOWN, eliminate_outer_joins),
    RULE(DOWN, push_filters),
    RULE(DOWN, push_semi_joins),
    RULE(DOWN, simplify_join_condition),
    RULE(DOWN, push_limits),
    RULE(DOWN, push_limit_under_window),
    RULE(WHOLE, prune_columns),
    RULE(UP, collapse_repartitions),
    RULE(UP, collapse_projects),
    EXPRESSIONS(DOWN, first_as_nth_value),
    RULE(UP, collapse_windows),
    RULE(DOWN, eliminate_limits),
    RULE(DOWN, combine_unions),
    RULE(DOWN, drop_constant_partitions),
    RULE(UP, transpose_windows),
    EXPRESSIONS(UP, propagate_nulls),
    EXPRESSIONS(DOWN, push_null_tests_down),
    RULE(DOWN, propagate_constants),
    RULE(WHOLE, propagate_foldables),
    EXPRESSIONS(DOWN, simplify_in),
    EXPRESSIONS(WHOLE, fold_constants),
    EXPRESSIONS(DOWN, drop_constant_aggregate_filter),
    EXPRESSIONS(DOWN, reorder_arithmetic),
    EXPRESSIONS(DOWN, simplify_like),
    EXPRESSIONS(UP, simplify_booleans),
    EXPRESSIONS(UP, simplify_branches),
    EXPRESSIONS(UP, push_into_branches),
    RULE(DOWN, simplify_self_comparisons),
    RULE(DOWN, replace_nulls_in_conditions),
    RULE(DOWN, prune_filters),
    EXPRESSIONS(UP, simplify_calls),
    RULE(WHOLE, remove_redundant_aliases),
    RULE(UP, remove_redundant_aggregates),
    EXPRESSIONS(UP, unwrap_casts),
    RULE(UP, remove_noops),
};

static const Step INFER_FILTERS[] = {RULE(WHOLE, infer_filters)};
static const Step WEAKER_FILTERS[] = {RULE(DOWN, push_weaker_filters)};
static const Step PUSH_FILTERS[] = {RULE(DOWN, push_filters)};

static const Step SORTS_AND_AGGREGATES[] = {
    RULE(UP, eliminate_sorts),
    EXPRESSIONS(WHOLE, narrow_decimal_aggregates),
    REQUIRED(UP, expand_distinct_aggregates),
};

static const Step SINGLE_ROWS[] = {RULE(UP, simplify_single_rows)};

static const Step AFTER_SUBQUERIES[] = {
    RULE(WHOLE, open_subquery_joins),
    RULE(DOWN, push_filters_into_joins),
    RULE(DOWN, push_limits),
    RULE(WHOLE, prune_columns),
    RULE(UP, collapse_projects),
    RULE(WHOLE, remove_redundant_aliases),
    RULE(UP, remove_noops),
    REQUIRED(DOWN, normalize_floating_keys),
    RULE(WHOLE, merge_scalar_subqueries),
};

static const Step PYTHON_AND_WINDOWS[] = {
    EXPRESSIONS(UP, simplify_booleans),
    RULE(DOWN, prune_filters),
    REQUIRED(UP, extract_python_udfs),
    RULE(WHOLE, prune_columns),
    RULE(DOWN, push_limits),
    RULE(DOWN, push_filters_past_unary),
    RULE(DOWN, push_project_under_limit),
    RULE(UP, remove_noops),
    RULE(DOWN, infer_window_limits),
    RULE(DOWN, push_limits),
    RULE(DOWN, push_limit_under_window),
    RULE(DOWN, eliminate_limits),
};

static const RuleBatch BATCHES[] = {
    ONCE(UNWRAP),
    ONCE(FINISH_ANALYSIS),
    REPEATED(UNIONS),
    REPEATED(LOCAL_RELATIONS),
    ONCE(REPLACE_OPERATORS),
    REPEATED(OPERATORS),
    ONCE(INFER_FILTERS),
    REPEATED(OPERATORS),
    ONCE(WEAKER_FILTERS),
    REPEATED(PUSH_FILTERS),
    ONCE(SORTS_AND_AGGREGATES),
    REPEATED(LOCAL_RELATIONS),
    REPEATED(SINGLE_ROWS),
    ONCE(AFTER_SUBQUERIES),
    REPEATED(PUSH_FILTERS),
    ONCE(PYTHON_AND_WINDOWS),
};

typedef struct {
  Optimizer *optimizer;
  const Step *step;
} Simplifying;

static const Expr *simplify_expr(const Expr *expr, void *state) {
  Simplifying *work = state;
  if (expr->kind == EXPR_COLUMN) return expr;
  Simplifier *simplifier = work->step->simplifier;
  if (work->step->direction == WHOLE) return simplifier(work->optimizer, expr);
  return (work->step->direction == UP ? simplify_up : simplify_down)(work->optimizer, expr,
                                                                     simplifier);
}

static const Plan *simplify_node(const Plan *plan, void *state) {
  return plan_map_exprs(((Simplifying *)state)->optimizer->arena, plan, simplify_expr, state);
}

static const Plan *run_step(Optimizer *optimizer, const Step *step, const Plan *plan) {
  if (step->simplifier) {
    return plan_rewrite_up(optimizer->arena, plan, simplify_node, &(Simplifying){optimizer, step});
  }
  switch (step->direction) {
    case WHOLE: return step->rule(optimizer, plan);
    case DOWN: return rewrite_down(optimizer, plan, step->rule);
    case UP: return rewrite_up(optimizer, plan, step->rule);
    case UP_RENAMING: return rewrite_up_renaming(optimizer, plan, step->rule);
  }
  return plan;
}

static const Plan *run_batch(Optimizer *optimizer, RuleBatch batch, const Plan *plan) {
  for (int round = 0; round < batch.rounds; round++) {
    const Plan *before = plan;
    for (const Step *step = batch.steps; step < batch.steps + batch.count; step++) {
      if (!step->required && !optimizer->context->settings->optimize) continue;
      plan = run_step(optimizer, step, plan);
      if (!plan) return NULL;
      arena_reset(optimizer->scratch);
    }
    if (batch.rounds > 1 && plans_match(before, plan)) break;
  }
  return plan;
}

static const Expr *unwrap_subquery(Optimizer *optimizer, const Expr *expr) {
  if (expr->kind != EXPR_SUBQUERY) return expr;
  const Plan *plan = run_batch(optimizer, (RuleBatch)ONCE(UNWRAP), expr->subquery.plan);
  return with_subquery_plan(optimizer, expr, plan);
}

static const Plan *run_batches(Optimizer *optimizer, const Plan *plan) {
  for (int i = 0; plan && i < COUNT_OF(BATCHES); i++) plan = run_batch(optimizer, BATCHES[i], plan);
  return plan;
}

bool optimize(const Context *context, const Plan *plan, const Plan **out, Error *error) {
  Optimizer optimizer = {context, context->arena, arena_new(), .error = error};
  *out = run_batches(&optimizer, plan);
  arena_release(optimizer.scratch);
  return *out != NULL;
}
