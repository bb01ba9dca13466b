// Spark's rules for bringing operands to one type, beyond type_wider in functions.h.
#pragma once

#include "plan/expr.h"

static inline bool type_is_datetime(const Type *type) {
  return type->id >= TYPE_DATE && type->id <= TYPE_TIMESTAMP_NTZ;
}
static inline bool type_is_interval(const Type *type) {
  return type->id == TYPE_YEAR_MONTH || type->id == TYPE_DAY_TIME;
}
// Of an integral type.
static inline int64_t type_highest(const Type *type) {
  return INT64_MAX >> (64 - 8 * layout_width(type->layout));
}
static inline int64_t type_lowest(const Type *type) { return -type_highest(type) - 1; }
// Keeps as many low bits as the integral type has, as Java's narrowing casts do.
static inline int64_t type_wrap(const Type *type, int64_t number) {
  size_t spare = 64 - 8 * layout_width(type->layout);
  return (int64_t)((uint64_t)number << spare) >> spare;
}

// The decimal type that a value of this type becomes when a decimal is called for.
const Type *type_as_decimal(Arena *arena, const Type *type);
// As type_wider, but never between a string and another type.
const Type *type_wider_without_strings(const Context *context, const Type *a, const Type *b);

// Casts the two operands of an operator to one type, or both to decimals, which may then differ.

typedef enum { OPERATOR_ARITHMETIC, OPERATOR_COMPARISON } OperatorKind;
[[nodiscard]] bool coerce_operands(const Context *context, Expr *call, OperatorKind kind,
                                   Error *error);
// For operands that an operator does not take; `wanted` names the types that it does.
bool fail_operand_type(const Context *context, const Expr *call, const char *wanted, Error *error);
// DATATYPE_MISMATCH.DATA_DIFF_TYPES, about every `step`th operand from `first`.
bool fail_differing_types(const Context *context, const Expr *call, int first, int step,
                          Error *error);
