// Adds the exchanges and sorts that each node needs of its input, and drops those it does not.
#include "physical/requirements.h"

#include "optimizer/columns.h"
#include "optimizer/predicates.h"
#include "physical/planner.h"
#include "physical/properties.h"
#include "physical/strategies.h"

typedef struct {
  enum { NEED_NOTHING, NEED_ONE_PARTITION, NEED_CLUSTERS, NEED_RANGES, NEED_BROADCAST } kind;
  ExprList keys;
  bool null_aware;
} Need;

static ExprList side_keys(const Physical *join, int side) {
  return side == 0 ? join->keys : join->join.right_keys;
}

static Need grouped_by(ExprList keys) {
  return (Need){keys.count ? NEED_CLUSTERS : NEED_ONE_PARTITION, .keys = keys};
}

static Need distribution_need(const Physical *node, int side) {
  Need nothing = {.kind = NEED_NOTHING};
  switch (node->kind) {
    case PHYSICAL_AGGREGATE:
      return node->aggregate.needs_distribution ? grouped_by(node->aggregate.distribution)
                                                : nothing;
    case PHYSICAL_SORT: return node->global ? (Need){NEED_RANGES, .keys = node->order} : nothing;
    case PHYSICAL_GLOBAL_LIMIT: return (Need){.kind = NEED_ONE_PARTITION};
    case PHYSICAL_WINDOW: return grouped_by(node->keys);
    case PHYSICAL_WINDOW_LIMIT: return node->global ? grouped_by(node->keys) : nothing;
    case PHYSICAL_JOIN:
      if (is_shuffled_join(node)) return grouped_by(side_keys(node, side));
      if (node->join.strategy == JOIN_CARTESIAN || side == node->join.build_left) return nothing;
      return (Need){NEED_BROADCAST, side_keys(node, side), node->join.null_aware};
    default: return nothing;
  }
}

bool physical_needs_distribution(const Physical *node) {
  for (int side = 0; side < node->children.count; side++) {
    if (distribution_need(node, side).kind != NEED_NOTHING) return true;
  }
  return false;
}

static ExprList ordering_need(Arena *arena, const Physical *node, int side) {
  ExprList keys = {0};
  if (node->kind == PHYSICAL_WINDOW || node->kind == PHYSICAL_WINDOW_LIMIT) {
    return exprs_concat(arena, ascending_by(arena, node->keys), node->order);
  }
  if (node->kind == PHYSICAL_JOIN && node->join.strategy == JOIN_SORT_MERGE) {
    keys = side_keys(node, side);
  } else if (node->kind == PHYSICAL_AGGREGATE && node->aggregate.strategy == AGGREGATE_SORT) {
    keys = node->keys;
  }
  return ascending_by(arena, keys);
}

static bool way_satisfies(Partitioning way, Need need) {
  if (way.kind == PARTITION_SINGLE) return true;
  if (need.kind == NEED_ONE_PARTITION) return way.count == 1;
  if (need.kind == NEED_RANGES) {
    int shared = MIN(way.keys.count, need.keys.count);
    return way.kind == PARTITION_RANGE &&
           ordering_satisfies(way.keys, exprs_range(need.keys, 0, shared));
  }
  LIST_EACH(key, way.keys) {
    if (exprs_find(need.keys, way.kind == PARTITION_RANGE ? operand(key, 0) : key) < 0)
      return false;
  }
  return way.keys.count > 0;
}

static bool satisfies(Arena *arena, const Physical *input, Need need) {
  if (need.kind == NEED_NOTHING) return true;
  if (need.kind == NEED_BROADCAST) {
    if (input->kind == PHYSICAL_QUERY_STAGE) input = physical_child(input);
    return input->kind == PHYSICAL_BROADCAST;
  }
  Spread spread = physical_spread(arena, input);
  LIST_EACH(way, spread.ways) {
    if (way_satisfies(way, need)) return true;
  }
  return false;
}

