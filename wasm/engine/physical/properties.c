// How a physical node's rows are spread over partitions, and ordered within each.
#include "physical/properties.h"

#include "optimizer/columns.h"
#include "optimizer/predicates.h"
#include "physical/planner.h"
#include "physical/strategies.h"

enum { MAX_WAYS = 16 };

// Pairs of an expression over a node's input and an output column that holds its value.
typedef struct {
  ExprList from, to;
  ExprList output;
} Renaming;

static Renaming renaming_of(Arena *arena, const Physical *node) {
  Renaming renaming = {.output = node->output};
  if (node->kind == PHYSICAL_CACHE_SCAN || node->kind == PHYSICAL_CHECKPOINT_SCAN) {
    renaming.from = node->cache.data->output;
    renaming.to = node->cache.columns;
    return renaming;
  }
  LIST_EACH(item, node->exprs) {
    if (item->kind != EXPR_ALIAS || !expr_is_deterministic(item)) continue;
    LIST_PUSH(arena, renaming.from, expr_unalias(item));
    LIST_PUSH(arena, renaming.to, node->output.items[item_index]);
  }
  return renaming;
}

// The ways to spell an input expression with the output's columns.
static ExprList spellings(Arena *arena, const Expr *expr, const Renaming *renaming) {
  ExprList found = {0};
  LIST_EACH(source, renaming->from) {
    const Expr *column = renaming->to.items[source_index];
    if (expr_equal(source, expr) && exprs_find_id(renaming->output, column->id) >= 0) {
      exprs_add_distinct(arena, &found, column);
    }
  }
  if (expr_uses_only(expr, renaming->output)) exprs_add_distinct(arena, &found, expr);
  if (found.count > 0) return found;
  const Expr *inside = expr_replace_equal(arena, expr, renaming->from, renaming->to);
  return expr_uses_only(inside, renaming->output) ? EXPRS(arena, inside) : found;
}

static const Expr *with_key(Arena *arena, const Expr *old, const Expr *key) {
  return old->kind == EXPR_ORDER ? expr_with_args(arena, old, EXPRS(arena, key)) : key;
}

static const Expr *bare_key(const Expr *key) {
  return key->kind == EXPR_ORDER ? operand(key, 0) : key;
}

// Adds each respelling of the keys that follow those in `done`.
static void add_respelled(Arena *arena, Spread *spread, Partitioning way, ExprList done,
                          const Renaming *renaming) {
  if (spread->ways.count >= MAX_WAYS) return;
  if (done.count == way.keys.count) {
    way.keys = done;
    LIST_PUSH(arena, spread->ways, way);
    return;
  }
  const Expr *key = way.keys.items[done.count];
  ExprList choices = spellings(arena, bare_key(key), renaming);
  LIST_EACH(choice, choices) {
    int before = spread->ways.count;
    ExprList longer = done;
    LIST_PUSH(arena, longer, with_key(arena, key, choice));
    add_respelled(arena, spread, way, longer, renaming);
    if (spread->ways.count == before) return;
  }
}

static Spread respelled_spread(Arena *arena, Spread input, const Renaming *renaming) {
  Spread spread = {.coalesced = input.coalesced};
  LIST_EACH(way, input.ways) add_respelled(arena, &spread, way, (ExprList){0}, renaming);
  return spread;
}

static Spread renamed_spread(Arena *arena, const Physical *node, const Physical *source) {
  Spread input = physical_spread(arena, source);
  if (input.ways.count == 0) return input;
  Renaming renaming = renaming_of(arena, node);
  Spread spread = respelled_spread(arena, input, &renaming);
  // One partition stays one, even once its keys have gone.
  if (spread.ways.count == 0 && input.ways.items[0].count == 1)
    LIST_PUSH(arena, spread.ways, ((Partitioning){PARTITION_UNKNOWN, .count = 1}));
  return spread;
}

static Spread only(Arena *arena, Partitioning way) {
  Spread spread = {0};
  LIST_PUSH(arena, spread.ways, way);
  return spread;
}

static Spread single(Arena *arena) {
  return only(arena, (Partitioning){.kind = PARTITION_SINGLE, .count = 1});
}

// The side whose rows pass through a broadcast join in their order and partitions, or NULL.
static const Physical *streamed_side(const Physical *join) {
  if (!join_can_broadcast(join->join.type, join->join.build_left)) return NULL;
  return join->children.items[join->join.build_left];
}

