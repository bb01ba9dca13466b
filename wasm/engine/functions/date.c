// Arithmetic on the calendar: moving dates and timestamps, truncating them, and their differences.
#include "functions/date.h"

#include <math.h>
#include <stdckdint.h>
#include <stdio.h>

#include "convert/ascii.h"
#include "convert/datetime_text.h"
#include "convert/number_text.h"
#include "functions/signature.h"
#include "functions/words.h"
#include "plan/expr_print.h"

void date_print_with_mode(Buffer *out, const Expr *call, PrintStyle style, const char *before,
                          const char *after) {
  char pattern[128];
  snprintf(pattern, sizeof pattern, "%s, %s%s)", before, call->flags & CALL_ANSI ? "true" : "false",
           after);
  expr_print_template(out, style == PRINT_PLAN ? pattern : "$0($*)", call, style);
}

void date_print_mode(Buffer *out, const Expr *call, PrintStyle style) {
  date_print_with_mode(out, call, style, "$0($*", "");
}

bool date_fail_overflow(Call *call, const char *width) {
  return error_raise(call->error, ERR_ARITHMETIC(NULL, NULL), "%s overflow", width);
}

bool date_null_unless_ansi(const Context *, Expr *call, Error *) {
  call->nullable |= !(call->flags & CALL_ANSI);
  return true;
}

// Only a constant string may stand for the number of days.
static bool bind_days(const Context *context, Expr *call, Error *error) {
  const Expr *days = call->args.items[1];
  if (days->type->id == TYPE_NULL ||
      (days->type->id == TYPE_STRING && (context->settings->ansi || expr_is_foldable(days)))) {
    call_cast_arg(context, call, 1, type_of(TYPE_INT));
  }
  TypeId id = arg_type(call, 1)->id;
  return (id >= TYPE_BYTE && id <= TYPE_INT) ||
         fail_argument_type(context, call, 1, "(\"INT\" or \"SMALLINT\" or \"TINYINT\")", error);
}

static bool date_add(Call *, const Value *args, Value *out) {
  out->i = (int32_t)(args[0].i + args[1].i);
  return true;
}

static bool date_subtract(Call *, const Value *args, Value *out) {
  out->i = (int32_t)(args[0].i - args[1].i);
  return true;
}

static bool add_months(Call *call, const Value *args, Value *out) {
  int32_t days;
  if (!date_add_months((int32_t)args[0].i, args[1].i, &days))
    return date_fail_overflow(call, "integer");
  out->i = days;
  return true;
}

static int days_left_in_month(CivilDate date) {
  return month_length(date.year, date.month) - date.day;
}

MAP_BODY(last_day, int32_t, int32_t, (int64_t)x + days_left_in_month(date_to_civil(x)))

static bool next_day(Call *call, const Value *args, Value *out) {
  Str name = args[1].s;
  for (int day = 0; day < 7; day++) {
    const char *full = WEEKDAY_NAMES[day];
    bool is_short =
        (name.length == 2 || name.length == 3) && strncasecmp(name.bytes, full, name.length) == 0;
    if (!is_short && !ascii_equal(name, full)) continue;
    out->i = (int32_t)(args[0].i + 1 + floor_modulo(day - date_weekday((int32_t)args[0].i) - 1, 7));
    return true;
  }
  error_raise(call->error, CONDITION("IllegalArgumentException", "ILLEGAL_DAY_OF_WEEK", "22009"),
              "Illegal input for day of week: " STR_FORMAT ".", STR_ARGS(name));
  return call_fail_or_null(call, out);
}

static int64_t months_apart(CivilDate later, CivilDate earlier) {
  return ((int64_t)later.year - earlier.year) * 12 + later.month - earlier.month;
}

// Whole when both fall on the same day of the month or on its last; otherwise a month is 31 days.
static bool months_between(Call *, const Value *args, Value *out) {
  CivilDate a = date_to_civil(timestamp_days(args[0].i)),
            b = date_to_civil(timestamp_days(args[1].i));
  out->d = (double)months_apart(a, b);
  if (a.day == b.day || (days_left_in_month(a) == 0 && days_left_in_month(b) == 0)) return true;
  int64_t seconds = (int64_t)(a.day - b.day) * 86400 +
                    floor_modulo(args[0].i, MICROS_PER_DAY) / MICROS_PER_SECOND -
                    floor_modulo(args[1].i, MICROS_PER_DAY) / MICROS_PER_SECOND;
  out->d += (double)seconds / (31 * 86400);
  if (args[2].i) out->d = floor(out->d * 1e8 + 0.5) / 1e8;
  return true;
}

