// A borrowed run of bytes, usually UTF-8, with no terminator.
#pragma once

#include <stdint.h>
#include <string.h>

typedef struct {
  const char *bytes;
  uint32_t length;
} Str;

#define STR_FORMAT "%.*s"
#define STR_ARGS(s) (int)(s).length, (s).bytes

static inline Str str_of(const char *text) { return (Str){text, (uint32_t)strlen(text)}; }

// How many leading bytes are the same. It goes a word at a time, as wasm's memcmp does not.
static inline uint32_t str_shared_prefix(const char *a, const char *b, uint32_t length) {
  uint32_t at = 0;
  for (uint64_t x, y; at + sizeof x <= length; at += sizeof x) {
    memcpy(&x, a + at, sizeof x);
    memcpy(&y, b + at, sizeof y);
    if (x != y) return at + (uint32_t)__builtin_ctzll(x ^ y) / 8;
  }
  while (at < length && a[at] == b[at]) at++;
  return at;
}

static inline bool str_equal(Str a, Str b) {
  return a.length == b.length && str_shared_prefix(a.bytes, b.bytes, a.length) == a.length;
}

// Byte order, which is also Spark's order for strings.
static inline int str_compare(Str a, Str b) {
  uint32_t shorter = a.length < b.length ? a.length : b.length;
  uint32_t at = str_shared_prefix(a.bytes, b.bytes, shorter);
  if (at < shorter) return (unsigned char)a.bytes[at] - (unsigned char)b.bytes[at];
  return (a.length > b.length) - (a.length < b.length);
}

// Compares identifiers as Spark does by default, ignoring case.
bool name_equal(const char *a, const char *b);
