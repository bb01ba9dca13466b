// Dates, timestamps and intervals to and from numbers, and the current time.
#include <math.h>
#include "plan/expr_print.h"

#include "convert/datetime_text.h"
#include "convert/decimal.h"
#include "convert/pattern.h"
#include "functions/cast.h"
#include "functions/date.h"

#define ERR_FIELD_OUT_OF_BOUNDS \
  ERR_DATETIME("DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION", "22023")

static bool fail_fields(Call *call, const char *problem, Value *out) {
  error_raise(call->error, ERR_FIELD_OUT_OF_BOUNDS, "%s. " ANSI_ADVICE, problem);
  return call_fail_or_null(call, out);
}

static CivilDate date_of(const Value *args) {
  return (CivilDate){(int32_t)args[0].i, (int32_t)args[1].i, (int32_t)args[2].i};
}

static bool make_date(Call *call, const Value *args, Value *out) {
  PatternMatch match;
  if (!pattern_check_fields(date_of(args), (CivilTime){0}, &match))
    return fail_fields(call, match.problem, out);
  out->i = match.days;
  return true;
}

// The 60th second is the start of the next minute.
static bool make_timestamp(Call *call, const Value *args, Value *out) {
  int64_t micros = (int64_t)args[5].decimal, seconds = floor_divide(micros, MICROS_PER_SECOND);
  if (seconds == 60 && micros != MICROS_PER_MINUTE) {
    error_raise(call->error, ERR_DATETIME("INVALID_FRACTION_OF_SECOND", "22023"),
                "Valid range for seconds is [0, 60] (inclusive), but the provided value is %.8g. "
                "To avoid this "
                "error, use `try_make_timestamp`, which returns NULL on error.",
                (double)micros / 1e6);
    return call_fail_or_null(call, out);
  }
  PatternMatch match;
  CivilTime time = {(int32_t)args[3].i, (int32_t)args[4].i, seconds == 60 ? 0 : (int32_t)seconds,
                    0};
  if (!pattern_check_fields(date_of(args), time, &match))
    return fail_fields(call, match.problem, out);
  match.micros_of_day += micros - time.second * MICROS_PER_SECOND;
  if (call->count == 7 && zone_parse(args[6].s, &match.zone_seconds) != DATETIME_OK) {
    return datetime_refuse_zone(args[6].s, call->error);
  }
  return pattern_match_micros(&match, call->count == 7, &out->i) ||
         date_fail_overflow(call, "long");
}

static bool bind_make_timestamp(const Context *context, Expr *call, Error *error) {
  call_cast_arg(context, call, 5, type_decimal(context->arena, 16, 6));
  return date_null_unless_ansi(context, call, error);
}

static bool replace_try(const Context *context, const Expr *call, const Expr **out, Error *error) {
  return (*out = call_build(context, call->name + strlen("try_"), CALL_TRY, call->args, error));
}

static void print_make_timestamp(Buffer *out, const Expr *call, PrintStyle style) {
  bool local = call->type && call->type->id == TYPE_TIMESTAMP_NTZ;
  date_print_with_mode(out, call, style,
                       call->args.count == 7 ? "$0($1, $2, $3, $4, $5, $6, Some($7), Some(UTC)"
                                             : "$0($*, None, Some(UTC)",
                       local ? ", TimestampNTZType" : ", TimestampType");
}

static bool give_long(Call *call, Int128 number, Value *out) {
  out->i = (int64_t)number;
  return out->i == number || date_fail_overflow(call, "long");
}

static bool timestamp_seconds(Call *call, const Value *args, Value *out) {
  const Type *type = call_type(call, 0);
  if (type_is_integral(type)) return give_long(call, (Int128)args[0].i * MICROS_PER_SECOND, out);
  if (type_is_floating(type)) {
    double micros = args[0].d * 1e6;
    if (!isfinite(args[0].d)) return give_null(out);
    out->i = double_to_long(micros);
    return true;
  }
  Decimal seconds = {args[0].decimal, type->scale};
  Int128 micros;
  if (!decimal_rescale(seconds, 6, ROUND_DOWN, &micros)) return date_fail_overflow(call, "long");
  if (decimal_compare(seconds, (Decimal){micros, 6}) == 0) return give_long(call, micros, out);
  return error_raise(call->error, ERR_ARITHMETIC(NULL, NULL), "Rounding necessary");
}

static bool bind_timestamp_seconds(const Context *, Expr *call, Error *) {
  call->nullable |= type_is_floating(arg_type(call, 0));
  return true;
}

static bool timestamp_millis(Call *call, const Value *args, Value *out) {
  return give_long(call, (Int128)args[0].i * 1000, out);
}

