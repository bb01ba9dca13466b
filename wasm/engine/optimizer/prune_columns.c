// Drops columns as soon as nothing above needs them, which is what narrows the scans.
#include "optimizer/rules.h"

static const Plan *narrowed(Optimizer *optimizer, const Plan *plan, const ColumnMap *needed) {
  if (columns_include_all(needed, plan->output)) return plan;
  return make_project(optimizer, columns_kept(optimizer->arena, plan->output, needed), plan);
}

static const Plan *narrow_expand(Optimizer *optimizer, const Plan *expand,
                                 const ColumnMap *needed) {
  Plan model = *expand;
  model.output = columns_kept(optimizer->arena, expand->output, needed);
  // The number of rows it makes is the length of `exprs` over the width, so one column must stay.
  if (model.output.count == 0) model.output = exprs_range(expand->output, 0, 1);
  if (model.output.count == expand->output.count) return expand;
  ColumnMap kept = column_set(optimizer->scratch, model.output);
  model.exprs = (ExprList){0};
  LIST_EACH(expr, expand->exprs) {
    if (column_map_has(&kept, expand->output.items[expr_index % expand->output.count])) {
      LIST_PUSH(optimizer->arena, model.exprs, expr);
    }
  }
  return plan_new(optimizer->arena, model);
}

static const Plan *narrow_generate(Optimizer *optimizer, const Plan *generate, ColumnMap *needed) {
  Arena *arena = optimizer->arena;
  int width = generate->output.count, passed = width - generate->generate.made_count;
  ExprList kept = columns_kept(arena, plan_child(generate)->output, needed);
  columns_add_used_by_plan(needed, generate);
  const Plan *child = narrowed(optimizer, plan_child(generate), needed);
  if (child == plan_child(generate) && kept.count == passed) return generate;
  Plan model = *generate;
  model.output = exprs_concat(arena, kept, exprs_range(generate->output, passed, width));
  return make_unary(optimizer, model, child);
}

static const Plan *narrow_union(Optimizer *optimizer, const Plan *both, const ColumnMap *needed) {
  if (columns_include_all(needed, both->output)) return both;
  PlanList children = {0};
  LIST_EACH(child, both->children) {
    ExprList kept = {0};
    LIST_EACH(column, both->output) {
      if (column_map_has(needed, column)) {
        LIST_PUSH(optimizer->arena, kept, child->output.items[column_index]);
      }
    }
    LIST_PUSH(optimizer->arena, children, make_project(optimizer, kept, child));
  }
  return plan_with_children(optimizer->arena, both, children);
}

// The child of a projection, computing no more than is `needed`.
static const Plan *narrow_under_project(Optimizer *optimizer, const Plan *plan, ColumnMap *needed) {
  switch (plan->kind) {
    case PLAN_PROJECT:
    case PLAN_AGGREGATE:
    case PLAN_WINDOW:
      if (!columns_include_all(needed, plan->exprs)) {
        ExprList kept = columns_kept(optimizer->arena, plan->exprs, needed);
        if (plan->kind == PLAN_WINDOW && kept.count == 0) return plan_child(plan);
        return with_exprs(optimizer, plan, kept);
      }
      if (plan->kind != PLAN_WINDOW) return plan;
      break;
    case PLAN_EXPAND: return narrow_expand(optimizer, plan, needed);
    case PLAN_GENERATE: return narrow_generate(optimizer, plan, needed);
    case PLAN_UNION: return narrow_union(optimizer, plan, needed);
    default: break;
  }
  if (plan->children.count == 0) return plan;
  columns_add_used_by_plan(needed, plan);
  const Plan *first = narrowed(optimizer, plan_child(plan), needed);
  if (plan->kind != PLAN_JOIN) return with_child(optimizer, plan, first);
  return with_sides(optimizer, plan, first, narrowed(optimizer, plan_right(plan), needed));
}

static const Plan *prune_node(Optimizer *optimizer, const Plan *plan) {
  bool tests_existence = plan->kind == PLAN_JOIN && join_tests_existence(plan->join.type);
  if (!tests_existence && plan->kind != PLAN_PROJECT && plan->kind != PLAN_AGGREGATE &&
      plan->kind != PLAN_EXPAND) {
    return plan;
  }
  const Plan *child = plan_child(plan);
  ColumnMap needed = columns_used(optimizer->scratch, plan->exprs);
  if (plan->kind == PLAN_PROJECT) {
    return with_child(optimizer, plan, narrow_under_project(optimizer, child, &needed));
  }
  columns_add_used_by_plan(&needed, plan);
  if (!tests_existence) return with_child(optimizer, plan, narrowed(optimizer, child, &needed));
  return with_sides(optimizer, plan, child, narrowed(optimizer, plan_right(plan), &needed));
}

// Picking columns under a filter would only keep the filter from the source.
static const Plan *unpick_under_filter(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind != PLAN_PROJECT || plan_child(plan)->kind != PLAN_FILTER) return plan;
  const Plan *filter = plan_child(plan), *lower = plan_child(filter);
  if (lower->kind != PLAN_PROJECT || !exprs_are_columns(lower->exprs)) return plan;
  return with_child(optimizer, plan, with_child(optimizer, filter, plan_child(lower)));
}

const Plan *prune_columns(Optimizer *optimizer, const Plan *plan) {
  return rewrite_up(optimizer, rewrite_down(optimizer, plan, prune_node), unpick_under_filter);
}
