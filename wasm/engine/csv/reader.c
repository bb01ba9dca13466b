// Cuts a piece of a file into windows of whole lines, each of about one batch and small enough to
// stay in the processor's cache.
#include "csv/reader.h"

#include "base/memory.h"
#include "column/vector.h"

enum {
  SMALLEST_WINDOW = 4 << 10,
  LARGEST_WINDOW = 256 << 10,
  SPARK_BUFFER = 65536,     // Spark reads this much at a time,
  MULTI_LINE_BUFFERS = 16,  // or with multiLine this many times as much
};

CsvReader *csv_reader_new(Arena *arena, const CsvOptions *options) {
  CsvReader *reader = NEW(arena, CsvReader);
  records_init(&reader->records, arena, options);
  reader->buffer = buffer_new(arena);
  reader->window_bytes = SMALLEST_WINDOW;
  return reader;
}

static char *unread_text(const CsvReader *reader) { return reader->buffer->data + reader->unread; }
static size_t unread_length(const CsvReader *reader) {
  return reader->buffer->length - reader->unread;
}
static int64_t unread_offset(const CsvReader *reader) {
  return reader->buffer_offset + (int64_t)reader->unread;
}

// Holds at least `wanted` unread bytes, or else all that the file has left.
static bool fill(CsvReader *reader, size_t wanted, Error *error) {
  Buffer *buffer = reader->buffer;
  size_t held = unread_length(reader);
  if (held >= wanted || reader->buffer_is_last) return true;
  if (held) memmove(buffer->data, unread_text(reader), held);
  reader->buffer_offset = unread_offset(reader);
  reader->unread = 0;
  buffer->length = held;

  // Reading ahead starts small, for queries that stop after a few rows.
  int64_t offset = reader->buffer_offset + (int64_t)held, done = offset - reader->piece.start;
  int64_t ahead = MIN(done * 4 + SPARK_BUFFER, reader->piece.length - done + SMALLEST_WINDOW);
  size_t asked = MAX(wanted - held, (size_t)MAX(0, MIN(ahead, (int64_t)reader->source.read_ahead)));
  if (!buffer_reserve(buffer, asked + MARK_BLOCK + 1)) return memory_fail(error);
  size_t length = asked;
  TRY(source_read(&reader->source, offset, buffer->data + held, &length, error));
  buffer->length += length;
  reader->buffer_is_last = length < asked;
  return true;
}

static bool refuse_long_record(const CsvReader *reader, Error *error) {
  return error_raise(error, ERR_LIMIT,
                     "A record of %s is longer than Larder's limit of %d MB. Check the file's "
                     "quotes and line endings.",
                     reader->piece.file->path, CSV_MAX_RECORD_BYTES >> 20);
}

// Gives the length of the unread text up to and including the first line end at or after `from`.
// A last line without an end is given one.
static bool measure_lines(CsvReader *reader, size_t from, size_t *length, Error *error) {
  char other_end = csv_other_line_end(reader->records.options);
  for (size_t at = from, extra = 256;; extra *= 2) {
    TRY(fill(reader, from + extra, error));
    char *text = unread_text(reader);
    size_t held = unread_length(reader);
    while (at < held && text[at] != '\n' && text[at] != other_end) at++;
    if (at > from + CSV_MAX_RECORD_BYTES) return refuse_long_record(reader, error);
    if (at + 1 < held) {
      *length = at + 1 + (text[at] == '\r' && text[at + 1] == '\n');
      return true;
    }
    if (!reader->buffer_is_last) continue;
    bool unended = held && text[held - 1] != '\n' && text[held - 1] != other_end;
    if (unended && !reader->records.options->multi_line)
      text[held++] = '\n', reader->buffer->length++;
    *length = held;
    return true;
  }
}

// A multiLine file is read with the line ending that it is stated to have, or else its first.
static bool find_line_ending(CsvReader *reader, Error *error) {
  const char *stated = reader->records.options->line_separator;
  size_t length = stated ? strlen(stated) : 0;
  if (!stated) TRY(measure_lines(reader, 0, &length, error));
  const char *line = stated ? stated : unread_text(reader);
  bool crlf = length > 1 && memcmp(line + length - 2, "\r\n", 2) == 0;
  reader->ending = crlf ? ENDING_CRLF : length && line[length - 1] == '\r' ? ENDING_CR : ENDING_LF;
  return true;
}

