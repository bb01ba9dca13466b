// Checks and parses CSV options.
#include "csv/options.h"

#include <ctype.h>

#include "base/list.h"
#include "convert/ascii.h"
#include "convert/number_text.h"
#include "csv/conditions.h"
#include "csv/paths.h"

typedef struct {
  Arena *arena;
  const cJSON *given;
  bool writing;
  CsvOptions *options;
  Error *error;
} Parsing;

// The last spelling of a name wins, as it does in Spark.
static const char *get(const Parsing *parsing, const char *name, const char *fallback) {
  const char *value = fallback;
  const cJSON *item;
  cJSON_ArrayForEach(item, parsing->given) {
    if (cJSON_IsString(item) && name_equal(item->string, name)) value = item->valuestring;
  }
  return value ? arena_string(parsing->arena, value) : NULL;
}

static bool get_flag(const Parsing *parsing, const char *name, bool fallback, bool *out) {
  const char *text = get(parsing, name, fallback ? "true" : "false");
  return boolean_parse(str_of(text), out) ||
         error_raise(parsing->error, ERR_OPTION_FLAG, "%s flag can be true or false.", name);
}

static bool get_character(const Parsing *parsing, const char *name, const char *fallback,
                          char *out) {
  const char *text = get(parsing, name, fallback);
  *out = text[0];
  if (*out & 0x80) return error_unsupported(parsing->error, "a CSV %s outside ASCII", name);
  return strlen(text) <= 1 || error_raise(parsing->error, ERR_OPTION_CHARACTER,
                                          "%s cannot be more than one character.", name);
}

// A separator may be written with backslashes, as in \t.
static bool parse_separator(const Parsing *parsing) {
  static const char LETTERS[] = "trbf\"'\\", MEANINGS[] = "\t\r\b\f\"'\\";
  const char *text = get(parsing, "sep", get(parsing, "delimiter", ","));
  if (!*text) return error_raise(parsing->error, ERR_OPTION, "Delimiter cannot be empty");
  char *bytes = arena_string(parsing->arena, text);
  uint32_t length = 0;
  for (const char *at = text; *at; at++) {
    const char *letter = *at == '\\' && at[1] ? strchr(LETTERS, at[1]) : NULL;
    if (*at == '\\' && !letter) {
      return error_raise(parsing->error, ERR_DELIMITER,
                         "Invalid value for delimiter. Unsupported special character for "
                         "delimiter: %.2s.",
                         at);
    }
    if ((*at & 0x80) && parsing->options->encoding != ENCODING_UTF8) {
      return error_unsupported(parsing->error, "a separator outside ASCII in this encoding");
    }
    bytes[length++] = letter ? MEANINGS[letter - LETTERS] : *at;
    at += letter != NULL;
  }
  parsing->options->separator = (Str){bytes, length};
  const char clashes[] = {'\n', '\r', parsing->options->quote, parsing->options->escape};
  for (int i = 0; i < COUNT_OF(clashes); i++) {
    if (!memchr(bytes, clashes[i], length)) continue;
    return error_unsupported(parsing->error,
                             "a separator that holds a line break, the quote or the escape");
  }
  return true;
}

static bool parse_encoding(const Parsing *parsing) {
  static const char *const NAMES[] = {"utf-8",    "iso-8859-1", "us-ascii", "utf-16",
                                      "utf-16be", "utf-16le",   "utf-32"};
  const char *name = get(parsing, "encoding", get(parsing, "charset", "utf-8"));
  for (int i = 0; i < COUNT_OF(NAMES); i++) {
    if (!name_equal(name, NAMES[i])) continue;
    parsing->options->encoding = (Encoding)i;
    return i <= ENCODING_ASCII ||
           error_unsupported(parsing->error, "CSV files in %s. Save the file as UTF-8", name);
  }
  return error_raise(parsing->error, ERR_CHARSET,
                     "The value of parameter(s) `charset` in `CSVOptions` is invalid: expects one "
                     "of the iso-8859-1, us-ascii, utf-16, utf-16be, utf-16le, utf-32, utf-8, but "
                     "got %s.",
                     name);
}

