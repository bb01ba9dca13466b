// UTF-8 text as the string functions need it.
#include "functions/text.h"

#include "base/utf16.h"

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

// Looks at eight places at a time for the part's first and last bytes.
int64_t text_find(Str text, Str part, uint32_t from) {
  if ((uint64_t)from + part.length > text.length) return -1;
  if (part.length == 0) return from;
  uint32_t last = part.length - 1, places = text.length - last;
  uint64_t firsts = EACH_BYTE((uint8_t)part.bytes[0]), lasts = EACH_BYTE((uint8_t)part.bytes[last]);
  for (uint32_t at = from; at < places; at += 8) {
    uint64_t differs =
        (text_word(text.bytes + at, 8) ^ firsts) | (text_word(text.bytes + at + last, 8) ^ lasts);
    for (uint64_t maybe = (differs - EACH_BYTE(1)) & ~differs & EACH_BYTE(0x80); maybe;
         maybe &= maybe - 1) {
      uint32_t place = at + (uint32_t)__builtin_ctzll(maybe) / 8;
      if (place >= places) return -1;
      if (bytes_equal(text.bytes + place, part.bytes, part.length)) return place;
    }
  }
  return -1;
}

bool text_is_ascii(Str text) {
  uint64_t any = 0;
  for (uint32_t at = 0; at < text.length; at += 8)
    any |= text_word(text.bytes + at, text.length - at);
  return !(any & EACH_BYTE(0x80));
}

uint32_t text_length(Str text) {
  if (text_is_ascii(text)) return text.length;
  uint32_t count = 0;
  for (uint32_t at = 0; at < text.length; at += text_character_size(text, at)) count++;
  return count;
}

uint32_t text_offset(Str text, int64_t count) {
  if (count >= text.length) return text.length;
  if (count <= 0) return 0;
  if (text_is_ascii(text_range(text, 0, (uint32_t)count))) return (uint32_t)count;
  uint32_t at = 0;
  for (; count > 0 && at < text.length; count--) at += text_character_size(text, at);
  return at;
}

uint32_t text_next(Str text, uint32_t *at) {
  Str rest = text_from(text, *at);
  uint32_t code_point = utf8_take(&rest);
  *at = text.length - rest.length;
  return code_point;
}

void buffer_code_point(Buffer *out, uint32_t code_point) {
  int following = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
  uint32_t lead = following ? 0xFF80u >> following : 0;
  buffer_char(out, (char)(lead | code_point >> 6 * following));
  while (following--) buffer_char(out, (char)(0x80 | (code_point >> 6 * following & 0x3F)));
}