static bool same_number(Call *, const Value *args, Value *out) {
  out->i = args[0].i;
  return true;
}

MAP_BODY(unix_seconds, int64_t, int64_t, floor_divide(x, MICROS_PER_SECOND))
MAP_BODY(unix_millis, int64_t, int64_t, floor_divide(x, 1000))

static bool give_interval(Call *call, Int128 amount, bool fits, Value *out) {
  out->i = (int64_t)amount;
  return fits ||
         error_raise(call->error,
                     ERR_ARITHMETIC("INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION", "22015"),
                     "Integer overflow while operating with intervals.");
}

static bool make_year_month(Call *call, const Value *args, Value *out) {
  int64_t months = args[0].i * 12 + args[1].i;
  return give_interval(call, months, months == (int32_t)months, out);
}

static bool make_day_time(Call *call, const Value *args, Value *out) {
  Int128 micros =
      (Int128)(args[0].i * 1440 + args[1].i * 60 + args[2].i) * MICROS_PER_MINUTE + args[3].decimal;
  return give_interval(call, micros, micros == (int64_t)micros, out);
}

static bool bind_day_time(const Context *context, Expr *call, Error *) {
  const Type *seconds = type_decimal(context->arena, 18, 6);
  if (call->args.count == 3)
    LIST_PUSH(context->arena, call->args,
              expr_literal(context->arena, seconds, (Value){.decimal = 0}));
  call_cast_arg(context, call, 3, seconds);
  return true;
}

// The optimizer fixes the time once for a whole query.
static bool replace_now(const Context *context, const Expr *call, const Expr **out, Error *) {
  int64_t now = call->type->id == TYPE_DATE ? timestamp_days(context->now_us) : context->now_us;
  return (*out = expr_literal(context->arena, call->type, (Value){.i = now}));
}

// Between a timestamp and its microseconds, either way.
static bool bind_precise(const Context *, Expr *call, Error *) {
  call->type = type_of(arg_type(call, 0)->id == TYPE_LONG ? TYPE_TIMESTAMP : TYPE_LONG);
  return true;
}

static void print_precise(Buffer *out, const Expr *call, PrintStyle style) {
  bool to_number = call->type->id == TYPE_LONG;
  expr_print_template(
      out, to_number ? "$0($1, TimestampType, LongType)" : "$0($1, LongType, TimestampType)", call,
      style);
}

#define MAKE_TIMESTAMP(name, zone, type, other_names)                                              \
  STRICT(name, "int, int, int, int, int, numeric" zone " -> " type, .refine = bind_make_timestamp, \
         .row = make_timestamp, .print = print_make_timestamp, .aliases = other_names)

// clang-format off
FUNCTION_TABLE(date_make_functions,
  STRICT("make_date", "int, int, int -> date", .refine = date_null_unless_ansi, .row = make_date, .print = date_print_mode),
  MAKE_TIMESTAMP("make_timestamp", ", string?", "timestamp", "make_timestamp_ltz"),
  MAKE_TIMESTAMP("make_timestamp_ntz", "", "timestamp_ntz", NULL),
  LENIENT("try_make_timestamp", "any...", .replace = replace_try, .aliases = "try_make_timestamp_ltz try_make_timestamp_ntz"),
  STRICT("make_ym_interval", "int=0, int=0 -> year_month", .row = make_year_month),
  STRICT("make_dt_interval", "int=0, int=0, int=0, numeric? -> day_time", .refine = bind_day_time, .row = make_day_time),
  STRICT("timestamp_seconds", "numeric^ -> timestamp", .refine = bind_timestamp_seconds, .row = timestamp_seconds),
  STRICT("timestamp_millis", "integral^ -> timestamp", .row = timestamp_millis),
  STRICT("timestamp_micros", "integral^ -> timestamp", .row = same_number),
  STRICT("date_from_unix_date", "int -> date", .row = same_number),
  STRICT("unix_date", "date^ -> int", .row = same_number),
  STRICT("unix_seconds", "timestamp^ -> bigint", .batch = unix_seconds),
  STRICT("unix_millis", "timestamp^ -> bigint", .batch = unix_millis),
  STRICT("unix_micros", "timestamp^ -> bigint", .row = same_number),
  STRICT("precisetimestampconversion", "timestamp|bigint^", .refine = bind_precise, .row = same_number, .print = print_precise),
  LENIENT("current_date", "-> date", .replace = replace_now, .aliases = "curdate", .plan = "current_date(Some(UTC))", .sql = "current_date()"),
  LENIENT("current_timestamp", "-> timestamp", .replace = replace_now, .aliases = "now"),
  LENIENT("localtimestamp", "-> timestamp_ntz", .replace = replace_now, .plan = "localtimestamp(Some(UTC))"),
);
