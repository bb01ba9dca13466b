// Spark's binary form of the values that a cached column stores whole: arrays, maps and structs as
// UnsafeArrayData, UnsafeMapData and UnsafeRow, and wide decimals as Java's BigInteger bytes.
#pragma once

#include "base/error.h"
#include "column/value.h"

// Neither writes nor reads a length; strings and binaries are just their bytes.
void unsafe_write(Buffer *out, const Type *type, Value value);
// False for bytes that unsafe_write could not have produced. Strings are borrowed from them.
MUST_USE bool unsafe_read(Arena *arena, const Type *type, Str bytes, Value *out);
