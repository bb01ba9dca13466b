// The inside of a compiled datetime pattern, shared by its compiler, formatter and parser.
#pragma once

#include "base/list.h"
#include "convert/pattern.h"

enum { PART_TEXT = 0, PART_OPEN = '[', PART_CLOSE = ']' };

typedef struct {
  char letter;  // or one of the above; every opening bracket has its closing one
  int count;    // how many times the letter is written
  Str text;
  // A number of varying width leaves this many digits to the fixed-width ones straight after it.
  int reserved_digits;
} PatternPart;

struct Pattern {
  LIST(PatternPart) parts;
  bool has_era;  // years then count back from 1 BC
};

static inline bool part_is_number(const PatternPart *part) {
  if (part->letter == PART_TEXT) return false;
  return strchr("yDdFhKkHms", part->letter) || (strchr("MLQq", part->letter) && part->count <= 2);
}
