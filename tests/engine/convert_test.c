// The quick readers agree with the full parsers, and printed values read back the same.
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "convert/common_forms.h"
#include "convert/datetime_text.h"
#include "convert/number_text.h"
#include "convert/pattern_parts.h"
#include "csv/encoding.h"
#include "csv/short_numbers.h"
#include "functions/random.h"
#include "functions/text.h"

enum { ROUNDS = 300000 };

static void expect(bool holds, const char *what, const char *text) {
  if (holds) return;
  fprintf(stderr, "%s: '%s'\n", what, text);
  exit(1);
}

static Str random_number(Random *random, int longest, char text[64]) {
  static const char OTHERS[] = "..--+e /:\xb0\xae\xff";
  int length = random_below(random, longest + 1);
  for (int i = 0; i < length + 8; i++) {
    text[i] = random_below(random, 8) ? (char)('0' + random_below(random, 10))
                                      : OTHERS[random_below(random, sizeof OTHERS - 1)];
  }
  return (Str){text, (uint32_t)length};
}

static void check_short_numbers(Random *random) {
  enum { MOST = 64 };
  char texts[MOST][64] = {0};
  Str fields[MOST];
  int64_t longs[MOST], whole;
  double doubles[MOST], number;
  int count = 1 + random_below(random, MOST);
  for (int i = 0; i < count; i++) fields[i] = random_number(random, 9, texts[i]);
  Arena *arena = arena_new();
  const uint8_t *not_long = short_numbers_to_longs(arena, fields, count, longs);
  const uint8_t *not_double = short_numbers_to_doubles(arena, fields, count, doubles);
  for (int i = 0; i < count; i++) {
    expect(not_long[i] || (integer_parse(fields[i], 0, INT64_MAX, &whole) && whole == longs[i]),
           "short integer", texts[i]);
    expect(not_double[i] || (double_parse(fields[i], &number) && number == doubles[i]),
           "short double", texts[i]);
  }
  arena_release(arena);
}

static void check_numbers(Random *random) {
  char text[64] = {0};
  Str str = random_number(random, 24, text);
  int64_t quick, full;
  double quick_double, full_double;
  if (common_integer(str, &quick))
    expect(integer_parse(str, INT64_MIN, INT64_MAX, &full) && quick == full, "integer", text);
  if (common_double(str, &quick_double) || common_long_double(str, &quick_double)) {
    expect(double_parse(str, &full_double) && memcmp(&quick_double, &full_double, 8) == 0, "double",
           text);
  }
}

static void check_round_trips(Random *random) {
  char text[NUMBER_TEXT_SIZE];
  uint64_t bits = (uint64_t)random_long(random);
  double number, read;
  int64_t whole;
  memcpy(&number, &bits, sizeof number);
  double_format(number, text);
  expect(double_parse(str_of(text), &read) && (read == number || isnan(number)), "printed double",
         text);
  char printed[NUMBER_TEXT_SIZE];
  whole = (int64_t)bits >> random_below(random, 64);
  int length = snprintf(printed, sizeof printed, "%lld", (long long)whole);
  expect(integer_format(whole, text) == length && !strcmp(text, printed), "printed integer", text);
}

// Instants on either side of a boundary, from 1970 out to the extremes.
static void check_units(Random *random) {
  static const struct {
    int64_t unit;
    int32_t period;
  } COUNTS[] = {
      {MICROS_PER_DAY, 0}, {MICROS_PER_HOUR, 24}, {MICROS_PER_MINUTE, 60}, {MICROS_PER_SECOND, 60}};
  int choice = random_below(random, 4);
  int64_t unit = COUNTS[choice].unit, period = COUNTS[choice].period, micros[5];
  int64_t boundary = (random_long(random) >> (1 + random_below(random, 30))) / unit * unit;
  for (int i = 0; i < 5; i++) micros[i] = boundary + i - 2;
  int32_t counts[5];
  timestamps_count_units(micros, 5, unit, (int32_t)period, counts);
  for (int i = 0; i < 5; i++) {
    int64_t units = floor_divide(micros[i], unit);
    expect(counts[i] == (period ? floor_modulo(units, period) : units), "units of a timestamp", "");
  }
}

// Two letters make near misses common, and text runs on past each string's end.
static void check_searches(Random *random) {
  char bytes[128] = {0};
  for (int i = 0; i < 100; i++) bytes[i] = random_below(random, 12) ? 'a' : '\xe9';
  Str text = {bytes, (uint32_t)random_below(random, 50)},
      part = {bytes + 50, (uint32_t)random_below(random, 36)};
  int order = str_compare(text, part);
  expect(text_compare(text, part) == (order > 0) - (order < 0), "order", bytes);
  expect(text_equal(text, part) == !order, "equality", bytes);
  const char *found = memmem(bytes, text.length, part.bytes, part.length);
  expect(text_find(text, part, 0) == (found ? found - bytes : -1), "search", bytes);
  expect(text_is_ascii(text) == !memchr(bytes, '\xe9', text.length), "ASCII", bytes);
}

