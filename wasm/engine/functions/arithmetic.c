// The arithmetic operators on numbers. Each has a loop for the usual batch, in which nothing
// overflows and no divisor is zero, and a row body that deals with the rest.
#include "functions/arithmetic.h"

#include <math.h>

#include "convert/calendar.h"
#include "functions/cast.h"
#include "functions/coercion.h"
#include "functions/conditions.h"
#include "functions/signature.h"
#include "plan/expr_print.h"

// The first letter of the function's name tells the operators apart.
typedef enum {
  ADD = '+',
  SUBTRACT = '-',
  MULTIPLY = '*',
  DIVIDE = '/',
  REMAINDER = '%',
  PMOD = 'p',
  QUOTIENT = 'd'
} Operator;

static Operator operator_of(const Expr *call) { return (Operator)call->function->name[0]; }

static bool divides(Operator op) { return op != ADD && op != SUBTRACT && op != MULTIPLY; }

static const Type *decimal_result(Arena *arena, Operator op, const Type *a, const Type *b) {
  int a_whole = a->precision - a->scale, b_whole = b->precision - b->scale;
  int scale = MAX(a->scale, b->scale), whole = MIN(a_whole, b_whole);
  if (op == ADD || op == SUBTRACT) whole = MAX(a_whole, b_whole) + 1;
  if (op == MULTIPLY) {
    scale = a->scale + b->scale;
    whole = a_whole + b_whole + 1;
  } else if (op == DIVIDE) {
    scale = MAX(6, a->scale + b->precision + 1);
    whole = a_whole + b->scale;
  }
  // Past 38 digits the fraction gives way, down to six places.
  scale = MIN(scale, MAX(DECIMAL_MAX_PRECISION - whole, 6));
  return type_decimal(arena, MIN(whole + scale, DECIMAL_MAX_PRECISION), scale);
}

static bool is_temporal(const Type *type) {
  return type_is_datetime(type) || type_is_interval(type);
}

static void cast_both(const Context *context, Expr *call, TypeId id) {
  for (int i = 0; i < 2; i++) call_cast_arg(context, call, i, type_of(id));
}

static bool is_plain_number(const Type *type) {
  return type->id == TYPE_NULL || (type_is_numeric(type) && type->id != TYPE_DECIMAL);
}

static bool bind_arithmetic(const Context *context, Expr *call, Error *error) {
  Operator op = operator_of(call);
  const Type *a = arg_type(call, 0), *b = arg_type(call, 1);
  if ((is_temporal(a) || is_temporal(b)) && (!divides(op) || op == DIVIDE)) {
    return bind_temporal_arithmetic(context, call, error);
  }
  if (op == DIVIDE && is_plain_number(a) && is_plain_number(b))
    cast_both(context, call, TYPE_DOUBLE);
  if (op == QUOTIENT && type_is_integral(a) && type_is_integral(b))
    cast_both(context, call, TYPE_LONG);
  TRY(coerce_operands(context, call, OPERATOR_ARITHMETIC, error));
  if (arg_type(call, 0)->id == TYPE_NULL || (op == DIVIDE && is_plain_number(arg_type(call, 0)))) {
    cast_both(context, call, op == QUOTIENT ? TYPE_LONG : TYPE_DOUBLE);
  }
  const Type *type = call->type = arg_type(call, 0);
  if (op == QUOTIENT) {
    if (type_is_integral(type)) cast_both(context, call, TYPE_LONG);
    if (!type_is_integral(type) && type->id != TYPE_DECIMAL && !type_is_interval(type)) {
      return fail_operand_type(
          context, call,
          "(\"BIGINT\" or \"DECIMAL\" or \"INTERVAL YEAR TO MONTH\" or \"INTERVAL DAY TO SECOND\")",
          error);
    }
    call->type = type_of(TYPE_LONG);
  } else if (!type_is_numeric(type)) {
    return fail_operand_type(context, call,
                             op == DIVIDE                  ? "(\"DOUBLE\" or \"DECIMAL\")"
                             : op == ADD || op == SUBTRACT ? ADDABLE_TYPES
                                                           : "\"NUMERIC\"",
                             error);
  } else if (type->id == TYPE_DECIMAL) {
    call->type = decimal_result(context->arena, op, type, arg_type(call, 1));
  }
  call->nullable |= divides(op) || call->flags & CALL_TRY ||
                    (type->id == TYPE_DECIMAL && !(call->flags & CALL_ANSI));
  return true;
}

