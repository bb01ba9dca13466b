// The commands that build frames and run actions on them. See docs/plan-json.md.
#include "session/frame_commands.h"

#include "column/type_json.h"
#include "column/wire.h"
#include "csv/source.h"
#include "dataframe/show.h"
#include "optimizer/optimizer.h"
#include "plan/fingerprint.h"
#include "session/partition_commands.h"
#include "sql/conditions.h"

static bool find_frame(void *command, int handle, const Plan **out, Error *error) {
  Frame *frame;
  TRY(command_frame(command, handle, &frame, error));
  *out = frame_plan(frame);
  return true;
}

FrameScope command_scope(Command *command) {
  return (FrameScope){&command->context, &command->catalog, find_frame, command};
}

static bool subject_plan(Command *command, const Plan **out, Error *error) {
  return find_frame(command, json_int(command->request, "frame", -1), out, error);
}

static bool make_frame(Command *command, Error *error) {
  FrameScope scope = command_scope(command);
  const Plan *plan;
  TRY(dataframe_step(&scope, command->request, command->payload, &plan, error));
  return command_reply_frame(command, plan, error);
}

static bool resolve(Command *command, Error *error) {
  FrameScope scope = command_scope(command);
  const Plan *plan;
  const char *text;
  ExprList found;
  TRY(subject_plan(command, &plan, error));
  TRY(json_require_string(command->request, "text", &text, error));
  return dataframe_column(&scope, plan, text, &found, error);
}

static bool parse_type(Command *command, Error *error) {
  const Type *type;
  if (!dataframe_type(command->context.arena, json_get(command->request, "type"), &type, error))
    return error_is(error, ERR_VARCHAR) && error_unsupported(error, "CHAR and VARCHAR; use STRING");
  cJSON_AddItemToObject(command->reply, "type", type_to_json(type));
  return true;
}

static bool same_result(Command *command, Error *error) {
  const Plan *plan, *other;
  TRY(subject_plan(command, &plan, error));
  TRY(find_frame(command, json_int(command->request, "other", -1), &other, error));
  bool same = fingerprint_equal(fingerprint_plan(plan), fingerprint_plan(other));
  json_set_bool(command->reply, "same", same);
  return true;
}

static bool identify(Command *command, Error *error) {
  const Plan *plan;
  TRY(subject_plan(command, &plan, error));
  json_set_number(command->reply, "hash", (int32_t)fingerprint_plan(plan).low);
  json_set_bool(command->reply, "local", plan->kind == PLAN_LOCAL);
  return true;
}

static bool subject_plans(Command *command, bool estimated, QueryPlans *out, Error *error) {
  Frame *frame;
  TRY(command_subject(command, &frame, error) && frame_plans(command, frame, out, error));
  if (estimated) out->optimized = frame_estimated_plan(frame);
  return true;
}

static bool estimate(Command *command, Error *error) {
  QueryPlans plans;
  TRY(subject_plans(command, true, &plans, error));
  double bytes = plan_statistics(plans.optimized).bytes;
  json_set_string(command->reply, "bytes", arena_printf(command->scratch, "%.0f", bytes));
  return true;
}

static const Plan *list_files(const Plan *plan, void *state) {
  Command *command = state;
  if (plan->kind != PLAN_CSV) return plan;
  cJSON *files = cJSON_GetObjectItem(command->reply, "files");
  LIST_EACH(file, plan->csv->files) {
    cJSON_AddItemToArray(files, cJSON_CreateString(csv_file_address(command->scratch, file.path)));
  }
  return plan;
}

static bool input_files(Command *command, Error *error) {
  QueryPlans plans;
  TRY(subject_plans(command, false, &plans, error));
  cJSON_AddArrayToObject(command->reply, "files");
  plan_rewrite_up(command->scratch, plans.optimized, list_files, command);
  return true;
}

static bool explain_frame(Command *command, Error *error) {
  QueryPlans plans;
  const char *mode = json_string(command->request, "mode", "simple");
  TRY(subject_plans(command, name_equal(mode, "cost"), &plans, error));
  return explain(&command->context, &plans, mode, command->reply_payload, error);
}

