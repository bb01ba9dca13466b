// Keeps the `malformed` event of a piece up to date, since a scan may stop at any batch.
#include "csv/malformed.h"

#include "base/memory.h"

static bool start_event(MalformedReport *report, CsvReader *reader, Arena *arena, int record,
                        int column, const char *name, Error *error) {
  enum { LONGEST_TEXT = 200 };
  Records *records = &reader->records;
  Record found = records_get(records, record);
  int64_t line;
  TRY(csv_line_number(&reader->source, reader->window_offset + found.start, &line, error));
  Str text = record_text(records, found);
  bool of_field = name && column < (int)found.width;
  if ((of_field && !records_column(records, arena, column, (Selection){record, 1, NULL}, &text)) ||
      !records_decode(records, arena, &text, 1))
    return memory_fail(error);
  uint32_t length = MIN(text.length, LONGEST_TEXT);
  while (length < text.length && (text.bytes[length] & 0xC0) == 0x80) length++;

  cJSON *event = task_event(reader->source.task, "malformed");
  json_set_string(event, "path", reader->piece.file->path);
  json_set_number(event, "start", (double)reader->piece.start);
  json_set_number(event, "end", (double)(reader->piece.start + reader->piece.length));
  report->nulled = cJSON_AddNumberToObject(event, "nulled", 0);
  report->dropped = cJSON_AddNumberToObject(event, "dropped", 0);
  json_set_number(event, "fileLine", (double)line);
  json_set_string(event, "column", name ? name : arena_printf(arena, "_c%d", column));
  json_set_string(event, "text", arena_substring(arena, text.bytes, length));
  return report->nulled && report->dropped ? true : memory_fail(error);
}

bool malformed_add(MalformedReport *report, CsvReader *reader, Arena *arena, int record, int column,
                   const char *name, int nulled_values, Error *error) {
  if (!report->nulled) TRY(start_event(report, reader, arena, record, column, name, error));
  if (reader->records.options->mode == MODE_DROP_MALFORMED) {
    cJSON_SetNumberHelper(report->dropped, report->dropped->valuedouble + 1);
  } else {
    cJSON_SetNumberHelper(report->nulled, report->nulled->valuedouble + nulled_values);
  }
  return true;
}
