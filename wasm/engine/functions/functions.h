// Scalar functions and generators: finding them, typing calls, and Spark's rules for casts.
#pragma once

#include "plan/function.h"

// By any of its names, ignoring case; NULL when Larder has none.
const Function *function_find(const char *name);
// Every name that function_find knows.
NameList function_names(Arena *arena);
// Whether real Spark has a built-in function of this name, of any kind.
bool function_exists_in_spark(const char *name);

// Binds a call of a scalar function whose args are resolved. The canonical names that other
// folders rely on: and or not = <=> < <= > >= + - * / % negative isnull isnotnull isnan coalesce if
// in (value, items...), inset (the same, as the optimizer leaves long lists), case (when, then,
// ..., optional else), like startswith endswith contains, getfield (struct, name), getitem (array
// or map, key), named_struct, array, knownfloatingpointnormalized, normalizenanandzero.
[[nodiscard]] bool function_call(const Context *context, const char *name, ExprList args,
                                 const Expr **out, Error *error);
// For calls that cannot fail because the engine chose the operands, such as isnotnull(x).
const Expr *function_must_call(const Context *context, const char *name, ExprList args);
// The parts joined by a left-nested AND, or NULL for none.
const Expr *function_conjunction(const Context *context, ExprList parts);

// What Spark's optimizer first turns a call such as nvl, between or left into, itself free of such
// calls at its root; any other expression is returned as it is.
const Expr *function_replacement(const Context *context, const Expr *expr);
// The expression with its own nullability worked out again, after that of its operands has changed.
const Expr *function_update_nullable(const Context *context, const Expr *expr);

// Checks that an EXPR_CAST of a resolved operand is allowed, and sets its mode and nullability.
[[nodiscard]] bool cast_bind(const Context *context, const Expr *cast, const Expr **out,
                             Error *error);
// The cast that the analyzer adds by itself; `expr` unchanged when it has that type.
const Expr *cast_implicit(const Context *context, const Expr *expr, const Type *to);
// The type that Spark widens both to, as in a union or coalesce; NULL when there is none.
const Type *type_wider(const Context *context, const Type *a, const Type *b);

// A generator's call has the type array<struct<its columns>> and evaluates to its rows.

// A function that takes lambdas says what types their parameters have. `args` are resolved but
// for the lambdas; `types` has room for as many parameters as the lambda at `index` declares.
[[nodiscard]] bool function_lambda_types(const Context *context, const Function *function,
                                         ExprList args, int index, Field *types, Error *error);
