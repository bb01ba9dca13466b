// Runs SQL statements. A query becomes a frame; any other statement acts at once, and its frame
// holds what it has to say.
#include "base/text.h"
#include "session/cache_manager.h"
#include "session/csv_commands.h"
#include "session/frame_commands.h"
#include "session/session_conditions.h"
#include "session/views.h"
#include "sql/sql.h"

// The rows that a statement answers with: texts and flags.
typedef struct {
  Command *command;
  ExprList columns;
  LIST(Value) cells;
} Answer;

static void add_column(Answer *answer, const char *name, TypeId type, bool nullable) {
  const Context *context = &answer->command->context;
  LIST_PUSH(context->arena, answer->columns, expr_column(context, name, type_of(type), nullable));
}

static void add_text(Answer *answer, const char *text) {
  Arena *arena = answer->command->context.arena;
  LIST_PUSH(arena, answer->cells,
            text ? (Value){.s = str_of(arena_string(arena, text))} : VALUE_NULL);
}

static bool reply_with(const Answer *answer, Error *error) {
  Arena *arena = answer->command->context.arena;
  int width = answer->columns.count;
  Table *table = NEW(arena, Table);
  for (int first = 0; first < answer->cells.count; first += width) {
    Batch row = batch_new(arena, width, 1);
    LIST_EACH(column, answer->columns)
      row.columns[column_index] =
          vector_constant(arena, column->type, answer->cells.items[first + column_index], 1);
    TRY(table_append(arena, table, &row, error));
  }
  Plan rows = {PLAN_LOCAL, .resolved = true, .output = answer->columns, .local = table};
  return command_reply_frame(answer->command, plan_new(arena, rows), error);
}

static const Plan *table_plan(Command *command, const char *name) {
  return plan_new(command->context.arena, (Plan){PLAN_TABLE, .name = name});
}

static bool count_rows(Command *command, const char *name, Error *error) {
  Arena *arena = command->context.arena;
  const Expr *count = expr_named_call(arena, "count", EXPRS(arena, expr_int(arena, 1)));
  Plan plan = {PLAN_AGGREGATE, .children = PLANS(arena, table_plan(command, name)),
               .exprs = EXPRS(arena, count)};
  Query *query;
  Table rows;
  return command_query(command, plan_new(arena, plan), &query, error) &&
         action_collect(command, "sql", query, &rows, error);
}

static bool uncache_table(Command *command, const Statement *statement, Error *error) {
  if (statement->if_exists && !views_find(command->session, statement->name)) return true;
  const Plan *plan;
  return view_plan(command, statement->name, &plan, error) &&
         cache_manager_remove(command->session, (PlanMatch){.plan = fingerprint_plan(plan)}, false,
                              "unpersist", error);
}

static bool drop_view(Command *command, const Statement *statement, Error *error) {
  View *view = views_find(command->session, statement->name);
  if (!view) return statement->if_exists || analyze_fail_no_view(statement->name, error);
  TRY(cache_manager_remove(command->session, (PlanMatch){.view = view->name}, view->from_text,
                           "view", error));
  view_forget(command->session, view);
  return true;
}

static bool cache_table(Command *command, const Statement *statement, Error *error) {
  StorageLevel level = conf_cache_level(&command->session->conf);
  if (statement->value && !level_from_name(statement->value, &level))
    return error_raise(error, ERR_ILLEGAL_ARGUMENT, "Invalid StorageLevel: %s", statement->value);
  if (statement->query)
    TRY(view_create(command, statement->name, statement->query, true, false, error));
  TRY(view_cache(command, statement->name, level, error));
  if (statement->lazy || (!level.disk && !level.memory) ||
      count_rows(command, statement->name, error))
    return true;
  // A cache that could not be filled is withdrawn, as is a view made for it. The first error
  // stands.
  (statement->query ? drop_view : uncache_table)(command, statement, &(Error){0});
  return false;
}

static bool read_files(Command *command, const Statement *statement, const Plan **out,
                       Error *error) {
  cJSON *options = cJSON_CreateObject();
  CsvRead read = {.options = options, .schema = statement->schema};
  for (int i = 0; i < statement->options.count; i += 2) {
    const char *key = statement->options.items[i], *value = statement->options.items[i + 1];
    if (name_equal(key, "path")) {
      LIST_PUSH(command->context.arena, read.paths, value);
    } else {
      json_set_string(options, key, value);
    }
  }
  bool ok = csv_plan(command, read, out, error);
  cJSON_Delete(options);
  return ok;
}

static bool create_view(Command *command, const Statement *statement, Error *error) {
  const Plan *plan = statement->query;
  if (!plan) TRY(read_files(command, statement, &plan, error));
  return view_create(command, view_full_name(command->scratch, statement->name, statement->global),
                     plan, statement->query, statement->replace, error);
}

