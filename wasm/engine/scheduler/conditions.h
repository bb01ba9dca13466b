// The errors that running a query raises.
#pragma once

#include "base/error.h"

#define ERR_SCALAR_SUBQUERY_TOO_MANY_ROWS \
  CONDITION("SparkRuntimeException", "SCALAR_SUBQUERY_TOO_MANY_ROWS", "21000")
