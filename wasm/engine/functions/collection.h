// What the functions on arrays, maps and structs share.
#pragma once

#include "functions/scalar.h"

static inline const Field *element_of(const Type *array) { return &array->fields[0]; }

static inline Value item_or_null(Items items, uint32_t index) {
  return index < items.count ? items.items[index] : VALUE_NULL;
}

// Builds an array of unknown length in call->text.
static inline void call_push_item(Call *call, Value item) {
  buffer_append(call->text, &item, sizeof item);
}
[[nodiscard]] bool call_take_items(Call *call, Value *out);
[[nodiscard]] bool call_copy_items(Call *call, const Value *items, uint32_t count, Value *out);

// The items of each collection in turn.
[[nodiscard]] bool concat_items(Call *call, const Value *collections, uint32_t count, Value *out);
[[nodiscard]] bool reverse_items(Call *call, Items items, Value *out);
// Into at most `limit` pieces, if that is positive.
[[nodiscard]] bool split_text(Call *call, Str text, Str separator, int64_t limit, Value *out);
// Fails if the map just built, of the call's type, has a null key or one key twice.
[[nodiscard]] bool check_map_keys(Call *call, Items entries);
// Sets the call's type, if `key` can be the key of a map.
[[nodiscard]] bool bind_map_type(const Context *context, Expr *call, const Type *key, Field value,
                                 Error *error);

// Casts the elements of the first operand, and operand `index`, to one type.
[[nodiscard]] bool bind_array_and_element(const Context *context, Expr *call, int index,
                                          Error *error);
// The name that a value lends to a struct field made from it, or NULL.
const char *name_for_field(Arena *arena, const Expr *value);

// The greatest or least that is not null.
Value extreme_of(const Type *type, Items items, bool greatest);

// A stable sort of the elements of args[0].
typedef bool ItemOrder(Call *call, const Value *args, Value a, Value b, int *order);
ItemOrder order_ascending, order_descending;
[[nodiscard]] bool sort_items(Call *call, const Value *args, ItemOrder *compare, Value *out);

// These raise Spark's errors, and return false.
bool fail_array_index(Call *call, int64_t index, uint32_t size);
bool fail_index_zero(Call *call);
