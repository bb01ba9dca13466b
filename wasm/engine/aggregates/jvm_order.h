// The order in which the JVM's hash tables list their keys, which shows in collect_set and decides
// the ties of mode. Each function gives positions in `contents`.
#pragma once

#include "aggregates/object.h"

// Scala's mutable.HashSet. `largest_merged` is as tally_largest_merged gives it.
[[nodiscard]] bool order_as_hash_set(Arena *arena, const Type *type, const Contents *contents,
                                     int largest_merged, const int32_t **order, Error *error);
// Spark's OpenHashMap.
[[nodiscard]] bool order_as_open_hash_map(Arena *arena, const Type *type, const Contents *contents,
                                          const int32_t **order, Error *error);