static const Physical *exchange_for(const Context *context, const Physical *input, Need need,
                                    int partitions) {
  Physical node = {.kind = PHYSICAL_EXCHANGE, .exchange = {.plan_id = context_new_id(context)}};
  if (need.kind == NEED_BROADCAST) {
    node.kind = PHYSICAL_BROADCAST;
    node.keys = need.keys;
    node.exchange.null_aware = need.null_aware;
  } else if (need.kind == NEED_ONE_PARTITION) {
    node.partitioning = (Partitioning){.kind = PARTITION_SINGLE, .count = 1};
  } else {
    PartitionKind kind = need.kind == NEED_RANGES ? PARTITION_RANGE : PARTITION_HASH;
    node.partitioning = (Partitioning){kind, partitions, need.keys};
  }
  return physical_over(context->arena, node, input);
}

// The number of partitions if the input is hashed on exactly these keys; otherwise 0.
static int hashed_count(Arena *arena, const Physical *input, ExprList keys) {
  Spread spread = physical_spread(arena, input);
  LIST_EACH(way, spread.ways) {
    if (!spread.coalesced && way.kind == PARTITION_HASH && exprs_equal(way.keys, keys)) {
      return way.count;
    }
  }
  return 0;
}

static bool is_single(Arena *arena, const Physical *input) {
  Spread spread = physical_spread(arena, input);
  return spread.ways.count > 0 && spread.ways.items[0].kind == PARTITION_SINGLE;
}

// The number of partitions that a join settles on: that of an input which is in place already, or
// else the largest on offer.
static int join_partition_target(const Context *context, const Physical *const inputs[2],
                                 const int counts[2]) {
  int in_place = 0, largest = context->settings->shuffle_partitions;
  for (int side = 0; side < 2; side++) {
    if (inputs[side]->kind != PHYSICAL_EXCHANGE) in_place = MAX(in_place, counts[side]);
    largest = MAX(largest, counts[side]);
  }
  return in_place ? in_place : largest;
}

// Both sides of a shuffled join must put equal keys in the same partition.
static void line_up_sides(const Context *context, const Physical *join, const Physical *inputs[2]) {
  Arena *arena = context->arena;
  if (join->join.small && is_single(arena, inputs[0]) && is_single(arena, inputs[1])) return;
  int counts[2];
  for (int side = 0; side < 2; side++) {
    counts[side] = hashed_count(arena, inputs[side], side_keys(join, side));
  }
  int target = join_partition_target(context, inputs, counts);
  for (int side = 0; side < 2; side++) {
    const Physical *input = inputs[side];
    if (counts[side] == target) continue;
    bool replaces = input->kind == PHYSICAL_EXCHANGE;
    Physical exchange = *exchange_for(context, replaces ? physical_child(input) : input,
                                      distribution_need(join, side), target);
    if (replaces) exchange.exchange.origin = input->exchange.origin;
    inputs[side] = physical_new(arena, exchange);
  }
}

// Puts the join's keys in the order in which one side is hashed, if it is hashed on just them.
static bool follow_key_order(Arena *arena, Physical *join, int side, Partitioning way) {
  ExprList keys = side_keys(join, side), left = {0}, right = {0};
  if (way.kind != PARTITION_HASH || way.keys.count != keys.count ||
      !exprs_include_all(keys, way.keys) || exprs_distinct(arena, way.keys).count < keys.count) {
    return false;
  }
  LIST_EACH(key, way.keys) {
    int position = exprs_find(keys, key);
    LIST_PUSH(arena, left, join->keys.items[position]);
    LIST_PUSH(arena, right, join->join.right_keys.items[position]);
  }
  join->keys = left;
  join->join.right_keys = right;
  return true;
}

static void reorder_join_keys(Arena *arena, Physical *join) {
  for (int side = 0; side < 2 && join->keys.count > 1; side++) {
    Spread spread = physical_spread(arena, join->children.items[side]);
    LIST_EACH(way, spread.ways) {
      if (follow_key_order(arena, join, side, way)) return;
    }
  }
}

static const Physical *sorted_by(Arena *arena, ExprList order, const Physical *input) {
  if (order.count == 0 || ordering_satisfies(physical_ordering(arena, input), order)) return input;
  return physical_over(arena, (Physical){.kind = PHYSICAL_SORT, .order = order}, input);
}

