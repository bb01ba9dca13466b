// format_string and format_number, which follow Java's Formatter and DecimalFormat.
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "convert/value_text.h"
#include "functions/cast.h"
#include "functions/conditions.h"
#include "functions/text.h"

enum { MAX_PLACES = 340 };

typedef struct {
  int whole_digits, places;  // at least this many of each
  int group;                 // digits between commas; 0 for none
} Digits;

// The magnitude of a number.
static void print_digits(Buffer *out, Decimal number, Digits layout) {
  Buffer plain = {0};
  if (number.unscaled < 0) number.unscaled = -number.unscaled;
  decimal_print(&plain, number);
  const char *text = buffer_string(&plain), *fraction = text + strcspn(text, ".");
  if (*text == '0') text++;
  int whole = (int)(fraction - text), places = *fraction ? (int)strlen(++fraction) : 0;
  while (places > 0 && fraction[places - 1] == '0') places--;
  bool lone_zero = places == 0 && layout.places == 0;
  for (int left = MAX(MAX(whole, layout.whole_digits), lone_zero); left > 0; left--) {
    buffer_char(out, left > whole ? '0' : text[whole - left]);
    if (layout.group && left > 1 && (left - 1) % layout.group == 0) buffer_char(out, ',');
  }
  if (!lone_zero) buffer_char(out, '.');
  buffer_append(out, fraction, (size_t)places);
  buffer_repeat(out, '0', (size_t)MAX(layout.places - places, 0));
  buffer_release(&plain);
}

// DecimalFormat breaks a tie in the printed digits by the double's exact value.
static Decimal round_double_to_even(double number, int places) {
  Decimal digits = decimal_from_double(number);
  if (digits.scale != places + 1 || digits.unscaled % 5 != 0)
    return decimal_round(digits, places, ROUND_HALF_EVEN);
  char exact[MAX_PLACES + 32];
  int length = snprintf(exact, sizeof exact, "%.*f", places, number);
  Decimal down = decimal_round(digits, places, ROUND_DOWN);
  bool same = (exact[length - 1] - '0') % 2 == (down.unscaled % 2 != 0);
  return same ? down : decimal_round(digits, places, ROUND_HALF_UP);
}

typedef struct {
  Str prefix, suffix;
  Digits digits;
  int most_places;
} NumberPattern;

// Reads patterns such as $#,##0.00, without exponents, percentages, quotes or a negative part.
static bool read_number_pattern(Str text, NumberPattern *out) {
  uint32_t at = 0;
  while (at < text.length && !strchr("#0,.", text.bytes[at])) at++;
  *out = (NumberPattern){.prefix = text_range(text, 0, at)};
  bool grouped = false, point = false, any_zero = false;
  for (char c; at < text.length && strchr("#0,.", c = text.bytes[at]); at++) {
    if (point && (c == '.' || c == ',')) return false;
    point |= c == '.';
    grouped |= c == ',';
    any_zero |= c == '0';
    if (!point) out->digits.group = c == ',' ? 0 : out->digits.group + grouped;
    *(point ? &out->digits.places : &out->digits.whole_digits) += c == '0';
    out->most_places += point && c != '.';
  }
  if (!any_zero) out->digits.whole_digits = 1;
  out->suffix = text_from(text, at);
  for (uint32_t i = 0; i < text.length; i++)
    TRY(!strchr(i < at ? "%';-\xB0\xA4" : "%';-\xB0\xA4#0,.E", text.bytes[i]));
  return at > out->prefix.length && out->most_places <= MAX_PLACES &&
         (!point || (out->most_places > 0 && text.bytes[out->prefix.length] != '.'));
}

