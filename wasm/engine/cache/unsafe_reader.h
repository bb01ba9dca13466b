// Reads back the values that a cached column stores whole, in the format of column/unsafe_row.h.
#pragma once

#include "base/error.h"
#include "column/value.h"

// False for bytes that unsafe_value_write could not have produced. Strings are borrowed from them.
[[nodiscard]] bool unsafe_read(Arena *arena, const Type *type, Str bytes, Value *out);
