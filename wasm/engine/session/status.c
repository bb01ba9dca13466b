// Folds events into Spark's JobData and StageData.
#include "session/status.h"

#include <stdio.h>
#include <time.h>

#include "base/host.h"

enum { RETAINED = 1000 };  // as spark.ui.retainedJobs and retainedStages

static const char *const stage_metrics[] = {
    "inputBytes",         "inputRecords",       "outputBytes",       "outputRecords",
    "shuffleReadBytes",   "shuffleReadRecords", "shuffleWriteBytes", "shuffleWriteRecords",
    "memoryBytesSpilled", "diskBytesSpilled",
};

void status_init(Status *status) {
  *status = (Status){cJSON_CreateArray(), cJSON_CreateArray(), 0, 0};
}

void status_release(Status *status) {
  cJSON_Delete(status->jobs);
  cJSON_Delete(status->stages);
}

static cJSON *add_newest(cJSON *list, int *count) {
  if (*count == RETAINED)
    cJSON_Delete(cJSON_DetachItemViaPointer(list, list->child->prev));
  else
    ++*count;
  cJSON *entry = cJSON_CreateObject();
  cJSON_InsertItemInArray(list, 0, entry);
  return entry;
}

static cJSON *find(cJSON *list, const char *key, int id) {
  cJSON *entry;
  cJSON_ArrayForEach(entry, list) {
    if (json_int(entry, key, -1) == id) return entry;
  }
  return NULL;
}

static void add_to(cJSON *entry, const char *key, double amount) {
  cJSON_ReplaceItemInObjectCaseSensitive(entry, key,
                                         json_new_number(json_number(entry, key, 0) + amount));
}

static void set_status(cJSON *entry, const char *status) {
  cJSON_ReplaceItemInObjectCaseSensitive(entry, "status", cJSON_CreateString(status));
}

static void set_time(cJSON *entry, const char *key) {
  int64_t now = (int64_t)host_now_ms();
  time_t seconds = (time_t)(now / 1000);
  struct tm parts;
  char text[40];
  size_t length = strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &parts));
  snprintf(text + length, sizeof text - length, ".%03dGMT", (int)(now % 1000));
  json_set_string(entry, key, text);
}

static void set_zeros(cJSON *entry, const char *const *keys, int count) {
  for (int i = 0; i < count; i++) json_set_number(entry, keys[i], 0);
}

// A stage is listed as skipped until it starts.
static void list_stage(Status *status, const cJSON *listed, const cJSON *job) {
  static const char *const counters[] = {"attemptId",      "numActiveTasks", "numCompleteTasks",
                                         "numFailedTasks", "numKilledTasks", "executorRunTime"};
  cJSON *stage = add_newest(status->stages, &status->stage_count);
  json_set_string(stage, "status", "SKIPPED");
  json_set_number(stage, "stageId", json_int(listed, "stage", 0));
  json_set_number(stage, "numTasks", json_int(listed, "tasks", 0));
  set_zeros(stage, counters, COUNT_OF(counters));
  set_zeros(stage, stage_metrics, COUNT_OF(stage_metrics));
  json_set_string(stage, "name", json_string(job, "name", ""));
  if (json_get(job, "description"))
    json_set_string(stage, "description", json_string(job, "description", ""));
}

static void start_job(Status *status, const cJSON *event) {
  static const char *const counters[] = {
      "numTasks",         "numActiveTasks", "numCompletedTasks", "numSkippedTasks",
      "numFailedTasks",   "numKilledTasks", "numActiveStages",   "numCompletedStages",
      "numSkippedStages", "numFailedStages"};
  cJSON *job = add_newest(status->jobs, &status->job_count);
  json_set_number(job, "jobId", json_int(event, "job", 0));
  json_set_string(job, "name", json_string(event, "name", ""));
  if (json_get(event, "description"))
    json_set_string(job, "description", json_string(event, "description", ""));
  if (json_get(event, "group")) json_set_string(job, "jobGroup", json_string(event, "group", ""));
  set_time(job, "submissionTime");
  cJSON *ids = cJSON_AddArrayToObject(job, "stageIds");
  json_set_string(job, "status", "RUNNING");
  set_zeros(job, counters, COUNT_OF(counters));
  const cJSON *stage;
  cJSON_ArrayForEach(stage, json_get(event, "stages")) {
    list_stage(status, stage, event);
    cJSON_AddItemToArray(ids, json_new_number(json_int(stage, "stage", 0)));
    add_to(job, "numTasks", json_int(stage, "tasks", 0));
    if (!json_bool(stage, "skipped", false)) continue;
    add_to(job, "numSkippedTasks", json_int(stage, "tasks", 0));
    add_to(job, "numSkippedStages", 1);
  }
}

static void end_stage(cJSON *job, cJSON *stage, const cJSON *event) {
  bool ok = json_bool(event, "ok", false);
  set_status(stage, ok ? "COMPLETE" : "FAILED");
  set_time(stage, "completionTime");
  add_to(stage, "numCompleteTasks", json_int(event, "completeTasks", 0));
  add_to(stage, "numFailedTasks", !ok);
  add_to(stage, "executorRunTime", json_number(event, "ms", 0));
  for (int i = 0; i < COUNT_OF(stage_metrics); i++)
    add_to(stage, stage_metrics[i], json_number(event, stage_metrics[i], 0));
  add_to(job, "numCompletedTasks", json_int(event, "completeTasks", 0));
  add_to(job, "numFailedTasks", !ok);
  add_to(job, ok ? "numCompletedStages" : "numFailedStages", 1);
}

void status_listen(void *state, const cJSON *event) {
  Status *status = state;
  const char *type = json_string(event, "type", "");
  cJSON *job = status->jobs->child;  // jobs run one at a time
  if (strcmp(type, "job_start") == 0) start_job(status, event);
  if (strcmp(type, "job_end") == 0) {
    set_status(job, json_bool(event, "ok", false) ? "SUCCEEDED" : "FAILED");
    set_time(job, "completionTime");
  }
  if (strncmp(type, "stage_", 6) != 0) return;
  cJSON *stage = find(status->stages, "stageId", json_int(event, "stage", -1));
  if (stage && strcmp(type, "stage_start") == 0) set_time(stage, "submissionTime");
  if (stage && strcmp(type, "stage_end") == 0) end_stage(job, stage, event);
}
