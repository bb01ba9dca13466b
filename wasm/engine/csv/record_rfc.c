// Hands records with doubled quotes or quoted line breaks to libcsv.
#include <csv.h>

#include "base/memory.h"
#include "csv/record_parser.h"

static int matches_nothing(unsigned char c) {
  (void)c;
  return 0;
}

// libcsv gives NULL for an empty field that had no quotes.
static void add_field(void *bytes, size_t length, void *state) {
  FieldSink *sink = state;
  Str field = {sink->text, (uint32_t)length};
  if (length) sink->text = mempcpy(sink->text, bytes, length);
  if (bytes && length == 0) field = sink->quoted_empty;
  buffer_append(sink->fields, &field, sizeof field);
}

bool record_parse_rfc(FieldSink *sink, Str record) {
  const CsvOptions *options = sink->options;
  if (options->escape != options->quote || options->separator.length != 1 ||
      options->trim_leading || options->trim_trailing) {
    return false;
  }
  struct csv_parser parser;
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_EMPTY_IS_NULL);
  csv_set_delim(&parser, (unsigned char)options->separator.bytes[0]);
  csv_set_quote(&parser, (unsigned char)options->quote);
  csv_set_space_func(&parser, matches_nothing);
  csv_set_term_func(&parser, matches_nothing);
  csv_set_realloc_func(&parser, memory_try_resize);
  csv_set_free_func(&parser, memory_free);
  csv_set_blk_size(&parser, record.length + 1);

  char *text = sink->text;
  size_t fields = sink->fields->length;
  bool valid =
      csv_parse(&parser, record.bytes, record.length, add_field, NULL, sink) == record.length &&
      csv_fini(&parser, add_field, NULL, sink) == 0;
  csv_free(&parser);
  if (!valid) {
    sink->text = text;
    sink->fields->length = fields;
  }
  return valid;
}
