// A hash set of borrowed values, with linear probing.
#include "functions/value_set.h"

#include <math.h>

#include "base/memory.h"

bool value_set_init(ValueSet *set, Arena *arena, const Type *type, uint32_t room, Error *error) {
  uint32_t mask = UINT32_MAX >> __builtin_clz(room * 3 + 1);
  size_t size = ((size_t)mask + 1) * sizeof *set->slots;
  *set = (ValueSet){type, arena_try_raw(arena, size), mask, false};
  if (!set->slots) return memory_fail(error);
  memset(set->slots, 0, size);
  return true;
}

static bool is_same(const ValueSet *set, Value a, Value b) {
  return value_compare(set->type, a, b) == 0 &&
         !(set->signed_zeros && !a.null && a.d == 0 && signbit(a.d) != signbit(b.d));
}

const Value **value_set_slot(const ValueSet *set, Value value, int32_t hash) {
  uint32_t at = (uint32_t)hash & set->mask;
  while (set->slots[at] && !is_same(set, *set->slots[at], value)) at = (at + 1) & set->mask;
  return &set->slots[at];
}

const Value *value_set_find(const ValueSet *set, Value value) {
  return *value_set_slot(set, value, hash_value(set->type, value, HASH_SEED));
}

bool value_set_add(ValueSet *set, const Value *value) {
  const Value **slot = value_set_slot(set, *value, hash_value(set->type, *value, HASH_SEED));
  if (*slot) return false;
  *slot = value;
  return true;
}
