// The commands that cache, release, refresh and checkpoint.
#include "base/text.h"
#include "session/cache_manager.h"
#include "session/session_conditions.h"
#include "session/views.h"

// Leaves `out` alone when the request states no level.
static bool requested_level(const Command *command, StorageLevel *out, Error *error) {
  const cJSON *level = json_get(command->request, "level");
  if (!level) return true;
  if (cJSON_GetArraySize(level) != 5)
    return error_raise(error, ERR_PROTOCOL, "A storage level has five parts.");
  bool *flags[] = {&out->disk, &out->memory, &out->off_heap, &out->deserialized};
  for (int i = 0; i < COUNT_OF(flags); i++) *flags[i] = cJSON_IsTrue(cJSON_GetArrayItem(level, i));
  out->replication = cJSON_GetArrayItem(level, 4)->valueint;
  if (out->replication < 1 || out->replication >= 40)
    return error_raise(error, ERR_ILLEGAL_ARGUMENT, "A storage level has from 1 to 39 replicas.");
  return true;
}

// Sets `out` to NULL when the request is not about a view.
static bool requested_view(Command *command, const char **out, Error *error) {
  *out = NULL;
  return !json_get(command->request, "view") || command_view_name(command, "view", out, error);
}

static bool requested_fingerprint(Command *command, Fingerprint *out, Error *error) {
  const Plan *plan = NULL;
  const char *view;
  TRY(requested_view(command, &view, error));
  if (view) {
    TRY(view_plan(command, view, &plan, error));
  } else {
    Frame *frame;
    TRY(command_subject(command, &frame, error));
    plan = frame_plan(frame);
  }
  *out = fingerprint_plan(plan);
  return true;
}

static bool persist(Command *command, Error *error) {
  StorageLevel level = conf_cache_level(&command->session->conf);
  TRY(requested_level(command, &level, error));
  const char *view;
  TRY(requested_view(command, &view, error));
  if (view) return view_cache(command, view, level, error);
  Frame *frame;
  return command_subject(command, &frame, error) &&
         cache_manager_add(command->session, frame->arena, frame_plan(frame), NULL, level, error);
}

static bool unpersist(Command *command, Error *error) {
  const char *view;
  TRY(requested_view(command, &view, error));
  if (view) return view_uncache(command, view, "unpersist", error);
  PlanMatch match = {0};
  return requested_fingerprint(command, &match.plan, error) &&
         cache_manager_remove(command->session, match, false, "unpersist", error);
}

static bool storage_level(Command *command, Error *error) {
  Fingerprint plan;
  TRY(requested_fingerprint(command, &plan, error));
  const Cache *cache = cache_manager_find(command->session, plan);
  StorageLevel level = cache ? cache->data.level : (StorageLevel){.replication = 1};
  cJSON *parts = cJSON_AddArrayToObject(command->reply, "level");
  bool flags[] = {level.disk, level.memory, level.off_heap, level.deserialized};
  for (int i = 0; i < COUNT_OF(flags); i++) cJSON_AddItemToArray(parts, cJSON_CreateBool(flags[i]));
  cJSON_AddItemToArray(parts, json_new_number(level.replication));
  json_set_bool(command->reply, "cached", cache);
  return true;
}

static bool clear_cache(Command *command, Error *error) {
  (void)error;
  cache_manager_clear(command->session, "clear");
  return true;
}

// The cache stays registered, and computes its rows again each time that it is read.
static bool unpersist_rdd(Command *command, Error *error) {
  int rdd = json_int(command->request, "rdd", -1);
  for (Cache *cache = command->scheduler->persistent; cache; cache = cache->next) {
    if (cache->source->blocks->rdd != rdd) continue;
    if (cache->checkpoint) return error_unsupported(error, "unpersisting a checkpoint");
    cache_drop_blocks(cache);
  }
  return true;
}

static bool refresh(Command *command, Error *error) {
  const char *view;
  TRY(requested_view(command, &view, error));
  if (view) return view_refresh(command, view, error);
  const char *path;
  return json_require_string(command->request, "path", &path, error) &&
         command_refresh_path(command, path_absolute(command->scratch, command->cwd, path), error);
}

// A reliable one goes to the disk tier, and like a file is no part of the storage that Spark lists.
static bool checkpoint(Command *command, Error *error) {
  Session *session = command->session;
  Arena *arena = command->context.arena;
  Frame *frame;
  TRY(command_subject(command, &frame, error));
  Cache model = {.id = session->next_cache++, .checkpoint = true, .analyzed = frame_plan(frame)},
        *cache;
  model.reliable = json_bool(command->request, "reliable", false);
  model.data.level = model.reliable ? (StorageLevel){.replication = 1} : LEVEL_DEFAULT;
  TRY(requested_level(command, &model.data.level, error));
  model.data.level.disk = true;  // its lineage is cut, so it must never be lost
  TRY(cache_manager_plan(session, frame->arena, model, &cache, error));
  arena_keep(arena, cache->arena);
  arena_release(cache->arena);
  cache_manager_announce(session, cache);

  command->planned = frame_plan(frame);
  action_begin(command, model.reliable ? "checkpoint" : "localCheckpoint");
  bool eager = json_bool(command->request, "eager", true);
  TRY(action_end(command, cache->query,
                 eager ? cache_build(cache, error) : cache_prepare(cache, error)));
  Plan scan = {PLAN_RDD, .resolved = true, .output = frame_plan(frame)->output,
               .cached = &cache->data};
  return command_reply_frame(command, plan_new(arena, scan), error);
}

const CommandEntry cache_commands[] = {
    {"persist", persist},
    {"unpersist", unpersist},
    {"storage_level", storage_level},
    {"clear_cache", clear_cache},
    {"refresh", refresh},
    {"checkpoint", checkpoint},
    {"unpersist_rdd", unpersist_rdd},
    {NULL, NULL},
};