// A unit is a number of months or of microseconds.
typedef struct {
  const char *name, *short_names;  // the latter only for truncating
  int months;
  int64_t micros;
} Unit;

static const Unit UNITS[] = {
    {"year", "yyyy yy", 12, 0},
    {"quarter", "", 3, 0},
    {"month", "mon mm", 1, 0},
    {"week", "", 0, 7 * MICROS_PER_DAY},
    {"day", "dd", 0, MICROS_PER_DAY},
    {"hour", "", 0, MICROS_PER_HOUR},
    {"minute", "", 0, MICROS_PER_MINUTE},
    {"second", "", 0, MICROS_PER_SECOND},
    {"millisecond", "", 0, 1000},
    {"microsecond", "", 0, 1},
};

static const Unit *find_unit(Str name, bool truncating) {
  for (const Unit *unit = UNITS; unit < UNITS + COUNT_OF(UNITS); unit++) {
    if (ascii_equal(name, unit->name)) return unit;
    for (const char *rest = unit->short_names; truncating && *rest;) {
      Str word = words_next(&rest);
      if (word.length == name.length && strncasecmp(word.bytes, name.bytes, word.length) == 0)
        return unit;
    }
  }
  return NULL;
}

// For units of a week or more.
static int64_t truncate_days(int32_t days, const Unit *unit) {
  if (!unit->months) return (int64_t)days - date_weekday(days);
  CivilDate date = date_to_civil(days);
  return date_from_civil((CivilDate){date.year, date.month - (date.month - 1) % unit->months, 1});
}

static bool is_week_or_more(const Unit *unit) {
  return unit->months || unit->micros > MICROS_PER_DAY;
}

static bool truncate_date(Call *, const Value *args, Value *out) {
  const Unit *unit = find_unit(args[1].s, true);
  if (!unit || !is_week_or_more(unit)) return give_null(out);
  out->i = (int32_t)truncate_days((int32_t)args[0].i, unit);
  return true;
}

static bool truncate_micros(int64_t micros, const Unit *unit, int64_t *out) {
  if (is_week_or_more(unit))
    return timestamp_from_parts(truncate_days(timestamp_days(micros), unit), 0, out);
  return !ckd_sub(out, micros, floor_modulo(micros, unit->micros));
}

static bool truncate_timestamp(Call *call, const Value *args, Value *out) {
  const Unit *unit = find_unit(args[0].s, true);
  if (!unit) return give_null(out);
  return truncate_micros(args[1].i, unit, &out->i) || date_fail_overflow(call, "long");
}

static int32_t first_day(int32_t days, const void *unit) {
  return (int32_t)truncate_days(days, unit);
}

// The unit of a call that has only one, as a literal does.
static const Unit *literal_unit(const Call *call, int operand) {
  const Expr *name = call->expr->args.items[operand];
  return name->kind == EXPR_LITERAL && !name->value.null ? find_unit(name->value.s, true) : NULL;
}

static bool truncate_dates(Call *call, const Vector *args, int rows, Vector *out) {
  const Unit *unit = literal_unit(call, 1);
  if (!unit || !is_week_or_more(unit)) return call_each_row(call, truncate_date, args, rows, out);
  date_map_days(call, args[0].data, rows, first_day, unit, out->data);
  return true;
}

static bool truncate_timestamps(Call *call, const Vector *args, int rows, Vector *out) {
  const Unit *unit = literal_unit(call, 0);
  const int64_t *from = args[1].data;
  int64_t *to = out->data;
  bool may_overflow = false;
  for (int row = 0; row < rows; row++) may_overflow |= from[row] < INT64_MIN / 2;
  if (!unit || may_overflow) return call_each_row(call, truncate_timestamp, args, rows, out);
  if (!is_week_or_more(unit)) {
    for (int row = 0; row < rows; row++)
      to[row] = from[row] - floor_modulo(from[row], unit->micros);
    return true;
  }
  int32_t *days = RAW_ARRAY(call->arena, int32_t, rows);
  timestamps_count_units(from, rows, MICROS_PER_DAY, 0, days);
  date_map_days(call, days, rows, first_day, unit, days);
  for (int row = 0; row < rows; row++) to[row] = days[row] * MICROS_PER_DAY;
  return true;
}

