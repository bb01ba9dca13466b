// Functions that take a lambda.
#include "functions/coercion.h"
#include "functions/collection.h"
#include "functions/conditions.h"
#include "functions/functions.h"
#include "functions/lambda.h"
#include "functions/signature.h"
#include "functions/value_set.h"

bool function_lambda_types(const Context *context, const Function *function, ExprList args,
                           int index, Field *types, Error *error) {
  const Scalar *scalar = function->bind == scalar_bind ? scalar_of(function) : NULL;
  if (!scalar || !scalar->lambda_types) {
    return error_raise(
        error, ERR_ANALYSIS("INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION", "42K0D"),
        "Invalid lambda function call. A lambda function should only be used in a higher order "
        "function.");
  }
  Expr call = {.kind = EXPR_CALL, .function = function, .name = function->name, .args = args};
  TRY(signature_apply(context, scalar->signature, &call, error));
  Field offered[MAX_LAMBDA_PARAMETERS];
  int declared = args.items[index]->args.count - 1,
      count = scalar->lambda_types(context, &call, index, offered);
  if (declared != count) {
    return error_raise(
        error, ERR_ANALYSIS("INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH", "42K0D"),
        "Invalid lambda function call. A higher order function expects %d arguments, but got %d.",
        declared, count);
  }
  for (int i = 0; i < count; i++) types[i] = offered[i];
  return true;
}

static Field may_be_null(const Field *field) {
  return (Field){.type = field->type, .nullable = true};
}

static int element_parameter(const Context *, const Expr *call, int, Field *types) {
  types[0] = *element_of(arg_type(call, 0));
  return 1;
}

static int indexed_parameters(const Context *context, const Expr *call, int operand, Field *types) {
  types[1] = (Field){.type = type_of(TYPE_INT)};
  return element_parameter(context, call, operand, types) +
         (call->args.items[operand]->args.count == 3);
}

static int entry_parameters(const Context *, const Expr *call, int, Field *types) {
  for (int i = 0; i < 2; i++) types[i] = arg_type(call, 0)->fields[i];
  return 2;
}

static int comparator_parameters(const Context *, const Expr *call, int, Field *types) {
  types[0] = types[1] = *element_of(arg_type(call, 0));
  return 2;
}

static int zipped_parameters(const Context *, const Expr *call, int, Field *types) {
  for (int i = 0; i < 2; i++) types[i] = may_be_null(element_of(arg_type(call, i)));
  return 2;
}

static int zipped_map_parameters(const Context *context, const Expr *call, int, Field *types) {
  const Type *key = type_wider_without_strings(context, type_item(arg_type(call, 0), 0),
                                               type_item(arg_type(call, 1), 0));
  types[0] = (Field){.type = key ? key : type_item(arg_type(call, 0), 0)};
  for (int i = 0; i < 2; i++) types[i + 1] = may_be_null(&arg_type(call, i)->fields[1]);
  return 3;
}

static int fold_parameters(const Context *, const Expr *call, int operand, Field *types) {
  types[0] = (Field){.type = arg_type(call, 1), .nullable = true};
  types[1] = *element_of(arg_type(call, 0));
  return operand == 2 ? 2 : 1;
}

// What the last operand, a lambda, gives. The call is then null only when another operand is.
static Field lambda_result(Expr *call) {
  const Expr *body = call->args.items[call->args.count - 1]->args.items[0];
  call->nullable = false;
  LIST_EACH(arg, call->args) call->nullable |= arg->kind != EXPR_LAMBDA && arg->nullable;
  return (Field){.type = body->type, .nullable = body->nullable};
}

static bool bind_transform(const Context *context, Expr *call, Error *) {
  Field result = lambda_result(call);
  call->type = type_array(context->arena, result.type, result.nullable);
  return true;
}

static bool bind_predicate(const Context *context, Expr *call, Error *error) {
  Field result = lambda_result(call);
  call->nullable |= call->type->id == TYPE_BOOLEAN && result.nullable;
  return result.type->id <= TYPE_BOOLEAN ||
         fail_argument_type(context, call, 1, "\"BOOLEAN\"", error);
}

static bool bind_transform_keys(const Context *context, Expr *call, Error *error) {
  return bind_map_type(context, call, lambda_result(call).type, arg_type(call, 0)->fields[1],
                       error);
}

static bool bind_transform_values(const Context *context, Expr *call, Error *error) {
  return bind_map_type(context, call, type_item(arg_type(call, 0), 0), lambda_result(call), error);
}

static bool bind_map_zip(const Context *context, Expr *call, Error *error) {
  if (!type_equal(type_item(arg_type(call, 0), 0), type_item(arg_type(call, 1), 0))) {
    return error_unsupported(error, "map_zip_with of maps whose keys differ in type");
  }
  return bind_transform_values(context, call, error);
}

