// A file's bytes to and from the UTF-8 that the engine holds, with Java's replacements.
#pragma once

#include "csv/options.h"

// Whether the bytes, read in this encoding, are already the UTF-8 for their text. Like the next, it
// reads up to 16 bytes past them.
bool encoding_is_clean(Encoding encoding, Str bytes);
// Bytes that mean nothing become U+FFFD. False when memory is refused.
[[nodiscard]] bool encoding_decode(Arena *arena, Encoding encoding, Str *text);
// Rewrites UTF-8 in place, and returns its new length. What the encoding lacks becomes "?".
size_t encoding_encode(Encoding encoding, char *text, size_t length);
