// Arithmetic on dates, timestamps and intervals. Spark turns each operator into one of several
// functions by its operands' types; their names here cannot be written in SQL.
#include <math.h>

#include "convert/calendar.h"
#include "functions/arithmetic.h"
#include "functions/cast.h"
#include "functions/coercion.h"
#include "functions/conditions.h"
#include "functions/functions.h"
#include "functions/signature.h"

// Overflow here is an error even with ANSI mode off.
static bool fail_interval_overflow(Call *call, Value *out) {
  if (call->expr->flags & CALL_TRY) return give_null(out);
  if (!type_is_interval(call->expr->type)) {
    return error_raise(call->error, CONDITION("ArithmeticException", NULL, NULL), "long overflow");
  }
  return error_raise(call->error,
                     ERR_ARITHMETIC("INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION", "22015"),
                     "Integer overflow while operating with intervals. Try devising appropriate "
                     "values for the interval parameters.");
}

static bool give_exact(Call *call, Int128 amount, Value *out) {
  out->i = type_wrap(call->expr->type, (int64_t)amount);
  return out->i == amount || fail_interval_overflow(call, out);
}

static bool add_interval(Call *call, const Value *args, Value *out) {
  if (call_type(call, 1)->id == TYPE_DAY_TIME || type_is_interval(call->expr->type)) {
    return give_exact(call, (Int128)args[0].i + args[1].i, out);
  }
  if (call->expr->type->id != TYPE_DATE) {
    return timestamp_add_months(args[0].i, args[1].i, &out->i) || fail_interval_overflow(call, out);
  }
  int32_t days;
  if (!date_add_months((int32_t)args[0].i, args[1].i, &days))
    return fail_interval_overflow(call, out);
  out->i = days;
  return true;
}

static bool difference(Call *call, const Value *args, Value *out) {
  int64_t unit = call_type(call, 0)->id == TYPE_DATE ? MICROS_PER_DAY : 1;
  return give_exact(call, ((Int128)args[0].i - args[1].i) * unit, out);
}

static bool scale_interval(Call *call, const Value *args, bool divide, Value *out) {
  const Type *by = call_type(call, 1);
  Decimal amount = {args[0].i, 0},
          factor = {by->id == TYPE_DECIMAL ? args[1].decimal : args[1].i, by->scale};
  if (divide && (type_is_floating(by) ? args[1].d == 0 : factor.unscaled == 0)) {
    if (call->expr->flags & CALL_TRY) return give_null(out);
    return error_raise(
        call->error, ERR_ARITHMETIC("INTERVAL_DIVIDED_BY_ZERO", "22012"),
        "Division by zero. Use `try_divide` to tolerate divisor being 0 and return NULL instead.");
  }
  if (type_is_floating(by)) {
    double scaled = round(divide ? (double)args[0].i / args[1].d : (double)args[0].i * args[1].d);
    return fabs(scaled) < 0x1p63 ? give_exact(call, (int64_t)scaled, out)
                                 : fail_interval_overflow(call, out);
  }
  Int128 scaled;
  if (!(divide ? decimal_divide : decimal_multiply)(amount, factor, 0, &scaled))
    return fail_interval_overflow(call, out);
  return give_exact(call, scaled, out);
}

static bool multiply_interval(Call *call, const Value *args, Value *out) {
  return scale_interval(call, args, false, out);
}
static bool divide_interval(Call *call, const Value *args, Value *out) {
  return scale_interval(call, args, true, out);
}

MAP_BODY(interval_days, int64_t, int32_t, x / MICROS_PER_DAY)

static bool bind_scaled(const Context *, Expr *call, Error *) {
  call->type = type_of(arg_type(call, 0)->id);
  return true;
}

static bool bind_difference(const Context *context, Expr *call, Error *error) {
  TRY(coerce_operands(context, call, OPERATOR_COMPARISON, error));
  const Type *type = arg_type(call, 0);
  if (type->id == TYPE_DATE) call->type = type_interval(context->arena, UNIT_DAY, UNIT_DAY);
  if (type_is_interval(type)) call->type = type;
  return true;
}

static bool replace_subtraction(const Context *context, const Expr *call, const Expr **out,
                                Error *error) {
  const Expr *negated = BUILD("unary-", call->args.items[1]);
  return (*out = call_build(context, "time + interval", call->flags,
                            EXPRS(context->arena, call->args.items[0], negated), error));
}