bool fail_arithmetic_overflow(Call *call, const char *what, const char *alternative) {
  const char *advice =
      alternative
          ? arena_printf(call->arena, " Use '%s' to tolerate overflow and return NULL instead.",
                         alternative)
          : "";
  return error_raise(call->error, ERR_ARITHMETIC_OVERFLOW, "%s.%s " ANSI_ADVICE, what, advice);
}

static bool fail_zero_divisor(Call *call, Operator op, Value *out) {
  if (!call->ansi) return give_null(out);
  if (op == DIVIDE || op == QUOTIENT) {
    return error_raise(call->error, ERR_DIVIDE_BY_ZERO,
                       "Division by zero. Use `try_divide` to tolerate divisor being 0 and return "
                       "NULL instead. " ANSI_ADVICE);
  }
  return error_raise(call->error, ERR_REMAINDER_BY_ZERO,
                     "Remainder by zero. Use `try_mod` to tolerate divisor being 0 and return NULL "
                     "instead. " ANSI_ADVICE);
}

static bool fail_integer_overflow(Call *call, Operator op, const Value *args) {
  const Type *type = call->expr->type;
  const char *alternative = op == ADD        ? "try_add"
                            : op == SUBTRACT ? "try_subtract"
                                             : "try_multiply";
  if (op == QUOTIENT)
    return fail_arithmetic_overflow(call, "Overflow in integral divide", "try_divide");
  if (type->id >= TYPE_INT) {
    return fail_arithmetic_overflow(
        call, type->id == TYPE_INT ? "integer overflow" : "long overflow", alternative);
  }
  return error_raise(
      call->error, ERR_BINARY_ARITHMETIC_OVERFLOW,
      "%dS %c %dS caused overflow. Use `%s` to ignore overflow problem and return NULL.",
      (int)args[0].i, op, (int)args[1].i, alternative);
}

static bool integer_row(Call *call, Operator op, const Value *args, Value *out) {
  Int128 a = args[0].i, b = args[1].i, exact;
  if (divides(op) && b == 0) return fail_zero_divisor(call, op, out);
  switch (op) {
    case ADD: exact = a + b; break;
    case SUBTRACT: exact = a - b; break;
    case MULTIPLY: exact = a * b; break;
    case QUOTIENT: exact = a / b; break;
    default: exact = op == PMOD && a % b < 0 ? (a % b + b) % b : a % b;
  }
  out->i = type_wrap(call->expr->type, (int64_t)exact);
  if (out->i == exact) return true;
  if (call->expr->flags & CALL_TRY) return give_null(out);
  return !call->ansi || fail_integer_overflow(call, op, args);
}

static bool floating_row(Call *call, Operator op, const Value *args, Value *out) {
  double a = args[0].d, b = args[1].d;
  if (divides(op) && b == 0) return fail_zero_divisor(call, op, out);
  switch (op) {
    case ADD: out->d = a + b; break;
    case SUBTRACT: out->d = a - b; break;
    case MULTIPLY: out->d = a * b; break;
    case DIVIDE: out->d = a / b; break;
    default:
      out->d = fmod(a, b);
      if (op == PMOD && out->d < 0) {
        out->d = fmod(call->expr->type->id == TYPE_FLOAT ? (float)(out->d + b) : out->d + b, b);
      }
  }
  return true;
}

static bool decimal_pmod(Decimal a, Decimal b, int scale, Int128 *out) {
  TRY(decimal_remainder(a, b, scale, out));
  if (*out >= 0 || b.unscaled < 0) return true;
  return decimal_add((Decimal){*out, scale}, b, scale, out);
}

