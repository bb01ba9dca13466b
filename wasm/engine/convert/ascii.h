// Tests of ASCII characters that do not depend on a locale.
#pragma once

#include <strings.h>

#include "base/str.h"

static inline bool ascii_is_digit(char c) { return (unsigned char)(c - '0') <= 9; }
static inline bool ascii_is_letter(char c) { return (unsigned char)((c | 0x20) - 'a') < 26; }
// What Java's String.trim drops.
static inline bool ascii_is_blank(char c) { return (unsigned char)c <= ' '; }

// These two ignore case.
static inline bool ascii_starts_with(Str text, const char *word) {
  size_t length = strlen(word);
  return text.length >= length && strncasecmp(text.bytes, word, length) == 0;
}
static inline bool ascii_equal(Str text, const char *word) {
  return text.length == strlen(word) && ascii_starts_with(text, word);
}

static inline Str ascii_trim(Str text) {
  while (text.length && ascii_is_blank(text.bytes[0])) text.bytes++, text.length--;
  while (text.length && ascii_is_blank(text.bytes[text.length - 1])) text.length--;
  return text;
}
