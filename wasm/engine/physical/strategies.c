// Chooses the physical node for each logical one, but for scans, aggregates and joins.
#include "physical/strategies.h"

#include "optimizer/columns.h"
#include "optimizer/predicates.h"

const Physical *physical_over(Arena *arena, Physical model, const Physical *child) {
  if (!child) return NULL;
  bool states_output = model.kind == PHYSICAL_PROJECT || model.kind == PHYSICAL_AGGREGATE ||
                       model.kind == PHYSICAL_TAKE_ORDERED;
  if (states_output) {
    model.output = exprs_to_columns(arena, model.exprs);
  } else if (!model.output.items) {
    model.output = child->output;
  }
  model.children = PHYSICALS(arena, child);
  return physical_new(arena, model);
}

const Physical *physical_project(Arena *arena, ExprList exprs, const Physical *child) {
  return physical_over(arena, (Physical){.kind = PHYSICAL_PROJECT, .exprs = exprs}, child);
}

const Physical *physical_filter(Arena *arena, const Expr *condition, const Physical *child) {
  if (!child) return NULL;
  ExprList tested = {0}, output = {0}, parts = conjuncts_of(arena, condition);
  LIST_EACH(part, parts) {
    if (expr_is_call(part, "isnotnull")) condition_collect_not_null(arena, part, &tested);
  }
  LIST_EACH(column, child->output) {
    bool nullable = column->nullable && exprs_find(tested, column) < 0;
    LIST_PUSH(arena, output, column_with_nullable(arena, column, nullable));
  }
  Physical filter = {.kind = PHYSICAL_FILTER, .condition = condition, .output = output};
  return physical_over(arena, filter, child);
}

// `model` over the plan's child, whose columns it passes on or reads in their order.
static const Physical *over_child(Planner *planner, Physical model, const Plan *plan) {
  return physical_over(planner->arena, model, plan_node(planner, plan_child(plan), true));
}

static const Physical *plan_leaf(Planner *planner, const Plan *plan) {
  int parallelism = planner->context->settings->parallelism;
  Physical leaf = {.output = plan->output};
  if (plan->kind == PLAN_RANGE) {
    leaf.kind = PHYSICAL_RANGE;
    leaf.range = plan->range;
    leaf.slices_stated = plan->range.slices > 0;
    if (!leaf.slices_stated) leaf.range.slices = parallelism;
  } else if (plan->kind == PLAN_ONE_ROW) {
    leaf.kind = PHYSICAL_ONE_ROW;
  } else if (plan->cached) {
    leaf.kind = PHYSICAL_CHECKPOINT_SCAN;
    leaf.cache.data = plan->cached;
    leaf.cache.columns = plan->output;
  } else {
    bool local = plan->kind == PLAN_LOCAL;
    leaf.kind = local ? PHYSICAL_LOCAL_SCAN : PHYSICAL_RDD_SCAN;
    leaf.local.table = plan->local;
    leaf.local.partitions = local ? (int)MIN(plan->local->rows, parallelism) : plan->slices;
  }
  return physical_new(planner->arena, leaf);
}

static const Physical *plan_repartition(Planner *planner, const Plan *plan) {
  int stated = plan->repartition.partitions;
  Partitioning partitioning = {.count = stated ? stated
                                               : planner->context->settings->shuffle_partitions};
  if (!plan->repartition.shuffle) {
    return over_child(planner, (Physical){.kind = PHYSICAL_COALESCE, .partitioning = partitioning},
                      plan);
  }
  if (partitioning.count == 1) {
    partitioning.kind = PARTITION_SINGLE;
  } else if (plan->keys.count || plan->order.count) {
    partitioning.kind = plan->keys.count ? PARTITION_HASH : PARTITION_RANGE;
    partitioning.keys = plan->keys.count ? plan->keys : plan->order;
  } else {
    partitioning.kind = PARTITION_ROUND_ROBIN;
  }
  Physical exchange = {.kind = PHYSICAL_EXCHANGE, .partitioning = partitioning};
  exchange.exchange.origin = stated ? ORIGIN_BY_NUM : ORIGIN_BY_COL;
  exchange.exchange.plan_id = context_new_id(planner->context);
  return over_child(planner, exchange, plan);
}

static const Physical *plan_union(Planner *planner, const Plan *plan) {
  Physical node = {.kind = PHYSICAL_UNION};
  LIST_EACH(child, plan->children) {
    const Physical *planned = plan_node(planner, child, true);
    if (!planned) return NULL;
    LIST_PUSH(planner->arena, node.children, planned);
  }
  LIST_EACH(column, plan->output) {
    bool nullable = false;
    LIST_EACH(child, node.children) nullable |= child->output.items[column_index]->nullable;
    LIST_PUSH(planner->arena, node.output, column_with_nullable(planner->arena, column, nullable));
  }
  return physical_new(planner->arena, node);
}

// A window and a Python node add columns to whatever their child gives.
static const Physical *plan_extension(Planner *planner, const Plan *plan, PhysicalKind kind,
                                      bool ordered) {
  const Physical *child = plan_node(planner, plan_child(plan), ordered);
  if (!child) return NULL;
  int width = plan->output.count;
  ExprList added = exprs_range(plan->output, width - plan->exprs.count, width);
  Physical node = {.kind = kind, .exprs = plan->exprs, .keys = plan->keys, .order = plan->order};
  node.output = exprs_concat(planner->arena, child->output, added);
  return physical_over(planner->arena, node, child);
}

