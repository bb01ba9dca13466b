// Dates and timestamps to and from text, by a pattern.
#include <stdio.h>

#include "convert/pattern.h"
#include "functions/cast.h"
#include "functions/date.h"
#include "functions/functions.h"

// The pattern last used at a call, which is nearly always a constant.
typedef struct {
  Arena *arena;
  Str text;
  const Pattern *pattern;
} LastPattern;

static bool find_pattern(Call *call, Str text, PatternUse use, const Pattern **out) {
  LastPattern *last = call->state;
  if (!last) {
    last = call->state = NEW(call->lasting, LastPattern);
    last->arena = arena_child(call->lasting);
  }
  if (!last->pattern || !str_equal(text, last->text)) {
    arena_reset(last->arena);
    last->pattern = NULL;
    last->text = (Str){arena_substring(last->arena, text.bytes, text.length), text.length};
    TRY(pattern_compile(last->arena, text, use, &last->pattern, call->error));
  }
  *out = last->pattern;
  return true;
}

static bool format_micros(Call *call, int64_t micros, Str text, Value *out) {
  const Pattern *pattern;
  TRY(find_pattern(call, text, PATTERN_FOR_FORMAT, &pattern));
  pattern_format(pattern, micros, call->text);
  return call_take_text(call, out);
}

static bool date_format_row(Call *call, const Value *args, Value *out) {
  return format_micros(call, args[0].i, args[1].s, out);
}

static bool from_unixtime(Call *call, const Value *args, Value *out) {
  return format_micros(call, (int64_t)((uint64_t)args[0].i * MICROS_PER_SECOND), args[1].s, out);
}

// The function that Spark's message suggests for text that may not match.
static const char *suggested_function(const Expr *call) {
  return strcmp(call->function->name, "gettimestamp for date") == 0 ? "try_to_date"
                                                                    : "try_to_timestamp";
}

static bool read_timestamp(Call *call, const Value *args, Value *out) {
  TypeId from = call_type(call, 0)->id;
  if (from != TYPE_STRING) {
    out->i = args[0].i;
    return from != TYPE_DATE || timestamp_from_parts(args[0].i, 0, &out->i) ||
           date_fail_overflow(call, "long");
  }
  const Pattern *pattern;
  PatternMatch match;
  TRY(find_pattern(call, args[1].s, PATTERN_FOR_PARSE, &pattern));
  DatetimeStatus status = pattern_parse(pattern, args[0].s, &match);
  if (status == DATETIME_NAMED_ZONE) return datetime_refuse_zone(args[0].s, call->error);
  if (status == DATETIME_OK) {
    return pattern_match_micros(&match, call->expr->type->id != TYPE_TIMESTAMP_NTZ, &out->i) ||
           date_fail_overflow(call, "long");
  }
  if (!call->ansi) return give_null(out);
  pattern_describe_failure(&match, args[0].s, call->text);
  return error_raise(call->error, ERR_DATETIME("CANNOT_PARSE_TIMESTAMP", "22007"),
                     "%s. Use `%s` to tolerate invalid input string and return NULL instead.",
                     buffer_string(call->text), suggested_function(call->expr));
}

static bool unix_timestamp(Call *call, const Value *args, Value *out) {
  TRY(read_timestamp(call, args, out));
  out->i /= MICROS_PER_SECOND;
  return true;
}

static bool bind_unix_timestamp(const Context *context, Expr *call, Error *error) {
  if (call->args.count == 2) return date_null_unless_ansi(context, call, error);
  return call_become(
      context, call, "unix_timestamp",
      EXPRS(context->arena, call_build(context, "current_timestamp", 0, (ExprList){0}, error)),
      error);
}

static void print_unix_timestamp(Buffer *out, const Expr *call, PrintStyle style) {
  date_print_with_mode(out, call, style, "$0($*, Some(UTC)", "");
}

