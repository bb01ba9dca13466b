// Spark's column compression: measures each scheme that a type allows, and writes the best.
#pragma once

#include "cache/batch.h"

// A column's values that are not null, in the plain scheme: fixed-width, or each after its length.
typedef struct {
  const Type *type;
  const char *bytes;
  uint32_t length, count;
} PlainValues;

typedef struct {
  Scheme scheme;
  uint32_t bytes;
  Value lower, upper;  // borrowed from the values; decimals in `i`

  // For a dictionary.
  const uint32_t *entries;  // where each first occurs among the values
  uint32_t entry_count;
  const uint16_t *codes;
} SchemeChoice;

// For a type that has a scheme. False when memory is refused.
[[nodiscard]] bool scheme_choose(Arena *scratch, PlainValues values, bool compress,
                                 SchemeChoice *out);
// Writes choice->bytes bytes.
void scheme_write(PlainValues values, const SchemeChoice *choice, char *out);

enum { DELTA_ESCAPE = -128 };

// The integer of 1, 2, 4 or 8 bytes at `at`.
ALWAYS_INLINE int64_t load_integer(const char *at, int width) {
  switch (width) {
#define LOAD(ctype)                     \
  case sizeof(ctype): {                 \
    ctype number;                       \
    memcpy(&number, at, sizeof number); \
    return number;                      \
  }
    LOAD(int8_t) LOAD(int16_t) LOAD(int32_t) LOAD(int64_t)
#undef LOAD
  }
  return 0;
}

// Calls function(width, ...) with a constant width, so that each width gets a loop of its own.
#define WITH_WIDTH(width, function, ...)     \
  ((width) == 4   ? function(4, __VA_ARGS__) \
   : (width) == 8 ? function(8, __VA_ARGS__) \
   : (width) == 1 ? function(1, __VA_ARGS__) \
   : (width) == 2 ? function(2, __VA_ARGS__) \
                  : function(0, __VA_ARGS__))

// The size of the value at `at`; a width of 0 stands for one that starts with its length.
ALWAYS_INLINE uint32_t plain_size(const char *at, int width) {
  return width ? (uint32_t)width : 4 + (uint32_t)load_integer(at, 4);
}
