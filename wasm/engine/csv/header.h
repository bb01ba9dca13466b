// A file's first record: as the source of column names, and checked against a schema.
#pragma once

#include "csv/reader.h"

// Unique names for the columns of the window's first record: its own if it is a header, else _c0...
[[nodiscard]] bool header_names(Records *records, Arena *arena, NameList *out, Error *error);

// Compares the window's first record with `names`, which belong at `positions`; NULL positions mean
// that they are all the columns. A mismatch is a warning unless the schema is not enforced.
[[nodiscard]] bool header_check(CsvReader *reader, Arena *arena, NameList names,
                                const int *positions, Error *error);
