// The commands for settings and for watching the application.
#include "session/session.h"
#include "session/session_conditions.h"

static bool get_conf(Command *command, Error *error) {
  const char *key;
  TRY(json_require_string(command->request, "key", &key, error));
  const Conf *conf = &command->session->conf;
  bool optional = json_bool(command->request, "optional", false);
  const char *value = optional ? json_string(conf->values, key, NULL) : conf_get(conf, key);
  json_set_string(command->reply, "value", value);
  if (value || optional || conf_knows(key)) return true;
  if (strncmp(key, "spark.sql.", 10) == 0) return error_unsupported(error, "the setting %s", key);
  return error_raise(error, ERR_CONF_NOT_FOUND,
                     "The SQL config \"%s\" cannot be found. Please verify that the config exists.",
                     key);
}

static bool set_conf(Command *command, Error *error) {
  const char *key;
  return json_require_string(command->request, "key", &key, error) &&
         conf_set(&command->session->conf, key, json_string(command->request, "value", NULL),
                  error);
}

static bool all_conf(Command *command, Error *error) {
  (void)error;
  cJSON_AddItemToObject(command->reply, "values",
                        cJSON_Duplicate(command->session->conf.values, true));
  return true;
}

static bool log_level(Command *command, Error *error) {
  static const char *const levels[] = {"ALL",  "TRACE", "DEBUG", "INFO",
                                       "WARN", "ERROR", "FATAL", "OFF"};
  enum { LAST_WITH_WARNINGS = 4 };
  const char *level = json_string(command->request, "level", "");
  for (int i = 0; i < COUNT_OF(levels); i++) {
    if (!name_equal(level, levels[i])) continue;
    command->session->events.warnings = i <= LAST_WITH_WARNINGS;
    return true;
  }
  return error_raise(error, ERR_ILLEGAL_ARGUMENT, "%s is not a log level; try WARN, ERROR or OFF.",
                     level);
}

static void update_label(Command *command, const char *key, const char **label) {
  if (cJSON_HasObjectItem(command->request, key))
    *label = arena_string(command->session->arena, json_string(command->request, key, NULL));
}

static bool job_group(Command *command, Error *error) {
  (void)error;
  update_label(command, "group", &command->scheduler->group);
  update_label(command, "description", &command->scheduler->description);
  return true;
}

static bool rest(Command *command, Error *error) {
  const Session *session = command->session;
  Application application = {&session->status, command->scheduler->store, session->application_id,
                             conf_get(&session->conf, "spark.app.name")};
  const char *path;
  cJSON *body;
  TRY(json_require_string(command->request, "path", &path, error));
  TRY(rest_get(command->scratch, &application, path, &body, error));
  json_set_number(command->reply, "status", body ? 200 : 404);
  json_set_string(command->reply, "body", body ? json_finish(command->scratch, body) : "not found");
  return true;
}

static bool storage_info(Command *command, Error *error) {
  (void)error;
  const BlockStore *store = command->scheduler->store;
  cJSON_AddItemToObject(command->reply, "rdds", rest_storage(command->scratch, store));
  cJSON *ids = cJSON_AddArrayToObject(command->reply, "persistent");
  for (const BlockSet *set = store_sets(store); set; set = set->next)
    if (!set->unlisted) cJSON_AddItemToArray(ids, json_new_number(set->rdd));
  json_set_bool(command->reply, "marked", command->session->caches);
  return true;
}

const CommandEntry context_commands[] = {
    {"conf_get", get_conf}, {"conf_set", set_conf},         {"conf_unset", set_conf},
    {"conf_all", all_conf}, {"log_level", log_level},       {"job_group", job_group},
    {"rest", rest},         {"storage_info", storage_info}, {NULL, NULL},
};
