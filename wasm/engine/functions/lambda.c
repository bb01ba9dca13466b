// Lambdas that binders build for themselves.
#include "functions/lambda.h"

#include "functions/scalar.h"

const Expr *lambda_variable(const Context *context, const char *name, Field field) {
  Expr variable = {.kind = EXPR_VARIABLE,
                   .name = name,
                   .id = context_new_id(context),
                   .type = field.type,
                   .nullable = field.nullable};
  return expr_new(context->arena, variable);
}

const Expr *lambda_new(Arena *arena, ExprList body_and_parameters) {
  const Expr *body = body_and_parameters.items[0];
  return expr_new(arena, (Expr){.kind = EXPR_LAMBDA,
                                .type = body->type,
                                .nullable = body->nullable,
                                .args = body_and_parameters});
}

// Repeating a larger operand would let nested calls double at each level.
enum { MAX_REPEATED_NODES = 64 };

// What is left of `budget` after counting nodes; it stops counting at zero.
static int spend_on_nodes(const Expr *expr, int budget) {
  budget--;
  for (int i = 0; i < expr->args.count && budget > 0; i++)
    budget = spend_on_nodes(expr->args.items[i], budget);
  return budget;
}

const Expr *lambda_share(const Context *context, const Expr *value) {
  if (spend_on_nodes(value, MAX_REPEATED_NODES) > 0 && expr_is_deterministic(value)) return value;
  return lambda_variable(context, "shared",
                         (Field){.type = value->type, .nullable = value->nullable});
}

const Expr *lambda_let(const Context *context, const Expr *shared, const Expr *value,
                       const Expr *body, Error *error) {
  Arena *arena = context->arena;
  if (!body || shared == value) return body;
  const Expr *results =
      BUILD("transform", BUILD("array", value), lambda_new(arena, EXPRS(arena, body, shared)));
  Expr only = *BUILD("getitem", results, expr_int(arena, 0));
  only.nullable = body->nullable;
  return expr_new(arena, only);
}
