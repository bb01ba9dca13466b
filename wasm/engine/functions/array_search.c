// Functions that compare the elements of arrays: searching, sorting, and treating them as sets.
#include "functions/coercion.h"
#include "functions/collection.h"
#include "functions/signature.h"
#include "functions/value_set.h"
#include "plan/expr_print.h"

static const Type *element_type(const Call *call) { return element_of(call_type(call, 0))->type; }

// With ANSI mode off, the size of null is -1.
static bool bind_size(const Context *, Expr *call, Error *) {
  call->nullable &= call->flags != 0;
  return true;
}

static bool size(Call *call, const Value *args, Value *out) {
  if (args[0].null && call->expr->flags) return give_null(out);
  out->i = args[0].null ? -1 : (int64_t)args[0].items.count / call_type(call, 0)->field_count;
  return true;
}

static void print_size(Buffer *out, const Expr *call, PrintStyle style) {
  expr_print_template(out,
                      style != PRINT_PLAN ? "$0($1)"
                      : call->flags       ? "$0($1, false)"
                                          : "$0($1, true)",
                      call, style);
}

static bool replace_array_size(const Context *context, const Expr *call, const Expr **out,
                               Error *error) {
  return (*out = call_build(context, "size", CALL_ANSI, call->args, error));
}

static bool bind_ordered(const Context *context, Expr *call, Error *error) {
  const Type *element = element_of(arg_type(call, 0))->type;
  return type_is_orderable(element) || fail_unordered(context, call, element, error);
}

static bool bind_search(const Context *context, Expr *call, Error *error) {
  if (arg_type(call, 1)->id == TYPE_NULL && !expr_is_call(call, "array_remove")) {
    return fail_mismatch(context, call, "DATATYPE_MISMATCH.NULL_TYPE", error,
                         "Null typed values cannot be used as arguments of `%s`.", call->name);
  }
  TRY(bind_array_and_element(context, call, 1, error));
  if (expr_is_call(call, "array_contains"))
    call->nullable |= element_of(arg_type(call, 0))->nullable;
  if (!call->type) call->type = arg_type(call, 0);
  return bind_ordered(context, call, error);
}

// From 1, or 0 if it is not there.
static uint32_t position_in(const Call *call, Items items, Value wanted) {
  for (uint32_t i = 0; i < items.count; i++) {
    if (value_compare(element_type(call), items.items[i], wanted) == 0) return i + 1;
  }
  return 0;
}

static bool array_position(Call *call, const Value *args, Value *out) {
  out->i = position_in(call, args[0].items, args[1]);
  return true;
}

static bool array_contains(Call *call, const Value *args, Value *out) {
  out->i = position_in(call, args[0].items, args[1]) > 0;
  out->null = !out->i && position_in(call, args[0].items, VALUE_NULL);
  return true;
}

static bool array_remove(Call *call, const Value *args, Value *out) {
  Items items = args[0].items;
  for (uint32_t i = 0; i < items.count; i++) {
    if (value_compare(element_type(call), items.items[i], args[1]) != 0)
      call_push_item(call, items.items[i]);
  }
  return call_take_items(call, out);
}

static bool bind_extreme(const Context *context, Expr *call, Error *error) {
  call->type = element_of(arg_type(call, 0))->type;
  call->nullable = true;
  return bind_ordered(context, call, error);
}

static bool array_extreme(Call *call, const Value *args, Value *out) {
  *out = extreme_of(call->expr->type, args[0].items, expr_is_call(call->expr, "array_max"));
  return true;
}

static bool sort_array(Call *call, const Value *args, Value *out) {
  return sort_items(call, args, args[1].i ? order_ascending : order_descending, out);
}

static bool set_of(Call *call, Items items, uint32_t spare, ValueSet *set) {
  TRY(value_set_init(set, call->arena, element_type(call), items.count + spare, call->error));
  set->signed_zeros = type_is_floating(set->type);
  for (uint32_t i = 0; i < items.count; i++) value_set_add(set, &items.items[i]);
  return true;
}

