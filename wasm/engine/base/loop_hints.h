// Hints to go before a loop. They tune the WebAssembly build, so only clang is given them.
#pragma once

#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"  // builds with sanitizers cannot comply
#define PRAGMA(text) _Pragma(#text)
#else
#define PRAGMA(text)
#endif

#define UNROLLED PRAGMA(clang loop unroll(full))
// For a loop of lookups, which gains nothing from vectors.
#define SCALAR_LOOP PRAGMA(clang loop vectorize(disable) unroll_count(4))
// For a loop whose results are narrower than its operands, and would be stored two at a time.
#define VECTORIZE(rows) PRAGMA(clang loop vectorize_width(rows) interleave_count(1))