// A date or timestamp, perhaps written as a string, plus or minus an interval.
static bool bind_shift(const Context *context, Expr *call, const Expr *start, const Expr *interval,
                       Error *error) {
  Arena *arena = context->arena;
  bool subtract = call->name[0] == '-', day_time = interval->type->id == TYPE_DAY_TIME;
  const Type *type = start->type;
  if (type->id == TYPE_DATE && day_time && interval->type->last_unit == UNIT_DAY) {
    const Expr *days = BUILD("extractansiintervaldays", interval);
    return call_become(context, call, "date_add",
                       EXPRS(arena, start, subtract ? BUILD("unary-", days) : days), error);
  }
  if (!type_is_datetime(type) &&
      !(day_time && (type->id == TYPE_STRING || type->id == TYPE_NULL))) {
    return coerce_operands(context, call, OPERATOR_ARITHMETIC, error);
  }
  if (day_time && type->id != TYPE_TIMESTAMP_NTZ)
    start = cast_implicit(context, start, type_of(TYPE_TIMESTAMP));
  TRY(call_become(context, call, subtract ? "time - interval" : "time + interval",
                  EXPRS(arena, start, interval), error));
  if (type->id == TYPE_STRING) *call = *cast_implicit(context, expr_new(arena, *call), type);
  return true;
}

static const Expr *null_as_interval(const Context *context, const Expr *operand) {
  return operand->type->id == TYPE_NULL ? cast_implicit(context, operand, type_of(TYPE_DAY_TIME))
                                        : operand;
}

static bool bind_sum(const Context *context, Expr *call, Error *error) {
  const Expr *a = call->args.items[0], *b = call->args.items[1];
  if (type_is_datetime(a->type)) b = null_as_interval(context, b);
  if (type_is_datetime(b->type)) a = null_as_interval(context, a);
  bool alike = a->type->id == b->type->id || a->type->id == TYPE_NULL || b->type->id == TYPE_NULL;
  if (alike && !type_is_datetime(a->type)) {
    TRY(coerce_operands(context, call, OPERATOR_COMPARISON, error));
    return call_become(context, call, "interval + interval", call->args, error);
  }
  if (type_is_interval(b->type)) return bind_shift(context, call, a, b, error);
  if (type_is_interval(a->type)) return bind_shift(context, call, b, a, error);
  if (a->type->id == TYPE_DATE) return call_become(context, call, "date_add", call->args, error);
  if (b->type->id == TYPE_DATE)
    return call_become(context, call, "date_add", EXPRS(context->arena, b, a), error);
  return fail_operand_type(context, call, ADDABLE_TYPES, error);
}

static bool bind_subtraction(const Context *context, Expr *call, Error *error) {
  const Type *a = arg_type(call, 0), *b = arg_type(call, 1);
  if (type_is_interval(b) && a->id != b->id && a->id != TYPE_NULL) {
    return bind_shift(context, call, call->args.items[0], call->args.items[1], error);
  }
  if (a->id == TYPE_DATE && type_is_numeric(b))
    return call_become(context, call, "date_sub", call->args, error);
  if (type_is_numeric(a) || type_is_numeric(b))
    return fail_argument_type(context, call, type_is_numeric(b),
                              "\"(TIMESTAMP OR TIMESTAMP WITHOUT TIME ZONE)\"", error);
  return call_become(context, call, "time - time", call->args, error);
}

bool bind_temporal_arithmetic(const Context *context, Expr *call, Error *error) {
  const Expr *a = call->args.items[0], *b = call->args.items[1];
  char op = call->name[0];
  bool optional = call->flags & CALL_TRY;
  if (op == '+') {
    TRY(bind_sum(context, call, error));
  } else if (op == '-') {
    TRY(bind_subtraction(context, call, error));
  } else if (type_is_interval(a->type)) {
    TRY(call_become(context, call, op == '*' ? "interval * number" : "interval / number",
                    call->args, error));
  } else if (op == '*' && type_is_interval(b->type)) {
    TRY(call_become(context, call, "interval * number", EXPRS(context->arena, b, a), error));
  } else {
    TRY(coerce_operands(context, call, OPERATOR_ARITHMETIC, error));
  }
  call->nullable |= optional;
  return call->type || fail_operand_type(context, call, "\"NUMERIC\"", error);
}

#define PRINTS(pattern) .plan = pattern, .sql = pattern
#define SCALED "day_time|year_month, numeric"

// clang-format off
FUNCTION_TABLE(interval_functions,
  STRICT("time + interval", "any, any -> $1", .row = add_interval, PRINTS("$1 + $2")),
  STRICT("time - interval", "any, any", .replace = replace_subtraction, PRINTS("$1 - $2")),
  STRICT("interval + interval", "any, any -> $1", .row = add_interval, PRINTS("($1 + $2)")),
  STRICT("time - time", "any, any -> day_time", .refine = bind_difference, .row = difference,
         PRINTS("($1 - $2)")),
  STRICT("interval * number", SCALED, .refine = bind_scaled, .row = multiply_interval,
         PRINTS("($1 * $2)")),
  STRICT("interval / number", SCALED, .refine = bind_scaled, .row = divide_interval,
         PRINTS("($1 / $2)")),
  STRICT("extractansiintervaldays", "day_time -> int", .batch = interval_days),
);
