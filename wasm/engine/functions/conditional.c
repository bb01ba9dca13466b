// Logic, conditionals, and the functions that test for or replace null and NaN.
#include <math.h>

#include "functions/coercion.h"
#include "functions/conditions.h"
#include "functions/functions.h"
#include "functions/lambda.h"
#include "functions/scalar.h"
#include "functions/signature.h"
#include "plan/expr_print.h"

MAP_BODY(negation, int8_t, int8_t, x ^ 1)

static bool bind_connective(const Context *context, Expr *call, Error *error) {
  if (context->settings->ansi) TRY(coerce_operands(context, call, OPERATOR_COMPARISON, error));
  if (arg_type(call, 0)->id > TYPE_BOOLEAN || arg_type(call, 1)->id > TYPE_BOOLEAN)
    return fail_operand_type(context, call, "\"BOOLEAN\"", error);
  for (int i = 0; i < 2; i++) call_cast_arg(context, call, i, call->type);
  return true;
}

static bool test_null(Call *call, const Vector *args, int rows, Vector *out) {
  uint8_t wants_value = strcmp(call->expr->function->name, "isnotnull") == 0;
  const uint8_t *restrict nulls = args[0].nulls;
  uint8_t *restrict holds = out->data;
  if (!nulls) memset(holds, wants_value, (size_t)rows);
  for (int row = 0; nulls && row < rows; row++) holds[row] = nulls[row] ^ wants_value;
  out->constant = !nulls;
  return true;
}

static bool is_nan(Call *, const Value *args, Value *out) {
  out->i = !args[0].null && isnan(args[0].d);
  return true;
}

static bool bind_nanvl(const Context *context, Expr *call, Error *error) {
  return call_widen_args(context, call, 0, 1, &call->type, error);
}

static bool at_least_n_non_nulls(Call *call, const Value *args, Value *out) {
  int present = 0;
  for (int i = 1; i < call->count; i++) {
    present += !args[i].null && !(type_is_floating(call_type(call, i)) && isnan(args[i].d));
  }
  out->i = present >= args[0].i;
  return true;
}

static bool normalize(Call *, const Value *args, Value *out) {
  out->d = isnan(args[0].d) ? NAN : args[0].d + 0.0;
  return true;
}

static bool pass_through(Call *, const Vector *args, int, Vector *out) {
  *out = args[0];
  return true;
}

static bool is_literal_true(const Expr *expr) {
  return expr->kind == EXPR_LITERAL && !expr->value.null && expr->value.i;
}

// For IF too, which is a CASE of one branch.
static bool bind_case(const Context *context, Expr *call, Error *error) {
  int count = call->args.count;
  Expr results = *call;
  results.args = (ExprList){0};
  LIST_EACH(arg, call->args) {
    if (arg_index % 2 || arg_index == count - 1) {
      LIST_PUSH(context->arena, results.args, arg);
    } else if (arg->type->id > TYPE_BOOLEAN) {
      return fail_argument_type(context, call, arg_index, "\"BOOLEAN\"", error);
    } else {
      call_cast_arg(context, call, arg_index, type_of(TYPE_BOOLEAN));
    }
  }
  if (!call_widen_args(context, &results, 0, 1, &call->type, error)) {
    return fail_differing_types(context, call, 1, count == 3 ? 1 : 2, error);
  }
  bool settled = false;
  call->args = expr_list(context->arena, call->args.items, count);
  call->nullable = false;
  LIST_EACH(result, results.args) {
    call->args.items[MIN(2 * result_index + 1, count - 1)] = result;
    call->nullable |= !settled && result->nullable;
    settled |=
        2 * result_index == count - 1 ||
        (call->function->name[0] == 'c' && is_literal_true(call->args.items[2 * result_index]));
  }
  call->nullable |= !settled;
  return true;
}

static bool bind_coalesce(const Context *context, Expr *call, Error *error) {
  TRY(call_widen_args(context, call, 0, 1, &call->type, error));
  LIST_EACH(arg, call->args) call->nullable &= arg->nullable;
  return true;
}

static bool replace_nvl(const Context *context, const Expr *call, const Expr **out, Error *error) {
  return function_call(context, "coalesce", call->args, out, error);
}

static bool replace_nvl2(const Context *context, const Expr *call, const Expr **out, Error *error) {
  const Expr **args = call->args.items;
  return (*out = BUILD("if", BUILD("isnotnull", args[0]), args[1], args[2]));
}

