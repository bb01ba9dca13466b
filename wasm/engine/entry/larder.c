// The engine: its pool, its sessions, and the JSON edge of every command.
#include "entry/larder.h"

#include "base/memory.h"
#include "session/session.h"
#include "session/session_conditions.h"

struct Engine {
  Arena *arena;
  Pool *pool;
  LIST(Session *) sessions;  // by id; NULL once stopped

  Arena *reply_arena;
  LarderReply reply;
};

Engine *larder_open(int threads, double memory_limit) {
  json_use_engine_heap();
  memory_set_limit(memory_limit < (double)(SIZE_MAX - 4096) ? (size_t)memory_limit : SIZE_MAX);
  Arena *arena = arena_new();
  Engine *engine = NEW(arena, Engine);
  *engine = (Engine){.arena = arena, .pool = pool_new(threads)};
  LIST_PUSH(arena, engine->sessions, NULL);  // 0 is no session
  return engine;
}

void larder_close(Engine *engine) {
  LIST_EACH(session, engine->sessions) {
    if (session) session_free(session);
  }
  pool_free(engine->pool);
  arena_release(engine->reply_arena);
  arena_release(engine->arena);
}

static bool start_session(Engine *engine, const cJSON *request, cJSON *reply, Error *error) {
  Session *session;
  TRY(session_new(engine->pool, engine->sessions.count, request, &session, error));
  LIST_PUSH(engine->arena, engine->sessions, session);
  json_set_number(reply, "session", session->id);
  json_set_string(reply, "applicationId", session->application_id);
  json_set_number(reply, "parallelism", session->conf.settings.parallelism);
  return true;
}

static bool run(Engine *engine, const cJSON *request, Str payload, cJSON *reply,
                Buffer *reply_payload, Error *error) {
  const char *op = json_string(request, "op", "");
  if (strcmp(op, "start") == 0) return start_session(engine, request, reply, error);
  if (strcmp(op, "memory") == 0) {
    json_set_number(reply, "live", (double)memory_live());
    json_set_number(reply, "peak", (double)memory_peak());
    json_set_number(reply, "heap", memory_heap_bytes());
    if (json_bool(request, "resetPeak", false)) memory_reset_peak();
    return true;
  }
  int id = json_int(request, "session", 0);
  Session *session = id > 0 && id < engine->sessions.count ? engine->sessions.items[id] : NULL;
  if (strcmp(op, "stop") == 0) {
    if (session) {
      session->events.file = json_string(request, "file", NULL);
      session->events.line = json_int(request, "line", 0);
      session_free(session);
      engine->sessions.items[id] = NULL;
    }
    return true;
  }
  if (!session)
    return error_raise(error, ERR_SESSION_STOPPED,
                       "Cannot call methods on a stopped SparkContext.");
  return session_run(session, request, payload, reply, reply_payload, error);
}

static cJSON *error_reply(const Error *error) {
  cJSON *reply = cJSON_CreateObject(), *details = cJSON_AddObjectToObject(reply, "error");
  json_set_string(details, "exception", error->condition.exception);
  json_set_string(details, "condition", error->condition.name);
  json_set_string(details, "sqlState", error->condition.sql_state);
  json_set_string(details, "message", error->message);
  return reply;
}

const LarderReply *larder_command(Engine *engine, const char *json, size_t json_length,
                                  const void *payload, size_t payload_length) {
  memory_clear_exhausted();
  arena_release(engine->reply_arena);
  Arena *arena = engine->reply_arena = arena_new(), *request_arena = arena_new();
  cJSON *reply = cJSON_CreateObject();
  Buffer *reply_payload = buffer_new(arena);
  const cJSON *request;
  Error error;
  if (!json_parse(request_arena, json, json_length, &request, &error) ||
      !run(engine, request, (Str){payload, (uint32_t)payload_length}, reply, reply_payload,
           &error)) {
    cJSON_Delete(reply);
    reply = error_reply(&error);
    buffer_release(reply_payload);
  }
  arena_release(request_arena);
  const char *text = json_finish(arena, reply);
  engine->reply = (LarderReply){text, strlen(text), reply_payload->data, reply_payload->length};
  return &engine->reply;
}
