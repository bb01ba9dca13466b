// Questions about expression trees, and rewrites of them.
#include <math.h>

#include "plan/function.h"

bool expr_is_call(const Expr *expr, const char *function_name) {
  return (expr->kind == EXPR_CALL || expr->kind == EXPR_AGGREGATE) &&
         strcmp(expr->function->name, function_name) == 0;
}

static bool literals_equal(const Expr *a, const Expr *b) {
  if (!type_equal(a->type, b->type) || value_compare(a->type, a->value, b->value)) return false;
  return a->value.null || !type_is_floating(a->type) || signbit(a->value.d) == signbit(b->value.d);
}

static bool bounds_equal(FrameBound a, FrameBound b) {
  return a.kind == b.kind && (a.kind != BOUND_OFFSET || expr_equal(a.offset, b.offset));
}

static bool names_equal(NameList a, NameList b) {
  if (a.count != b.count) return false;
  LIST_EACH(name, a) TRY(name_equal(name, b.items[name_index]));
  return true;
}

static bool aggregate_options_equal(const Expr *a, const Expr *b) {
  return a->aggregate.distinct == b->aggregate.distinct &&
         a->aggregate.filtered == b->aggregate.filtered &&
         a->aggregate.ignore_nulls == b->aggregate.ignore_nulls &&
         a->aggregate.phase == b->aggregate.phase;
}

// Compares two nodes of one kind, operands aside.
static bool nodes_equal(const Expr *a, const Expr *b) {
  switch (a->kind) {
    case EXPR_LITERAL: return literals_equal(a, b);
    case EXPR_COLUMN:
    case EXPR_OUTER:
    case EXPR_VARIABLE: return a->id == b->id;
    case EXPR_CAST: return a->cast.mode == b->cast.mode && type_equal(a->type, b->type);
    case EXPR_CALL:
    case EXPR_AGGREGATE:
      return a->function == b->function && a->flags == b->flags && aggregate_options_equal(a, b) &&
             type_equal(a->type, b->type);
    case EXPR_ORDER:
      return a->order.descending == b->order.descending &&
             a->order.nulls_first == b->order.nulls_first;
    case EXPR_WINDOW:
      return a->window.partition_count == b->window.partition_count &&
             a->window.frame == b->window.frame && bounds_equal(a->window.lower, b->window.lower) &&
             bounds_equal(a->window.upper, b->window.upper);
    case EXPR_UDF: return a->udf.handle == b->udf.handle;
    case EXPR_SUBQUERY:
      return a->subquery.kind == b->subquery.kind && a->subquery.plan == b->subquery.plan;
    case EXPR_NAME:
    case EXPR_STAR: return names_equal(a->qualifier, b->qualifier);
    case EXPR_NAMED_CALL: return name_equal(a->name, b->name) && aggregate_options_equal(a, b);
    case EXPR_ORDINAL: return a->value.i == b->value.i;
    default: return true;
  }
}

bool expr_equal(const Expr *a, const Expr *b) {
  a = expr_unalias(a);
  b = expr_unalias(b);
  if (a == b) return true;
  if (a->kind != b->kind || a->args.count != b->args.count || !nodes_equal(a, b)) return false;
  const Expr **x = a->args.items, **y = b->args.items;
  int same = 0;
  while (same < a->args.count && expr_equal(x[same], y[same])) same++;
  if (same == a->args.count) return true;
  return same == 0 && a->kind == EXPR_CALL && a->args.count == 2 &&
         (a->function->traits & TRAIT_COMMUTATIVE) && expr_equal(x[0], y[1]) &&
         expr_equal(x[1], y[0]);
}

bool expr_is_deterministic(const Expr *expr) {
  if (expr->kind == EXPR_UDF && !expr->udf.deterministic) return false;
  if (expr->function && (expr->function->traits & TRAIT_NONDETERMINISTIC)) return false;
  LIST_EACH(arg, expr->args) TRY(expr_is_deterministic(arg));
  return true;
}

