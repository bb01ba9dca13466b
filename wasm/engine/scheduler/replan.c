// Revises an adaptive plan once real sizes are known: drops what an empty stage makes empty and
// limits that cannot be reached, and broadcasts the join side that turned out small.
#include <math.h>

#include "operators/shuffle.h"
#include "optimizer/columns.h"
#include "optimizer/estimates.h"
#include "physical/planner.h"
#include "scheduler/run_state.h"

// With fewer of its reducers in use than this, a shuffled side is cheaper to join as it is.
static const double SPARSE_SHUFFLE_RATIO = 0.2;
// Spark measures a broadcast by the pages of its hash table.
static const double LEAST_BROADCAST_BYTES = 256 << 10;

static bool stage_statistics(const Query *query, const Physical *node, Statistics *out) {
  if (node->kind != PHYSICAL_QUERY_STAGE || !query->stages.items[node->stage_number].materialized)
    return false;
  *out = query->stages.items[node->stage_number].node->statistics;
  return out->rows >= 0;
}

// Spark takes a cache scan with its filter and projection as one stage. NULL for any other node.
static const Physical *cache_stage_under(const Physical *node) {
  while (node->kind == PHYSICAL_PROJECT || node->kind == PHYSICAL_FILTER)
    node = node->children.items[0];
  return node->kind == PHYSICAL_QUERY_STAGE && node->children.items[0]->kind == PHYSICAL_CACHE_SCAN
             ? node
             : NULL;
}

static bool is_empty(const Query *query, const Physical *node) {
  Statistics statistics;
  if (cache_stage_under(node)) node = cache_stage_under(node);
  return node->kind == PHYSICAL_EMPTY ||
         (stage_statistics(query, node, &statistics) && statistics.rows == 0);
}

static bool join_is_empty(const Query *query, const Physical *join) {
  bool left = is_empty(query, join->children.items[0]),
       right = is_empty(query, join->children.items[1]);
  switch (join->join.type) {
    case JOIN_INNER:
    case JOIN_CROSS:
    case JOIN_SEMI: return left || right;
    case JOIN_RIGHT: return right;
    case JOIN_FULL: return left && right;
    default: return left;
  }
}

static bool becomes_empty(const Query *query, const Physical *node) {
  if (node->children.count == 0 || cache_stage_under(node)) return false;
  const Physical *child = node->children.items[0];
  switch (node->kind) {
    case PHYSICAL_JOIN: return join_is_empty(query, node);
    case PHYSICAL_AGGREGATE: return node->keys.count && is_empty(query, child);
    case PHYSICAL_BROADCAST: return false;
    case PHYSICAL_EXCHANGE:
      return node->exchange.origin == ORIGIN_REQUIREMENTS &&
             node->partitioning.kind != PARTITION_SINGLE && is_empty(query, child);
    default:
      LIST_EACH(input, node->children) TRY(is_empty(query, input));
      return true;
  }
}

// A join's side without the sort and the exchange that only that join asked for.
static const Physical *bare_side(const Physical *side) {
  if (side->kind == PHYSICAL_SORT && !side->logical) side = side->children.items[0];
  bool added = side->kind == PHYSICAL_EXCHANGE || side->kind == PHYSICAL_BROADCAST;
  return added && !side->logical ? side->children.items[0] : side;
}

static bool is_broadcast_stage(const Physical *node) {
  return node->kind == PHYSICAL_QUERY_STAGE && node->children.items[0]->kind == PHYSICAL_BROADCAST;
}

