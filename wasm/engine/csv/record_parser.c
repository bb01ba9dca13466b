// Spark's own CSV dialect, with its way of recovering from stray quotes: a quoted value that goes
// on after its closing quote is kept as written, up to the next separator.
#include "csv/record_parser.h"

#include "base/simd.h"
#include "convert/ascii.h"

// What lies ahead: a byte, or one of these.
enum { AHEAD_END = -1, AHEAD_SEPARATOR = -2, AHEAD_LINE_END = -3 };

typedef struct {
  const CsvOptions *options;
  const char *at, *end;
  LineEnding ending;
  char *out;
  int ahead;
  uint32_t ahead_length;
} Parser;

static void look(Parser *parser) {
  const char *at = parser->at;
  Str separator = parser->options->separator;
  size_t left = (size_t)(parser->end - at);
  parser->ahead_length = left > 0;
  if (left == 0) {
    parser->ahead = AHEAD_END;
  } else if (*at == *separator.bytes && left >= separator.length &&
             memcmp(at, separator.bytes, separator.length) == 0) {
    parser->ahead = AHEAD_SEPARATOR;
    parser->ahead_length = separator.length;
  } else if (*at == '\n' || (*at == '\r' && parser->ending == ENDING_CR)) {
    parser->ahead = AHEAD_LINE_END;
  } else if (*at == '\r' && parser->ending == ENDING_CRLF && left > 1 && at[1] == '\n') {
    parser->ahead = AHEAD_LINE_END;
    parser->ahead_length = 2;
  } else {
    parser->ahead = (unsigned char)*at;
  }
}

static void skip(Parser *parser) {
  parser->at += parser->ahead_length;
  look(parser);
}

static void keep(Parser *parser) {
  if (parser->ahead == AHEAD_SEPARATOR) {
    parser->out = mempcpy(parser->out, parser->at, parser->ahead_length);
  } else {
    *parser->out++ = parser->ahead == AHEAD_LINE_END ? '\n' : *parser->at;
  }
  skip(parser);
}

// Keeps what is ahead, and all that follows it up to a byte that may have a meaning.
static void keep_run(Parser *parser) {
  const CsvOptions *options = parser->options;
  keep(parser);
  for (uint32_t plain = sizeof(Bytes16); plain == sizeof(Bytes16);) {
    Bytes16 bytes = bytes_load(parser->at);
    Bytes16 meaningful =
        (bytes == bytes_repeat(options->quote)) | (bytes == bytes_repeat(options->escape)) |
        (bytes == bytes_repeat(*options->separator.bytes)) | (bytes == '\n') | (bytes == '\r');
    plain = bytes_before_mark(meaningful, (size_t)(parser->end - parser->at));
    memcpy(parser->out, &bytes, sizeof bytes);
    parser->out += plain;
    parser->at += plain;
  }
  look(parser);
}

static bool field_goes_on(const Parser *parser) { return parser->ahead >= 0; }
static bool blank_is_ahead(const Parser *parser) {
  return field_goes_on(parser) && parser->ahead <= ' ';
}

static Str finish_unquoted(Parser *parser, const char *start) {
  while (field_goes_on(parser)) keep_run(parser);
  while (parser->options->trim_trailing && parser->out > start && ascii_is_blank(parser->out[-1])) {
    parser->out--;
  }
  return (Str){start, (uint32_t)(parser->out - start)};
}

// An escape means something only before a quote or another escape.
static void read_escape(Parser *parser) {
  const CsvOptions *options = parser->options;
  skip(parser);
  if (parser->ahead == options->quote || parser->ahead == options->escape) {
    keep(parser);
  } else if (parser->ahead != AHEAD_END) {
    *parser->out++ = options->escape;
  }
}

// After an unescaped quote and an escape, Spark reads on to the separator, drops that, and takes
// itself to be inside the quotes again.
static void read_past_stray_escape(Parser *parser) {
  const CsvOptions *options = parser->options;
  *parser->out++ = options->quote;
  keep(parser);
  for (int pending = 0; field_goes_on(parser);) {
    int c = parser->ahead;
    bool special = c == options->quote || c == options->escape;
    if (pending == options->quote) *parser->out++ = options->quote;
    if (!special || pending == options->escape || (pending == options->quote && c != pending)) {
      *parser->out++ = (char)c;
      c = 0;
    }
    pending = c;
    skip(parser);
  }
  skip(parser);
}

// Stops just after the quote that seems to close the value, or at the end of the input.
static void read_inside_quotes(Parser *parser) {
  int quote = parser->options->quote, escape = parser->options->escape;
  while (parser->ahead != AHEAD_END) {
    if (parser->ahead == quote) {
      skip(parser);
      if (parser->ahead == quote && escape == quote) {
        keep(parser);
      } else if (parser->ahead == quote) {
        *parser->out++ = (char)quote;
      } else if (parser->ahead == escape) {
        read_past_stray_escape(parser);
      } else {
        return;
      }
    } else if (parser->ahead == escape) {
      read_escape(parser);
    } else {
      keep_run(parser);
    }
  }
}

// Spark adds a quote to the likes of `"a" b"` when nothing follows it.
static Str finish_stray(Parser *parser, const char *written, bool spaced) {
  char quote = parser->options->quote;
  bool adds_quote =
      spaced && parser->end - parser->at > 1 && parser->at[0] != quote && parser->at[1] == quote;
  while (field_goes_on(parser)) keep(parser);
  if (adds_quote && parser->ahead == AHEAD_END) *parser->out++ = quote;
  return finish_unquoted(parser, written);
}

// Without an escape character, Spark takes quotes at the start of a value as text, unless the value
// is empty and something follows it.
static void keep_leading_quotes(Parser *parser) {
  Parser after = *parser;
  skip(&after);
  if (after.ahead == AHEAD_SEPARATOR || after.ahead == AHEAD_LINE_END) return;
  while (parser->ahead == parser->options->quote) keep(parser);
}

static Str read_quoted(Parser *parser, Str quoted_empty) {
  char *written = parser->out, *value = written + 1;
  keep(parser);
  if (parser->ahead == AHEAD_END) return (Str){written, 1};
  if (!parser->options->escape) keep_leading_quotes(parser);
  read_inside_quotes(parser);
  Str closed = {value, (uint32_t)(parser->out - value)};
  *parser->out++ = parser->options->quote;
  bool spaced = blank_is_ahead(parser);
  while (blank_is_ahead(parser)) keep(parser);
  if (field_goes_on(parser)) return finish_stray(parser, written, spaced);
  return closed.length ? closed : quoted_empty;
}

uint32_t record_parse_spark(FieldSink *sink, Str input, LineEnding ending, bool *ended) {
  const CsvOptions *options = sink->options;
  Parser parser = {options, input.bytes, input.bytes + input.length, ending, sink->text, 0, 0};
  look(&parser);
  for (;; skip(&parser)) {
    while (options->trim_leading && blank_is_ahead(&parser) && parser.ahead != options->quote) {
      skip(&parser);
    }
    Str field = parser.ahead == options->quote ? read_quoted(&parser, sink->quoted_empty)
                                               : finish_unquoted(&parser, parser.out);
    buffer_append(sink->fields, &field, sizeof field);
    if (parser.ahead != AHEAD_SEPARATOR) break;
  }
  sink->text = parser.out;
  *ended = parser.ahead == AHEAD_LINE_END;
  return (uint32_t)(parser.at - input.bytes) + parser.ahead_length;
}
