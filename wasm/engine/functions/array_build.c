// Functions that make an array, or cut or extend one by position.
#include "convert/calendar.h"
#include "functions/coercion.h"
#include "functions/collection.h"
#include "functions/conditions.h"
#include "functions/functions.h"
#include "functions/signature.h"
#include "plan/expr_print.h"

static bool bind_array(const Context *context, Expr *call, Error *error) {
  const Type *element;
  TRY(call_widen_args(context, call, 0, 1, &element, error));
  call->type = type_array(context->arena, element, call->nullable);
  call->nullable = false;
  return true;
}

static bool make_array(Call *call, const Value *args, Value *out) {
  return call_copy_items(call, args, (uint32_t)call->count, out);
}

static bool bind_repeat(const Context *context, Expr *call, Error *) {
  call->type = type_array(context->arena, arg_type(call, 0), call->args.items[0]->nullable);
  call->nullable = call->args.items[1]->nullable;
  return true;
}

static bool array_repeat(Call *call, const Value *args, Value *out) {
  if (args[1].null) return give_null(out);
  Value *items;
  TRY(call_new_items(call, (uint64_t)MAX(args[1].i, 0), &items, out));
  for (int64_t i = 0; i < args[1].i; i++) items[i] = args[0];
  return true;
}

static bool bind_sequence(const Context *context, Expr *call, Error *error) {
  const Type *type, *step = arg_type(call, call->args.count - 1);
  ExprList stepless = exprs_range(call->args, 0, 2),
           interval = exprs_range(call->args, 2, call->args.count);
  if (type_is_interval(step)) call->args = stepless;
  bool widened = call_widen_args(context, call, 0, 1, &type, error);
  if (type_is_interval(step)) call->args = exprs_concat(context->arena, call->args, interval);
  if (!widened || (type_is_datetime(type) ? call->args.count > 2 && !type_is_interval(step)
                                          : !type_is_integral(type) || type_is_interval(step))) {
    return fail_mismatch(
        context, call, "DATATYPE_MISMATCH.SEQUENCE_WRONG_INPUT_TYPES", error,
        "`sequence` takes integers, or dates or timestamps with an interval for a step.");
  }
  call->type = type_array(context->arena, type, false);
  return true;
}

static bool fail_boundaries(Call *call, int64_t start, int64_t stop, int64_t step) {
  return error_raise(call->error, CONDITION("IllegalArgumentException", NULL, NULL),
                     "requirement failed: Illegal sequence boundaries: %lld to %lld by %lld",
                     (long long)start, (long long)stop, (long long)step);
}

// Dates are counted in microseconds too, since a step may be part of a day.
static bool sequence(Call *call, const Value *args, Value *out) {
  const Type *type = call_type(call, 0);
  int64_t unit = type->id == TYPE_DATE ? MICROS_PER_DAY : 1,
          usual = type_is_datetime(type) ? MICROS_PER_DAY : 1;
  Int128 start = (Int128)args[0].i * unit, stop = (Int128)args[1].i * unit;
  int64_t step = call->count > 2 ? args[2].i : start <= stop ? usual : -usual;
  if (start != stop && (step == 0 || (step > 0) != (start < stop)))
    return fail_boundaries(call, args[0].i, args[1].i, step);
  bool months = call->count > 2 && call_type(call, 2)->id == TYPE_YEAR_MONTH;
  Int128 most =
      start == stop
          ? 1
          : 1 + months + (stop - start) / ((Int128)step * (months ? 28 * MICROS_PER_DAY : 1));
  Value *items;
  TRY(call_new_items(call, (uint64_t)MIN(most, UINT32_MAX), &items, out));
  for (out->items.count = 0; out->items.count < most; out->items.count++) {
    Int128 offset = (Int128)step * out->items.count;
    int64_t next = (int64_t)(start + offset);
    if (months && (!timestamp_add_months((int64_t)start, (int64_t)offset, &next) ||
                   (step > 0 ? next > stop : next < stop)))
      break;
    items[out->items.count] = (Value){.i = floor_divide(next, unit)};
  }
  return true;
}

static void print_sequence(Buffer *out, const Expr *call, PrintStyle style) {
  const char *plan =
      call->args.count > 2 ? "$0($1, $2, Some($3), Some(UTC))" : "$0($*, None, Some(UTC))";
  expr_print_template(out, style == PRINT_PLAN ? plan : "$0($*)", call, style);
}

static bool slice(Call *call, const Value *args, Value *out) {
  int64_t size = args[0].items.count, start = args[1].i > 0 ? args[1].i - 1 : size + args[1].i;
  if (args[1].i == 0) {
    return error_raise(call->error, ERR_BAD_PARAMETER("START"),
                       "The value of parameter(s) `start` in `slice` is invalid: Expects a "
                       "positive or a negative value for `start`, but got 0.");
  }
  if (args[2].i < 0) {
    return error_raise(call->error, ERR_BAD_PARAMETER("LENGTH"),
                       "The value of parameter(s) `length` in `slice` is invalid: Expects `length` "
                       "greater than or equal to 0, but got %d.",
                       (int)args[2].i);
  }
  if (start >= 0 && start < size)
    out->items = (Items){args[0].items.items + start, (uint32_t)MIN(args[2].i, size - start)};
  return true;
}