static bool decimal_row(Call *call, Operator op, const Value *args, Value *out) {
  Decimal a = {args[0].decimal, call_type(call, 0)->scale};
  Decimal b = {op == SUBTRACT ? -args[1].decimal : args[1].decimal, call_type(call, 1)->scale};
  if (divides(op) && b.unscaled == 0) return fail_zero_divisor(call, op, out);
  const Type *type = call->expr->type;
  Decimal result = {.scale = type->scale};
  bool fits;
  switch (op) {
    case QUOTIENT:
      if (!decimal_quotient(a, b, &result.unscaled)) return give_null(out);
      out->i = (int64_t)result.unscaled;
      return true;
    case MULTIPLY: fits = decimal_multiply(a, b, type->scale, &result.unscaled); break;
    case DIVIDE: fits = decimal_divide(a, b, type->scale, &result.unscaled); break;
    case REMAINDER: fits = decimal_remainder(a, b, type->scale, &result.unscaled); break;
    case PMOD: fits = decimal_pmod(a, b, type->scale, &result.unscaled); break;
    default: fits = decimal_add(a, b, type->scale, &result.unscaled);
  }
  if (fits) return give_decimal(call, result, type, out);
  error_raise(call->error, ERR_DECIMAL_OUT_OF_RANGE,
              " The result of %s cannot be represented as Decimal(%d, %d). " ANSI_ADVICE,
              expr_text(call->arena, call->expr, PRINT_NAME), type->precision, type->scale);
  return call_fail_or_null(call, out);
}

static bool arithmetic_row(Call *call, const Value *args, Value *out) {
  Operator op = operator_of(call->expr);
  const Type *type = call_type(call, 0);
  if (type->id == TYPE_DECIMAL) return decimal_row(call, op, args, out);
  return (type_is_floating(type) ? floating_row : integer_row)(call, op, args, out);
}

// Sets each row to `r`, worked out from the operands `a` and `b`. Returns false if `trouble`, an
// integer of type Flag, had its sign bit set for any row that is not null.
#define EACH_PAIR(In, Flag, result, trouble)                                \
  do {                                                                      \
    const In *restrict left = args[0].data, *restrict right = args[1].data; \
    const uint8_t *nulls = out->nulls;                                      \
    In *restrict to = out->data;                                            \
    Flag any = 0;                                                           \
    for (int row = 0; row < rows; row++) {                                  \
      In a = left[row], b = right[row], r = to[row] = (In)(result);         \
      (void)r;                                                              \
      any |= (Flag)(trouble);                                               \
    }                                                                       \
    if (any >= 0 || !nulls) return any >= 0;                                \
    for (int row = 0; row < rows; row++) {                                  \
      In a = left[row], b = right[row], r = to[row];                        \
      (void)a, (void)b, (void)r;                                            \
      if (!nulls[row] && (Flag)(trouble) < 0) return false;                 \
    }                                                                       \
    return true;                                                            \
  } while (0)

#define WHEN(condition) (-(int)(condition))

static bool double_loop(Operator op, const Vector *args, int rows, Vector *out) {
  switch (op) {
    case ADD: EACH_PAIR(double, int, a + b, 0);
    case SUBTRACT: EACH_PAIR(double, int, a - b, 0);
    case MULTIPLY: EACH_PAIR(double, int, a *b, 0);
    case DIVIDE: EACH_PAIR(double, int64_t, a / b, WHEN(b == 0));
    default: return false;
  }
}

// Divisors below 1 are left to the row body, which rules out both zero and overflow.
#define INTEGER_LOOP(name, Int, Unsigned, product_overflows)                                  \
  static bool name(Operator op, const Vector *args, int rows, Vector *out) {                  \
    switch (op) {                                                                             \
      case ADD: EACH_PAIR(Int, Int, (Unsigned)a + (Unsigned)b, (a ^ r) & (b ^ r));            \
      case SUBTRACT: EACH_PAIR(Int, Int, (Unsigned)a - (Unsigned)b, (a ^ b) & (a ^ r));       \
      case MULTIPLY: EACH_PAIR(Int, Int, (Unsigned)a * (Unsigned)b, WHEN(product_overflows)); \
      case QUOTIENT: EACH_PAIR(Int, Int, a / MAX(b, 1), WHEN(b < 1));                         \
      case REMAINDER: EACH_PAIR(Int, Int, a % MAX(b, 1), WHEN(b < 1));                        \
      case PMOD: EACH_PAIR(Int, Int, floor_modulo(a, MAX(b, 1)), WHEN(b < 1));                \
      default: return false;                                                                  \
    }                                                                                         \
  }

