// Spark's lenient reading of dates, timestamps and zones, and their standard printed forms.
#include "convert/datetime_text.h"

#include "base/host.h"
#include "base/list.h"
#include "convert/number_text.h"
#include "convert/scanner.h"

bool datetime_refuse_zone(Str text, Error *error) {
  return error_unsupported(error,
                           "named time zones, as in '%.*s'. Use UTC or an offset such as -05:00",
                           (int)MIN(text.length, 100), text.bytes);
}

// +h, +hh, +hhmm, +hhmmss, +h:m or +hh:mm:ss.
static bool read_offset(Scanner text, int32_t *seconds) {
  int32_t hour = 0, minute = 0, second = 0;
  int sign = scanner_take_sign(&text), digits = scanner_count_digits(&text);
  if (!sign || !scanner_take_number(&text, 1, 2, &hour)) return false;
  if (digits > 2) {
    TRY(scanner_take_number(&text, 2, 2, &minute));
    if (digits > 4) TRY(scanner_take_number(&text, 2, 2, &second));
  } else if (scanner_take(&text, ':')) {
    TRY(scanner_take_number(&text, text.end - text.at == 1 ? 1 : 2, 2, &minute));
    if (scanner_take(&text, ':')) TRY(scanner_take_number(&text, 2, 2, &second));
  }
  *seconds = hour * 3600 + minute * 60 + second;
  bool valid = scanner_done(&text) && minute < 60 && second < 60 && *seconds <= 18 * 3600;
  *seconds *= sign;
  return valid;
}

static bool has_prefix(Str text, const char *prefix) {
  return text.length >= strlen(prefix) && memcmp(text.bytes, prefix, strlen(prefix)) == 0;
}

// Whether Java might know the name: it has the form Area/Place, or is one of the few without.
static bool may_name_a_region(Str text) {
  static const char NAMES[] =
      " ACT AET AGT ART AST BET BST CAT CET CNT CST CST6CDT CTT Cuba EAT ECT EET EST5EDT Egypt Eire"
      " GB GB-Eire Hongkong IET IST Iceland Iran Israel JST Jamaica Japan Kwajalein Libya MET MIT"
      " MST7MDT NET NST NZ NZ-CHAT Navajo PLT PNT PRC PRT PST PST8PDT Poland Portugal ROK SST"
      " Singapore Turkey VST W-SU WET ";
  if (text.length == 0 || !ascii_is_letter(text.bytes[0])) return false;
  if (memchr(text.bytes, ' ', text.length)) return false;
  if (memchr(text.bytes, '/', text.length)) return true;
  for (const char *name = NAMES + 1; *name; name = strchr(name, ' ') + 1) {
    if (str_equal(text, (Str){name, (uint32_t)strcspn(name, " ")})) return true;
  }
  return false;
}

DatetimeStatus zone_parse(Str text, int32_t *seconds) {
  static const struct {
    const char *name;
    int hours;
  } FIXED[] = {{"Z", 0},    {"UTC", 0},     {"GMT", 0},       {"UT", 0},       {"UCT", 0},
               {"Zulu", 0}, {"Etc/UTC", 0}, {"Etc/GMT", 0},   {"GMT0", 0},     {"EST", -5},
               {"MST", -7}, {"HST", -10},   {"Universal", 0}, {"Greenwich", 0}};
  for (int i = 0; i < COUNT_OF(FIXED); i++) {
    *seconds = FIXED[i].hours * 3600;
    if (str_equal(text, str_of(FIXED[i].name))) return DATETIME_OK;
  }
  Scanner offset = scanner_of(text);
  if (has_prefix(text, "UTC") || has_prefix(text, "GMT")) {
    offset.at += 3;
  } else if (has_prefix(text, "UT")) {
    offset.at += 2;
  }
  if (read_offset(offset, seconds)) return DATETIME_OK;
  return may_name_a_region(text) ? DATETIME_NAMED_ZONE : DATETIME_INVALID;
}

// Stops at the end of the text, or after the space or T that follows a whole date.
static bool read_date(Scanner *text, int year_digits, CivilDate *date, bool *more) {
  *date = (CivilDate){.month = 1, .day = 1};
  *more = false;
  int sign = scanner_take_sign(text);
  TRY(scanner_take_number(text, 4, year_digits, &date->year));
  if (sign < 0) date->year = -date->year;
  if (scanner_take(text, '-')) {
    TRY(scanner_take_number(text, 1, 2, &date->month));
    if (scanner_take(text, '-')) {
      TRY(scanner_take_number(text, 1, 2, &date->day));
      *more = scanner_take(text, ' ') || scanner_take(text, 'T');
    }
  }
  return (*more || scanner_done(text)) && civil_date_is_valid(*date);
}

