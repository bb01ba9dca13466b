// The planner's steps in order: choosing nodes, planning subqueries, adding exchanges, and then
// either handing over to adaptive execution or numbering codegen runs and reusing exchanges.
#include "physical/planner.h"

#include "physical/requirements.h"
#include "physical/strategies.h"

typedef struct {
  Planner planner;
  bool adaptive;
  ExprList subqueries;  // those planned so far
} Preparation;

static const Physical *prepare(Preparation *preparation, const Physical *root);

static const Expr *note_subquery(const Expr *expr, void *state) {
  *(bool *)state |= expr_contains(expr, EXPR_SUBQUERY);
  return expr;
}

static bool benefits_from_adapting(Arena *arena, const Physical *node) {
  bool benefits =
      node->kind == PHYSICAL_EXCHANGE || physical_needs_distribution(node) ||
      (node->kind == PHYSICAL_CACHE_SCAN && node->cache.data->physical->kind == PHYSICAL_ADAPTIVE);
  physical_map_exprs(arena, node, note_subquery, &benefits);
  LIST_EACH(child, node->children) benefits = benefits || benefits_from_adapting(arena, child);
  return benefits;
}

// Subqueries that give the same result share one plan and one id, so that they run once.
static const Expr *plan_subqueries_in(const Expr *expr, void *state) {
  Preparation *preparation = state;
  Arena *arena = preparation->planner.arena;
  if (expr->kind != EXPR_SUBQUERY) return expr_map_args(arena, expr, plan_subqueries_in, state);
  LIST_EACH(earlier, preparation->subqueries) {
    if (earlier->subquery.plan == expr->subquery.plan) return earlier;
  }
  const Physical *root = plan_root(&preparation->planner, expr->subquery.plan);
  if (!root) return NULL;
  Expr planned = *expr;
  planned.subquery.physical = prepare(preparation, root);
  if (!planned.subquery.physical) return NULL;
  LIST_EACH(earlier, preparation->subqueries) {
    if (physical_same_result(earlier->subquery.physical, planned.subquery.physical)) return earlier;
  }
  expr = expr_new(arena, planned);
  LIST_PUSH(arena, preparation->subqueries, expr);
  return expr;
}

static const Physical *plan_subqueries(const Physical *node, void *state) {
  Arena *arena = ((Preparation *)state)->planner.arena;
  node = physical_map_children(arena, node, plan_subqueries, state);
  return node ? physical_map_exprs(arena, node, plan_subqueries_in, state) : NULL;
}

typedef struct {
  Arena *arena;
  PhysicalList originals;
  ExprList subqueries;  // those visited
} Reuse;

static const Physical *reuse_exchanges(const Physical *node, void *state);

static const Expr *reuse_in_subqueries(const Expr *expr, void *state) {
  Reuse *reuse = state;
  if (expr->kind != EXPR_SUBQUERY)
    return expr_map_args(reuse->arena, expr, reuse_in_subqueries, state);
  LIST_EACH(visited, reuse->subqueries) {
    if (visited->id == expr->id) return visited;
  }
  Expr revised = *expr;
  revised.subquery.physical = reuse_exchanges(expr->subquery.physical, state);
  expr = expr_new(reuse->arena, revised);
  LIST_PUSH(reuse->arena, reuse->subqueries, expr);
  return expr;
}

static const Physical *reuse_exchanges(const Physical *node, void *state) {
  Reuse *reuse = state;
  bool is_exchange = node->kind == PHYSICAL_EXCHANGE || node->kind == PHYSICAL_BROADCAST;
  LIST_EACH(original, reuse->originals) {
    if (!is_exchange || !physical_same_result(original, node)) continue;
    Physical reused = *node;
    reused.exchange.reused = true;
    reused.exchange.plan_id = original->exchange.plan_id;
    return physical_new(reuse->arena, reused);
  }
  node = physical_map_children(reuse->arena, node, reuse_exchanges, state);
  node = physical_map_exprs(reuse->arena, node, reuse_in_subqueries, state);
  if (is_exchange) LIST_PUSH(reuse->arena, reuse->originals, node);
  return node;
}

static const Physical *prepare(Preparation *preparation, const Physical *root) {
  Arena *arena = preparation->planner.arena;
  root = plan_subqueries(root, preparation);
  if (!root) return NULL;
  root = physical_ensure_requirements(preparation->planner.context, root);
  if (preparation->adaptive) {
    return physical_over(
        arena, (Physical){.kind = PHYSICAL_ADAPTIVE, .adaptive = {.initial = root}}, root);
  }
  int next_id = 1;
  return physical_assign_codegen(arena, root, &next_id);
}

static bool plan_whole(const Context *context, const Plan *optimized, bool collected,
                       const Physical **out, Error *error) {
  Preparation preparation = {.planner = {context, context->arena, error}};
  const Physical *root = collected ? plan_root(&preparation.planner, optimized)
                                   : plan_node(&preparation.planner, optimized, true);
  if (!root) return false;
  preparation.adaptive =
      context->settings->adaptive && benefits_from_adapting(context->arena, root);
  *out = prepare(&preparation, root);
  if (*out && !preparation.adaptive)
    *out = reuse_exchanges(*out, &(Reuse){.arena = context->arena});
  return *out != NULL;
}

bool plan_physical(const Context *context, const Plan *optimized, const Physical **out,
                   Error *error) {
  return plan_whole(context, optimized, true, out, error);
}

bool plan_physical_write(const Context *context, const Plan *optimized, const Physical **out,
                         Error *error) {
  return plan_whole(context, optimized, false, out, error);
}
