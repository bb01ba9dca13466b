// What explain() shows differently for a plan that has not been analyzed.
#include "plan/plan_print_parsed.h"

#include "plan/expr_print.h"

// Spark shows withColumn() and withColumnRenamed() as a star that it has yet to expand.
static const char *star_text(Arena *arena, const Plan *plan) {
  if (plan->kind != PLAN_PROJECT || !plan->all) return NULL;
  ExprList input = plan->children.items[0]->output;
  NameList names = {0}, values = {0}, old_names = {0};
  LIST_EACH(expr, plan->exprs) {
    const Expr *column = expr_index < input.count ? input.items[expr_index] : NULL;
    if (expr->kind != EXPR_ALIAS) continue;
    bool renames = expr->args.items[0] == column;

    if (renames) LIST_PUSH(arena, old_names, column->name);
    LIST_PUSH(arena, names, expr->name);
    LIST_PUSH(arena, values, expr_text(arena, expr->args.items[0], PRINT_PLAN));
  }
  if (names.count == 0) return NULL;
  if (old_names.count > 0) {
    return arena_printf(arena, "unresolvedstarwithcolumnsrenames(%s, %s)",
                        names_text(arena, old_names), names_text(arena, names));
  }
  return arena_printf(arena, "unresolvedstarwithcolumns(%s, %s, None)", names_text(arena, names),
                      names_text(arena, values));
}

// The two sides of a set operation share columns until the analyzer has told them apart.
static bool sides_overlap(const Plan *plan) {
  if (plan->kind != PLAN_INTERSECT && plan->kind != PLAN_EXCEPT) return false;
  LIST_EACH(column, plan->children.items[0]->output) {
    if (exprs_find_id(plan->children.items[1]->output, column->id) >= 0) return true;
  }
  return false;
}

bool parsed_is_unresolved(Arena *arena, const Plan *plan) {
  if (plan->resolved) return false;
  if (plan->kind >= PLAN_TABLE && plan->kind != PLAN_VALUES) return true;
  if (plan->kind == PLAN_JOIN && (plan->join.natural || plan->names.count > 0)) return true;
  ExprList exprs = plan_exprs(arena, plan);
  LIST_EACH(expr, exprs) {
    if (!expr_unalias(expr)->resolved) return true;
  }
  LIST_EACH(child, plan->children) {
    if (parsed_is_unresolved(arena, child)) return true;
  }
  return sides_overlap(plan) || star_text(arena, plan);
}

ExprList parsed_results(Arena *arena, const Plan *plan) {
  if (plan->resolved) return plan->exprs;
  const char *star = star_text(arena, plan);
  if (star) return EXPRS(arena, expr_string(arena, star));
  ExprList shown = {0};
  LIST_EACH(expr, plan->exprs) {
    bool named = expr->kind == EXPR_ALIAS || expr->kind == EXPR_COLUMN || expr->kind == EXPR_NAME ||
                 expr->kind == EXPR_STAR;
    const char *text = expr_text(arena, expr, PRINT_PLAN);
    LIST_PUSH(arena, shown,
              named ? expr : expr_string(arena, arena_printf(arena, "unresolvedalias(%s)", text)));
  }
  return shown;
}

// A rollup or a cube is one key that holds the others.
ExprList parsed_keys(Arena *arena, const Plan *plan) {
  static const char *const NAMES[] = {"", "rollup", "cube", "groupingsets"};
  if (plan->resolved || plan->grouping.kind == GROUP_PLAIN) return plan->keys;
  Buffer text = {0};
  buffer_printf(&text, "%s(", NAMES[plan->grouping.kind]);
  for (int i = 0; i < plan->keys.count && plan->grouping.kind != GROUP_SETS; i++) {
    buffer_printf(&text, "Vector(%d), ", i);
  }
  expr_print_list(&text, plan->keys, ", ", PRINT_PLAN);
  buffer_char(&text, ')');
  return EXPRS(arena, expr_string(arena, buffer_finish(&text, arena)));
}

static void print_pivot_arguments(Arena *arena, const Plan *plan, Arguments *arguments) {
  argument_text(arguments, "List(");
  expr_print_list(arguments->out, plan->keys, ", ", PRINT_PLAN);
  buffer_char(arguments->out, ')');
  argument_expr(arguments, plan->condition);
  if (plan->condition->kind == EXPR_COLUMN) {
    buffer_printf(arguments->out, ": %s", type_name(arena, plan->condition->type));
  }
  argument_list(arguments, plan->order);
  argument_list(arguments, plan->exprs);
}

void parsed_print_arguments(Arena *arena, const Plan *plan, Arguments *arguments) {
  NameList names = {0};
  switch (plan->kind) {
    case PLAN_TABLE:
      return argument_text(arguments, "[%s], [], false", dotted_name_text(arena, plan->name, ", "));
    case PLAN_RENAME: return argument_text(arguments, "[%s]", names_text(arena, plan->names));
    case PLAN_VALUES: return argument_rows(arguments, plan->exprs, (int)plan->count);
    case PLAN_PIVOT: return print_pivot_arguments(arena, plan, arguments);
    case PLAN_CALL:
      argument_text(arguments, "[%s]", plan->exprs.items[0]->name);
      argument_list(arguments, plan->exprs.items[0]->args);
      return argument_text(arguments, "false");
    case PLAN_WITH:
      for (int i = 0; i + 1 < plan->children.count; i++) {
        LIST_PUSH(arena, names, plan->children.items[i]->name);
      }
      return argument_text(arguments, "[%s]", names_text(arena, names));
    default:
      argument_expr(arguments, plan->condition);
      argument_list(arguments, plan->keys);
      return argument_list(arguments, plan->exprs);
  }
}
