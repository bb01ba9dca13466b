// Rules about joins themselves: their order, their type and the form of their keys.
#include "eval/eval.h"
#include "optimizer/rules.h"

typedef struct {
  const Plan *plan;
  bool crossed;  // it came in by an explicit cross join
} JoinInput;

typedef struct {
  LIST(JoinInput) inputs;
  ExprList conditions;
} JoinChain;

static bool is_plain_inner_join(const Plan *plan) {
  return plan->kind == PLAN_JOIN && join_is_inner(plan->join.type) && !plan->join.left_hint &&
         !plan->join.right_hint;
}

static bool starts_chain(const Plan *plan) {
  return is_plain_inner_join(plan->kind == PLAN_FILTER ? plan_child(plan) : plan);
}

static void flatten_joins(Arena *arena, const Plan *plan, bool crossed, JoinChain *chain) {
  if (!starts_chain(plan)) {
    LIST_PUSH(arena, chain->inputs, (JoinInput){plan, crossed});
    return;
  }
  crossed = plan->kind == PLAN_JOIN && plan->join.type == JOIN_CROSS;
  flatten_joins(arena, plan_child(plan), crossed, chain);
  if (plan->kind == PLAN_JOIN) {
    LIST_PUSH(arena, chain->inputs, (JoinInput){plan_right(plan), crossed});
  }
  chain->conditions = exprs_concat(arena, chain->conditions, conjuncts_of(arena, plan->condition));
}

static bool links(Arena *arena, ExprList conditions, const Plan *left, const Plan *right) {
  ExprList both = exprs_concat(arena, left->output, right->output);
  LIST_EACH(condition, conditions) {
    if (expr_uses_only(condition, both) && !expr_uses_only(condition, left->output) &&
        !expr_uses_only(condition, right->output)) {
      return true;
    }
  }
  return false;
}

// Takes from the chain the first input that a condition links to `left`, or else simply the first.
static JoinInput take_next_input(Arena *arena, JoinChain *chain, const Plan *left) {
  JoinInput *inputs = chain->inputs.items;
  int count = chain->inputs.count, next = 0;
  while (next < count && !links(arena, chain->conditions, left, inputs[next].plan)) next++;
  if (next == count) next = 0;
  JoinInput taken = inputs[next];
  memmove(inputs + next, inputs + next + 1, sizeof taken * (size_t)(count - next - 1));
  chain->inputs.count--;
  return taken;
}

// Orders three or more tables so that each join has a condition, where that is possible.
const Plan *reorder_joins(Optimizer *optimizer, const Plan *plan) {
  if (!starts_chain(plan)) return plan;
  Arena *scratch = optimizer->scratch;
  JoinChain chain = {0};
  flatten_joins(scratch, plan, false, &chain);
  if (chain.inputs.count < 3 || chain.conditions.count == 0) return plan;
  JoinInput joined = *chain.inputs.items++;
  chain.inputs.count--;
  while (chain.inputs.count > 0) {
    JoinInput next = take_next_input(scratch, &chain, joined.plan);
    ExprList both = exprs_concat(scratch, joined.plan->output, next.plan->output);
    ExprList now = {0}, later = {0};
    LIST_EACH(condition, chain.conditions) {
      ExprList *group =
          expr_uses_only(condition, both) && can_test_in_join(condition) ? &now : &later;
      LIST_PUSH(scratch, *group, condition);
    }
    chain.conditions = later;
    JoinType type =
        next.crossed || (joined.crossed && chain.inputs.count == 0) ? JOIN_CROSS : JOIN_INNER;
    const Expr *condition = function_conjunction(optimizer->context, now);
    joined = (JoinInput){make_join(optimizer, type, condition, joined.plan, next.plan), false};
  }
  return with_output(optimizer, make_filter(optimizer, chain.conditions, joined.plan),
                     plan->output);
}

// Whether the condition drops the rows in which all of this side's columns are null.
static bool rejects_padding(Optimizer *optimizer, const Expr *condition, const Plan *side) {
  if (!expr_uses_only(condition, side->output) || !expr_has_columns(condition)) return false;
  ExprList columns = {0}, nulls = {0};
  expr_collect_columns(optimizer->scratch, condition, &columns);
  LIST_EACH(column, columns) {
    LIST_PUSH(optimizer->scratch, nulls, expr_null(optimizer->scratch, column->type));
  }
  const Expr *padded = expr_substitute(optimizer->scratch, condition, columns, nulls);
  Value verdict;
  return expr_is_foldable(padded) &&
         eval_constant(optimizer->scratch, padded, &verdict, optimizer->error) &&
         (verdict.null || !verdict.i);
}

