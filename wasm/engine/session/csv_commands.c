// The commands that read and write CSV files.
#include "session/csv_commands.h"

#include "base/host.h"
#include "csv/conditions.h"
#include "csv/folder_columns.h"
#include "csv/infer.h"
#include "csv/part_files.h"
#include "csv/paths.h"
#include "dataframe/dataframe.h"
#include "sql/sql.h"

static bool run_inference(Command *command, const CsvRelation *relation, const Type **out,
                          Error *error) {
  const Context *context = &command->context;
  FilePartitionList partitions =
      relation->options->multi_line
          ? csv_relation_combine(context->arena, relation, context->settings)
          : csv_relation_split(context->arena, relation, NULL, context->settings);
  TRY(csv_check_partitions(partitions, error));
  Inference *inference = inference_new(context->arena, relation, partitions);
  if (partitions.count) {
    action_begin(command, "csv");
    bool ok = scheduler_run_tasks(command->scheduler, 1, inference_read_names, inference, error);
    if (ok && relation->options->infer_schema && inference_schema(inference)->field_count) {
      ok = scheduler_run_tasks(command->scheduler, partitions.count, inference_read_types,
                               inference, error);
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
    return error_unsupported(
        error, "a column, %s, that is both in the files and in their folder names", name);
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

bool csv_plan(Command *command, CsvRead read, const Plan **out, Error *error) {
  Arena *arena = command->context.arena;
  bool is_text = read.is_text;
  const CsvOptions *options;
  const Type *schema = read.schema;
  CsvRelation *relation;
  TRY(csv_options_parse(arena, read.options, is_text ? CSV_READ_TEXT : CSV_READ, &options, error));
  if (schema && (is_text || schema->id != TYPE_STRUCT)) {
    return error_unsupported(error, "reading %s with the schema %s", is_text ? "text" : "CSV",
                             type_name(arena, schema));
  }
  if (is_text) schema = type_struct(arena, &(Field){"value", type_of(TYPE_STRING), true}, 1);
  TRY(csv_relation_list(arena, command->cwd, read.paths, options, schema, &relation, error));
  if (!schema) TRY(infer_schema(command, relation, &schema, error));
  TRY(csv_relation_set_schema(arena, relation, schema, error));

  Plan model = {.kind = PLAN_CSV, .resolved = true, .csv = relation};
  for (int i = 0; i < relation->schema->field_count; i++) {
    const Field *field = &relation->schema->fields[i];
    LIST_PUSH(arena, model.output, expr_column(&command->context, field->name, field->type, true));
  }
  *out = plan_new(arena, model);
  return true;
}

static bool read_csv(Command *command, Error *error) {
  const cJSON *request = command->request, *stated = json_get(request, "schema");
  CsvRead read = {request_names(command, "paths"), json_get(request, "options"),
                  .is_text = strcmp(json_string(request, "format", "csv"), "text") == 0};
  const Plan *plan;
  Arena *arena = command->context.arena;
  const char *columns = json_string(stated, "ddl", NULL);
  if (columns) {
    TRY(sql_parse_columns(arena, arena_string(arena, columns), &read.schema, error));
  } else if (stated) {
    TRY(dataframe_type(arena, stated, &read.schema, error));
  }
  return csv_plan(command, read, &plan, error) && command_reply_frame(command, plan, error);
}

typedef enum { SAVE_APPEND, SAVE_OVERWRITE, SAVE_IGNORE, SAVE_FAIL } SaveMode;

static bool parse_save_mode(const char *text, SaveMode *out, Error *error) {
  static const char *const NAMES[] = {"append", "overwrite",     "ignore",
                                      "error",  "errorifexists", "default"};
  for (int i = 0; i < COUNT_OF(NAMES); i++) {
    *out = (SaveMode)MIN(i, SAVE_FAIL);
    if (name_equal(text, NAMES[i])) return true;
  }
  return error_raise(
      error, ERR_SAVE_MODE,
      "The specified save mode \"%s\" is invalid. Valid save modes include "
      "\"append\", \"overwrite\", \"ignore\", \"error\", \"errorifexists\", and \"default\".",
      text);
}

// Moves the partition columns to the end and sorts each partition by them.
static bool arrange_rows(Command *command, WriteTarget *target, const Plan **plan, Error *error) {
  Arena *arena = command->context.arena;
  ExprList all = (*plan)->output, in_files = {0}, in_folders = {0}, order = {0};
  const Type *schema = exprs_schema(arena, all);
  NameList names = request_names(command, "partitionBy");
  LIST_EACH(name, names) {
    int index = schema_find(schema, name);
    if (index < 0) {
      return error_raise(error, ERR_NO_PARTITION_COLUMN,
                         "Partition column `%s` not found in schema %s.", name,
                         type_name(arena, schema));
    }
    if (exprs_find_id(in_folders, all.items[index]->id) >= 0)
      return csv_fail_repeated_column(name, error);
    LIST_PUSH(arena, in_folders, all.items[index]);
    LIST_PUSH(arena, order, expr_order(arena, all.items[index], false, true));
  }
  LIST_EACH(column, all) {
    if (exprs_find_id(in_folders, column->id) < 0) LIST_PUSH(arena, in_files, column);
  }
  if (all.count == 0) {
    return error_raise(
        error, ERR_EMPTY_SCHEMA,
        "The CSV datasource does not support writing empty or nested empty "
        "schemas. Please make sure the data schema has at least one or more column(s).");
  }
  if (in_files.count == 0)
    return error_raise(error, ERR_ALL_PARTITION_COLUMNS,
                       "Cannot use all columns for partition columns.");
  target->file_columns = exprs_schema(arena, in_files);
  target->folder_columns = exprs_schema(arena, in_folders);
  if (in_folders.count) {
    *plan =
        plan_new(arena, (Plan){.kind = PLAN_SORT, .children = PLANS(arena, *plan), .order = order});
    *plan = plan_new(arena, (Plan){.kind = PLAN_PROJECT,
                                   .children = PLANS(arena, *plan),
                                   .exprs = exprs_concat(arena, in_files, in_folders)});
  }
  return csv_check_types(arena, schema, error);
}

// Spark would delete the files before reading them, and fail. Larder fails first.
static bool check_not_read(const Physical *node, const char *folder, Error *error) {
  LIST_EACH(child, node->children) TRY(check_not_read(child, folder, error));
  if (node->kind != PHYSICAL_CSV_SCAN) return true;
  LIST_EACH(file, node->csv.relation->files) {
    if (!path_is_within(file.path, folder)) continue;
    return error_unsupported(
        error,
        "overwriting %s with a query that reads it. Spark would delete the files "
        "and then fail to read them. Write to another path",
        folder);
  }
  return true;
}

static bool write_partition(void *target, int partition, Cursor *rows, Error *error) {
  PartWriter *writer = part_writer_new(target, rows->task, partition);
  for (Batch batch;;) {
    TRY(cursor_next(rows, BATCH_ROWS, &batch, error));
    if (batch.rows == 0) return part_writer_finish(writer, error);
    TRY(part_writer_add(writer, &batch, error));
  }
}

static bool write_no_rows(void *target, Task *task, Error *error) {
  return part_writer_finish(part_writer_new(target, task, 0), error);
}

static bool run_write(Command *command, Query *query, WriteTarget *target, bool overwrite,
                      Error *error) {
  Arena *arena = command->context.arena;
  TRY(write_target_prepare(arena, target, error));
  action_begin(command, "csv");
  int partitions;
  bool ok = query_prepare(query, &partitions, error) &&
            (partitions ? query_for_each(query, write_partition, target, error)
                        : scheduler_run_tasks(command->scheduler, 1, write_no_rows, target, error));
  if (!ok) write_target_abandon(arena, target);
  return action_end(command, query, ok) && write_target_commit(arena, target, overwrite, error) &&
         command_refresh_path(command, target->folder, error);
}

static bool write_csv(Command *command, Error *error) {
  Arena *arena = command->context.arena;
  WriteTarget target = {0};
  Frame *frame;
  const char *path;
  SaveMode mode;
  TRY(command_subject(command, &frame, error) &&
      json_require_string(command->request, "path", &path, error));
  TRY(parse_save_mode(json_string(command->request, "mode", "error"), &mode, error));
  TRY(path_resolve(arena, command->cwd, path, &target.folder, error));
  TRY(csv_options_parse(arena, json_get(command->request, "options"), CSV_WRITE, &target.options,
                        error));
  const Plan *plan = frame_plan(frame);
  TRY(arrange_rows(command, &target, &plan, error));

  HostStat stat;
  HostEntry existing = host_file_stat(target.folder, &stat);
  if (existing != HOST_MISSING && mode == SAVE_IGNORE) return true;
  if (existing != HOST_MISSING && mode == SAVE_FAIL) {
    return error_raise(
        error, ERR_PATH_EXISTS,
        "Path file:%s already exists. Set mode as \"overwrite\" to overwrite the existing path.",
        target.folder);
  }
  Query *query;
  TRY(command_write_query(command, plan, &query, error));
  if (mode == SAVE_OVERWRITE) {
    if (path_is_within(command->cwd, target.folder))
      return error_unsupported(error, "overwriting the working folder");
    TRY(check_not_read(query_plan(query), target.folder, error));
    if (existing == HOST_FILE) host_file_remove(target.folder);
  }
  return run_write(command, query, &target, mode == SAVE_OVERWRITE, error);
}

const CommandEntry csv_commands[] = {
    {"read_csv", read_csv}, {"write_csv", write_csv}, {NULL, NULL}};
