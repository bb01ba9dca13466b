// Decimals to and from text, doubles and floats.
#include <ctype.h>
#include <stdio.h>

#include "convert/decimal.h"
#include "convert/number_text.h"

enum { MAX_DIGITS = 38, DIGITS_SIZE = 56 };

// A number's text taken apart: the digits without leading zeros, perhaps with a point among them.
typedef struct {
  bool negative;
  const char *digits;
  int64_t count, scale;
} Numeral;

static bool numeral_read(Str text, Numeral *out) {
  const char *at = text.bytes, *end = at + text.length;
  *out = (Numeral){.negative = at < end && *at == '-'};
  if (at < end && (*at == '-' || *at == '+')) at++;
  bool any_digit = false, after_point = false;
  for (; at < end; at++) {
    if (*at == '.' && !after_point) {
      after_point = true;
      continue;
    }
    if (!isdigit((unsigned char)*at)) break;
    any_digit = true;
    out->scale += after_point;
    if (!out->digits && *at != '0') out->digits = at;
    out->count += out->digits != NULL;
  }
  if (at == end) return any_digit;
  int64_t exponent;
  if (*at != 'e' && *at != 'E') return false;
  if (!integer_parse((Str){at + 1, (uint32_t)(end - at - 1)}, -INT32_MAX, INT32_MAX, &exponent)) {
    return false;
  }
  out->scale -= exponent;
  return any_digit;
}

static DecimalStatus numeral_value(Numeral numeral, int precision, int scale, Int128 *out) {
  int64_t kept = numeral.count ? numeral.count - numeral.scale + scale : 0;
  if (kept > precision) return DECIMAL_TOO_LARGE;
  Int128 size = 0;
  const char *at = numeral.digits;
  for (int64_t i = 0; i <= kept; i++) {
    int digit = 0;
    if (i < numeral.count) {
      at += *at == '.';
      digit = *at++ - '0';
    }
    size = i < kept ? size * 10 + digit : size + (digit >= 5);
  }
  *out = numeral.negative ? -size : size;
  return decimal_fits(size, precision) ? DECIMAL_OK : DECIMAL_TOO_LARGE;
}

DecimalStatus decimal_parse(Str text, int precision, int scale, Int128 *out) {
  Numeral numeral;
  if (!numeral_read(text, &numeral)) return DECIMAL_MALFORMED;
  return numeral_value(numeral, precision, scale, out);
}

DecimalStatus decimal_parse_exact(Str text, Decimal *out) {
  Numeral numeral;
  if (!numeral_read(text, &numeral)) return DECIMAL_MALFORMED;
  if (numeral.scale > MAX_DIGITS) return DECIMAL_TOO_LARGE;
  out->scale = (int)MAX(numeral.scale, 0);
  return numeral_value(numeral, MAX_DIGITS, out->scale, &out->unscaled);
}

// The digits of the magnitude; returns how many.
static int write_digits(Int128 unscaled, char *out) {
  UInt128 size = unscaled < 0 ? -(UInt128)unscaled : (UInt128)unscaled;
  if (size >> 64 == 0) return integer_format_padded((uint64_t)size, 1, out);
  UInt128 split = (UInt128)decimal_power(19);
  int length = integer_format_padded((uint64_t)(size / split), 1, out);
  return length + integer_format_padded((uint64_t)(size % split), 19, out + length);
}

void decimal_print(Buffer *out, Decimal number) {
  char digits[DIGITS_SIZE];
  int count = write_digits(number.unscaled, digits);
  int whole = MIN(MAX(count - number.scale, 0), count);
  if (number.unscaled < 0) buffer_char(out, '-');
  buffer_append(out, whole ? digits : "0", (size_t)MAX(whole, 1));
  if (number.scale <= 0) {
    if (number.unscaled) buffer_repeat(out, '0', (size_t)-number.scale);
    return;
  }
  buffer_char(out, '.');
  buffer_repeat(out, '0', (size_t)MAX(number.scale - count, 0));
  buffer_append(out, digits + whole, (size_t)(count - whole));
}

void decimal_print_scientific(Buffer *out, Decimal number) {
  int fraction = decimal_digits(number.unscaled) - 1, exponent = fraction - number.scale;
  bool plain = number.scale >= 0 && exponent >= -6;
  decimal_print(out, plain ? number : (Decimal){number.unscaled, fraction});
  if (!plain) buffer_printf(out, "E%+d", exponent);
}

// As "-125e-2", for the parsers that round correctly.
static Str write_with_exponent(Decimal number, char *out) {
  out[0] = number.unscaled < 0 ? '-' : '+';
  int length = 1 + write_digits(number.unscaled, out + 1);
  length += snprintf(out + length, 16, "e%d", -number.scale);
  return (Str){out, (uint32_t)length};
}

double decimal_to_double(Decimal number) {
  // With both operands exact, one division rounds correctly.
  if (decimal_fits(number.unscaled, 15) && number.scale >= 0 && number.scale <= 18) {
    return (double)(int64_t)number.unscaled / (double)(int64_t)decimal_power(number.scale);
  }
  char text[2 * DIGITS_SIZE];
  double result = 0;
  double_parse(write_with_exponent(number, text), &result);
  return result;
}

float decimal_to_float(Decimal number) {
  char text[2 * DIGITS_SIZE];
  float result = 0;
  float_parse(write_with_exponent(number, text), &result);
  return result;
}

Decimal decimal_from_double(double number) {
  ShortestDigits shortest = double_digits(number);
  Int128 size = shortest.digits;
  return (Decimal){number < 0 ? -size : size, -shortest.exponent};
}
