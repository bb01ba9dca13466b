// Starts and ends a session, and hands each command to its handler.
#include "session/session.h"

#include "base/host.h"
#include "base/memory.h"
#include "session/cache_manager.h"
#include "session/views.h"

static void note_origin(Session *session, const cJSON *request) {
  session->events.file = json_string(request, "file", NULL);
  session->events.line = json_int(request, "line", 0);
}

static void finish_events(Session *session) {
  events_flush(&session->events);
  session->events.file = NULL;
  session->events.line = 0;
}

bool session_new(Pool *pool, int id, const cJSON *request, Session **out, Error *error) {
  Conf conf;
  if (!conf_init(&conf, json_get(request, "conf"), error)) {
    conf_release(&conf);
    return false;
  }
  Arena *arena = arena_new();
  Session *session = *out = NEW(arena, Session);
  *session =
      (Session){.arena = arena,
                .id = id,
                .application_id = arena_printf(arena, "local-%lld", (long long)host_now_ms() + id),
                .cwd = arena_string(arena, json_string(request, "cwd", "/")),
                .conf = conf,
                .events = {.session = id,
                           .action = -1,
                           .warnings = true,
                           .listen = status_listen,
                           .listener = &session->status},
                .scheduler = {.pool = pool,
                              .store = store_new(arena, conf.pool_bytes),
                              .events = &session->events},
                .next_id = 1};
  status_init(&session->status);
  json_set_string(conf.values, "spark.app.id", session->application_id);
  LIST_PUSH(arena, session->frames, NULL);  // 0 is no handle

  note_origin(session, request);
  cJSON *event = events_add(&session->events, "session_start");
  json_set_string(event, "applicationId", session->application_id);
  json_set_string(event, "name", conf_get(&conf, "spark.app.name"));
  json_set_number(event, "parallelism", conf.settings.parallelism);
  json_set_number(event, "poolBytes", (double)conf.pool_bytes);
  finish_events(session);
  return true;
}

void session_free(Session *session) {
  cache_manager_clear(session, "stop");
  caches_release_all(&session->scheduler);
  views_clear(session);
  for (int handle = session->frames.count; handle-- > 0;) session_release_frame(session, handle);
  events_add(&session->events, "session_end");
  finish_events(session);
  status_release(&session->status);
  conf_release(&session->conf);
  arena_release(session->arena);
}

Context session_context(Session *session, Arena *arena) {
  return (Context){arena, arena_copy(arena, &session->conf.settings, sizeof(Settings)),
                   &session->next_id, (int64_t)(host_now_ms() * 1000)};
}

static bool dispatch(Command *command, Error *error) {
  static const CommandEntry *const tables[] = {frame_commands,   csv_commands,     cache_commands,
                                               catalog_commands, context_commands, sql_commands};
  const char *op = json_string(command->request, "op", "");
  for (int i = 0; i < COUNT_OF(tables); i++)
    for (const CommandEntry *entry = tables[i]; entry->op; entry++)
      if (strcmp(entry->op, op) == 0) return entry->run(command, error);
  return error_raise(error, ERR_PROTOCOL, "There is no command \"%s\".", op);
}

bool session_run(Session *session, const cJSON *request, Str payload, cJSON *reply,
                 Buffer *reply_payload, Error *error) {
  const cJSON *handle;
  cJSON_ArrayForEach(handle, json_get(request, "release"))
    session_release_frame(session, handle->valueint);
  note_origin(session, request);
  Command command = {.session = session,
                     .request = request,
                     .payload = payload,
                     .reply = reply,
                     .reply_payload = reply_payload,
                     .context = session_context(session, arena_new()),
                     .scheduler = &session->scheduler,
                     .cwd = session->cwd,
                     .file = session->events.file,
                     .line = session->events.line,
                     .scratch = arena_new()};
  command.catalog = views_catalog(&command);
  bool ok = dispatch(&command, error) && memory_check(error);
  finish_events(session);
  if (!ok && session->running) frame_drop_query(session->running);
  session->running = NULL;
  arena_release(command.scratch);
  arena_release(command.context.arena);
  return ok;
}