// An outer or anti join with nothing to match is its other side.
static const Physical *without_empty_side(const Query *query, const Physical *join) {
  Arena *arena = query->context.arena;
  bool keeps_right = is_empty(query, join->children.items[0]);
  if (!keeps_right && !is_empty(query, join->children.items[1])) return join;
  const Physical *kept = bare_side(join->children.items[keeps_right]);
  if (join->join.type == JOIN_EXISTENCE || is_broadcast_stage(kept)) return join;
  if (join->join.type == JOIN_ANTI) return kept;
  Physical padded = {PHYSICAL_PROJECT, PHYSICALS(arena, kept), join->output,
                     .logical = join->logical};
  LIST_EACH(column, join->output) {
    bool own = exprs_find_id(kept->output, column->id) >= 0;
    LIST_PUSH(arena, padded.exprs,
              own ? column : alias_like(arena, expr_null(arena, column->type), column));
  }
  return physical_new(arena, padded);
}

static const Physical *propagate_empty(const Physical *node, void *state) {
  const Query *query = state;
  if (node->kind == PHYSICAL_QUERY_STAGE) return node;
  node = physical_map_children(query->context.arena, node, propagate_empty, state);
  if (!becomes_empty(query, node))
    return node->kind == PHYSICAL_JOIN ? without_empty_side(query, node) : node;
  return physical_new(query->context.arena,
                      (Physical){.kind = PHYSICAL_EMPTY, .output = node->output});
}

// The finished stage that a node reads through operators that add no rows, if there is one.
static const Physical *measured_stage(const Query *query, const Physical *node, Statistics *out) {
  while (node->kind == PHYSICAL_PROJECT || node->kind == PHYSICAL_FILTER ||
         node->kind == PHYSICAL_AGGREGATE)
    node = node->children.items[0];
  return stage_statistics(query, node, out) ? node : NULL;
}

static const Physical *drop_slack_limits(const Physical *node, void *state) {
  const Query *query = state;
  if (node->kind == PHYSICAL_QUERY_STAGE) return node;
  node = physical_map_children(query->context.arena, node, drop_slack_limits, state);
  if (node->kind != PHYSICAL_COLLECT_LIMIT && node->kind != PHYSICAL_GLOBAL_LIMIT &&
      node->kind != PHYSICAL_LOCAL_LIMIT)
    return node;
  const Physical *input = node->children.items[0];
  if (input->kind == PHYSICAL_EXCHANGE && input->exchange.origin == ORIGIN_REQUIREMENTS)
    input = input->children.items[0];
  Statistics statistics;
  bool slack = node->limit.offset == 0 && node->limit.count > 0 &&
               measured_stage(query, input, &statistics) &&
               statistics.rows <= (double)node->limit.count;
  return slack ? input : node;
}

typedef struct {
  const Query *query;
  Arena *arena;
  const Physical *side;
} Estimating;

static const Plan *logical_of(const Physical *node) {
  while (!node->logical && node->children.count) node = node->children.items[0];
  return node->logical;
}

// Finds the topmost finished stage that stands for the plan. An aggregate's is the shuffle
// between its halves, and a cache's counts all of its columns, whichever are read.
static bool find_measured(const Query *query, const Physical *node, const Plan *plan,
                          Statistics *out) {
  if (stage_statistics(query, node, out)) {
    if (node->children.items[0]->kind == PHYSICAL_BROADCAST) out->bytes = LEAST_BROADCAST_BYTES;
    return logical_of(node) == plan;
  }
  LIST_EACH(child, node->children) {
    if (find_measured(query, child, plan, out)) return true;
  }
  return false;
}

static const Plan *use_measured(const Plan *plan, void *state) {
  const Estimating *work = state;
  CachedData measured = {0};
  if (!find_measured(work->query, work->side, plan, &measured.statistics)) return plan;
  return plan_new(work->arena,
                  (Plan){PLAN_CACHED, .resolved = true, .output = plan->output,
                         .cached = arena_copy(work->arena, &measured, sizeof measured)});
}

// The planner's estimate for a join's side, made again with the real size of each finished stage.
static double estimated_bytes(const Query *query, const Physical *side) {
  const Plan *plan = logical_of(side);
  if (!plan) return INFINITY;
  Estimating work = {query, arena_new(), side};
  double bytes = plan_statistics(plan_rewrite_down(work.arena, plan, use_measured, &work)).bytes;
  arena_release(work.arena);
  return bytes;
}

