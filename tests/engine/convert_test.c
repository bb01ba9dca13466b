// The quick readers agree with the full parsers, and printed values read back the same.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "convert/common_forms.h"
#include "convert/datetime_text.h"
#include "convert/number_text.h"
#include "functions/random.h"

enum { ROUNDS = 300000 };

static void expect(bool holds, const char *what, const char *text) {
  if (holds) return;
  fprintf(stderr, "%s: '%s'\n", what, text);
  exit(1);
}

static void check_numbers(Random *random) {
  static const char OTHERS[] = "..--+e /:\xb0\xae\xff";
  char text[64] = {0};
  int length = random_below(random, 19);
  for (int i = 0; i < length + 8; i++) {
    text[i] = random_below(random, 8) ? (char)('0' + random_below(random, 10))
                                      : OTHERS[random_below(random, sizeof OTHERS - 1)];
  }
  Str str = {text, (uint32_t)length};
  int64_t quick, full;
  double quick_double, full_double;
  if (common_integer(str, &quick))
    expect(integer_parse(str, INT64_MIN, INT64_MAX, &full) && quick == full, "integer", text);
  if (common_double(str, &quick_double)) {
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
  integer_format((int64_t)bits, text);
  expect(integer_parse(str_of(text), INT64_MIN, INT64_MAX, &whole) && whole == (int64_t)bits,
         "printed integer", text);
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
  check_examples();
  for (int round = 0; round < ROUNDS; round++) {
    check_numbers(&random);
    check_round_trips(&random);
    check_times(&random);
  }
  return 0;
}
