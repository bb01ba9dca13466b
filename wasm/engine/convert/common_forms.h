// Reads the commonest spellings of numbers and times eight bytes at a time. Each function returns
// false for any other text, valid or not, which then goes to the full parser. They read up to
// sixteen bytes past the text.
#pragma once

#include "base/numbers.h"
#include "base/str.h"
#include "convert/calendar.h"
#include "convert/float_libraries.h"

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

// The first byte is lowest.
ALWAYS_INLINE uint64_t word_load(const char *bytes) {
  uint64_t word;
  memcpy(&word, bytes, sizeof word);
  return word;
}

// One to eight characters, with zeros before them and each digit turned into its value.
ALWAYS_INLINE uint64_t word_of_digits(const char *bytes, uint32_t length) {
  return (word_load(bytes) ^ EACH_BYTE('0')) << ((64 - 8 * (uint64_t)length) & 63);
}

// Sets the top bit of each byte above 9, and perhaps of the one after a byte above 127.
ALWAYS_INLINE uint64_t word_non_digits(uint64_t word) {
  return ((word + EACH_BYTE(0x76)) | word) & EACH_BYTE(0x80);
}

// Each byte becomes the two-digit number that starts there.
ALWAYS_INLINE uint64_t word_pairs(uint64_t digits) { return digits * 10 + (digits >> 8); }

ALWAYS_INLINE uint32_t word_value(uint64_t digits) {
  uint64_t pairs = word_pairs(digits) & UINT64_C(0x00FF00FF00FF00FF);
  uint64_t fours = (pairs * (100 << 16 | 1)) >> 16 & UINT64_C(0x0000FFFF0000FFFF);
  return (uint32_t)((fours * (UINT64_C(10000) << 32 | 1)) >> 32);
}

ALWAYS_INLINE bool take_minus(Str *text) {
  bool minus = text->bytes[0] == '-';
  text->bytes += minus;
  text->length -= minus;
  return minus;
}

// Up to sixteen digits, with an optional minus.
ALWAYS_INLINE bool common_integer(Str text, int64_t *out) {
  int64_t sign = -(int64_t)take_minus(&text), magnitude = 0;
  if (text.length - 1 >= 8) {
    if (text.length - 1 >= 16) return false;
    uint64_t high = word_of_digits(text.bytes, text.length - 8);
    if (word_non_digits(high)) return false;
    magnitude = (int64_t)word_value(high) * 100000000;
    text = (Str){text.bytes + text.length - 8, 8};
  }
  uint64_t low = word_of_digits(text.bytes, text.length);
  *out = ((magnitude + word_value(low)) ^ sign) - sign;
  return !word_non_digits(low);
}

// Up to eight characters of digits and a point, with an optional minus: digits / 10^scale.
ALWAYS_INLINE bool common_fraction(Str text, bool *negative, uint32_t *digits, uint32_t *scale) {
  *negative = take_minus(&text);
  if (text.length - 1 >= 8) return false;
  uint64_t word = word_of_digits(text.bytes, text.length), others = word_non_digits(word);
  *scale = 0;
  if (others) {
    uint64_t point = others >> 7, before = point - 1;
    word ^= point * ('.' ^ '0');
    if ((others & (others - 1)) | (word & point * 0xFF) | (text.length == 1)) return false;
    word += (word & before) * 255;  // moves the digits before the point into its place
    *scale = (uint32_t)__builtin_clzll(others) / 8;
  }
  *digits = word_value(word);
  return true;
}

// Both numbers are exact, so the division rounds correctly.
ALWAYS_INLINE bool common_double(Str text, double *out) {
  static const double POWERS[2][8] = {{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7},
                                      {-1e0, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7}};
  bool negative;
  uint32_t digits, scale;
  if (!common_fraction(text, &negative, &digits, &scale)) return false;
  *out = (int32_t)digits / POWERS[negative][scale];
  return true;
}