// The products are estimated in floating point, erring towards the row body.
INTEGER_LOOP(int_loop, int32_t, uint32_t, fabsf((float)a *(float)b) > 0x1.fp30f)
INTEGER_LOOP(long_loop, int64_t, uint64_t, fabs((double)a *(double)b) > 0x1.fp62)

// For operands of up to 18 digits whose result is exact, and so cannot overflow.
static bool decimal_loop(Operator op, const Vector *args, int rows, Vector *out) {
  const Type *x = args[0].type, *y = args[1].type;
  int scale = out->type->scale;
  if (divides(op) || MAX(x->precision, y->precision) > DECIMAL_LONG_PRECISION) return false;
  if (op == MULTIPLY) EACH_PAIR(Int128, int, wide_product((int64_t)a, (int64_t)b), 0);
  int64_t a_factor = (int64_t)decimal_power(scale - x->scale);
  int64_t b_factor = (int64_t)decimal_power(scale - y->scale) * (op == ADD ? 1 : -1);
  EACH_PAIR(Int128, int, wide_product((int64_t)a, a_factor) + wide_product((int64_t)b, b_factor),
            0);
}

static bool arithmetic(Call *call, const Vector *args, int rows, Vector *out) {
  Operator op = operator_of(call->expr);
  bool done = false;
  switch (args[0].type->id) {
    case TYPE_INT: done = int_loop(op, args, rows, out); break;
    case TYPE_LONG: done = long_loop(op, args, rows, out); break;
    case TYPE_DOUBLE: done = double_loop(op, args, rows, out); break;
    case TYPE_DECIMAL: done = decimal_loop(op, args, rows, out); break;
    default: break;
  }
  return done || call_each_row(call, arithmetic_row, args, rows, out);
}

static bool replace_try(const Context *context, const Expr *call, const Expr **out, Error *error) {
  const char *name = call->function->name + strlen("try_");
  const char *op = *name == 'a'     ? "+"
                   : *name == 's'   ? "-"
                   : *name == 'd'   ? "/"
                   : name[1] == 'u' ? "*"
                                    : "%";
  return (*out = call_build(context, op, CALL_TRY, call->args, error));
}

static void print_remainder(Buffer *out, const Expr *call, PrintStyle style) {
  expr_print_template(out, call->name[0] == '%' ? "($1 % $2)" : "$0($*)", call, style);
}

#define OPERATOR(name, traits, ...)                                                     \
  SCALAR(name, TRAIT_NULL_INTOLERANT | (traits), "any, any", .refine = bind_arithmetic, \
         .batch = arithmetic, __VA_ARGS__)

// clang-format off
FUNCTION_TABLE(arithmetic_functions,
  OPERATOR("+", TRAIT_COMMUTATIVE, INFIX),
  OPERATOR("-", 0, INFIX),
  OPERATOR("*", TRAIT_COMMUTATIVE, INFIX),
  OPERATOR("/", 0, .right_first = true, INFIX),
  OPERATOR("div", 0, .right_first = true, INFIX),
  OPERATOR("%", 0, .right_first = true, .aliases = "mod", .print = print_remainder),
  OPERATOR("pmod", 0, .right_first = true),
  STRICT("try_add", "any, any", .replace = replace_try),
  STRICT("try_subtract", "any, any", .replace = replace_try),
  STRICT("try_multiply", "any, any", .replace = replace_try),
  STRICT("try_divide", "any, any", .replace = replace_try),
  STRICT("try_mod", "any, any", .replace = replace_try),
);
