// One value of any type, for literals, nested data and slow paths. Its type travels beside it.
#pragma once

#include "column/type.h"

// Booleans and every integer-like type use `i`; a float is widened into `d`.
struct Value {
  union {
    int64_t i;
    double d;
    Int128 decimal;
    Str s;
    Items items;
  };
  bool null;
};

#define VALUE_NULL ((Value){.null = true})

// Spark's order for doubles: NaN equals itself and is greatest, and -0.0 equals 0.0.
static inline int double_compare(double a, double b) {
  if (a < b) return -1;
  if (a > b) return 1;
  return (a != a) - (b != b);
}

// Spark's order, with null first at every depth.
int value_compare(const Type *type, Value a, Value b);
// Copies strings and items into the arena.
Value value_copy(Arena *arena, const Type *type, Value value);
