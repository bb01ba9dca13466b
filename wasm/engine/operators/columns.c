// Between a node's expressions and the columns that its operator works on.
#include "operators/operators.h"

const Physical *exchange_under(const Physical *node) {
  while (node->kind != PHYSICAL_EXCHANGE && node->kind != PHYSICAL_BROADCAST) {
    node = only_child(node);
  }
  return node;
}

Program *program_over(Opening opening, ExprList exprs, const Physical *input) {
  return program_new(opening.arena, exprs, input->output, opening.partition);
}

static const Expr *operand_of(const Expr *expr) {
  while (expr->kind == EXPR_ALIAS || expr->kind == EXPR_ORDER) expr = expr->args.items[0];
  return expr;
}

bool results_last(bool input_lasts, ExprList exprs) {
  LIST_EACH(expr, exprs) {
    const Expr *operand = operand_of(expr);
    bool points = operand->type->layout == LAYOUT_STR || type_is_nested(operand->type);
    if (points && !(input_lasts && operand->kind == EXPR_COLUMN)) return false;
  }
  return true;
}

const Type *schema_of(Arena *arena, ExprList exprs) {
  Field *fields = NEW_ARRAY(arena, Field, exprs.count);
  LIST_EACH(expr, exprs) fields[expr_index] = (Field){"", operand_of(expr)->type, true};
  return type_struct(arena, fields, exprs.count);
}

Ordering ordering_of(Arena *arena, ExprList order) {
  Direction *directions = NEW_ARRAY(arena, Direction, order.count);
  LIST_EACH(key, order) {
    directions[key_index] = (Direction){key->order.descending, key->order.nulls_first};
  }
  return (Ordering){directions, order.count};
}

const int *columns_include(Arena *arena, ExprList *columns, ExprList exprs) {
  int *positions = NEW_ARRAY(arena, int, exprs.count);
  *columns = expr_list(arena, columns->items, columns->count);  // the plan's list is shared
  LIST_EACH(expr, exprs) {
    const Expr *operand = operand_of(expr);
    int position = expr_is_deterministic(operand) ? exprs_find(*columns, operand) : -1;
    positions[expr_index] = position < 0 ? columns->count : position;
    if (position < 0) LIST_PUSH(arena, *columns, operand);
  }
  return positions;
}

Batch batch_pick(Arena *arena, const Batch *batch, const int *positions, int width) {
  Batch picked = batch_new(arena, width, batch->rows);
  for (int c = 0; c < width; c++) picked.columns[c] = batch->columns[positions[c]];
  return picked;
}
