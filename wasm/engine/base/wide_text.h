// Comparing strings sixteen bytes at a time, so that short ones take no branch on their length.
// These read past the end of a string, which vectors allow.
#pragma once

#include "base/simd.h"
#include "base/str.h"

// Where two runs first differ: at `length` or later if they do not.
ALWAYS_INLINE uint32_t bytes_first_difference(const char *a, const char *b, uint32_t length) {
  for (uint32_t at = 0; at < length; at += sizeof(Bytes16)) {
    uint32_t differing = bytes_mask(bytes_load(a + at) == bytes_load(b + at)) ^ UINT16_MAX;
    if (differing | (length - at <= sizeof(Bytes16)))
      return at + (uint32_t)__builtin_ctz(differing | 1u << sizeof(Bytes16));
  }
  return length;
}

ALWAYS_INLINE bool bytes_equal(const char *a, const char *b, uint32_t length) {
  return bytes_first_difference(a, b, length) >= length;
}

ALWAYS_INLINE bool text_equal(Str a, Str b) {
  return (a.length == b.length) & bytes_equal(a.bytes, b.bytes, MIN(a.length, b.length));
}

// -1, 0 or 1, in byte order.
ALWAYS_INLINE int text_compare(Str a, Str b) {
  uint32_t shared = MIN(a.length, b.length), at = bytes_first_difference(a.bytes, b.bytes, shared);
  uint32_t x = at < shared ? (uint8_t)a.bytes[at] : a.length;
  uint32_t y = at < shared ? (uint8_t)b.bytes[at] : b.length;
  return (x > y) - (x < y);
}
