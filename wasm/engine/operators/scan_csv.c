// Scans a partition of CSV files. The columns that pushed filters test are converted first, in
// turn, and each column only for the records that have passed so far.
#include "base/memory.h"
#include "convert/value_text.h"
#include "csv/conditions.h"
#include "csv/fields.h"
#include "csv/header.h"
#include "csv/malformed.h"
#include "eval/eval.h"
#include "operators/cursor.h"

// A column of the output that is parsed from the files.
typedef struct {
  const Expr *expr;
  int output;       // its place in the batch
  int position;     // in a record
  int tested;       // its place among the columns that filters test, or -1
  Program *filter;  // those filters whose last column this is, or NULL
  ConvertedColumn converted;
} DataColumn;

typedef struct {
  Cursor cursor;
  const Physical *node;
  const CsvOptions *options;
  Arena *arena, *scratch;

  LIST(DataColumn) data;  // in the order of the file
  int tested_count;
  int line_output;     // the column that gets a record's own text, or -1
  NameList all_names;  // of the columns that a record should have
  bool checks_width;   // Spark notices too many or too few fields only when it parses them all

  FilePartition pieces;  // those not yet started
  CsvReader *reader;
  int next_record;
  MalformedReport report;
} CsvScan;

static bool check_header(CsvScan *scan, Error *error) {
  NameList names = {0};
  int *positions = NEW_ARRAY(scan->scratch, int, scan->data.count + 1);
  LIST_EACH(column, scan->data) {
    LIST_PUSH(scan->scratch, names, column.expr->name);
    positions[column_index] = column.position;
  }
  return header_check(scan->reader, scan->scratch, scan->checks_width ? scan->all_names : names,
                      scan->checks_width ? NULL : positions, error);
}

static bool start_piece(CsvScan *scan, Error *error) {
  FilePiece piece = *scan->pieces.items++;
  scan->pieces.count--;
  scan->report = (MalformedReport){0};
  csv_set_current_file(csv_file_address(scan->arena, piece.file->path));
  TRY(csv_reader_start(scan->reader, scan->cursor.task, piece, error));
  TRY(csv_reader_next(scan->reader, error));
  scan->next_record = scan->options->header && piece.start == 0 && scan->reader->records.count;
  return scan->next_record == 0 || check_header(scan, error);
}

// Leaves `next_record` at a record, or sets `*more` to false.
static bool find_record(CsvScan *scan, bool *more, Error *error) {
  const Records *records = &scan->reader->records;
  for (*more = true; *more && scan->next_record == records->count;) {
    if (records->count) {
      scan->next_record = 0;
      TRY(csv_reader_next(scan->reader, error));
    } else if ((*more = scan->pieces.count > 0)) {
      TRY(start_piece(scan, error));
    }
  }
  return true;
}

static bool convert(CsvScan *scan, DataColumn *column, Selection rows, Error *error) {
  return fields_convert(&scan->reader->records, scan->scratch, column->position, rows,
                        column->expr->type, &column->converted, error);
}

static int width_of(const CsvScan *scan, int record) {
  return (int)records_get(&scan->reader->records, record).width;
}

static bool widths_matter(const CsvScan *scan) {
  const Records *records = &scan->reader->records;
  return scan->checks_width && !(records->stride && records->widest == scan->all_names.count);
}

static bool field_failed(const CsvScan *scan, const DataColumn *column, Selection rows, int row) {
  return (column->converted.failed && column->converted.failed[row]) ||
         (scan->checks_width && column->position >= width_of(scan, selection_at(rows, row)));
}

// Keeps the listed rows of the selection, and of the tested columns up to `last`.
static void narrow(CsvScan *scan, const DataColumn *last, Selection *rows, const int32_t *kept,
                   int count) {
  for (DataColumn *column = scan->data.items; column <= last; column++) {
    if (column->tested < 0) continue;
    ConvertedColumn *converted = &column->converted;
    converted->vector = vector_gather(scan->scratch, &converted->vector, kept, count);
    for (int i = 0; converted->failed && i < count; i++)
      converted->failed[i] = converted->failed[kept[i]];
  }
  int32_t *picks = arena_copy(scan->scratch, kept, (size_t)count * sizeof *kept);
  for (int i = 0; rows->picks && i < count; i++) picks[i] = rows->picks[kept[i]];
  *rows = (Selection){rows->first, count, picks};
}

