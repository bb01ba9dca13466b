// Small arithmetic that every layer uses.
#pragma once

__extension__ typedef __int128 Int128;
__extension__ typedef unsigned __int128 UInt128;

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ALWAYS_INLINE static inline __attribute__((always_inline))
