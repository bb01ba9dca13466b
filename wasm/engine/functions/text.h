// UTF-8 text as the string functions need it: comparing, searching and counting characters.
// These may read a few bytes past the end of a string, which vectors allow.
#pragma once

#include "base/buffer.h"
#include "base/wide_text.h"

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

// The offset of the first match at or after `from`, or -1. It looks at sixteen places at a time for
// the part's first and last bytes.
static inline int64_t text_find(Str text, Str part, uint32_t from) {
  if ((uint64_t)from + part.length > text.length) return -1;
  if (part.length == 0) return from;
  uint32_t last = part.length - 1, places = text.length - last;
  Bytes16 firsts = bytes_repeat(part.bytes[0]), lasts = bytes_repeat(part.bytes[last]);
  for (uint32_t at = from; at < places; at += sizeof(Bytes16)) {
    const char *here = text.bytes + at;
    uint32_t maybe = bytes_mask((bytes_load(here) == firsts) & (bytes_load(here + last) == lasts));
    for (; maybe; maybe &= maybe - 1) {
      uint32_t place = at + (uint32_t)__builtin_ctz(maybe);
      if (place >= places) return -1;
      if (bytes_equal(text.bytes + place, part.bytes, part.length)) return place;
    }
  }
  return -1;
}

static inline bool text_is_ascii(Str text) {
  Bytes16 any = {0};
  for (uint32_t at = 0; at < text.length; at += sizeof any)
    any |= bytes_keep(bytes_load(text.bytes + at), text.length - at);
  return !bytes_mask(any);
}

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
