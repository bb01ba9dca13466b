// Numbers, strings, typed literals such as DATE '2026-08-03', and parameter markers.
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "convert/datetime_text.h"
#include "convert/decimal.h"
#include "convert/number_text.h"
#include "sql/parser.h"

Str parse_strings(Parser *parser) {
  Buffer text = {0};
  for (; parser->token->kind == TOKEN_STRING; parser->token++) {
    buffer_append(&text, parser->token->text.bytes, parser->token->text.length);
  }
  uint32_t length = (uint32_t)text.length;
  return (Str){buffer_finish(&text, parser->arena), length};
}

static const Expr *decimal_literal(Parser *parser, const Token *token, Str digits) {
  Decimal number;
  if (decimal_parse_exact(digits, &number) != DECIMAL_OK ||
      decimal_precision(number) > DECIMAL_MAX_PRECISION) {
    return fail_at(parser, token, ERR_PRECISION, "Decimal precision exceeds max precision 38.");
  }
  const Type *type = type_decimal(parser->arena, decimal_precision(number), number.scale);
  return expr_literal(parser->arena, type, (Value){.decimal = number.unscaled});
}

static const Expr *sized_literal(Parser *parser, const Token *token, Str digits, TypeId id) {
  const Type *type = type_of(id);
  Value value = {0};
  bool fits;
  if (id == TYPE_FLOAT) {
    float single = 0;
    fits = float_parse(digits, &single) && isfinite(value.d = single);
  } else if (id == TYPE_DOUBLE) {
    fits = double_parse(digits, &value.d) && isfinite(value.d);
  } else {
    int64_t highest = INT64_MAX >> (64 - 8 * layout_width(type->layout));
    fits = integer_parse(digits, -highest - 1, highest, &value.i);
  }
  if (fits) return expr_literal(parser->arena, type, value);
  return fail_at(parser, token, ERR_LITERAL_RANGE,
                 "Numeric literal " STR_FORMAT " is outside the valid range for %s.",
                 STR_ARGS(digits), type_name(parser->arena, type));
}

static const Expr *parse_number(Parser *parser) {
  const Token *start = parser->token;
  bool negative = take(parser, "-");
  const char *text =
      arena_printf(parser->arena, "%s%s", negative ? "-" : "", (parser->token++)->text.bytes);
  Str digits = str_of(text);
  while (isalpha((unsigned char)text[digits.length - 1])) digits.length--;
  switch (tolower((unsigned char)text[digits.length])) {
    case 'b': return decimal_literal(parser, start, digits);
    case 'y': return sized_literal(parser, start, digits, TYPE_BYTE);
    case 's': return sized_literal(parser, start, digits, TYPE_SHORT);
    case 'l': return sized_literal(parser, start, digits, TYPE_LONG);
    case 'f': return sized_literal(parser, start, digits, TYPE_FLOAT);
    case 'd': return sized_literal(parser, start, digits, TYPE_DOUBLE);
  }
  if (strpbrk(text, "eE")) return sized_literal(parser, start, digits, TYPE_DOUBLE);
  int64_t number;
  if (!integer_parse(digits, INT64_MIN, INT64_MAX, &number))
    return decimal_literal(parser, start, digits);
  return number == (int32_t)number ? expr_int(parser->arena, (int32_t)number)
                                   : expr_long(parser->arena, number);
}

static bool read_hex(Arena *arena, Str text, Str *bytes) {
  if (strspn(text.bytes, "0123456789abcdefABCDEF") != text.length) return false;
  const char *even = arena_printf(arena, "%s%s", text.length % 2 ? "0" : "", text.bytes);
  uint32_t count = (text.length + 1) / 2;
  char *out = arena_alloc(arena, count + 1);
  for (uint32_t i = 0; i < count; i++) {
    out[i] = (char)strtol((char[]){even[2 * i], even[2 * i + 1], 0}, NULL, 16);
  }
  *bytes = (Str){out, count};
  return true;
}

