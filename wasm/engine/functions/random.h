// Spark's XORShiftRandom, with the methods that it inherits from java.util.Random.
#pragma once

#include <stdint.h>

typedef struct {
  uint64_t state;
  double spare_gaussian;
  bool has_spare;
} Random;

// As `new XORShiftRandom(seed)`; rand() and sample() pass their seed plus the partition.
Random random_new(int64_t seed);

static inline int32_t random_bits(Random *random, int bits) {
  uint64_t next = random->state ^ (random->state << 21);
  next ^= next >> 35;
  next ^= next << 4;
  random->state = next;
  return (int32_t)(next & ((UINT64_C(1) << bits) - 1));
}

static inline double random_double(Random *random) {
  int64_t high = random_bits(random, 26);
  return (double)((high << 27) + random_bits(random, 27)) * 0x1p-53;
}

// From 0 up to `bound`, which is positive.
int32_t random_below(Random *random, int32_t bound);
int64_t random_long(Random *random);
double random_gaussian(Random *random);
