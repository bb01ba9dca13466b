// Reads integers, floating-point numbers and booleans.
#include <math.h>
#include <stdlib.h>

#include "convert/ascii.h"
#include "convert/float_libraries.h"
#include "convert/number_text.h"

static bool is_trimmed(char c) { return ascii_is_blank(c) || c == 0x7f; }

Str text_trim(Str text) {
  while (text.length && is_trimmed(text.bytes[0])) text.bytes++, text.length--;
  while (text.length && is_trimmed(text.bytes[text.length - 1])) text.length--;
  return text;
}

// Removes a leading sign, and says whether it was a minus.
static bool take_sign(Str *text) {
  if (text->length == 0 || (text->bytes[0] != '-' && text->bytes[0] != '+')) return false;
  text->length--;
  return *text->bytes++ == '-';
}

static const char *skip_digits(const char *at, const char *end) {
  while (at < end && ascii_is_digit(*at)) at++;
  return at;
}

static bool read_integer(Str digits, bool negative, int64_t lowest, int64_t highest, int64_t *out) {
  const uint64_t most_negative = UINT64_C(1) << 63;
  uint64_t magnitude = 0;
  for (uint32_t i = 0; i < digits.length; i++) {
    if (!ascii_is_digit(digits.bytes[i]) || magnitude > most_negative / 10) return false;
    magnitude = magnitude * 10 + (uint64_t)(digits.bytes[i] - '0');
  }
  if (magnitude > most_negative - !negative) return false;
  int64_t number = (int64_t)(negative ? 0 - magnitude : magnitude);
  if (number < lowest || number > highest) return false;
  *out = number;
  return true;
}

bool integer_parse(Str text, int64_t lowest, int64_t highest, int64_t *out) {
  bool negative = take_sign(&text);
  return text.length && read_integer(text, negative, lowest, highest, out);
}

bool integer_cast(Str text, int64_t lowest, int64_t highest, bool drop_fraction, int64_t *out) {
  text = text_trim(text);
  bool negative = take_sign(&text);
  if (text.length == 0) return false;
  const char *end = text.bytes + text.length;
  const char *point = drop_fraction ? memchr(text.bytes, '.', text.length) : NULL;
  if (point) {
    if (skip_digits(point + 1, end) != end) return false;
    text.length = (uint32_t)(point - text.bytes);
  }
  return read_integer(text, negative, lowest, highest, out);
}

// Digits with at most one point, then an optional exponent.
static bool read_decimal(Str text, bool single, double *out) {
  const char *end = text.bytes + text.length;
  if (text.length == 0 || !(ascii_is_digit(text.bytes[0]) || text.bytes[0] == '.')) return false;
  if (!single) return library_read_double(text.bytes, end, out);
  float narrow;
  if (!library_read_float(text.bytes, end, &narrow)) return false;
  *out = narrow;
  return true;
}

static bool read_hexadecimal(Str text, bool single, double *out) {
  char copy[128], *end;
  if (!ascii_starts_with(text, "0x") || text.length >= sizeof copy) return false;
  memcpy(copy, text.bytes, text.length);
  copy[text.length] = 0;
  *out = single ? strtof(copy, &end) : strtod(copy, &end);
  return end == copy + text.length && strpbrk(copy, "pP");
}

static bool read_magnitude(Str text, bool single, double *out) {
  if (text.length == 0) return false;
  char last = text.bytes[text.length - 1] | 0x20;
  Str number = {text.bytes, text.length - (last == 'd' || last == 'f')};
  if (read_decimal(number, single, out)) return true;
  if (str_equal(text, str_of("NaN"))) {
    *out = NAN;
  } else if (str_equal(text, str_of("Infinity"))) {
    *out = INFINITY;
  } else {
    return read_hexadecimal(number, single, out);
  }
  return true;
}

static bool read_floating(Str text, bool single, double *out) {
  text = ascii_trim(text);
  bool negative = take_sign(&text);
  if (!read_magnitude(text, single, out)) return false;
  if (negative && !isnan(*out)) *out = -*out;
  return true;
}

static bool read_special(Str text, double *out) {
  text = ascii_trim(text);
  if (ascii_equal(text, "nan")) {
    *out = NAN;
    return true;
  }
  *out = take_sign(&text) ? -INFINITY : INFINITY;
  return ascii_equal(text, "inf") || ascii_equal(text, "infinity");
}

// Most text needs no trimming, and has no sign but a minus and no suffix.
static bool read_plain(Str text, double *out) {
  if (text.length == 0 || !ascii_is_digit(text.bytes[text.length - 1])) return false;
  return library_read_double(text.bytes, text.bytes + text.length, out);
}

bool double_parse(Str text, double *out) {
  return read_plain(text, out) || read_floating(text, false, out);
}

bool double_cast(Str text, double *out) {
  return double_parse(text, out) || read_special(text, out);
}

bool float_parse(Str text, float *out) {
  double wide;
  if (!read_floating(text, true, &wide)) return false;
  *out = (float)wide;
  return true;
}

bool float_cast(Str text, float *out) {
  double wide;
  if (!read_floating(text, true, &wide) && !read_special(text, &wide)) return false;
  *out = (float)wide;
  return true;
}

bool boolean_parse(Str text, bool *out) {
  *out = ascii_equal(text, "true");
  return *out || ascii_equal(text, "false");
}

bool boolean_cast(Str text, bool *out) {
  static const char *const SPELLINGS[][2] = {
      {"false", "true"}, {"f", "t"}, {"no", "yes"}, {"n", "y"}, {"0", "1"}};
  text = text_trim(text);
  for (size_t i = 0; i < sizeof SPELLINGS / sizeof *SPELLINGS; i++) {
    *out = ascii_equal(text, SPELLINGS[i][1]);
    if (*out || ascii_equal(text, SPELLINGS[i][0])) return true;
  }
  return false;
}