static bool run_afresh(Command *command, const char *name, const Plan *plan, Table *out,
                       Error *error) {
  Query *query;
  return command_query(command, plan, &query, error) &&
         action_collect(command, name, query, out, error);
}

static bool reply_rows(Command *command, const Table *table, Error *error) {
  LIST_EACH(batch, table->batches) TRY(wire_write_batch(command->reply_payload, &batch, error));
  return true;
}

static bool collect(Command *command, Error *error) {
  Frame *frame;
  Query *query;
  Table table;
  TRY(command_subject(command, &frame, error) && frame_query(command, frame, &query, error));
  TRY(action_collect(command, "collect", query, &table, error));
  return reply_rows(command, &table, error);
}

static bool take(Command *command, Error *error) {
  const Plan *plan;
  Table table;
  TRY(subject_plan(command, &plan, error));
  plan = dataframe_limit(command->context.arena, plan, json_int(command->request, "count", 0));
  return run_afresh(command, "take", plan, &table, error) && reply_rows(command, &table, error);
}

static bool tail(Command *command, Error *error) {
  Arena *arena = command->context.arena;
  const Plan *plan;
  Table table;
  TRY(subject_plan(command, &plan, error));
  plan = plan_new(arena, (Plan){PLAN_TAIL, .children = PLANS(arena, plan),
                                .count = json_int(command->request, "count", 0)});
  return run_afresh(command, "tail", plan, &table, error) && reply_rows(command, &table, error);
}

static bool count(Command *command, Error *error) {
  const Plan *plan;
  Table table;
  TRY(subject_plan(command, &plan, error));
  TRY(run_afresh(command, "count", dataframe_count(command->context.arena, plan), &table, error));
  json_set_number(command->reply, "count", (double)vector_get(table.batches.items->columns, 0).i);
  return true;
}

static bool is_empty(Command *command, Error *error) {
  Arena *arena = command->context.arena;
  const Plan *plan;
  Query *query;
  Table table;
  TRY(subject_plan(command, &plan, error));
  plan = dataframe_limit(arena, dataframe_select(arena, plan, (ExprList){0}), 1);
  TRY(command_query(command, plan, &query, error));
  action_begin(command, "isEmpty");
  TRY(action_end(command, query, query_take(query, command->scratch, 1, &table, error)));
  json_set_bool(command->reply, "empty", table.rows == 0);
  return true;
}

static bool show(Command *command, Error *error) {
  Arena *arena = command->context.arena;
  ShowOptions options = {
      .rows = MIN(MAX(json_int(command->request, "count", 0), 0), INT32_MAX - 16),
      .truncate = json_int(command->request, "truncate", 0),
      .vertical = json_bool(command->request, "vertical", false),
  };
  const Plan *plan;
  Table table;
  TRY(subject_plan(command, &plan, error));
  // Spark selects each column as text, so its query matches no cached limit of the frame. One
  // spare column has the same effect.
  ExprList exprs = exprs_concat(arena, plan->output, EXPRS(arena, expr_int(arena, 0)));
  const Plan *query = dataframe_select(arena, plan, exprs);
  TRY(run_afresh(command, "showString", dataframe_limit(arena, query, options.rows + 1), &table,
                 error));
  const Type *schema = exprs_schema(arena, plan->output);
  return show_table(arena, schema, &table, options, command->reply_payload, error);
}

const CommandEntry frame_commands[] = {
    {"frame", make_frame},
    {"resolve", resolve},
    {"parse_type", parse_type},
    {"same_result", same_result},
    {"identify", identify},
    {"estimate", estimate},
    {"input_files", input_files},
    {"explain", explain_frame},
    {"collect", collect},
    {"take", take},
    {"tail", tail},
    {"count", count},
    {"is_empty", is_empty},
    {"show", show},
    {"partitions", command_partitions},
    {"partition_rows", command_partition_rows},
    {"rdd_count", command_rdd_count},
    {"foreach", command_foreach},
    {"discard", command_discard},
    {0},
};
