// Dates and timestamps to and from text without a pattern, as Spark's casts and literals do it.
#pragma once

#include "base/error.h"
#include "base/str.h"
#include "convert/calendar.h"

// Larder has no table of time zones, so text that names one such as Europe/Paris is neither valid
// nor invalid: the caller must fail with datetime_refuse_zone.
typedef enum { DATETIME_INVALID, DATETIME_OK, DATETIME_NAMED_ZONE } DatetimeStatus;
// Always returns false.
bool datetime_refuse_zone(Str text, Error *error);

// yyyy, yyyy-[m]m or yyyy-[m]m-[d]d; the last may be followed by a space or T and anything.
bool date_parse(Str text, int32_t *days);
// A date, a date and time, or a time today, with an optional zone.
DatetimeStatus timestamp_parse(Str text, int64_t *micros);
// The local time as written, ignoring any zone.
DatetimeStatus timestamp_ntz_parse(Str text, int64_t *micros);
// Whether text that timestamp_parse accepts states a zone.
bool timestamp_has_zone(Str text);

// Z, UTC, GMT, an offset such as +02:00, or UTC+2: the seconds ahead of UTC.
DatetimeStatus zone_parse(Str text, int32_t *seconds);

// These write at most DATETIME_TEXT_SIZE bytes, terminator included, and return the length.
enum { DATETIME_TEXT_SIZE = 40 };
int date_format(int32_t days, char *out);
// "2026-08-03 08:02:00.25", with no trailing zeros in the fraction.
int timestamp_format(int64_t micros, char *out);
