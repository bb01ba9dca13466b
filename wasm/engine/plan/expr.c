// Building expressions and lists of them.
#include "plan/expr.h"

static bool node_is_resolved(const Expr *expr) {
  switch (expr->kind) {
    case EXPR_NAME:
    case EXPR_STAR:
    case EXPR_NAMED_CALL:
    case EXPR_EXTRACT:
    case EXPR_ORDINAL: return false;
    case EXPR_ALIAS:
    case EXPR_UDF:
    case EXPR_SUBQUERY: return expr->type && expr->id;
    case EXPR_WINDOW: return expr->type && expr->window.frame != FRAME_DEFAULT;
    default: return expr->type;
  }
}

const Expr *expr_new(Arena *arena, Expr model) {
  if ((model.kind == EXPR_ALIAS || model.kind == EXPR_ORDER) && model.args.count == 1) {
    const Expr *child = model.args.items[0];
    model.type = child->resolved ? child->type : NULL;
    model.nullable = child->nullable;
  }
  model.resolved = node_is_resolved(&model);
  model.depth = 1;
  LIST_EACH(arg, model.args) {
    model.resolved &= arg->resolved;
    model.depth = MAX(model.depth, arg->depth + 1);
  }
  return arena_copy(arena, &model, sizeof model);
}

const Expr *expr_with_args(Arena *arena, const Expr *expr, ExprList args) {
  Expr model = *expr;
  model.args = args;
  return expr_new(arena, model);
}

const Expr *expr_literal(Arena *arena, const Type *type, Value value) {
  return expr_new(arena, (Expr){EXPR_LITERAL, type, .nullable = value.null, .value = value});
}

const Expr *expr_null(Arena *arena, const Type *type) {
  return expr_literal(arena, type, VALUE_NULL);
}

const Expr *expr_boolean(Arena *arena, bool flag) {
  return expr_literal(arena, type_of(TYPE_BOOLEAN), (Value){.i = flag});
}

const Expr *expr_int(Arena *arena, int32_t number) {
  return expr_literal(arena, type_of(TYPE_INT), (Value){.i = number});
}

const Expr *expr_long(Arena *arena, int64_t number) {
  return expr_literal(arena, type_of(TYPE_LONG), (Value){.i = number});
}

const Expr *expr_string(Arena *arena, const char *text) {
  return expr_literal(arena, type_of(TYPE_STRING), (Value){.s = str_of(arena_string(arena, text))});
}

const Expr *expr_column(const Context *context, const char *name, const Type *type, bool nullable) {
  return expr_new(context->arena,
                  (Expr){EXPR_COLUMN, type, nullable, .name = name, .id = context_new_id(context)});
}

const Expr *expr_alias(const Context *context, const Expr *child, const char *name) {
  Arena *arena = context->arena;
  return expr_new(arena, (Expr){EXPR_ALIAS, .args = EXPRS(arena, child), .name = name,
                                .id = context_new_id(context)});
}

const Expr *expr_order(Arena *arena, const Expr *child, bool descending, bool nulls_first) {
  return expr_new(
      arena, (Expr){EXPR_ORDER, .args = EXPRS(arena, child), .order = {descending, nulls_first}});
}

const Expr *expr_named_call(Arena *arena, const char *name, ExprList args) {
  return expr_new(arena, (Expr){EXPR_NAMED_CALL, .name = name, .args = args});
}

const Expr *expr_to_column(Arena *arena, const Expr *named) {
  if (named->kind == EXPR_COLUMN) return named;
  return expr_new(arena, (Expr){EXPR_COLUMN, named->type, named->nullable, .name = named->name,
                                .id = named->id, .qualifier = named->qualifier});
}

const Expr *expr_unalias(const Expr *expr) {
  while (expr->kind == EXPR_ALIAS) expr = expr->args.items[0];
  return expr;
}

ExprList expr_list(Arena *arena, const Expr *const *items, int count) {
  return (ExprList){.items = arena_copy(arena, items, sizeof *items * (size_t)count),
                    .count = count};
}

ExprList exprs_concat(Arena *arena, ExprList first, ExprList second) {
  LIST_EACH(expr, second) LIST_PUSH(arena, first, expr);
  return first;
}

ExprList exprs_range(ExprList list, int start, int end) {
  return start < end ? (ExprList){.items = list.items + start, .count = end - start}
                     : (ExprList){0};
}

ExprList exprs_to_columns(Arena *arena, ExprList named) {
  ExprList columns = expr_list(arena, named.items, named.count);
  for (int i = 0; i < columns.count; i++) columns.items[i] = expr_to_column(arena, named.items[i]);
  return columns;
}

int exprs_find_id(ExprList named, int id) {
  for (int i = 0; i < named.count; i++) {
    const Expr *expr = named.items[i];
    if (expr->id == id && (expr->kind == EXPR_COLUMN || expr->kind == EXPR_ALIAS)) return i;
  }
  return -1;
}

int exprs_find(ExprList list, const Expr *expr) {
  for (int i = 0; i < list.count; i++)
    if (expr_equal(list.items[i], expr)) return i;
  return -1;
}

const Type *exprs_schema(Arena *arena, ExprList named) {
  Field *fields = NEW_ARRAY(arena, Field, named.count);
  LIST_EACH(expr, named) fields[expr_index] = (Field){expr->name, expr->type, expr->nullable};
  return type_struct(arena, fields, named.count);
}
