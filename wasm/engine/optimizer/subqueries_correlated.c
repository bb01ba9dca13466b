// Correlated conditions are lifted to the top of the subquery, with the columns that they need.
// Below an aggregate or a limit that works only for "column = outer value", whose column becomes a
// key. For anything else the subquery is first joined with the distinct outer values, its domain,
// which leaves only conditions of that form.
#include "optimizer/subqueries_correlated.h"

#include "aggregates/aggregates.h"
#include "functions/functions.h"

typedef struct {
  const Context *context;
  Arena *arena;
  Error *error;
  const Plan *root;
  const Plan *domain;      // NULL when none is needed
  ExprList outer_columns;  // one for each column of the domain
  ExprList conditions;
} Lifting;

const Plan *plan_over(Arena *arena, Plan model, const Plan *child) {
  model.resolved = true;
  model.children = PLANS(arena, child);
  return plan_new(arena, model);
}

static bool mentions_outer(ExprList exprs) {
  LIST_EACH(expr, exprs) {
    if (expr_contains(expr, EXPR_OUTER)) return true;
  }
  return false;
}

bool plan_is_correlated(Arena *arena, const Plan *plan) {
  LIST_EACH(child, plan->children) {
    if (plan_is_correlated(arena, child)) return true;
  }
  return mentions_outer(plan_exprs(arena, plan));
}

static const Expr *outer_to_column(const Expr *expr, void *arena) {
  if (expr->kind != EXPR_OUTER) return expr;
  Expr column = *expr;
  column.kind = EXPR_COLUMN;
  return expr_new(arena, column);
}

const Expr *expr_from_outside(Arena *arena, const Expr *expr) {
  return expr_rewrite_up(arena, expr, outer_to_column, arena);
}

static bool pins_column(const Expr *condition) {
  if (!expr_contains(condition, EXPR_COLUMN)) return true;
  if (!expr_is_call(condition, "=") && !expr_is_call(condition, "<=>")) return false;
  const Expr *left = condition->args.items[0], *right = condition->args.items[1];
  return (left->kind == EXPR_COLUMN && !expr_contains(right, EXPR_COLUMN)) ||
         (right->kind == EXPR_COLUMN && !expr_contains(left, EXPR_COLUMN));
}

static bool combines_rows(const Plan *plan) {
  return plan->kind == PLAN_AGGREGATE || plan->kind == PLAN_DISTINCT || plan->kind == PLAN_LIMIT;
}

static bool needs_domain(Arena *arena, const Plan *plan, bool combined) {
  LIST_EACH(child, plan->children) {
    if (needs_domain(arena, child, combined || combines_rows(plan))) return true;
  }
  if (plan->kind != PLAN_FILTER) return mentions_outer(plan_exprs(arena, plan));
  ExprList parts = {0};
  expr_collect_conjuncts(arena, plan->condition, &parts);
  LIST_EACH(part, parts) {
    if (combined && expr_contains(part, EXPR_OUTER) && !pins_column(part)) return true;
  }
  return false;
}

static const Expr *note_outer(const Expr *expr, void *state) {
  Lifting *lifting = state;
  if (expr->kind == EXPR_OUTER && exprs_find_id(lifting->outer_columns, expr->id) < 0) {
    LIST_PUSH(lifting->arena, lifting->outer_columns, outer_to_column(expr, lifting->arena));
  }
  return expr;
}

static const Plan *note_outer_columns(const Plan *plan, void *state) {
  Lifting *lifting = state;
  ExprList exprs = plan_exprs(lifting->arena, plan);
  LIST_EACH(expr, exprs) expr_rewrite_up(lifting->arena, expr, note_outer, lifting);
  return plan;
}