static Spread broadcast_join_spread(Arena *arena, const Physical *join) {
  if (!streamed_side(join)) return (Spread){0};
  Spread spread = physical_spread(arena, streamed_side(join));
  if (!join_is_inner(join->join.type)) return spread;
  bool build_left = join->join.build_left;
  Renaming equal_keys = {.output = join->output};
  LIST_EACH(left, join->keys) {
    const Expr *right = join->join.right_keys.items[left_index];
    if ((build_left ? left : right)->kind != EXPR_COLUMN) continue;
    LIST_PUSH(arena, equal_keys.from, build_left ? right : left);
    LIST_PUSH(arena, equal_keys.to, build_left ? left : right);
  }
  return respelled_spread(arena, spread, &equal_keys);
}

static Spread join_spread(Arena *arena, const Physical *join) {
  JoinStrategy strategy = join->join.strategy;
  JoinType type = join->join.type;
  if (strategy == JOIN_CARTESIAN || type == JOIN_FULL) return (Spread){0};
  if (strategy == JOIN_BROADCAST_HASH || strategy == JOIN_NESTED_LOOP) {
    return broadcast_join_spread(arena, join);
  }
  Spread spread = physical_spread(arena, join->children.items[type == JOIN_RIGHT]);
  if (join_is_inner(type)) {
    Spread right = physical_spread(arena, join->children.items[1]);
    LIST_EACH(way, right.ways) LIST_PUSH(arena, spread.ways, way);
  }
  return spread;
}

bool partitioning_equal(Partitioning a, Partitioning b) {
  return a.kind == b.kind && a.count == b.count && exprs_equal(a.keys, b.keys);
}

// How a union's child is partitioned, in terms of the union's own columns.
static Spread union_child_spread(Arena *arena, const Physical *node, const Physical *child) {
  Spread spread = physical_spread(arena, child);
  if (spread.ways.count != 1 || spread.coalesced) return (Spread){0};
  Partitioning way = spread.ways.items[0];
  if (way.kind != PARTITION_SINGLE && way.kind != PARTITION_HASH) return (Spread){0};
  ExprList keys = {0};
  LIST_EACH(key, way.keys) {
    LIST_PUSH(arena, keys, expr_substitute(arena, key, child->output, node->output));
  }
  way.keys = keys;
  return only(arena, way);
}

bool union_lines_up(Arena *arena, const Physical *node) {
  Partitioning first = {0};
  LIST_EACH(child, node->children) {
    Spread spread = union_child_spread(arena, node, child);
    if (spread.ways.count == 0) return false;
    if (child_index == 0) first = spread.ways.items[0];
    if (!partitioning_equal(first, spread.ways.items[0])) return false;
  }
  return true;
}

static Spread shuffle_read_spread(Arena *arena, const Physical *node) {
  Spread spread = {.coalesced = true};
  if (node->read.local) return spread;
  Spread input = physical_spread(arena, physical_child(node));
  LIST_EACH(way, input.ways) {
    way.count = node->read.slices.count;
    LIST_PUSH(arena, spread.ways, way);
  }
  return spread;
}

// The plan that a cache's rows come from, if its shape is settled; otherwise NULL.
static const Physical *settled_source(const Physical *scan) {
  const Physical *source = scan->cache.data->physical;
  if (source->kind != PHYSICAL_ADAPTIVE) return source;
  return source->adaptive.final && scan->kind == PHYSICAL_CACHE_SCAN ? physical_child(source)
                                                                     : NULL;
}

Spread physical_spread(Arena *arena, const Physical *node) {
  Spread unknown = {0};
  switch (node->kind) {
    case PHYSICAL_RANGE:
      if (physical_partition_count(node) == 0) return unknown;
      if (node->range.slices == 1) return single(arena);
      return only(arena, (Partitioning){PARTITION_RANGE, node->range.slices,
                                        range_ordering(arena, node->range, node->output.items[0])});
    case PHYSICAL_CACHE_SCAN:
    case PHYSICAL_CHECKPOINT_SCAN:
      return settled_source(node) ? renamed_spread(arena, node, settled_source(node)) : unknown;
    case PHYSICAL_PROJECT:
    case PHYSICAL_AGGREGATE: return renamed_spread(arena, node, physical_child(node));
    case PHYSICAL_COLLECT_LIMIT:
    case PHYSICAL_COLLECT_TAIL:
    case PHYSICAL_TAKE_ORDERED: return single(arena);
    case PHYSICAL_COALESCE: return node->partitioning.count == 1 ? single(arena) : unknown;
    case PHYSICAL_EXCHANGE: return only(arena, node->partitioning);
    case PHYSICAL_JOIN: return join_spread(arena, node);
    case PHYSICAL_UNION:
      return node->global ? union_child_spread(arena, node, physical_child(node)) : unknown;
    case PHYSICAL_SHUFFLE_READ: return shuffle_read_spread(arena, node);
    case PHYSICAL_EXPAND:
    case PHYSICAL_BROADCAST:
    case PHYSICAL_ADAPTIVE: return unknown;
    default: return node->children.count ? physical_spread(arena, physical_child(node)) : unknown;
  }
}

