// What plans know about a function of any kind. functions/ and aggregates/ hold the definitions.
#pragma once

#include "plan/expr.h"

typedef enum {
  FUNCTION_SCALAR,
  FUNCTION_AGGREGATE,
  FUNCTION_WINDOW,
  FUNCTION_GENERATOR
} FunctionKind;

enum {
  TRAIT_NULL_INTOLERANT = 1,  // any null operand gives null, so a filter on it implies isnotnull
  TRAIT_COMMUTATIVE = 2,      // cache matching ignores the order and nesting of operands
  TRAIT_NONDETERMINISTIC = 4,
  TRAIT_MAY_RAISE = 8,  // Spark calls it throwable, and keeps it behind the filters before it
};

typedef enum {
  PRINT_PLAN,  // (cast(quantity#4 as double) * unit_price#5)
  PRINT_NAME,  // (quantity * unit_price), the default name of a column
  PRINT_SQL,   // as in error messages: quoted strings, typed literals
} PrintStyle;

struct Function {
  const char *name;  // canonical, in lower case; operators go by their symbol
  FunctionKind kind;
  unsigned traits;

  // Checks an EXPR_NAMED_CALL whose args are resolved, and makes the resolved expression: casts
  // added, type and nullability set. It may be any expression, not only a call of this function.
  bool (*bind)(const Context *context, const Function *self, const Expr *call, const Expr **out,
               Error *error);
  // NULL for the usual name(a, b).
  void (*print)(Buffer *out, const Expr *call, PrintStyle style);
  // The owning folder's part: signature, kernels.
  const void *body;
};
