// The errors that scalar functions and casts raise.
#pragma once

#include "base/error.h"

#define ERR_ANALYSIS(name, state) CONDITION("AnalysisException", name, state)
#define ERR_ARITHMETIC(name, state) CONDITION("ArithmeticException", name, state)
#define ERR_RUNTIME(name, state) CONDITION("SparkRuntimeException", name, state)
#define ERR_BAD_INDEX(name) CONDITION("ArrayIndexOutOfBoundsException", name, "22003")
#define ERR_BAD_PARAMETER(name) ERR_RUNTIME("INVALID_PARAMETER_VALUE." name, "22023")

#define ERR_WRONG_NUM_ARGS ERR_ANALYSIS("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "42605")
#define ERR_FIELD_NOT_FOUND ERR_ANALYSIS("FIELD_NOT_FOUND", "42704")
#define ERR_ARITHMETIC_OVERFLOW ERR_ARITHMETIC("ARITHMETIC_OVERFLOW", "22003")
#define ERR_BINARY_ARITHMETIC_OVERFLOW ERR_ARITHMETIC("BINARY_ARITHMETIC_OVERFLOW", "22003")
#define ERR_DIVIDE_BY_ZERO ERR_ARITHMETIC("DIVIDE_BY_ZERO", "22012")
#define ERR_REMAINDER_BY_ZERO ERR_ARITHMETIC("REMAINDER_BY_ZERO", "22012")
#define ERR_CAST_OVERFLOW ERR_ARITHMETIC("CAST_OVERFLOW", "22003")
#define ERR_DECIMAL_OUT_OF_RANGE \
  ERR_ARITHMETIC("NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", "22003")
#define ERR_CAST_INVALID_INPUT(exception) CONDITION(exception, "CAST_INVALID_INPUT", "22018")

// The end of many of Spark's messages.
#define ANSI_ADVICE "If necessary set \"spark.sql.ansi.enabled\" to \"false\" to bypass this error."
