// Java specifies StrictMath by fdlibm's algorithms, so the same digits need the same polynomials,
// evaluated in the same order.
#include "functions/java_math.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

// ln 2 in two parts, the first short enough to multiply by any exponent exactly.
static const double LN2_HIGH = 0x1.62e42feep-1, LN2_LOW = 0x1.a39ef35793c76p-33;

static int32_t high_word(double x) {
  int64_t bits;
  memcpy(&bits, &x, sizeof bits);
  return (int32_t)(bits >> 32);
}

static double from_high_word(int32_t high) {
  uint64_t bits = (uint64_t)high << 32;
  double x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

// The leading 21 bits of a number, whose products are exact.
static double head(double x) { return from_high_word(high_word(x)); }

static double exp_remainder(double r) {
  static const double C[] = {0x1.555555555553ep-3, -0x1.6c16c16bebd93p-9, 0x1.1566aaf25de2cp-14,
                             -0x1.bbd41c5d26bf1p-20, 0x1.6376972bea4d0p-25};
  double t = r * r;
  return r - t * (C[0] + t * (C[1] + t * (C[2] + t * (C[3] + t * C[4]))));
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
  if (!(x <= 0x1.62e42fefa39efp9 && x >= -0x1.74910d52d3051p9)) return exp(x);
  int32_t size = high_word(fabs(x));
  if (size < 0x3e300000) return 1 + x;
  // x = k ln 2 + r, with r at most half of ln 2 in size.
  int k = 0;
  if (size > 0x3fd62e42) k = x < 0 ? -1 : 1;
  if (size >= 0x3ff0a2b2) k = (int)(0x1.71547652b82fep0 * x + copysign(0.5, x));
  double high = x - k * LN2_HIGH, low = k * LN2_LOW, r = high - low, c = exp_remainder(r);
  if (k == 0) return 1 - ((r * c) / (c - 2) - r);
  return ldexp(1 - ((low - (r * c) / (2 - c)) - high), k);
}

// A number as the sum of a head and a much smaller tail.
typedef struct {
  double head, tail;
} Split;

static Split split_log2(double x) {
  static const double C[] = {0x1.3333333333303p-1, 0x1.b6db6db6fabffp-2, 0x1.55555518f264dp-2,
                             0x1.17460a91d4101p-2, 0x1.d864a93c9db65p-3, 0x1.a7e284a454eefp-3};
  static const double SCALE = 0x1.ec709dc3a03fdp-1;  // 2 / (3 ln 2)
  static const Split SPLIT_SCALE = {0x1.ec709ep-1, -0x1.e2fe0145b01f5p-28};
  int exponent;
  x = 2 * frexp(x, &exponent);
  int32_t top = high_word(x) & 0xfffff;
  if (top >= 0xbb67a) x /= 2;
  if (top < 0xbb67a) exponent--;
  // The series is in s = (x - centre) / (x + centre).
  bool middle = top > 0x3988e && top < 0xbb67a;
  double centre = middle ? 1.5 : 1;
  Split centre_log = middle ? (Split){0x1.2b8034p-1, 0x1.cfdeb43cfd006p-27} : (Split){0, 0};
  double u = x - centre, v = 1 / (x + centre), s = u * v, s_head = head(s);
  double t_head = from_high_word(((high_word(x) >> 1) | 0x20000000) + 0x80000 + (middle << 18));
  double s_tail = v * ((u - s_head * t_head) - s_head * (x - (t_head - centre)));
  double z = s * s;
  double r = z * z * (C[0] + z * (C[1] + z * (C[2] + z * (C[3] + z * (C[4] + z * C[5])))));
  r += s_tail * (s_head + s);
  z = s_head * s_head;
  t_head = head(3 + z + r);
  u = s_head * t_head;
  v = s_tail * t_head + (r - ((t_head - 3) - z)) * s;
  double p_head = head(u + v), z_head = SPLIT_SCALE.head * p_head;
  double z_tail = SPLIT_SCALE.tail * p_head + (v - (p_head - u)) * SCALE + centre_log.tail;
  double sum = head(((z_head + z_tail) + centre_log.head) + exponent);
  return (Split){sum, z_tail - (((sum - exponent) - centre_log.head) - z_head)};
}

static double split_exp2(Split power) {
  static const Split SPLIT_LN2 = {0x1.62e43p-1, -0x1.05c610ca86c39p-29};
  double sum = power.tail + power.head;
  double whole = high_word(fabs(sum)) > 0x3fe00000 ? round(head(sum)) : 0;
  power.head -= whole;
  double t = head(power.tail + power.head), u = t * SPLIT_LN2.head;
  double v = (power.tail - (t - power.head)) * M_LN2 + t * SPLIT_LN2.tail;
  double z = u + v, w = v - (z - u), c = exp_remainder(z);
  return ldexp(1 - (((z * c) / (c - 2) - (w + z * w)) - z), (int)whole);
}

double strict_pow(double x, double y) {
  if (y == 2) return x * x;
  if (y == -1) return 1 / x;
  if (y == 0.5 && x > 0) return sqrt(x);
  if (fabs(x) == 1 && !isfinite(y)) return NAN;
  bool special =
      x == 0 || !isfinite(x) || y == 0 || y == 1 || !(fabs(y) <= 0x1p31) || (x < 0 && y != rint(y));
  if (special) return pow(x, y);
  Split logarithm = split_log2(fabs(x));
  Split power = {head(y) * logarithm.head, (y - head(y)) * logarithm.head + y * logarithm.tail};
  if (fabs(power.head) > 1100) return pow(x, y);
  return (x < 0 && fmod(y, 2) != 0 ? -1 : 1) * split_exp2(power);
}

// Half of e^x, for an x so large that e^-x no longer counts.
static double half_exp(double x) {
  if (high_word(x) < 0x40862e42) return 0.5 * strict_exp(x);
  double root = strict_exp(0.5 * x);
  return 0.5 * root * root;
}

double strict_sinh(double x) {
  double size = fabs(x), t = expm1(size);
  if (size < 0x1p-28) return x;
  if (size >= 22) return copysign(half_exp(size), x);
  return copysign(0.5, x) * (size < 1 ? 2 * t - t * t / (t + 1) : t + t / (t + 1));
}

double strict_cosh(double x) {
  double size = fabs(x);
  if (size >= 22) return half_exp(size);
  if (high_word(size) >= 0x3fd62e43) return 0.5 * strict_exp(size) + 0.5 / strict_exp(size);
  double t = expm1(size), w = 1 + t;
  return 1 + t * t / (w + w);
}

double strict_tanh(double x) {
  double size = fabs(x), t = expm1(size >= 1 ? 2 * size : -2 * size);
  if (size < 0x1p-55) return x;
  return copysign(size >= 22 ? 1 : size >= 1 ? 1 - 2 / (t + 2) : -t / (t + 2), x);
}

// A first guess from the exponent, a rational step to 23 bits, and one of Newton's.
double strict_cbrt(double x) {
  double size = fabs(x);
  if (!isnormal(x)) return cbrt(x);
  double t = from_high_word(high_word(size) / 3 + 715094163), s = 19.0 / 35 + t * t / size * t;
  t *= 5.0 / 14 + 45.0 / 28 / (s + 99.0 / 70 - 864.0 / 1225 / s);
  t = from_high_word(high_word(t) + 1);
  double r = size / (t * t);
  return copysign(t + t * ((r - t) / (t + t + r)), x);
}

double strict_hypot(double x, double y) {
  double a = fmax(fabs(x), fabs(y)), b = fmin(fabs(x), fabs(y)), gap = a - b;
  if (isnan(x + y) || a > 0x1p500 || b < 0x1p-500) return hypot(x, y);
  if (gap > b) return sqrt(head(a) * head(a) - (b * -b - (a - head(a)) * (a + head(a))));
  a += a;
  return sqrt(head(a) * head(b) - (gap * -gap - (head(a) * (b - head(b)) + (a - head(a)) * b)));
}