static const Expr *parse_typed_literal(Parser *parser) {
  const Token *name = parser->token++;
  Str text = parse_strings(parser);
  TypeId id = token_is(name, "X")               ? TYPE_BINARY
              : token_is(name, "DATE")          ? TYPE_DATE
              : token_is(name, "TIMESTAMP_NTZ") ? TYPE_TIMESTAMP_NTZ
                                                : TYPE_TIMESTAMP;
  Value value = {0};
  DatetimeStatus status = DATETIME_INVALID;
  int32_t days = 0;
  if (id == TYPE_BINARY && read_hex(parser->arena, text, &value.s)) status = DATETIME_OK;
  if (id == TYPE_DATE && date_parse(text, &days)) status = DATETIME_OK, value.i = days;
  if (id == TYPE_TIMESTAMP) status = timestamp_parse(text, &value.i);
  if (id == TYPE_TIMESTAMP_NTZ) status = timestamp_ntz_parse(text, &value.i);
  if (status == DATETIME_OK) return expr_literal(parser->arena, type_of(id), value);
  if (status == DATETIME_NAMED_ZONE) {
    datetime_refuse_zone(text, parser->error);
    return NULL;
  }
  if (token_is_any(&(Token){TOKEN_WORD, .text = text}, "EPOCH NOW TODAY YESTERDAY TOMORROW")) {
    return fail_lacking(parser, "a date given as a word");
  }
  return fail_at(parser, name, ERR_TYPED_LITERAL,
                 "The value of the typed literal \"%s\" is invalid: '%s'.",
                 id == TYPE_BINARY ? "X" : type_sql(parser->arena, type_of(id)), text.bytes);
}

static const Expr *parse_parameter(Parser *parser) {
  const Token *marker = parser->token++;
  const char *name = token_is(marker, ":") ? parse_name(parser) : "";
  if (!name) return NULL;
  int position = *name ? -1 : parser->parameters_used++;
  LIST_EACH(parameter, parser->parameters) {
    bool matches = parameter->kind == EXPR_ALIAS ? *name && strcmp(parameter->name, name) == 0
                                                 : parameter_index == position;
    if (matches) return expr_unalias(parameter);
  }
  if (!*name) name = arena_printf(parser->arena, "_%d", (int)(marker->source.bytes - parser->text));
  return fail_at(parser, marker, ERR_UNBOUND_PARAMETER,
                 "Found the unbound parameter: %s. Please, fix `args` and provide a mapping of the "
                 "parameter to either a SQL literal or collection constructor functions such as "
                 "`map()`, `array()`, `struct()`.",
                 name);
}

bool parse_literal(Parser *parser, const Expr **out) {
  Arena *arena = parser->arena;
  const Token *start = parser->token, *next = peek(parser, 1);
  const Expr *literal;
  *out = NULL;
  if (at(parser, "?") || at(parser, ":")) return (*out = parse_parameter(parser));
  if (start->kind == TOKEN_NUMBER || (at(parser, "-") && next->kind == TOKEN_NUMBER)) {
    literal = parse_number(parser);
  } else if (start->kind == TOKEN_STRING) {
    literal = expr_literal(arena, type_of(TYPE_STRING), (Value){.s = parse_strings(parser)});
  } else if (take(parser, "NULL")) {
    literal = expr_null(arena, type_of(TYPE_NULL));
  } else if (take(parser, "TRUE") || take(parser, "FALSE")) {
    literal = expr_boolean(arena, token_is(start, "TRUE"));
  } else if (at_interval(parser)) {
    literal = parse_interval(parser);
  } else if (start->kind != TOKEN_WORD || next->kind != TOKEN_STRING) {
    return true;
  } else if (token_is_any(start, "DATE TIMESTAMP TIMESTAMP_LTZ TIMESTAMP_NTZ X")) {
    literal = parse_typed_literal(parser);
  } else if (token_is(start, "TIME")) {
    return fail_lacking(parser, "the type TIME");
  } else {
    return fail_at(
        parser, start, ERR_LITERAL_TYPE,
        "Literals of the type \"%s\" are not supported. Supported types are \"DATE\", "
        "\"TIMESTAMP_NTZ\", \"TIMESTAMP_LTZ\", \"TIMESTAMP\", \"INTERVAL\", \"X\", \"TIME\".",
        upper_text(parser, start));
  }
  return literal && (*out = make_expr(parser, start, *literal));
}
