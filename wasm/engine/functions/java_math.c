// Java specifies StrictMath by fdlibm's algorithms, so the same digits need the same polynomials,
// evaluated in the same order.
#include "functions/java_math.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#pragma STDC FP_CONTRACT OFF

// ln 2 in two parts, the first short enough to multiply by any exponent exactly.
static const double LN2_HIGH = 0x1.62e42feep-1, LN2_LOW = 0x1.a39ef35793c76p-33;

static int32_t high_word(double x) {
  int64_t bits;
  memcpy(&bits, &x, sizeof bits);
  return (int32_t)(bits >> 32);
}

double strict_log(double x) {
  static const double C[] = {0x1.5555555555593p-1, 0x1.999999997fa04p-2, 0x1.2492494229359p-2,
                             0x1.c71c51d8e78afp-3, 0x1.7466496cb03dep-3, 0x1.39a09d078c69fp-3,
                             0x1.2f112df3e5244p-3};
  if (!(x > 0) || isinf(x)) return log(x);
  // x = 2^k (1 + f), with 1 + f between the square roots of a half and of two.
  int exponent;
  double mantissa = frexp(x, &exponent);
  int32_t top = high_word(mantissa) & 0xfffff;
  if (top < 0x6a09c) {
    mantissa *= 2;
    exponent--;
  }
  double f = mantissa - 1, k = exponent;
  if (((top + 2) & 0xfffff) < 3) {
    double tail = f * f * (0.5 - 0.33333333333333333 * f);
    return k * LN2_HIGH - ((tail - k * LN2_LOW) - f);
  }
  double s = f / (2 + f), z = s * s, w = z * z;
  double tail =
      z * (C[0] + w * (C[2] + w * (C[4] + w * C[6]))) + w * (C[1] + w * (C[3] + w * C[5]));
  if (top >= 0x6147a && top <= 0x6b851) {
    double half_square = 0.5 * f * f;
    return k * LN2_HIGH - ((half_square - (s * (half_square + tail) + k * LN2_LOW)) - f);
  }
  return k * LN2_HIGH - ((s * (f - tail) - k * LN2_LOW) - f);
}

double strict_log10(double x) {
  static const double INVERSE_LN10 = 0x1.bcb7b1526e50ep-2;
  static const double LOG2_HIGH = 0x1.34413509f6p-2, LOG2_LOW = 0x1.9fef311f12b36p-42;
  if (!(x > 0) || isinf(x)) return log10(x);
  int exponent;
  double mantissa = frexp(x, &exponent);
  if (exponent > 0) {
    mantissa *= 2;
    exponent--;
  }
  return (exponent * LOG2_LOW + INVERSE_LN10 * strict_log(mantissa)) + exponent * LOG2_HIGH;
}

double strict_exp(double x) {
  static const double C[] = {0x1.555555555553ep-3, -0x1.6c16c16bebd93p-9, 0x1.1566aaf25de2cp-14,
                             -0x1.bbd41c5d26bf1p-20, 0x1.6376972bea4d0p-25};
  if (!(x <= 0x1.62e42fefa39efp9 && x >= -0x1.74910d52d3051p9)) return exp(x);
  int32_t size = high_word(fabs(x));
  if (size < 0x3e300000) return 1 + x;
  // x = k ln 2 + r, with r at most half of ln 2 in size.
  int k = 0;
  if (size > 0x3fd62e42) k = x < 0 ? -1 : 1;
  if (size >= 0x3ff0a2b2) k = (int)(0x1.71547652b82fep0 * x + copysign(0.5, x));
  double high = x - k * LN2_HIGH, low = k * LN2_LOW, r = high - low, t = r * r;
  double c = r - t * (C[0] + t * (C[1] + t * (C[2] + t * (C[3] + t * C[4]))));
  if (k == 0) return 1 - ((r * c) / (c - 2) - r);
  return ldexp(1 - ((low - (r * c) / (2 - c)) - high), k);
}