static bool is_sparse(const Query *query, const Physical *side) {
  const Stage *stage = adaptive_written_shuffle(query, side);
  TRY(stage);
  const Shuffle *shuffle = stage->exchange->exchange.shuffle;
  int reducers = shuffle_reducer_count(shuffle), used = 0;
  for (int r = 0; r < reducers; r++) used += shuffle_reducer_bytes(shuffle, r) > 0;
  return used > 0 && (double)used / reducers < SPARSE_SHUFFLE_RATIO;
}

// The side's size if it may now be broadcast; otherwise negative.
static double broadcast_bytes(const Query *query, const Physical *join, const Physical *sides[2],
                              int side) {
  JoinType type = join->join.type;
  if (!join_can_broadcast(type, side == 0)) return -1;
  bool outer = type == JOIN_LEFT || type == JOIN_RIGHT || type == JOIN_ANTI;
  bool demoted =
      is_sparse(query, sides[side])
          ? !outer
          : outer && adaptive_written_shuffle(query, sides[side]) && is_sparse(query, sides[!side]);
  double bytes = demoted ? -1 : estimated_bytes(query, sides[side]);
  return bytes <= (double)query->context.settings->broadcast_threshold ? bytes : -1;
}

// Until one side has begun to be broadcast, the other may yet turn out the smaller.
static bool is_open_to_broadcast(const Physical *node) {
  return node->kind == PHYSICAL_JOIN && !node->join.left_hint && !node->join.right_hint &&
         !node->join.null_aware &&
         !is_broadcast_stage(node->children.items[!node->join.build_left]);
}

static const Physical *broadcast_small_sides(const Physical *node, void *state) {
  const Query *query = state;
  Arena *arena = query->context.arena;
  if (node->kind == PHYSICAL_QUERY_STAGE) return node;
  node = physical_map_children(arena, node, broadcast_small_sides, state);
  if (!is_open_to_broadcast(node)) return node;
  const Physical *sides[] = {bare_side(node->children.items[0]),
                             bare_side(node->children.items[1])};
  Physical join = *node;
  if (node->keys.count) {
    double left = broadcast_bytes(query, node, sides, 0),
           right = broadcast_bytes(query, node, sides, 1);
    if (left < 0 && right < 0) return node;
    join.join.strategy = JOIN_BROADCAST_HASH;
    join.join.build_left = right < 0 || (left >= 0 && left < right);
  } else {
    join = join_choose_unkeyed(join, estimated_bytes(query, sides[0]),
                               estimated_bytes(query, sides[1]),
                               (double)query->context.settings->broadcast_threshold);
  }
  if (join.join.strategy == node->join.strategy && join.join.build_left == node->join.build_left)
    return node;
  join.children = physical_list(arena, sides, 2);
  return physical_new(arena, join);
}

static int count_shuffles(const Physical *node) {
  if (node->kind == PHYSICAL_QUERY_STAGE) return 0;
  int count = node->kind == PHYSICAL_EXCHANGE;
  LIST_EACH(child, node->children) count += count_shuffles(child);
  return count;
}

// Spark keeps a revised plan only if it needs no more shuffles than the one it has.
static const Physical *try_revision(Query *query, const Physical *plan, PhysicalRule *rule) {
  const Physical *revised = rule(plan, query);
  if (revised == plan) return plan;
  revised = physical_ensure_requirements(&query->context, revised);
  return count_shuffles(revised) <= count_shuffles(plan) ? revised : plan;
}

const Physical *adaptive_replan(Query *query, const Physical *plan) {
  plan = physical_ensure_requirements(&query->context, plan);  // a cache may now be partitioned
  plan = try_revision(query, plan, propagate_empty);
  plan = try_revision(query, plan, drop_slack_limits);
  return try_revision(query, plan, broadcast_small_sides);
}
