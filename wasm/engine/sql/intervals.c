// Interval literals: INTERVAL 2 HOURS 30 MINUTES, INTERVAL '7 days', INTERVAL '1-6' YEAR TO MONTH.
#include "convert/calendar.h"
#include "convert/decimal.h"
#include "convert/number_text.h"
#include "sql/parser.h"

typedef struct {
  const char *names;
  IntervalUnit unit;
  int64_t size;  // in months or microseconds
} Unit;

// The first six are indexed by IntervalUnit.
static const Unit UNITS[] = {
    {"YEAR YEARS", UNIT_YEAR, 12},
    {"MONTH MONTHS", UNIT_MONTH, 1},
    {"DAY DAYS", UNIT_DAY, MICROS_PER_DAY},
    {"HOUR HOURS", UNIT_HOUR, MICROS_PER_HOUR},
    {"MINUTE MINUTES", UNIT_MINUTE, MICROS_PER_MINUTE},
    {"SECOND SECONDS", UNIT_SECOND, MICROS_PER_SECOND},
    {"WEEK WEEKS", UNIT_DAY, 7 * MICROS_PER_DAY},
    {"MILLISECOND MILLISECONDS", UNIT_SECOND, 1000},
    {"MICROSECOND MICROSECONDS", UNIT_SECOND, 1},
};

typedef struct {
  int first, last;  // the units seen so far
  Int128 total;
} Interval;

static const Unit *find_unit(const Token *token) {
  for (int i = 0; i < COUNT_OF(UNITS); i++) {
    if (token_is_any(token, UNITS[i].names)) return &UNITS[i];
  }
  return NULL;
}

// Only seconds may have a fraction.
static bool add_amount(Interval *interval, Str text, const Unit *unit, bool negative) {
  Int128 amount;
  int64_t whole;
  if (unit->size == MICROS_PER_SECOND) {
    TRY(decimal_parse(text, DECIMAL_LONG_PRECISION, 6, &amount) == DECIMAL_OK);
  } else {
    TRY(integer_parse(text, INT64_MIN, INT64_MAX, &whole));
    amount = (Int128)whole * unit->size;
  }
  interval->total += negative ? -amount : amount;
  interval->first = MIN(interval->first, (int)unit->unit);
  interval->last = MAX(interval->last, (int)unit->unit);
  return true;
}

// Whether an amount and a unit come `ahead` tokens on.
static bool at_amount(const Parser *parser, int ahead) {
  ahead += token_is_any(peek(parser, ahead), "+ -");
  TokenKind kind = peek(parser, ahead)->kind;
  return (kind == TOKEN_NUMBER || kind == TOKEN_STRING) && find_unit(peek(parser, ahead + 1));
}

bool at_interval(const Parser *parser) {
  return at(parser, "INTERVAL") && (at_amount(parser, 1) || peek(parser, 1)->kind == TOKEN_STRING);
}

// Text such as "1 02:30:00", with one field for each unit from `first` to `last`.
static bool add_fields(Interval *interval, const char *text, int first, int last, bool negative) {
  if (last <= first) return false;
  negative ^= *text == '-';
  text += *text == '-' || *text == '+';
  for (int unit = first; unit <= last; unit++) {
    uint32_t length = (uint32_t)strspn(text, "0123456789.");
    Interval field = {0};
    TRY(add_amount(&field, (Str){text, length}, &UNITS[unit], false));
    TRY(unit == first || field.total < UNITS[unit - 1].size);
    TRY(add_amount(interval, (Str){text, length}, &UNITS[unit], negative));
    char separator = unit == last ? 0 : unit == UNIT_YEAR ? '-' : unit == UNIT_DAY ? ' ' : ':';
    TRY(text[length] == separator);
    text += length + 1;
  }
  return true;
}

static bool add_amounts(Parser *parser, Interval *interval) {
  while (at_amount(parser, 0)) {
    bool negative = !take(parser, "+") && take(parser, "-");
    Str amount = (parser->token++)->text;
    const Unit *unit = find_unit(parser->token++);
    if (take(parser, "TO")) {
      int last = interval_unit(parser->token);
      parser->token += last >= 0;
      return add_fields(interval, amount.bytes, (int)unit->unit, last, negative);
    }
    TRY(add_amount(interval, text_trim(amount), unit, negative));
  }
  return interval->last >= 0;
}

const Expr *parse_interval(Parser *parser) {
  const Token *start = parser->token++, *written = parser->token;
  Interval interval = {.first = UNIT_SECOND, .last = -1};
  bool valid;
  if (at_amount(parser, 0)) {
    valid = add_amounts(parser, &interval);
  } else {
    Parser inner;
    if (!parser_init(&inner, parser->arena, (parser->token++)->text.bytes, parser->error))
      return NULL;
    take(&inner, "INTERVAL");
    valid = add_amounts(&inner, &interval) && inner.token == inner.end;
  }
  bool in_months = interval.first <= UNIT_MONTH;
  if (valid && in_months && interval.last > UNIT_MONTH) {
    const Token *last = parser->token - 1;
    int length = (int)(last->source.bytes + last->source.length - start->source.bytes);
    return fail_at(parser, start, ERR_MIXED_INTERVAL,
                   "Cannot mix year-month and day-time fields: %.*s.", length, start->source.bytes);
  }
  if (!valid || interval.total != (in_months ? (int32_t)interval.total : (int64_t)interval.total)) {
    return fail_at(parser, start, ERR_TYPED_LITERAL,
                   "The value of the typed literal \"INTERVAL\" is invalid: '%s'.",
                   written->text.bytes);
  }
  const Type *type =
      type_interval(parser->arena, (IntervalUnit)interval.first, (IntervalUnit)interval.last);
  return expr_literal(parser->arena, type, (Value){.i = (int64_t)interval.total});
}
