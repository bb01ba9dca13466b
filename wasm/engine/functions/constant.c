// The value of a foldable operand while binding, which comes before the evaluator exists.
#include "functions/cast.h"
#include "functions/functions.h"

static bool run_on_one_row(const Context *context, const Expr *expr, Value *out, Error *error) {
  Arena *arena = context->arena;
  Vector *args = NEW_ARRAY(arena, Vector, expr->args.count), result;
  LIST_EACH(arg, expr->args) {
    Value value;
    TRY(call_constant(context, expr, arg_index, &value, error));
    args[arg_index] = vector_constant(arena, arg->type, value, 1);
  }
  Call call = call_new(expr, arena, arena, buffer_new(arena));
  call.error = error;
  TRY((expr->kind == EXPR_CAST ? cast_run : call_run)(&call, args, 1, &result));
  *out = vector_get(&result, 0);
  return true;
}

bool call_constant(const Context *context, const Expr *call, int index, Value *out, Error *error) {
  const Expr *expr = function_replacement(context, expr_unalias(call->args.items[index]));
  *out = expr->value;
  if (expr->kind == EXPR_LITERAL) return true;
  bool plain = expr->kind == EXPR_CALL && expr->function->bind == scalar_bind &&
               scalar_of(expr->function)->form == FORM_PLAIN;
  if (plain || expr->kind == EXPR_CAST) return run_on_one_row(context, expr, out, error);
  return error_unsupported(error, "a conditional expression as a constant argument of %s",
                           call->name);
}
