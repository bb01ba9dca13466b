// Sixteen bytes at a time. The compiler's vector types do all but the one operation below.
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/numbers.h"

#if defined(__wasm_simd128__)
#include <wasm_simd128.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

typedef int8_t Bytes16 __attribute__((vector_size(16)));
typedef uint8_t Unsigned16 __attribute__((vector_size(16)));

ALWAYS_INLINE Bytes16 bytes_load(const char *from) {
  Bytes16 bytes;
  memcpy(&bytes, from, sizeof bytes);
  return bytes;
}

ALWAYS_INLINE Bytes16 bytes_repeat(char c) { return (Bytes16){0} + (int8_t)c; }

// The first `count` bytes, or all sixteen, and then zeros.
ALWAYS_INLINE Bytes16 bytes_keep(Bytes16 bytes, uint32_t count) {
  const Bytes16 positions = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return bytes & (positions < (int8_t)MIN(count, sizeof bytes));
}

// `yes` where the mask is set, and `no` elsewhere.
ALWAYS_INLINE Unsigned16 bytes_choose(Bytes16 mask, Unsigned16 yes, Unsigned16 no) {
  return ((Unsigned16)mask & yes) | (~(Unsigned16)mask & no);
}

// Bit i is the top bit of byte i.
ALWAYS_INLINE uint32_t bytes_mask(Bytes16 bytes) {
#if defined(__wasm_simd128__)
  return wasm_i8x16_bitmask((v128_t)bytes);
#elif defined(__SSE2__)
  return (uint32_t)_mm_movemask_epi8((__m128i)bytes);
#else
  uint32_t mask = 0;
  for (int i = 0; i < 16; i++) mask |= (uint32_t)(bytes[i] < 0) << i;
  return mask;
#endif
}

// How many bytes come before the first that is marked: at most `limit`, and at most sixteen.
ALWAYS_INLINE uint32_t bytes_before_mark(Bytes16 marks, size_t limit) {
  return (uint32_t)__builtin_ctz(bytes_mask(marks) | 1u << MIN(limit, sizeof marks));
}
