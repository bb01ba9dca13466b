// Lambdas that binders build for themselves.
#pragma once

#include "plan/expr.h"

const Expr *lambda_variable(const Context *context, const char *name, Field field);
const Expr *lambda_new(Arena *arena, ExprList body_and_parameters);

// For a replacement that uses an operand twice, though a random or large one must run only once:
// build the body from lambda_share's result, then pass it through lambda_let. A NULL body is passed
// on.
const Expr *lambda_share(const Context *context, const Expr *value);
const Expr *lambda_let(const Context *context, const Expr *shared, const Expr *value,
                       const Expr *body, Error *error);
