// Chooses how to run a join: by its hints if they can be followed, otherwise by estimated sizes.
#include "optimizer/columns.h"
#include "optimizer/predicates.h"
#include "physical/planner.h"
#include "physical/strategies.h"

static const double SINGLE_PARTITION_BYTES = 128 << 20;

typedef struct {
  bool left, right;
} Sides;

typedef struct {
  Physical node;
  JoinType type;
  bool right_is_smaller;
  Sides small;  // enough to broadcast
} Choice;

static Sides hinted(const Choice *choice, JoinHint hint) {
  return (Sides){choice->node.join.left_hint == hint, choice->node.join.right_hint == hint};
}

static bool either(Sides sides) { return sides.left || sides.right; }

bool join_can_broadcast(JoinType type, bool left) {
  if (join_is_inner(type)) return true;
  return left ? type == JOIN_RIGHT : type != JOIN_RIGHT && type != JOIN_FULL;
}

static bool try_hash_join(Choice *choice, JoinStrategy strategy, Sides wanted) {
  bool broadcast = strategy == JOIN_BROADCAST_HASH;
  wanted.left &=
      broadcast ? join_can_broadcast(choice->type, true) : !join_tests_existence(choice->type);
  wanted.right &= !broadcast || join_can_broadcast(choice->type, false);
  if (!either(wanted)) return false;
  choice->node.join.strategy = strategy;
  choice->node.join.build_left = wanted.left && !(wanted.right && choice->right_is_smaller);
  return true;
}

static void choose_keyed(Choice *choice, const Plan *plan) {
  choice->node.join.strategy = JOIN_SORT_MERGE;
  if (try_hash_join(choice, JOIN_BROADCAST_HASH, hinted(choice, HINT_BROADCAST))) return;
  if (either(hinted(choice, HINT_MERGE))) return;
  if (try_hash_join(choice, JOIN_SHUFFLED_HASH, hinted(choice, HINT_SHUFFLE_HASH))) return;
  if (either(hinted(choice, HINT_REPLICATE_NL)) && join_is_inner(choice->type)) {
    choice->node.join.strategy = JOIN_CARTESIAN;
    choice->node.keys = choice->node.join.right_keys = (ExprList){0};
    choice->node.condition = plan->condition;
    return;
  }
  try_hash_join(choice, JOIN_BROADCAST_HASH, choice->small);
}

static void choose_unkeyed(Choice *choice) {
  bool inner = join_is_inner(choice->type);
  Sides wanted = hinted(choice, HINT_BROADCAST);
  if (!either(wanted) && !(inner && either(hinted(choice, HINT_REPLICATE_NL)))) {
    wanted = choice->small;
  }
  bool prefers_left =
      inner || choice->type == JOIN_FULL ? !choice->right_is_smaller : choice->type == JOIN_RIGHT;
  choice->node.join.strategy = inner && !either(wanted) ? JOIN_CARTESIAN : JOIN_NESTED_LOOP;
  choice->node.join.build_left = wanted.left == wanted.right ? prefers_left : wanted.left;
}

Physical join_choose_unkeyed(Physical join, double left_bytes, double right_bytes,
                             double threshold) {
  Choice choice = {join,
                   join.join.type,
                   right_bytes <= left_bytes,
                   {left_bytes <= threshold, right_bytes <= threshold}};
  choose_unkeyed(&choice);
  return choice.node;
}

// Recognises what NOT IN becomes: an anti join on (a = b) OR isnull(a = b).
static bool choose_null_aware(Planner *planner, Choice *choice, const Plan *plan) {
  const Expr *condition = plan->condition;
  if (choice->type != JOIN_ANTI || !condition || !expr_is_call(condition, "or")) return false;
  const Expr *equality = operand(condition, 0), *test = operand(condition, 1);
  if (!expr_is_call(test, "isnull") || !expr_equal(operand(test, 0), equality)) return false;
  Plan plain = *plan;
  plain.condition = equality;
  JoinKeys keys = join_keys(planner->arena, NULL, &plain);
  if (keys.left.count != 1 || keys.rest.count > 0) return false;
  choice->node.keys = EXPRS(planner->arena, key_normalized(planner->context, keys.left.items[0]));
  choice->node.join.right_keys =
      EXPRS(planner->arena, key_normalized(planner->context, keys.right.items[0]));
  choice->node.condition = NULL;
  choice->node.join.strategy = JOIN_BROADCAST_HASH;
  choice->node.join.null_aware = true;
  return true;
}

static ExprList join_output(Arena *arena, const Physical *node) {
  JoinType type = node->join.type;
  ExprList output = {0};
  LIST_EACH(child, node->children) {
    if (child_index == 1 && join_tests_existence(type)) break;
    bool padded = type == JOIN_FULL || type == (child_index == 0 ? JOIN_RIGHT : JOIN_LEFT);
    LIST_EACH(column, child->output) {
      LIST_PUSH(arena, output, column_with_nullable(arena, column, column->nullable || padded));
    }
  }
  if (type == JOIN_EXISTENCE) LIST_PUSH(arena, output, node->join.exists);
  return output;
}

const Physical *plan_join(Planner *planner, const Plan *plan, bool ordered) {
  Arena *arena = planner->arena;
  const Physical *left = plan_node(planner, plan_child(plan), ordered);
  const Physical *right = left ? plan_node(planner, plan_right(plan), ordered) : NULL;
  if (!right) return NULL;

  double left_bytes = plan_statistics(plan_child(plan)).bytes;
  double right_bytes = plan_statistics(plan_right(plan)).bytes;
  double threshold = (double)planner->context->settings->broadcast_threshold;
  JoinKeys keys = join_keys(arena, planner->context, plan);
  Choice choice = {
      .type = plan->join.type,
      .right_is_smaller = right_bytes <= left_bytes,
      .small = {left_bytes <= threshold, right_bytes <= threshold},
      .node = {.kind = PHYSICAL_JOIN,
               .children = PHYSICALS(arena, left, right),
               .keys = keys.left,
               .condition = keys.left.count ? function_conjunction(planner->context, keys.rest)
                                            : plan->condition,
               .join = {.type = plan->join.type,
                        .right_keys = keys.right,
                        .small = MAX(left_bytes, right_bytes) <= SINGLE_PARTITION_BYTES,
                        .exists = plan->join.exists,
                        .left_hint = plan->join.left_hint,
                        .right_hint = plan->join.right_hint}},
  };
  if (keys.left.count > 0) {
    choose_keyed(&choice, plan);
  } else if (!choose_null_aware(planner, &choice, plan)) {
    choose_unkeyed(&choice);
  }
  choice.node.output = join_output(arena, &choice.node);
  return physical_new(arena, choice.node);
}