ExprList ascending_by(Arena *arena, ExprList keys) {
  ExprList order = {0};
  LIST_EACH(key, keys) LIST_PUSH(arena, order, expr_order(arena, key, false, true));
  return order;
}

bool ordering_satisfies(ExprList actual, ExprList required) {
  if (actual.count < required.count) return false;
  LIST_EACH(wanted, required) {
    const Expr *key = actual.items[wanted_index];
    if (key->order.descending != wanted->order.descending ||
        key->order.nulls_first != wanted->order.nulls_first ||
        exprs_find(key->args, operand(wanted, 0)) < 0 || !expr_is_deterministic(wanted)) {
      return false;
    }
  }
  return true;
}

static ExprList renamed_ordering(Arena *arena, const Physical *node, ExprList input) {
  ExprList order = {0};
  if (input.count == 0) return order;
  Renaming renaming = renaming_of(arena, node);
  LIST_EACH(key, input) {
    ExprList same = {0};
    LIST_EACH(arg, key->args) same = exprs_concat(arena, same, spellings(arena, arg, &renaming));
    if (same.count == 0) break;
    LIST_PUSH(arena, order, expr_with_args(arena, key, exprs_distinct(arena, same)));
  }
  return order;
}

// The order of one side of a merge join: its keys, and what its input knows to equal them.
static ExprList merge_side_ordering(Arena *arena, const Physical *join, int side) {
  ExprList wanted = ascending_by(arena, side ? join->join.right_keys : join->keys);
  ExprList actual = physical_ordering(arena, join->children.items[side]);
  return ordering_satisfies(actual, wanted) ? exprs_range(actual, 0, wanted.count) : wanted;
}

static ExprList join_ordering(Arena *arena, const Physical *join) {
  JoinType type = join->join.type;
  ExprList order = {0};
  if (join->join.strategy == JOIN_CARTESIAN || type == JOIN_FULL) return order;
  if (join->join.strategy != JOIN_SORT_MERGE) {
    return streamed_side(join) ? physical_ordering(arena, streamed_side(join)) : order;
  }
  ExprList main = merge_side_ordering(arena, join, type == JOIN_RIGHT);
  if (!join_is_inner(type)) return main;
  ExprList right = merge_side_ordering(arena, join, 1);
  LIST_EACH(key, main) {
    ExprList same = exprs_concat(arena, key->args, right.items[key_index]->args);
    LIST_PUSH(arena, order, expr_with_args(arena, key, same));
  }
  return order;
}

ExprList physical_ordering(Arena *arena, const Physical *node) {
  ExprList none = {0};
  switch (node->kind) {
    case PHYSICAL_RANGE: return range_ordering(arena, node->range, node->output.items[0]);
    case PHYSICAL_SORT: return node->order;
    case PHYSICAL_CACHE_SCAN:
    case PHYSICAL_CHECKPOINT_SCAN:
      if (!settled_source(node)) return none;
      return renamed_ordering(arena, node, physical_ordering(arena, settled_source(node)));
    case PHYSICAL_PROJECT:
      return renamed_ordering(arena, node, physical_ordering(arena, physical_child(node)));
    case PHYSICAL_TAKE_ORDERED: return renamed_ordering(arena, node, node->order);
    case PHYSICAL_AGGREGATE:
      if (node->aggregate.strategy != AGGREGATE_SORT) return none;
      return renamed_ordering(arena, node,
                              ascending_by(arena, exprs_to_columns(arena, node->keys)));
    case PHYSICAL_JOIN: return join_ordering(arena, node);
    case PHYSICAL_FILTER:
    case PHYSICAL_LOCAL_LIMIT:
    case PHYSICAL_GLOBAL_LIMIT:
    case PHYSICAL_WINDOW:
    case PHYSICAL_WINDOW_LIMIT:
    case PHYSICAL_PYTHON:
    case PHYSICAL_QUERY_STAGE:
    case PHYSICAL_RESULT_STAGE: return physical_ordering(arena, physical_child(node));
    default: return none;
  }
}
