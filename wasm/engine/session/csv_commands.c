// The commands that read and write CSV files.
#include "csv/conditions.h"
#include "csv/folder_columns.h"
#include "csv/infer.h"
#include "dataframe/dataframe.h"
#include "session/command.h"

static bool run_inference(Command *command, const CsvRelation *relation, const Type **out,
                          Error *error) {
  const Context *context = &command->context;
  FilePartitionList partitions = csv_relation_split(context->arena, relation, NULL, context->settings);
  Inference *inference = inference_new(context->arena, relation, partitions);
  if (partitions.count) {
    action_begin(command, "csv");
    bool ok = scheduler_run_tasks(command->scheduler, 1, inference_read_names, inference, error);
    if (ok && relation->options->infer_schema && inference_schema(inference)->field_count) {
      ok = scheduler_run_tasks(command->scheduler, partitions.count, inference_read_types, inference, error);
    }
    TRY(action_end(command, NULL, ok));
  }
  *out = inference_schema(inference);
  return true;
}

static bool infer_schema(Command *command, const CsvRelation *relation, const Type **out,
                         Error *error) {
  if (relation->files.count == 0) {
    return error_raise(error, ERR_NO_SCHEMA,
                       "Unable to infer schema for CSV. It must be specified manually.");
  }
  TRY(run_inference(command, relation, out, error));
  for (int i = 0; i < (*out)->field_count; i++) {
    const char *name = (*out)->fields[i].name;
    if (schema_find(relation->schema, name) < 0) continue;
    return error_unsupported(error, "a column, %s, that is both in the files and in their folder names", name);
  }
  return true;
}

static NameList request_names(const Command *command, const char *key) {
  NameList names = {0};
  const cJSON *item;
  cJSON_ArrayForEach(item, json_get(command->request, key)) {
    if (cJSON_IsString(item)) LIST_PUSH(command->context.arena, names, item->valuestring);
  }
  return names;
}

static bool read_csv(Command *command, Error *error) {
  Arena *arena = command->context.arena;
  const cJSON *request = command->request, *stated = json_get(request, "schema");
  bool is_text = strcmp(json_string(request, "format", "csv"), "text") == 0;
  const CsvOptions *options;
  const Type *schema = NULL;
  CsvRelation *relation;
  TRY(csv_options_parse(arena, json_get(request, "options"), is_text ? CSV_READ_TEXT : CSV_READ, &options, error));
  if (stated) TRY(dataframe_type(arena, stated, &schema, error));
  if (schema && (is_text || schema->id != TYPE_STRUCT)) {
    return error_unsupported(error, "reading %s with the schema %s", is_text ? "text" : "CSV", type_name(arena, schema));
  }
  if (is_text) schema = type_struct(arena, &(Field){"value", type_of(TYPE_STRING), true}, 1);
  TRY(csv_relation_list(arena, command->cwd, request_names(command, "paths"), options, schema, &relation, error));
  if (!schema) TRY(infer_schema(command, relation, &schema, error));
  TRY(csv_relation_set_schema(arena, relation, schema, error));

  Plan model = {.kind = PLAN_CSV, .resolved = true, .csv = relation};
  for (int i = 0; i < relation->schema->field_count; i++) {
    const Field *field = &relation->schema->fields[i];
    LIST_PUSH(arena, model.output, expr_column(&command->context, field->name, field->type, true));
  }
  return command_reply_frame(command, plan_new(arena, model), error);
}

const CommandEntry csv_commands[] = {{"read_csv", read_csv}, {NULL, NULL}};