static bool parse_line_separator(const Parsing *parsing) {
  const char *text = parsing->options->line_separator = get(parsing, "lineSep", NULL);
  if (!text) return true;
  if (!*text || strlen(text) > 2) {
    return error_raise(parsing->error, ERR_OPTION, "requirement failed: 'lineSep' %s.",
                       *text ? "can contain only 1 character" : "cannot be an empty string");
  }
  bool is_usual = strcmp(text, "\r") == 0 || strcmp(text, "\r\n") == 0;
  return strcmp(text, "\n") == 0 ||
         (is_usual && (parsing->writing || parsing->options->multi_line)) ||
         error_unsupported(parsing->error,
                           "this lineSep. Without it, \\n, \\r\\n and \\r all end a line");
}

static bool parse_dialect(const Parsing *parsing) {
  CsvOptions *options = parsing->options;
  TRY(get_character(parsing, "quote", "\"", &options->quote));
  TRY(get_character(parsing, "escape", "\\", &options->escape));
  TRY(get_character(parsing, "comment", "", &options->comment));
  TRY(get_flag(parsing, "header", false, &options->header));
  TRY(get_flag(parsing, "multiLine", false, &options->multi_line));
  TRY(get_flag(parsing, "ignoreLeadingWhiteSpace", parsing->writing, &options->trim_leading));
  TRY(get_flag(parsing, "ignoreTrailingWhiteSpace", parsing->writing, &options->trim_trailing));
  TRY(get_flag(parsing, "quoteAll", false, &options->quote_all));
  TRY(get_flag(parsing, "escapeQuotes", true, &options->escape_quotes));
  options->extension = get(parsing, "extension", "csv");
  if (strlen(options->extension) != 3 || strpbrk(options->extension, "/.\\")) {
    return error_unsupported(parsing->error, "an extension that is not three letters");
  }
  return parse_encoding(parsing) && parse_separator(parsing) && parse_line_separator(parsing);
}

static bool get_pattern(const Parsing *parsing, const char *name, const char *written_as,
                        const Pattern **out) {
  const char *text = get(parsing, name, parsing->writing ? written_as : NULL);
  PatternUse use = parsing->writing ? PATTERN_FOR_FORMAT : PATTERN_FOR_PARSE;
  Error fault;
  if (!text || pattern_compile(parsing->arena, str_of(text), use, out, &fault)) return true;
  error_unsupported(parsing->error, "the %s '%s', which Spark rejects once a value needs it", name,
                    text);
  error_append(parsing->error, "\n%s", fault.message);
  return false;
}

static bool parse_spellings(const Parsing *parsing) {
  CsvOptions *options = parsing->options;
  options->null_text = str_of(get(parsing, "nullValue", ""));
  options->empty_text = str_of(get(parsing, "emptyValue", parsing->writing ? "\"\"" : ""));
  options->nan_text = str_of(get(parsing, "nanValue", "NaN"));
  options->infinity_text = str_of(get(parsing, "positiveInf", "Inf"));
  options->negative_infinity_text = str_of(get(parsing, "negativeInf", "-Inf"));

  TRY(get_pattern(parsing, "dateFormat", "yyyy-MM-dd", &options->date_pattern));
  TRY(get_pattern(parsing, "timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
                  &options->timestamp_pattern));
  TRY(get_pattern(parsing, "timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSS",
                  &options->timestamp_ntz_pattern));
  const char *date_format =
      arena_printf(parsing->arena, " %s ", get(parsing, "dateFormat", "yyyy"));
  options->dates_are_timestamps =
      !options->timestamp_pattern &&
      strstr(" yyyy-MM-dd | yyyy-M-d | yyyy-M-dd | yyyy-MM-d | yyyy-MM | yyyy-M | yyyy ",
             date_format);
  const char *fallback = "enableDateTimeParsingFallback";
  return get_flag(parsing, fallback, !options->date_pattern, &options->date_fallback) &&
         get_flag(parsing, fallback, !options->timestamp_pattern, &options->timestamp_fallback);
}

static bool parse_reading(const Parsing *parsing) {
  CsvOptions *options = parsing->options;
  const char *mode = get(parsing, "mode", ""), *most = get(parsing, "maxColumns", "20480");
  if (name_equal(mode, "DROPMALFORMED")) options->mode = MODE_DROP_MALFORMED;
  if (name_equal(mode, "FAILFAST")) options->mode = MODE_FAIL_FAST;
  int64_t max_columns;
  if (!integer_parse(str_of(most), INT32_MIN, INT32_MAX, &max_columns)) {
    return error_raise(parsing->error, ERR_OPTION_INTEGER,
                       "maxColumns should be an integer. Found %s.", most);
  }
  options->max_columns = (int)max_columns;
  options->corrupt_column = get(parsing, "columnNameOfCorruptRecord", "_corrupt_record");
  options->name_filter = get(parsing, "pathGlobFilter", NULL);
  options->base_path = get(parsing, "basePath", NULL);
  return get_flag(parsing, "inferSchema", false, &options->infer_schema) &&
         get_flag(parsing, "preferDate", true, &options->prefer_date) &&
         get_flag(parsing, "enforceSchema", true, &options->enforce_schema) &&
         get_flag(parsing, "columnPruning", !options->multi_line, &options->prune_columns) &&
         get_flag(parsing, "recursiveFileLookup", false, &options->recursive);
}

