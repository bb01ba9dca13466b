// On seeded random files, neither the cuts between pieces and windows nor the route that a record
// takes (SIMD, libcsv or Spark's dialect) may change a field.
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "csv/reader.h"
#include "functions/random.h"
#include "support/csv_rows.h"
#include "tasks/pool.h"

enum { ROUNDS = 1500 };
static const char PATH[] = "csv_reader_test.csv";

#define PICK(random, choices) choices[random_below(random, COUNT_OF(choices))]

// `mess` is how many fields in a thousand are unusual. If it is negative, the file keeps to RFC
// 4180, and its quoted fields use all that allows.
static void write_field(Random *random, const CsvOptions *options, int mess, bool quoted,
                        Buffer *out) {
  static const char *const BITS[] = {"\"", "\"", "\"\"", "\\", "\\\"", "'", ",",        "\t",
                                     " ",  "\n", "\r\n", "\r", "#",    "a", "\xc3\xa9", "\xff"};
  static const char *const ESCAPED[] = {
      "\"\"", "\"\"", "\n", "\r\n", "\r", ",", "a few more words"};
  bool unusual = random_below(random, 1000) < mess;
  quoted ^= unusual && random_below(random, 2);
  if (quoted) buffer_char(out, options->quote);
  buffer_repeat(out, 'x', (size_t)random_below(random, random_below(random, 50) ? 9 : 300));
  for (int bits = unusual ? random_below(random, 4) : 0; bits > 0; bits--)
    buffer_text(out, PICK(random, BITS));
  for (int bits = quoted && mess < 0 ? random_below(random, 4) : 0; bits > 0; bits--)
    buffer_text(out, ESCAPED[random_below(random, options->multi_line ? COUNT_OF(ESCAPED) : 2)]);
  if (quoted) buffer_char(out, options->quote);
}

static Str random_file(Arena *arena, Random *random, const CsvOptions *options, LineEnding ending) {
  static const int MESS[] = {-1, -1, 0, 1, 30, 600}, ROWS[] = {1, 3, 20, 1500};
  static const char *const ENDINGS[] = {"\n", "\r\n", "\r"};
  int mess = PICK(random, MESS), width = 1 + random_below(random, 6),
      quoted = random_below(random, 3);
  Buffer *text = buffer_new(arena);
  buffer_printf(text, "first%s", ENDINGS[ending]);
  if (!options->multi_line && random_below(random, 2)) text->length = 0;
  for (int rows = PICK(random, ROWS); rows > 0; rows--) {
    for (int column = 0; column < width; column++) {
      if (column) buffer_append(text, options->separator.bytes, options->separator.length);
      write_field(random, options, mess, random_below(random, 2) < quoted, text);
    }
    if (rows > 1 || random_below(random, 2)) buffer_text(text, ENDINGS[ending]);
  }
  return (Str){buffer_string(text), (uint32_t)text->length};
}

typedef struct {
  const CsvOptions *options;
  SourceFile file;
  int64_t piece_length;
  Buffer *dump;
} Reading;

static bool read_in_pieces(void *state, Task *task, Error *error) {
  Reading *reading = state;
  CsvReader *reader = csv_reader_new(task->arena, reading->options);
  for (int64_t start = 0; start < reading->file.size; start += reading->piece_length) {
    FilePiece piece = {&reading->file, start,
                       MIN(reading->piece_length, reading->file.size - start)};
    TRY(csv_reader_start(reader, task, piece, error));
    do {
      TRY(csv_reader_next(reader, error));
      csv_dump_window(&reader->records, reading->dump);
    } while (reader->records.count);
  }
  return true;
}

static void ignore_report(void *state, Task *task, bool ok) { (void)state, (void)task, (void)ok; }

static bool run_round(Pool *pool, Arena *arena, Random *random, const char *dialect) {
  const CsvOptions *options = csv_test_options(arena, dialect);
  LineEnding ending = (LineEnding)random_below(random, 3);
  Str text = random_file(arena, random, options, ending);
  FILE *file = fopen(PATH, "wb");
  fwrite(text.bytes, 1, text.length, file);
  fclose(file);

  int pieces = options->multi_line || random_below(random, 2) ? 1 : 1 + random_below(random, 40);
  Reading reading = {options,
                     {.path = realpath(PATH, arena_raw(arena, 4096)), .size = text.length},
                     text.length / (uint32_t)pieces + 1,
                     buffer_new(arena)};
  Error error;
  if (!pool_run(pool, &(TaskSet){1, NULL, &reading, read_in_pieces, ignore_report}, &error)) {
    return options->multi_line && ending != ENDING_LF && error_is(&error, ERR_UNSUPPORTED);
  }
  Buffer *expected = buffer_new(arena);
  csv_dump_plainly(arena, options, text, ending, expected);
  return strcmp(buffer_string(expected), buffer_string(reading.dump)) == 0;
}

int main(void) {
  json_use_engine_heap();
  Pool *pool = pool_new(0);
  Random random = random_new(1);
  for (int round = 0; round < ROUNDS; round++) {
    Arena *arena = arena_new();
    const char *dialect = csv_test_dialect(round % CSV_TEST_DIALECTS);
    if (!run_round(pool, arena, &random, dialect)) {
      fprintf(stderr, "round %d: %s is misread with %s\n", round, PATH, dialect);
      return 1;
    }
    arena_release(arena);
  }
  pool_free(pool);
  remove(PATH);
  return memory_live() != 0;
}
