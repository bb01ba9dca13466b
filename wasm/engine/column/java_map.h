// The order of a java.util.HashMap. Every map that crosses between Python and Spark passes through
// one, so this is the order of a collected dict, and of a map that was made from a dict.
#pragma once

#include "column/value.h"

// hashCode() of the JVM's counterpart. With `from_python`, a long that fits an int is one.
// Decimals, binary and nested keys all get 0, and so keep their order.
uint32_t java_hash(const Type *type, Value value, bool from_python);

enum { JAVA_MAP_CAPACITY = 16 };  // when none is asked for

// The buckets of a map that was made for `capacity` entries and now holds `count`.
uint32_t java_map_buckets(uint32_t capacity, uint32_t count);

// The positions of `hashes` as the map gives them, for keys that were put in that order.
// NULL when memory is refused.
const uint32_t *java_map_order(Arena *arena, const uint32_t *hashes, uint32_t count,
                               uint32_t buckets);
