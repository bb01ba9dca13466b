// The errors that only aggregate functions raise.
#pragma once

#include "base/error.h"

#define ERR_NEGATIVE_FREQUENCY \
  CONDITION("IllegalArgumentException", "NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION", "22003")
#define ERR_ARITHMETIC_OVERFLOW CONDITION("ArithmeticException", "ARITHMETIC_OVERFLOW", "22003")
#define ERR_NUMERIC_OUT_OF_RANGE \
  CONDITION("ArithmeticException", "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", "22003")
#define ERR_DIVIDE_BY_ZERO CONDITION("ArithmeticException", "DIVIDE_BY_ZERO", "22012")
