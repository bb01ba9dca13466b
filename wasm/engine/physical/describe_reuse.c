// Work that a plan shares between nodes, as explain() shows it: exchanges and scalar subqueries.
#include "physical/describe.h"
#include "physical/planner.h"

static const Physical *find_original(const Physical *node, const Physical *reused) {
  if (is_reused_exchange(node)) return NULL;
  if (node->kind == reused->kind && physical_same_result(node, reused)) return node;
  LIST_EACH(child, node->children) {
    const Physical *found = find_original(child, reused);
    if (found) return found;
  }
  return NULL;
}

const Physical *exchange_original(const Physical *root, const Physical *reused) {
  const Physical *original = find_original(root, reused);
  return original ? original : reused;
}

typedef struct {
  Arena *arena;
  ExprList found;
} Collecting;

static const Expr *collect_subqueries(const Expr *expr, void *state) {
  Collecting *collecting = state;
  exprs_collect_subqueries(collecting->arena, (ExprList){.items = &expr, .count = 1},
                           &collecting->found);
  return expr;
}

ExprList node_subqueries(Arena *arena, const Physical *node) {
  Collecting collecting = {.arena = arena};
  Physical shown = *node;
  if (node->kind == PHYSICAL_CSV_SCAN) shown.csv.pushed = (ExprList){0};
  physical_map_exprs(arena, &shown, collect_subqueries, &collecting);
  return collecting.found;
}

// The first node to need the subquery, children before their parent.
static const Physical *first_host(Arena *arena, const Physical *node, int subquery_id) {
  LIST_EACH(child, node->children) {
    const Physical *host = first_host(arena, child, subquery_id);
    if (host) return host;
  }
  ExprList subqueries = node_subqueries(arena, node);
  LIST_EACH(subquery, subqueries) {
    if (subquery->id == subquery_id) return node;
  }
  return NULL;
}

static bool is_adaptive(const Expr *subquery) {
  return subquery->subquery.physical->kind == PHYSICAL_ADAPTIVE;
}

bool subquery_is_reused(const Describer *describer, const Physical *node, const Expr *subquery) {
  if (is_adaptive(subquery)) return false;
  const Physical *host = first_host(describer->context->arena, describer->root, subquery->id);
  return host && host != node;
}

const char *subquery_title(const Describer *describer, const Physical *node, const Expr *subquery) {
  return arena_printf(describer->context->arena, "%sSubquery %ssubquery#%d, [id=#%d]",
                      subquery_is_reused(describer, node, subquery) ? "ReusedSubquery " : "",
                      is_adaptive(subquery) ? "" : "scalar-", subquery->id, subquery->id);
}

typedef struct {
  const Describer *describer;
  const Physical *node;
} Titling;

static const Expr *use_titles(const Expr *expr, void *state) {
  Titling *titling = state;
  Arena *arena = titling->describer->context->arena;
  if (expr->kind != EXPR_SUBQUERY) return expr_map_args(arena, expr, use_titles, state);
  return expr_string(arena, subquery_title(titling->describer, titling->node, expr));
}

const Physical *with_subquery_titles(const Describer *describer, const Physical *node) {
  return physical_map_exprs(describer->context->arena, node, use_titles,
                            &(Titling){describer, node});
}
