// Unions, intersections and differences, whose inputs are widened to common types.
#include "analyzer/resolver.h"
#include "functions/functions.h"

const Type *wider_without_text(Analyzer *analyzer, const Type *a, const Type *b) {
  bool either_null = a->id == TYPE_NULL || b->id == TYPE_NULL;
  if (!either_null && (a->id == TYPE_STRING) != (b->id == TYPE_STRING)) return NULL;
  return type_wider(analyzer->context, a, b);
}

bool check_no_maps(Analyzer *analyzer, ExprList columns) {
  LIST_EACH(column, columns) {
    if (!type_has_map(column->type)) continue;
    return fail_check(
        analyzer, NOWHERE, ERR_MAP_IN_SET_OPERATION,
        "The feature is not supported: Cannot have MAP type columns in DataFrame "
        "which calls set operations (INTERSECT, EXCEPT, etc.), but the type of column "
        "`%s` is \"%s\".",
        pretty(analyzer, column), type_sql(analyzer->arena, column->type));
  }
  return true;
}

const Plan *widen_columns(Analyzer *analyzer, const Plan *plan, const Type *const *types) {
  ExprList items = {0};
  bool changed = false;
  LIST_EACH(column, plan->output) {
    const Expr *cast = cast_implicit(analyzer->context, column, types[column_index]);
    // A column that is listed twice needs a second id, since the other inputs tell the two apart.
    bool kept = cast == column && exprs_find_id(plan->output, column->id) == column_index;
    changed |= !kept;
    LIST_PUSH(analyzer->arena, items,
              kept ? column : expr_alias(analyzer->context, cast, column->name));
  }
  return changed ? project_node(analyzer, items, plan) : plan;
}

static const char *ordinal_word(Arena *arena, int index) {
  static const char *const WORDS[] = {"first", "second", "third"};
  return index < COUNT_OF(WORDS) ? WORDS[index] : arena_printf(arena, "%dth", index + 1);
}

static const char *operator_name(const Plan *plan) {
  if (plan->kind == PLAN_UNION) return "UNION";
  if (plan->kind == PLAN_EXCEPT) return plan->all ? "EXCEPT ALL" : "EXCEPT";
  return plan->all ? "INTERSECT ALL" : "INTERSECT";
}

static bool widen_types(Analyzer *analyzer, const Plan *plan, int input, const Type **types) {
  Arena *arena = analyzer->arena;
  ExprList first = plan->children.items[0]->output, columns = plan->children.items[input]->output;
  if (columns.count != first.count) {
    return fail_check(analyzer, AT(plan), ERR_COLUMN_COUNT,
                      "%s can only be performed on inputs with the same number of columns, but the "
                      "first input has %d columns and the %s input has %d columns.",
                      operator_name(plan), first.count, ordinal_word(arena, input), columns.count);
  }
  LIST_EACH(column, columns) {
    const Type **type = &types[column_index];
    if ((*type = *type ? type_wider(analyzer->context, *type, column->type) : column->type))
      continue;
    return fail_check(
        analyzer, AT(plan), ERR_COLUMN_TYPES,
        "%s can only be performed on tables with compatible column types. The %s "
        "column of the %s table is \"%s\" type which is not compatible with \"%s\" at "
        "the same column of the first table..",
        operator_name(plan), ordinal_word(arena, column_index), ordinal_word(arena, input),
        type_sql(arena, column->type), type_sql(arena, first.items[column_index]->type));
  }
  return true;
}

const Plan *resolve_set_operation(Analyzer *analyzer, const Plan *plan) {
  Plan node = *plan;
  ExprList first = plan->children.items[0]->output;
  const Type **types = NEW_ARRAY(analyzer->arena, const Type *, first.count);
  for (int input = 0; input < plan->children.count; input++) {
    if (!widen_types(analyzer, plan, input, types)) return NULL;
  }
  if (plan->kind != PLAN_UNION && !check_no_maps(analyzer, first)) return NULL;
  if (!separate_children(analyzer, &node.children)) return NULL;
  LIST_EACH(child, node.children) {
    if (!(node.children.items[child_index] = widen_columns(analyzer, child, types))) return NULL;
  }
  return finish_node(analyzer, node);
}
