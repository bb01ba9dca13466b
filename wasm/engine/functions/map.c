// Making maps and taking them apart.
#include "functions/collection.h"
#include "functions/conditions.h"
#include "functions/functions.h"
#include "functions/signature.h"

static bool bind_map(const Context *context, Expr *call, Error *error) {
  if (call->args.count % 2) return fail_argument_count(call, "2n (n > 0)", error);
  const Type *key;
  Field value = {0};
  if (!call_widen_args(context, call, 0, 2, &key, error)) {
    return fail_mismatch(context, call, "DATATYPE_MISMATCH.CREATE_MAP_KEY_DIFF_TYPES", error,
                         "The given keys of function `map` should all be the same type.");
  }
  if (!call_widen_args(context, call, 1, 2, &value.type, error)) {
    return fail_mismatch(context, call, "DATATYPE_MISMATCH.CREATE_MAP_VALUE_DIFF_TYPES", error,
                         "The given values of function `map` should all be the same type.");
  }
  LIST_EACH(arg, call->args) value.nullable |= arg_index % 2 && arg->nullable;
  call->nullable = false;
  return bind_map_type(context, call, key, value, error);
}

static bool make_map(Call *call, const Value *args, Value *out) {
  return call_copy_items(call, args, (uint32_t)call->count, out) &&
         check_map_keys(call, out->items);
}

static bool bind_from_arrays(const Context *context, Expr *call, Error *error) {
  return bind_map_type(context, call, element_of(arg_type(call, 0))->type,
                       *element_of(arg_type(call, 1)), error);
}

static bool from_arrays(Call *call, const Value *args, Value *out) {
  uint32_t count = args[0].items.count;
  if (args[1].items.count != count) {
    return error_raise(call->error, ERR_RUNTIME("_LEGACY_ERROR_TEMP_2128", NULL),
                       "The key array and value array of MapData must have the same length.");
  }
  for (uint32_t i = 0; i < 2 * count; i++) call_push_item(call, args[i % 2].items.items[i / 2]);
  return call_take_items(call, out) && check_map_keys(call, out->items);
}

static bool bind_from_entries(const Context *context, Expr *call, Error *error) {
  const Field *entry = element_of(arg_type(call, 0));
  if (entry->type->id != TYPE_STRUCT || entry->type->field_count != 2) {
    return fail_argument_type(context, call, 0, "\"ARRAY\" of pair \"STRUCT\"", error);
  }
  call->nullable |= entry->nullable;
  return bind_map_type(context, call, type_item(entry->type, 0), entry->type->fields[1], error);
}

static bool concat_maps(Call *call, Items maps, Value *out) {
  for (uint32_t i = 0; i < maps.count; i++) {
    if (maps.items[i].null) return give_null(out);
  }
  return concat_items(call, maps.items, maps.count, out) && check_map_keys(call, out->items);
}

static bool from_entries(Call *call, const Value *args, Value *out) {
  return concat_maps(call, args[0].items, out);
}
static bool map_concat(Call *call, const Value *args, Value *out) {
  return concat_maps(call, (Items){args, (uint32_t)call->count}, out);
}

static bool bind_map_concat(const Context *context, Expr *call, Error *error) {
  const Type *string = type_of(TYPE_STRING);
  call->type = type_map(context->arena, string, string, true);
  return call->args.count == 0 || call_widen_args(context, call, 0, 1, &call->type, error);
}

// 0 for map_keys, and 1 for map_values.
static uint32_t side_of(const Expr *call) { return expr_is_call(call, "map_values"); }

static bool bind_side(const Context *context, Expr *call, Error *) {
  call->type = type_array(context->arena, type_item(arg_type(call, 0), side_of(call)), true);
  return true;
}

static bool one_side(Call *call, const Value *args, Value *out) {
  for (uint32_t i = side_of(call->expr); i < args[0].items.count; i += 2)
    call_push_item(call, args[0].items.items[i]);
  return call_take_items(call, out);
}

static bool bind_entries(const Context *context, Expr *call, Error *) {
  const Field *sides = arg_type(call, 0)->fields;
  Field fields[] = {{"key", sides[0].type, false}, {"value", sides[1].type, sides[1].nullable}};
  call->type = type_array(context->arena, type_struct(context->arena, fields, 2), false);
  return true;
}

static bool entries(Call *call, const Value *args, Value *out) {
  for (uint32_t i = 0; i < args[0].items.count; i += 2)
    call_push_item(call, (Value){.items = {&args[0].items.items[i], 2}});
  return call_take_items(call, out);
}

static bool replace_contains_key(const Context *context, const Expr *call, const Expr **out,
                                 Error *error) {
  return (*out =
              BUILD("array_contains", BUILD("map_keys", call->args.items[0]), call->args.items[1]));
}

// clang-format off
FUNCTION_TABLE(map_functions,
  LENIENT("map", "any...", .refine = bind_map, .row = make_map),
  STRICT("map_from_arrays", "array, array", .refine = bind_from_arrays, .row = from_arrays),
  STRICT("map_from_entries", "array", .refine = bind_from_entries, .row = from_entries),
  LENIENT("map_concat", "map...", .refine = bind_map_concat, .row = map_concat),
  STRICT("map_keys", "map", .refine = bind_side, .row = one_side),
  STRICT("map_values", "map", .refine = bind_side, .row = one_side),
  STRICT("map_entries", "map", .refine = bind_entries, .row = entries),
  STRICT("map_contains_key", "map, any", .replace = replace_contains_key),
);
