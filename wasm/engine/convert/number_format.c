// Prints integers and floating-point numbers as Java does.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "convert/float_libraries.h"
#include "convert/number_text.h"

int integer_format_padded(uint64_t number, int width, char *out) {
  int length = 1;
  for (uint64_t bound = 10; length < 20 && number >= bound; bound *= 10) length++;
  length = MAX(length, width);
  out[length] = 0;
  for (int i = length - 1; i >= 0; i--, number /= 10) out[i] = (char)('0' + number % 10);
  return length;
}

// Splits a number below 10^8 into halves, quarters and digits, each side by side in one word.
static int format_short(uint32_t number, char *out) {
  uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
  uint64_t hundreds = fours * 10486 >> 20 & 0x7F0000007F;
  uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
  uint64_t tens = pairs * 103 >> 10 & 0x000F000F000F000F;
  uint64_t digits = tens | (pairs - 10 * tens) << 8;
  int zeros = __builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
  uint64_t text = (digits + 0x3030303030303030) >> 8 * zeros;
  memcpy(out, &text, sizeof text);
  out[8 - zeros] = 0;
  return 8 - zeros;
}

int integer_format(int64_t number, char *out) {
  int sign = number < 0;
  uint64_t size = sign ? 0 - (uint64_t)number : (uint64_t)number;
  *out = '-';
  return sign + (size < 100000000 ? format_short((uint32_t)size, out + sign)
                                  : integer_format_padded(size, 1, out + sign));
}

// Java always prints two digits, so it takes the nearest two: 4.9E-324 rather than 5.0E-324. Only
// subnormal numbers are coarse enough for that to differ.
static ShortestDigits nearest_two_digits(double magnitude) {
  char text[NUMBER_TEXT_SIZE];
  snprintf(text, sizeof text, "%.1e", magnitude);
  uint64_t first = (uint64_t)(text[0] - '0'), second = (uint64_t)(text[2] - '0');
  int exponent = (int)strtol(text + 4, NULL, 10);
  return second ? (ShortestDigits){first * 10 + second, exponent - 1}
                : (ShortestDigits){first, exponent};
}

ShortestDigits double_digits(double number) {
  ShortestDigits shortest = {0, 0};
  if (number == 0) return shortest;
  shortest.digits = library_double_digits(fabs(number), &shortest.exponent);
  return shortest.digits < 10 && !isnormal(number) ? nearest_two_digits(fabs(number)) : shortest;
}

ShortestDigits float_digits(float number) {
  ShortestDigits shortest = {0, 0};
  if (number == 0) return shortest;
  shortest.digits = library_float_digits(fabsf(number), &shortest.exponent);
  return shortest.digits < 10 && !isnormal(number) ? nearest_two_digits(fabsf(number)) : shortest;
}

// Writes the digits with a point after the first `whole`, padding either side with zeros.
static char *write_with_point(const char *digits, int count, int whole, char *at) {
  if (whole <= 0) *at++ = '0';
  for (int i = 0; i < whole; i++) *at++ = i < count ? digits[i] : '0';
  *at++ = '.';
  if (whole >= count) *at++ = '0';
  for (int i = whole; i < count; i++) *at++ = i < 0 ? '0' : digits[i];
  *at = 0;
  return at;
}

static int write_finite(ShortestDigits shortest, bool negative, char *out) {
  char digits[NUMBER_TEXT_SIZE], *at = out;
  int count = integer_format_padded(shortest.digits, 1, digits);
  int power = count - 1 + shortest.exponent;
  if (negative) *at++ = '-';
  if (power >= -3 && power < 7) return (int)(write_with_point(digits, count, power + 1, at) - out);
  at = write_with_point(digits, count, 1, at);
  *at++ = 'E';
  if (power < 0) *at++ = '-';
  return (int)(at - out) + integer_format_padded((uint64_t)abs(power), 1, at);
}

static int write_special(double number, char *out) {
  return (int)(stpcpy(out, isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity") - out);
}

int double_format(double number, char *out) {
  if (!isfinite(number)) return write_special(number, out);
  return write_finite(double_digits(number), signbit(number), out);
}

int float_format(float number, char *out) {
  if (!isfinite(number)) return write_special(number, out);
  return write_finite(float_digits(number), signbit(number), out);
}
