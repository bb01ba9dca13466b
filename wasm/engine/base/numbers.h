// Small arithmetic that every layer uses.
#pragma once

__extension__ typedef __int128 Int128;
__extension__ typedef unsigned __int128 UInt128;

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
// Of an unsigned word, by 1 to one less than its bits.
#define ROTATE_LEFT(word, by) ((word) << (by) | (word) >> (8 * sizeof(word) - (by)))
#define ROTATE_RIGHT(word, by) ROTATE_LEFT(word, 8 * sizeof(word) - (by))
#define ALWAYS_INLINE static inline __attribute__((always_inline))
