// The steps that choose, add and rename columns.
#include "dataframe/step.h"

const Plan *dataframe_select(Arena *arena, const Plan *input, ExprList exprs) {
  return plan_new(arena, (Plan){PLAN_PROJECT, .children = PLANS(arena, input), .exprs = exprs});
}

static bool select_columns(Step *step) { return step_select(step, step->exprs); }

// Spark parses these as a star with changes, and `all` lets its parsed plan be printed so.
static bool select_all_with(Step *step, ExprList exprs) {
  return step_finish(step, (Plan){PLAN_PROJECT, .exprs = exprs, .all = true});
}

static bool with_columns(Step *step) {
  if (step->exprs.count != step->names.count)
    return error_unsupported(step->error, "df[\"*\"] as the value of a column");
  TRY(step_check_distinct(step, step->names));
  ExprList made = {0}, exprs = {0};
  LIST_EACH(expr, step->exprs) {
    const char *name = step->names.items[expr_index];
    LIST_PUSH(step->arena, made, make_alias(step->arena, expr_unalias(expr), name));
  }
  LIST_EACH(column, step->input->output) {
    int replacement = names_find(step->names, column->name);
    LIST_PUSH(step->arena, exprs, replacement < 0 ? column : made.items[replacement]);
  }
  NameList existing = column_names(step->arena, step->input->output);
  LIST_EACH(alias, made) {
    if (names_find(existing, alias->name) < 0) LIST_PUSH(step->arena, exprs, alias);
  }
  return select_all_with(step, exprs);
}

// Each renaming sees the result of those before it.
static bool rename_columns(Step *step) {
  NameList new_names;
  TRY(step_names(step, "newNames", &new_names));
  if (new_names.count != step->names.count)
    return error_raise(step->error, ERR_PROTOCOL, "Each old name needs a new one.");
  ExprList exprs = {0};
  LIST_EACH(column, step->input->output) {
    const Expr *renamed = column;
    LIST_EACH(old, step->names) {
      if (name_equal(old, renamed->name))
        renamed = make_alias(step->arena, column, new_names.items[old_index]);
    }
    LIST_PUSH(step->arena, exprs, renamed);
  }
  return select_all_with(step, exprs);
}

static bool rename_all(Step *step) {
  return step_finish(step, (Plan){PLAN_RENAME, .names = step->names});
}

// Dropping what is not there is no error, but an ambiguous name is.
static bool find_dropped(Step *step, ExprList *out) {
  const FrameScope *scope = step->scope;
  *out = (ExprList){0};
  LIST_EACH(expr, step->exprs) {
    if (expr->kind == EXPR_NAME &&
        !analyze_expr(scope->context, scope->catalog, step->input, expr, &expr, step->error)) {
      const char *condition = step->error->condition.name;
      TRY(condition && strstr(condition, "UNRESOLVED_COLUMN"));
    } else if (expr->kind == EXPR_COLUMN) {
      LIST_PUSH(step->arena, *out, expr);
    }
  }
  return true;
}

static bool drop(Step *step) {
  ExprList dropped, kept = {0};
  TRY(find_dropped(step, &dropped));
  LIST_EACH(column, step->input->output) {
    if (names_find(step->names, column->name) < 0 && exprs_find_id(dropped, column->id) < 0)
      LIST_PUSH(step->arena, kept, column);
  }
  step->result = step->input;
  return kept.count == step->input->output.count || step_select(step, kept);
}

static bool alias(Step *step) {
  const char *name;
  TRY(json_require_string(step->request, "name", &name, step->error));
  if (strchr(name, '.')) return error_unsupported(step->error, "a dot in the alias of a frame");
  return step_finish(step, (Plan){PLAN_ALIAS, .name = arena_string(step->arena, name)});
}

static bool unpivot(Step *step) {
  if (step->names.count != 2)
    return error_raise(step->error, ERR_PROTOCOL, "Unpivoting makes two columns.");
  if (json_get(step->request, "exprs") && step->exprs.count == 0)
    return error_raise(step->error, ERR_NO_UNPIVOT_VALUES,
                       "At least one value column needs to be specified for UNPIVOT, all columns "
                       "specified as ids.");
  return step_finish(
      step, (Plan){PLAN_UNPIVOT, .keys = step->keys, .exprs = step->exprs, .names = step->names});
}

const StepEntry column_steps[] = {
    {"select", select_columns, 1},
    {"with_columns", with_columns, 1},
    {"rename", rename_columns, 1},
    {"to_df", rename_all, 1},
    {"drop", drop, 1},
    {"alias", alias, 1},
    {"unpivot", unpivot, 1},
    {0},
};
