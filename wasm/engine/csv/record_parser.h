// Parsers for the records that splitting at separators would misread.
#pragma once

#include "csv/options.h"

// The line ending that a multiLine file is read with. It reads as \n, in quotes too.
typedef enum { ENDING_LF, ENDING_CRLF, ENDING_CR } LineEnding;

// Where parsed fields go.
typedef struct {
  const CsvOptions *options;
  Str quoted_empty;  // what "" gives; any other empty field has a length of 0
  Buffer *fields;    // of Str
  char *text;        // for their bytes
} FieldSink;

// The most of a sink's `text` that records of this length can need.
static inline size_t record_room(size_t length) { return 2 * length + 32; }

// Parses the record at the start of `input` as Spark does, whatever its quoting. Returns the bytes
// that it took up; `*ended` says that the last of them ended its line, rather than running out.
uint32_t record_parse_spark(FieldSink *sink, Str input, LineEnding ending, bool *ended);

// Parses one whole record, given without its line end, with libcsv. Returns false, having added
// nothing, unless the options and the record both keep to RFC 4180.
bool record_parse_rfc(FieldSink *sink, Str record);
