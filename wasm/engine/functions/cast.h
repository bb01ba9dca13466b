// Casts at run time, and what the rest of this folder needs to know of their rules.
#pragma once

#include "convert/decimal.h"
#include "functions/scalar.h"

// Runs an EXPR_CAST. call->ansi says whether a value that does not convert is an error or null.
[[nodiscard]] bool cast_run(Call *call, const Vector *operand, int rows, Vector *out);
// Of a value that may be null.
[[nodiscard]] bool cast_value(Call *call, CastMode mode, const Type *from, const Type *to,
                              Value value, Value *out);

// Whether Spark takes it that the cast can turn a value into null.
bool cast_may_give_null(const Type *from, const Type *to);
bool cast_is_nullable(const Expr *cast);

// Gives the number at the precision and scale of `type`; if it does not fit, fails or gives null.
[[nodiscard]] bool give_decimal(Call *call, Decimal number, const Type *type, Value *out);
// As Java casts: towards zero, saturating, and 0 for NaN.
static inline int64_t double_to_long(double number) {
  if (number != number) return 0;
  return number >= 0x1p63 ? INT64_MAX : number <= -0x1p63 ? INT64_MIN : (int64_t)number;
}
