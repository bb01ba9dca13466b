// round, bround, floor and ceil, and the steps between decimals and their unscaled values.
#include <math.h>

#include "functions/arithmetic.h"
#include "functions/cast.h"
#include "functions/coercion.h"
#include "functions/conditions.h"
#include "functions/functions.h"
#include "functions/signature.h"

static Rounding rounding_of(const Expr *call) {
  switch (call->function->name[0]) {
    case 'r': return ROUND_HALF_UP;
    case 'b': return ROUND_HALF_EVEN;
    case 'f': return ROUND_FLOOR;
    default: return ROUND_CEILING;
  }
}

// No double has a digit further than this from the point.
static int limit_places(int64_t places) { return (int)MAX(MIN(places, 400), -400); }

static bool bind_round(const Context *context, Expr *call, Error *error) {
  const Type *type = call->type = arg_type(call, 0);
  call->nullable = true;
  if (type->id != TYPE_DECIMAL) return true;
  Value given;
  TRY(call_constant(context, call, 1, &given, error));
  int places = given.null ? 0 : limit_places(given.i);
  int whole = MAX(type->precision - type->scale, -places) + 1,
      scale = MAX(MIN(type->scale, places), 0);
  call->type = type_decimal(context->arena, MIN(whole + scale, DECIMAL_MAX_PRECISION), scale);
  return true;
}

static bool round_row(Call *call, const Value *args, Value *out) {
  const Type *type = call_type(call, 0);
  int places = call->count > 1 ? limit_places(args[1].i) : 0;
  Rounding rounding = rounding_of(call->expr);
  if (type->id == TYPE_DECIMAL) {
    return give_decimal(call,
                        decimal_round((Decimal){args[0].decimal, type->scale}, places, rounding),
                        call->expr->type, out);
  }
  if (type_is_floating(type)) {
    out->d = args[0].d;
    if (!isfinite(out->d)) return true;
    Decimal rounded = decimal_round(decimal_from_double(out->d), places, rounding);
    out->d = type->id == TYPE_FLOAT ? decimal_to_float(rounded) : decimal_to_double(rounded);
    return true;
  }
  Int128 whole = 0;
  decimal_rescale(decimal_round((Decimal){args[0].i, 0}, places, rounding), 0, rounding, &whole);
  out->i = type_wrap(type, (int64_t)whole);
  return out->i == whole || !call->ansi || fail_arithmetic_overflow(call, "Overflow", NULL);
}

// Spark rounds a double's printed digits. Away from a tie, scaling it gives the same.
static bool round_batch(Call *call, const Vector *args, int rows, Vector *out) {
  Value places = vector_get(&args[1], 0);
  if (out->type->id != TYPE_DOUBLE || places.null || places.i < 0 || places.i > 15) {
    return call_each_row(call, round_row, args, rows, out);
  }
  const double *restrict from = args[0].data,
                         factor = (double)(int64_t)decimal_power((int)places.i);
  double *restrict to = out->data;
  uint8_t *restrict unsure = RAW_ARRAY(call->arena, uint8_t, rows);
  for (int row = 0; row < rows; row++) {
    double scaled = from[row] * factor, whole = rint(scaled);
    unsure[row] = !((fabs(scaled - whole) < 0.499) & (fabs(scaled) < 0x1p40));
    to[row] = whole / factor + 0.0;
  }
  for (const uint8_t *at = unsure; (at = memchr(at, 1, (size_t)(unsure + rows - at))); at++) {
    Value operands[] = {{.d = from[at - unsure]}, places}, result;
    TRY(round_row(call, operands, &result));
    to[at - unsure] = result.d;
  }
  return true;
}

// With a number of places, floor and ceil work on decimals and print in lower case.
static bool bind_whole(const Context *context, Expr *call, Error *error) {
  Arena *arena = context->arena;
  if (call->args.count == 2) {
    if (strcmp(call->name, "ceiling") != 0) call->name = call->function->name;
    TRY(signature_apply(context, "decimal, int^!", call, error));
    return bind_round(context, call, error);
  }
  TRY(signature_apply(context, "double|decimal|bigint -> bigint?", call, error));
  const Type *type = arg_type(call, 0);
  if (type->id != TYPE_DECIMAL) return true;
  call->type =
      type->scale
          ? type_decimal(arena, MIN(type->precision - type->scale + 1, DECIMAL_MAX_PRECISION), 0)
          : type;
  return true;
}

MAP_BODY(floor_doubles, double, int64_t, double_to_long(floor(x)))
MAP_BODY(ceil_doubles, double, int64_t, double_to_long(ceil(x)))

static bool whole_batch(Call *call, const Vector *args, int rows, Vector *out) {
  if (args[0].type->id != TYPE_DOUBLE) return call_each_row(call, round_row, args, rows, out);
  return (rounding_of(call->expr) == ROUND_FLOOR ? floor_doubles : ceil_doubles)(call, args, rows,
                                                                                 out);
}

MAP_BODY(unscaled_value, Int128, int64_t, x)

static bool bind_make_decimal(const Context *context, Expr *call, Error *error) {
  Value precision, scale;
  TRY(call_constant(context, call, 1, &precision, error) &&
      call_constant(context, call, 2, &scale, error));
  if (scale.i < 0 || scale.i > precision.i || precision.i > DECIMAL_MAX_PRECISION) {
    return error_unsupported(error, "a decimal of this precision and scale");
  }
  call->type = type_decimal(context->arena, (int)precision.i, (int)scale.i);
  call->nullable |= !(call->flags & CALL_ANSI);
  return true;
}

static bool make_decimal(Call *call, const Value *args, Value *out) {
  return give_decimal(call, (Decimal){args[0].i, call->expr->type->scale}, call->expr->type, out);
}

// clang-format off
FUNCTION_TABLE(rounding_functions,
  LENIENT("round", "numeric, int!=0", .refine = bind_round, .batch = round_batch,
          .skips_nulls = true),
  LENIENT("bround", "numeric, int!=0", .refine = bind_round, .batch = round_batch,
          .skips_nulls = true),
  STRICT("floor", "any, any?", .shown = "FLOOR", .refine = bind_whole, .batch = whole_batch),
  STRICT("ceil", "any, any?", .shown = "CEIL", .aliases = "ceiling", .refine = bind_whole,
         .batch = whole_batch),
  STRICT("unscaledvalue", "decimal -> bigint", .shown = "UnscaledValue", .batch = unscaled_value),
  STRICT("makedecimal", "bigint, int!, int!", .refine = bind_make_decimal, .row = make_decimal,
         .plan = "MakeDecimal($1,$2,$3)"),
);