// Nine characters or more after any minus, such as 0.8414709848078965: a point among the first
// eight, and at most nineteen significant digits.
ALWAYS_INLINE bool common_long_double(Str text, double *out) {
  static const uint32_t POWERS[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
  bool negative = take_minus(&text);
  if (text.length - 9 >= 16) return false;
  uint64_t head = word_of_digits(text.bytes, 8), others = word_non_digits(head);
  if (!others) return false;
  uint32_t point = (uint32_t)__builtin_ctzll(others) / 8;
  uint64_t unit = others >> 7;
  head ^= unit * ('.' ^ '0');
  head += (head & (unit - 1)) * 255;

  // The characters after the first eight make one word or two.
  uint32_t rest = text.length - 8, second = MIN(rest, 8), third = rest - second;
  uint64_t middle = word_of_digits(text.bytes + 8, second);
  uint64_t tail = word_of_digits(text.bytes + 16, third) & -(uint64_t)(third > 0);
  uint32_t leading = word_value(head);
  bool overflows = rest > 12 && leading >= POWERS[19 - rest];
  if ((others & (others - 1)) | word_non_digits(middle) | word_non_digits(tail) | overflows |
      (text.bytes[point] != '.'))
    return false;
  uint64_t digits =
      ((uint64_t)leading * POWERS[second] + word_value(middle)) * POWERS[third] + word_value(tail);
  if (!library_scale_double(digits, (int)(text.length - point - 1), out)) return false;
  *out *= 1 - 2 * negative;
  return true;
}

// Matches eight characters against a model such as "00:00:00", where 0 stands for any digit.
ALWAYS_INLINE bool word_match(const char *bytes, const char *model, uint64_t fixed,
                              uint64_t *pairs) {
  uint64_t word = word_load(bytes) ^ word_load(model);
  *pairs = word_pairs(word);
  return !(word_non_digits(word) | (word & fixed));
}

ALWAYS_INLINE int32_t word_byte(uint64_t word, int index) { return (uint8_t)(word >> 8 * index); }

// The ten characters of yyyy-MM-dd.
ALWAYS_INLINE bool common_date_at(const char *bytes, int32_t *days) {
  const uint64_t dashes = UINT64_C(0x0000FF0000FF0000);
  uint32_t tens = (uint8_t)(bytes[0] - '0'), units = (uint8_t)(bytes[1] - '0');
  uint64_t pairs;
  if (!word_match(bytes + 2, "00-00-00", dashes, &pairs) || tens > 9 || units > 9) return false;
  CivilDate date = {(int32_t)(tens * 10 + units) * 100 + word_byte(pairs, 0), word_byte(pairs, 3),
                    word_byte(pairs, 6)};
  if (date.year == 0 || !civil_date_is_valid(date)) return false;
  *days = date_from_recent_civil(date);
  return true;
}

ALWAYS_INLINE bool common_date(Str text, int32_t *days) {
  return text.length == 10 && common_date_at(text.bytes, days);
}

// yyyy-MM-dd, a space or T, HH:mm:ss, then perhaps up to six decimals, then perhaps Z.
ALWAYS_INLINE bool common_timestamp(Str text, int64_t *micros) {
  const uint64_t colons = UINT64_C(0x0000FF0000FF0000);
  const char *bytes = text.bytes;
  int32_t days;
  uint64_t pairs;
  if (text.length < 19 || (bytes[10] != 'T' && bytes[10] != ' ') || !common_date_at(bytes, &days) ||
      !word_match(bytes + 11, "00:00:00", colons, &pairs)) {
    return false;
  }
  int32_t hour = word_byte(pairs, 0), minute = word_byte(pairs, 3), second = word_byte(pairs, 6);
  if (hour > 23 || minute > 59 || second > 59) return false;
  *micros = days * MICROS_PER_DAY + (hour * 3600 + minute * 60 + second) * MICROS_PER_SECOND;
  uint32_t length = text.length - (bytes[text.length - 1] == 'Z');
  if (length == 19) return true;
  uint32_t decimals = length - 20;
  if (bytes[19] != '.' || decimals - 1 >= 6) return false;
  uint64_t fraction = word_of_digits(bytes + 20, decimals) >> 8 * (6 - decimals);
  *micros += word_value(fraction);
  return !word_non_digits(fraction);
}
