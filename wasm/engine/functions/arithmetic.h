// What number arithmetic shares with the arithmetic of dates and intervals, and with rounding.
#pragma once

#include "functions/scalar.h"

// Binds + - * or / when an operand is a date, a timestamp or an interval.
[[nodiscard]] bool bind_temporal_arithmetic(const Context *context, Expr *call, Error *error);

// ARITHMETIC_OVERFLOW, suggesting the try_ function if there is one. Always returns false.
bool fail_arithmetic_overflow(Call *call, const char *what, const char *alternative);

// What + and - take, as Spark's errors put it.
#define ADDABLE_TYPES \
  "(\"NUMERIC\" or \"INTERVAL DAY TO SECOND\" or \"INTERVAL YEAR TO MONTH\" or \"INTERVAL\")"
