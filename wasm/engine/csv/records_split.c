// Splits a window into records by the cheapest route that reads it rightly: lines of one shape need
// only their marks, lines of differing shapes are listed, and odd quoting goes to a parser.
#include "convert/ascii.h"
#include "csv/records.h"

void records_init(Records *records, Arena *arena, const CsvOptions *options) {
  bool empty_is_null = str_equal(options->empty_text, options->null_text);
  *records = (Records){
      .options = options,
      .quoted_empty = {options->empty_text.bytes, empty_is_null ? 0 : options->empty_text.length},
      .empty_string = empty_is_null ? NULL : options->empty_text.bytes,
      .expect_plain = true,
      .mark_room = buffer_new(arena),
      .oddity_room = buffer_new(arena),
      .list_room = buffer_new(arena),
      .field_room = buffer_new(arena),
      .text_room = buffer_new(arena)};
}

static bool needs_parser(const CsvOptions *options) {
  return options->separator.length > 1 || options->trim_leading || options->trim_trailing ||
         (options->quote && !options->escape);
}

static bool may_be_skipped(const CsvOptions *options, char first) {
  return ascii_is_blank(first) || first == options->comment;
}

// Succeeds if every line has the first one's number of fields and its line end.
static bool find_one_shape(Records *records) {
  const CsvOptions *options = records->options;
  const char *text = records->text;
  const uint32_t *marks = records->marks.offsets;
  uint32_t count = records->marks.count, width = 1;
  if (count == 0 || options->whole_lines) return false;
  while (width < count && text[marks[width - 1]] == options->separator.bytes[0]) width++;
  uint16_t ending, other;
  memcpy(&ending, text + marks[width - 1], 2);
  bool crlf = memcmp(&ending, "\r\n", 2) == 0;
  uint32_t stride = width + crlf, rows = count / stride, differences = 0;
  if (rows * stride != count || records->marks.line_ends != rows << crlf) return false;

  for (const uint32_t *mark = marks + width - 1; mark < marks + count; mark += stride) {
    memcpy(&other, text + *mark, 2);
    differences |= other ^ ending;
  }
  if (crlf ? differences : differences & 0xFF) return false;
  if (width == 1 || options->comment || ascii_is_blank(options->separator.bytes[0])) {
    for (const uint32_t *mark = marks - 1; mark < marks + count - 1; mark += stride) {
      if (may_be_skipped(options, text[*mark + 1])) return false;
    }
  }
  records->stride = stride;
  records->widest = (int)width;
  records->count = (int)rows;
  return true;
}

// Leaves out a last record whose quotes are still open.
static void drop_unfinished(Records *records) {
  Marks *marks = &records->marks;
  char separator = records->options->separator.bytes[0];
  while (marks->count && records->text[marks->offsets[marks->count - 1]] == separator)
    marks->count--;
  records->length = marks->offsets[(int)marks->count - 1] + 1;
  marks->ends_in_quotes = false;
}

static void find_marks(Records *records) {
  const CsvOptions *options = records->options;
  if (records->expect_plain) {
    marks_find_plain(options, records->text, records->length, &records->marks);
    records->quoted = false;
    if (!needs_parser(options) && find_one_shape(records)) return;
  }
  marks_find_quoted(options, records->text, records->length, &records->marks);
  records->quoted = records->marks.any_quote;
  if (records->marks.ends_in_quotes && records->cut_short) drop_unfinished(records);
  if (!needs_parser(options) && !records->marks.any_stray && !records->marks.ends_in_quotes)
    records->escaped = find_one_shape(records) && records->marks.any_oddity;
  records->expect_plain = records->stride && !records->quoted;
}

static void forget_records(Records *records) {
  records->count = records->skipped = records->skipped_first = records->widest = 0;
  records->stride = 0;
  records->escaped = false;
  records->list_room->length = records->field_room->length = 0;
}

static bool mark_window(Records *records, char *text, uint32_t length) {
  size_t blocks = length / MARK_BLOCK + 1;
  TRY(buffer_reserve(records->mark_room, (blocks + 1) * MARK_BLOCK * sizeof(uint32_t)));
  TRY(buffer_reserve(records->oddity_room, blocks * sizeof(uint64_t)));
  records->marks.offsets = (uint32_t *)records->mark_room->data + 1;
  records->marks.offsets[-1] = UINT32_MAX;
  records->marks.oddities = (uint64_t *)records->oddity_room->data;
  records->text = text;
  records->length = length;
  records->cleanliness = TEXT_UNCHECKED;
  forget_records(records);

  char following[MARK_BLOCK];
  memcpy(following, text + length, MARK_BLOCK);
  memset(text + length, MARK_FILLER, MARK_BLOCK);
  find_marks(records);
  memcpy(text + length, following, MARK_BLOCK);
  return true;
}

static bool open_sink(Records *records, FieldSink *sink) {
  TRY(buffer_reserve(records->text_room, record_room(records->length)));
  *sink = (FieldSink){records->options, records->quoted_empty, records->field_room,
                      records->text_room->data};
  return true;
}

