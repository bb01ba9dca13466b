// Spark's UnsafeRow format. Larder keeps no rows in it, but shuffle sizes and some orders of
// rows follow from its bytes.
#pragma once

#include "column/vector.h"

void unsafe_row_write(Buffer *out, const Batch *batch, int row);
// Sets rows[i] to the bytes of row i, which lie in the arena. False when memory is refused.
[[nodiscard]] bool unsafe_rows_write(Arena *arena, const Batch *batch, Str *rows);
// A value that is not null and lies outside its slot, such as a string or a struct.
void unsafe_value_write(Buffer *out, const Type *type, Value value);
// The total size of a batch's rows. `scratch` is overwritten.
int64_t unsafe_rows_size(const Batch *batch, Buffer *scratch);