static bool bind_fold(const Context *context, Expr *call, Error *error) {
  const Type *state = arg_type(call, 1);
  if (!type_equal(state, arg_type(call, 2))) {
    return fail_argument_type(
        context, call, 2, arena_printf(context->arena, "\"%s\"", type_sql(context->arena, state)),
        error);
  }
  if (call->args.count == 3) {
    const Expr *same = lambda_variable(context, "id", (Field){.type = state, .nullable = true});
    LIST_PUSH(context->arena, call->args,
              lambda_new(context->arena, EXPRS(context->arena, same, same)));
  }
  Field result = lambda_result(call);
  call->type = result.type;
  call->nullable = call->args.items[0]->nullable || result.nullable;
  return true;
}

// Spark spells out the usual order, nulls last, as a lambda, and column names show it.
static bool add_usual_comparator(const Context *context, Expr *call, Error *error) {
  Arena *arena = context->arena;
  Field element = *element_of(arg_type(call, 0));
  const Expr *a = lambda_variable(context, "left", element),
             *b = lambda_variable(context, "right", element);
  const Expr *before = expr_int(arena, -1), *same = expr_int(arena, 0), *after = expr_int(arena, 1);
  const Expr *order =
      BUILD("if", BUILD("<", a, b), before, BUILD("if", BUILD(">", a, b), after, same));
  order = BUILD("if", BUILD("isnull", a), after, BUILD("if", BUILD("isnull", b), before, order));
  order = BUILD("if", BUILD("and", BUILD("isnull", a), BUILD("isnull", b)), same, order);
  if (order)
    LIST_PUSH(context->arena, call->args, lambda_new(context->arena, EXPRS(arena, order, a, b)));
  call->detail = order;
  return order;
}

static bool bind_array_sort(const Context *context, Expr *call, Error *error) {
  if (call->args.count == 1) TRY(add_usual_comparator(context, call, error));
  const Type *result = lambda_result(call).type;
  return result->id == TYPE_INT ||
         fail_mismatch(
             context, call, "DATATYPE_MISMATCH.UNEXPECTED_RETURN_TYPE", error,
             "The `lambdafunction` requires return \"INT\" type, but the actual is \"%s\" type.",
             type_sql(context->arena, result));
}

// `count` items from `first`, `step` apart, with nulls for those past the end.
static bool spread(Call *call, Items items, uint32_t first, uint32_t step, uint32_t count,
                   const Value **out) {
  Value holder, *values;
  TRY(call_new_items(call, count, &values, &holder));
  for (uint32_t i = 0; i < count; i++) values[i] = item_or_null(items, first + i * step);
  *out = values;
  return true;
}

static bool apply_last(Call *call, const Value *args, const Value *const *parameters,
                       uint32_t count, Value *out) {
  Value *results;
  return call_new_items(call, count, &results, out) &&
         call->apply(call, call->count - 1, args, parameters, count, results);
}

// The lambda's result for each element and its index, or each key and value.
static bool transform(Call *call, const Value *args, Value *out) {
  if (args[0].null) return give_null(out);
  Items items = args[0].items;
  const Value *parameters[2] = {items.items};
  if (call_type(call, 0)->id == TYPE_MAP) {
    for (uint32_t side = 0; side < 2; side++)
      TRY(spread(call, items, side, 2, items.count / 2, &parameters[side]));
    return apply_last(call, args, parameters, items.count / 2, out);
  }
  if (call->expr->args.items[1]->args.count == 3) {
    for (uint32_t i = 0; i < items.count; i++) call_push_item(call, (Value){.i = i});
    TRY(call_take_items(call, out));
    parameters[1] = out->items.items;
  }
  return apply_last(call, args, parameters, items.count, out);
}

static bool filter(Call *call, const Value *args, Value *out) {
  TRY(transform(call, args, out));
  if (out->null) return true;
  uint32_t width = (uint32_t)call_type(call, 0)->field_count;
  call->text->length = 0;
  for (uint32_t i = 0; i < args[0].items.count; i++) {
    Value keep = out->items.items[i / width];
    if (!keep.null && keep.i) call_push_item(call, args[0].items.items[i]);
  }
  return call_take_items(call, out);
}

// Stops at the first element that settles it, since a later one may fail.
static bool quantify(Call *call, const Value *args, Value *out) {
  if (args[0].null) return give_null(out);
  bool settling = expr_is_call(call->expr, "exists");
  out->i = !settling;
  for (uint32_t i = 0; i < args[0].items.count; i++) {
    Value holds;
    TRY(call->apply(call, 1, args, (const Value *[]){&args[0].items.items[i]}, 1, &holds));
    if (holds.null || holds.i == settling) *out = holds;
    if (!holds.null && holds.i == settling) break;
  }
  return true;
}

