// Building logical plans, working out their columns, and walking them.
#include "plan/plan.h"

static const Expr *with_nullable(Arena *arena, const Expr *column, bool nullable) {
  if (column->nullable == nullable) return column;
  Expr changed = *column;
  changed.nullable = nullable;
  return expr_new(arena, changed);
}

ExprList exprs_as_nullable(Arena *arena, ExprList columns) {
  ExprList result = {0};
  LIST_EACH(column, columns) LIST_PUSH(arena, result, with_nullable(arena, column, true));
  return result;
}

static ExprList join_output(Arena *arena, const Plan *plan) {
  ExprList left = plan->children.items[0]->output, right = plan->children.items[1]->output;
  JoinType type = plan->join.type;
  if (type == JOIN_SEMI || type == JOIN_ANTI) return left;
  if (type == JOIN_EXISTENCE) return exprs_concat(arena, left, EXPRS(arena, plan->join.exists));
  if (type == JOIN_RIGHT || type == JOIN_FULL) left = exprs_as_nullable(arena, left);
  if (type == JOIN_LEFT || type == JOIN_FULL) right = exprs_as_nullable(arena, right);
  return exprs_concat(arena, left, right);
}

// `type`, with whatever is nullable inside `other`, a type of the same shape, nullable too.
static const Type *merge_nullability(Arena *arena, const Type *type, const Type *other) {
  if (type == other || !type_is_nested(type) || type->field_count != other->field_count)
    return type;
  Type *merged = arena_copy(arena, type, sizeof *type);
  Field *fields = NEW_ARRAY(arena, Field, type->field_count);
  for (int i = 0; i < type->field_count; i++) {
    Field mine = type->fields[i], theirs = other->fields[i];
    fields[i] = (Field){mine.name, merge_nullability(arena, mine.type, theirs.type),
                        mine.nullable || theirs.nullable};
  }
  merged->fields = fields;
  return merged;
}

static ExprList union_output(Arena *arena, const Plan *plan) {
  ExprList result = {0};
  LIST_EACH(first, plan->children.items[0]->output) {
    Expr column = *first;
    LIST_EACH(child, plan->children) {
      const Expr *other = child->output.items[first_index];
      column.nullable |= other->nullable;
      column.type = merge_nullability(arena, column.type, other->type);
    }
    LIST_PUSH(arena, result, expr_new(arena, column));
  }
  return result;
}

static ExprList intersect_output(Arena *arena, const Plan *plan) {
  ExprList result = {0}, right = plan->children.items[1]->output;
  LIST_EACH(column, plan->children.items[0]->output) {
    bool nullable = column->nullable && right.items[column_index]->nullable;
    LIST_PUSH(arena, result, with_nullable(arena, column, nullable));
  }
  return result;
}

static ExprList qualified_output(Arena *arena, const Plan *plan) {
  NameList qualifier = {0};
  bool named = strcmp(plan->name, PLAN_UNNAMED_SUBQUERY) != 0;
  for (const char *part = named ? plan->name : NULL; part;) {
    const char *dot = strchr(part, '.');
    LIST_PUSH(arena, qualifier, dot ? arena_substring(arena, part, (size_t)(dot - part)) : part);
    part = dot ? dot + 1 : NULL;
  }
  ExprList result = {0};
  LIST_EACH(column, plan->children.items[0]->output) {
    Expr qualified = *column;
    qualified.qualifier = qualifier;
    LIST_PUSH(arena, result, expr_new(arena, qualified));
  }
  return result;
}

static ExprList derive_output(Arena *arena, const Plan *plan) {
  if (plan->children.count == 0) return plan->output;
  ExprList input = plan->children.items[0]->output;
  switch (plan->kind) {
    case PLAN_EXPAND:
    case PLAN_GENERATE:
    case PLAN_PYTHON: return plan->output;
    case PLAN_PROJECT:
    case PLAN_AGGREGATE: return exprs_to_columns(arena, plan->exprs);
    case PLAN_WINDOW: return exprs_concat(arena, input, exprs_to_columns(arena, plan->exprs));
    case PLAN_JOIN: return join_output(arena, plan);
    case PLAN_UNION: return union_output(arena, plan);
    case PLAN_INTERSECT: return intersect_output(arena, plan);
    case PLAN_ALIAS: return qualified_output(arena, plan);
    default: return input;
  }
}

