// The order in which Spark sees the entries of a Python dict, which reaches it through a Java hash
// map and then a Scala one. It decides the order of the columns of agg({...}).
#pragma once

#include "base/list.h"

// Positions in `keys`.
IntList map_order(Arena *arena, NameList keys);