static bool replace_nullif(const Context *context, const Expr *call, const Expr **out,
                           Error *error) {
  const Expr *value = call->args.items[0];
  const Expr *other = call->args.count > 1 ? call->args.items[1] : expr_int(context->arena, 0);
  const Expr *shared = lambda_share(context, value), *null = expr_null(context->arena, value->type);
  return (*out = lambda_let(context, shared, value,
                            BUILD("if", BUILD("=", shared, other), null, shared), error));
}

static bool replace_zeroifnull(const Context *context, const Expr *call, const Expr **out,
                               Error *error) {
  return (*out = BUILD("coalesce", call->args.items[0], expr_int(context->arena, 0)));
}

static bool raise_error(Call *call, const Value *args, Value *) {
  Str message = args[0].null ? str_of("null") : args[0].s;
  return error_raise(call->error, ERR_RUNTIME("USER_RAISED_EXCEPTION", "P0001"), STR_FORMAT,
                     STR_ARGS(message));
}

static bool bind_assert_true(const Context *context, Expr *call, Error *) {
  Arena *arena = context->arena;
  if (call->args.count > 1) return true;
  const char *condition = expr_text(arena, call->args.items[0], PRINT_NAME);
  LIST_PUSH(arena, call->args,
            expr_string(arena, arena_printf(arena, "'%s' is not true!", condition)));
  return true;
}

static bool replace_assert_true(const Context *context, const Expr *call, const Expr **out,
                                Error *error) {
  const Expr **args = call->args.items, *nothing = expr_null(context->arena, type_of(TYPE_NULL));
  return (*out = BUILD("if", args[0], nothing, BUILD("raise_error", args[1])));
}

#define CONNECTIVE(name, ...)                                                              \
  SCALAR(name, TRAIT_COMMUTATIVE, "any, any -> boolean", .refine = bind_connective, INFIX, \
         __VA_ARGS__)

// clang-format off
FUNCTION_TABLE(conditional_functions,
  CONNECTIVE("and", .shown = "AND", .form = FORM_AND),
  CONNECTIVE("or", .shown = "OR", .form = FORM_OR),
  STRICT("not", "boolean -> boolean", .aliases = "!", .batch = negation, .plan = "NOT $1",
         .sql = "(NOT $1)"),
  LENIENT("isnull", "any -> boolean!", .batch = test_null, .sql = "($1 IS NULL)"),
  LENIENT("isnotnull", "any -> boolean!", .batch = test_null, .sql = "($1 IS NOT NULL)"),
  LENIENT("isnan", "double|float -> boolean!", .row = is_nan),
  LENIENT("nanvl", "double|float, double|float", .refine = bind_nanvl, .form = FORM_NANVL),
  LENIENT("atleastnnonnulls", "int, any... -> boolean!", .row = at_least_n_non_nulls),
  LENIENT("case", "any, any, any...", .aliases = "when", .refine = bind_case, .form = FORM_CASE),
  LENIENT("if", "any, any, any", .refine = bind_case, .form = FORM_CASE,
          .plan = "if ($1) $2 else $3", .sql = "(IF($*))"),
  LENIENT("coalesce", "any, any...", .refine = bind_coalesce, .form = FORM_COALESCE),
  LENIENT("nvl", "any, any", .aliases = "ifnull", .replace = replace_nvl),
  LENIENT("nvl2", "any, any, any", .replace = replace_nvl2),
  LENIENT("nullif", "any, any", .replace = replace_nullif),
  LENIENT("nullifzero", "any", .replace = replace_nullif),
  LENIENT("zeroifnull", "any", .replace = replace_zeroifnull),
  SCALAR("raise_error", TRAIT_NONDETERMINISTIC, "string -> void?", .row = raise_error,
         .plan = "$0(USER_RAISED_EXCEPTION, map(keys: [errorMessage], values: [$1]), NullType)"),
  LENIENT("assert_true", "boolean, string?", .refine = bind_assert_true,
          .replace = replace_assert_true),
  STRICT("normalizenanandzero", "double|float -> $1", .row = normalize),
  LENIENT("knownnullable", "any -> $1?", .batch = pass_through),
  LENIENT("knownfloatingpointnormalized", "any -> $1", .batch = pass_through),
);
