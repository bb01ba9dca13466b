// The steps that take two frames: joins and set operations.
#include "dataframe/step.h"

// In the order that Spark's error lists them.
static const struct {
  const char *name;
  JoinType type;
} JOIN_TYPES[] = {
    {"inner", JOIN_INNER},    {"outer", JOIN_FULL},        {"full", JOIN_FULL},
    {"fullouter", JOIN_FULL}, {"full_outer", JOIN_FULL},   {"leftouter", JOIN_LEFT},
    {"left", JOIN_LEFT},      {"left_outer", JOIN_LEFT},   {"rightouter", JOIN_RIGHT},
    {"right", JOIN_RIGHT},    {"right_outer", JOIN_RIGHT}, {"leftsemi", JOIN_SEMI},
    {"left_semi", JOIN_SEMI}, {"semi", JOIN_SEMI},         {"leftanti", JOIN_ANTI},
    {"left_anti", JOIN_ANTI}, {"anti", JOIN_ANTI},         {"cross", JOIN_CROSS},
};

static bool read_join_type(Step *step, JoinType *out) {
  const char *how = json_string(step->request, "how", "inner");
  char *letters = arena_alloc(step->arena, strlen(how) + 1), *end = letters;
  for (const char *c = how; *c; c++)
    if (*c != '_') *end++ = *c;
  Buffer *known = buffer_new(step->arena);
  for (int i = 0; i < COUNT_OF(JOIN_TYPES); i++) {
    *out = JOIN_TYPES[i].type;
    if (name_equal(letters, JOIN_TYPES[i].name)) return true;
    buffer_printf(known, i ? ", '%s'" : "'%s'", JOIN_TYPES[i].name);
  }
  return error_raise(step->error, ERR_JOIN_TYPE,
                     "Unsupported join type '%s'. Supported join types include: %s.", how,
                     buffer_string(known));
}

static bool join(Step *step) {
  Plan node = {PLAN_JOIN, .children = PLANS(step->arena, step->input, step->other),
               .names = step->names};
  TRY(read_join_type(step, &node.join.type));
  if (json_get(step->request, "condition")) TRY(step_expr(step, "condition", &node.condition));
  return step_finish(step, node);
}

// Spark flattens unions as it builds them, so a long chain stays shallow.
static bool unite(Step *step, const Plan *left, const Plan *right) {
  PlanList children = {0}, sides = PLANS(step->arena, left, right);
  LIST_EACH(side, sides) {
    PlanList parts = side->kind == PLAN_UNION ? side->children : PLANS(step->arena, side);
    LIST_EACH(part, parts) LIST_PUSH(step->arena, children, part);
  }
  return step_finish(step, (Plan){PLAN_UNION, .children = children});
}

static bool union_by_position(Step *step) { return unite(step, step->input, step->other); }

// Whether matching the structs inside two types by position also matches them by name.
static bool fields_line_up(const Type *a, const Type *b) {
  if (a->id != b->id || !type_is_nested(a)) return true;
  TRY(a->field_count == b->field_count);
  for (int i = 0; i < a->field_count; i++) {
    TRY(a->id != TYPE_STRUCT || name_equal(a->fields[i].name, b->fields[i].name));
    TRY(fields_line_up(a->fields[i].type, b->fields[i].type));
  }
  return true;
}

static const Expr *null_like(Arena *arena, const Expr *column) {
  return make_alias(arena, expr_null(arena, column->type), column->name);
}

static bool union_by_name(Step *step) {
  Arena *arena = step->arena;
  bool allow_missing = json_bool(step->request, "allowMissing", false);
  ExprList left = step->input->output, right = step->other->output, aligned = {0};
  NameList left_names = column_names(arena, left), right_names = column_names(arena, right);
  TRY(step_check_distinct(step, left_names) && step_check_distinct(step, right_names));
  LIST_EACH(column, left) {
    int match = names_find(right_names, column->name);
    if (match < 0 && !allow_missing) return step_fail_not_among(step, column->name, right);
    if (match >= 0 && !fields_line_up(column->type, right.items[match]->type))
      return error_unsupported(step->error, "unionByName of structs whose fields differ");
    LIST_PUSH(arena, aligned, match < 0 ? null_like(arena, column) : right.items[match]);
  }
  LIST_EACH(column, right) {
    if (names_find(left_names, column->name) >= 0) continue;
    LIST_PUSH(arena, aligned, column);
    if (allow_missing) LIST_PUSH(arena, left, null_like(arena, column));
  }
  bool widened = left.count > step->input->output.count;
  return unite(step, widened ? dataframe_select(arena, step->input, left) : step->input,
               dataframe_select(arena, step->other, aligned));
}

static bool compare_rows(Step *step, PlanKind kind) {
  return step_finish(step, (Plan){kind, .children = PLANS(step->arena, step->input, step->other),
                                  .all = json_bool(step->request, "all", false)});
}

static bool intersect(Step *step) { return compare_rows(step, PLAN_INTERSECT); }
static bool except(Step *step) { return compare_rows(step, PLAN_EXCEPT); }

const StepEntry combining_steps[] = {
    {"join", join, 2},
    {"union", union_by_position, 2},
    {"union_by_name", union_by_name, 2},
    {"intersect", intersect, 2},
    {"except", except, 2},
    {0},
};
