// Spark's datetime patterns, such as "dd/MM/yyyy HH:mm", in English and in UTC.
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "convert/datetime_text.h"

// Immutable, so any thread may use it.
typedef struct Pattern Pattern;

// Spark allows some letters, such as E, only for formatting.
typedef enum { PATTERN_FOR_FORMAT, PATTERN_FOR_PARSE } PatternUse;

[[nodiscard]] bool pattern_compile(Arena *arena, Str text, PatternUse use, const Pattern **out,
                                   Error *error);

void pattern_format(const Pattern *pattern, int64_t micros, Buffer *out);

typedef struct {
  int32_t days;
  int64_t micros_of_day;
  int32_t zone_seconds;
  bool has_zone;
  // For invalid text: where it stops matching, or -1 when it matches and `problem` says what is
  // wrong with its values.
  int error_index;
  bool unparsed_text;  // the pattern ended at `error_index`, before the text did
  char problem[112];
} PatternMatch;

// The whole text must match. Missing fields are those of 1970-01-01 00:00:00.
DatetimeStatus pattern_parse(const Pattern *pattern, Str text, PatternMatch *out);
// The instant of a match, or its local time when `apply_zone` is false. False on overflow.
bool pattern_match_micros(const PatternMatch *match, bool apply_zone, int64_t *out);
// Java's words for why the text is invalid: "Text 'x' could not be parsed at index 0".
void pattern_describe_failure(const PatternMatch *match, Str text, Buffer *out);

// Checks fields that did not come from text. Fills in the match, or else only its `problem`.
bool pattern_check_fields(CivilDate date, CivilTime time, PatternMatch *out);
