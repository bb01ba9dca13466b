// The steps behind df.na: dropping rows with nulls, filling nulls and replacing values.
#include "dataframe/step.h"

static bool chosen_columns(Step *step, ExprList *out) {
  *out = step->input->output;
  return !json_get(step->request, "names") || step_resolve(step, step->names, out);
}

// A number applies to every numeric column, and anything else only to its own type.
static bool applies_to(const Expr *value, const Expr *column) {
  return type_is_numeric(value->type) ? type_is_numeric(column->type)
                                      : value->type->id == column->type->id;
}

static bool require_literals(Step *step, ExprList values) {
  LIST_EACH(value, values) {
    if (value->kind != EXPR_LITERAL)
      return error_raise(step->error, ERR_REQUIREMENT, "Unsupported value type for df.na.");
  }
  return true;
}

static bool drop_nulls(Step *step) {
  ExprList columns,
      least = EXPRS(step->arena, expr_int(step->arena, json_int(step->request, "count", 1)));
  TRY(chosen_columns(step, &columns));
  ExprList args = exprs_concat(step->arena, least, columns);
  return step_finish(step, (Plan){PLAN_FILTER, .condition = expr_named_call(
                                                   step->arena, "atleastnnonnulls", args)});
}

static const Expr *filled(Arena *arena, const Expr *column, const Expr *value) {
  const Expr *present = column;
  if (type_is_floating(column->type))
    present = CALL(arena, "nanvl", column, expr_null(arena, type_of(TYPE_NULL)));
  const Expr *filler = make_cast(arena, value, column->type, CAST_ANSI);
  return make_alias(arena, CALL(arena, "coalesce", present, filler), column->name);
}

static bool fill(Step *step) {
  const Expr *value;
  ExprList chosen, exprs = {0};
  TRY(step_expr(step, "value", &value) && require_literals(step, EXPRS(step->arena, value)));
  TRY(chosen_columns(step, &chosen));
  LIST_EACH(column, step->input->output) {
    bool changes = applies_to(value, column) && exprs_find_id(chosen, column->id) >= 0;
    LIST_PUSH(step->arena, exprs, changes ? filled(step->arena, column, value) : column);
  }
  return step_select(step, exprs);
}

// fillna({column: value})
static bool fill_each(Step *step) {
  ExprList chosen, exprs = {0};
  TRY(require_literals(step, step->exprs) && step_resolve(step, step->names, &chosen));
  if (chosen.count != step->exprs.count)
    return error_unsupported(step->error, "\"*\" as a key of fillna");
  LIST_EACH(column, chosen) {
    if (column->kind != EXPR_COLUMN)
      return error_unsupported(step->error, "filling a nested field");
    if (step->exprs.items[column_index]->value.null)
      return error_raise(step->error, ERR_IN_JVM, "The value to fill with cannot be None.");
  }
  LIST_EACH(column, step->input->output) {
    int entry = exprs_find_id(chosen, column->id);
    LIST_PUSH(step->arena, exprs,
              entry < 0 ? column : filled(step->arena, column, step->exprs.items[entry]));
  }
  return step_select(step, exprs);
}

static const Expr *replaced(Step *step, const Expr *column) {
  Arena *arena = step->arena;
  ExprList branches = {0};
  LIST_EACH(old, step->keys) {
    LIST_PUSH(arena, branches, CALL(arena, "=", column, old));
    LIST_PUSH(arena, branches,
              make_cast(arena, step->exprs.items[old_index], column->type, CAST_ANSI));
  }
  LIST_PUSH(arena, branches, column);
  return make_alias(arena, expr_named_call(arena, "case", branches), column->name);
}

static bool replace(Step *step) {
  ExprList chosen, exprs = {0};
  TRY(require_literals(step, step->keys) && chosen_columns(step, &chosen));
  if (step->keys.count != step->exprs.count)
    return error_raise(step->error, ERR_PROTOCOL, "Each old value needs a new one.");
  step->result = step->input;
  if (step->keys.count == 0 || chosen.count == 0) return true;
  LIST_EACH(column, chosen) {
    if (column->kind != EXPR_COLUMN)
      return error_unsupported(step->error, "replacing values in a nested field");
  }
  LIST_EACH(column, step->input->output) {
    bool changes =
        applies_to(step->keys.items[0], column) && exprs_find_id(chosen, column->id) >= 0;
    LIST_PUSH(step->arena, exprs, changes ? replaced(step, column) : column);
  }
  return step_select(step, exprs);
}

const StepEntry null_steps[] = {
    {"drop_nulls", drop_nulls, 1},
    {"fill", fill, 1},
    {"fill_each", fill_each, 1},
    {"replace", replace, 1},
    {0},
};