static void make_domain(Lifting *lifting, const Plan *outer) {
  Arena *arena = lifting->arena;
  plan_rewrite_up(arena, lifting->root, note_outer_columns, lifting);
  Plan distinct = {.kind = PLAN_AGGREGATE};
  LIST_EACH(column, lifting->outer_columns) {
    Expr reference = *column;
    reference.kind = EXPR_OUTER;
    const Expr *alias = expr_alias(lifting->context, column, column->name);
    LIST_PUSH(arena, distinct.keys, column);
    LIST_PUSH(arena, distinct.exprs, alias);
    ExprList pair = EXPRS(arena, expr_to_column(arena, alias), expr_new(arena, reference));
    LIST_PUSH(arena, lifting->conditions, function_must_call(lifting->context, "<=>", pair));
  }
  lifting->domain = plan_over(arena, distinct, outer);
}

static const Expr *outer_to_domain(const Expr *expr, void *state) {
  const Lifting *lifting = state;
  if (expr->kind != EXPR_OUTER) return expr_map_args(lifting->arena, expr, outer_to_domain, state);
  return lifting->domain->output.items[exprs_find_id(lifting->outer_columns, expr->id)];
}

// The columns of the conditions that `present` lacks.
static ExprList needed_columns(const Lifting *lifting, ExprList present) {
  ExprList used = {0}, needed = {0};
  LIST_EACH(condition, lifting->conditions) expr_collect_columns(lifting->arena, condition, &used);
  LIST_EACH(column, used) {
    if (exprs_find_id(present, column->id) < 0) LIST_PUSH(lifting->arena, needed, column);
  }
  return needed;
}

static const Plan *refuse(const Lifting *lifting, const char *what) {
  error_unsupported(lifting->error, "%s in a correlated subquery", what);
  return NULL;
}

static const Plan *lift_from_filter(Lifting *lifting, const Plan *filter) {
  ExprList parts = {0}, kept = {0};
  expr_collect_conjuncts(lifting->arena, filter->condition, &parts);
  LIST_EACH(part, parts) {
    ExprList *list = expr_contains(part, EXPR_OUTER) ? &lifting->conditions : &kept;
    LIST_PUSH(lifting->arena, *list, part);
  }
  const Plan *child = filter->children.items[0];
  Plan rest = {PLAN_FILTER, .condition = function_conjunction(lifting->context, kept)};
  return kept.count ? plan_over(lifting->arena, rest, child) : child;
}

static const Plan *lift(Lifting *lifting, const Plan *plan);

// A sort on columns that are not selected has such a projection above it.
static bool drops_sort_keys(const Plan *plan) {
  if (plan->kind != PLAN_PROJECT || plan->children.items[0]->kind != PLAN_SORT) return false;
  LIST_EACH(item, plan->exprs) TRY(item->kind == EXPR_COLUMN);
  return true;
}

// The limit applies to each outer row's matches, so it becomes a filter on their row numbers.
static const Plan *lift_through_limit(Lifting *lifting, const Plan *limit) {
  const Context *context = lifting->context;
  Arena *arena = lifting->arena;
  const Plan *child = limit->children.items[0];
  if (child->kind == PLAN_LIMIT && !child->global) child = child->children.items[0];
  ExprList columns = child->output, order = {0};
  if (drops_sort_keys(child)) child = child->children.items[0];
  if (child->kind == PLAN_SORT && !mentions_outer(child->order)) {
    order = child->order;
    child = child->children.items[0];
  } else if (child->kind == PLAN_SORT) {
    return refuse(lifting, "ORDER BY on an outer column");
  }
  if (!(child = lift(lifting, child))) return NULL;

  ExprList keys = needed_columns(lifting, (ExprList){0});
  const Function *row_number = aggregate_find("row_number");
  const Expr *call = expr_named_call(arena, "row_number", (ExprList){0});
  if (!row_number->bind(context, row_number, call, &call, lifting->error)) return NULL;
  Expr window = {
      EXPR_WINDOW, call->type,
      .args = exprs_concat(arena, exprs_concat(arena, EXPRS(arena, call), keys), order),
      .window = {keys.count, FRAME_ROWS, {.kind = BOUND_UNBOUNDED}, {.kind = BOUND_CURRENT}, NULL}};
  const Expr *number = expr_alias(context, expr_new(arena, window), "rn");
  child = plan_over(
      arena, (Plan){PLAN_WINDOW, .exprs = EXPRS(arena, number), .keys = keys, .order = order},
      child);
  ExprList bound =
      EXPRS(arena, expr_to_column(arena, number), expr_int(arena, (int32_t)limit->count));
  child = plan_over(
      arena, (Plan){PLAN_FILTER, .condition = function_must_call(context, "<=", bound)}, child);
  columns = exprs_concat(arena, columns, needed_columns(lifting, columns));
  return plan_over(arena, (Plan){PLAN_PROJECT, .exprs = columns}, child);
}

