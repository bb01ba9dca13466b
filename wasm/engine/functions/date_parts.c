// The parts of dates, timestamps and intervals, and extract(), which picks one by name.
#include "functions/date.h"
#include "functions/functions.h"
#include "functions/signature.h"
#include "functions/words.h"
#include "plan/expr_print.h"

static int32_t iso_week(int32_t days) {
  int32_t year;
  return date_iso_week(days, &year);
}

static int32_t iso_week_year(int32_t days) {
  int32_t year;
  date_iso_week(days, &year);
  return year;
}

void date_map_days(Call *call, const int32_t *days, int rows, DayFunction *function,
                   const void *detail, int32_t *out) {
  enum { KEPT_DAYS = 4096, FEW_ROWS = 64 };
  typedef struct {
    int32_t day, answer;
  } Kept;
  if (rows <= FEW_ROWS) {
    for (int row = 0; row < rows; row++) out[row] = function(days[row], detail);
    return;
  }
  Kept *kept = call->state;
  if (!kept) {
    // Only the first slot can be asked for day 0, so zeros mark the others as empty.
    kept = call->state = NEW_ARRAY(call->lasting, Kept, KEPT_DAYS);
    kept->answer = function(0, detail);
  }
  for (int row = 0; row < rows; row++) {
    int32_t day = days[row];
    Kept *slot = &kept[(uint32_t)day % KEPT_DAYS];
    if (__builtin_expect(slot->day != day, 0)) *slot = (Kept){day, function(day, detail)};
    out[row] = slot->answer;
  }
}

