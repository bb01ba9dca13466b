// Checks and converts text. The C library's iconv would add its tables of every East Asian
// encoding to the download, and replaces bad bytes differently from Java.
#include "csv/encoding.h"

#include "base/simd.h"

// Measures the character at a byte above 127, or else the bytes that one U+FFFD replaces.
static uint32_t measure_utf8(const uint8_t *bytes, uint32_t left, bool *valid) {
  uint8_t lead = bytes[0];
  uint32_t wanted = lead < 0xC2 || lead > 0xF4 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  uint8_t lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  uint8_t highest = lead == 0xF4 ? 0x8F : 0xBF;
  uint32_t length = 1;
  while (length < MIN(wanted, left) && bytes[length] >= lowest && bytes[length] <= highest) {
    length++, lowest = 0x80, highest = 0xBF;
  }
  *valid = length == wanted && !(lead == 0xED && bytes[1] >= 0xA0);
  return length;
}

#define BYTES_BACK(n, before, bytes)                                                             \
  __builtin_shufflevector(before, bytes, 16 - n, 17 - n, 18 - n, 19 - n, 20 - n, 21 - n, 22 - n, \
                          23 - n, 24 - n, 25 - n, 26 - n, 27 - n, 28 - n, 29 - n, 30 - n, 31 - n)

// Flags the bytes that cannot follow the three before them in UTF-8.
ALWAYS_INLINE Bytes16 utf8_faults(Unsigned16 before, Unsigned16 bytes) {
  Unsigned16 last = BYTES_BACK(1, before, bytes);
  Bytes16 must_continue = (last >= 0xC0) | (BYTES_BACK(2, before, bytes) >= 0xE0) |
                          (BYTES_BACK(3, before, bytes) >= 0xF0);
  Bytes16 from_a0 = bytes >= 0xA0, from_90 = bytes >= 0x90;
  return (must_continue ^ ((bytes & 0xC0) == 0x80)) | ((bytes & 0xFE) == 0xC0) | (bytes >= 0xF5) |
         ((last == 0xE0) & ~from_a0) | ((last == 0xED) & from_a0) | ((last == 0xF0) & ~from_90) |
         ((last == 0xF4) & from_90);
}

// How many bytes at the start are certainly ASCII.
static uint32_t skip_ascii(Str text) {
  uint32_t at = 0;
  for (; at + 64 <= text.length; at += 64) {
    const char *block = text.bytes + at;
    if (bytes_mask(bytes_load(block) | bytes_load(block + 16) | bytes_load(block + 32) |
                   bytes_load(block + 48)))
      break;
  }
  return at;
}

bool encoding_is_clean(Encoding encoding, Str text) {
  static const Unsigned16 PLACES = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  Unsigned16 before = {0};
  Bytes16 faults = {0};
  // The last load has at least one zero after the text, which shows up a character cut short.
  for (uint32_t at = skip_ascii(text); at <= text.length; at += 16) {
    Unsigned16 bytes = (Unsigned16)bytes_load(text.bytes + at);
    if (text.length - at < 16) bytes &= (Unsigned16)(PLACES < (uint8_t)(text.length - at));
    faults |= encoding == ENCODING_UTF8 ? utf8_faults(before, bytes) : (Bytes16)bytes;
    before = bytes;
  }
  return !bytes_mask(faults);
}

bool encoding_decode(Arena *arena, Encoding encoding, Str *text) {
  if (encoding_is_clean(encoding, *text)) return true;
  const uint8_t *bytes = (const uint8_t *)text->bytes;
  char *decoded = arena_try_raw(arena, (size_t)text->length * 3), *out = decoded;
  if (!decoded) return false;
  for (uint32_t at = 0, length; at < text->length; at += length) {
    bool valid = bytes[at] < 0x80;
    length = valid || encoding != ENCODING_UTF8
                 ? 1
                 : measure_utf8(bytes + at, text->length - at, &valid);
    if (valid) {
      out = mempcpy(out, bytes + at, length);
    } else if (encoding == ENCODING_LATIN1) {
      *out++ = (char)(0xC0 | bytes[at] >> 6);
      *out++ = (char)(bytes[at] & 0xBF);
    } else {
      out = mempcpy(out, "\xEF\xBF\xBD", 3);
    }
  }
  *text = (Str){decoded, (uint32_t)(out - decoded)};
  return true;
}

size_t encoding_encode(Encoding encoding, char *text, size_t length) {
  if (encoding == ENCODING_UTF8) return length;
  uint8_t *bytes = (uint8_t *)text;
  size_t kept = 0;
  for (size_t at = 0, size; at < length; at += size) {
    bool valid = false;
    size = bytes[at] < 0x80 ? 1 : measure_utf8(bytes + at, (uint32_t)(length - at), &valid);
    if (valid && encoding == ENCODING_LATIN1 && bytes[at] <= 0xC3) {
      bytes[kept++] = (uint8_t)(bytes[at] << 6 | (bytes[at + 1] & 0x3F));
    } else {
      bytes[kept++] = bytes[at] < 0x80 ? bytes[at] : '?';
    }
  }
  return kept;
}
