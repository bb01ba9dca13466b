// Each column starts as null and widens until it holds every value: int, long, decimal, double,
// date, timestamp, boolean, string. A value is tried only as the types from the column's own on.
#include "csv/infer.h"

#include "base/memory.h"
#include "convert/common_forms.h"
#include "convert/decimal.h"
#include "convert/number_text.h"
#include "csv/fields.h"
#include "csv/header.h"

typedef enum {
  KIND_NULL,
  KIND_INT,
  KIND_LONG,
  KIND_DECIMAL,
  KIND_DOUBLE,
  KIND_DATE,
  KIND_TIMESTAMP,
  KIND_BOOLEAN,
  KIND_STRING
} Kind;

typedef struct {
  Kind kind;
  int digits;  // that a decimal needs to hold it
} Guess;

struct Inference {
  Arena *arena;
  const CsvOptions *options;
  FilePartitionList partitions;
  NameList names;
  Str first_line;
  Guess *guesses;  // a row of them per partition
};

Inference *inference_new(Arena *arena, const CsvRelation *relation, FilePartitionList partitions) {
  Inference *inference = NEW(arena, Inference);
  *inference = (Inference){.arena = arena, .options = relation->options, .partitions = partitions};
  return inference;
}

static bool keep_names(Inference *inference, CsvReader *reader, Error *error) {
  Str line = record_text(&reader->records, records_get(&reader->records, 0));
  inference->first_line = (Str){arena_copy(inference->arena, line.bytes, line.length), line.length};
  csv_reader_charge(reader, 0);
  reader->source.task->metrics.input_records += 1 + reader->records.skipped_first;
  TRY(header_names(&reader->records, inference->arena, &inference->names, error));
  size_t size =
      sizeof(Guess) * (size_t)inference->names.count * (size_t)inference->partitions.count;
  inference->guesses = arena_try_raw(inference->arena, size);
  if (!inference->guesses) return memory_fail(error);
  memset(inference->guesses, 0, size);
  return true;
}

bool inference_read_names(void *state, Task *task, Error *error) {
  Inference *inference = state;
  CsvReader *reader = csv_reader_new(task->arena, inference->options);
  LIST_EACH(partition, inference->partitions) {
    LIST_EACH(piece, partition) {
      TRY(csv_reader_start(reader, task, piece, error) && csv_reader_next(reader, error));
      if (reader->records.count) return keep_names(inference, reader, error);
      task->metrics.input_records += reader->records.skipped;
    }
  }
  return true;
}

static Guess merge(const CsvOptions *options, Guess a, Guess b) {
  Kind low = MIN(a.kind, b.kind), high = MAX(a.kind, b.kind);
  bool fits = low == KIND_NULL || low == high || high <= KIND_DOUBLE ||
              (low == KIND_DATE && high == KIND_TIMESTAMP && options->dates_are_timestamps);
  return (Guess){fits ? high : KIND_STRING, MAX(a.digits, b.digits)};
}

// A decimal is inferred only for a scale of exactly 0: 12 or 1.2e1, but neither 1.2 nor 1e1.
static bool is_whole_decimal(Str text, int *digits) {
  const char *end = text.bytes + text.length, *point = memchr(text.bytes, '.', text.length);
  const char *mark = text.bytes;
  while (mark < end && (*mark | 0x20) != 'e') mark++;
  int64_t exponent = 0;
  if (mark < end) TRY(integer_parse((Str){mark + 1, (uint32_t)(end - mark - 1)}, 0, 99, &exponent));
  Decimal number;
  TRY(exponent == (point ? mark - point - 1 : 0) &&
      decimal_parse_exact(text, &number) == DECIMAL_OK);
  *digits = decimal_digits(number.unscaled);
  return true;
}

static DatetimeStatus try_kind(const CsvOptions *options, Str text, Guess *guess) {
  int64_t whole;
  int32_t days;
  double number;
  bool valid;
  PatternMatch match;
  switch (guess->kind) {
    case KIND_INT:
      valid = integer_parse(text, INT32_MIN, INT32_MAX, &whole);
      guess->digits = 10;
      break;
    case KIND_LONG:
      valid = integer_parse(text, INT64_MIN, INT64_MAX, &whole);
      guess->digits = 20;
      break;
    case KIND_DECIMAL: valid = is_whole_decimal(text, &guess->digits); break;
    case KIND_DOUBLE: valid = field_parse_double(options, text, &number); break;
    case KIND_DATE:
      if (!options->prefer_date) return DATETIME_INVALID;
      if (options->date_pattern) return pattern_parse(options->date_pattern, text, &match);
      valid = common_date(text, &days);
      break;
    case KIND_TIMESTAMP: return field_parse_timestamp(options->timestamp_pattern, text, &whole);
    case KIND_BOOLEAN: valid = boolean_parse(text, &valid); break;
    default: valid = guess->kind == KIND_STRING;
  }
  return valid ? DATETIME_OK : DATETIME_INVALID;
}

