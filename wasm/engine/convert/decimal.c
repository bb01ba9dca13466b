// Decimal arithmetic: in 128 bits where that is enough, and otherwise exactly in 384.
#include "convert/decimal.h"

#include <stdckdint.h>

enum { MAX_DIGITS = 38 };

#define TEN_POWERS(base)                                                             \
  (base), (base) * 10, (base) * 100, (base) * 1000, (base) * 10000, (base) * 100000, \
      (base) * 1000000, (base) * 10000000, (base) * 100000000
#define E10 ((Int128)10000000000)

Int128 decimal_power(int exponent) {
  static const Int128 POWERS[MAX_DIGITS + 1] = {TEN_POWERS((Int128)1),
                                                E10 / 10,
                                                TEN_POWERS(E10),
                                                (E10 * E10) / 10,
                                                TEN_POWERS((E10 * E10)),
                                                (E10 * E10 * E10) / 10,
                                                TEN_POWERS((E10 * E10 * E10))};
  return POWERS[exponent];
}

static UInt128 magnitude(Int128 number) { return number < 0 ? -(UInt128)number : (UInt128)number; }

int decimal_digits(Int128 unscaled) {
  int digits = 1;
  while (digits <= MAX_DIGITS && magnitude(unscaled) >= (UInt128)decimal_power(digits)) digits++;
  return digits;
}

int decimal_precision(Decimal number) { return MAX(decimal_digits(number.unscaled), number.scale); }

static bool with_sign(UInt128 size, bool negative, Int128 *out) {
  if (size >= (UInt128)decimal_power(MAX_DIGITS)) return false;
  *out = negative ? -(Int128)size : (Int128)size;
  return true;
}

// Most numbers fit in 64 bits, where division is one instruction.
static UInt128 quotient_of(UInt128 a, UInt128 b) {
  return (a | b) >> 64 ? a / b : (uint64_t)a / (uint64_t)b;
}

static UInt128 divide_rounding(UInt128 size, UInt128 divisor, bool negative, Rounding rounding) {
  UInt128 quotient = quotient_of(size, divisor), rest = size - quotient * divisor;
  switch (rounding) {
    case ROUND_HALF_UP: return quotient + (rest >= divisor - rest);
    case ROUND_HALF_EVEN: return quotient + (rest + (quotient & 1) > divisor - rest);
    case ROUND_FLOOR: return quotient + (rest && negative);
    case ROUND_CEILING: return quotient + (rest && !negative);
    default: return quotient;
  }
}

bool decimal_rescale(Decimal number, int scale, Rounding rounding, Int128 *out) {
  int64_t shift = (int64_t)scale - number.scale;
  bool negative = number.unscaled < 0;
  UInt128 size = magnitude(number.unscaled);
  if (shift == 0 || size == 0) return with_sign(size, negative, out);
  if (shift > 0) {
    if (shift > MAX_DIGITS || !decimal_fits(number.unscaled, MAX_DIGITS - (int)shift)) return false;
    *out = number.unscaled * decimal_power((int)shift);
    return true;
  }
  UInt128 divisor = -shift > MAX_DIGITS ? ~(UInt128)0 : (UInt128)decimal_power((int)-shift);
  return with_sign(divide_rounding(size, divisor, negative, rounding), negative, out);
}

Decimal decimal_round(Decimal number, int places, Rounding rounding) {
  if (places >= number.scale) return number;
  Decimal rounded = {.scale = places};
  decimal_rescale(number, places, rounding, &rounded.unscaled);
  return rounded;
}

// An unsigned number with room for 38 digits times 10^76. The least significant limb comes first.
enum { LIMBS = 12 };
typedef struct {
  uint32_t limbs[LIMBS];
} Wide;

static Wide wide_of(UInt128 number) {
  Wide wide = {0};
  for (int i = 0; i < 4; i++) wide.limbs[i] = (uint32_t)(number >> (32 * i));
  return wide;
}

static Wide wide_multiply(Wide a, Wide b) {
  Wide product = {0};
  for (int i = 0; i < LIMBS; i++) {
    uint64_t carry = 0;
    for (int j = 0; b.limbs[i] && i + j < LIMBS; j++) {
      carry += (uint64_t)b.limbs[i] * a.limbs[j] + product.limbs[i + j];
      product.limbs[i + j] = (uint32_t)carry;
      carry >>= 32;
    }
  }
  return product;
}

// The magnitude times 10^exponent.
static Wide wide_scaled(Int128 number, int exponent) {
  Wide wide = wide_of(magnitude(number));
  for (; exponent > 0; exponent -= MAX_DIGITS) {
    wide = wide_multiply(wide, wide_of((UInt128)decimal_power(MIN(exponent, MAX_DIGITS))));
  }
  return wide;
}

static int wide_compare(const Wide *a, const Wide *b) {
  for (int i = LIMBS - 1; i >= 0; i--) {
    if (a->limbs[i] != b->limbs[i]) return a->limbs[i] < b->limbs[i] ? -1 : 1;
  }
  return 0;
}

// Adds b times `sign`, which is 1 or -1.
static void wide_add(Wide *a, const Wide *b, int sign) {
  int64_t carry = 0;
  for (int i = 0; i < LIMBS; i++) {
    carry += a->limbs[i] + (int64_t)b->limbs[i] * sign;
    a->limbs[i] = (uint32_t)carry;
    carry >>= 32;
  }
}

