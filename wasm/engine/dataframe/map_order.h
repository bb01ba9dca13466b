// The orders that names take in Scala's hashed collections. Both give positions in `keys`.
#pragma once

#include "base/list.h"

// Of a Python dict, which reaches Spark through a Java hash map and then a Scala one. It decides
// the order of the columns of agg({...}).
IntList map_order(Arena *arena, NameList keys);
// Of a Scala set, without repeats. It decides the order of the keys of dropDuplicates(), and so
// how the rows are shuffled.
IntList set_order(Arena *arena, NameList keys);
