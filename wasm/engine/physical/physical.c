// Building and walking physical plans.
#include "physical/physical.h"

#include "optimizer/estimates.h"
#include "optimizer/predicates.h"
#include "physical/planner.h"

const Physical *physical_new(Arena *arena, Physical model) {
  return arena_copy(arena, &model, sizeof model);
}

const Physical *physical_with_children(Arena *arena, const Physical *node, PhysicalList children) {
  Physical copy = *node;
  copy.children = children;
  return physical_new(arena, copy);
}

PhysicalList physical_list(Arena *arena, const Physical *const *items, int count) {
  return (PhysicalList){.items = arena_copy(arena, items, sizeof *items * (size_t)count),
                        .count = count};
}

const Physical *physical_map_children(Arena *arena, const Physical *node, PhysicalRule *rule,
                                      void *state) {
  PhysicalList children = node->children;
  LIST_EACH(child, node->children) {
    const Physical *mapped = rule(child, state);
    if (!mapped) return NULL;
    if (mapped == child) continue;
    if (children.items == node->children.items) {
      children = physical_list(arena, children.items, children.count);
    }
    children.items[child_index] = mapped;
  }
  if (children.items == node->children.items) return node;
  return physical_with_children(arena, node, children);
}

// The lists of expressions that a node evaluates. Returns how many there are.
static int evaluated_lists(Physical *node, ExprList *lists[]) {
  int count = 0;
  lists[count++] = &node->exprs;
  lists[count++] = &node->keys;
  lists[count++] = &node->order;
  lists[count++] = &node->partitioning.keys;
  if (node->kind == PHYSICAL_AGGREGATE) lists[count++] = &node->aggregate.functions;
  if (node->kind == PHYSICAL_CSV_SCAN) lists[count++] = &node->csv.pushed;
  if (node->kind == PHYSICAL_JOIN) lists[count++] = &node->join.right_keys;
  return count;
}

const Physical *physical_map_exprs(Arena *arena, const Physical *node, ExprRule *rule,
                                   void *state) {
  Physical copy = *node;
  ExprList *lists[5];
  int count = evaluated_lists(&copy, lists);
  bool changed = false;
  for (int i = 0; i < count; i++) {
    const Expr **before = lists[i]->items;
    if (!exprs_map(arena, lists[i], rule, state)) return NULL;
    changed |= lists[i]->items != before;
  }
  if (node->condition) {
    copy.condition = rule(node->condition, state);
    if (!copy.condition) return NULL;
    changed |= copy.condition != node->condition;
  }
  return changed ? physical_new(arena, copy) : node;
}

static int join_partition_count(const Physical *node) {
  const Physical *left = node->children.items[0], *right = node->children.items[1];
  switch (node->join.strategy) {
    case JOIN_CARTESIAN: {
      int64_t pairs = (int64_t)physical_partition_count(left) * physical_partition_count(right);
      return (int)MIN(pairs, INT32_MAX);
    }
    case JOIN_BROADCAST_HASH:
    case JOIN_NESTED_LOOP: {
      int streamed = physical_partition_count(node->join.build_left ? right : left);
      if (join_can_broadcast(node->join.type, node->join.build_left)) return streamed;
      // The last partition gives the rows of the broadcast side that are kept.
      return join_tests_existence(node->join.type) ? MAX(1, streamed) : streamed + 1;
    }
    default: return physical_partition_count(left);
  }
}

static int union_partition_count(const Physical *node) {
  int64_t count = 0;
  LIST_EACH(child, node->children) {
    int own = physical_partition_count(child);
    count = node->global ? MAX(count, own) : count + own;
  }
  return (int)MIN(count, INT32_MAX);
}

int physical_partition_count(const Physical *node) {
  switch (node->kind) {
    case PHYSICAL_CSV_SCAN: return node->csv.partitions.count;
    case PHYSICAL_CACHE_SCAN:
    case PHYSICAL_CHECKPOINT_SCAN: return physical_partition_count(node->cache.data->physical);
    case PHYSICAL_RANGE: return range_row_count(node->range) == 0 ? 0 : node->range.slices;
    case PHYSICAL_LOCAL_SCAN:
    case PHYSICAL_RDD_SCAN: return node->local.partitions;
    case PHYSICAL_EMPTY: return 0;
    case PHYSICAL_ONE_ROW:
    case PHYSICAL_BROADCAST:
    case PHYSICAL_COLLECT_LIMIT:
    case PHYSICAL_COLLECT_TAIL:
    case PHYSICAL_TAKE_ORDERED: return 1;
    case PHYSICAL_JOIN: return join_partition_count(node);
    case PHYSICAL_UNION: return union_partition_count(node);
    case PHYSICAL_COALESCE: {
      // An input without partitions still gives one when coalesced to one.
      int count = physical_partition_count(node->children.items[0]);
      return node->partitioning.count == 1 ? 1 : MIN(count, node->partitioning.count);
    }
    case PHYSICAL_EXCHANGE: return node->partitioning.count;
    case PHYSICAL_SHUFFLE_READ: return node->read.slices.count;
    default: return physical_partition_count(node->children.items[0]);
  }
}