// Spark skips the filters of a field that it failed to convert, so such a record still counts as
// malformed. The filter above the scan then drops it.
static bool apply_filter(CsvScan *scan, const DataColumn *column, Selection *rows, Error *error) {
  Batch tested = batch_new(scan->scratch, scan->tested_count, rows->count);
  for (const DataColumn *earlier = scan->data.items; earlier <= column; earlier++) {
    if (earlier->tested >= 0) tested.columns[earlier->tested] = earlier->converted.vector;
  }
  const int32_t *passed;
  int count;
  TRY(program_select(column->filter, &tested, &passed, &count, error));
  if (column->converted.failed || widths_matter(scan)) {
    int32_t *kept = RAW_ARRAY(scan->scratch, int32_t, rows->count), kept_count = 0;
    for (int row = 0, next = 0; row < rows->count; row++) {
      bool passes = next < count && passed[next] == row;
      next += passes;
      if (passes || field_failed(scan, column, *rows, row)) kept[kept_count++] = row;
    }
    passed = kept;
    count = kept_count;
  }
  if (count < rows->count) narrow(scan, column, rows, passed, count);
  return true;
}

// Narrows `rows` to the first `want` that pass the pushed filters.
static bool filter_rows(CsvScan *scan, Selection *rows, int want, Error *error) {
  for (int i = 0; i < scan->data.count && rows->count > 0; i++) {
    DataColumn *column = &scan->data.items[i];
    if (column->tested >= 0) TRY(convert(scan, column, *rows, error));
    if (column->filter) TRY(apply_filter(scan, column, rows, error));
  }
  if (rows->count < want) return true;
  rows->count = want;
  scan->next_record = selection_at(*rows, want - 1) + 1;
  return true;
}

static bool fail_fast(const CsvScan *scan, int row, Error *error) {
  Buffer *values = buffer_new(scan->scratch);
  LIST_EACH(column, scan->data) {
    Value value = vector_get(&column.converted.vector, row);
    buffer_text(values, column_index ? "," : "");
    buffer_text(values, value.null
                            ? "null"
                            : value_text(scan->scratch, column.expr->type, value, TEXT_CAST));
  }
  return source_fail(scan->reader->piece.file, error,
                     "org.apache.spark.SparkException: "
                     "[MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION] Malformed records are "
                     "detected in record parsing: [%.1000s].\nParse Mode: FAILFAST. To process "
                     "malformed records as null result, try setting the option 'mode' as "
                     "'PERMISSIVE'.  SQLSTATE: 22023",
                     buffer_string(values));
}

static bool examine_row(CsvScan *scan, Selection rows, int row, uint8_t *malformed, Error *error) {
  int record = selection_at(rows, row), expected = scan->all_names.count;
  int width = scan->checks_width ? width_of(scan, record) : expected;
  int lost = MAX(width - expected, 0), first_fault = MIN(width, expected);
  *malformed = width != expected;
  for (int i = 0; i < scan->data.count; i++) {
    const DataColumn *column = &scan->data.items[i];
    if (!field_failed(scan, column, rows, row)) continue;
    *malformed = true;
    lost++;
    first_fault = MIN(first_fault, column->position);
  }
  if (!*malformed) return true;
  if (scan->options->mode == MODE_FAIL_FAST) return fail_fast(scan, row, error);
  const char *name = first_fault < expected ? scan->all_names.items[first_fault] : NULL;
  return malformed_add(&scan->report, scan->reader, scan->scratch, record, first_fault, name, lost,
                       error);
}

