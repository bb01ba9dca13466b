// The errors that only aggregate functions raise.
#pragma once

#include "functions/conditions.h"

#define ERR_NEGATIVE_FREQUENCY \
  CONDITION("IllegalArgumentException", "NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION", "22003")
