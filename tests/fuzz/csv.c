// Reads any bytes as CSV. The first picks the dialect. The fast routes must agree with the plain
// parser, and every column must convert to every type without harm.
#include <stdlib.h>

#include "base/list.h"
#include "csv/fields.h"
#include "support/csv_rows.h"

static void convert_columns(Arena *arena, Records *records) {
  Selection rows = {0, MIN(records->count, BATCH_ROWS), NULL};
  for (int column = 0; column < MIN(records->widest, 4); column++) {
    for (TypeId id = TYPE_BOOLEAN; id <= TYPE_TIMESTAMP_NTZ; id++) {
      ConvertedColumn converted;
      Error error;
      bool ok = fields_convert(records, arena, column, rows, type_of(id), &converted, &error);
      if (!ok && !error_is(&error, ERR_UNSUPPORTED)) abort();
    }
  }
}

// Tries the first line as a datetime pattern, and the second as text for it.
static void use_as_pattern(Arena *arena, Str text) {
  Str first = {text.bytes,
               (uint32_t)((const char *)memchr(text.bytes, '\n', text.length) - text.bytes)};
  Str rest = {text.bytes + first.length + 1, text.length - first.length - 1};
  const Pattern *pattern;
  PatternMatch match;
  Error error;
  if (pattern_compile(arena, first, PATTERN_FOR_PARSE, &pattern, &error))
    pattern_parse(pattern, rest, &match);
  if (pattern_compile(arena, first, PATTERN_FOR_FORMAT, &pattern, &error))
    pattern_format(pattern, -1, buffer_new(arena));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 0) return 0;
  Arena *arena = arena_new();
  const CsvOptions *options =
      csv_test_options(arena, csv_test_dialect(data[0] % CSV_TEST_DIALECTS));
  LineEnding ending = (LineEnding)(data[0] / CSV_TEST_DIALECTS % 3);
  char *bytes = memcpy(arena_alloc(arena, size + MARK_BLOCK), data + 1, size - 1);
  bytes[size - 1] = '\n';
  Str text = {bytes, (uint32_t)size};

  Records records;
  records_init(&records, arena, options);
  if (!(options->multi_line ? records_split_multi_line(&records, bytes, text.length, ending, true)
                            : records_split_lines(&records, bytes, text.length))) {
    abort();
  }
  Buffer *found = buffer_new(arena), *expected = buffer_new(arena);
  csv_dump_window(&records, found);
  csv_dump_plainly(arena, options, text, ending, expected);
  if (!str_equal((Str){found->data, (uint32_t)found->length},
                 (Str){expected->data, (uint32_t)expected->length}))
    abort();
  convert_columns(arena, &records);
  use_as_pattern(arena, text);
  arena_release(arena);
  return 0;
}