static bool bind_flatten(const Context *context, Expr *call, Error *error) {
  const Field *inner = element_of(arg_type(call, 0));
  call->type = inner->type;
  call->nullable |= inner->nullable;
  return inner->type->id == TYPE_ARRAY ||
         fail_argument_type(context, call, 0, "\"ARRAY\" of \"ARRAY\"", error);
}

static bool flatten(Call *call, const Value *args, Value *out) {
  Items arrays = args[0].items;
  for (uint32_t i = 0; i < arrays.count; i++) {
    if (arrays.items[i].null) return give_null(out);
  }
  return concat_items(call, arrays.items, arrays.count, out);
}

static bool bind_insert(const Context *context, Expr *call, Error *error) {
  TRY(bind_array_and_element(context, call, 2, error));
  call->type = type_as_nullable(context->arena, arg_type(call, 0));
  call->nullable = call->args.items[0]->nullable || call->args.items[1]->nullable;
  return true;
}

// A position beyond either end is reached by padding with nulls.
static bool array_insert(Call *call, const Value *args, Value *out) {
  if (args[0].null || args[1].null) return give_null(out);
  if (args[1].i == 0) return fail_index_zero(call);
  int64_t size = args[0].items.count, place = args[1].i > 0 ? args[1].i - 1 : size + args[1].i + 1;
  int64_t first = MIN(place, 0), last = place < 0 ? size : MAX(place, size);
  Value *at;
  TRY(call_new_items(call, (uint64_t)(last - first + 1), &at, out));
  for (int64_t i = first; i <= last; i++) {
    int64_t source = i - (i > place);
    *at++ = i == place                     ? args[2]
            : source >= 0 && source < size ? args[0].items.items[source]
                                           : VALUE_NULL;
  }
  return true;
}

static bool replace_with_insert(const Context *context, const Expr *call, const Expr **out,
                                Error *error) {
  const Expr *position = expr_int(context->arena, expr_is_call(call, "array_append") ? -1 : 1);
  return (*out = BUILD("array_insert", call->args.items[0], position, call->args.items[1]));
}

static bool bind_compact(const Context *context, Expr *call, Error *) {
  call->type = type_array(context->arena, element_of(arg_type(call, 0))->type, false);
  return true;
}

static bool array_compact(Call *call, const Value *args, Value *out) {
  for (uint32_t i = 0; i < args[0].items.count; i++) {
    if (!args[0].items.items[i].null) call_push_item(call, args[0].items.items[i]);
  }
  return call_take_items(call, out);
}

static bool bind_zip(const Context *context, Expr *call, Error *) {
  Arena *arena = context->arena;
  Field *fields = NEW_ARRAY(arena, Field, call->args.count);
  LIST_EACH(arg, call->args) {
    const char *name = name_for_field(arena, arg);
    fields[arg_index] = (Field){name ? name : arena_printf(arena, "%d", arg_index),
                                element_of(arg->type)->type, true};
  }
  call->type = type_array(arena, type_struct(arena, fields, call->args.count), false);
  return true;
}

static bool arrays_zip(Call *call, const Value *args, Value *out) {
  uint32_t longest = 0;
  for (int i = 0; i < call->count; i++) longest = MAX(longest, args[i].items.count);
  Value *records, *fields;
  TRY(call_new_items(call, longest, &records, out));
  for (uint32_t at = 0; at < longest; at++) {
    records[at].null = false;
    TRY(call_new_items(call, (uint32_t)call->count, &fields, &records[at]));
    for (int i = 0; i < call->count; i++) fields[i] = item_or_null(args[i].items, at);
  }
  return true;
}

static void print_zip(Buffer *out, const Expr *call, PrintStyle style) {
  expr_print_template(out, "$0($*", call, style);
  for (int i = 0; style == PRINT_PLAN && i < call->args.count; i++) {
    buffer_printf(out, ", %s", element_of(call->type)->type->fields[i].name);
  }
  buffer_char(out, ')');
}

// clang-format off
FUNCTION_TABLE(array_build_functions,
  LENIENT("array", "any...", .refine = bind_array, .row = make_array),
  LENIENT("array_repeat", "any, int", .refine = bind_repeat, .row = array_repeat),
  LENIENT("sequence", "any, any, any?", .refine = bind_sequence, .row = sequence,
          .print = print_sequence, .skips_nulls = true),
  STRICT("slice", "array, int, int -> $1", .row = slice),
  STRICT("flatten", "array", .refine = bind_flatten, .row = flatten),
  LENIENT("array_insert", "array, int, any", .refine = bind_insert, .row = array_insert,
          .plan = "$0($*, false)"),
  LENIENT("array_append", "array, any", .replace = replace_with_insert),
  LENIENT("array_prepend", "array, any", .replace = replace_with_insert),
  STRICT("array_compact", "array", .refine = bind_compact, .row = array_compact),
  LENIENT("arrays_zip", "array...", .refine = bind_zip, .row = arrays_zip, .print = print_zip,
          .skips_nulls = true),
);