bool csv_reader_start(CsvReader *reader, Task *task, FilePiece piece, Error *error) {
  reader->piece = piece;
  reader->buffer_offset = piece.start;
  reader->buffer->length = reader->unread = 0;
  reader->buffer_is_last = false;
  reader->charged = 0;
  reader->window_offset = -1;
  reader->records.count = reader->records.skipped = 0;
  TRY(source_open(&reader->source, task, piece.file, error));
  size_t first_line;
  if (piece.start > 0) {
    TRY(measure_lines(reader, 0, &first_line, error));
    reader->unread += first_line;
    return true;
  }
  TRY(fill(reader, 3, error));
  if (unread_length(reader) >= 3 && memcmp(unread_text(reader), "\xEF\xBB\xBF", 3) == 0) {
    reader->unread += 3;
  }
  return !reader->records.options->multi_line || find_line_ending(reader, error);
}

static void charge_up_to(CsvReader *reader, int64_t buffers) {
  int64_t bytes = MIN(buffers * SPARK_BUFFER, reader->source.size - reader->piece.start);
  if (bytes <= reader->charged) return;
  Metrics *metrics = &reader->source.task->metrics;
  metrics->source_bytes += bytes - reader->charged;
  metrics->cost += (double)(bytes - reader->charged);
  reader->charged = bytes;
}

static int64_t buffers_to_reach(const CsvReader *reader, int64_t offset) {
  return (offset - reader->piece.start + SPARK_BUFFER - 1) / SPARK_BUFFER;
}

void csv_reader_charge(CsvReader *reader, int record) {
  int64_t end = reader->window_offset + records_get(&reader->records, record).end + 1;
  int64_t at_once = reader->records.options->multi_line ? MULTI_LINE_BUFFERS : 1;
  charge_up_to(reader, (buffers_to_reach(reader, end) + at_once - 1) / at_once * at_once);
}

// Spark reads the piece, and then a buffer more to finish the last line.
static void charge_whole_piece(CsvReader *reader) {
  int64_t end = reader->piece.start + reader->piece.length;
  charge_up_to(reader, MAX(buffers_to_reach(reader, end) + 1,
                           buffers_to_reach(reader, unread_offset(reader))));
}

static bool split_lines(CsvReader *reader, Error *error) {
  int64_t owned = reader->piece.start + reader->piece.length - unread_offset(reader);
  // The first line of a file is the first piece's even when a byte order mark comes before it.
  if (reader->window_offset < 0 && reader->piece.start == 0) owned = MAX(owned, 0);
  size_t length = 0;
  if (owned >= 0)
    TRY(measure_lines(reader, (size_t)MIN(owned, reader->window_bytes), &length, error));
  return records_split_lines(&reader->records, unread_text(reader), (uint32_t)length) ||
         memory_fail(error);
}

// Spark joins some such records to the next, depending on where its buffers happen to end.
static bool check_line_endings(const CsvReader *reader, bool last, Error *error) {
  const Records *records = &reader->records;
  for (int i = 0; reader->ending != ENDING_LF && i < records->count - last; i++) {
    if (records->text[records_get(records, i).end] != '\n') continue;
    return error_unsupported(error, "multiLine for %s, which mixes kinds of line ending",
                             reader->piece.file->path);
  }
  return true;
}

static bool split_multi_line(CsvReader *reader, Error *error) {
  for (size_t length = reader->window_bytes; length <= 2 * CSV_MAX_RECORD_BYTES; length *= 2) {
    TRY(measure_lines(reader, MIN(length, CSV_MAX_RECORD_BYTES), &length, error));
    bool last = reader->buffer_is_last && length == unread_length(reader);
    if (!records_split_multi_line(&reader->records, unread_text(reader), (uint32_t)length,
                                  reader->ending, last)) {
      return memory_fail(error);
    }
    if (reader->records.length || last) return check_line_endings(reader, last, error);
  }
  return refuse_long_record(reader, error);
}

// Aims a little short of a batch, so that a window seldom spills a few rows into another.
static void adapt_window(CsvReader *reader) {
  const Records *records = &reader->records;
  uint64_t bytes = (uint64_t)records->length * (BATCH_ROWS - 48) / (uint32_t)MAX(records->count, 1);
  reader->window_bytes = (uint32_t)MAX(SMALLEST_WINDOW, MIN(bytes, LARGEST_WINDOW));
}

bool csv_reader_next(CsvReader *reader, Error *error) {
  Records *records = &reader->records;
  const CsvOptions *options = records->options;
  int skipped = 0;
  do {
    TRY(task_check(reader->source.task, error));
    TRY(options->multi_line ? split_multi_line(reader, error) : split_lines(reader, error));
    reader->window_offset = unread_offset(reader);
    reader->unread += records->length;
    records->skipped_first += skipped;
    skipped = records->skipped += skipped;
    if (records->length) adapt_window(reader);
  } while (records->length && records->count == 0);
  if (records->count == 0) charge_whole_piece(reader);
  return records->widest <= options->max_columns ||
         source_fail(reader->piece.file, error,
                     "com.univocity.parsers.common.TextParsingException: a record has more than %d "
                     "columns. Check the separator, or raise the maxColumns option.",
                     options->max_columns);
}
