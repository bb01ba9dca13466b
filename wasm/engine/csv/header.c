// Names columns after a header, and checks headers.
#include "csv/header.h"

#include "base/memory.h"

bool header_names(Records *records, Arena *arena, NameList *out, Error *error) {
  const CsvOptions *options = records->options;
  int width = (int)records_get(records, 0).width;
  const char **written = records_row(records, arena, 0);
  if (!written) return memory_fail(error);
  Str line = record_text(records, records_get(records, 0));
  if (options->header && memchr(line.bytes, 0, line.length)) {
    return error_unsupported(
        error, "a header with NUL bytes in it. If the file is UTF-16, save it as UTF-8");
  }
  *out = (NameList){0};
  for (int i = 0; i < width; i++) {
    const char *name = written[i];
    if (!options->header || !*name || str_equal(str_of(name), options->null_text)) {
      LIST_PUSH(arena, *out, arena_printf(arena, "_c%d", i));
      continue;
    }
    bool repeated = false;
    for (int j = 0; j < width && !repeated; j++) repeated = j != i && name_equal(name, written[j]);
    LIST_PUSH(arena, *out, repeated ? arena_printf(arena, "%s%d", name, i) : name);
  }
  return true;
}

static void write_list(Buffer *out, const char *title, NameList names) {
  buffer_text(out, title);
  LIST_EACH(name, names) buffer_printf(out, "%s%s", name_index ? ", " : "", name);
  buffer_char(out, '\n');
}

static void describe_mismatch(NameList header, NameList names, Buffer *out) {
  if (header.count != names.count) {
    buffer_printf(out,
                  "Number of column in CSV header is not equal to number of fields in the schema:\n"
                  " Header length: %d, schema size: %d\n",
                  header.count, names.count);
    return;
  }
  LIST_EACH(name, names) {
    if (name_equal(name, header.items[name_index])) continue;
    write_list(out, "CSV header does not conform to the schema.\n Header: ", header);
    write_list(out, " Schema: ", names);
    buffer_printf(out, "Expected: %s but found: %s\n", name, header.items[name_index]);
    return;
  }
}

bool header_check(CsvReader *reader, Arena *arena, NameList names, const int *positions,
                  Error *error) {
  Records *records = &reader->records;
  NameList written = {records_row(records, arena, 0), (int)records_get(records, 0).width, NULL};
  if (!written.items) return memory_fail(error);
  NameList header = positions ? (NameList){0} : written;
  for (int i = 0; positions && i < names.count; i++) {
    LIST_PUSH(arena, header, positions[i] < written.count ? written.items[positions[i]] : "null");
  }
  Buffer *mismatch = buffer_new(arena);
  describe_mismatch(header, names, mismatch);
  if (mismatch->length == 0) return true;
  buffer_printf(mismatch, "CSV file: %s", csv_file_address(arena, reader->piece.file->path));
  if (!records->options->enforce_schema) {
    return source_fail(reader->piece.file, error,
                       "org.apache.spark.SparkIllegalArgumentException: %s",
                       buffer_string(mismatch));
  }
  task_warn(reader->source.task, "CSVHeaderChecker: %s", buffer_string(mismatch));
  return true;
}
