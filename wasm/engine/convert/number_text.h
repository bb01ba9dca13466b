// Integers, floats, doubles and booleans to and from text, as Java and Spark spell them.
// The `_parse` functions follow Java's parsers; the `_cast` ones follow Spark's CAST.
#pragma once

#include "base/numbers.h"
#include "base/str.h"

// Drops the spaces and control characters at both ends, as Spark's casts do.
Str text_trim(Str text);

// An optional sign and digits, nothing else, within `lowest` to `highest`.
bool integer_parse(Str text, int64_t lowest, int64_t highest, int64_t *out);
// Trims first. With `drop_fraction`, as outside ANSI mode, "1.9" gives 1.
bool integer_cast(Str text, int64_t lowest, int64_t highest, bool drop_fraction, int64_t *out);

// These trim, and accept "NaN", "Infinity", hexadecimal, and a final d or f.
bool double_parse(Str text, double *out);
bool float_parse(Str text, float *out);
// These also accept "inf", "infinity" and "nan" in any case.
bool double_cast(Str text, double *out);
bool float_cast(Str text, float *out);

// "true" or "false" in any case.
bool boolean_parse(Str text, bool *out);
// Trims, and also accepts t, y, yes, 1, f, n, no and 0.
bool boolean_cast(Str text, bool *out);

// The formatters write at most NUMBER_TEXT_SIZE bytes, terminator included, and return the length.
enum { NUMBER_TEXT_SIZE = 32 };
int integer_format(int64_t number, char *out);
// Pads a number that is not negative with zeros to `width` digits.
int integer_format_padded(uint64_t number, int width, char *out);
int double_format(double number, char *out);
int float_format(float number, char *out);

// The magnitude of a finite number as the fewest digits that read back the same:
// digits * 10^exponent, with no trailing zeros. Zero is {0, 0}.
typedef struct {
  uint64_t digits;
  int exponent;
} ShortestDigits;
ShortestDigits double_digits(double number);
ShortestDigits float_digits(float number);