static Wide wide_divide(const Wide *number, const Wide *divisor, Wide *rest) {
  Wide quotient = *rest = (Wide){0};
  int used = LIMBS;
  while (used > 0 && number->limbs[used - 1] == 0) used--;
  for (int bit = used * 32 - 1; bit >= 0; bit--) {
    wide_add(rest, rest, 1);
    rest->limbs[0] |= number->limbs[bit / 32] >> (bit % 32) & 1;
    if (wide_compare(rest, divisor) < 0) continue;
    wide_add(rest, divisor, -1);
    quotient.limbs[bit / 32] |= 1u << (bit % 32);
  }
  return quotient;
}

// number / divisor, rounded half up or else cut off.
static bool wide_ratio(Wide number, Wide divisor, bool negative, bool round, Int128 *out) {
  Wide rest, quotient = wide_divide(&number, &divisor, &rest);
  UInt128 size = 0;
  for (int i = LIMBS - 1; i >= 0; i--) {
    if (size >> 95) return false;
    size = size << 32 | quotient.limbs[i];
  }
  wide_add(&rest, &rest, 1);
  return with_sign(size + (round && wide_compare(&rest, &divisor) >= 0), negative, out);
}

static bool wide_rescale(Wide number, bool negative, int from, int to, Int128 *out) {
  return wide_ratio(wide_multiply(number, wide_scaled(1, to - from)), wide_scaled(1, from - to),
                    negative, true, out);
}

// Brings both to the larger scale, if they then fit.
static bool align(Decimal a, Decimal b, Int128 *x, Int128 *y) {
  int scale = MAX(a.scale, b.scale);
  return decimal_rescale(a, scale, ROUND_DOWN, x) && decimal_rescale(b, scale, ROUND_DOWN, y);
}

bool decimal_add(Decimal a, Decimal b, int scale, Int128 *out) {
  int exact = MAX(a.scale, b.scale);
  Int128 x, y, sum;
  if (align(a, b, &x, &y) && !ckd_add(&sum, x, y)) {
    return decimal_rescale((Decimal){sum, exact}, scale, ROUND_HALF_UP, out);
  }
  Wide first = wide_scaled(a.unscaled, exact - a.scale);
  Wide second = wide_scaled(b.unscaled, exact - b.scale);
  if (wide_compare(&first, &second) < 0) return decimal_add(b, a, scale, out);
  wide_add(&first, &second, (a.unscaled < 0) == (b.unscaled < 0) ? 1 : -1);
  return wide_rescale(first, a.unscaled < 0, exact, scale, out);
}

bool decimal_multiply(Decimal a, Decimal b, int scale, Int128 *out) {
  UInt128 x = magnitude(a.unscaled), y = magnitude(b.unscaled), product;
  bool negative = (a.unscaled < 0) != (b.unscaled < 0);
  Decimal exact = {.scale = a.scale + b.scale};
  if (!ckd_mul(&product, x, y) && with_sign(product, negative, &exact.unscaled)) {
    return decimal_rescale(exact, scale, ROUND_HALF_UP, out);
  }
  return wide_rescale(wide_multiply(wide_of(x), wide_of(y)), negative, exact.scale, scale, out);
}

static bool divide(Decimal a, Decimal b, int scale, Rounding rounding, Int128 *out) {
  bool negative = (a.unscaled < 0) != (b.unscaled < 0);
  int shift = scale + b.scale - a.scale;
  Int128 x, y;
  if (align((Decimal){a.unscaled, 0}, (Decimal){b.unscaled, shift}, &x, &y)) {
    return with_sign(divide_rounding(magnitude(x), magnitude(y), negative, rounding), negative,
                     out);
  }
  return wide_ratio(wide_scaled(a.unscaled, shift), wide_scaled(b.unscaled, -shift), negative,
                    rounding == ROUND_HALF_UP, out);
}

bool decimal_divide(Decimal a, Decimal b, int scale, Int128 *out) {
  return divide(a, b, scale, ROUND_HALF_UP, out);
}

bool decimal_quotient(Decimal a, Decimal b, Int128 *out) {
  return divide(a, b, 0, ROUND_DOWN, out);
}

bool decimal_remainder(Decimal a, Decimal b, int scale, Int128 *out) {
  int exact = MAX(a.scale, b.scale);
  Int128 x, y;
  if (align(a, b, &x, &y)) {
    return decimal_rescale((Decimal){x % y, exact}, scale, ROUND_HALF_UP, out);
  }
  Wide number = wide_scaled(a.unscaled, exact - a.scale);
  Wide divisor = wide_scaled(b.unscaled, exact - b.scale), rest;
  wide_divide(&number, &divisor, &rest);
  return wide_rescale(rest, a.unscaled < 0, exact, scale, out);
}

int decimal_compare(Decimal a, Decimal b) {
  Int128 x, y;
  if (align(a, b, &x, &y)) return (x > y) - (x < y);
  // The one that no longer fits is the larger in size.
  return (a.scale < b.scale ? a.unscaled > 0 : b.unscaled < 0) ? 1 : -1;
}
