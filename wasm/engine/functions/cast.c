// Converting values from one type to another, in Spark's three modes.
#include "functions/cast.h"

#include <math.h>

#include "convert/datetime_text.h"
#include "convert/number_text.h"
#include "convert/value_text.h"
#include "functions/coercion.h"
#include "functions/conditions.h"
#include "plan/expr_print.h"

typedef struct {
  Call *call;
  CastMode mode;
  const Type *from, *to;
  Value value;
} Cast;

static const char *value_sql(const Cast *cast) {
  if (type_is_floating(cast->from) && !isfinite(cast->value.d))
    return value_text(cast->call->arena, cast->from, cast->value, TEXT_CAST);
  Buffer text = {0};
  expr_print_literal(&text, cast->from, cast->value, PRINT_SQL);
  return buffer_finish(&text, cast->call->arena);
}

static bool fail_malformed(const Cast *cast, Value *out) {
  if (cast->mode != CAST_ANSI) return give_null(out);
  Arena *arena = cast->call->arena;
  const char *exception = type_is_datetime(cast->to)  ? "DateTimeException"
                          : type_is_numeric(cast->to) ? "NumberFormatException"
                                                      : "SparkRuntimeException";
  return error_raise(cast->call->error, ERR_CAST_INVALID_INPUT(exception),
                     "The value %s of the type \"%s\" cannot be cast to \"%s\" because it is "
                     "malformed. Correct the value as per the syntax, or change its target type. "
                     "Use `try_cast` to tolerate malformed input and return NULL instead.",
                     value_sql(cast), type_sql(arena, cast->from), type_sql(arena, cast->to));
}

static bool fail_overflow(const Cast *cast, Value *out) {
  if (cast->mode == CAST_TRY) return give_null(out);
  Arena *arena = cast->call->arena;
  return error_raise(cast->call->error, ERR_CAST_OVERFLOW,
                     "The value %s of the type \"%s\" cannot be cast to \"%s\" due to an overflow. "
                     "Use `try_cast` to tolerate overflow and return NULL instead.",
                     value_sql(cast), type_sql(arena, cast->from), type_sql(arena, cast->to));
}

static bool fail_precision(Call *call, Str number, const Type *type) {
  return error_raise(
      call->error, ERR_DECIMAL_OUT_OF_RANGE,
      " " STR_FORMAT
      " cannot be represented as Decimal(%d, %d). If necessary set "
      "\"spark.sql.ansi.enabled\" to \"false\" to bypass this error, and return NULL "
      "instead.",
      STR_ARGS(number), type->precision, type->scale);
}

bool give_decimal(Call *call, Decimal number, const Type *type, Value *out) {
  if (decimal_rescale(number, type->scale, ROUND_HALF_UP, &out->decimal) &&
      decimal_fits(out->decimal, type->precision)) {
    return true;
  }
  if (!call->ansi) return give_null(out);
  call->text->length = 0;
  decimal_print(call->text, number);
  return fail_precision(call, str_of(buffer_string(call->text)), type);
}

static bool text_to_decimal(const Cast *cast, Value *out) {
  Str text = text_trim(cast->value.s);
  DecimalStatus status = decimal_parse(text, cast->to->precision, cast->to->scale, &out->decimal);
  if (status == DECIMAL_OK) return true;
  if (status == DECIMAL_MALFORMED || cast->mode != CAST_ANSI) return fail_malformed(cast, out);
  if (decimal_parse(text, DECIMAL_MAX_PRECISION, 0, &out->decimal) == DECIMAL_OK) {
    return fail_precision(cast->call, text, cast->to);
  }
  return error_raise(cast->call->error, ERR_ARITHMETIC("NUMERIC_OUT_OF_SUPPORTED_RANGE", "22003"),
                     "The value " STR_FORMAT
                     " cannot be interpreted as a numeric since it has "
                     "more than 38 digits.",
                     STR_ARGS(text));
}