// The order across all partitions that a sort further down has left; none if there is none.
static ExprList global_ordering(Arena *arena, const Physical *node) {
  const Physical *below = node;
  while (below->kind == PHYSICAL_LOCAL_LIMIT || below->kind == PHYSICAL_FILTER ||
         below->kind == PHYSICAL_PYTHON || below->kind == PHYSICAL_PROJECT) {
    below = physical_child(below);
  }
  ExprList order = {0};
  if (below->kind != PHYSICAL_SORT || !below->global) return order;
  ExprList known = physical_ordering(arena, node);
  if (known.count < below->order.count) return order;
  LIST_EACH(key, known)
    LIST_PUSH(arena, order, expr_with_args(arena, key, exprs_range(key->args, 0, 1)));
  return order;
}

// An exchange that an earlier pass added is needless once its input turns out to be in place, as a
// cache may when it has been filled.
static const Physical *without_needless_exchange(Arena *arena, const Physical *node, int side) {
  const Physical *input = node->children.items[side];
  Need need = distribution_need(node, side);
  const Physical *exchange =
      input->kind == PHYSICAL_SORT && !input->global ? physical_child(input) : input;
  if (need.kind == NEED_NOTHING || exchange->kind != PHYSICAL_EXCHANGE ||
      exchange->exchange.origin != ORIGIN_REQUIREMENTS) {
    return input;
  }
  const Physical *source = physical_child(exchange);
  bool in_place = is_shuffled_join(node) ? hashed_count(arena, source, need.keys) > 0
                                         : satisfies(arena, source, need);
  return in_place ? source : input;
}

static const Physical *meet_needs(const Context *context, const Physical *original) {
  Arena *arena = context->arena;
  Physical node = *original;
  if (is_shuffled_join(&node)) reorder_join_keys(arena, &node);
  node.children = physical_list(arena, node.children.items, node.children.count);
  const Physical **inputs = node.children.items;
  for (int side = 0; side < node.children.count; side++) {
    Need need = distribution_need(&node, side);
    inputs[side] = without_needless_exchange(arena, &node, side);
    if (satisfies(arena, inputs[side], need)) continue;
    inputs[side] = exchange_for(context, inputs[side], need, context->settings->shuffle_partitions);
  }
  if (is_shuffled_join(&node)) line_up_sides(context, &node, inputs);
  bool changed = node.keys.items != original->keys.items;
  for (int side = 0; side < node.children.count; side++) {
    ExprList order = ordering_need(arena, &node, side);
    if (node.kind == PHYSICAL_GLOBAL_LIMIT && inputs[0]->kind == PHYSICAL_EXCHANGE) {
      order = global_ordering(arena, physical_child(inputs[0]));
    }
    inputs[side] = sorted_by(arena, order, inputs[side]);
    changed |= inputs[side] != original->children.items[side];
  }
  return changed ? physical_new(arena, node) : original;
}

static bool repeats_partitioning(Arena *arena, const Physical *exchange) {
  Partitioning wanted = exchange->partitioning;
  return exchange->exchange.origin != ORIGIN_REQUIREMENTS && wanted.kind == PARTITION_HASH &&
         hashed_count(arena, physical_child(exchange), wanted.keys) == wanted.count;
}

static bool is_redundant(Arena *arena, const Physical *node) {
  if (node->kind == PHYSICAL_EXCHANGE) return repeats_partitioning(arena, node);
  return node->kind == PHYSICAL_SORT &&
         ordering_satisfies(physical_ordering(arena, physical_child(node)), node->order);
}

static const Physical *ensure(const Physical *node, void *state) {
  const Context *context = state;
  Arena *arena = context->arena;
  if (node->kind == PHYSICAL_QUERY_STAGE || node->children.count == 0) return node;
  node = meet_needs(context, physical_map_children(arena, node, ensure, state));
  const Physical *child = physical_child(node);
  if (is_redundant(arena, node)) return child;
  if (node->kind == PHYSICAL_WINDOW_LIMIT && node->global && child->kind == PHYSICAL_WINDOW_LIMIT) {
    return physical_with_children(arena, node, child->children);
  }
  if (node->kind == PHYSICAL_UNION && node->global != union_lines_up(arena, node)) {
    Physical changed = *node;
    changed.global = !node->global;
    return physical_new(arena, changed);
  }
  return node;
}

const Physical *physical_ensure_requirements(const Context *context, const Physical *root) {
  return ensure(root, (void *)context);
}
