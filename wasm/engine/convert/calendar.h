// The proleptic Gregorian calendar in UTC. Dates count days from 1970; timestamps, microseconds.
#pragma once

#include <stdint.h>

#define MICROS_PER_SECOND INT64_C(1000000)
#define MICROS_PER_MINUTE (60 * MICROS_PER_SECOND)
#define MICROS_PER_HOUR (60 * MICROS_PER_MINUTE)
#define MICROS_PER_DAY (24 * MICROS_PER_HOUR)

enum { DAYS_PER_400_YEARS = 146097, DAYS_FROM_YEAR_ZERO_TO_1970 = 719468 };

typedef struct {
  int32_t year, month, day;  // month and day count from 1
} CivilDate;

typedef struct {
  int32_t hour, minute, second, micro;
} CivilTime;

// For a positive divisor.
static inline int64_t floor_divide(int64_t a, int64_t b) { return a / b - (a % b < 0); }
static inline int64_t floor_modulo(int64_t a, int64_t b) { return a % b + (a % b < 0 ? b : 0); }

static inline bool year_is_leap(int32_t year) {
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static inline int month_length(int32_t year, int month) {
  return month == 2 ? 28 + year_is_leap(year) : 30 + ((month + (month >> 3)) & 1);
}

static inline bool civil_date_is_valid(CivilDate date) {
  return date.month >= 1 && date.month <= 12 && date.day >= 1 &&
         date.day <= month_length(date.year, date.month);
}

static inline int32_t timestamp_days(int64_t micros) {
  return (int32_t)floor_divide(micros, MICROS_PER_DAY);
}

// For each timestamp, the whole `unit`s since 1970 modulo `period`, or just those if that is 0. The
// unit is whole seconds, and the results fit.
void timestamps_count_units(const int64_t *micros, int count, int64_t unit, int32_t period,
                            int32_t *out);

// Monday is 0.
static inline int date_weekday(int32_t days) { return (int)floor_modulo((int64_t)days + 3, 7); }

// For the years 1 to 1,000,000. It counts years from March, which puts the leap day last.
static inline int32_t date_from_recent_civil(CivilDate date) {
  uint32_t early = date.month <= 2, year = (uint32_t)date.year - early, century = year / 100;
  uint32_t months = (uint32_t)date.month - 3 + 12 * early;
  uint32_t days = year * 1461 / 4 - century + century / 4 + (979 * months + 15) / 32;
  return (int32_t)days + date.day - 1 - DAYS_FROM_YEAR_ZERO_TO_1970;
}

// May lie outside the 32 bits of a date.
int64_t date_from_civil(CivilDate date);
CivilDate date_to_civil(int32_t days);
CivilTime timestamp_to_time(int64_t micros);
int64_t time_to_micros(CivilTime time);
// From 1.
int date_day_of_year(int32_t days);
// The ISO 8601 week, and the year that it belongs to.
int date_iso_week(int32_t days, int32_t *week_year);

// These return false when the result overflows. Adding months keeps the day, or the month's last.
bool timestamp_from_parts(int64_t days, int64_t micros_of_day, int64_t *out);
bool date_add_months(int32_t days, int64_t months, int32_t *out);
bool timestamp_add_months(int64_t micros, int64_t months, int64_t *out);

// In English, from January and from Monday.
extern const char *const MONTH_NAMES[12];
extern const char *const WEEKDAY_NAMES[7];
