// What a command's handler works with. The *_commands.c files each export a table of handlers.
#pragma once

#include "analyzer/analyzer.h"
#include "base/json.h"
#include "physical/explain.h"
#include "scheduler/query.h"

typedef struct Session Session;
typedef struct Frame Frame;

typedef struct {
  Session *session;
  const cJSON *request;  // gone when the command ends: copy any text that a plan keeps
  Str payload;
  cJSON *reply;
  Buffer *reply_payload;

  Context context;  // its arena ends with the command, unless a frame made here keeps it
  Catalog catalog;
  Scheduler *scheduler;
  const char *cwd;
  const char *file;
  int line;

  // The session's own.
  Arena *scratch;       // ends with the command, whatever keeps the context's arena
  const Plan *planned;  // the analyzed plan behind the latest query
  double action_started_ms;
} Command;

typedef struct {
  const char *op;
  bool (*run)(Command *command, Error *error);
} CommandEntry;

// Each ends with an entry whose `op` is NULL.
extern const CommandEntry frame_commands[], csv_commands[], cache_commands[], catalog_commands[],
    context_commands[], sql_commands[];

// Looks up a handle. The frame's plans stay alive as long as the command's arena.
[[nodiscard]] bool command_frame(Command *command, int handle, Frame **out, Error *error);
// The same, for the request's `frame`.
[[nodiscard]] bool command_subject(Command *command, Frame **out, Error *error);
const Plan *frame_plan(const Frame *frame);  // analyzed

// Analyzes a plan built in the command's arena, and replies with its new handle and schema.
[[nodiscard]] bool command_reply_frame(Command *command, const Plan *parsed, Error *error);

// A frame plans once: its first use fixes the caches that it reads, and it keeps its shuffles.
[[nodiscard]] bool frame_query(Command *command, Frame *frame, Query **out, Error *error);
[[nodiscard]] bool frame_plans(Command *command, Frame *frame, QueryPlans *out, Error *error);
// The optimized plan of a frame that has been planned. Spark remembers a size once it is asked for,
// so from now on the plan's estimates stay as they are, even when a cache fills.
const Plan *frame_estimated_plan(Frame *frame);
// Analyzes, substitutes caches, optimizes and plans afresh, as count() and show() do.
[[nodiscard]] bool command_query(Command *command, const Plan *parsed, Query **out, Error *error);
// The same for rows that a write will take, where a limit at the root is one inside the plan.
[[nodiscard]] bool command_write_query(Command *command, const Plan *parsed, Query **out,
                                       Error *error);

// Jobs run between these two. `name` is what Spark calls the action, such as "collect". `query` may
// be NULL for jobs without a plan. The end returns `ok`.
void action_begin(Command *command, const char *name);
bool action_end(Command *command, const Query *query, bool ok);
// query_collect as one action. The rows last until the command ends.
[[nodiscard]] bool action_collect(Command *command, const char *name, Query *query, Table *out,
                                  Error *error);

// Reloads the caches that read anything under this absolute path, as Spark does after a write.
[[nodiscard]] bool command_refresh_path(Command *command, const char *path, Error *error);
