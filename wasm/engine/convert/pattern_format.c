// Prints a timestamp by a pattern.
#include "convert/number_text.h"
#include "convert/pattern_parts.h"

typedef struct {
  int32_t days;
  CivilDate date;
  CivilTime time;
} Moment;

static void write_number(Buffer *out, int32_t number, int width) {
  char text[NUMBER_TEXT_SIZE];
  int length = integer_format_padded((uint64_t)number, width, text);
  buffer_append(out, text, (size_t)length);
}

static void write_name(Buffer *out, const char *name, int count) {
  buffer_append(out, name, count == 4 ? strlen(name) : 3);
}

static void write_year(Buffer *out, int32_t year, int count) {
  int32_t magnitude = year < 0 ? -year : year;
  if (count == 2) {
    write_number(out, magnitude % 100, 2);
    return;
  }
  char digits[NUMBER_TEXT_SIZE];
  int length = integer_format_padded((uint64_t)magnitude, count, digits);
  if (year < 0 || (count >= 4 && length > count)) buffer_char(out, year < 0 ? '-' : '+');
  buffer_text(out, digits);
}

static int32_t number_of(const Moment *moment, char letter) {
  int32_t hour = moment->time.hour;
  switch (letter) {
    case 'D': return date_day_of_year(moment->days);
    case 'M':
    case 'L': return moment->date.month;
    case 'Q':
    case 'q': return (moment->date.month + 2) / 3;
    case 'd': return moment->date.day;
    case 'F': return (moment->date.day + 6) / 7;
    case 'H': return hour;
    case 'k': return hour ? hour : 24;
    case 'K': return hour % 12;
    case 'h': return hour % 12 ? hour % 12 : 12;
    case 'm': return moment->time.minute;
    default: return moment->time.second;
  }
}

static const char *word_of(const Moment *moment, const PatternPart *part) {
  static const char *const QUARTERS[2][4] = {
      {"Q1", "Q2", "Q3", "Q4"}, {"1st quarter", "2nd quarter", "3rd quarter", "4th quarter"}};
  static const char *const ERAS[2][2] = {{"BC", "AD"}, {"Before Christ", "Anno Domini"}};
  bool full = part->count == 4;
  switch (part->letter) {
    case 'G': return ERAS[full][moment->date.year > 0];
    case 'Q':
    case 'q': return QUARTERS[full][(moment->date.month - 1) / 3];
    case 'a': return moment->time.hour < 12 ? "AM" : "PM";
    case 'V': return "UTC";
    case 'z': return full ? "Coordinated Universal Time" : "UTC";
    case 'O': return "GMT";
    case 'X': return "Z";
    case 'x': return part->count == 1 ? "+00" : part->count % 2 ? "+00:00" : "+0000";
    case 'Z': return part->count <= 3 ? "+0000" : full ? "GMT" : "Z";
    default: return "";
  }
}

void pattern_format(const Pattern *pattern, int64_t micros, Buffer *out) {
  int32_t days = timestamp_days(micros);
  Moment moment = {days, date_to_civil(days), timestamp_to_time(micros)};
  for (int i = 0; i < pattern->parts.count; i++) {
    const PatternPart *part = &pattern->parts.items[i];
    if (part->letter == PART_TEXT) {
      buffer_append(out, part->text.bytes, part->text.length);
    } else if (part->letter == 'y') {
      int32_t year = moment.date.year;
      write_year(out, pattern->has_era && year <= 0 ? 1 - year : year, part->count);
    } else if (part->is_number) {
      write_number(out, number_of(&moment, part->letter), part->count);
    } else if (part->letter == 'M' || part->letter == 'L') {
      write_name(out, MONTH_NAMES[moment.date.month - 1], part->count);
    } else if (part->letter == 'E') {
      write_name(out, WEEKDAY_NAMES[date_weekday(days)], part->count);
    } else if (part->letter == 'S') {
      char nanos[NUMBER_TEXT_SIZE];
      integer_format_padded((uint64_t)moment.time.micro * 1000, 9, nanos);
      buffer_append(out, nanos, (size_t)part->count);
    } else {
      buffer_text(out, word_of(&moment, part));
    }
  }
}
