// UTF-8 text as the string functions need it.
#include "functions/text.h"

#include "base/utf16.h"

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