#define DAY_BODY(name, result)                                              \
  static int32_t name##_of(int32_t x, const void *) { return (result); }    \
  static bool name(Call *call, const Vector *args, int rows, Vector *out) { \
    date_map_days(call, args[0].data, rows, name##_of, NULL, out->data);    \
    return true;                                                            \
  }

DAY_BODY(year, date_to_civil(x).year)
DAY_BODY(quarter, (date_to_civil(x).month + 2) / 3)
DAY_BODY(month, date_to_civil(x).month)
DAY_BODY(day_of_month, date_to_civil(x).day)
DAY_BODY(day_of_year, date_day_of_year(x))
DAY_BODY(day_of_week, (date_weekday(x) + 1) % 7 + 1)
DAY_BODY(weekday, date_weekday(x))
DAY_BODY(week_of_year, iso_week(x))
DAY_BODY(year_of_week, iso_week_year(x))

#define CLOCK_BODY(name, unit, period)                                   \
  static bool name(Call *, const Vector *args, int rows, Vector *out) {  \
    timestamps_count_units(args[0].data, rows, unit, period, out->data); \
    return true;                                                         \
  }

CLOCK_BODY(hour, MICROS_PER_HOUR, 24)
CLOCK_BODY(minute, MICROS_PER_MINUTE, 60)
CLOCK_BODY(second, MICROS_PER_SECOND, 60)
MAP_BODY(exact_second, int64_t, Int128, floor_modulo(x, MICROS_PER_MINUTE))

MAP_BODY(interval_years, int32_t, int32_t, x / 12)
MAP_BODY(interval_months, int32_t, int8_t, x % 12)
MAP_BODY(interval_hours, int64_t, int8_t, x / MICROS_PER_HOUR % 24)
MAP_BODY(interval_minutes, int64_t, int8_t, x / MICROS_PER_MINUTE % 60)
MAP_BODY(interval_seconds, int64_t, Int128, x % MICROS_PER_MINUTE)

static bool day_name(Call *call, const Value *args, Value *out) {
  return call_copy_text(call, (Str){WEEKDAY_NAMES[date_weekday((int32_t)args[0].i)], 3}, out);
}

static bool month_name(Call *call, const Value *args, Value *out) {
  return call_copy_text(call, (Str){MONTH_NAMES[date_to_civil((int32_t)args[0].i).month - 1], 3},
                        out);
}

static bool bind_seconds(const Context *context, Expr *call, Error *) {
  call->type = type_decimal(context->arena, 8, 6);
  return true;
}

// The names of a field, and the functions that take it from a time and from an interval.
static const struct {
  const char *names, *of_time, *of_interval;
  IntervalUnit unit;
} FIELDS[] = {
    {"year y years yr yrs", "year", "extractansiintervalyears", UNIT_YEAR},
    {"month mon mons months", "month", "extractansiintervalmonths", UNIT_MONTH},
    {"day d days", "dayofmonth", "extractansiintervaldays", UNIT_DAY},
    {"hour h hours hr hrs", "hour", "extractansiintervalhours", UNIT_HOUR},
    {"minute m min mins minutes", "minute", "extractansiintervalminutes", UNIT_MINUTE},
    {"second s sec seconds secs", "secondwithfraction", "extractansiintervalseconds", UNIT_SECOND},
    {.names = "yearofweek", "yearofweek"},
    {.names = "quarter qtr", "quarter"},
    {.names = "week w weeks", "weekofyear"},
    {.names = "dayofweek dow", "dayofweek"},
    {.names = "dayofweek_iso dow_iso", "weekday"},
    {.names = "doy", "dayofyear"},
};

static const char *function_for_field(const char *field, const Type *type) {
  bool of_interval = type->id == TYPE_YEAR_MONTH || type->id == TYPE_DAY_TIME;
  for (int i = 0; i < COUNT_OF(FIELDS); i++) {
    if (!words_find(FIELDS[i].names, field).length) continue;
    if (!of_interval) return FIELDS[i].of_time;
    bool held = FIELDS[i].unit >= type->first_unit && FIELDS[i].unit <= type->last_unit;
    return held ? FIELDS[i].of_interval : NULL;
  }
  return NULL;
}

static bool replace_extract(const Context *context, const Expr *call, const Expr **out,
                            Error *error) {
  Arena *arena = context->arena;
  const Expr *source = call->args.items[1];
  if (!expr_is_foldable(call->args.items[0])) {
    return error_raise(
        error, ERR_ANALYSIS("NON_FOLDABLE_ARGUMENT", "42K08"),
        "The function `%s` requires the parameter `field` to be a foldable expression "
        "of the type \"STRING\", but the actual argument is a non-foldable.",
        call->name);
  }
  Value written;
  TRY(call_constant(context, call, 0, &written, error));
  if (written.null) return (*out = expr_null(arena, type_of(TYPE_DOUBLE)));
  const char *field = arena_substring(arena, written.s.bytes, written.s.length);
  const char *function = function_for_field(field, source->type);
  if (!function) {
    return error_raise(error, ERR_ANALYSIS("INVALID_EXTRACT_FIELD", "42601"),
                       "Cannot extract `%s` from \"%s\".", field,
                       expr_text(arena, source, PRINT_NAME));
  }
  *out = BUILD(function, source);
  if (strcmp(function, "weekday") == 0) *out = BUILD("+", *out, expr_int(arena, 1));
  return *out;
}

#define ANY_TIMESTAMP "timestamp|timestamp_ntz"

// clang-format off
FUNCTION_TABLE(date_part_functions,
  STRICT("year", "date -> int", .batch = year),
  STRICT("quarter", "date -> int", .batch = quarter),
  STRICT("month", "date -> int", .batch = month),
  STRICT("dayofmonth", "date -> int", .batch = day_of_month, .aliases = "day"),
  STRICT("dayofyear", "date -> int", .batch = day_of_year),
  STRICT("dayofweek", "date -> int", .batch = day_of_week),
  STRICT("weekday", "date -> int", .batch = weekday),
  STRICT("weekofyear", "date -> int", .batch = week_of_year),
  STRICT("yearofweek", "date -> int", .batch = year_of_week),
  STRICT("dayname", "date -> string", .row = day_name),
  STRICT("monthname", "date -> string", .row = month_name),
  STRICT("hour", ANY_TIMESTAMP " -> int", .batch = hour, ZONED),
  STRICT("minute", ANY_TIMESTAMP " -> int", .batch = minute, ZONED),
  STRICT("second", ANY_TIMESTAMP " -> int", .batch = second, ZONED),
  STRICT("secondwithfraction", ANY_TIMESTAMP, .refine = bind_seconds, .batch = exact_second, ZONED),
  STRICT("extractansiintervalyears", "year_month -> int", .batch = interval_years),
  STRICT("extractansiintervalmonths", "year_month -> tinyint", .batch = interval_months),
  STRICT("extractansiintervalhours", "day_time -> tinyint", .batch = interval_hours),
  STRICT("extractansiintervalminutes", "day_time -> tinyint", .batch = interval_minutes),
  STRICT("extractansiintervalseconds", "day_time", .refine = bind_seconds, .batch = interval_seconds),
  LENIENT("extract", "string, any", .replace = replace_extract, .aliases = "datepart", .sql = "$0($1 FROM $2)"),
  LENIENT("date_part", "string, any", .replace = replace_extract),
);