static const Plan *narrow_join_type(Optimizer *optimizer, const Plan *filter) {
  const Plan *join = plan_child(filter);
  ExprList conditions = exprs_concat(optimizer->scratch, plan_constraints(optimizer, filter),
                                     conjuncts_of(optimizer->scratch, filter->condition));
  bool pads_left = join->join.type != JOIN_LEFT, pads_right = join->join.type != JOIN_RIGHT;
  LIST_EACH(condition, conditions) {
    pads_left = pads_left && !rejects_padding(optimizer, condition, plan_child(join));
    pads_right = pads_right && !rejects_padding(optimizer, condition, plan_right(join));
  }
  Plan narrowed = *join;
  narrowed.join.type =
      pads_left ? (pads_right ? JOIN_FULL : JOIN_RIGHT) : (pads_right ? JOIN_LEFT : JOIN_INNER);
  if (narrowed.join.type == join->join.type) return filter;
  return with_child(optimizer, filter, plan_new(optimizer->arena, narrowed));
}

// A one-sided outer join can go when nothing reads its other side, if it cannot repeat rows or
// repeats do not matter.
static const Plan *drop_unused_side(Optimizer *optimizer, const Plan *plan, const Plan *join,
                                    bool repeats_matter) {
  if (join->join.type == JOIN_FULL) return NULL;
  int kept = join->join.type == JOIN_RIGHT;
  const Plan *side = join->children.items[kept], *other = join->children.items[!kept];
  ColumnMap used = column_map(optimizer->scratch);
  columns_add_used_by_plan(&used, plan);
  if (columns_kept(optimizer->scratch, other->output, &used).count > 0) return NULL;
  JoinKeys keys = join_keys(optimizer->scratch, NULL, join);
  if (repeats_matter &&
      !plan_is_unique_on(optimizer->scratch, other, kept ? keys.left : keys.right)) {
    return NULL;
  }
  return with_child(optimizer, plan, side);
}

static bool is_outer_join(const Plan *plan) {
  if (plan->kind != PLAN_JOIN) return false;
  return !join_is_inner(plan->join.type) && !join_tests_existence(plan->join.type);
}

const Plan *eliminate_outer_joins(Optimizer *optimizer, const Plan *plan) {
  if (plan->children.count != 1) return plan;
  const Plan *child = plan_child(plan), *dropped = NULL;
  if (plan->kind == PLAN_FILTER && is_outer_join(child)) return narrow_join_type(optimizer, plan);
  if (plan->kind == PLAN_PROJECT && is_outer_join(child)) {
    dropped = drop_unused_side(optimizer, plan, child, true);
  } else if (plan->kind == PLAN_AGGREGATE && is_outer_join(child)) {
    if (ignores_duplicates(optimizer, plan))
      dropped = drop_unused_side(optimizer, plan, child, false);
  } else if (plan->kind == PLAN_AGGREGATE && child->kind == PLAN_PROJECT &&
             is_outer_join(plan_child(child)) && exprs_are_deterministic(child->exprs) &&
             ignores_duplicates(optimizer, plan)) {
    dropped = drop_unused_side(optimizer, child, plan_child(child), false);
    if (dropped) dropped = with_child(optimizer, plan, dropped);
  }
  return dropped ? dropped : plan;
}

// a = b OR (a IS NULL AND b IS NULL) is a <=> b.
static const Expr *as_null_safe(Optimizer *optimizer, const Expr *expr) {
  if (expr_is_call(expr, "and")) return simplify_args(optimizer, expr, as_null_safe);
  for (int side = 0; side < 2 && expr_is_call(expr, "or"); side++) {
    const Expr *equality = operand(expr, side), *tests = operand(expr, 1 - side);
    if (!expr_is_call(equality, "=") || !expr_is_call(tests, "and")) continue;
    const Context *context = optimizer->context;
    const Expr *both_null = CALL(context, "and", CALL(context, "isnull", operand(equality, 0)),
                                 CALL(context, "isnull", operand(equality, 1)));
    if (expr_equal(tests, both_null)) return function_must_call(context, "<=>", equality->args);
  }
  return expr;
}

const Plan *simplify_join_condition(Optimizer *optimizer, const Plan *plan) {
  return plan->kind == PLAN_JOIN ? rewrite_exprs(optimizer, plan, as_null_safe) : plan;
}

static bool any_floating(ExprList keys) {
  LIST_EACH(key, keys) {
    if (type_is_floating(key->type)) return true;
  }
  return false;
}

const Plan *normalize_floating_keys(Optimizer *optimizer, const Plan *plan) {
  const Context *context = optimizer->context;
  Arena *arena = optimizer->arena;
  if (plan->kind == PLAN_WINDOW && any_floating(plan->keys)) {
    Plan window = *plan;
    window.keys = (ExprList){0};
    LIST_EACH(key, plan->keys) LIST_PUSH(arena, window.keys, key_normalized(context, key));
    return plan_new(arena, window);
  }
  if (plan->kind != PLAN_JOIN) return plan;
  JoinKeys keys = join_keys(arena, context, plan);
  if (!any_floating(keys.left)) return plan;
  ExprList parts = {0};
  LIST_EACH(left, keys.left) {
    LIST_PUSH(arena, parts,
              CALL(context, "=", key_normalized(context, left),
                   key_normalized(context, keys.right.items[left_index])));
  }
  if (keys.rest.count > 0) LIST_PUSH(arena, parts, function_conjunction(context, keys.rest));
  return with_condition(optimizer, plan, function_conjunction(context, parts));
}
