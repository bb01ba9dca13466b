// Functions of real numbers.
#include <math.h>

#include "functions/cast.h"
#include "functions/conditions.h"
#include "functions/functions.h"
#include "functions/java_math.h"
#include "functions/signature.h"
#include "plan/expr_print.h"

#define REAL_BODY(name, result) MAP_BODY(name##_body, double, double, result)

// Spark spells out the inverse hyperbolic functions, and their last digits follow from that.
static double inverse_sinh(double x) {
  return x == -INFINITY ? x : strict_log(x + sqrt(x * x + 1));
}

REAL_BODY(sqrt, sqrt(x))
REAL_BODY(cbrt, strict_cbrt(x))
REAL_BODY(exp, strict_exp(x))
REAL_BODY(expm1, expm1(x))
REAL_BODY(sin, java_sin(x))
REAL_BODY(cos, java_cos(x))
REAL_BODY(tan, java_tan(x))
REAL_BODY(cot, 1 / java_tan(x))
REAL_BODY(sec, 1 / java_cos(x))
REAL_BODY(csc, 1 / java_sin(x))
REAL_BODY(asin, asin(x))
REAL_BODY(acos, acos(x))
REAL_BODY(atan, atan(x))
REAL_BODY(sinh, strict_sinh(x))
REAL_BODY(cosh, strict_cosh(x))
REAL_BODY(tanh, strict_tanh(x))
REAL_BODY(asinh, inverse_sinh(x))
REAL_BODY(acosh, strict_log(x + sqrt(x * x - 1)))
REAL_BODY(atanh, 0.5 * (log1p(x) - log1p(-x)))
REAL_BODY(degrees, x * (180 / M_PI))
REAL_BODY(radians, x *(M_PI / 180))
REAL_BODY(rint, rint(x))
REAL_BODY(signum, x > 0 ? 1 : x < 0 ? -1 : x)

// A logarithm outside its domain is null.
#define LOG_BODY(name, floor, result)                              \
  static bool name##_body(Call *, const Value *args, Value *out) { \
    double x = args[0].d;                                          \
    out->d = (result);                                             \
    out->null = x <= (floor);                                      \
    return true;                                                   \
  }

LOG_BODY(ln, 0, strict_log(x))
LOG_BODY(log2, 0, strict_log(x) / M_LN2)
LOG_BODY(log10, 0, strict_log10(x))
LOG_BODY(log1p, -1, log1p(x))

static bool logarithm(Call *, const Value *args, Value *out) {
  out->d = strict_log(args[1].d) / strict_log(args[0].d);
  out->null = args[0].d <= 0 || args[1].d <= 0;
  return true;
}

static bool bind_log(const Context *context, Expr *call, Error *error) {
  if (call->args.count == 1)
    call->args = EXPRS(context->arena, call_build(context, "e", 0, (ExprList){0}, error),
                       call->args.items[0]);
  return true;
}

#define BINARY_BODY(name, result)                           \
  static bool name(Call *, const Value *args, Value *out) { \
    double x = args[0].d, y = args[1].d;                    \
    out->d = (result);                                      \
    return true;                                            \
  }

BINARY_BODY(power, strict_pow(x, y))
BINARY_BODY(angle, atan2(x + 0.0, y + 0.0))
BINARY_BODY(hypotenuse, strict_hypot(x, y))

static bool constant(Call *call, const Value *, Value *out) {
  out->d = call->expr->function->name[0] == 'e' ? M_E : M_PI;
  return true;
}

static bool factorial(Call *, const Value *args, Value *out) {
  if (args[0].i < 0 || args[0].i > 20) return give_null(out);
  out->i = 1;
  for (int64_t n = 2; n <= args[0].i; n++) out->i *= n;
  return true;
}

static bool width_bucket(Call *, const Value *args, Value *out) {
  double value = args[0].d, from = args[1].d, to = args[2].d;
  int64_t buckets = args[3].i;
  if (buckets <= 0 || buckets == INT64_MAX || isnan(value) || from == to || !isfinite(from) ||
      !isfinite(to)) {
    return give_null(out);
  }
  if (from < to ? value < from : value > from) return true;
  bool beyond = from < to ? value >= to : value <= to;
  out->i = 1 + (beyond ? buckets : double_to_long((double)buckets * (value - from) / (to - from)));
  return true;
}

#define REAL(name, printed, ...) \
  STRICT(#name, "double -> double?", .batch = name##_body, .shown = printed, __VA_ARGS__)
#define LOG(name, printed) STRICT(#name, "double -> double?", .row = name##_body, .shown = printed)

// clang-format off
FUNCTION_TABLE(math_functions,
  REAL(sqrt, "SQRT", ), REAL(cbrt, "CBRT", ), REAL(exp, "EXP", ), REAL(expm1, "EXPM1", ),
  REAL(sin, "SIN", ), REAL(cos, "COS", ), REAL(tan, "TAN", ),
  REAL(cot, "COT", ), REAL(sec, "SEC", ), REAL(csc, "CSC", ),
  REAL(asin, "ASIN", ), REAL(acos, "ACOS", ), REAL(atan, "ATAN", ),
  REAL(sinh, "SINH", ), REAL(cosh, "COSH", ), REAL(tanh, "TANH", ),
  REAL(asinh, "ASINH", ), REAL(acosh, "ACOSH", ), REAL(atanh, "ATANH", ),
  REAL(degrees, "DEGREES", ), REAL(radians, "RADIANS", ), REAL(rint, "rint", ),
  REAL(signum, "SIGNUM", .aliases = "sign"),
  LOG(ln, "ln"), LOG(log2, "LOG2"), LOG(log10, "LOG10"), LOG(log1p, "LOG1P"),
  STRICT("log", "double, double? -> double?", .shown = "LOG", .refine = bind_log, .row = logarithm),
  STRICT("power", "double, double -> double", .shown = "POWER", .aliases = "pow", .row = power),
  STRICT("atan2", "double, double -> double", .shown = "ATAN2", .row = angle),
  STRICT("hypot", "double, double -> double", .shown = "HYPOT", .row = hypotenuse),
  STRICT("e", "-> double", .shown = "E", .row = constant),
  STRICT("pi", "-> double", .shown = "PI", .row = constant),
  STRICT("factorial", "int -> bigint?", .row = factorial),
  STRICT("width_bucket", "double, double, double, bigint -> bigint?", .row = width_bucket),
);
