// Reads a timestamp by a pattern, as Java's strict DateTimeFormatter does: first it matches the
// text, then it checks the values.
#include <stdio.h>

#include "base/numbers.h"
#include "convert/pattern_parts.h"
#include "convert/scanner.h"

// X(slot, Java's name, lowest, highest)
#define SLOTS(X)                          \
  X(YEAR, "Year", -999999999, 999999999)  \
  X(MONTH, "MonthOfYear", 1, 12)          \
  X(DAY, "DayOfMonth", 1, 31)             \
  X(DAY_OF_YEAR, "DayOfYear", 1, 366)     \
  X(HOUR, "HourOfDay", 0, 23)             \
  X(CLOCK_HOUR, "ClockHourOfDay", 1, 24)  \
  X(HALF_HOUR, "HourOfAmPm", 0, 11)       \
  X(CLOCK_HALF, "ClockHourOfAmPm", 1, 12) \
  X(MINUTE, "MinuteOfHour", 0, 59)        \
  X(SECOND, "SecondOfMinute", 0, 59)      \
  X(MICRO, "MicroOfSecond", 0, 999999)    \
  X(AFTERNOON, "AmPmOfDay", 0, 1)         \
  X(ERA, "Era", 0, 1)                     \
  X(ZONE, "OffsetSeconds", -64800, 64800)

typedef enum {
#define X(slot, name, lowest, highest) SLOT_##slot,
  SLOTS(X)
#undef X
      SLOT_COUNT
} Slot;

static const struct {
  const char *name;
  int32_t lowest, highest;
} SLOT_RULES[] = {
#define X(slot, name, lowest, highest) {name, lowest, highest},
    SLOTS(X)
#undef X
};

static const uint8_t SLOT_OF_LETTER[] = {
    ['y'] = SLOT_YEAR,        ['M'] = SLOT_MONTH,  ['L'] = SLOT_MONTH,      ['d'] = SLOT_DAY,
    ['D'] = SLOT_DAY_OF_YEAR, ['H'] = SLOT_HOUR,   ['k'] = SLOT_CLOCK_HOUR, ['K'] = SLOT_HALF_HOUR,
    ['h'] = SLOT_CLOCK_HALF,  ['m'] = SLOT_MINUTE, ['s'] = SLOT_SECOND,     ['S'] = SLOT_MICRO,
    ['a'] = SLOT_AFTERNOON,   ['G'] = SLOT_ERA,    ['V'] = SLOT_ZONE,       ['z'] = SLOT_ZONE,
    ['O'] = SLOT_ZONE,        ['X'] = SLOT_ZONE,   ['x'] = SLOT_ZONE,       ['Z'] = SLOT_ZONE};

typedef struct {
  Scanner text;
  int32_t values[SLOT_COUNT];
  bool given[SLOT_COUNT];
  bool named_zone;
} Reading;

static bool take_year(Scanner *text, const PatternPart *part, int32_t *year) {
  if (part->count == 2) {
    TRY(scanner_take_number(text, 2, 2, year));
    *year += 2000;
    return true;
  }
  int sign = scanner_take_sign(text);
  int width = MAX(scanner_count_digits(text) - part->reserved_digits, part->count);
  // From four letters on, a year that is wider than the pattern needs its sign.
  bool needs_plus = part->count >= 4 && width > part->count;
  if ((sign >= 0 && (sign > 0) != needs_plus) || width > 9) return false;
  TRY(scanner_take_number(text, width, width, year));
  if (sign < 0) *year = -*year;
  return sign >= 0 || *year != 0;
}

static bool take_number(Scanner *text, const PatternPart *part, int32_t *number) {
  int most = part->count == 1 ? 9 : part->letter == 'D' ? 3 : 2;
  int width = part->reserved_digits ? scanner_count_digits(text) - part->reserved_digits : most;
  return scanner_take_number(text, part->count, MIN(MAX(width, part->count), most), number);
}

static bool take_month_name(Scanner *text, bool full, int32_t *month) {
  for (*month = 1; *month <= 12; ++*month) {
    const char *name = MONTH_NAMES[*month - 1], brief[] = {name[0], name[1], name[2], 0};
    if (scanner_take_word(text, full ? name : brief)) return true;
  }
  return false;
}

static bool take_either(Scanner *text, const char *first, const char *second, int32_t *which) {
  *which = !scanner_take_word(text, first);
  return *which == 0 || scanner_take_word(text, second);
}

static bool take_offset_part(Scanner *text, bool colon, int32_t *number) {
  Scanner trial = *text;
  TRY((!colon || scanner_take(&trial, ':')) && scanner_take_number(&trial, 2, 2, number));
  *text = trial;
  return true;
}

// `style` is the number of X letters: +01, +0130, +01:30, +013015 or +01:30:15.
static bool take_offset(Scanner *text, int style, int hour_digits, int32_t *seconds) {
  int32_t hour, minute = 0, second = 0;
  int sign = scanner_take_sign(text);
  bool colon = style == 3 || style == 5;
  TRY(sign && scanner_take_number(text, hour_digits, 2, &hour));
  bool has_minutes = take_offset_part(text, colon, &minute);
  if (has_minutes && style >= 4) take_offset_part(text, colon, &second);
  *seconds = sign * (hour * 3600 + minute * 60 + second);
  return (has_minutes || style == 1 || hour_digits == 1) && minute < 60 && second < 60;
}

