// What a task reports: events, warnings and metrics.
#include "tasks/task.h"

#include "base/buffer.h"
#include "base/json.h"

cJSON *task_event(Task *task, const char *type) {
  if (!task->events) task->events = cJSON_CreateArray();
  cJSON *event = json_push_object(task->events);
  json_set_string(event, "type", type);
  return event;
}

void task_warn(Task *task, const char *format, ...) {
  Buffer text = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vprintf(&text, format, arguments);
  va_end(arguments);
  json_set_string(task_event(task, "warning"), "text", buffer_string(&text));
  buffer_release(&text);
}

void metrics_add(Metrics *total, const Metrics *part) {
#define X(member, name) total->member += part->member;
  METRICS(X)
#undef X
  total->cost += part->cost;
}
