// Turns cast(column) > constant into column > another constant, which a scan can then test.
#include "eval/eval.h"
#include "optimizer/rules.h"

static const int64_t MICROS_PER_DAY = 86400000000;

// The column's value nearest to a constant of the wider type, and how the constant compares to it.
typedef struct {
  const Expr *literal;
  int order;
  int edge;  // 1 or -1 when it is the greatest or least value that the column can hold
} Nearest;

static const Expr *converted(Optimizer *optimizer, const Expr *literal, const Type *to) {
  Arena *arena = optimizer->arena;
  Expr model = {
      .kind = EXPR_CAST, .type = to, .args = EXPRS(arena, literal), .cast = {.mode = CAST_TRY}};
  const Expr *cast;
  Value value;
  if (!cast_bind(optimizer->context, expr_new(arena, model), &cast, optimizer->error) ||
      !eval_constant(arena, cast, &value, optimizer->error) || value.null) {
    return NULL;
  }
  return expr_literal(arena, to, value);
}

static bool compare_with(Optimizer *optimizer, const Expr *constant, Nearest *nearest) {
  const Expr *back = converted(optimizer, nearest->literal, constant->type);
  if (back) nearest->order = value_compare(constant->type, constant->value, back->value);
  return back != NULL;
}

static bool find_nearest(Optimizer *optimizer, const Expr *constant, const Type *type,
                         Nearest *nearest) {
  for (int edge = 1; edge >= -1 && type_is_integral(type); edge -= 2) {
    int64_t greatest = INT64_MAX >> (64 - 8 * layout_width(type->layout));
    Value limit = {.i = edge > 0 ? greatest : -greatest - 1};
    *nearest = (Nearest){expr_literal(optimizer->arena, type, limit), .edge = edge};
    TRY(compare_with(optimizer, constant, nearest));
    if (nearest->order * edge >= 0) return true;
  }
  *nearest = (Nearest){.literal = converted(optimizer, constant, type)};
  return nearest->literal && compare_with(optimizer, constant, nearest);
}

// `verdict` for every value, and null for null.
static const Expr *unless_null(Optimizer *optimizer, const Expr *column, bool verdict) {
  const Context *context = optimizer->context;
  return CALL(context, verdict ? "or" : "and",
              CALL(context, verdict ? "isnotnull" : "isnull", column),
              expr_null(optimizer->arena, type_of(TYPE_BOOLEAN)));
}

static const Expr *compare_to_nearest(Optimizer *optimizer, const char *name, const Expr *column,
                                      Nearest nearest) {
  const Context *context = optimizer->context;
  bool null_safe = strcmp(name, "<=>") == 0, equality = null_safe || name[0] == '=';
  if (equality && nearest.order != 0) {
    return null_safe ? expr_boolean(optimizer->arena, false)
                     : unless_null(optimizer, column, false);
  }
  if (equality) return CALL(context, name, column, nearest.literal);
  int direction = name[0] == '>' ? 1 : -1;
  bool inclusive = nearest.order ? nearest.order * direction < 0 : name[1] == '=';
  if (nearest.edge) {
    bool outward = direction == nearest.edge;
    if (outward != inclusive) return unless_null(optimizer, column, inclusive);
    const Expr *at_edge = CALL(context, "=", column, nearest.literal);
    return outward ? at_edge : CALL(context, "not", at_edge);
  }
  name = direction > 0 ? (inclusive ? ">=" : ">") : (inclusive ? "<=" : "<");
  return CALL(context, name, column, nearest.literal);
}

// A timestamp falls on a date when it is within that day.
static const Expr *compare_to_day(Optimizer *optimizer, const char *name, const Expr *instant,
                                  int64_t day) {
  const Context *context = optimizer->context;
  Arena *arena = optimizer->arena;
  const Expr *start = expr_literal(arena, instant->type, (Value){.i = day * MICROS_PER_DAY});
  const Expr *end = expr_literal(arena, instant->type, (Value){.i = (day + 1) * MICROS_PER_DAY});
  if (name[0] == '=') {
    return CALL(context, "and", CALL(context, ">=", instant, start),
                CALL(context, "<", instant, end));
  }
  bool inclusive = name[1] == '=';
  if (name[0] == '>') return CALL(context, ">=", instant, inclusive ? start : end);
  return CALL(context, "<", instant, inclusive ? end : start);
}

static bool is_timestamp(const Type *type) {
  return type->id == TYPE_TIMESTAMP || type->id == TYPE_TIMESTAMP_NTZ;
}

// NULL when the cast must stay.
static const Expr *unwrap(Optimizer *optimizer, const char *name, const Expr *cast,
                          const Expr *constant) {
  const Expr *column = operand(cast, 0);
  if (expr_is_foldable(column) || !expr_is_deterministic(column)) return NULL;
  if (is_timestamp(column->type) && cast->type->id == TYPE_DATE) {
    bool fits = constant->value.i > -100000000 && constant->value.i < 100000000;
    if (!fits || strcmp(name, "<=>") == 0) return NULL;
    return compare_to_day(optimizer, name, column, constant->value.i);
  }
  Nearest nearest;
  bool widens = widens_exactly(column->type, cast->type) ||
                (column->type->id == TYPE_DATE && is_timestamp(cast->type));
  if (!widens || !find_nearest(optimizer, constant, column->type, &nearest)) return NULL;
  return compare_to_nearest(optimizer, name, column, nearest);
}

// Keeps the items that the column could equal.
static const Expr *unwrap_in(Optimizer *optimizer, const Expr *expr) {
  const Expr *cast = operand(expr, 0), *column = operand(cast, 0);
  if (expr_is_foldable(column) || !widens_exactly(column->type, cast->type)) return expr;
  ExprList args = EXPRS(optimizer->arena, column), values = {0};
  for (int i = 1; i < expr->args.count; i++) {
    const Expr *item = operand(expr, i);
    Nearest nearest = {.literal = expr_null(optimizer->arena, column->type)};
    if (item->kind != EXPR_LITERAL) return expr;
    if (!item->value.null && !find_nearest(optimizer, item, column->type, &nearest)) return expr;
    ExprList *group = item->value.null ? &args : &values;
    if (nearest.order == 0) LIST_PUSH(optimizer->arena, *group, nearest.literal);
  }
  args = exprs_concat(optimizer->arena, args, values);
  if (args.count == 1) return unless_null(optimizer, column, false);
  return function_must_call(optimizer->context, expr->function->name, args);
}

const Expr *unwrap_casts(Optimizer *optimizer, const Expr *expr) {
  if (expr->kind != EXPR_CALL || expr->args.count < 2) return expr;
  const Expr *left = operand(expr, 0), *right = operand(expr, 1), *unwrapped = NULL;
  if (left->kind != EXPR_CAST && right->kind != EXPR_CAST) return expr;
  if (left->kind == EXPR_CAST && expr_is_call_among(expr, " in inset ")) {
    return unwrap_in(optimizer, expr);
  }
  if (!is_comparison(expr)) return expr;
  if (is_value_literal(right)) {
    unwrapped = unwrap(optimizer, expr->function->name, left, right);
  } else if (is_value_literal(left)) {
    unwrapped = unwrap(optimizer, comparison_mirrored(expr->function->name), right, left);
    if (unwrapped && is_comparison(unwrapped)) {
      unwrapped = CALL(optimizer->context, comparison_mirrored(unwrapped->function->name),
                       operand(unwrapped, 1), operand(unwrapped, 0));
    }
  }
  return unwrapped ? unwrapped : expr;
}
