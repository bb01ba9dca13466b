// The error conditions of the converters.
#pragma once

#include "base/error.h"

#define ERR_PATTERN_CHANGED          \
  CONDITION("SparkUpgradeException", \
            "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION", "42K0B")
#define ERR_PATTERN_WEEK_BASED          \
  CONDITION("IllegalArgumentException", \
            "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN", "42K0B")
#define ERR_PATTERN_INVALID \
  CONDITION("SparkRuntimeException", "INVALID_DATETIME_PATTERN.WITH_SUGGESTION", "22007")
#define ERR_PATTERN_LENGTH \
  CONDITION("IllegalArgumentException", "INVALID_DATETIME_PATTERN.LENGTH", "22007")
#define ERR_PATTERN_CHARACTER \
  CONDITION("IllegalArgumentException", "INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER", "22007")
