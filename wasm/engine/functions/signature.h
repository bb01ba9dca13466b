// Signatures: a function's parameters and result as one line of text, such as
//
//   "string|binary, int, int=2147483647 -> $1"
//
// A parameter lists the types it takes, as schemas name them (boolean, int, bigint, double, string,
// date, timestamp, timestamp_ntz...) or by family: any, orderable, numeric, integral, decimal,
// year_month, day_time, array, map, struct, lambda. An operand of another type is cast to the first
// that Spark would cast it to. After the types may come, in this order:
//   ^     no cast but that of a NULL to a simple type
//   !     the operand must be foldable
//   ?     it may be left out; or
//   =x    it defaults to 12, true, 'text' or null; or
//   ...   it stands for any number of operands, none included.
// The result is a type, array<type> (array<type?> if it may hold nulls), or $n for the type of
// operand n. It is nullable when an operand is; a final ? makes it always so, and a final ! never.
// The result may be left out for the caller to set.
#pragma once

#include "plan/function.h"

// Checks the number and types of call->args, adds casts and defaults to them, and sets the type and
// nullability. `call` is a model for expr_new whose kind, name and function are set, for messages.
[[nodiscard]] bool signature_apply(const Context *context, const char *signature, Expr *call,
                                   Error *error);

// These raise Spark's errors about a call, and return false. Operands count from 0.
// WRONG_NUM_ARGS; `expected` is as "2" or "[1, 2]".
bool fail_argument_count(const Expr *call, const char *expected, Error *error);
// DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE; `expected` is as "\"NUMERIC\"".
bool fail_argument_type(const Context *context, const Expr *call, int index, const char *expected,
                        Error *error);
// Any other DATATYPE_MISMATCH; `condition` is its whole name.
__attribute__((format(printf, 5, 6))) bool fail_mismatch(const Context *context, const Expr *call,
                                                         const char *condition, Error *error,
                                                         const char *format, ...);

// DATATYPE_MISMATCH.INVALID_ORDERING_TYPE.
bool fail_unordered(const Context *context, const Expr *call, const Type *type, Error *error);

// False for a map, and for anything that holds one.
bool type_is_orderable(const Type *type);