static const char *class_of(const Type *type) {
  return type->id == TYPE_TIMESTAMP_NTZ ? "TimestampNTZType" : "TimestampType";
}

static void print_get_timestamp(Buffer *out, const Expr *call, PrintStyle style) {
  char before[96];
  snprintf(before, sizeof before, "gettimestamp($*, %s, %s, Some(UTC)", class_of(call->type),
           suggested_function(call));
  date_print_with_mode(out, call, style, before, "");
}

// to_date and its kin take their target, and whether they try, from their names.
static bool bind_conversion(const Context *, Expr *call, Error *) {
  if (strncmp(call->function->name, "try_", 4) == 0) call->flags = CALL_TRY;
  return true;
}

static bool replace_conversion(const Context *context, const Expr *call, const Expr **out,
                               Error *error) {
  TypeId target = call->type->id;
  *out = call->args.items[0];
  if (call->args.count == 2) {
    const char *name = target == TYPE_DATE        ? "gettimestamp for date"
                       : target == TYPE_TIMESTAMP ? "gettimestamp"
                                                  : "gettimestamp for ntz";
    TRY(*out = call_build(context, name, call->flags, call->args, error));
    if (target != TYPE_DATE) return true;
  }
  Settings settings = *context->settings;
  settings.ansi = call->flags & CALL_ANSI;
  Context own = *context;
  own.settings = &settings;
  *out = cast_implicit(&own, *out, call->type);
  return true;
}

static void print_conversion(Buffer *out, const Expr *call, PrintStyle style) {
  char before[96];
  bool to_date = call->type && call->type->id == TYPE_DATE;
  snprintf(before, sizeof before, "$0($1, %s, %s%sSome(UTC)",
           call->args.count == 2 ? "Some($2)" : "None",
           to_date || !call->type ? "" : class_of(call->type), to_date ? "" : ", ");
  date_print_with_mode(out, call, style, before, "");
}

#define ANY_TIME "string|date|timestamp|timestamp_ntz"
#define USUAL_PATTERN "string='yyyy-MM-dd HH:mm:ss'"
#define GET_TIMESTAMP(name, type)                                             \
  STRICT(name, ANY_TIME ", string -> " type, .refine = date_null_unless_ansi, \
         .row = read_timestamp, .print = print_get_timestamp)
#define CONVERSION(name, signature)                                                  \
  LENIENT(name, signature, .refine = bind_conversion, .replace = replace_conversion, \
          .print = print_conversion)

// clang-format off
FUNCTION_TABLE(date_text_functions,
  STRICT("date_format", "timestamp, string -> string", .row = date_format_row, ZONED),
  STRICT("from_unixtime", "bigint, " USUAL_PATTERN " -> string?", .row = from_unixtime, ZONED),
  STRICT("unix_timestamp", ANY_TIME "?, " USUAL_PATTERN " -> bigint", .refine = bind_unix_timestamp, .row = unix_timestamp, .print = print_unix_timestamp),
  STRICT("to_unix_timestamp", ANY_TIME ", " USUAL_PATTERN " -> bigint", .refine = date_null_unless_ansi, .row = unix_timestamp, .print = print_unix_timestamp),
  GET_TIMESTAMP("gettimestamp", "timestamp"),
  GET_TIMESTAMP("gettimestamp for date", "timestamp"),
  GET_TIMESTAMP("gettimestamp for ntz", "timestamp_ntz"),
  CONVERSION("to_date", ANY_TIME ", string? -> date"),
  CONVERSION("try_to_date", ANY_TIME ", string? -> date"),
  CONVERSION("to_timestamp", ANY_TIME "|numeric, string? -> timestamp"),
  CONVERSION("to_timestamp_ltz", ANY_TIME "|numeric, string? -> timestamp"),
  CONVERSION("try_to_timestamp", ANY_TIME "|numeric, string? -> timestamp"),
  CONVERSION("to_timestamp_ntz", ANY_TIME ", string? -> timestamp_ntz"),
);
