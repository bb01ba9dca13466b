// UTF-8 text as the string functions need it: comparing, searching and counting characters.
// These may read a few bytes past the end of a string, which vectors allow.
#pragma once

#include "base/buffer.h"
#include "base/numbers.h"
#include "base/str.h"

// The first `length` bytes, at most 8, as a little-endian number.
ALWAYS_INLINE uint64_t text_word(const char *bytes, uint32_t length) {
  uint64_t word = 0;
  if (length > 0) memcpy(&word, bytes, sizeof word);
  return length >= 8 ? word : word & ((UINT64_C(1) << 8 * length) - 1);
}

ALWAYS_INLINE bool bytes_equal(const char *a, const char *b, uint32_t length) {
  for (; length > 8; a += 8, b += 8, length -= 8) {
    if (text_word(a, 8) != text_word(b, 8)) return false;
  }
  return text_word(a, length) == text_word(b, length);
}

ALWAYS_INLINE bool text_equal(Str a, Str b) {
  return a.length == b.length && bytes_equal(a.bytes, b.bytes, b.length);
}

ALWAYS_INLINE int text_compare(Str a, Str b) {
  uint32_t shared = MIN(a.length, b.length);
  for (uint32_t at = 0; at < shared; at += 8) {
    uint64_t x = text_word(a.bytes + at, shared - at), y = text_word(b.bytes + at, shared - at);
    if (x != y) return __builtin_bswap64(x) < __builtin_bswap64(y) ? -1 : 1;
  }
  return (a.length > b.length) - (a.length < b.length);
}

ALWAYS_INLINE bool text_starts_with(Str text, Str prefix) {
  return text.length >= prefix.length && bytes_equal(text.bytes, prefix.bytes, prefix.length);
}

ALWAYS_INLINE bool text_ends_with(Str text, Str suffix) {
  return text.length >= suffix.length &&
         (suffix.length == 0 ||
          bytes_equal(text.bytes + text.length - suffix.length, suffix.bytes, suffix.length));
}

// Bytes `start` up to `end`.
static inline Str text_range(Str text, uint32_t start, uint32_t end) {
  return (Str){start ? text.bytes + start : text.bytes, end - start};
}
static inline Str text_from(Str text, uint32_t start) {
  return text_range(text, start, text.length);
}
static inline void buffer_str(Buffer *out, Str text) {
  buffer_append(out, text.bytes, text.length);
}

// The offset of the first match at or after `from`, or -1.
int64_t text_find(Str text, Str part, uint32_t from);

bool text_is_ascii(Str text);
// In characters.
uint32_t text_length(Str text);
// The offset after `count` characters, or the end.
uint32_t text_offset(Str text, int64_t count);
// The character at *at, moving past it. A malformed byte gives U+FFFD.
uint32_t text_next(Str text, uint32_t *at);

// As Spark does, goes by the first byte alone.
static inline uint32_t text_character_size(Str text, uint32_t at) {
  uint8_t first = (uint8_t)text.bytes[at];
  uint32_t size = first < 0xC2 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : first < 0xF5 ? 4 : 1;
  return MIN(size, text.length - at);
}

// The bytes of the character at *at, moving past it.
static inline Str text_next_bytes(Str text, uint32_t *at) {
  Str character = {text.bytes + *at, text_character_size(text, *at)};
  *at += character.length;
  return character;
}

void buffer_code_point(Buffer *out, uint32_t code_point);