#define SKIP_WHILE(Value, fits)           \
  for (Value value; row < count; row++) { \
    Str text = fields[row];               \
    if (text.length && !(fits)) break;    \
  }                                       \
  return row

// Passes quickly over the fields from `row` on that plainly change nothing.
static int skip_fitting(const CsvOptions *options, Kind kind, const Str *fields, int row,
                        int count) {
  switch (kind) {
    case KIND_INT: SKIP_WHILE(int64_t, common_integer(text, &value) && value == (int32_t)value);
    case KIND_LONG: SKIP_WHILE(int64_t, common_integer(text, &value));
    case KIND_DOUBLE:
      SKIP_WHILE(double, common_double(text, &value) || common_long_double(text, &value) ||
                             double_parse(text, &value));
    case KIND_DATE: SKIP_WHILE(int32_t, !options->date_pattern && common_date(text, &value));
    case KIND_TIMESTAMP:
      SKIP_WHILE(int64_t, !options->timestamp_pattern && common_timestamp(text, &value));
    case KIND_STRING: return count;
    default: return row;
  }
}

static bool widen_column(const CsvOptions *options, const Str *fields, int count, Guess *column,
                         Error *error) {
  for (int row = 0; (row = skip_fitting(options, column->kind, fields, row, count)) < count;
       row++) {
    if (fields[row].length == 0) continue;
    Guess own = {column->kind, 0};
    DatetimeStatus status;
    while ((status = try_kind(options, fields[row], &own)) == DATETIME_INVALID) own.kind++;
    if (status == DATETIME_NAMED_ZONE) return datetime_refuse_zone(fields[row], error);
    *column = merge(options, *column, own);
  }
  return true;
}

// Spark drops every line that equals the header, wherever it is; or with multiLine, each file's
// first.
static Selection without_headers(const Inference *inference, const Records *records,
                                 bool starts_file, Arena *arena, Selection all) {
  if (!inference->options->header) return all;
  int32_t *picks = RAW_ARRAY(arena, int32_t, all.count), count = 0;
  for (int i = 0; i < all.count; i++) {
    bool is_header = inference->options->multi_line
                         ? starts_file && all.first + i == 0
                         : str_equal(record_text(records, records_get(records, all.first + i)),
                                     inference->first_line);
    if (!is_header) picks[count++] = i;
  }
  return count == all.count ? all : (Selection){all.first, count, picks};
}

static bool widen_window(const Inference *inference, Records *records, bool starts_file,
                         Arena *scratch, Guess *guesses, Error *error) {
  for (int first = 0; first < records->count; first += BATCH_ROWS) {
    arena_reset(scratch);
    Selection rows = {first, MIN(BATCH_ROWS, records->count - first), NULL};
    rows = without_headers(inference, records, starts_file, scratch, rows);
    for (int column = 0; column < MIN(inference->names.count, records->widest); column++) {
      if (guesses[column].kind == KIND_STRING) continue;
      const Str *fields = fields_gather(records, scratch, column, rows, false);
      if (!fields) return memory_fail(error);
      TRY(widen_column(inference->options, fields, rows.count, &guesses[column], error));
    }
  }
  return true;
}

bool inference_read_types(void *state, Task *task, Error *error) {
  const Inference *inference = state;
  CsvReader *reader = csv_reader_new(task->arena, inference->options);
  Records *records = &reader->records;
  Arena *scratch = arena_child(task->arena);
  Guess *guesses = inference->guesses + (size_t)task->partition * (size_t)inference->names.count;
  LIST_EACH(piece, inference->partitions.items[task->partition]) {
    TRY(csv_reader_start(reader, task, piece, error));
    for (bool first = true; first || records->count; first = false) {
      TRY(csv_reader_next(reader, error) &&
          widen_window(inference, records, first, scratch, guesses, error));
      task->metrics.input_records +=
          inference->options->multi_line ? first : records->count + records->skipped;
    }
  }
  return true;
}

const Type *inference_schema(const Inference *inference) {
  static const TypeId TYPE_IDS[] = {TYPE_STRING,    TYPE_INT,     TYPE_LONG,
                                    TYPE_DECIMAL,   TYPE_DOUBLE,  TYPE_DATE,
                                    TYPE_TIMESTAMP, TYPE_BOOLEAN, TYPE_STRING};
  Arena *arena = inference->arena;
  int width = inference->names.count;
  Field *fields = NEW_ARRAY(arena, Field, width);
  LIST_EACH(name, inference->names) {
    Guess guess = {0};
    for (int i = 0; i < inference->partitions.count; i++) {
      guess = merge(inference->options, guess,
                    inference->guesses[(size_t)i * (size_t)width + (size_t)name_index]);
    }
    const Type *type = guess.kind == KIND_DECIMAL ? type_decimal(arena, guess.digits, 0)
                                                  : type_of(TYPE_IDS[guess.kind]);
    fields[name_index] = (Field){name, type, true};
  }
  return type_struct(arena, fields, width);
}
