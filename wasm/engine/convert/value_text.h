// Any value as the text that Spark gives it.
#pragma once

#include "column/value.h"

typedef enum {
  TEXT_CAST,  // CAST(x AS STRING): a nested null is "null", binary is its bytes
  TEXT_SHOW,  // a cell of show(), before escaping and cutting: "NULL", and binary as [01 FF]
} TextStyle;

void value_print(Buffer *out, const Type *type, Value value, TextStyle style);
const char *value_text(Arena *arena, const Type *type, Value value, TextStyle style);

// The microseconds, or for YEAR and MONTH the months, in one of an interval's units.
int64_t interval_unit_size(IntervalUnit unit);
