// Sine, cosine and tangent. The JVM's are correctly rounded for nearly every operand, while the C
// library's miss a few in a hundred, so these carry twice a double's digits.
#include <math.h>

#include "functions/java_math.h"

// The unevaluated sum of two doubles.
typedef struct {
  double high, low;
} Pair;

static Pair pair_add(Pair a, Pair b) {
  double sum = a.high + b.high, from_b = sum - a.high;
  double rest = (a.high - (sum - from_b)) + (b.high - from_b) + a.low + b.low;
  return (Pair){sum + rest, rest - ((sum + rest) - sum)};
}

// Dekker's split into two halves whose products are exact.
static Pair halves(double x) {
  double spread = x * (0x1p27 + 1), high = spread - (spread - x);
  return (Pair){high, x - high};
}

static Pair pair_multiply(Pair a, Pair b) {
  Pair x = halves(a.high), y = halves(b.high);
  double product = a.high * b.high;
  double rest = ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low;
  return (Pair){product, rest + a.high * b.low + a.low * b.high};
}

static Pair pair_divide(Pair a, Pair b) {
  double quotient = a.high / b.high;
  Pair rest = pair_add(a, pair_multiply(b, (Pair){-quotient, 0}));
  return (Pair){quotient, rest.high / b.high};
}

// Taylor's series from the inside out: of sin(r) / r when `first` is 3, and of cos(r) when it is 2.
// Only the outermost terms need the extra digits.
static Pair series(Pair r, int first) {
  Pair square = pair_multiply(r, r), sum = {1, 0};
  int n = first + 18;
  for (; n > first + 4; n -= 2) sum.high = 1 - square.high * sum.high / (n * (n - 1));
  for (; n >= first; n -= 2) {
    sum = pair_add((Pair){1, 0}, pair_divide(pair_multiply(square, sum), (Pair){-n * (n - 1), 0}));
  }
  return sum;
}

// The sine of x plus so many quarter turns.
static Pair turned_sine(double x, int quarters) {
  // A quarter turn in parts, short enough for each multiple below to be exact.
  static const double QUARTER[] = {0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69,
                                   0x1.b839a252049c1p-104};
  double count = rint(x * M_2_PI);
  Pair r = {x, 0};
  for (int i = 0; i < 4; i++) r = pair_add(r, (Pair){-count * QUARTER[i], 0});
  quarters += (int)count;
  Pair size = quarters & 1 ? series(r, 2) : pair_multiply(r, series(r, 3));
  return quarters & 2 ? (Pair){-size.high, -size.low} : size;
}

static int is_moderate(double x) { return fabs(x) > 0x1p-27 && fabs(x) < 0x1p20; }
static double rounded(Pair pair) { return pair.high + pair.low; }

double java_sin(double x) { return is_moderate(x) ? rounded(turned_sine(x, 0)) : sin(x); }
double java_cos(double x) { return is_moderate(x) ? rounded(turned_sine(x, 1)) : cos(x); }
double java_tan(double x) {
  return is_moderate(x) ? rounded(pair_divide(turned_sine(x, 0), turned_sine(x, 1))) : tan(x);
}
