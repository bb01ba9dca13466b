// Decimals of up to 38 digits, held as an unscaled 128-bit integer whose scale travels beside it.
// A function that returns false found a result of more than 38 digits; callers check a narrower
// precision with decimal_fits.
#pragma once

#include "base/buffer.h"
#include "base/numbers.h"
#include "base/str.h"

typedef struct {
  Int128 unscaled;
  int scale;
} Decimal;

typedef enum { ROUND_HALF_UP, ROUND_HALF_EVEN, ROUND_DOWN, ROUND_FLOOR, ROUND_CEILING } Rounding;

// 10 to the power of 0 up to 38.
Int128 decimal_power(int exponent);
// How many digits the number has; zero has one.
int decimal_digits(Int128 unscaled);
static inline bool decimal_fits(Int128 unscaled, int precision) {
  Int128 limit = decimal_power(precision);
  return unscaled < limit && unscaled > -limit;
}

// Any scales, negative ones included.
bool decimal_rescale(Decimal number, int scale, Rounding rounding, Int128 *out);

// To no more than `places` after the point; a number with fewer is left as it is.
Decimal decimal_round(Decimal number, int places, Rounding rounding);

// The exact result, rounded half up to `scale`. Scales are 0 to 38, and no divisor is zero.
bool decimal_add(Decimal a, Decimal b, int scale, Int128 *out);
bool decimal_multiply(Decimal a, Decimal b, int scale, Int128 *out);
bool decimal_divide(Decimal a, Decimal b, int scale, Int128 *out);
bool decimal_remainder(Decimal a, Decimal b, int scale, Int128 *out);
// The quotient with its fraction cut off.
bool decimal_quotient(Decimal a, Decimal b, Int128 *out);
int decimal_compare(Decimal a, Decimal b);

// Text is read as Java's BigDecimal reads it: a sign, digits with a point, an exponent, no spaces.
typedef enum { DECIMAL_OK, DECIMAL_MALFORMED, DECIMAL_TOO_LARGE } DecimalStatus;
// Rounds half up to `scale`.
DecimalStatus decimal_parse(Str text, int precision, int scale, Int128 *out);
// Keeps the scale that the text has, or 0 if that is negative, as for a literal.
DecimalStatus decimal_parse_exact(Str text, Decimal *out);
// The precision of the narrowest type that holds the number at its scale.
int decimal_precision(Decimal number);

// Every digit of the scale, and no exponent: 0.000000010.
void decimal_print(Buffer *out, Decimal number);
// As BigDecimal.toString, which gives small numbers an exponent: 1.0E-8.
void decimal_print_scientific(Buffer *out, Decimal number);

// Correctly rounded.
double decimal_to_double(Decimal number);
float decimal_to_float(Decimal number);
// The digits that a finite double prints with; the scale may be anything.
Decimal decimal_from_double(double number);
