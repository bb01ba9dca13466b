// What the functions on arrays, maps and structs share.
#include "functions/collection.h"

#include "base/memory.h"
#include "convert/value_text.h"
#include "functions/coercion.h"
#include "functions/conditions.h"
#include "functions/signature.h"
#include "functions/value_set.h"
#include "plan/expr_print.h"

bool call_copy_items(Call *call, const Value *items, uint32_t count, Value *out) {
  Value *copy;
  TRY(call_new_items(call, count, &copy, out));
  if (count) memcpy(copy, items, count * sizeof *copy);
  return true;
}

bool call_take_items(Call *call, Value *out) {
  if (call->text->failed) return memory_fail(call->error);
  uint32_t count = (uint32_t)(call->text->length / sizeof(Value));
  call->text->length = 0;
  return call_copy_items(call, (const void *)call->text->data, count, out);
}

bool concat_items(Call *call, const Value *collections, uint32_t count, Value *out) {
  uint64_t total = 0;
  for (uint32_t i = 0; i < count; i++) total += collections[i].items.count;
  Value *at;
  TRY(call_new_items(call, total, &at, out));
  for (uint32_t i = 0; i < count; i++) {
    for (uint32_t j = 0; j < collections[i].items.count; j++) *at++ = collections[i].items.items[j];
  }
  return true;
}

bool reverse_items(Call *call, Items items, Value *out) {
  Value *reversed;
  TRY(call_new_items(call, items.count, &reversed, out));
  for (uint32_t i = 0; i < items.count; i++) reversed[i] = items.items[items.count - 1 - i];
  return true;
}

bool check_map_keys(Call *call, Items entries) {
  const Type *type = type_item(call->expr->type, 0);
  ValueSet keys;
  TRY(value_set_init(&keys, call->arena, type, entries.count / 2, call->error));
  for (uint32_t i = 0; i < entries.count; i += 2) {
    const Value *key = &entries.items[i];
    if (key->null)
      return error_raise(call->error, ERR_RUNTIME("NULL_MAP_KEY", "2200E"),
                         "Cannot use null as map key.");
    if (value_set_add(&keys, key)) continue;
    return error_raise(call->error, ERR_RUNTIME("DUPLICATED_MAP_KEY", "23505"),
                       "Duplicate map key %s was found, please check the input data.",
                       value_text(call->arena, type, *key, TEXT_CAST));
  }
  return true;
}

bool bind_map_type(const Context *context, Expr *call, const Type *key, Field value, Error *error) {
  call->type = type_map(context->arena, key, value.type, value.nullable);
  return type_is_orderable(key) ||
         fail_mismatch(context, call, "DATATYPE_MISMATCH.INVALID_MAP_KEY_TYPE", error,
                       "The key of map cannot be/contain \"%s\".", type_sql(context->arena, key));
}

bool bind_array_and_element(const Context *context, Expr *call, int index, Error *error) {
  const Type *array = arg_type(call, 0), *given = arg_type(call, index);
  const Type *common = type_wider_without_strings(context, element_of(array)->type, given);
  if (!common) {
    return fail_mismatch(context, call, "DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES", error,
                         "Input to `%s` should have been \"ARRAY\" followed by a value with same "
                         "element type, but it's [\"%s\", \"%s\"].",
                         call->name, type_sql(context->arena, array),
                         type_sql(context->arena, given));
  }
  call_cast_arg(context, call, 0, type_array(context->arena, common, element_of(array)->nullable));
  call_cast_arg(context, call, index, common);
  return true;
}

const char *name_for_field(Arena *arena, const Expr *value) {
  if (expr_is_call(value, "getfield")) return expr_text(arena, value->args.items[1], PRINT_NAME);
  bool named =
      value->kind == EXPR_COLUMN || value->kind == EXPR_ALIAS || value->kind == EXPR_VARIABLE;
  return named ? value->name : NULL;
}

Value extreme_of(const Type *type, Items items, bool greatest) {
  Value best = VALUE_NULL;
  for (uint32_t i = 0; i < items.count; i++) {
    Value item = items.items[i];
    if (!item.null && (best.null || value_compare(type, item, best) * (greatest ? 1 : -1) > 0))
      best = item;
  }
  return best;
}

bool order_ascending(Call *call, const Value *, Value a, Value b, int *order) {
  *order = value_compare(element_of(call_type(call, 0))->type, a, b);
  return true;
}

bool order_descending(Call *call, const Value *args, Value a, Value b, int *order) {
  return order_ascending(call, args, b, a, order);
}

// Merges runs of doubling length, back and forth between two arrays.
bool sort_items(Call *call, const Value *args, ItemOrder *compare, Value *out) {
  uint32_t count = args[0].items.count;
  Value *spare;
  TRY(call_new_items(call, 2 * (uint64_t)count, &spare, out));
  const Value *from = args[0].items.items;
  for (uint32_t run = 1; run < count; run *= 2) {
    Value *to = from == spare ? spare + count : spare;
    for (uint32_t start = 0; start < count; start += 2 * run) {
      uint32_t middle = MIN(start + run, count), end = MIN(middle + run, count), left = start,
               right = middle;
      for (uint32_t at = start; at < end; at++) {
        int order = left < middle ? 0 : -1;
        if (left < middle && right < end) TRY(compare(call, args, from[right], from[left], &order));
        to[at] = from[order < 0 ? right++ : left++];
      }
    }
    from = to;
  }
  out->items = (Items){from, count};
  return true;
}

bool fail_array_index(Call *call, int64_t index, uint32_t size) {
  return error_raise(
      call->error, ERR_BAD_INDEX("INVALID_ARRAY_INDEX"),
      "The index %d is out of bounds. The array has %u elements. Use the SQL function "
      "`get()` to tolerate accessing element at invalid index and return NULL instead.",
      (int)index, size);
}

bool fail_index_zero(Call *call) {
  return error_raise(call->error, ERR_RUNTIME("INVALID_INDEX_OF_ZERO", "22003"),
                     "The index 0 is invalid. An index shall be either < 0 or > 0 (the first "
                     "element has index 1).");
}
