// The generator of java.util.Random, which Spark uses with fixed seeds in several places.
#pragma once

#include <stdint.h>

#define JAVA_RANDOM_MULTIPLIER UINT64_C(0x5deece66d)

typedef struct {
  uint64_t state;  // only the low 48 bits count
} JavaRandom;

static inline JavaRandom java_random_new(int64_t seed) {
  return (JavaRandom){(uint64_t)seed ^ JAVA_RANDOM_MULTIPLIER};
}

static inline int32_t java_random_int(JavaRandom *random) {
  random->state = random->state * JAVA_RANDOM_MULTIPLIER + 11;
  return (int32_t)(random->state >> 16);
}

static inline int64_t java_random_long(JavaRandom *random) {
  uint64_t high = (uint64_t)java_random_int(random) << 32;
  return (int64_t)(high + (uint64_t)(int64_t)java_random_int(random));
}

// From 0 up to `bound`, which is positive.
static inline int java_random_below(JavaRandom *random, int bound) {
  for (;;) {
    int64_t bits = (uint32_t)java_random_int(random) >> 1;
    if ((bound & (bound - 1)) == 0) return (int)(bound * bits >> 31);
    if (bits - bits % bound + (bound - 1) <= INT32_MAX) return (int)(bits % bound);
  }
}
