// The column format in which rows cross between the engine and Python. Numbers are little-endian,
// and nothing is aligned. The types travel separately.
//
//   payload  any number of batches
//   batch    u32 rows (at most BATCH_ROWS), then each column
//   column   u8 1 and a null flag byte per row, or u8 0; then the values that are not null:
//     fixed width   as a vector holds them
//     text, binary  a u32 length each, then the bytes of each followed by a NUL
//     array, map    a u32 count each, then a column of all elements, or of keys and one of values
//     struct        a column per field
//
// As on Spark, crossing in either direction reorders the entries of a map: see java_map.h.
#pragma once

#include "column/table.h"

[[nodiscard]] bool wire_write_batch(Buffer *out, const Batch *batch, Error *error);
// Copies the rows into the arena. `schema` is a struct type.
[[nodiscard]] bool wire_read_table(Arena *arena, const Type *schema, Str payload, Table *out,
                                   Error *error);
// For a payload of one batch with one column.
[[nodiscard]] bool wire_read_vector(Arena *arena, const Type *type, int rows, Str payload,
                                    Vector *out, Error *error);
