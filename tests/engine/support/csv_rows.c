// The two ways of listing a CSV text's fields.
#include "support/csv_rows.h"

#include <stdio.h>
#include <stdlib.h>

#include "convert/ascii.h"

const CsvOptions *csv_test_options(Arena *arena, const char *json) {
  Error error;
  const cJSON *given;
  const CsvOptions *options;
  if (json_parse(arena, json, strlen(json), &given, &error) &&
      csv_options_parse(arena, given, CSV_READ, &options, &error)) {
    return options;
  }
  fprintf(stderr, "%s: %s\n", json, error.message);
  exit(1);
}

const char *csv_test_dialect(int index) {
  static const char *const DIALECTS[CSV_TEST_DIALECTS] = {
      "{}",
      "{\"escape\": \"\\\"\"}",
      "{\"escape\": \"\\\"\", \"emptyValue\": \"-\"}",
      "{\"sep\": \"\\t\", \"comment\": \"#\"}",
      "{\"sep\": \",,\"}",
      "{\"quote\": \"'\", \"emptyValue\": \"-\"}",
      "{\"ignoreLeadingWhiteSpace\": \"true\", \"ignoreTrailingWhiteSpace\": \"true\"}",
      "{\"multiLine\": \"true\"}",
      "{\"multiLine\": \"true\", \"escape\": \"\\\"\"}",
      "{\"multiLine\": \"true\", \"escape\": \"\\\"\", \"comment\": \"#\"}",
  };
  return DIALECTS[index];
}

static void dump_field(Str field, Buffer *out) {
  buffer_printf(out, "%u:", field.length);
  buffer_append(out, field.bytes, field.length);
}

void csv_dump_window(const Records *records, Buffer *out) {
  Arena *arena = arena_new();
  for (int row = 0; row < records->count; row++) {
    for (uint32_t column = 0; column < records_get(records, row).width; column++) {
      Str field;
      if (!records_column(records, arena, (int)column, (Selection){row, 1, NULL}, &field)) abort();
      dump_field(field, out);
    }
    buffer_char(out, '\n');
  }
  arena_release(arena);
}

static uint32_t line_length(Str text, bool lone_cr_ends) {
  uint32_t length = 0;
  while (length < text.length && text.bytes[length] != '\n' &&
         !(lone_cr_ends && text.bytes[length] == '\r'))
    length++;
  return length;
}

void csv_dump_plainly(Arena *arena, const CsvOptions *options, Str text, LineEnding ending,
                      Buffer *out) {
  FieldSink sink = {options, options->empty_text, buffer_new(arena),
                    arena_raw(arena, record_room(text.length))};
  for (uint32_t at = 0, taken; at < text.length; at += taken) {
    Str rest = {text.bytes + at, text.length - at};
    Str line = {rest.bytes, line_length(rest, !options->multi_line || ending == ENDING_CR)};
    taken = line.length + 1;
    bool bare_crlf =
        ending == ENDING_CRLF && line.length == 1 && line.bytes[0] == '\r' && rest.length > 1;
    bool blank = options->multi_line ? line.length == 0 || bare_crlf : ascii_trim(line).length == 0;
    if (blank || (options->comment && line.bytes[0] == options->comment)) continue;
    bool ended;
    sink.fields->length = 0;
    if (options->multi_line) {
      taken = record_parse_spark(&sink, rest, ending, &ended);
    } else {
      record_parse_spark(&sink, line, ENDING_LF, &ended);
    }
    for (size_t i = 0; i < sink.fields->length / sizeof(Str); i++)
      dump_field(((Str *)sink.fields->data)[i], out);
    buffer_char(out, '\n');
  }
}