static bool transform_entries(Call *call, const Value *args, Value *out) {
  TRY(transform(call, args, out));
  if (out->null) return true;
  uint32_t side = expr_is_call(call->expr, "transform_values");
  call->text->length = 0;
  for (uint32_t i = 0; i < args[0].items.count; i++) {
    call_push_item(call, i % 2 == side ? out->items.items[i / 2] : args[0].items.items[i]);
  }
  return call_take_items(call, out) && check_map_keys(call, out->items);
}

static bool zip_with(Call *call, const Value *args, Value *out) {
  if (args[0].null || args[1].null) return give_null(out);
  uint32_t count = MAX(args[0].items.count, args[1].items.count);
  const Value *parameters[2];
  for (int i = 0; i < 2; i++) TRY(spread(call, args[i].items, 0, 1, count, &parameters[i]));
  return apply_last(call, args, parameters, count, out);
}

static bool map_zip_with(Call *call, const Value *args, Value *out) {
  if (args[0].null || args[1].null) return give_null(out);
  ValueSet keys[2];
  for (int side = 0; side < 2; side++) {
    Items entries = args[side].items;
    TRY(value_set_init(&keys[side], call->arena, type_item(call->expr->type, 0), entries.count / 2,
                       call->error));
    for (uint32_t i = 0; i < entries.count; i += 2) value_set_add(&keys[side], &entries.items[i]);
  }
  Value *at;
  TRY(call_new_items(call, (uint64_t)args[0].items.count + args[1].items.count, &at, out));
  for (int side = 0; side < 2; side++) {
    for (uint32_t i = 0; i < args[side].items.count; i += 2) {
      const Value *key = &args[side].items.items[i], absent = VALUE_NULL;
      const Value *first = value_set_find(&keys[0], *key), *second = value_set_find(&keys[1], *key);
      if (side == 1 && first) continue;
      *at++ = *key;
      TRY(call->apply(
          call, 2, args,
          (const Value *[]){key, first ? first + 1 : &absent, second ? second + 1 : &absent}, 1,
          at++));
    }
  }
  out->items.count = (uint32_t)(at - out->items.items);
  return true;
}

static bool fold(Call *call, const Value *args, Value *out) {
  if (args[0].null) return give_null(out);
  Value state = args[1];
  for (uint32_t i = 0; i < args[0].items.count; i++) {
    TRY(call->apply(call, 2, args, (const Value *[]){&state, &args[0].items.items[i]}, 1, &state));
  }
  return call->apply(call, 3, args, (const Value *[]){&state}, 1, out);
}

static bool order_by_lambda(Call *call, const Value *args, Value a, Value b, int *order) {
  Value result;
  TRY(call->apply(call, 1, args, (const Value *[]){&a, &b}, 1, &result));
  *order = (int)result.i;
  return !result.null ||
         error_raise(call->error, CONDITION("SparkException", "COMPARATOR_RETURNS_NULL", "22004"),
                     "The comparator has returned a NULL for a comparison.");
}

static bool order_nulls_last(Call *call, const Value *args, Value a, Value b, int *order) {
  return (a.null || b.null ? order_descending : order_ascending)(call, args, a, b, order);
}

static bool array_sort(Call *call, const Value *args, Value *out) {
  if (args[0].null) return give_null(out);
  return sort_items(call, args, call->expr->detail ? order_nulls_last : order_by_lambda, out);
}

#define HIGHER(name, signature, parameters, binder, ...) \
  LENIENT(name, signature, .lambda_types = parameters, .refine = binder, .row = __VA_ARGS__)

// clang-format off
FUNCTION_TABLE(higher_order_functions,
  HIGHER("transform", "array^, lambda", indexed_parameters, bind_transform, transform),
  HIGHER("filter", "array^, lambda -> $1", indexed_parameters, bind_predicate, filter),
  HIGHER("exists", "array^, lambda -> boolean", element_parameter, bind_predicate, quantify),
  HIGHER("forall", "array^, lambda -> boolean", element_parameter, bind_predicate, quantify),
  HIGHER("zip_with", "array^, array, lambda", zipped_parameters, bind_transform, zip_with),
  HIGHER("aggregate", "array^, any, lambda, lambda?", fold_parameters, bind_fold, fold,
         .aliases = "reduce"),
  HIGHER("array_sort", "array^, lambda? -> $1", comparator_parameters, bind_array_sort, array_sort,
         .plan = "$0($*, false)"),
  HIGHER("map_filter", "map^, lambda -> $1", entry_parameters, bind_predicate, filter),
  HIGHER("transform_keys", "map^, lambda", entry_parameters, bind_transform_keys,
         transform_entries),
  HIGHER("transform_values", "map^, lambda", entry_parameters, bind_transform_values,
         transform_entries),
  HIGHER("map_zip_with", "map^, map, lambda", zipped_map_parameters, bind_map_zip, map_zip_with),
);
