// Reads pieces of files, a window of records at a time, and counts the bytes as Spark does.
#pragma once

#include "csv/records.h"
#include "csv/source.h"

enum { CSV_MAX_RECORD_BYTES = 16 << 20 };

typedef struct {
  Records records;  // the current window; valid until the reader moves on
  Source source;
  FilePiece piece;
  int64_t window_offset;  // in the file; -1 before the first window

  // The rest is the reader's own.
  Buffer *buffer;
  size_t unread;          // where the bytes after the window start
  int64_t buffer_offset;  // in the file
  bool buffer_is_last;
  uint32_t window_bytes;  // the size to aim for
  LineEnding ending;
  int64_t charged;
} CsvReader;

// Ends with the arena.
CsvReader *csv_reader_new(Arena *arena, const CsvOptions *options);
// Moves to a piece, with no records yet. A piece has the lines that start after its first byte and
// no later than the byte after its last, and the first piece also has the line at the very start.
[[nodiscard]] bool csv_reader_start(CsvReader *reader, Task *task, FilePiece piece, Error *error);
// Moves to the next window that has records, and leaves none at the end of the piece.
[[nodiscard]] bool csv_reader_next(CsvReader *reader, Error *error);
// Adds to the task's metrics what Spark would have read by the end of this record of the window.
// Reaching the end of the piece adds the rest.
void csv_reader_charge(CsvReader *reader, int record);
