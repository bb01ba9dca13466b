// Writes out the fields that the CSV reader finds, and those that its slowest route finds when
// given one record at a time, so that tests can compare the two.
#pragma once

#include "csv/records.h"

// Options from JSON text. Exits if they are refused.
const CsvOptions *csv_test_options(Arena *arena, const char *json);

// Dialects that between them take every route through the reader.
enum { CSV_TEST_DIALECTS = 10 };
const char *csv_test_dialect(int index);

void csv_dump_window(const Records *records, Buffer *out);
void csv_dump_plainly(Arena *arena, const CsvOptions *options, Str text, LineEnding ending,
                      Buffer *out);
