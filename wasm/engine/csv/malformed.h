// Tells the learner, with a `malformed` event per piece, about what Spark nulls or drops in
// silence.
#pragma once

#include "csv/reader.h"

// Zeroed for each piece.
typedef struct {
  cJSON *nulled, *dropped;  // in the event, once there is one
} MalformedReport;

// Counts one record of the reader's window. `column` is where its first fault is, and `name` the
// name there, or NULL when the record has more fields than the schema.
[[nodiscard]] bool malformed_add(MalformedReport *report, CsvReader *reader, Arena *arena,
                                 int record, int column, const char *name, int nulled_values,
                                 Error *error);
