// A plan that uses one frame twice. The later use gets new column ids, so that every id means one
// column; a df["x"] that could then mean either is an error.
#include <stdlib.h>

#include "analyzer/resolver.h"
#include "plan/expr_print.h"

typedef struct {
  Analyzer *analyzer;
  int operator_size;  // what each operator adds to the size of the query
  IntList ids;
} Definitions;

static bool collect_definitions(const Plan *plan, Definitions *found);

static bool collect_in_expr(const Expr *expr, Definitions *found) {
  if (expr->kind == EXPR_ALIAS) LIST_PUSH(found->analyzer->arena, found->ids, expr->id);
  if (expr->kind == EXPR_SUBQUERY) TRY(collect_definitions(expr->subquery.plan, found));
  LIST_EACH(arg, expr->args) TRY(collect_in_expr(arg, found));
  return true;
}

static bool states_output(const Plan *plan) {
  return !plan->children.count || plan->kind == PLAN_EXPAND || plan->kind == PLAN_GENERATE;
}

static bool collect_definitions(const Plan *plan, Definitions *found) {
  TRY(count_size(found->analyzer, found->operator_size));
  if (states_output(plan)) {
    LIST_EACH(column, plan->output) LIST_PUSH(found->analyzer->arena, found->ids, column->id);
  }
  LIST_EACH(expr, plan->exprs) TRY(collect_in_expr(expr, found));
  if (plan->condition) TRY(collect_in_expr(plan->condition, found));
  LIST_EACH(child, plan->children) TRY(collect_definitions(child, found));
  return true;
}

static int compare_ids(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static void sort_ids(IntList ids) {
  if (ids.count) qsort(ids.items, (size_t)ids.count, sizeof(int), compare_ids);
}

static const int *find_id(IntList sorted, int id) {
  return sorted.count ? bsearch(&id, sorted.items, (size_t)sorted.count, sizeof id, compare_ids)
                      : NULL;
}

// The id at position i of `old_ids` becomes `first_id` + i.
typedef struct {
  Arena *arena;
  IntList old_ids;
  int first_id;
  bool in_subquery;  // elsewhere an outer reference is to a plan that is not being renewed
} Renewal;

static const Plan *renew_node(const Plan *plan, void *state);

static const Expr *renew_part(const Expr *expr, void *state) {
  Renewal *renewal = state;
  Expr renewed = *expr;
  if (expr->kind == EXPR_SUBQUERY) {
    Renewal inner = *renewal;
    inner.in_subquery = true;
    renewed.subquery.plan =
        plan_rewrite_up(renewal->arena, expr->subquery.plan, renew_node, &inner);
    return expr_new(renewal->arena, renewed);
  }
  bool has_id = expr->kind == EXPR_COLUMN || expr->kind == EXPR_ALIAS ||
                (expr->kind == EXPR_OUTER && renewal->in_subquery);
  const int *found = has_id ? find_id(renewal->old_ids, expr->id) : NULL;
  if (!found) return expr;
  renewed.id = renewal->first_id + (int)(found - renewal->old_ids.items);
  return expr_new(renewal->arena, renewed);
}

static const Expr *renew_expr(const Expr *expr, void *state) {
  return expr_rewrite_up(((Renewal *)state)->arena, expr, renew_part, state);
}

static const Plan *renew_node(const Plan *plan, void *state) {
  Arena *arena = ((Renewal *)state)->arena;
  Plan node = *plan_map_exprs(arena, plan, renew_expr, state);
  if (!exprs_map(arena, &node.hidden, renew_part, state)) return NULL;
  if (states_output(plan) && !exprs_map(arena, &node.output, renew_part, state)) return NULL;
  return plan_new(arena, node);
}

// Renews those of the plan's ids that are in `taken`, or all of them when it is NULL.
static const Plan *renew_columns(Analyzer *analyzer, const Plan *plan, IntList own,
                                 const IntList *taken) {
  Renewal renewal = {.arena = analyzer->arena, .first_id = *analyzer->context->next_id};
  sort_ids(own);
  LIST_EACH(id, own) {
    if ((id_index && own.items[id_index - 1] == id) || (taken && !find_id(*taken, id))) continue;
    LIST_PUSH(analyzer->arena, renewal.old_ids, id);
    context_new_id(analyzer->context);
  }
  return renewal.old_ids.count ? plan_rewrite_up(analyzer->arena, plan, renew_node, &renewal)
                               : plan;
}

const Plan *renew_all_columns(Analyzer *analyzer, const Plan *plan) {
  Definitions own = {.analyzer = analyzer, .operator_size = OPERATOR_SIZE};
  return collect_definitions(plan, &own) ? renew_columns(analyzer, plan, own.ids, NULL) : NULL;
}

bool separate_children(Analyzer *analyzer, PlanList *children) {
  // A chain of unions walks its first input at every link, so that counts for little.
  Definitions taken = {.analyzer = analyzer, .operator_size = 1};
  TRY(collect_definitions(children->items[0], &taken));
  PlanList separated = PLANS(analyzer->arena, children->items[0]);
  for (int i = 1; i < children->count; i++) {
    Definitions own = {.analyzer = analyzer, .operator_size = OPERATOR_SIZE};
    TRY(collect_definitions(children->items[i], &own));
    sort_ids(taken.ids);
    LIST_PUSH(analyzer->arena, separated,
              renew_columns(analyzer, children->items[i], own.ids, &taken.ids));
    LIST_EACH(id, own.ids) LIST_PUSH(analyzer->arena, taken.ids, id);
  }
  *children = separated;
  return true;
}

// Whether a renewed copy of the column's frame, somewhere in the plan, supplies it to `input` too.
static bool has_twin(const Plan *plan, const Expr *column, ExprList input) {
  if (plan->frame == column->frame) {
    if (exprs_find_id(plan->output, column->id) >= 0) return false;
    LIST_EACH(twin, plan->output) {
      if (name_equal(twin->name, column->name) && exprs_find_id(input, twin->id) >= 0) return true;
    }
    return false;
  }
  LIST_EACH(child, plan->children) {
    if (has_twin(child, column, input)) return true;
  }
  return false;
}

static void collect_ambiguous(Arena *arena, const Plan *plan, ExprList input, const Expr *expr,
                              NameList *found) {
  if (expr->kind == EXPR_COLUMN && expr->frame && has_twin(plan, expr, input)) {
    LIST_PUSH(arena, *found, expr_text(arena, expr, PRINT_PLAN));
  }
  LIST_EACH(arg, expr->args) collect_ambiguous(arena, plan, input, arg, found);
}

bool check_frame_columns(Analyzer *analyzer, const Plan *plan) {
  ExprList input = scope_of(analyzer, plan->children).input,
           exprs = plan_exprs(analyzer->arena, plan);
  NameList ambiguous = {0};
  LIST_EACH(expr, exprs) collect_ambiguous(analyzer->arena, plan, input, expr, &ambiguous);
  return !ambiguous.count ||
         fail_resolving(
             analyzer, NOWHERE, ERR_AMBIGUOUS_SELF_JOIN,
             "Column %s are ambiguous. It's probably because you joined several Datasets together, "
             "and some of these Datasets are the same. This column points to one of the Datasets "
             "but Spark is unable to figure out which one. Please alias the Datasets with "
             "different names via `Dataset.as` before joining them, and specify the column using "
             "qualified name, e.g. `df.as(\"a\").join(df.as(\"b\"), $\"a.id\" > $\"b.id\")`. You "
             "can also set spark.sql.analyzer.failAmbiguousSelfJoin to false to disable this "
             "check.",
             joined_names(analyzer, ambiguous));
}
