// The commands for views and registered functions.
#include "session/frame_commands.h"
#include "session/session_conditions.h"
#include "session/views.h"
#include "sql/sql.h"

static const char *with_database(const Command *command, const char *name) {
  return view_full_name(command->context.arena, name, json_bool(command->request, "global", false));
}

static bool table(Command *command, Error *error) {
  const char *name;
  TRY(command_view_name(command, "name", &name, error));
  return command_reply_frame(
      command, plan_new(command->context.arena, (Plan){PLAN_TABLE, .name = name}), error);
}

static bool create_view(Command *command, Error *error) {
  const char *name;
  Frame *frame;
  const char *written = json_string(command->request, "name", "");
  if (!sql_parse_view_name(command->context.arena, written, &name, error))
    return error_raise(error, ERR_VIEW_NAME, "Invalid view name: %s.", written);
  return command_subject(command, &frame, error) &&
         view_create(command, with_database(command, name), frame_plan(frame), false,
                     json_bool(command->request, "replace", false), error);
}

static bool drop_view(Command *command, Error *error) {
  const char *name;
  TRY(json_require_string(command->request, "name", &name, error));
  name = with_database(command, name);
  View *view = views_find(command->session, name);
  json_set_bool(command->reply, "dropped", view);
  if (!view) return true;
  // A view whose sources have gone cannot be analyzed, and so has no cache to find.
  bool uncached = view_uncache(command, name, "view", error);
  view_forget(command->session, view);
  return uncached || strcmp(error->condition.exception, "AnalysisException") == 0;
}

static bool list_views(Command *command, Error *error) {
  (void)error;
  cJSON *list = cJSON_AddArrayToObject(command->reply, "views");
  for (const View *view = command->session->views; view; view = view->next) {
    cJSON *entry = json_push_object(list);
    json_set_string(entry, "name", view_bare_name(view));
    json_set_bool(entry, "global", view_bare_name(view) != view->name);
  }
  return true;
}

static bool register_udf(Command *command, Error *error) {
  Session *session = command->session;
  const cJSON *request = command->request, *type = json_get(request, "type");
  Expr udf = {EXPR_UDF, .nullable = true,
              .udf = {json_int(request, "udf", 0), json_bool(request, "deterministic", true)}};
  TRY(json_require_string(request, "name", &udf.name, error));
  udf.name = arena_string(session->arena, udf.name);
  TRY(dataframe_type(session->arena, type, &udf.type, error));
  LIST_PUSH(session->arena, session->udfs, expr_new(session->arena, udf));
  return true;
}

const CommandEntry catalog_commands[] = {
    {"table", table},           {"create_view", create_view},   {"drop_view", drop_view},
    {"list_views", list_views}, {"register_udf", register_udf}, {NULL, NULL},
};