// Lifts from the one correlated child or, at the lowest correlated node, brings in the domain.
static const Plan *lift_from_children(Lifting *lifting, const Plan *plan) {
  Arena *arena = lifting->arena;
  int count = 0, side = 0;
  LIST_EACH(child, plan->children) {
    if (plan_is_correlated(arena, child)) count++, side = child_index;
  }
  if (plan->kind == PLAN_JOIN) {
    JoinType type = plan->join.type;
    if (!count && type == JOIN_RIGHT) side = 1;
    bool kept = type == JOIN_INNER || type == JOIN_CROSS ||
                (type != JOIN_FULL && side == (type == JOIN_RIGHT));
    if (count > 1 || !kept) return refuse(lifting, "this join");
  } else if (plan->children.count != 1) {
    return refuse(lifting, "a set operation");
  }
  PlanList children = plan_list(arena, plan->children.items, plan->children.count);
  if (count && !(children.items[side] = lift(lifting, children.items[side]))) return NULL;
  if (!count && lifting->domain) {
    Plan join = {PLAN_JOIN, .resolved = true,
                 .children = PLANS(arena, children.items[side], lifting->domain)};
    children.items[side] = plan_new(arena, join);
  }
  return plan_with_children(arena, plan, children);
}

static const Plan *lift(Lifting *lifting, const Plan *plan) {
  Arena *arena = lifting->arena;
  if (plan->kind == PLAN_LIMIT) return lift_through_limit(lifting, plan);
  bool is_root = plan == lifting->root;
  if (!(plan = lift_from_children(lifting, plan))) return NULL;
  if (lifting->domain) plan = plan_map_exprs(arena, plan, outer_to_domain, lifting);
  Plan node = *plan;
  switch (plan->kind) {
    case PLAN_FILTER: return lift_from_filter(lifting, plan);
    case PLAN_SORT: return plan->children.items[0];
    case PLAN_AGGREGATE:
      if (!node.keys.count && !is_root) return refuse(lifting, "an aggregate in this place");
      node.keys = exprs_concat(arena, node.keys, needed_columns(lifting, node.keys));
      [[fallthrough]];
    case PLAN_PROJECT:
      node.exprs = exprs_concat(arena, node.exprs, needed_columns(lifting, node.exprs));
      return plan_new(arena, node);
    case PLAN_JOIN:
    case PLAN_DISTINCT:
    case PLAN_ALIAS:
    case PLAN_HINT: return plan;
    default: return refuse(lifting, "a window, a generator or an offset");
  }
}

bool decorrelate(const Context *context, const Plan *plan, const Plan *outer, Decorrelated *out,
                 Error *error) {
  Arena *arena = context->arena;
  *out = (Decorrelated){.plan = plan};
  if (!plan_is_correlated(arena, plan)) return true;
  Lifting lifting = {.context = context, .arena = arena, .error = error, .root = plan};
  if (needs_domain(arena, plan, false)) make_domain(&lifting, outer);
  TRY(out->plan = lift(&lifting, plan));
  LIST_EACH(condition, lifting.conditions) {
    LIST_PUSH(arena, out->conditions, expr_from_outside(arena, condition));
  }
  return true;
}
