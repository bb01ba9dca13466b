// The options of spark.read.csv and DataFrame.write.csv, checked and parsed.
#pragma once

#include "base/json.h"
#include "convert/pattern.h"

typedef enum { MODE_PERMISSIVE, MODE_DROP_MALFORMED, MODE_FAIL_FAST } ParseMode;
typedef enum { ENCODING_UTF8, ENCODING_LATIN1, ENCODING_ASCII } Encoding;
typedef enum { CSV_READ, CSV_READ_TEXT, CSV_WRITE } CsvDirection;

typedef struct CsvOptions {
  Str separator;
  char quote, escape;
  char comment;                // 0: none
  const char *line_separator;  // NULL: any when reading, and \n when writing
  Encoding encoding;
  bool header, multi_line, trim_leading, trim_trailing;

  Str null_text, empty_text, nan_text, infinity_text, negative_infinity_text;
  // NULL for the default forms.
  const Pattern *date_pattern, *timestamp_pattern, *timestamp_ntz_pattern;

  // For reading.
  bool whole_lines;  // for spark.read.text: every line, even a blank one, is one value
  ParseMode mode;
  const char *corrupt_column;
  bool infer_schema, prefer_date, enforce_schema, prune_columns;
  bool date_fallback, timestamp_fallback;  // text that fails its pattern is tried as a cast
  bool dates_are_timestamps;               // the timestamp reader understands the dates too
  int max_columns;
  bool recursive;
  const char *name_filter;  // a glob, or NULL
  const char *base_path;    // where partition folders start, or NULL

  // For writing.
  bool quote_all, escape_quotes;
  const char *extension;

  const char *identity;  // equal for the same options in any order
} CsvOptions;

// `given` maps names, in any case, to text, and may be NULL. Refuses what Larder would otherwise
// ignore to the harm of the result; like Spark, it ignores names that Spark does not know.
[[nodiscard]] bool csv_options_parse(Arena *arena, const cJSON *given, CsvDirection direction,
                                     const CsvOptions **out, Error *error);
