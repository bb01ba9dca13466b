// Formats values and quotes the ones that need it.
#include "csv/writer.h"

#include <csv.h>

#include "convert/ascii.h"
#include "convert/decimal.h"
#include "convert/value_text.h"

void csv_writer_init(CsvWriter *writer, Arena *arena, const CsvOptions *options) {
  *writer = (CsvWriter){.options = options, .text = buffer_new(arena), .value = buffer_new(arena)};
  writer->forces_quotes['\n'] = writer->forces_quotes['\r'] = true;
  writer->forces_quotes[(unsigned char)options->quote] = options->escape_quotes && options->quote;
  writer->forces_quotes[(unsigned char)options->separator.bytes[0]] =
      options->separator.length == 1;
}

static bool needs_quotes(const CsvWriter *writer, Str text, bool starts_line) {
  const CsvOptions *options = writer->options;
  if (options->quote_all || text.length == 0) return options->quote_all;
  char first = text.bytes[0], comment = options->comment ? options->comment : '#';
  if (first == options->quote || (starts_line && first == comment)) return true;
  for (uint32_t i = 0; i < text.length; i++) {
    if (writer->forces_quotes[(unsigned char)text.bytes[i]]) return true;
  }
  Str separator = options->separator;
  return separator.length > 1 && memmem(text.bytes, text.length, separator.bytes, separator.length);
}

static void write_quoted(const CsvOptions *options, Str text, Buffer *out) {
  size_t most = (size_t)text.length * 2 + 2;
  if (!buffer_reserve(out, most)) return;
  char *at = out->data + out->length;
  if (options->escape == options->quote && !options->line_separator) {
    out->length += csv_write2(at, most, text.bytes, text.length, (unsigned char)options->quote);
    return;
  }
  *at++ = options->quote;
  for (uint32_t i = 0; i < text.length; i++) {
    if (text.bytes[i] == options->quote || text.bytes[i] == options->escape)
      *at++ = options->escape;
    if (text.bytes[i] == '\n' && options->line_separator) {
      at = stpcpy(at, options->line_separator);
    } else {
      *at++ = text.bytes[i];
    }
  }
  *at++ = options->quote;
  out->length = (size_t)(at - out->data);
}

static void write_text(CsvWriter *writer, Str text, int column) {
  if (needs_quotes(writer, text, column == 0)) {
    write_quoted(writer->options, text, writer->text);
  } else {
    buffer_append(writer->text, text.bytes, text.length);
  }
}

static void write_string(CsvWriter *writer, Str text, int column) {
  const CsvOptions *options = writer->options;
  while (options->trim_leading && text.length && ascii_is_blank(text.bytes[0]))
    text.bytes++, text.length--;
  while (options->trim_trailing && text.length && ascii_is_blank(text.bytes[text.length - 1]))
    text.length--;
  if (text.length == 0 && str_equal(options->empty_text, str_of("\"\""))) {
    buffer_text(writer->text, "\"\"");
  } else {
    write_text(writer, text.length ? text : options->empty_text, column);
  }
}

static Str format_value(CsvWriter *writer, const Type *type, Value value) {
  const CsvOptions *options = writer->options;
  Buffer *out = writer->value;
  out->length = 0;
  switch (type->id) {
    case TYPE_STRING: return value.s;
    case TYPE_DATE:
      pattern_format(options->date_pattern, (int64_t)((uint64_t)value.i * MICROS_PER_DAY), out);
      break;
    case TYPE_TIMESTAMP: pattern_format(options->timestamp_pattern, value.i, out); break;
    case TYPE_TIMESTAMP_NTZ: pattern_format(options->timestamp_ntz_pattern, value.i, out); break;
    case TYPE_DECIMAL: decimal_print_scientific(out, (Decimal){value.decimal, type->scale}); break;
    default: value_print(out, type, value, TEXT_CAST);
  }
  return (Str){out->data, (uint32_t)out->length};
}

static void start_field(CsvWriter *writer, int column) {
  if (column)
    buffer_append(writer->text, writer->options->separator.bytes,
                  writer->options->separator.length);
}

// Spark leaves out a line with nothing on it.
static void end_line(CsvWriter *writer, size_t start) {
  const char *separator = writer->options->line_separator;
  if (writer->text->length > start) buffer_text(writer->text, separator ? separator : "\n");
}

void csv_write_header(CsvWriter *writer, const Type *schema) {
  size_t start = writer->text->length;
  for (int column = 0; column < schema->field_count; column++) {
    start_field(writer, column);
    write_string(writer, str_of(schema->fields[column].name), column);
  }
  end_line(writer, start);
}

void csv_write_row(CsvWriter *writer, const Batch *batch, int width, int row) {
  size_t start = writer->text->length;
  for (int column = 0; column < width; column++) {
    const Vector *vector = &batch->columns[column];
    Value value = vector_get(vector, row);
    start_field(writer, column);
    if (value.null) {
      write_text(writer, writer->options->null_text, column);
    } else {
      write_string(writer, format_value(writer, vector->type, value), column);
    }
  }
  end_line(writer, start);
}