static void check_times(Random *random) {
  char text[64] = {0};
  int64_t micros = random_long(random) >> random_below(random, 12), quick, full;
  Str str = {text, (uint32_t)timestamp_format(micros, text)};
  expect(timestamp_parse(str, &full) == DATETIME_OK && full == micros, "printed timestamp", text);
  if (random_below(random, 2))
    text[random_below(random, (int)str.length)] = "0139:-TZ"[random_below(random, 8)];
  if (common_timestamp(str, &quick))
    expect(timestamp_parse(str, &full) == DATETIME_OK && quick == full, "timestamp", text);
}

// Random patterns of numbers, over what they print with perhaps one character changed or lost.
static bool check_plain_pattern(Random *random) {
  static const char *const PARTS[] = {"yyyy", "yyyy", "yy", "M",  "MM", "d",
                                      "dd",   "H",    "HH", "mm", "s",  "ss"};
  Arena *arena = arena_new();
  Buffer *source = buffer_new(arena), *text = buffer_new(arena);
  for (int parts = 1 + random_below(random, 4); parts > 0; parts--) {
    buffer_text(source, PARTS[random_below(random, COUNT_OF(PARTS))]);
    if (random_below(random, 2)) buffer_char(source, "/-: +0"[random_below(random, 6)]);
  }
  const Pattern *pattern;
  Error error;
  PatternMatch quick, full;
  bool read =
      pattern_compile(arena, str_of(buffer_string(source)), PATTERN_FOR_PARSE, &pattern, &error) &&
      pattern->is_plain;
  if (read) {
    pattern_format(pattern, random_long(random) >> 9, text);
    if (random_below(random, 2))
      text->data[random_below(random, (int)text->length)] = "0139-+"[random_below(random, 6)];
    Str str = {text->data, (uint32_t)text->length - !random_below(random, 5)};
    Pattern general = *pattern;
    general.is_plain = false;
    read = pattern_read_plainly(pattern, str, &quick);
    expect(!read || (pattern_parse(&general, str, &full) == DATETIME_OK &&
                     quick.days == full.days && quick.micros_of_day == full.micros_of_day),
           buffer_string(source), buffer_string(text));
  }
  arena_release(arena);
  return read;
}

// Decoding changes exactly the text that is not clean, and always gives clean text.
static void check_utf8(Random *random) {
  static const char *const BITS[] = {"a",
                                     "abcdefghijklmnopqrstuvwxyz",
                                     "\xc3\xa9",
                                     "\xe2\x82\xac",
                                     "\xf0\x9f\x98\x80",
                                     "\xf4\x8f\xbf\xbf",
                                     "\xed\x9f\xbf",
                                     "\xe0\xa0\x80"};
  char text[256] = {0}, *end = text;
  for (int count = 1 + random_below(random, 8); count > 0; count--)
    end = stpcpy(end, BITS[random_below(random, 8)]);
  Str whole = str_of(text), decoded = whole;
  expect(encoding_is_clean(ENCODING_UTF8, whole), "valid UTF-8", text);
  text[random_below(random, (int)whole.length)] = (char)(1 + random_below(random, 255));
  Arena *arena = arena_new();
  expect(
      encoding_decode(arena, ENCODING_UTF8, &decoded) && encoding_is_clean(ENCODING_UTF8, decoded),
      "decoded text", text);
  // The C library also accepts characters past U+10FFFF.
  bool valid = mbstowcs(NULL, text, 0) != (size_t)-1;
  for (const char *at = text; *at; at++) valid &= (uint8_t)at[0] * 256 + (uint8_t)at[1] < 0xF490;
  expect(valid == str_equal(whole, decoded), "validity", text);
  arena_release(arena);
}

static void check_examples(void) {
  static const struct {
    double number;
    const char *text;
  } DOUBLES[] = {{26537500, "2.65375E7"}, {9999999, "9999999.0"}, {0.001, "0.001"},
                 {1e-4, "1.0E-4"},        {-0.0, "-0.0"},         {2e23, "2.0E23"},
                 {5e-324, "4.9E-324"},    {100, "100.0"}};
  char text[DATETIME_TEXT_SIZE];
  for (size_t i = 0; i < sizeof DOUBLES / sizeof *DOUBLES; i++) {
    double_format(DOUBLES[i].number, text);
    expect(strcmp(text, DOUBLES[i].text) == 0, DOUBLES[i].text, text);
  }
  timestamp_format(INT64_C(1785744121500000), text);
  expect(strcmp(text, "2026-08-03 08:02:01.5") == 0, "a timestamp", text);
}

int main(void) {
  Random random = random_new(1);
  expect(setlocale(LC_CTYPE, "C.UTF-8"), "no locale", "C.UTF-8");
  check_examples();
  int plain_reads = 0;
  for (int round = 0; round < ROUNDS; round++) {
    check_numbers(&random);
    check_round_trips(&random);
    check_times(&random);
    check_units(&random);
    check_searches(&random);
    if (round % 4 == 0) plain_reads += check_plain_pattern(&random);
    check_utf8(&random);
    if (round % 64 == 0) check_short_numbers(&random);
  }
  expect(plain_reads > ROUNDS / 40, "too few plain patterns were read", "");
  return 0;
}
