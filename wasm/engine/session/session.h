// One Spark session: its settings, frames, views, caches and scheduler.
#pragma once

#include "scheduler/scheduler.h"
#include "session/command.h"
#include "session/conf.h"
#include "session/status.h"

typedef struct CacheEntry CacheEntry;
typedef struct View View;

struct Frame {
  Arena *arena;  // holds this and its plans; the frames built on it keep it too
  const char *file;
  int line;
  QueryPlans plans;  // the last two once it has planned
  Arena *query_arena;
  Query *query;
};

struct Session {
  Arena *arena;
  int id;
  const char *application_id, *cwd;
  Conf conf;
  EventLog events;
  Status status;
  Scheduler scheduler;
  int next_id, next_action, next_cache;

  LIST(Frame *) frames;  // by handle; NULL once released
  Frame *running;        // the frame whose own query the current command uses
  CacheEntry *caches;    // newest first
  View *views;
  ExprList udfs;
  int view_depth;
};

// Starts the session that a `start` command describes.
[[nodiscard]] bool session_new(Pool *pool, int id, const cJSON *request, Session **out,
                               Error *error);
void session_free(Session *session);
// Runs any other command but `stop`.
[[nodiscard]] bool session_run(Session *session, const cJSON *request, Str payload, cJSON *reply,
                               Buffer *reply_payload, Error *error);

// A context with the session's settings as they are now.
Context session_context(Session *session, Arena *arena);
// Substitutes caches, optimizes and plans `plans->analyzed`.
[[nodiscard]] bool session_plan(Session *session, const Context *context, QueryPlans *plans,
                                Error *error);

// NULL for a handle that is not in use.
Frame *session_frame(const Session *session, int handle);
void session_release_frame(Session *session, int handle);
// Forgets what the frame planned, and frees its shuffles.
void frame_drop_query(Frame *frame);
