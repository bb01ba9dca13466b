// Finds the step that a request names, and reads the members that steps have in common.
#include "dataframe/step.h"

#include "convert/number_text.h"

static const StepEntry *find_step(const char *name) {
  const StepEntry *const tables[] = {source_steps,   column_steps, row_steps,    combining_steps,
                                     grouping_steps, null_steps,   summary_steps};
  for (int i = 0; i < COUNT_OF(tables); i++)
    for (const StepEntry *entry = tables[i]; entry->name; entry++)
      if (strcmp(entry->name, name) == 0) return entry;
  return NULL;
}

static bool read_frame(Step *step, const char *key, const Plan **out) {
  const FrameScope *scope = step->scope;
  return scope->find_frame(scope->state, json_int(step->request, key, -1), out, step->error);
}

bool dataframe_step(const FrameScope *scope, const cJSON *request, Str payload, const Plan **out,
                    Error *error) {
  const char *name;
  TRY(json_require_string(request, "step", &name, error));
  const StepEntry *entry = find_step(name);
  if (!entry) return error_raise(error, ERR_PROTOCOL, "There is no step \"%s\".", name);

  Step step = {scope, scope->context->arena, request, payload, .error = error};
  if (entry->inputs > 0) TRY(read_frame(&step, "frame", &step.input));
  if (entry->inputs > 1) TRY(read_frame(&step, "other", &step.other));
  TRY(dataframe_exprs(scope, json_get(request, "exprs"), &step.exprs, error));
  TRY(dataframe_exprs(scope, json_get(request, "keys"), &step.keys, error));
  TRY(step_names(&step, "names", &step.names) && entry->run(&step));
  *out = step.result;
  return true;
}

bool step_finish(Step *step, Plan model) {
  if (step->input && model.children.count == 0) model.children = PLANS(step->arena, step->input);
  step->result = plan_new(step->arena, model);
  return true;
}

bool step_select(Step *step, ExprList exprs) {
  return step_finish(step, (Plan){PLAN_PROJECT, .exprs = exprs});
}

bool step_expr(Step *step, const char *key, const Expr **out) {
  ExprList exprs;
  TRY(read_expr(step->scope, json_get(step->request, key), &exprs, step->error));
  if (exprs.count != 1) return error_unsupported(step->error, "df[\"*\"] as a %s", key);
  *out = exprs.items[0];
  return true;
}

bool step_names(Step *step, const char *key, NameList *out) {
  *out = (NameList){0};
  const cJSON *name;
  cJSON_ArrayForEach(name, json_get(step->request, key)) {
    if (!cJSON_IsString(name))
      return error_raise(step->error, ERR_REQUIREMENT, "A column's name must be a string.");
    LIST_PUSH(step->arena, *out, arena_string(step->arena, name->valuestring));
  }
  return true;
}

bool step_resolve(Step *step, NameList names, ExprList *out) {
  *out = (ExprList){0};
  LIST_EACH(name, names) {
    ExprList found;
    TRY(dataframe_column(step->scope, step->input, name, &found, step->error));
    LIST_EACH(expr, found) LIST_PUSH(step->arena, *out, expr);
  }
  return true;
}

bool step_check_distinct(Step *step, NameList names) {
  LIST_EACH(name, names) {
    if (names_find(names, name) == name_index) continue;
    return error_raise(step->error, ERR_COLUMN_EXISTS,
                       "The column `%s` already exists. Choose another name or rename the existing "
                       "column.",
                       names.items[names_find(names, name)]);
  }
  return true;
}

bool step_fail_not_among(Step *step, const char *name, ExprList columns) {
  error_raise(step->error, ERR_NAME_NOT_AMONG, "Cannot resolve column name \"%s\" among (", name);
  LIST_EACH(column, columns) error_append(step->error, column_index ? ", %s" : "%s", column->name);
  error_append(step->error, ").");
  return false;
}

bool read_long(const cJSON *object, const char *key, int64_t *out, Error *error) {
  const char *text;
  TRY(json_require_string(object, key, &text, error));
  return integer_parse(str_of(text), INT64_MIN, INT64_MAX, out) ||
         error_raise(error, ERR_REQUIREMENT, "The number %s does not fit in 64 bits.", text);
}

const Expr *make_alias(Arena *arena, const Expr *child, const char *name) {
  return expr_new(arena, (Expr){EXPR_ALIAS, .args = EXPRS(arena, child), .name = name});
}

const Expr *make_cast(Arena *arena, const Expr *child, const Type *type, CastMode mode) {
  Expr cast = {EXPR_CAST, type, .args = EXPRS(arena, child), .cast = {mode, .written = true}};
  return expr_new(arena, cast);
}

int names_find(NameList names, const char *name) {
  LIST_EACH(other, names) {
    if (name_equal(other, name)) return other_index;
  }
  return -1;
}

NameList column_names(Arena *arena, ExprList columns) {
  NameList names = {0};
  LIST_EACH(column, columns) LIST_PUSH(arena, names, column->name);
  return names;
}