static bool from_text(const Cast *cast, Value *out) {
  Str text = cast->value.s;
  const Type *to = cast->to;
  bool valid, flag = false;
  float single = 0;
  int32_t days = 0;
  switch (to->id) {
    case TYPE_BINARY: out->s = text; return true;
    case TYPE_DECIMAL: return text_to_decimal(cast, out);
    case TYPE_DOUBLE: valid = double_cast(text, &out->d); break;
    case TYPE_FLOAT:
      valid = float_cast(text, &single);
      out->d = single;
      break;
    case TYPE_BOOLEAN:
      valid = boolean_cast(text, &flag);
      out->i = flag;
      break;
    case TYPE_DATE:
      valid = date_parse(text, &days);
      out->i = days;
      break;
    case TYPE_TIMESTAMP:
    case TYPE_TIMESTAMP_NTZ: {
      DatetimeStatus status =
          (to->id == TYPE_TIMESTAMP ? timestamp_parse : timestamp_ntz_parse)(text, &out->i);
      if (status == DATETIME_NAMED_ZONE) return datetime_refuse_zone(text, cast->call->error);
      valid = status == DATETIME_OK;
      break;
    }
    case TYPE_YEAR_MONTH:
    case TYPE_DAY_TIME:
      return error_unsupported(cast->call->error, "casting a string to an interval");
    default:
      valid =
          integer_cast(text, type_lowest(to), type_highest(to), cast->mode == CAST_LEGACY, &out->i);
  }
  return valid || fail_malformed(cast, out);
}

static bool to_integer(const Cast *cast, Int128 whole, Value *out) {
  out->i = type_wrap(cast->to, (int64_t)whole);
  if (out->i == whole) return true;
  if (cast->mode != CAST_LEGACY || type_is_interval(cast->from)) return fail_overflow(cast, out);
  return cast->from->id != TYPE_TIMESTAMP || give_null(out);
}

static bool from_floating(const Cast *cast, Value *out) {
  double number = cast->value.d;
  switch (cast->to->id) {
    case TYPE_BOOLEAN: out->i = number != 0; return true;
    case TYPE_FLOAT: out->d = (float)number; return true;
    case TYPE_DOUBLE: out->d = number; return true;
    case TYPE_DECIMAL:
      if (!isfinite(number)) return give_null(out);
      return give_decimal(cast->call, decimal_from_double(number), cast->to, out);
    case TYPE_TIMESTAMP:
      if (!isfinite(number)) return fail_malformed(cast, out);
      number *= MICROS_PER_SECOND;
      break;
    default: break;
  }
  int64_t whole = double_to_long(number);
  if (cast->mode != CAST_LEGACY && !(fabs(number) <= 0x1p63)) return fail_overflow(cast, out);
  // Java narrows a double by way of int, which saturates.
  if (cast->mode == CAST_LEGACY && cast->to->layout != LAYOUT_I64)
    whole = MAX(MIN(whole, INT32_MAX), INT32_MIN);
  return to_integer(cast, whole, out);
}

// A boolean, an integer or a decimal; or a timestamp or an interval, counted in its last unit.
static Decimal exact_number(const Type *type, Value value) {
  if (type->id == TYPE_DECIMAL) return (Decimal){value.decimal, type->scale};
  if (type->id == TYPE_TIMESTAMP) return (Decimal){value.i, 6};
  if (!type_is_interval(type)) return (Decimal){value.i, 0};
  if (type->last_unit == UNIT_SECOND) return (Decimal){value.i, 6};
  return (Decimal){value.i / interval_unit_size(type->last_unit), 0};
}

static bool to_interval(const Cast *cast, Decimal number, Value *out) {
  bool seconds = cast->to->last_unit == UNIT_SECOND;
  Int128 units = 0;
  bool fits =
      decimal_rescale(number, seconds ? 6 : 0, ROUND_HALF_UP, &units) && decimal_fits(units, 19);
  if (fits && !seconds) units *= interval_unit_size(cast->to->last_unit);
  out->i = type_wrap(cast->to, (int64_t)units);
  return (fits && out->i == units) || fail_overflow(cast, out);
}