// Options of Spark's that Larder lacks are accepted only with a value that changes nothing.
static bool refuse_unbuilt(const Parsing *parsing) {
  static const struct {
    const char *name, *harmless[3];
  } UNBUILT[] = {
      {"charToEscapeQuoteEscaping", {0}},
      {"codec", {"none", "uncompressed"}},
      {"compression", {"none", "uncompressed"}},
      {"ignoreCorruptFiles", {"false"}},
      {"ignoreMissingFiles", {"false"}},
      {"locale", {"en-US"}},
      {"maxCharsPerColumn", {"-1"}},
      {"maxRecordsPerFile", {"0"}},
      {"modifiedAfter", {0}},
      {"modifiedBefore", {0}},
      {"partitionOverwriteMode", {"static"}},
      {"samplingRatio", {"1", "1.0"}},
      {"singleVariantColumn", {0}},
      {"timeZone", {"UTC", "GMT", "Etc/UTC"}},
      {"unescapedQuoteHandling", {"STOP_AT_DELIMITER"}},
  };
  for (int i = 0; i < COUNT_OF(UNBUILT); i++) {
    const char *value = get(parsing, UNBUILT[i].name, NULL);
    bool harmless = !value;
    for (int j = 0; !harmless && j < 3 && UNBUILT[i].harmless[j]; j++) {
      harmless = name_equal(value, UNBUILT[i].harmless[j]);
    }
    if (harmless) continue;
    return error_unsupported(parsing->error, "the CSV option %s=%s", UNBUILT[i].name, value);
  }
  return true;
}

static const char *describe(const Parsing *parsing) {
  NameList lines = {0};
  const cJSON *item;
  cJSON_ArrayForEach(item, parsing->given) {
    char *line =
        arena_printf(parsing->arena, "%s=%s\n", item->string, get(parsing, item->string, ""));
    for (size_t i = 0; item->string[i]; i++) line[i] = (char)tolower((unsigned char)line[i]);
    LIST_PUSH(parsing->arena, lines, line);
  }
  names_sort(lines);
  Buffer text = {0};
  LIST_EACH(line, lines) buffer_text(&text, line);
  return buffer_finish(&text, parsing->arena);
}

// The text source knows only a few of the options.
static bool keep_text_options(Parsing *parsing) {
  static const char *const KNOWN[] = {"lineSep",           "pathGlobFilter", "recursiveFileLookup",
                                      "basePath",          "modifiedAfter",  "modifiedBefore",
                                      "ignoreMissingFiles"};
  bool whole_file;
  TRY(get_flag(parsing, "wholetext", false, &whole_file));
  if (whole_file) return error_unsupported(parsing->error, "the option wholetext");
  cJSON *kept = cJSON_CreateObject();
  for (int i = 0; i < COUNT_OF(KNOWN); i++) {
    const char *value = get(parsing, KNOWN[i], NULL);
    if (value) json_set_string(kept, KNOWN[i], value);
  }
  const char *text = json_finish(parsing->arena, kept);
  parsing->options->whole_lines = true;
  return json_parse(parsing->arena, text, strlen(text), &parsing->given, parsing->error);
}

bool csv_options_parse(Arena *arena, const cJSON *given, CsvDirection direction,
                       const CsvOptions **out, Error *error) {
  Parsing parsing = {arena, cJSON_IsObject(given) ? given : NULL, direction == CSV_WRITE,
                     NEW(arena, CsvOptions), error};
  if (direction == CSV_READ_TEXT) TRY(keep_text_options(&parsing));
  TRY(parse_dialect(&parsing) && parse_spellings(&parsing) && parse_reading(&parsing));
  parsing.options->identity = describe(&parsing);
  *out = parsing.options;
  return refuse_unbuilt(&parsing);
}
