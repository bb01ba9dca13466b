// Spark's XORShiftRandom, with the methods that it inherits from java.util.Random.
#include "functions/random.h"

#include <math.h>

#include "functions/hash.h"
#include "functions/java_math.h"

// Scala's MurmurHash3.arraySeed.
enum { ARRAY_SEED = 0x3c074a61 };

Random random_new(int64_t seed) {
  uint64_t bytes = __builtin_bswap64((uint64_t)seed);
  Value key = {.i = (int64_t)bytes};
  int32_t low = hash_value(type_of(TYPE_LONG), key, ARRAY_SEED);
  int32_t high = hash_value(type_of(TYPE_LONG), key, low);
  return (Random){.state = (uint64_t)high << 32 | (uint32_t)low};
}

int32_t random_below(Random *random, int32_t bound) {
  int64_t bits = random_bits(random, 31);
  if ((bound & (bound - 1)) == 0) return (int32_t)(bound * bits >> 31);
  while (bits - bits % bound + bound - 1 > INT32_MAX) bits = random_bits(random, 31);
  return (int32_t)(bits % bound);
}

int64_t random_long(Random *random) {
  uint64_t high = (uint64_t)random_bits(random, 32) << 32;
  return (int64_t)(high + (uint64_t)random_bits(random, 32));
}

// The polar method, which makes two at a time.
double random_gaussian(Random *random) {
  random->has_spare = !random->has_spare;
  if (!random->has_spare) return random->spare_gaussian;
  double x, y, radius;
  do {
    x = 2 * random_double(random) - 1;
    y = 2 * random_double(random) - 1;
    radius = x * x + y * y;
  } while (radius >= 1 || radius == 0);
  double factor = sqrt(-2 * strict_log(radius) / radius);
  random->spare_gaussian = y * factor;
  return x * factor;
}
