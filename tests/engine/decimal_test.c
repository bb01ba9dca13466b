// Seeded properties of decimal arithmetic and text, at every size up to 38 digits.
#include "convert/decimal.h"

#include "support/client.h"

enum { ROUNDS = 20000 };

// Results are checked modulo this prime, which needs no wide arithmetic.
static const Int128 PRIME = 2305843009213693951;

static Decimal random_decimal(uint64_t *seed) {
  Decimal number = {.scale = (int)draw(seed, draw(seed, 2) ? 39 : 6)};
  bool nines = draw(seed, 8) == 0;
  for (uint32_t left = draw(seed, 39); left > 0; left--) {
    number.unscaled = number.unscaled * 10 + (nines ? 9 : draw(seed, 10));
  }
  if (draw(seed, 2)) number.unscaled = -number.unscaled;
  return number;
}

static Int128 residue(Decimal number, int scale) {
  Int128 rest = number.unscaled % PRIME;
  for (int i = number.scale; i < scale; i++) rest = rest * 10 % PRIME;
  return rest;
}

static void check_text(Decimal number, int round) {
  Buffer text = {0};
  Decimal back;
  Int128 parsed, rescaled;
  (round % 2 ? decimal_print : decimal_print_scientific)(&text, number);
  Str written = str_of(buffer_string(&text));
  REQUIRE(decimal_parse_exact(written, &back) == DECIMAL_OK, "%s", written.bytes);
  REQUIRE(back.unscaled == number.unscaled && back.scale == number.scale, "%s", written.bytes);
  REQUIRE(decimal_to_double(number) == strtod(written.bytes, NULL), "%s", written.bytes);

  int scale = round % 39;
  bool fits = decimal_rescale(number, scale, ROUND_HALF_UP, &rescaled);
  REQUIRE(fits == (decimal_parse(written, 38, scale, &parsed) == DECIMAL_OK), "%s", written.bytes);
  REQUIRE(!fits || parsed == rescaled, "%s at scale %d", written.bytes, scale);
  buffer_release(&text);
}

static void check_sum(Decimal a, Decimal b, int round) {
  Decimal sum = {.scale = MAX(a.scale, b.scale)};
  if (!decimal_add(a, b, sum.scale, &sum.unscaled)) return;
  REQUIRE((residue(a, sum.scale) + residue(b, sum.scale) - residue(sum, 0)) % PRIME == 0,
          "round %d", round);
  int sign = (b.unscaled > 0) - (b.unscaled < 0);
  REQUIRE(decimal_compare(sum, a) == sign, "round %d", round);
}

// a = quotient * b + remainder, with a remainder smaller than b.
static void check_division(Decimal a, Decimal b, int round) {
  Decimal remainder = {.scale = MAX(a.scale, b.scale)};
  Int128 quotient, nearest;
  if (b.unscaled == 0 || !decimal_quotient(a, b, &quotient)) return;
  REQUIRE(decimal_remainder(a, b, remainder.scale, &remainder.unscaled), "round %d", round);
  Int128 product = quotient % PRIME * residue(b, remainder.scale);
  REQUIRE((product + residue(remainder, 0) - residue(a, remainder.scale)) % PRIME == 0, "round %d",
          round);
  Decimal twice = remainder, size = {MAX(b.unscaled, -b.unscaled), b.scale};
  twice.unscaled = MAX(remainder.unscaled, -remainder.unscaled);
  REQUIRE(decimal_compare(twice, size) < 0, "round %d", round);

  if (!decimal_add(twice, twice, twice.scale, &twice.unscaled) ||
      !decimal_divide(a, b, 0, &nearest))
    return;
  int away = (a.unscaled < 0) == (b.unscaled < 0) ? 1 : -1;
  REQUIRE(nearest == quotient + (decimal_compare(twice, size) >= 0) * away, "round %d", round);
}

// Multiplying by 1.000... takes the wide route, and must round as rescaling does.
static void check_product(Decimal a, int round) {
  int zeros = round % 38, scale = round / 38 % 39;
  Int128 product, rescaled;
  bool fits = decimal_rescale(a, scale, ROUND_HALF_UP, &rescaled);
  REQUIRE(fits == decimal_multiply(a, (Decimal){decimal_power(zeros), zeros}, scale, &product),
          "round %d", round);
  REQUIRE(!fits || product == rescaled, "round %d", round);
}

int main(void) {
  uint64_t seed = 1;
  for (int round = 0; round < ROUNDS; round++) {
    Decimal a = random_decimal(&seed), b = random_decimal(&seed);
    check_text(a, round);
    check_sum(a, b, round);
    check_division(a, b, round);
    check_product(a, round);
  }
  return 0;
}
