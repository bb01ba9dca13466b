// Binding and printing the ranking and offset functions.
#include "aggregates/window_functions.h"

#include <ctype.h>

#include "aggregates/definition.h"
#include "functions/functions.h"
#include "functions/signature.h"
#include "plan/expr_print.h"

WindowKind window_kind(const Expr *call) {
  call = expr_unalias(call);
  return call->kind == EXPR_AGGREGATE ? WINDOW_AGGREGATE : (WindowKind)definition_of(call)->variant;
}

// Plans show the order keys, which the analyzer adds as operands; names show none.
static void print_rank(Buffer *out, const Expr *call, PrintStyle style) {
  if (style == PRINT_PLAN) return expr_print_call(out, call->name, call, style);
  for (const char *at = call->name; *at; at++) buffer_char(out, (char)toupper((unsigned char)*at));
  buffer_text(out, "()");
}

static bool refine_rank(const Context *, Expr *call, Error *) {
  call->args = (ExprList){0};
  return true;
}

static bool require_positive(const Context *context, const Expr *call, int index, const char *name,
                             const char *most, const char *suffix, Error *error) {
  Value number;
  TRY(constant_operand(context, call, index, name, &number, error));
  return number.i > 0 || fail_mismatch(context, call, "DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", error,
                                       "The %s must be between (0, %s] (current value = %lld%s).",
                                       name, most, (long long)number.i, suffix);
}

static bool refine_ntile(const Context *context, Expr *call, Error *error) {
  return require_positive(context, call, 0, "buckets", "2147483647", "", error);
}

static bool refine_nth_value(const Context *context, Expr *call, Error *error) {
  if (call->args.count > 2) {
    Value ignore_nulls;
    TRY(constant_operand(context, call, 2, "ignoreNulls", &ignore_nulls, error));
    if (ignore_nulls.i) call->flags |= WINDOW_IGNORES_NULLS;
    call->args = exprs_range(call->args, 0, 2);
  }
  return require_positive(context, call, 1, "offset", "9223372036854775807", "L", error);
}

static void print_nth_value(Buffer *out, const Expr *call, PrintStyle style) {
  bool ignores = call->flags & WINDOW_IGNORES_NULLS;
  print_with_tail(out, call, ignores ? "true" : "false", style);
  if (ignores && style != PRINT_PLAN) buffer_text(out, " ignore nulls");
}

static bool refine_offset(const Context *context, Expr *call, Error *error) {
  Value offset;
  TRY(constant_operand(context, call, 1, "offset", &offset, error));
  const Expr *value = call->args.items[0], *fallback = call->args.items[2];
  if (fallback->type->id != TYPE_NULL) {
    if (!type_wider(context, value->type, fallback->type) && value->type->id != TYPE_STRING &&
        fallback->type->id != TYPE_STRING) {
      const char *wanted =
          arena_printf(context->arena, "\"%s\"", type_sql(context->arena, value->type));
      return fail_argument_type(context, call, 2, wanted, error);
    }
    call_set_arg(context, call, 2, cast_implicit(context, fallback, value->type));
  }
  call->nullable = value->nullable || call->args.items[2]->nullable;
  return true;
}

// Plans show lag's offset as the position that it reads, such as -1.
static void print_lag(Buffer *out, const Expr *call, PrintStyle style) {
  const Expr *offset = call->args.items[1];
  if (style != PRINT_PLAN || offset->kind != EXPR_LITERAL) {
    return expr_print_call(out, call->name, call, style);
  }
  expr_print_template(out, "$0($1, ", call, style);
  buffer_printf(out, "%lld", -(long long)offset->value.i);
  expr_print_template(out, ", $3)", call, style);
}

#define WINDOW(name, kind, ...)                                                        \
  {                                                                                    \
    name, FUNCTION_WINDOW, 0, definition_bind, definition_print, &(const Definition) { \
      .variant = kind, .signature = __VA_ARGS__                                        \
    }                                                                                  \
  }
#define RANKING .refine = refine_rank, .print = print_rank

FUNCTION_TABLE(window_functions,  //
               WINDOW("row_number", WINDOW_ROW_NUMBER, "-> int!"),
               WINDOW("rank", WINDOW_RANK, "any... -> int!", RANKING),
               WINDOW("dense_rank", WINDOW_DENSE_RANK, "any... -> int!", RANKING),
               WINDOW("percent_rank", WINDOW_PERCENT_RANK, "any... -> double!", RANKING),
               WINDOW("cume_dist", WINDOW_CUME_DIST, "-> double!"),
               WINDOW("ntile", WINDOW_NTILE, "int^=1 -> int!", .refine = refine_ntile),
               WINDOW("lag", WINDOW_LAG, "any, int=1, any=null -> $1", .refine = refine_offset,
                      .print = print_lag),
               WINDOW("lead", WINDOW_LEAD, "any, int=1, any=null -> $1", .refine = refine_offset),
               WINDOW("nth_value", WINDOW_NTH_VALUE, "any, int, boolean^? -> $1?",
                      .refine = refine_nth_value, .print = print_nth_value));
