// Computes over rows that are written into the plan itself, and prunes what can have no rows.
#include "eval/eval.h"
#include "optimizer/rules.h"

static bool can_evaluate(ExprList exprs) {
  LIST_EACH(expr, exprs) TRY(!expr_contains(expr, EXPR_UDF) && !expr_contains(expr, EXPR_SUBQUERY));
  return true;
}

static bool evaluate_batch(Optimizer *optimizer, Program *program, bool filters, const Batch *input,
                           Table *table) {
  Batch result;
  if (filters) {
    const int32_t *rows;
    int count;
    TRY(program_select(program, input, &rows, &count, optimizer->error));
    result = batch_gather(optimizer->scratch, input, rows, count);
  } else {
    TRY(program_run(program, input, &result, optimizer->error));
  }
  return result.rows == 0 || table_append(optimizer->arena, table, &result, optimizer->error);
}

const Plan *evaluate_local_relations(Optimizer *optimizer, const Plan *plan) {
  if (plan->children.count != 1) return plan;
  const Plan *input = under_limit(plan) ? under_limit(plan) : plan_child(plan);
  if (input->kind != PLAN_LOCAL) return plan;
  Arena *arena = optimizer->arena;
  Table *table = NEW(arena, Table);
  if (input != plan_child(plan)) {
    *table = table_slice(arena, input->local, 0, MIN(plan->count, input->local->rows));
  } else {
    ExprList exprs = plan_exprs(optimizer->scratch, plan);
    bool filters = plan->kind == PLAN_FILTER;
    if ((!filters && plan->kind != PLAN_PROJECT) || !can_evaluate(exprs)) return plan;
    Program *program = program_new(optimizer->scratch, exprs, input->output, 0);
    LIST_EACH(batch, input->local->batches) {
      if (!evaluate_batch(optimizer, program, filters, &batch, table)) return NULL;
    }
  }
  return plan_new(
      arena, (Plan){.kind = PLAN_LOCAL, .resolved = true, .output = plan->output, .local = table});
}

static bool is_empty(const Plan *plan) {
  return plan->kind == PLAN_LOCAL && plan->local->rows == 0;
}

// The join's columns from one side alone, with constants for the rest.
static const Plan *padded(Optimizer *optimizer, const Plan *join, const Plan *side) {
  Arena *arena = optimizer->arena;
  ExprList exprs = {0};
  LIST_EACH(column, join->output) {
    const Expr *filler = join->join.type == JOIN_EXISTENCE ? expr_boolean(arena, false)
                                                           : expr_null(arena, column->type);
    bool own = exprs_find_id(side->output, column->id) >= 0;
    LIST_PUSH(arena, exprs, own ? column : alias_like(arena, filler, column));
  }
  return make_project(optimizer, exprs, side);
}

static const Plan *prune_join(Optimizer *optimizer, const Plan *join) {
  const Plan *left = plan_child(join), *right = plan_right(join);
  JoinType type = join->join.type;
  bool never = join->condition && is_boolean_literal(join->condition, false);
  if (!never && !is_empty(left) && !is_empty(right)) {
    bool decided = !join->condition && right->kind == PLAN_LOCAL;
    if (decided && type == JOIN_ANTI) return make_empty(optimizer, join);
    return decided && type == JOIN_SEMI ? left : join;
  }
  bool keeps_left =
      !is_empty(left) && !join_is_inner(type) && type != JOIN_SEMI && type != JOIN_RIGHT;
  bool keeps_right = !is_empty(right) && (type == JOIN_RIGHT || type == JOIN_FULL);
  if (keeps_left && keeps_right) return join;
  if (!keeps_left && !keeps_right) return make_empty(optimizer, join);
  return type == JOIN_ANTI ? left : padded(optimizer, join, keeps_left ? left : right);
}

static const Plan *prune_union(Optimizer *optimizer, const Plan *plan) {
  Arena *arena = optimizer->arena;
  PlanList children = {0};
  LIST_EACH(child, plan->children) {
    if (!is_empty(child)) LIST_PUSH(arena, children, child);
  }
  if (children.count == plan->children.count) return plan;
  if (children.count == 0) return make_empty(optimizer, plan);
  if (columns_have_repeats(optimizer->scratch, children.items[0]->output)) return plan;
  const Plan *rest =
      children.count == 1 ? children.items[0] : plan_with_children(arena, plan, children);
  if (columns_same_ids(rest->output, plan->output)) return rest;
  ColumnMap inner = column_set(optimizer->scratch, rest->output);
  ExprList renamed = {0};
  LIST_EACH(column, plan->output) {
    const Expr *source = rest->output.items[column_index];
    // One id must not mean two things, one above the projection and one below it.
    if (source->id != column->id && column_map_has(&inner, column)) return plan;
    LIST_PUSH(arena, renamed,
              source->id == column->id ? source : alias_like(arena, source, column));
  }
  return make_project(optimizer, renamed, rest);
}

const Plan *propagate_empty(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind == PLAN_JOIN) return prune_join(optimizer, plan);
  if (plan->kind == PLAN_UNION) return prune_union(optimizer, plan);
  if (plan->children.count != 1 || !is_empty(plan_child(plan))) return plan;
  return plan->kind == PLAN_AGGREGATE && plan->keys.count == 0 ? plan : make_empty(optimizer, plan);
}
