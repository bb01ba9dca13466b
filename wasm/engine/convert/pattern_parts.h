// The inside of a compiled datetime pattern, shared by its compiler, formatter and parser.
#pragma once

#include "base/list.h"
#include "convert/pattern.h"

enum { PART_TEXT = 0, PART_OPEN = '[', PART_CLOSE = ']' };

typedef struct {
  char letter;  // or one of the above; every opening bracket has its closing one
  int count;    // how many times the letter is written
  bool is_number;
  Str text;
  // A number of varying width leaves this many digits to the fixed-width ones straight after it.
  int reserved_digits;
} PatternPart;

struct Pattern {
  LIST(PatternPart) parts;
  bool is_plain;  // it suits pattern_read_plainly
  bool has_era;   // years then count back from 1 BC
};

// A short cut for patterns of numbers between single characters, such as d/M/yyyy HH:mm. It gives
// false for text that it is not sure of, which the full parser must then judge.
bool pattern_is_plain(const Pattern *pattern);
bool pattern_read_plainly(const Pattern *pattern, Str text, PatternMatch *out);
