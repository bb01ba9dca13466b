// Comparing and copying single values.
#include "column/value.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

int value_compare(const Type *type, Value a, Value b) {
  if (a.null || b.null) return b.null - a.null;
  switch (type->layout) {
    case LAYOUT_F32:
    case LAYOUT_F64: return double_compare(a.d, b.d);
    case LAYOUT_I128: return ORDER(a.decimal, b.decimal);
    case LAYOUT_STR: return str_compare(a.s, b.s);
    case LAYOUT_ITEMS:
      for (uint32_t i = 0; i < a.items.count && i < b.items.count; i++) {
        int order = value_compare(type_item(type, i), a.items.items[i], b.items.items[i]);
        if (order) return order;
      }
      return ORDER(a.items.count, b.items.count);
    default: return ORDER(a.i, b.i);
  }
}

Value value_copy(Arena *arena, const Type *type, Value value) {
  if (value.null) return VALUE_NULL;
  if (type->layout == LAYOUT_STR) value.s.bytes = arena_copy(arena, value.s.bytes, value.s.length);
  if (type->layout == LAYOUT_ITEMS) {
    Value *items = RAW_ARRAY(arena, Value, value.items.count);
    for (uint32_t i = 0; i < value.items.count; i++)
      items[i] = value_copy(arena, type_item(type, i), value.items.items[i]);
    value.items.items = items;
  }
  return value;
}
