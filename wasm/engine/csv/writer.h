// Turns rows into CSV text, as Spark writes them.
#pragma once

#include "column/vector.h"
#include "csv/options.h"

// Used by one thread, and ends with its arena.
typedef struct {
  const CsvOptions *options;
  Buffer *text;   // UTF-8 lines, for the caller to take
  Buffer *value;  // scratch
  bool forces_quotes[256];
} CsvWriter;

void csv_writer_init(CsvWriter *writer, Arena *arena, const CsvOptions *options);
void csv_write_header(CsvWriter *writer, const Type *schema);
// Writes the first `width` columns of a row.
void csv_write_row(CsvWriter *writer, const Batch *batch, int width, int row);