static bool format_number(Call *call, const Value *args, Value *out) {
  const Type *type = call_type(call, 0);
  int places = (int)MIN(args[1].i, MAX_PLACES);
  NumberPattern pattern = {.digits = {1, places, 3}, .most_places = places};
  if (call_type(call, 1)->id == TYPE_INT && places < 0) return give_null(out);
  if (call_type(call, 1)->id == TYPE_STRING && !read_number_pattern(args[1].s, &pattern)) {
    return error_unsupported(call->error, "the number pattern '" STR_FORMAT "'",
                             STR_ARGS(args[1].s));
  }
  bool floating = type_is_floating(type);
  if (floating && isnan(args[0].d)) return call_copy_text(call, str_of("NaN"), out);
  Decimal number = {type->id == TYPE_DECIMAL ? args[0].decimal : args[0].i, type->scale};
  if (floating ? signbit(args[0].d) : number.unscaled < 0) buffer_char(call->text, '-');
  buffer_str(call->text, pattern.prefix);
  if (floating && isinf(args[0].d)) {
    buffer_text(call->text, "\u221E");
  } else {
    number = floating ? round_double_to_even(args[0].d, pattern.most_places)
                      : decimal_round(number, pattern.most_places, ROUND_HALF_EVEN);
    print_digits(call->text, number, pattern.digits);
  }
  buffer_str(call->text, pattern.suffix);
  return call_take_text(call, out);
}

// One %[index$][flags][width][.precision]conversion.
typedef struct {
  int index, width, precision;
  char flags[10], conversion;
} Specifier;

static bool has_flag(const Specifier *spec, char flag) { return strchr(spec->flags, flag); }

static int read_count(Str *rest) {
  int count = -1;
  for (; rest->length && isdigit((unsigned char)*rest->bytes); *rest = text_from(*rest, 1)) {
    count = MIN(MAX(count, 0) * 10 + *rest->bytes - '0', 100000000);
  }
  return count;
}

static bool take(Str *rest, const char *choices, char *taken) {
  if (rest->length == 0 || !*rest->bytes || (choices && !strchr(choices, *rest->bytes)))
    return false;
  *taken = *rest->bytes;
  *rest = text_from(*rest, 1);
  return true;
}

static Specifier read_specifier(Str *rest) {
  Str indexed = *rest;
  Specifier spec = {.index = read_count(&indexed), .precision = -1};
  char mark;
  if (take(&indexed, "$", &mark)) {
    *rest = indexed;
  } else {
    spec.index = -1;
  }
  for (size_t i = 0; i + 1 < sizeof spec.flags && take(rest, "-#+ 0,(<", &spec.flags[i]);) i++;
  spec.width = read_count(rest);
  if (take(rest, ".", &mark)) spec.precision = read_count(rest);
  take(rest, NULL, &spec.conversion);
  return spec;
}

static void print_scientific(Buffer *out, Decimal number, int places) {
  int exponent = decimal_digits(number.unscaled) - 1 - number.scale;
  Decimal mantissa =
      decimal_round((Decimal){number.unscaled, number.scale + exponent}, places, ROUND_HALF_UP);
  if (decimal_digits(mantissa.unscaled) > mantissa.scale + 1) mantissa.scale++, exponent++;
  print_digits(out, mantissa, (Digits){1, places, 0});
  buffer_printf(out, "e%+03d", exponent);
}

// The sign, the digits and any zeros between them.
static void print_number(Buffer *out, const Specifier *spec, Value value) {
  bool whole = spec->conversion == 'd', negative = whole ? value.i < 0 : signbit(value.d);
  if (!whole && isnan(value.d)) return buffer_text(out, "NaN");
  bool bracketed = negative && has_flag(spec, '('), finite = whole || isfinite(value.d);
  buffer_text(out, bracketed             ? "("
                   : negative            ? "-"
                   : has_flag(spec, '+') ? "+"
                   : has_flag(spec, ' ') ? " "
                                         : "");
  size_t start = out->length;
  int places = whole ? 0 : spec->precision < 0 ? 6 : spec->precision;
  if (!finite) {
    buffer_text(out, "Infinity");
  } else if (tolower(spec->conversion) == 'e') {
    print_scientific(out, decimal_from_double(value.d), places);
  } else {
    Decimal number = whole ? (Decimal){value.i, 0}
                           : decimal_round(decimal_from_double(value.d), places, ROUND_HALF_UP);
    print_digits(out, number, (Digits){1, places, has_flag(spec, ',') ? 3 : 0});
  }
  if (bracketed) buffer_char(out, ')');
  size_t used = out->length,
         zeros = finite && has_flag(spec, '0') ? (size_t)MAX(spec->width - (int)used, 0) : 0;
  buffer_repeat(out, '0', zeros);
  if (zeros == 0 || out->failed) return;
  memmove(out->data + start + zeros, out->data + start, used - start);
  memset(out->data + start, '0', zeros);
}

