// Reads the commonest datetime patterns in one loop.
#include "convert/ascii.h"
#include "convert/pattern_parts.h"

static const char LETTERS[] = "yMdHms";

bool pattern_is_plain(const Pattern *pattern) {
  unsigned seen = 0;
  int width_before = 0;  // of the number straight before, if there is one
  LIST_EACH(part, pattern->parts) {
    if (part.letter == PART_TEXT) {
      TRY(part.text.length == 1 && !ascii_is_digit(*part.text.bytes));
      width_before = 0;
      continue;
    }
    const char *letter = strchr(LETTERS, part.letter);
    TRY(letter && (part.letter == 'y' ? part.count == 4 : part.count <= 2));
    unsigned bit = 1u << (letter - LETTERS);
    // Numbers may touch only if both have a fixed width.
    TRY(!(seen & bit) && (width_before == 0 || (width_before > 1 && part.count > 1)));
    seen |= bit;
    width_before = part.count;
  }
  return true;
}

bool pattern_read_plainly(const Pattern *pattern, Str text, PatternMatch *out) {
  CivilDate date = {1970, 1, 1};
  CivilTime time = {};
  uint32_t at = 0;
  for (int p = 0; p < pattern->parts.count; p++) {
    const PatternPart *part = &pattern->parts.items[p];
    TRY(at + (uint32_t)part->count <= text.length);
    if (part->letter == PART_TEXT) {
      TRY(text.bytes[at++] == *part->text.bytes);
      continue;
    }
    int width = part->count +
                (part->count == 1 && at + 1 < text.length && ascii_is_digit(text.bytes[at + 1]));
    int32_t number = 0;
    for (; width > 0; width--, at++) {
      TRY(ascii_is_digit(text.bytes[at]));
      number = number * 10 + (text.bytes[at] - '0');
    }
    switch (part->letter) {
      case 'y': date.year = number; break;
      case 'M': date.month = number; break;
      case 'd': date.day = number; break;
      case 'H': time.hour = number; break;
      case 'm': time.minute = number; break;
      default: time.second = number;
    }
  }
  TRY(at == text.length && date.year > 0 && civil_date_is_valid(date));
  TRY(time.hour < 24 && time.minute < 60 && time.second < 60);
  out->days = date_from_recent_civil(date);
  out->micros_of_day = time_to_micros(time);
  out->has_zone = false;
  out->zone_seconds = 0;
  return true;
}