// Gives a flag per row, or NULL when every row is well formed.
static bool find_malformed(CsvScan *scan, Selection rows, uint8_t **out, Error *error) {
  bool suspect = widths_matter(scan);
  LIST_EACH(column, scan->data) suspect |= column.converted.failed != NULL;
  *out = suspect ? RAW_ARRAY(scan->scratch, uint8_t, rows.count) : NULL;
  for (int row = 0; suspect && row < rows.count; row++)
    TRY(examine_row(scan, rows, row, *out + row, error));
  return true;
}

// The text of each malformed record, or for spark.read.text of every line.
static bool gather_lines(CsvScan *scan, Selection rows, const uint8_t *malformed, Vector *out,
                         Error *error) {
  Records *records = &scan->reader->records;
  *out = vector_new_nullable(scan->scratch, type_of(TYPE_STRING), rows.count);
  Str *lines = out->data;
  for (int row = 0; row < rows.count; row++) {
    lines[row] = record_text(records, records_get(records, selection_at(rows, row)));
    out->nulls[row] = !scan->options->whole_lines && !(malformed && malformed[row]);
    if (out->nulls[row]) lines[row].length = 0;
  }
  return records_decode(records, scan->scratch, lines, rows.count) || memory_fail(error);
}

static void add_folder_columns(const CsvScan *scan, Batch *out) {
  const Physical *node = scan->node;
  LIST_EACH(expr, node->output) {
    int index = exprs_find_id(node->csv.columns, expr->id) - node->csv.relation->data_field_count;
    if (index < 0) continue;
    Value value = scan->reader->piece.file->partition_values[index];
    out->columns[expr_index] = vector_constant(scan->scratch, expr->type, value, out->rows);
  }
}

static Batch drop_malformed(Arena *arena, const Batch *batch, const uint8_t *malformed) {
  int32_t *kept = RAW_ARRAY(arena, int32_t, batch->rows), count = 0;
  for (int row = 0; row < batch->rows; row++) {
    if (!malformed[row]) kept[count++] = row;
  }
  return batch_gather(arena, batch, kept, count);
}

// Reads up to `records` records, stopping after the one that makes `want` rows.
static bool read_rows(CsvScan *scan, int records, int want, Batch *out, Error *error) {
  Selection rows = {scan->next_record,
                    MIN(records, scan->reader->records.count - scan->next_record), NULL};
  scan->next_record += rows.count;
  if (scan->tested_count) TRY(filter_rows(scan, &rows, want, error));
  csv_reader_charge(scan->reader, scan->next_record - 1);
  *out = batch_new(scan->scratch, scan->node->output.count, rows.count);
  if (rows.count == 0) return true;

  for (int i = 0; i < scan->data.count; i++) {
    DataColumn *column = &scan->data.items[i];
    if (column->tested < 0) TRY(convert(scan, column, rows, error));
    out->columns[column->output] = column->converted.vector;
  }
  uint8_t *malformed;
  TRY(find_malformed(scan, rows, &malformed, error));
  if (scan->line_output >= 0)
    TRY(gather_lines(scan, rows, malformed, &out->columns[scan->line_output], error));
  if (scan->reader->piece.file->partition_values) add_folder_columns(scan, out);
  if (malformed && scan->options->mode == MODE_DROP_MALFORMED)
    *out = drop_malformed(scan->scratch, out, malformed);
  scan->cursor.task->metrics.input_records += out->rows;
  return true;
}

static bool scan_next(Cursor *cursor, int want, Batch *out, Error *error) {
  CsvScan *scan = (CsvScan *)cursor;
  // When few rows are wanted and few pass the filters, ever more records are tried at once.
  for (int records = want;;) {
    if (scan->tested_count) records = MIN(records * 4, BATCH_ROWS);
    bool more;
    arena_reset(scan->scratch);
    *out = (Batch){.width = scan->node->output.count};
    TRY(find_record(scan, &more, error));
    if (more) TRY(read_rows(scan, records, want, out, error));
    if (!more || out->rows) return true;
  }
}

