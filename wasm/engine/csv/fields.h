// Converts fields to values, a column at a time. Every route through the reader ends here.
#pragma once

#include "column/vector.h"
#include "csv/records.h"

typedef struct {
  Vector vector;    // strings point into the window
  uint8_t *failed;  // per row, 1 if its text was not of the type; NULL when none failed
} ConvertedColumn;

// Converts at most BATCH_ROWS records.
[[nodiscard]] bool fields_convert(Records *records, Arena *arena, int column, Selection selection,
                                  const Type *type, ConvertedColumn *out, Error *error);

// The fields of a column, with those that spell null made empty. NULL when memory is refused.
Str *fields_gather(Records *records, Arena *arena, int column, Selection selection, bool decode);

// One field. NaN and the infinities are spelt as the options say.
bool field_parse_double(const CsvOptions *options, Str text, double *out);
// By the pattern, or as a cast does when there is none.
DatetimeStatus field_parse_timestamp(const Pattern *pattern, Str text, int64_t *out);