static bool from_exact(const Cast *cast, Value *out) {
  Decimal number = exact_number(cast->from, cast->value);
  Int128 whole = 0;
  switch (cast->to->id) {
    case TYPE_BOOLEAN: out->i = number.unscaled != 0; return true;
    case TYPE_DECIMAL: return give_decimal(cast->call, number, cast->to, out);
    case TYPE_DOUBLE: out->d = decimal_to_double(number); return true;
    case TYPE_FLOAT: out->d = decimal_to_float(number); return true;
    case TYPE_YEAR_MONTH:
    case TYPE_DAY_TIME: return to_interval(cast, number, out);
    case TYPE_TIMESTAMP:
      decimal_rescale(number, cast->from->id == TYPE_BOOLEAN ? 0 : 6, ROUND_DOWN, &whole);
      out->i =
          (int64_t)(cast->from->id == TYPE_DECIMAL ? whole : MAX(MIN(whole, INT64_MAX), INT64_MIN));
      return true;
    case TYPE_BINARY: {
      uint32_t width = (uint32_t)layout_width(cast->from->layout);
      uint64_t big_endian = __builtin_bswap64((uint64_t)cast->value.i);
      return call_copy_text(cast->call, (Str){(char *)&big_endian + 8 - width, width}, out);
    }
    default:
      decimal_rescale(number, 0, cast->from->id == TYPE_TIMESTAMP ? ROUND_FLOOR : ROUND_DOWN,
                      &whole);
      return to_integer(cast, whole, out);
  }
}

static bool from_datetime(const Cast *cast, Value *out) {
  out->i = cast->value.i;
  if (!type_is_datetime(cast->to))
    return cast->from->id == TYPE_DATE ? give_null(out) : from_exact(cast, out);
  if (cast->to->id == TYPE_DATE) out->i = timestamp_days(cast->value.i);
  if (cast->from->id != TYPE_DATE) return true;
  return timestamp_from_parts(cast->value.i, 0, &out->i) || fail_overflow(cast, out);
}

static bool to_text(const Cast *cast, Value *out) {
  if (type_is_integral(cast->from)) {
    char *digits = arena_raw(cast->call->arena, NUMBER_TEXT_SIZE);
    out->s = (Str){digits, (uint32_t)integer_format(cast->value.i, digits)};
    return true;
  }
  if (cast->from->id == TYPE_DECIMAL && cast->mode == CAST_LEGACY) {
    decimal_print_scientific(cast->call->text, exact_number(cast->from, cast->value));
  } else {
    value_print(cast->call->text, cast->from, cast->value, TEXT_CAST);
  }
  return call_take_text(cast->call, out);
}

static bool cast_items(const Cast *cast, Value *out) {
  Items from = cast->value.items;
  Value *items;
  TRY(call_new_items(cast->call, from.count, &items, out));
  for (uint32_t i = 0; i < from.count; i++) {
    TRY(cast_value(cast->call, cast->mode, type_item(cast->from, i), type_item(cast->to, i),
                   from.items[i], &items[i]));
  }
  return true;
}

bool cast_value(Call *call, CastMode mode, const Type *from, const Type *to, Value value,
                Value *out) {
  *out = value;
  if (value.null || (!type_is_nested(from) && type_equal(from, to))) return true;
  Cast cast = {call, mode, from, to, value};
  if (to->id == TYPE_STRING) return to_text(&cast, out);
  if (from->id == TYPE_STRING) return from_text(&cast, out);
  if (type_is_nested(from)) return cast_items(&cast, out);
  if (type_is_floating(from)) return from_floating(&cast, out);
  if (type_is_datetime(from)) return from_datetime(&cast, out);
  if (!type_is_interval(from) || !type_is_interval(to)) return from_exact(&cast, out);
  out->i -= value.i % interval_unit_size(to->last_unit);
  return true;
}
