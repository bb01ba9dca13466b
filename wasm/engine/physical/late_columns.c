// Moves the columns that can raise from under a join's streamed side to above the join.
#include "physical/late_columns.h"

#include "functions/scalar.h"

static bool can_raise(const Expr *expr) {
  bool checked_call = expr->kind == EXPR_CALL && (expr->flags & CALL_ANSI);
  if (checked_call && (!type_is_floating(expr->type) || expr_is_call(expr, "/"))) return true;
  if (expr->kind == EXPR_CAST && expr->cast.mode == CAST_ANSI &&
      !(type_is_floating(expr->type) && type_is_numeric(expr->args.items[0]->type)))
    return true;
  LIST_EACH(arg, expr->args) {
    if (can_raise(arg)) return true;
  }
  return false;
}

static bool drops_streamed_rows(const Physical *node) {
  TRY(node->kind == PHYSICAL_JOIN && node->codegen_id);
  JoinType type = node->join.type;
  return (node->join.strategy == JOIN_BROADCAST_HASH || node->join.strategy == JOIN_NESTED_LOOP) &&
         (type == JOIN_INNER || type == JOIN_CROSS || type == JOIN_SEMI || type == JOIN_ANTI);
}

static ExprList tested_columns(Arena *arena, const Physical *join) {
  ExprList columns = {0}, keys = exprs_concat(arena, join->keys, join->join.right_keys);
  LIST_EACH(key, keys) expr_collect_columns(arena, key, &columns);
  if (join->condition) expr_collect_columns(arena, join->condition, &columns);
  return columns;
}

static const Physical *project(Arena *arena, ExprList exprs, const Physical *child) {
  return physical_new(arena, (Physical){.kind = PHYSICAL_PROJECT,
                                        .children = PHYSICALS(arena, child),
                                        .output = exprs_to_columns(arena, exprs),
                                        .exprs = exprs});
}

const Physical *physical_defer_columns(Arena *arena, const Physical *node) {
  if (!drops_streamed_rows(node)) return node;
  int side = node->join.build_left;
  const Physical *streamed = node->children.items[side];
  if (streamed->kind != PHYSICAL_PROJECT || streamed->codegen_id != node->codegen_id) return node;

  ExprList tested = tested_columns(arena, node), early = {0}, late = {0}, operands = {0};
  LIST_EACH(expr, streamed->exprs) {
    bool waits =
        can_raise(expr) && expr_is_deterministic(expr) && exprs_find_id(tested, expr->id) < 0;
    LIST_PUSH(arena, *(waits ? &late : &early), expr);
    if (waits) expr_collect_columns(arena, expr, &operands);
  }
  if (late.count == 0) return node;

  Physical join = *node;
  ExprList results = {0};
  join.output = (ExprList){0};
  LIST_EACH(column, node->output) {
    int index = exprs_find_id(late, column->id);
    LIST_PUSH(arena, results, index < 0 ? column : late.items[index]);
    if (index < 0) LIST_PUSH(arena, join.output, column);
  }
  LIST_EACH(operand, operands) {
    if (exprs_find_id(early, operand->id) < 0) LIST_PUSH(arena, early, operand);
    if (exprs_find_id(join.output, operand->id) < 0) LIST_PUSH(arena, join.output, operand);
  }
  join.children = physical_list(arena, node->children.items, 2);
  join.children.items[side] = project(arena, early, streamed->children.items[0]);
  return project(arena, results, physical_new(arena, join));
}
