// Negation and absolute values, of numbers and intervals.
#include <math.h>

#include "functions/arithmetic.h"
#include "functions/coercion.h"
#include "plan/expr_print.h"

static bool positive(Call *, const Value *args, Value *out) {
  *out = args[0];
  return true;
}

static bool negative(Call *call, const Value *args, Value *out) {
  const Type *type = call->expr->type;
  if (type_is_floating(type)) {
    out->d = -args[0].d;
  } else if (type->id == TYPE_DECIMAL) {
    out->decimal = -args[0].decimal;
  } else if (args[0].i != type_lowest(type)) {
    out->i = -args[0].i;
  } else {
    static const char *const OVERFLOWS[] = {"byte overflow", "short overflow", "integer overflow",
                                            "long overflow"};
    out->i = args[0].i;
    if (call->ansi || type_is_interval(type))
      return fail_arithmetic_overflow(call, OVERFLOWS[type->layout], NULL);
  }
  return true;
}

static bool absolute_row(Call *call, const Value *args, Value *out) {
  const Type *type = call->expr->type;
  bool below = type_is_floating(type)     ? signbit(args[0].d)
               : type->id == TYPE_DECIMAL ? args[0].decimal < 0
                                          : args[0].i < 0;
  return (below ? negative : positive)(call, args, out);
}

MAP_BODY(negative_doubles, double, double, -x)
MAP_BODY(absolute_doubles, double, double, fabs(x))

// Returns false if some row holds the one number that has no negative.
#define SIGN_LOOP(name, Int, lowest)                                                    \
  static bool name(bool always, const Int *restrict from, int rows, Int *restrict to) { \
    int overflows = 0;                                                                  \
    for (int row = 0; row < rows; row++) {                                              \
      Int x = from[row];                                                                \
      overflows |= x == (lowest);                                                       \
      to[row] = (always || x < 0) && x != (lowest) ? -x : x;                            \
    }                                                                                   \
    return !overflows;                                                                  \
  }

SIGN_LOOP(int_signs, int32_t, INT32_MIN)
SIGN_LOOP(long_signs, int64_t, INT64_MIN)

static bool change_sign(Call *call, const Vector *args, int rows, Vector *out) {
  bool always = expr_is_call(call->expr, "negative");
  Layout layout = out->type->layout;
  if (layout == LAYOUT_F64)
    return (always ? negative_doubles : absolute_doubles)(call, args, rows, out);
  if (layout == LAYOUT_I32 && int_signs(always, args[0].data, rows, out->data)) return true;
  if (layout == LAYOUT_I64 && long_signs(always, args[0].data, rows, out->data)) return true;
  return call_each_row(call, always ? negative : absolute_row, args, rows, out);
}

static bool replace_positive(const Context *, const Expr *call, const Expr **out, Error *) {
  *out = call->args.items[0];
  return true;
}

// SQL's minus sign is named "unary-".
static void print_negative(Buffer *out, const Expr *call, PrintStyle style) {
  const char *sql = call->name[0] == 'u' ? "(- $1)" : "$0($1)";
  expr_print_template(out, style == PRINT_PLAN ? "-$1" : sql, call, style);
}

#define SIGNED "numeric|day_time|year_month -> $1"

// clang-format off
FUNCTION_TABLE(sign_functions,
  STRICT("negative", SIGNED, .batch = change_sign, .aliases = "unary-", .print = print_negative),
  STRICT("positive", SIGNED, .replace = replace_positive, .sql = "(+ $1)"),
  STRICT("abs", SIGNED, .batch = change_sign),
);
