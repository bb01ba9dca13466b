// The errors that settings, views and caches raise.
#pragma once

#include "base/error.h"

#define ERR_CANNOT_MODIFY_CONFIG CONDITION("AnalysisException", "CANNOT_MODIFY_CONFIG", "46110")
#define ERR_CANNOT_MODIFY_STATIC_CONFIG \
  CONDITION("AnalysisException", "CANNOT_MODIFY_STATIC_CONFIG", "46110")
#define ERR_CONF_TYPE \
  CONDITION("IllegalArgumentException", "INVALID_CONF_VALUE.TYPE_MISMATCH", "22022")
#define ERR_CONF_REQUIREMENT \
  CONDITION("IllegalArgumentException", "INVALID_CONF_VALUE.REQUIREMENT", "22022")
#define ERR_CONF_NOT_FOUND CONDITION("SparkNoSuchElementException", "SQL_CONF_NOT_FOUND", "42K0I")
#define ERR_INVALID_DRIVER_MEMORY \
  CONDITION("IllegalArgumentException", "INVALID_DRIVER_MEMORY", "F0000")
#define ERR_ILLEGAL_ARGUMENT CONDITION("IllegalArgumentException", NULL, NULL)
#define ERR_VIEW_EXISTS CONDITION("AnalysisException", "TEMP_TABLE_OR_VIEW_ALREADY_EXISTS", "42P07")
#define ERR_VIEW_NAME CONDITION("AnalysisException", "_LEGACY_ERROR_TEMP_1321", NULL)
#define ERR_VIEW_NAME_PARTS \
  CONDITION("AnalysisException", "TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS", "428EK")
#define ERR_RECURSIVE_VIEW CONDITION("AnalysisException", "RECURSIVE_VIEW", "42K0H")
#define ERR_SESSION_STOPPED CONDITION("PySparkRuntimeError", NULL, NULL)