static bool scan_peek(Cursor *cursor, ExprList columns, Batch *out) {
  CsvScan *scan = (CsvScan *)cursor;
  TRY(scan->options->mode != MODE_DROP_MALFORMED);
  Error ignored;
  arena_reset(scan->scratch);
  int first = scan->next_record, filled = 0;
  Selection rows = {first, MIN(BATCH_ROWS, scan->reader->records.count - first), NULL};
  bool filtered = filter_rows(scan, &rows, BATCH_ROWS, &ignored);
  scan->next_record = first;
  TRY(filtered);
  *out = batch_new(scan->scratch, scan->node->output.count, rows.count);
  if (rows.count == 0) return true;
  for (int i = 0; i < scan->data.count; i++) {
    DataColumn *column = &scan->data.items[i];
    if (exprs_find_id(columns, column->expr->id) < 0) continue;
    if (column->tested < 0) TRY(convert(scan, column, rows, &ignored));
    out->columns[column->output] = column->converted.vector;
    filled++;
  }
  return filled == columns.count;
}

static void find_columns(CsvScan *scan) {
  const Physical *node = scan->node;
  scan->line_output = -1;
  for (int i = 0; i < node->csv.relation->data_field_count; i++) {
    const Expr *expr = node->csv.columns.items[i];
    const char *name = node->csv.relation->schema->fields[i].name;
    int output = exprs_find_id(node->output, expr->id);
    if (scan->options->whole_lines || strcmp(name, scan->options->corrupt_column) == 0) {
      scan->line_output = output;
      continue;
    }
    DataColumn column = {
        .expr = expr, .output = output, .position = scan->all_names.count, .tested = -1};
    if (output >= 0) LIST_PUSH(scan->arena, scan->data, column);
    LIST_PUSH(scan->arena, scan->all_names, name);
  }
  scan->checks_width = !scan->options->prune_columns ||
                       (scan->data.count && scan->data.count == scan->all_names.count);
}

static void compile_filters(CsvScan *scan, int partition) {
  Arena *arena = scan->arena;
  ExprList parsed = {0}, tested = {0}, *filters = NEW_ARRAY(arena, ExprList, scan->data.count);
  LIST_EACH(column, scan->data) LIST_PUSH(arena, parsed, column.expr);
  LIST_EACH(filter, scan->node->csv.pushed) {
    ExprList used = {0};
    expr_collect_columns(arena, filter, &used);
    if (used.count == 0 || !expr_uses_only(filter, parsed)) continue;
    int last = 0;
    LIST_EACH(column, used) last = MAX(last, exprs_find_id(parsed, column->id));
    LIST_PUSH(arena, filters[last], filter);
    expr_collect_columns(arena, filter, &tested);
  }
  scan->tested_count = tested.count;
  for (int i = 0; i < scan->data.count; i++) {
    DataColumn *column = &scan->data.items[i];
    column->tested = exprs_find_id(tested, column->expr->id);
    if (filters[i].count) column->filter = program_new(arena, filters[i], tested, partition);
  }
}

static void forget_file(void *unused) { csv_set_current_file(unused); }

bool csv_scan_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  TRY(csv_check_partitions(node->csv.partitions, error));
  CsvScan *scan = NEW(opening.arena, CsvScan);
  const CsvOptions *options = node->csv.relation->options;
  *scan = (CsvScan){.cursor = {.next = scan_next, .peek = scan_peek, .task = opening.task},
                    .node = node,
                    .options = options,
                    .arena = opening.arena,
                    .scratch = arena_child(opening.arena),
                    .pieces = node->csv.partitions.items[opening.partition],
                    .reader = csv_reader_new(opening.arena, options)};
  arena_defer(opening.arena, forget_file, NULL);
  find_columns(scan);
  compile_filters(scan, opening.partition);
  *out = &scan->cursor;
  if (scan->line_output < 0 || scan->data.count || options->whole_lines) return true;
  return error_raise(error, ERR_ONLY_CORRUPT_COLUMN,
                     "The feature is not supported: Queries from raw JSON/CSV/XML files are "
                     "disallowed when the\nreferenced columns only include the internal corrupt "
                     "record column\n(named `_corrupt_record` by default). Cache the frame first, "
                     "or select another column too.");
}
