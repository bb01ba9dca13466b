// A place in a short text, for the parsers of dates and times.
#pragma once

#include "convert/ascii.h"

typedef struct {
  const char *at, *end;
} Scanner;

static inline Scanner scanner_of(Str text) {
  return (Scanner){text.bytes, text.length ? text.bytes + text.length : text.bytes};
}
static inline bool scanner_done(const Scanner *scanner) { return scanner->at == scanner->end; }
static inline Str scanner_rest(const Scanner *scanner) {
  return (Str){scanner->at, (uint32_t)(scanner->end - scanner->at)};
}

// The `take` functions move on only past what matches.
static inline bool scanner_take(Scanner *scanner, char c) {
  if (scanner_done(scanner) || *scanner->at != c) return false;
  scanner->at++;
  return true;
}

// Ignores case.
static inline bool scanner_take_word(Scanner *scanner, const char *word) {
  if (!ascii_starts_with(scanner_rest(scanner), word)) return false;
  scanner->at += strlen(word);
  return true;
}

// 1, -1, or 0 when there is no sign.
static inline int scanner_take_sign(Scanner *scanner) {
  return scanner_take(scanner, '+') ? 1 : -(int)scanner_take(scanner, '-');
}

static inline int scanner_count_digits(const Scanner *scanner) {
  const char *at = scanner->at;
  while (at < scanner->end && ascii_is_digit(*at)) at++;
  return (int)(at - scanner->at);
}

// Takes as many digits as there are, up to `most`, which is at most 9.
static inline bool scanner_take_number(Scanner *scanner, int fewest, int most, int32_t *out) {
  int32_t number = 0;
  const char *at = scanner->at;
  for (; at < scanner->end && at - scanner->at < most && ascii_is_digit(*at); at++) {
    number = number * 10 + (*at - '0');
  }
  if (at - scanner->at < fewest) return false;
  scanner->at = at;
  *out = number;
  return true;
}

// Takes `count` digits that follow a decimal point, and gives them in millionths.
static inline int32_t scanner_take_fraction(Scanner *scanner, int count) {
  int32_t micros = 0;
  for (int i = 0; i < 6; i++) micros = micros * 10 + (i < count ? scanner->at[i] - '0' : 0);
  scanner->at += count;
  return micros;
}
