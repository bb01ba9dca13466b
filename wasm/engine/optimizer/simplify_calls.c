// Replaces calls by cheaper ones that mean the same: IN, LIKE, casts, case changes and extraction.
#include "optimizer/rules.h"

enum { LONGEST_IN_LIST = 10 };

const Expr *simplify_in(Optimizer *optimizer, const Expr *expr) {
  if (!expr_is_call(expr, "in")) return expr;
  Arena *arena = optimizer->arena;
  const Expr *value = operand(expr, 0);
  ExprList items = exprs_range(expr->args, 1, expr->args.count);
  if (items.count == 0) return expr_boolean(arena, false);
  LIST_EACH(item, items) {
    if (item->kind != EXPR_LITERAL) return expr;
  }
  ExprList distinct = literals_distinct(arena, items);
  if (distinct.count == 1 && value->type->id != TYPE_STRUCT) {
    return CALL(optimizer->context, "=", value, distinct.items[0]);
  }
  if (distinct.count == items.count && distinct.count <= LONGEST_IN_LIST) return expr;
  return function_must_call(optimizer->context, distinct.count > LONGEST_IN_LIST ? "inset" : "in",
                            exprs_concat(arena, EXPRS(arena, value), distinct));
}

static const Expr *text_between(Optimizer *optimizer, Str text, uint32_t start, uint32_t end) {
  return expr_string(optimizer->arena,
                     arena_substring(optimizer->arena, text.bytes + start, end - start));
}

static const Expr *prefix_and_suffix(Optimizer *optimizer, const Expr *text, Str pattern,
                                     uint32_t gap) {
  const Context *context = optimizer->context;
  int characters = -1;
  for (uint32_t i = 0; i < pattern.length; i++) characters += (pattern.bytes[i] & 0xC0) != 0x80;
  const Expr *long_enough =
      CALL(context, ">=", CALL(context, "length", text), expr_int(optimizer->arena, characters));
  const Expr *prefix = text_between(optimizer, pattern, 0, gap);
  const Expr *suffix = text_between(optimizer, pattern, gap + 1, pattern.length);
  return CALL(context, "and", long_enough,
              CALL(context, "and", CALL(context, "startswith", text, prefix),
                   CALL(context, "endswith", text, suffix)));
}

const Expr *simplify_like(Optimizer *optimizer, const Expr *expr) {
  if (!expr_is_call(expr, "like") || expr->args.count != 2 || !is_value_literal(operand(expr, 1))) {
    return expr;
  }
  const Expr *text = operand(expr, 0);
  Str pattern = operand(expr, 1)->value.s;
  uint32_t start = 0, end = pattern.length, gap = 0, gap_count = 0;
  while (start < end && pattern.bytes[start] == '%') start++;
  while (start < end && pattern.bytes[end - 1] == '%') end--;
  for (uint32_t i = start; i < end; i++) {
    if (pattern.bytes[i] == '_' || pattern.bytes[i] == '\\' || pattern.bytes[i] == 0) return expr;
    if (pattern.bytes[i] == '%') gap = i, gap_count++;
  }
  bool open_start = start > 0, open_end = end < pattern.length;
  if (gap_count == 1 && !open_start && !open_end && expr_is_deterministic(text)) {
    return prefix_and_suffix(optimizer, text, pattern, gap);
  }
  if (gap_count > 0 || (start == end && pattern.length > 0)) return expr;
  static const char *const TESTS[2][2] = {{"=", "startswith"}, {"endswith", "contains"}};
  return CALL(optimizer->context, TESTS[open_start][open_end], text,
              text_between(optimizer, pattern, start, end));
}

static const Expr *simplify_cast(Optimizer *optimizer, const Expr *cast) {
  const Expr *inner = operand(cast, 0);
  // Types that compare equal may still differ in the names and nullability inside them.
  if (!type_is_nested(cast->type) && type_equal(inner->type, cast->type)) return inner;
  if (inner->kind == EXPR_CAST && widens_exactly(operand(inner, 0)->type, inner->type) &&
      (widens_exactly(inner->type, cast->type) ||
       (type_is_integral(inner->type) && type_is_floating(cast->type)))) {
    return cast_implicit(optimizer->context, operand(inner, 0), cast->type);
  }
  return cast;
}

static const Expr *flatten_concat(Optimizer *optimizer, const Expr *call) {
  ExprList parts = operands_of(optimizer->arena, call, "concat");
  return parts.count == call->args.count ? call : expr_with_args(optimizer->arena, call, parts);
}

// Takes an item straight from the array(...) or named_struct(...) that would hold it.
static const Expr *simplify_extraction(const Expr *call) {
  if (call->args.count != 2 || !is_value_literal(operand(call, 1))) return call;
  const Expr *whole = operand(call, 0), *key = operand(call, 1);
  if (expr_is_call(whole, "array") && type_is_integral(key->type)) {
    bool inside = key->value.i >= 0 && key->value.i < whole->args.count;
    return inside ? operand(whole, (int)key->value.i) : call;
  }
  if (!expr_is_call(whole, "named_struct") || whole->args.count != 2 * whole->type->field_count) {
    return call;
  }
  for (int i = 0; i < whole->type->field_count; i++) {
    if (str_equal(key->value.s, str_of(whole->type->fields[i].name)))
      return operand(whole, 2 * i + 1);
  }
  return call;
}

const Expr *simplify_calls(Optimizer *optimizer, const Expr *expr) {
  if (expr->kind == EXPR_CAST) return simplify_cast(optimizer, expr);
  if (expr->kind != EXPR_CALL || expr->depth < 3) return expr;
  if (expr_is_call(expr, "concat")) return flatten_concat(optimizer, expr);
  if (expr_is_call_among(expr, " getfield getitem ")) return simplify_extraction(expr);
  if (expr_is_call_among(expr, " upper lower ") &&
      expr_is_call_among(operand(expr, 0), " upper lower ")) {
    return expr_with_args(optimizer->arena, expr, operand(expr, 0)->args);
  }
  return expr;
}
