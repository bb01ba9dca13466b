// 64-bit fingerprints of key values. A number or a string of up to seven bytes is its own print;
// other values are hashed.
#pragma once

#include "column/vector.h"

#define GOLDEN 0x9e3779b97f4a7c15
#define HASHED_STRING ((uint64_t)0xff << 56)  // no short string has these bits

static inline uint64_t stir(uint64_t word) {
  word *= 0xd6e8feb86659fd93;
  word = (word ^ word >> 32) * GOLDEN;
  return word ^ word >> 29;
}

// Returns whether unequal values are sure to get unequal prints. Even then, null shares its print
// with one 64-bit integer.
bool column_prints(const Vector *column, int rows, uint64_t *restrict prints);