const Plan *plan_new(Arena *arena, Plan model) {
  model.depth = 1;
  LIST_EACH(child, model.children) model.depth = MAX(model.depth, child->depth + 1);
  if (model.resolved) model.output = derive_output(arena, &model);
  return arena_copy(arena, &model, sizeof model);
}

const Plan *plan_with_children(Arena *arena, const Plan *plan, PlanList children) {
  Plan changed = *plan;
  changed.children = children;
  return plan_new(arena, changed);
}

PlanList plan_list(Arena *arena, const Plan *const *items, int count) {
  PlanList list = {0};
  for (int i = 0; i < count; i++) LIST_PUSH(arena, list, items[i]);
  return list;
}

const Plan *plan_map_children(Arena *arena, const Plan *plan, PlanRule *rule, void *state) {
  PlanList children = plan->children;
  LIST_EACH(child, plan->children) {
    const Plan *mapped = rule(child, state);
    if (!mapped) return NULL;
    if (mapped == child) continue;
    if (children.items == plan->children.items) {
      children = plan_list(arena, children.items, children.count);
    }
    children.items[child_index] = mapped;
  }
  return children.items == plan->children.items ? plan : plan_with_children(arena, plan, children);
}

typedef struct {
  Arena *arena;
  PlanRule *rule;
  void *state;
} Walk;

static const Plan *walk_up(const Plan *plan, void *state) {
  Walk *walk = state;
  plan = plan_map_children(walk->arena, plan, walk_up, walk);
  return plan ? walk->rule(plan, walk->state) : NULL;
}

static const Plan *walk_down(const Plan *plan, void *state) {
  Walk *walk = state;
  plan = walk->rule(plan, walk->state);
  return plan ? plan_map_children(walk->arena, plan, walk_down, walk) : NULL;
}

const Plan *plan_rewrite_up(Arena *arena, const Plan *plan, PlanRule *rule, void *state) {
  return walk_up(plan, &(Walk){arena, rule, state});
}

const Plan *plan_rewrite_down(Arena *arena, const Plan *plan, PlanRule *rule, void *state) {
  return walk_down(plan, &(Walk){arena, rule, state});
}

const Plan *plan_map_exprs(Arena *arena, const Plan *plan, ExprRule *rule, void *state) {
  Plan changed = *plan;
  if (!exprs_map(arena, &changed.exprs, rule, state)) return NULL;
  if (!exprs_map(arena, &changed.keys, rule, state)) return NULL;
  if (!exprs_map(arena, &changed.order, rule, state)) return NULL;
  if (plan->condition && !(changed.condition = rule(plan->condition, state))) return NULL;
  bool same = changed.exprs.items == plan->exprs.items && changed.keys.items == plan->keys.items &&
              changed.order.items == plan->order.items && changed.condition == plan->condition;
  return same ? plan : plan_new(arena, changed);
}

ExprList plan_exprs(Arena *arena, const Plan *plan) {
  ExprList all = exprs_concat(arena, exprs_concat(arena, plan->exprs, plan->keys), plan->order);
  if (plan->condition) LIST_PUSH(arena, all, plan->condition);
  return all;
}

GroupingSets plan_grouping_sets(Arena *arena, GroupingKind kind, int count) {
  GroupingSets sets = {0};
  int total = kind == GROUP_CUBE ? 1 << count : count + 1;
  for (int n = 0; n < total; n++) {
    IntList set = {0};
    for (int key = 0; key < count; key++) {
      bool kept = kind == GROUP_CUBE ? !(n >> (count - 1 - key) & 1) : key < count - n;
      if (kept) LIST_PUSH(arena, set, key);
    }
    LIST_PUSH(arena, sets, set);
  }
  return sets;
}