bool expr_is_foldable(const Expr *expr) {
  bool pure_call = expr->kind == EXPR_CALL && expr->function->kind == FUNCTION_SCALAR &&
                   !(expr->function->traits & TRAIT_NONDETERMINISTIC);
  if (!pure_call && expr->kind != EXPR_LITERAL && expr->kind != EXPR_CAST) return false;
  LIST_EACH(arg, expr->args) TRY(expr_is_foldable(arg));
  return true;
}

bool expr_contains(const Expr *expr, ExprKind kind) {
  if (expr->kind == kind) return true;
  LIST_EACH(arg, expr->args) {
    if (expr_contains(arg, kind)) return true;
  }
  return false;
}

void expr_collect_columns(Arena *arena, const Expr *expr, ExprList *columns) {
  if (expr->kind == EXPR_COLUMN && exprs_find_id(*columns, expr->id) < 0)
    LIST_PUSH(arena, *columns, expr);
  LIST_EACH(arg, expr->args) expr_collect_columns(arena, arg, columns);
}

bool expr_uses_only(const Expr *expr, ExprList columns) {
  if (expr->kind == EXPR_COLUMN) return exprs_find_id(columns, expr->id) >= 0;
  LIST_EACH(arg, expr->args) TRY(expr_uses_only(arg, columns));
  return true;
}

void expr_collect_conjuncts(Arena *arena, const Expr *expr, ExprList *parts) {
  if (!expr_is_call(expr, "and")) {
    LIST_PUSH(arena, *parts, expr);
    return;
  }
  LIST_EACH(arg, expr->args) expr_collect_conjuncts(arena, arg, parts);
}

bool exprs_map(Arena *arena, ExprList *list, ExprRule *rule, void *state) {
  ExprList mapped = *list;
  for (int i = 0; i < list->count; i++) {
    const Expr *item = rule(list->items[i], state);
    if (!item) return false;
    if (item == list->items[i]) continue;
    if (mapped.items == list->items) mapped = expr_list(arena, list->items, list->count);
    mapped.items[i] = item;
  }
  *list = mapped;
  return true;
}

const Expr *expr_map_args(Arena *arena, const Expr *expr, ExprRule *rule, void *state) {
  ExprList args = expr->args;
  if (!exprs_map(arena, &args, rule, state)) return NULL;
  return args.items == expr->args.items ? expr : expr_with_args(arena, expr, args);
}

typedef struct {
  Arena *arena;
  ExprRule *rule;
  void *state;
} Walk;

static const Expr *walk_up(const Expr *expr, void *state) {
  Walk *walk = state;
  expr = expr_map_args(walk->arena, expr, walk_up, walk);
  return expr ? walk->rule(expr, walk->state) : NULL;
}

const Expr *expr_rewrite_up(Arena *arena, const Expr *expr, ExprRule *rule, void *state) {
  return walk_up(expr, &(Walk){arena, rule, state});
}

static const Expr *walk_replacing(const Expr *expr, void *state) {
  Walk *walk = state;
  const Expr *replaced = walk->rule(expr, walk->state);
  return replaced == expr ? expr_map_args(walk->arena, expr, walk_replacing, walk) : replaced;
}

const Expr *expr_replace(Arena *arena, const Expr *expr, ExprRule *rule, void *state) {
  return walk_replacing(expr, &(Walk){arena, rule, state});
}

typedef struct {
  ExprList from, to;
} Substitution;

static const Expr *substitute_column(const Expr *expr, void *state) {
  const Substitution *substitution = state;
  int index = expr->kind == EXPR_COLUMN ? exprs_find_id(substitution->from, expr->id) : -1;
  return index < 0 ? expr : substitution->to.items[index];
}

const Expr *expr_substitute(Arena *arena, const Expr *expr, ExprList from, ExprList to) {
  return expr_replace(arena, expr, substitute_column, &(Substitution){from, to});
}
