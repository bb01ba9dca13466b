// Text as the JVM measures it: in UTF-16 units.
#pragma once

#include "base/str.h"

// Removes the first character of text that is not empty. A malformed one gives U+FFFD.
static inline uint32_t utf8_take(Str *text) {
  const uint8_t *bytes = (const uint8_t *)text->bytes;
  uint32_t wanted =
      bytes[0] < 0xC2 || bytes[0] > 0xF4 ? 1 : 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
  uint32_t point = wanted == 1 ? bytes[0] : bytes[0] & (0x7Fu >> wanted), size = 1;
  for (; size < wanted && size < text->length && (bytes[size] & 0xC0) == 0x80; size++)
    point = point << 6 | (bytes[size] & 0x3F);
  *text = (Str){text->bytes + size, text->length - size};
  return size < wanted || (size == 1 && point > 0x7F) ? 0xFFFD : point;
}

static inline int utf16_units(uint32_t point) { return point > 0xFFFF ? 2 : 1; }
