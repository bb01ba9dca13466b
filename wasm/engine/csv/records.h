// A window of a file, split into records and fields. Nothing is copied or converted until a column
// is asked for.
#pragma once

#include "base/numbers.h"
#include "csv/marks.h"
#include "csv/record_parser.h"

typedef struct {
  uint32_t start, end;  // in the text, without the line end
  uint32_t first;       // the mark that ends its first field or, if `parsed`, that field's index
  uint32_t width;
  bool parsed;
} Record;

typedef struct {
  const CsvOptions *options;
  const char *text;
  uint32_t length;  // of the text that the records take up
  int count;
  int skipped;        // blank lines and comments
  int skipped_first;  // those of them before the first record
  int widest;

  // Usually every record has `widest` fields and `stride` marks, and no list of them is needed.
  // Otherwise the stride is 0.
  uint32_t stride;
  const Record *list;
  const Str *parsed;
  Marks marks;  // offsets[-1] is -1, the end of the line before the first
  bool quoted;
  bool escaped;  // fields of one shape have doubled quotes or line breaks
  LineEnding ending;
  bool cut_short;  // more text follows, so the last record may be unfinished
  Str quoted_empty;
  const char *empty_string;  // the one empty field that is not null points here; may be NULL

  enum { TEXT_UNCHECKED, TEXT_CLEAN, TEXT_NEEDS_DECODING } cleanliness;
  bool expect_plain;
  Buffer *mark_room, *oddity_room, *list_room, *field_room, *text_room;
} Records;

// Some of a window's records: `count` from `first` on, or those at `first` plus each of `picks`.
typedef struct {
  int first, count;
  const int32_t *picks;
} Selection;

static inline int selection_at(Selection selection, int index) {
  return selection.first + (selection.picks ? selection.picks[index] : index);
}

void records_init(Records *records, Arena *arena, const CsvOptions *options);

// Splits text that ends with a line end. The MARK_BLOCK bytes after it must be writable, and are
// left as they were. False when memory is refused.
[[nodiscard]] bool records_split_lines(Records *records, char *text, uint32_t length);
// The same for multiLine. Unless the text is the `last` of its file, a record that it cuts short is
// left out.
[[nodiscard]] bool records_split_multi_line(Records *records, char *text, uint32_t length,
                                            LineEnding ending, bool last);

Record records_get(const Records *records, int index);
static inline Str record_text(const Records *records, Record record) {
  return (Str){records->text + record.start, record.end - record.start};
}

// Gives one field of each selected record, without its quoting and still in the file's encoding.
// A missing field is empty. False when memory is refused.
[[nodiscard]] bool records_column(const Records *records, Arena *arena, int column,
                                  Selection selection, Str *fields);
// Makes such fields UTF-8. False when memory is refused.
[[nodiscard]] bool records_decode(Records *records, Arena *arena, Str *fields, int count);
// Every field of one record, decoded and terminated. NULL when memory is refused.
const char **records_row(Records *records, Arena *arena, int index);