// Pushes each item that is not yet in `seen`, and that is in `required` if there is such a set.
static void push_unseen(Call *call, Items items, ValueSet *seen, const ValueSet *required) {
  for (uint32_t i = 0; i < items.count; i++) {
    if (required && !value_set_find(required, items.items[i])) continue;
    if (value_set_add(seen, &items.items[i])) call_push_item(call, items.items[i]);
  }
}

// array_distinct is the union of one array.
static bool array_union(Call *call, const Value *args, Value *out) {
  ValueSet seen;
  TRY(set_of(call, (Items){0}, args[0].items.count + args[call->count - 1].items.count, &seen));
  for (int i = 0; i < call->count; i++) push_unseen(call, args[i].items, &seen, NULL);
  return call_take_items(call, out);
}

static bool array_except(Call *call, const Value *args, Value *out) {
  ValueSet seen;
  TRY(set_of(call, args[1].items, args[0].items.count, &seen));
  push_unseen(call, args[0].items, &seen, NULL);
  return call_take_items(call, out);
}

static bool array_intersect(Call *call, const Value *args, Value *out) {
  ValueSet seen, other;
  TRY(set_of(call, (Items){0}, args[0].items.count, &seen) &&
      set_of(call, args[1].items, 0, &other));
  push_unseen(call, args[0].items, &seen, &other);
  return call_take_items(call, out);
}

static bool arrays_overlap(Call *call, const Value *args, Value *out) {
  Items items = args[0].items;
  ValueSet other;
  TRY(set_of(call, args[1].items, 0, &other));
  for (uint32_t i = 0; i < items.count; i++)
    out->i |= !items.items[i].null && value_set_find(&other, items.items[i]);
  bool any_null = value_set_find(&other, VALUE_NULL) || position_in(call, items, VALUE_NULL);
  out->null = !out->i && items.count && args[1].items.count && any_null;
  return true;
}

static bool bind_two_arrays(const Context *context, Expr *call, Error *error) {
  const Type *common = type_wider_without_strings(context, arg_type(call, 0), arg_type(call, 1));
  if (!common) {
    return fail_mismatch(context, call, "DATATYPE_MISMATCH.BINARY_ARRAY_DIFF_TYPES", error,
                         "Input to function `%s` should have been two \"ARRAY\" with same element "
                         "type, but it's [\"%s\", \"%s\"].",
                         call->name, type_sql(context->arena, arg_type(call, 0)),
                         type_sql(context->arena, arg_type(call, 1)));
  }
  for (int i = 0; i < 2; i++) call_cast_arg(context, call, i, common);
  bool first = element_of(arg_type(call, 0))->nullable,
       second = element_of(arg_type(call, 1))->nullable;
  bool has_null = expr_is_call(call, "array_except")      ? first
                  : expr_is_call(call, "array_intersect") ? first && second
                                                          : first || second;
  if (call->type) call->nullable |= has_null;
  if (!call->type) call->type = type_array(context->arena, element_of(common)->type, has_null);
  return bind_ordered(context, call, error);
}

// clang-format off
FUNCTION_TABLE(array_search_functions,
  LENIENT("size", "array|map -> int", .aliases = "cardinality", .refine = bind_size, .row = size,
          .print = print_size),
  LENIENT("array_size", "array", .replace = replace_array_size),
  STRICT("array_contains", "array, any -> boolean", .refine = bind_search, .row = array_contains),
  STRICT("array_position", "array, any -> bigint", .refine = bind_search, .row = array_position),
  STRICT("array_remove", "array, any", .refine = bind_search, .row = array_remove),
  STRICT("array_min", "array", .refine = bind_extreme, .row = array_extreme),
  STRICT("array_max", "array", .refine = bind_extreme, .row = array_extreme),
  STRICT("sort_array", "array, boolean^!=true -> $1", .refine = bind_ordered, .row = sort_array),
  STRICT("array_distinct", "array -> $1", .refine = bind_ordered, .row = array_union),
  STRICT("array_union", "array, array", .refine = bind_two_arrays, .row = array_union),
  STRICT("array_except", "array, array", .refine = bind_two_arrays, .row = array_except),
  STRICT("array_intersect", "array, array", .refine = bind_two_arrays, .row = array_intersect),
  STRICT("arrays_overlap", "array, array -> boolean", .refine = bind_two_arrays,
         .row = arrays_overlap),
);