bool date_parse(Str text, int32_t *days) {
  Scanner scanner = scanner_of(text_trim(text));
  CivilDate date;
  bool more;
  TRY(read_date(&scanner, 7, &date, &more));
  int64_t wide = date_from_civil(date);
  *days = (int32_t)wide;
  return wide == *days;
}

// Stops at the end of the text, or at a zone, which only a time with seconds may have.
static bool read_time(Scanner *text, CivilTime *time) {
  bool has_seconds = false;
  TRY(scanner_take_number(text, 1, 2, &time->hour));
  if (scanner_take(text, ':')) {
    TRY(scanner_take_number(text, 1, 2, &time->minute));
    has_seconds = scanner_take(text, ':');
  }
  if (has_seconds) {
    TRY(scanner_take_number(text, 1, 2, &time->second) && scanner_count_digits(text) == 0);
    if (scanner_take(text, '.')) {
      time->micro = scanner_take_fraction(text, scanner_count_digits(text));
    }
  }
  return (has_seconds || scanner_done(text)) && time->hour < 24 && time->minute < 60 &&
         time->second < 60;
}

typedef struct {
  int64_t days, micros_of_day;
  bool time_only, has_zone;
  int32_t zone_seconds;
} Written;

static DatetimeStatus read_timestamp(Str text, Written *out) {
  Scanner scanner = scanner_of(text_trim(text));
  *out = (Written){0};
  int digits = scanner_count_digits(&scanner);
  out->time_only = (scanner.at == text.bytes && scanner_take(&scanner, 'T')) ||
                   (digits < scanner.end - scanner.at && scanner.at[digits] == ':');
  bool has_time = out->time_only;
  if (!out->time_only) {
    CivilDate date;
    if (!read_date(&scanner, 6, &date, &has_time)) return DATETIME_INVALID;
    out->days = date_from_civil(date);
  }
  CivilTime time = {0};
  if (has_time && !read_time(&scanner, &time)) return DATETIME_INVALID;
  out->micros_of_day = time_to_micros(time);
  out->has_zone = !scanner_done(&scanner);
  if (!out->has_zone) return DATETIME_OK;
  return zone_parse(ascii_trim(scanner_rest(&scanner)), &out->zone_seconds);
}

DatetimeStatus timestamp_parse(Str text, int64_t *micros) {
  Written written;
  DatetimeStatus status = read_timestamp(text, &written);
  if (status != DATETIME_OK) return status;
  int64_t ahead = written.zone_seconds * MICROS_PER_SECOND;
  if (written.time_only) written.days = timestamp_days((int64_t)host_now_ms() * 1000 + ahead);
  bool fits = timestamp_from_parts(written.days, written.micros_of_day - ahead, micros);
  return fits ? DATETIME_OK : DATETIME_INVALID;
}

DatetimeStatus timestamp_ntz_parse(Str text, int64_t *micros) {
  Written written;
  DatetimeStatus status = read_timestamp(text, &written);
  if (status == DATETIME_INVALID || written.time_only) return DATETIME_INVALID;
  return timestamp_from_parts(written.days, written.micros_of_day, micros) ? status
                                                                           : DATETIME_INVALID;
}

bool timestamp_has_zone(Str text) {
  Written written;
  return read_timestamp(text, &written) != DATETIME_INVALID && written.has_zone;
}

static char *write_part(char *at, char before, int32_t number, int width) {
  *at++ = before;
  return at + integer_format_padded((uint64_t)number, width, at);
}

int date_format(int32_t days, char *out) {
  CivilDate date = date_to_civil(days);
  char *at = out;
  if (date.year < 0 || date.year > 9999) *at++ = date.year < 0 ? '-' : '+';
  at += integer_format_padded((uint64_t)(date.year < 0 ? -date.year : date.year), 4, at);
  at = write_part(at, '-', date.month, 2);
  return (int)(write_part(at, '-', date.day, 2) - out);
}

int timestamp_format(int64_t micros, char *out) {
  CivilTime time = timestamp_to_time(micros);
  char *at = out + date_format(timestamp_days(micros), out);
  at = write_part(at, ' ', time.hour, 2);
  at = write_part(at, ':', time.minute, 2);
  at = write_part(at, ':', time.second, 2);
  if (time.micro) {
    at = write_part(at, '.', time.micro, 6);
    while (at[-1] == '0') *--at = 0;
  }
  return (int)(at - out);
}
