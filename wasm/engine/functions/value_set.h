// A hash set of borrowed values of one type, with room fixed when it is made. Null is a value.
#pragma once

#include "functions/hash.h"

typedef struct {
  const Type *type;
  const Value **slots;
  uint32_t mask;
  bool signed_zeros;  // of floats or doubles: -0.0 is another value than 0.0
} ValueSet;

[[nodiscard]] bool value_set_init(ValueSet *set, Arena *arena, const Type *type, uint32_t room,
                                  Error *error);
// The member equal to the value, or NULL.
const Value *value_set_find(const ValueSet *set, Value value);
// Returns false, and changes nothing, if an equal value is already there.
bool value_set_add(ValueSet *set, const Value *value);

// For callers that already have hash_value(..., HASH_SEED). The slot is empty for a non-member.
const Value **value_set_slot(const ValueSet *set, Value value, int32_t hash);
static inline bool value_set_may_hold(const ValueSet *set, int32_t hash) {
  return set->slots[(uint32_t)hash & set->mask];
}