static bool take_zone(Reading *reading, const PatternPart *part, int32_t *seconds) {
  Scanner *text = &reading->text;
  *seconds = 0;
  bool by_name = part->letter == 'V' || part->letter == 'z';
  if (by_name || part->letter == 'O' || (part->letter == 'Z' && part->count == 4)) {
    bool universal = scanner_take_word(text, "GMT") || (by_name && scanner_take_word(text, "UTC"));
    if (!universal && !by_name) return false;
    if (!scanner_done(text) && (*text->at == '+' || *text->at == '-')) {
      return take_offset(text, 5, part->letter == 'O' && part->count == 1 ? 1 : 2, seconds);
    }
    if (universal) return true;
    Str rest = scanner_rest(text);
    bool word =
        rest.length >= 2 && ascii_is_letter(rest.bytes[0]) && ascii_is_letter(rest.bytes[1]);
    reading->named_zone |= word;
    return !word && scanner_take_word(text, "Z");
  }
  bool allows_z = part->letter == 'X' || (part->letter == 'Z' && part->count == 5);
  if (allows_z && scanner_take_word(text, "Z")) return true;
  return take_offset(text, part->letter == 'Z' && part->count <= 3 ? 2 : part->count, 2, seconds);
}

static bool take_value(Reading *reading, const PatternPart *part, Slot slot, int32_t *value) {
  Scanner *text = &reading->text;
  bool full = part->count == 4;
  if (slot == SLOT_YEAR) return take_year(text, part, value);
  if (part->is_number) return take_number(text, part, value);
  switch (slot) {
    case SLOT_MONTH: return take_month_name(text, full, value);
    case SLOT_AFTERNOON: return take_either(text, "AM", "PM", value);
    case SLOT_ERA:
      return take_either(text, full ? "Before Christ" : "BC", full ? "Anno Domini" : "AD", value);
    case SLOT_MICRO: {
      int digits = MIN(scanner_count_digits(text), part->count);
      *value = scanner_take_fraction(text, digits);
      return digits > 0;
    }
    default: return take_zone(reading, part, value);
  }
}

static bool take_part(Reading *reading, const PatternPart *part) {
  if (part->letter == PART_TEXT) {
    Str rest = scanner_rest(&reading->text), text = part->text;
    TRY(rest.length >= text.length);
    TRY((text.length == 1 && *rest.bytes == *text.bytes) ||
        strncasecmp(rest.bytes, text.bytes, text.length) == 0);
    reading->text.at += text.length;
    return true;
  }
  Slot slot = SLOT_OF_LETTER[(int)part->letter];
  Scanner before = reading->text;
  int32_t value;
  if (!take_value(reading, part, slot, &value) ||
      (reading->given[slot] && reading->values[slot] != value)) {
    reading->text = before;
    return false;
  }
  reading->values[slot] = value;
  reading->given[slot] = true;
  return true;
}

// Matches the parts from `*next` to the end of their section, and leaves `*next` just after it.
static bool take_section(Reading *reading, const Pattern *pattern, int *next, bool matching) {
  while (*next < pattern->parts.count) {
    const PatternPart *part = &pattern->parts.items[(*next)++];
    if (part->letter == PART_CLOSE) break;
    if (part->letter == PART_OPEN) {
      Reading trial = *reading;
      if (take_section(&trial, pattern, next, matching)) *reading = trial;
      reading->named_zone |= trial.named_zone;
    } else if (matching) {
      matching = take_part(reading, part);
    }
  }
  return matching;
}

#define PROBLEM(match, ...) (snprintf((match)->problem, sizeof(match)->problem, __VA_ARGS__), false)

static bool check_ranges(const Reading *reading, PatternMatch *match) {
  for (Slot slot = 0; slot < SLOT_COUNT; slot++) {
    int32_t value = reading->values[slot], lowest = SLOT_RULES[slot].lowest;
    int32_t highest = SLOT_RULES[slot].highest;
    if (!reading->given[slot] || (value >= lowest && value <= highest)) continue;
    const char *shorter = slot == SLOT_DAY ? "28/" : slot == SLOT_DAY_OF_YEAR ? "365/" : "";
    return PROBLEM(match, "Invalid value for %s (valid values %d - %s%d): %d",
                   SLOT_RULES[slot].name, lowest, shorter, highest, value);
  }
  return true;
}

static int32_t value_or(const Reading *reading, Slot slot, int32_t fallback) {
  return reading->given[slot] ? reading->values[slot] : fallback;
}

static bool describe_bad_date(CivilDate date, PatternMatch *match) {
  if (date.month == 2 && date.day == 29) {
    return PROBLEM(match, "Invalid date 'February 29' as '%d' is not a leap year", date.year);
  }
  char month[16] = {0};
  const char *name = MONTH_NAMES[date.month - 1];
  for (int i = 0; name[i]; i++) month[i] = name[i] & ~0x20;
  return PROBLEM(match, "Invalid date '%s %d'", month, date.day);
}