static bool bind_unit(const Context *context, Expr *call, Error *error) {
  Value name;
  TRY(call_constant(context, call, 0, &name, error));
  bool adds = call->function->name[strlen("timestamp")] == 'a';
  if (name.null) name.s = str_of("NULL");
  call->detail =
      find_unit(adds && ascii_equal(name.s, "dayofyear") ? str_of("day") : name.s, false);
  return call->detail ||
         error_raise(error,
                     CONDITION("ParseException", "INVALID_PARAMETER_VALUE.DATETIME_UNIT", "22023"),
                     "The value of parameter(s) `unit` in `%s` is invalid: expects one of the "
                     "units without "
                     "quotes YEAR, QUARTER, MONTH, WEEK, DAY, DAYOFYEAR, HOUR, MINUTE, SECOND, "
                     "MILLISECOND, "
                     "MICROSECOND, but got the string literal '" STR_FORMAT "'.",
                     call->name, STR_ARGS(name.s));
}

static bool timestamp_add(Call *call, const Value *args, Value *out) {
  const Unit *unit = call->expr->detail;
  Int128 months = (Int128)args[1].i * unit->months,
         sum = (Int128)args[1].i * unit->micros + args[2].i;
  out->i = (int64_t)sum;
  if (unit->months
          ? months == (int32_t)months && timestamp_add_months(args[2].i, (int32_t)months, &out->i)
          : out->i == sum) {
    return true;
  }
  char start[DATETIME_TEXT_SIZE];
  timestamp_format(args[2].i, start);
  return error_raise(call->error, ERR_ARITHMETIC("DATETIME_OVERFLOW", "22008"),
                     "Datetime operation overflow: add %lldL " STR_FORMAT " to TIMESTAMP '%s'.",
                     (long long)args[1].i, STR_ARGS(args[0].s), start);
}

// Counts only the months that have fully passed.
static int64_t whole_months(int64_t start, int64_t end) {
  int32_t start_day = timestamp_days(start), end_day = timestamp_days(end);
  int64_t start_time = floor_modulo(start, MICROS_PER_DAY),
          end_time = floor_modulo(end, MICROS_PER_DAY);
  if (end_day > start_day && end_time < start_time) end_day--;
  if (end_day < start_day && end_time > start_time) end_day++;
  CivilDate from = date_to_civil(start_day), to = date_to_civil(end_day);
  return (months_apart(to, from) * 32 + to.day - from.day) / 32;
}

static bool timestamp_difference(Call *call, const Value *args, Value *out) {
  const Unit *unit = call->expr->detail;
  Int128 count = unit->months ? whole_months(args[1].i, args[2].i) / unit->months
                              : ((Int128)args[2].i - args[1].i) / unit->micros;
  out->i = (int64_t)count;
  return out->i == count || date_fail_overflow(call, "long");
}

static bool shift_zone(Call *call, const Value *args, int sign, Value *out) {
  int32_t seconds;
  if (zone_parse(args[1].s, &seconds) != DATETIME_OK)
    return datetime_refuse_zone(args[1].s, call->error);
  return !ckd_add(&out->i, args[0].i, sign * seconds * MICROS_PER_SECOND) ||
         date_fail_overflow(call, "long");
}

static bool from_utc(Call *call, const Value *args, Value *out) {
  return shift_zone(call, args, 1, out);
}
static bool to_utc(Call *call, const Value *args, Value *out) {
  return shift_zone(call, args, -1, out);
}

// clang-format off
FUNCTION_TABLE(date_functions,
  STRICT("date_add", "date, any -> date", .refine = bind_days, .row = date_add, .aliases = "dateadd", .plan = "date_add($*)", .sql = "date_add($*)"),
  STRICT("date_sub", "date, any -> date", .refine = bind_days, .row = date_subtract),
  STRICT("datediff", "date, date -> int", .row = date_subtract, .aliases = "date_diff"),
  STRICT("add_months", "date, int -> date", .row = add_months),
  STRICT("last_day", "date -> date", .batch = last_day),
  STRICT("next_day", "date, string -> date?", .row = next_day, .print = date_print_mode),
  STRICT("months_between", "timestamp, timestamp, boolean=true -> double", .row = months_between, ZONED),
  STRICT("trunc", "date, string -> date?", .batch = truncate_dates),
  STRICT("date_trunc", "string, timestamp -> timestamp?", .batch = truncate_timestamps, ZONED),
  STRICT("timestampadd", "string!, bigint, timestamp|timestamp_ntz -> $3", .refine = bind_unit, .row = timestamp_add, .aliases = "timestamp_add", .plan = "timestampadd($*, Some(UTC))", .sql = "timestampadd($*)"),
  STRICT("timestampdiff", "string!, timestamp, timestamp -> bigint", .refine = bind_unit, .row = timestamp_difference, .aliases = "timestamp_diff", .plan = "timestampdiff($*, Some(UTC))", .sql = "timestampdiff($*)"),
  STRICT("from_utc_timestamp", "timestamp, string -> timestamp", .row = from_utc),
  STRICT("to_utc_timestamp", "timestamp, string -> timestamp", .row = to_utc),
);
