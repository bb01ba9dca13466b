// A session's event stream (docs/protocol.md), gathered into batches for the host. Driver only.
#pragma once

#include "base/json.h"
#include "tasks/task.h"

typedef struct {
  int session;
  const char *file;  // of the running command
  int line;
  int action;     // the running one, or -1
  bool warnings;  // false at log levels that hide them
  void (*listen)(void *state, const cJSON *event);
  void *listener;

  cJSON *pending;
  double flushed_ms;
} EventLog;

// Starts an event, for the caller to add fields to before the next flush.
cJSON *events_add(EventLog *log, const char *type);
__attribute__((format(printf, 2, 3))) void events_warn(EventLog *log, const char *format, ...);
// Takes over an array of events; it may be NULL.
void events_adopt(EventLog *log, cJSON *events);
void events_flush(EventLog *log);
// Flushes unless that was done a moment ago, so that progress shows without flooding the page.
void events_flush_if_due(EventLog *log);

void event_set_metrics(cJSON *event, const Metrics *metrics);