static bool fail_format(Call *call, const char *problem, char conversion) {
  return error_raise(call->error, CONDITION("IllegalArgumentException", NULL, NULL), "%s: '%%%c'",
                     problem, conversion);
}

// Java is handed dates, times and intervals as the numbers that Spark stores.
static bool print_conversion(Call *call, Buffer *out, const Specifier *spec, const Type *type,
                             Value value) {
  char conversion = (char)tolower(spec->conversion);
  bool integer = type->layout <= LAYOUT_I64 && type->id > TYPE_BOOLEAN;
  if (type_is_nested(type) || type->id == TYPE_BINARY || !strchr("sbdxofec", conversion) ||
      has_flag(spec, '#')) {
    return error_unsupported(call->error, "this use of %%%c in %s", spec->conversion,
                             call->expr->name);
  }
  if (conversion == 'b') {
    buffer_text(out, !value.null && (type->id != TYPE_BOOLEAN || value.i) ? "true" : "false");
  } else if (conversion == 's' || value.null) {
    value_print(out, integer ? type_of(TYPE_LONG) : type, value, TEXT_CAST);
  } else if (strchr("fe", conversion) ? !type_is_floating(type)
                                      : !integer || spec->precision >= 0) {
    return fail_format(call, "The value does not suit its format", spec->conversion);
  } else if (conversion == 'c') {
    buffer_code_point(out, (uint32_t)value.i & 0x1FFFFF);
  } else if (conversion == 'x' || conversion == 'o') {
    uint64_t bits = (uint64_t)value.i & UINT64_MAX >> (64 - 8 * layout_width(type->layout));
    buffer_printf(out, conversion == 'x' ? "%0*" PRIx64 : "%0*" PRIo64,
                  has_flag(spec, '0') ? spec->width : 1, bits);
  } else {
    print_number(out, spec, value);
  }
  return true;
}

static bool print_argument(Call *call, const Specifier *spec, const Type *type, Value value) {
  Buffer *piece = call->state ? call->state : (call->state = buffer_new(call->lasting));
  piece->length = 0;
  TRY(print_conversion(call, piece, spec, type, value));
  Str text = {buffer_string(piece), (uint32_t)piece->length};
  if (spec->precision >= 0 && (value.null || strchr("sSbB", spec->conversion)))
    text.length = text_offset(text, spec->precision);
  if (isupper(spec->conversion) && !text_is_ascii(text))
    return error_unsupported(call->error, "%%S of text beyond ASCII");
  for (uint32_t i = 0; isupper(spec->conversion) && i < text.length; i++)
    piece->data[i] = (char)toupper(piece->data[i]);
  size_t spaces = (size_t)MAX(spec->width - (int)text_length(text), 0);
  buffer_repeat(call->text, ' ', has_flag(spec, '-') ? 0 : spaces);
  buffer_str(call->text, text);
  buffer_repeat(call->text, ' ', has_flag(spec, '-') ? spaces : 0);
  return true;
}

static bool format_string(Call *call, const Value *args, Value *out) {
  if (args[0].null) return give_null(out);
  Str rest = args[0].s;
  int next = 1, index = 0;
  for (char c; take(&rest, NULL, &c);) {
    Specifier spec = c == '%' ? read_specifier(&rest) : (Specifier){0};
    if (c != '%' || spec.conversion == '%' || spec.conversion == 'n') {
      buffer_char(call->text, spec.conversion == 'n' ? '\n' : c);
      continue;
    }
    if (!has_flag(&spec, '<')) index = spec.index >= 0 ? spec.index : next++;
    if (!isalpha((unsigned char)spec.conversion))
      return fail_format(call, "Unknown format", spec.conversion);
    if (index < 1 || index >= call->count)
      return fail_format(call, "No value for the format", spec.conversion);
    TRY(print_argument(call, &spec, call_type(call, index), args[index]));
  }
  return call_take_text(call, out);
}

static bool bind_format_string(const Context *, Expr *call, Error *) {
  call->nullable = call->args.items[0]->nullable;
  return true;
}

// clang-format off
FUNCTION_TABLE(format_functions,
  STRICT("format_number", "numeric^, int|string^ -> string?", .row = format_number),
  LENIENT("format_string", "string, any... -> string", .aliases = "printf",
          .refine = bind_format_string, .row = format_string),
);
