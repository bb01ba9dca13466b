// Calendar arithmetic. Years are counted from March here, which puts the leap day last.
#include "convert/calendar.h"

#include <math.h>
#include <stdckdint.h>

#include "base/loop_hints.h"
#include "base/numbers.h"

const char *const MONTH_NAMES[12] = {"January",   "February", "March",    "April",
                                     "May",       "June",     "July",     "August",
                                     "September", "October",  "November", "December"};
const char *const WEEKDAY_NAMES[7] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                      "Friday", "Saturday", "Sunday"};

int64_t date_from_civil(CivilDate date) {
  if (date.year >= 1 && date.year <= 1000000) return date_from_recent_civil(date);
  int64_t eras = floor_divide(date.year, 400) - 1;
  date.year = (int32_t)(date.year - eras * 400);
  return eras * DAYS_PER_400_YEARS + date_from_recent_civil(date);
}

// Neri and Schneider's method, in 32 bits: each division of a scaled count gives the next unit and
// what is left of it.
CivilDate date_to_civil(int32_t days) {
  // Counting from this many eras before year 0 makes every date positive.
  enum { ERAS_BEFORE = 14700 };
  const uint32_t head_start =
      (uint32_t)ERAS_BEFORE * DAYS_PER_400_YEARS - (1u << 31) + DAYS_FROM_YEAR_ZERO_TO_1970;
  uint32_t biased = (uint32_t)days + (1u << 31);
  uint32_t quarter_days = 4 * (biased % DAYS_PER_400_YEARS + head_start) + 3;
  uint32_t centuries = 4 * (biased / DAYS_PER_400_YEARS) + quarter_days / DAYS_PER_400_YEARS;
  uint32_t in_century = quarter_days % DAYS_PER_400_YEARS | 3;
  uint32_t years = 100 * centuries + in_century / 1461, day_of_year = in_century % 1461 / 4;
  uint32_t month_and_day = 2141 * day_of_year + 197913;
  bool after_new_year = day_of_year >= 306;
  return (CivilDate){.year = (int32_t)(years + after_new_year) - 400 * ERAS_BEFORE,
                     .month = (int32_t)(month_and_day >> 16) - 12 * after_new_year,
                     .day = (int32_t)((month_and_day & 0xFFFF) / 2141 + 1)};
}

// Within a thousand years of 1970 it divides doubles, two at a time.
void timestamps_count_units(const int64_t *restrict micros, int count, int64_t unit, int32_t period,
                            int32_t *restrict out) {
  enum { NEAR_BITS = 55, SHIFT = 6 };  // a second is a multiple of 2^6 microseconds
  const double per_unit = (1 << SHIFT) / (double)unit, per_period = period ? 1.0 / period : 0;
  const uint64_t near = UINT64_C(1) << NEAR_BITS;
  uint64_t spread = 0;
  VECTORIZE(4)
  for (int i = 0; i < count; i++) {
    uint64_t biased = (uint64_t)micros[i] + near;
    spread |= biased;
    double units =
        floor((double_of_whole((int64_t)((biased >> SHIFT) - (near >> SHIFT))) + 0.5) * per_unit);
    out[i] = (int32_t)whole_of_double(units - period * floor((units + 0.5) * per_period));
  }
  for (int i = 0; spread >= 2 * near && i < count; i++) {
    int64_t units = floor_divide(micros[i], unit);
    out[i] = (int32_t)(period ? floor_modulo(units, period) : units);
  }
}

CivilTime timestamp_to_time(int64_t micros) {
  int64_t of_day = floor_modulo(micros, MICROS_PER_DAY);
  int32_t seconds = (int32_t)(of_day / MICROS_PER_SECOND);
  return (CivilTime){seconds / 3600, seconds / 60 % 60, seconds % 60,
                     (int32_t)(of_day - seconds * MICROS_PER_SECOND)};
}

int64_t time_to_micros(CivilTime time) {
  return time.hour * MICROS_PER_HOUR + time.minute * MICROS_PER_MINUTE +
         time.second * MICROS_PER_SECOND + time.micro;
}

int date_day_of_year(int32_t days) {
  return (int)(days - date_from_civil((CivilDate){date_to_civil(days).year, 1, 1})) + 1;
}

int date_iso_week(int32_t days, int32_t *week_year) {
  int32_t thursday = (int32_t)((int64_t)days - date_weekday(days) + 3);
  *week_year = date_to_civil(thursday).year;
  return (date_day_of_year(thursday) - 1) / 7 + 1;
}

bool timestamp_from_parts(int64_t days, int64_t micros_of_day, int64_t *out) {
  // The earliest day starts before the earliest timestamp, so days before 1970 count from their
  // end.
  if (days < 0) days++, micros_of_day -= MICROS_PER_DAY;
  return days >= INT64_MIN / MICROS_PER_DAY && days <= INT64_MAX / MICROS_PER_DAY &&
         !ckd_add(out, days * MICROS_PER_DAY, micros_of_day);
}

bool date_add_months(int32_t days, int64_t months, int32_t *out) {
  if (months < INT32_MIN || months > INT32_MAX) return false;
  CivilDate date = date_to_civil(days);
  int64_t total = (int64_t)date.year * 12 + date.month - 1 + months;
  date.year = (int32_t)floor_divide(total, 12);
  date.month = (int32_t)floor_modulo(total, 12) + 1;
  int last = month_length(date.year, date.month);
  if (date.day > last) date.day = last;
  int64_t result = date_from_civil(date);
  *out = (int32_t)result;
  return result == *out;
}

bool timestamp_add_months(int64_t micros, int64_t months, int64_t *out) {
  int32_t days;
  return date_add_months(timestamp_days(micros), months, &days) &&
         timestamp_from_parts(days, floor_modulo(micros, MICROS_PER_DAY), out);
}
