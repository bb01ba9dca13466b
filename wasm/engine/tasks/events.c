// Stamps events and hands them to the listener and the host.
#include "tasks/events.h"

#include "base/host.h"
#include "base/memory.h"

enum { FLUSH_INTERVAL_MS = 15 };

static void append(EventLog *log, cJSON *event) {
  json_set_number(event, "session", log->session);
  json_set_string(event, "file", log->file);
  cJSON_AddItemToObject(event, "line", log->line ? json_new_number(log->line) : cJSON_CreateNull());
  if (log->action >= 0) json_set_number(event, "action", log->action);
  if (!log->pending) log->pending = cJSON_CreateArray();
  cJSON_AddItemToArray(log->pending, event);
}

cJSON *events_add(EventLog *log, const char *type) {
  cJSON *event = cJSON_CreateObject();
  json_set_string(event, "type", type);
  append(log, event);
  return event;
}

void events_warn(EventLog *log, const char *format, ...) {
  if (!log->warnings) return;
  Buffer text = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_text(&text, "WARN ");
  buffer_vprintf(&text, format, arguments);
  va_end(arguments);
  json_set_string(events_add(log, "warning"), "text", buffer_string(&text));
  buffer_release(&text);
}

void events_adopt(EventLog *log, cJSON *events) {
  for (cJSON *event; events && (event = cJSON_DetachItemFromArray(events, 0));) {
    if (strcmp(json_string(event, "type", ""), "warning") != 0) {
      append(log, event);
      continue;
    }
    events_warn(log, "%s", json_string(event, "text", ""));
    cJSON_Delete(event);
  }
  cJSON_Delete(events);
}

void events_flush(EventLog *log) {
  if (!log->pending) return;
  const cJSON *event;
  cJSON_ArrayForEach(event, log->pending) log->listen(log->listener, event);
  char *text = cJSON_PrintUnformatted(log->pending);
  cJSON_Delete(log->pending);
  log->pending = NULL;
  host_events(text, strlen(text));
  memory_free(text);
  log->flushed_ms = host_now_ms();
}

void events_flush_if_due(EventLog *log) {
  if (host_now_ms() - log->flushed_ms >= FLUSH_INTERVAL_MS) events_flush(log);
}

void event_set_metrics(cJSON *event, const Metrics *metrics) {
  int64_t input_bytes = metrics->source_bytes + metrics->memory_bytes + metrics->disk_bytes;
  json_set_number(event, "inputBytes", (double)input_bytes);
#define X(member, name) json_set_number(event, name, (double)metrics->member);
  METRICS(X)
#undef X
}
