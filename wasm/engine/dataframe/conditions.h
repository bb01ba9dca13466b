// The conditions that Spark's DataFrame API raises before analysis.
#pragma once

#include "base/error.h"

#define ERR_COLUMN_EXISTS CONDITION("AnalysisException", "COLUMN_ALREADY_EXISTS", "42711")
#define ERR_IN_JVM CONDITION("Py4JJavaError", NULL, NULL)
#define ERR_JOIN_TYPE CONDITION("AnalysisException", "UNSUPPORTED_JOIN_TYPE", "0A000")
#define ERR_NAME_NOT_AMONG CONDITION("AnalysisException", "_LEGACY_ERROR_TEMP_1201", NULL)
#define ERR_NOT_NUMERIC CONDITION("AnalysisException", "_LEGACY_ERROR_TEMP_1323", NULL)
#define ERR_NO_UNPIVOT_VALUES \
  CONDITION("AnalysisException", "UNPIVOT_REQUIRES_VALUE_COLUMNS", "42K0A")
#define ERR_REQUIREMENT CONDITION("IllegalArgumentException", NULL, NULL)
#define ERR_STAR_IN_PIVOT CONDITION("AnalysisException", "INVALID_USAGE_OF_STAR_OR_REGEX", "42000")
#define ERR_STATISTIC CONDITION("IllegalArgumentException", "UNRECOGNIZED_STATISTIC", "42704")