static void show_views(Answer *answer, const char *heading) {
  add_column(answer, "namespace", TYPE_STRING, false);
  add_column(answer, heading, TYPE_STRING, false);
  add_column(answer, "isTemporary", TYPE_BOOLEAN, false);
  for (const View *view = answer->command->session->views; view; view = view->next) {
    if (view_bare_name(view) != view->name) continue;
    add_text(answer, "");
    add_text(answer, view->name);
    LIST_PUSH(answer->command->context.arena, answer->cells, (Value){.i = true});
  }
}

static bool show_columns(Answer *answer, const char *view, Error *error) {
  const Plan *plan = NULL;
  TRY(view_plan(answer->command, view, &plan, error));
  add_column(answer, "col_name", TYPE_STRING, false);
  LIST_EACH(column, plan->output) add_text(answer, column->name);
  return true;
}

static bool describe(Answer *answer, const Statement *statement, Error *error) {
  Command *command = answer->command;
  const Plan *plan = statement->query ? statement->query : table_plan(command, statement->name);
  TRY(analyze(&command->context, &command->catalog, plan, &plan, error));
  add_column(answer, "col_name", TYPE_STRING, false);
  add_column(answer, "data_type", TYPE_STRING, false);
  add_column(answer, "comment", TYPE_STRING, true);
  LIST_EACH(column, plan->output) {
    add_text(answer, column->name);
    add_text(answer, type_name(command->scratch, column->type));
    add_text(answer, NULL);
  }
  return true;
}

static bool explain_query(Answer *answer, const Statement *statement, Error *error) {
  Command *command = answer->command;
  Context context = session_context(command->session, command->scratch);
  QueryPlans plans = {.parsed = statement->query};
  Buffer *text = buffer_new(command->scratch);
  TRY(analyze(&command->context, &command->catalog, plans.parsed, &plans.analyzed, error));
  TRY(session_plan(command->session, &context, &plans, error));
  TRY(explain(&context, &plans, statement->value, text, error));
  add_column(answer, "plan", TYPE_STRING, true);
  add_text(answer, buffer_string(text));
  return true;
}

static bool set(Answer *answer, const Statement *statement, Error *error) {
  Conf *conf = &answer->command->session->conf;
  if (statement->value) TRY(conf_set(conf, statement->name, statement->value, error));
  const char *value = conf_get(conf, statement->name);
  add_column(answer, "key", TYPE_STRING, false);
  add_column(answer, "value", TYPE_STRING, false);
  add_text(answer, statement->name);
  add_text(answer, value ? value : "<undefined>");
  return true;
}

static bool perform(Answer *answer, const Statement *statement, Error *error) {
  Command *command = answer->command;
  const char *name = statement->name;
  switch (statement->kind) {
    case STATEMENT_EXPLAIN: return explain_query(answer, statement, error);
    case STATEMENT_CACHE: return cache_table(command, statement, error);
    case STATEMENT_UNCACHE: return uncache_table(command, statement, error);
    case STATEMENT_CLEAR_CACHE: cache_manager_clear(command->session, "clear"); return true;
    case STATEMENT_REFRESH_TABLE: return view_refresh(command, name, error);
    case STATEMENT_REFRESH_PATH:
      return command_refresh_path(command, path_absolute(command->scratch, command->cwd, name),
                                  error);
    case STATEMENT_CREATE_VIEW: return create_view(command, statement, error);
    case STATEMENT_DROP_VIEW: return drop_view(command, statement, error);
    case STATEMENT_SHOW_TABLES: show_views(answer, "tableName"); return true;
    case STATEMENT_SHOW_VIEWS: show_views(answer, "viewName"); return true;
    case STATEMENT_SHOW_DATABASES:
      add_column(answer, "namespace", TYPE_STRING, false);
      add_text(answer, "default");
      return true;
    case STATEMENT_SHOW_COLUMNS: return show_columns(answer, name, error);
    case STATEMENT_DESCRIBE: return describe(answer, statement, error);
    case STATEMENT_SET: return set(answer, statement, error);
    default: return error_unsupported(error, "this statement");
  }
}

static bool sql(Command *command, Error *error) {
  const char *text;
  ExprList parameters = {0};
  Statement statement;
  TRY(json_require_string(command->request, "text", &text, error));
  FrameScope scope = command_scope(command);
  TRY(dataframe_exprs(&scope, json_get(command->request, "arguments"), &parameters, error));
  TRY(sql_parse_statement(&command->context, arena_string(command->context.arena, text), parameters,
                          &statement, error));
  if (statement.kind == STATEMENT_QUERY)
    return command_reply_frame(command, statement.query, error);
  Answer answer = {.command = command};
  return perform(&answer, &statement, error) && reply_with(&answer, error);
}

const CommandEntry sql_commands[] = {{"sql", sql}, {NULL, NULL}};
