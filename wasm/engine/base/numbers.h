// Small arithmetic that every layer uses.
#pragma once

#include <stdint.h>

__extension__ typedef __int128 Int128;
__extension__ typedef unsigned __int128 UInt128;

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
// Of an unsigned word, by 1 to one less than its bits.
#define ROTATE_LEFT(word, by) ((word) << (by) | (word) >> (8 * sizeof(word) - (by)))
#define ROTATE_RIGHT(word, by) ROTATE_LEFT(word, 8 * sizeof(word) - (by))
#define ALWAYS_INLINE static inline __attribute__((always_inline))

// In wasm a wide product is a call, which small operands do not need.
ALWAYS_INLINE Int128 wide_product(int64_t a, int64_t b) {
  return a == (int32_t)a && b == (int32_t)b ? (Int128)(a * b) : (Int128)a * b;
}

// Conversions that wasm can do two at a time, for whole numbers below 2^51 in size. Adding one to
// the anchor leaves it in the low bits.
typedef union {
  double number;
  uint64_t bits;
} DoubleBits;
#define WHOLE_ANCHOR ((DoubleBits){0x1.8p52})
ALWAYS_INLINE int64_t whole_of_double(double whole) {
  return (int64_t)((DoubleBits){whole + WHOLE_ANCHOR.number}.bits - WHOLE_ANCHOR.bits);
}
ALWAYS_INLINE double double_of_whole(int64_t whole) {
  return (DoubleBits){.bits = WHOLE_ANCHOR.bits + (uint64_t)whole}.number - WHOLE_ANCHOR.number;
}
