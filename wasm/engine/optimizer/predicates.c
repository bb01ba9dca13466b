// Taking conditions apart and building them, for the optimizer and the planner.
#include "optimizer/predicates.h"

#include <stdlib.h>

#include "optimizer/columns.h"
#include "optimizer/estimates.h"

bool expr_is_call_among(const Expr *expr, const char *names) {
  if (expr->kind != EXPR_CALL && expr->kind != EXPR_AGGREGATE) return false;
  const char *name = expr->function->name;
  size_t length = strlen(name);
  for (const char *at = strstr(names, name); at; at = strstr(at + 1, name)) {
    if (at[-1] == ' ' && at[length] == ' ') return true;
  }
  return false;
}

bool is_comparison(const Expr *expr) {
  return expr->args.count == 2 && expr_is_call_among(expr, " = <=> < <= > >= ");
}

const char *comparison_mirrored(const char *name) {
  static const char *const PAIRS[] = {"<", ">", "<=", ">="};
  for (int i = 0; i < COUNT_OF(PAIRS); i++) {
    if (strcmp(PAIRS[i], name) == 0) return PAIRS[i ^ 1];
  }
  return name;
}

static void collect_operands(Arena *arena, const Expr *expr, const char *name, ExprList *parts) {
  if (!expr_is_call(expr, name)) {
    LIST_PUSH(arena, *parts, expr);
    return;
  }
  LIST_EACH(arg, expr->args) collect_operands(arena, arg, name, parts);
}

ExprList operands_of(Arena *arena, const Expr *expr, const char *operator_name) {
  ExprList parts = {0};
  collect_operands(arena, expr, operator_name, &parts);
  return parts;
}

ExprList conjuncts_of(Arena *arena, const Expr *condition) {
  return condition ? operands_of(arena, condition, "and") : (ExprList){0};
}

const Expr *operands_joined(const Context *context, ExprList parts, const char *operator_name) {
  const Expr *joined = NULL;
  LIST_EACH(part, parts) joined = joined ? CALL(context, operator_name, joined, part) : part;
  return joined;
}

const Expr *operands_balanced(const Context *context, ExprList parts, const char *operator_name) {
  while (parts.count > 1) {
    ExprList pairs = {0};
    for (int i = 0; i < parts.count; i += 2) {
      ExprList pair = exprs_range(parts, i, MIN(i + 2, parts.count));
      LIST_PUSH(context->arena, pairs, operands_joined(context, pair, operator_name));
    }
    parts = pairs;
  }
  return parts.items[0];
}

void exprs_add_distinct(Arena *arena, ExprList *set, const Expr *expr) {
  if (exprs_find(*set, expr) < 0 || !expr_is_deterministic(expr)) LIST_PUSH(arena, *set, expr);
}

ExprList exprs_distinct(Arena *arena, ExprList exprs) {
  ExprList set = {0};
  LIST_EACH(expr, exprs) exprs_add_distinct(arena, &set, expr);
  return set;
}

// Orders places in a list of literals by their values, and equal values by place.
static int by_value_then_place(const void *first, const void *second) {
  const Expr **a = *(const Expr **const *)first, **b = *(const Expr **const *)second;
  int order = value_compare((*a)->type, (*a)->value, (*b)->value);
  return order ? order : (a > b) - (a < b);
}

ExprList literals_distinct(Arena *arena, ExprList literals) {
  ExprList copy = expr_list(arena, literals.items, literals.count), distinct = {0};
  const Expr ***places = NEW_ARRAY(arena, const Expr **, copy.count);
  for (int i = 0; i < copy.count; i++) places[i] = &copy.items[i];
  qsort(places, (size_t)copy.count, sizeof *places, by_value_then_place);
  for (int i = copy.count - 1; i > 0; i--) {
    if (expr_equal(*places[i], *places[i - 1])) *places[i] = NULL;
  }
  LIST_EACH(literal, copy) {
    if (literal) LIST_PUSH(arena, distinct, literal);
  }
  return distinct;
}

ExprList exprs_without(Arena *arena, ExprList exprs, ExprList unwanted) {
  ExprList kept = {0};
  LIST_EACH(expr, exprs) {
    if (exprs_find(unwanted, expr) < 0 || !expr_is_deterministic(expr)) {
      LIST_PUSH(arena, kept, expr);
    }
  }
  return kept;
}

bool exprs_include_all(ExprList list, ExprList wanted) {
  LIST_EACH(expr, wanted) {
    if (exprs_find(list, expr) < 0) return false;
  }
  return true;
}

bool exprs_equal(ExprList a, ExprList b) {
  if (a.count != b.count) return false;
  LIST_EACH(expr, a) {
    if (expr != b.items[expr_index] && !expr_equal(expr, b.items[expr_index])) return false;
  }
  return true;
}