static uint32_t count_parsed(const Records *records) {
  return (uint32_t)(records->field_room->length / sizeof(Str));
}

static void add_record(Records *records, Record record) {
  if (record.parsed) record.width = count_parsed(records) - record.first;
  buffer_append(records->list_room, &record, sizeof record);
  records->widest = MAX(records->widest, (int)record.width);
  records->count++;
}

static bool finish_list(Records *records) {
  records->list = (const Record *)records->list_room->data;
  records->parsed = (const Str *)records->field_room->data;
  return !records->list_room->failed && !records->field_room->failed;
}

static void add_line(Records *records, FieldSink *sink, Record record) {
  const CsvOptions *options = records->options;
  Str line = record_text(records, record);
  if (options->whole_lines)
    return add_record(records, (Record){record.start, record.end, 0, 1, false});
  if (may_be_skipped(options, line.bytes[0]) &&
      ((options->comment && line.bytes[0] == options->comment) || ascii_trim(line).length == 0)) {
    records->skipped++;
    records->skipped_first += records->count == 0;
    return;
  }
  if (needs_parser(options) || marks_have_oddity(&records->marks, record.start, record.end)) {
    bool ended;
    record.parsed = true;
    record.first = count_parsed(records);
    if (!record_parse_rfc(sink, line)) record_parse_spark(sink, line, ENDING_LF, &ended);
  }
  add_record(records, record);
}

bool records_split_lines(Records *records, char *text, uint32_t length) {
  TRY(mark_window(records, text, length));
  if (records->stride) return true;
  FieldSink sink;
  TRY(open_sink(records, &sink));
  const uint32_t *marks = records->marks.offsets;
  char separator = records->options->separator.bytes[0];
  for (uint32_t i = 0, first = 0, start = 0; i < records->marks.count; i++) {
    uint32_t end = marks[i];
    if (text[end] == separator) continue;
    add_line(records, &sink, (Record){start, end, first, i - first + 1, false});
    i += text[end] == '\r' && end + 1 < length && text[end + 1] == '\n';
    first = i + 1;
    start = marks[i] + 1;
  }
  return finish_list(records);
}

// The length of the line end at the start of the text, or 0.
static uint32_t line_end_length(Str text, LineEnding ending) {
  if (text.bytes[0] == '\n' || (text.bytes[0] == '\r' && ending == ENDING_CR)) return 1;
  bool crlf = ending == ENDING_CRLF && text.length > 1 && memcmp(text.bytes, "\r\n", 2) == 0;
  return crlf ? 2 : 0;
}

// The offset of the first line end, outside any quotes if `quote` is not -1; else the length.
static uint32_t find_line_end(Str text, LineEnding ending, int quote) {
  bool inside = false;
  uint32_t at = 0;
  for (; at < text.length; at++) {
    inside ^= (unsigned char)text.bytes[at] == quote;
    if (!inside && line_end_length((Str){text.bytes + at, text.length - at}, ending)) break;
  }
  return at;
}

// Returns the bytes taken, line end included.
static uint32_t parse_multi_line(FieldSink *sink, Str rest, LineEnding ending, bool *ended) {
  const CsvOptions *options = sink->options;
  if (options->escape == options->quote) {
    Str record = {rest.bytes, find_line_end(rest, ending, options->quote)};
    *ended = record.length < rest.length;
    // libcsv would keep the \r of a quoted line break.
    if (*ended && !memchr(record.bytes, '\r', record.length) && record_parse_rfc(sink, record)) {
      Str after = {rest.bytes + record.length, rest.length - record.length};
      return record.length + line_end_length(after, ending);
    }
  }
  return record_parse_spark(sink, rest, ending, ended);
}

bool records_split_multi_line(Records *records, char *text, uint32_t length, LineEnding ending,
                              bool last) {
  const CsvOptions *options = records->options;
  records->ending = ending;
  records->cut_short = !last;
  TRY(mark_window(records, text, length));
  if (records->stride) {
    uint32_t end = records_get(records, records->count - 1).end;
    if (end + line_end_length((Str){text + end, length - end}, ending) == records->length)
      return true;
    forget_records(records);
  }
  records->length = length;
  FieldSink sink;
  TRY(open_sink(records, &sink));
  uint32_t at = 0;
  while (at < length) {
    Str rest = {text + at, length - at};
    uint32_t taken = line_end_length(rest, ending), first = count_parsed(records);
    bool ended = true, is_comment = options->comment && text[at] == options->comment;
    if (is_comment) taken = find_line_end(rest, ending, -1);
    if (taken == 0) {
      taken = parse_multi_line(&sink, rest, ending, &ended);
      if (!ended && !last) break;
      uint32_t end = at + taken - ended;
      end -= ended && ending == ENDING_CRLF && text[end - 1] == '\r';
      add_record(records, (Record){at, end, first, 0, true});
    } else if (taken == rest.length && is_comment && !last) {
      break;
    }
    at += taken;
  }
  records->length = at;
  return finish_list(records);
}