static const Physical *plan_window_limit(Planner *planner, const Plan *plan) {
  Physical node = {.kind = PHYSICAL_WINDOW_LIMIT,
                   .exprs = plan->exprs,
                   .keys = plan->keys,
                   .order = plan->order,
                   .limit = {.count = plan->count}};
  const Physical *partial = over_child(planner, node, plan);
  node.global = true;
  return physical_over(planner->arena, node, partial);
}

// Recognises a limit with or without an offset, in either order. Returns its input, or NULL.
static const Plan *match_slice(const Plan *plan, Physical *slice) {
  const Plan *child = plan_child(plan);
  slice->limit.count = plan->count;
  if (plan->kind == PLAN_OFFSET) {
    slice->limit.offset = plan->count;
    slice->limit.count = under_limit(child) ? child->count : -1;
    return under_limit(child);
  }
  if (plan->global && child->kind == PLAN_OFFSET && is_limit(plan_child(child), false) &&
      plan_child(child)->count == plan->count + child->count) {
    slice->limit.count += child->count;
    slice->limit.offset = child->count;
    return plan_child(plan_child(child));
  }
  return under_limit(plan);
}

// The sort that a limit over this input can take the first rows of directly, or NULL.
static const Plan *sort_under_slice(const Plan *input) {
  if (input->kind == PLAN_PROJECT) input = plan_child(input);
  return input->kind == PLAN_SORT && input->global ? input : NULL;
}

static const Physical *plan_slice(Planner *planner, const Plan *plan, bool at_root) {
  Arena *arena = planner->arena;
  Physical slice = {0};
  const Plan *input = match_slice(plan, &slice);
  const Plan *sort = input ? sort_under_slice(input) : NULL;
  if (sort) {
    slice.kind = PHYSICAL_TAKE_ORDERED;
    slice.order = sort->order;
    slice.exprs = input == sort ? sort->output : input->exprs;
    return physical_over(arena, slice, plan_node(planner, plan_child(sort), false));
  }
  const Physical *child = plan_node(planner, input ? input : plan_child(plan), true);
  if (at_root && (input || plan->kind == PLAN_OFFSET)) {
    slice.kind = PHYSICAL_COLLECT_LIMIT;
    return physical_over(arena, slice, child);
  }
  if (input) {
    Physical local = {.kind = PHYSICAL_LOCAL_LIMIT, .limit = {.count = slice.limit.count}};
    child = physical_over(arena, local, child);
  }
  slice.kind = is_limit(plan, false) ? PHYSICAL_LOCAL_LIMIT : PHYSICAL_GLOBAL_LIMIT;
  return physical_over(arena, slice, child);
}

const Physical *plan_root(Planner *planner, const Plan *plan) {
  if (plan->kind == PLAN_LIMIT || plan->kind == PLAN_OFFSET) return plan_slice(planner, plan, true);
  return plan_node(planner, plan, true);
}

static const Physical *choose_node(Planner *planner, const Plan *plan, bool ordered) {
  Arena *arena = planner->arena;
  if (is_scan(plan)) return plan_scan(planner, plan, ordered);
  if (plan->children.count == 0) return plan_leaf(planner, plan);
  const Plan *child = plan_child(plan);
  Physical node = {.exprs = plan->exprs, .order = plan->order};
  switch (plan->kind) {
    case PLAN_PROJECT:
      return physical_project(arena, plan->exprs, plan_node(planner, child, false));
    case PLAN_FILTER:
      return physical_filter(arena, plan->condition, plan_node(planner, child, ordered));
    case PLAN_AGGREGATE: return plan_aggregate(planner, plan);
    case PLAN_JOIN: return plan_join(planner, plan, ordered);
    case PLAN_UNION: return plan_union(planner, plan);
    case PLAN_LIMIT:
    case PLAN_OFFSET: return plan_slice(planner, plan, false);
    case PLAN_REPARTITION: return plan_repartition(planner, plan);
    case PLAN_WINDOW: return plan_extension(planner, plan, PHYSICAL_WINDOW, ordered);
    case PLAN_PYTHON: return plan_extension(planner, plan, PHYSICAL_PYTHON, true);
    case PLAN_WINDOW_LIMIT: return plan_window_limit(planner, plan);
    case PLAN_EXPAND:
      node.kind = PHYSICAL_EXPAND;
      node.output = plan->output;
      return physical_over(arena, node, plan_node(planner, child, ordered));
    case PLAN_SORT:
      node.kind = PHYSICAL_SORT;
      node.global = plan->global;
      return over_child(planner, node, plan);
    case PLAN_TAIL:
      node.kind = PHYSICAL_COLLECT_TAIL;
      node.limit.count = plan->count;
      return over_child(planner, node, plan);
    case PLAN_SAMPLE:
      node.kind = PHYSICAL_SAMPLE;
      node.sample = plan->sample;
      return over_child(planner, node, plan);
    case PLAN_GENERATE:
      node.kind = PHYSICAL_GENERATE;
      node.output = plan->output;
      node.generate.outer = plan->generate.outer;
      node.generate.made_count = plan->generate.made_count;
      return over_child(planner, node, plan);
    default:
      error_raise(planner->error, ERR_PROTOCOL, "The plan has not been optimized.");
      return NULL;
  }
}

typedef struct {
  Arena *arena;
  const Plan *plan;
} Link;

static const Physical *link_new_nodes(const Physical *node, void *state) {
  const Link *link = state;
  if (node->logical) return node;
  Physical linked = *physical_map_children(link->arena, node, link_new_nodes, state);
  linked.logical = link->plan;
  return physical_new(link->arena, linked);
}

const Physical *plan_node(Planner *planner, const Plan *plan, bool ordered) {
  const Physical *node = choose_node(planner, plan, ordered);
  return node ? link_new_nodes(node, &(Link){planner->arena, plan}) : NULL;
}