const Expr *condition_within(const Context *context, const Expr *condition, ExprList columns) {
  bool is_and = expr_is_call(condition, "and");
  if (!is_and && !expr_is_call(condition, "or")) {
    return expr_uses_only(condition, columns) ? condition : NULL;
  }
  const Expr *left = condition_within(context, operand(condition, 0), columns);
  const Expr *right = condition_within(context, operand(condition, 1), columns);
  if (left && right) return CALL(context, condition->function->name, left, right);
  return !is_and ? NULL : left ? left : right;
}

static bool is_field_path(const Expr *expr) {
  while (expr_is_call_among(expr, " getfield getitem ") &&
         (expr->args.count == 1 || operand(expr, 1)->kind == EXPR_LITERAL)) {
    expr = operand(expr, 0);
  }
  return expr->kind == EXPR_COLUMN;
}

static void collect_not_null(Arena *arena, const Expr *expr, ExprList *found) {
  if (is_field_path(expr)) {
    exprs_add_distinct(arena, found, expr);
  } else if (expr->kind == EXPR_CAST || has_trait(expr, TRAIT_NULL_INTOLERANT)) {
    LIST_EACH(arg, expr->args) collect_not_null(arena, arg, found);
  }
}

void condition_collect_not_null(Arena *arena, const Expr *condition, ExprList *found) {
  bool tested = expr_is_call(condition, "isnotnull");
  collect_not_null(arena, tested ? operand(condition, 0) : condition, found);
}

Value value_default(Arena *arena, const Type *type) {
  if (type->id == TYPE_NULL) return VALUE_NULL;
  if (type->layout == LAYOUT_STR) return (Value){.s = {arena_string(arena, ""), 0}};
  if (type->id != TYPE_STRUCT) return (Value){.decimal = 0};
  Value *fields = NEW_ARRAY(arena, Value, type->field_count);
  for (int i = 0; i < type->field_count; i++)
    fields[i] = value_default(arena, type->fields[i].type);
  return (Value){.items = {fields, (uint32_t)type->field_count}};
}

static void add_null_safe_key(const Context *context, ExprList *keys, const Expr *key) {
  Arena *arena = context->arena;
  const Expr *stand_in = expr_literal(arena, key->type, value_default(arena, key->type));
  LIST_PUSH(arena, *keys, CALL(context, "coalesce", key, stand_in));
  LIST_PUSH(arena, *keys, CALL(context, "isnull", key));
}

static bool belongs_to(const Expr *expr, const Plan *side, bool may_be_constant) {
  return (may_be_constant || expr_has_columns(expr)) && expr_uses_only(expr, side->output);
}

JoinKeys join_keys(Arena *arena, const Context *context, const Plan *join) {
  JoinKeys keys = {0};
  ExprList parts = conjuncts_of(arena, join->condition);
  LIST_EACH(part, parts) {
    bool null_safe = context && expr_is_call(part, "<=>");
    int left = -1;
    for (int i = 0; i < 2 && (null_safe || expr_is_call(part, "=")); i++) {
      if (belongs_to(operand(part, i), plan_child(join), null_safe) &&
          belongs_to(operand(part, 1 - i), plan_right(join), null_safe)) {
        left = i;
      }
    }
    if (left < 0) {
      LIST_PUSH(arena, keys.rest, part);
    } else if (null_safe) {
      add_null_safe_key(context, &keys.left, operand(part, left));
      add_null_safe_key(context, &keys.right, operand(part, 1 - left));
    } else {
      LIST_PUSH(arena, keys.left, operand(part, left));
      LIST_PUSH(arena, keys.right, operand(part, 1 - left));
    }
  }
  return keys;
}

const Expr *aggregate_unfiltered(Arena *arena, const Expr *call) {
  Expr bare = *call;
  bare.args = exprs_range(call->args, 0, call->args.count - call->aggregate.filtered);
  bare.aggregate.filtered = false;
  return expr_new(arena, bare);
}

bool widens_exactly(const Type *from, const Type *to) {
  static const int INTEGER_DIGITS[] = {
      [TYPE_BYTE] = 3, [TYPE_SHORT] = 5, [TYPE_INT] = 10, [TYPE_LONG] = 20};
  if (!type_is_numeric(from) || !type_is_numeric(to) || to->id < from->id) return false;
  if (to->id == TYPE_FLOAT) return from->id <= TYPE_SHORT;
  if (to->id == TYPE_DOUBLE) return from->id <= TYPE_INT || type_is_floating(from);
  if (to->id != TYPE_DECIMAL) return true;
  int whole_digits = to->precision - to->scale;
  if (from->id != TYPE_DECIMAL) return whole_digits >= INTEGER_DIGITS[from->id];
  return whole_digits >= from->precision - from->scale && to->scale >= from->scale;
}

const Expr *key_normalized(const Context *context, const Expr *key) {
  if (!type_is_floating(key->type) || expr_is_call(key, "knownfloatingpointnormalized")) return key;
  return CALL(context, "knownfloatingpointnormalized", CALL(context, "normalizenanandzero", key));
}
