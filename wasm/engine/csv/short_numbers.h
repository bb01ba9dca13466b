// Converts, with SIMD, the fields of up to eight characters that most columns of numbers hold.
#pragma once

#include "base/arena.h"
#include "base/str.h"

// They work on this many fields at once, so `out` needs room for a multiple of it.
enum { SHORT_NUMBER_GROUP = 4 };

// Each returns a byte per field, which is not 0 for a field that is
// anything but digits, with a point if it is a double; that field's result is rubbish.
uint8_t *short_numbers_to_ints(Arena *arena, const Str *fields, int count, int32_t *out);
uint8_t *short_numbers_to_longs(Arena *arena, const Str *fields, int count, int64_t *out);
uint8_t *short_numbers_to_doubles(Arena *arena, const Str *fields, int count, double *out);
