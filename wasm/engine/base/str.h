// A borrowed run of bytes, usually UTF-8, with no terminator.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
  const char *bytes;
  uint32_t length;
} Str;

#define STR_FORMAT "%.*s"
#define STR_ARGS(s) (int)(s).length, (s).bytes

static inline Str str_of(const char *text) { return (Str){text, (uint32_t)strlen(text)}; }

static inline bool str_equal(Str a, Str b) {
  return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

// Byte order, which is also Spark's order for strings.
static inline int str_compare(Str a, Str b) {
  uint32_t shared = a.length < b.length ? a.length : b.length;
  int order = shared ? memcmp(a.bytes, b.bytes, shared) : 0;
  return order ? order : (a.length > b.length) - (a.length < b.length);
}

// Compares identifiers as Spark does by default, ignoring case.
bool name_equal(const char *a, const char *b);