static bool resolve_date(const Reading *reading, PatternMatch *match) {
  CivilDate date = {value_or(reading, SLOT_YEAR, 1970), value_or(reading, SLOT_MONTH, 1),
                    value_or(reading, SLOT_DAY, 1)};
  if (reading->given[SLOT_YEAR] && !value_or(reading, SLOT_ERA, 1)) date.year = 1 - date.year;
  if (!civil_date_is_valid(date)) return describe_bad_date(date, match);
  int64_t days = date_from_civil(date);
  if (reading->given[SLOT_DAY_OF_YEAR]) {
    int32_t day = reading->values[SLOT_DAY_OF_YEAR];
    if (day == 366 && !year_is_leap(date.year)) {
      return PROBLEM(match, "Invalid date 'DayOfYear 366' as '%d' is not a leap year", date.year);
    }
    days = date_from_civil((CivilDate){date.year, 1, 1}) + day - 1;
    CivilDate found = date_to_civil((int32_t)days);
    if (found.month != value_or(reading, SLOT_MONTH, found.month) ||
        found.day != value_or(reading, SLOT_DAY, found.day)) {
      return PROBLEM(match, "Conflict found: the day of the year differs from the date");
    }
  }
  match->days = (int32_t)days;
  return days == match->days || PROBLEM(match, "integer overflow");
}

static bool resolve_time(const Reading *reading, PatternMatch *match) {
  const bool *given = reading->given;
  int32_t half = value_or(reading, SLOT_HALF_HOUR, value_or(reading, SLOT_CLOCK_HALF, 0) % 12);
  int32_t hour = half + 12 * value_or(reading, SLOT_AFTERNOON, 0);
  hour = value_or(reading, SLOT_HOUR, value_or(reading, SLOT_CLOCK_HOUR, hour) % 24);
  if (given[SLOT_AFTERNOON] && reading->values[SLOT_AFTERNOON] != hour / 12) {
    return PROBLEM(match, "Conflict found: Field AmPmOfDay %d differs from AmPmOfDay %d", hour / 12,
                   !(hour / 12));
  }
  if ((given[SLOT_HALF_HOUR] || given[SLOT_CLOCK_HALF]) && half != hour % 12) {
    return PROBLEM(match, "Conflict found: the hours differ");
  }
  match->micros_of_day = time_to_micros((CivilTime){hour, value_or(reading, SLOT_MINUTE, 0),
                                                    value_or(reading, SLOT_SECOND, 0),
                                                    value_or(reading, SLOT_MICRO, 0)});
  return true;
}

DatetimeStatus pattern_parse(const Pattern *pattern, Str text, PatternMatch *out) {
  if (pattern->is_plain && pattern_read_plainly(pattern, text, out)) return DATETIME_OK;
  Reading reading = {.text = scanner_of(text)};
  int next = 0;
  bool matched = take_section(&reading, pattern, &next, true);
  if (reading.named_zone) return DATETIME_NAMED_ZONE;
  out->unparsed_text = matched && !scanner_done(&reading.text);
  out->error_index = matched && !out->unparsed_text ? -1 : (int)(reading.text.at - text.bytes);
  out->has_zone = reading.given[SLOT_ZONE];
  out->zone_seconds = value_or(&reading, SLOT_ZONE, 0);
  bool valid = out->error_index < 0 && check_ranges(&reading, out) && resolve_date(&reading, out) &&
               resolve_time(&reading, out);
  return valid ? DATETIME_OK : DATETIME_INVALID;
}

bool pattern_match_micros(const PatternMatch *match, bool apply_zone, int64_t *out) {
  int64_t ahead = apply_zone ? match->zone_seconds * MICROS_PER_SECOND : 0;
  return timestamp_from_parts(match->days, match->micros_of_day - ahead, out);
}

void pattern_describe_failure(const PatternMatch *match, Str text, Buffer *out) {
  enum { SHOWN = 64 };
  buffer_printf(out, "Text '%.*s%s' could not be parsed", (int)MIN(text.length, SHOWN), text.bytes,
                text.length > SHOWN ? "..." : "");
  if (match->error_index < 0) {
    buffer_printf(out, ": %s", match->problem);
  } else {
    buffer_printf(out, "%s at index %d", match->unparsed_text ? ", unparsed text found" : "",
                  match->error_index);
  }
}

bool pattern_check_fields(CivilDate date, CivilTime time, PatternMatch *out) {
  Reading reading = {
      .values = {[SLOT_YEAR] = date.year,
                 date.month,
                 date.day,
                 [SLOT_HOUR] = time.hour,
                 [SLOT_MINUTE] = time.minute,
                 time.second,
                 time.micro},
      .given = {
          [SLOT_YEAR] = true, true, true, [SLOT_HOUR] = true, [SLOT_MINUTE] = true, true, true}};
  out->has_zone = false;
  out->zone_seconds = 0;
  return check_ranges(&reading, out) && resolve_date(&reading, out) && resolve_time(&reading, out);
}
