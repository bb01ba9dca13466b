// The analyzer's one pass: from the leaves up, each node is resolved against its children.
#include "analyzer/resolver.h"

// Later phases walk a shared subtree once for each use, so a plan's size is counted that way.
enum { MAX_SIZE = 4000000 };

bool count_size(Analyzer *analyzer, int size) {
  if ((analyzer->size += size) <= MAX_SIZE) return true;
  return error_raise(analyzer->error, ERR_LIMIT,
                     "This query's plan is too large for Larder. Cut it with localCheckpoint().");
}

static bool check_depth(Analyzer *analyzer, const Plan *plan) {
  if (plan->depth <= PLAN_MAX_DEPTH) return true;
  return error_raise(analyzer->error, ERR_LIMIT,
                     "This query's plan is more than %d operators deep. Cut it with "
                     "localCheckpoint(), or make many columns in one select.",
                     PLAN_MAX_DEPTH);
}

#define BAD_COUNT "The limit like expression \"%s\" is invalid. The "

static const Plan *resolve_count(Analyzer *analyzer, Plan node) {
  const char *clause = node.kind == PLAN_LIMIT  ? "limit"
                       : node.kind == PLAN_TAIL ? "tail"
                                                : "offset";
  const Expr *count = node.condition ?: expr_long(analyzer->arena, node.count);
  if (!(count = resolve_expr(count, &(Scope){.analyzer = analyzer}))) return NULL;
  const char *text = pretty(analyzer, count);
  Origin origin = AT(count);
  if (!expr_is_foldable(count)) {
    return fail_check(analyzer, origin, ERR_LIMIT_UNFOLDABLE,
                      BAD_COUNT "%s expression must evaluate to a constant value.", text, clause);
  }
  if (node.condition && count->type->id != TYPE_INT) {
    return fail_check(analyzer, origin, ERR_LIMIT_TYPE,
                      BAD_COUNT "%s expression must be integer type, but got \"%s\".", text, clause,
                      type_sql(analyzer->arena, count->type));
  }
  if (!(count = fold_to_literal(analyzer, count, count->type))) return NULL;
  if (count->value.null) {
    return fail_check(analyzer, origin, ERR_LIMIT_NULL,
                      BAD_COUNT "evaluated %s expression must not be null.", text, clause);
  }
  if (count->value.i < 0) {
    return fail_check(analyzer, origin, ERR_LIMIT_NEGATIVE,
                      BAD_COUNT "%s expression must be equal to or greater than 0, but got %lld.",
                      text, clause, (long long)count->value.i);
  }
  node.count = count->value.i;
  node.condition = NULL;
  return finish_node(analyzer, node);
}

static const Plan *resolve_deduplicate(Analyzer *analyzer, Plan node) {
  Scope scope = scope_of(analyzer, node.children);
  if (!expand_stars(&scope, &node.keys)) return NULL;
  if (!exprs_map(analyzer->arena, &node.keys, resolve_expr, &scope)) return NULL;
  if (!check_no_maps(analyzer, node.kind == PLAN_DISTINCT ? scope.input : node.keys)) return NULL;
  return finish_node(analyzer, node);
}

// Each reference to a common table expression is replaced by its plan.
static const Plan *resolve_with(Analyzer *analyzer, const Plan *plan) {
  PlanList enclosing = analyzer->tables;
  const Plan *result = NULL;
  LIST_EACH(child, plan->children) {
    if (!(result = resolve_plan(child, analyzer))) break;
    if (child_index == plan->children.count - 1) break;
    Plan table = *result;
    table.common = true;
    LIST_PUSH(analyzer->arena, analyzer->tables, plan_new(analyzer->arena, table));
  }
  analyzer->tables = enclosing;
  return result;
}

// HAVING goes between an aggregate and the windows of its select list, so they resolve together.
static const Plan *resolve_having(Analyzer *analyzer, const Plan *having) {
  const Plan *aggregate =
      plan_map_children(analyzer->arena, having->children.items[0], resolve_plan, analyzer);
  return aggregate ? resolve_aggregate(analyzer, aggregate, having) : NULL;
}

static const Plan *resolve_node(Analyzer *analyzer, const Plan *plan) {
  switch (plan->kind) {
    case PLAN_TABLE: return resolve_table(analyzer, plan);
    case PLAN_VALUES: return resolve_values(analyzer, plan);
    case PLAN_CALL: return resolve_table_call(analyzer, plan);
    case PLAN_RENAME: return resolve_rename(analyzer, plan);
    case PLAN_PROJECT: return resolve_project(analyzer, plan);
    case PLAN_AGGREGATE: return resolve_aggregate(analyzer, plan, NULL);
    case PLAN_GENERATE: return resolve_generate(analyzer, plan);
    case PLAN_PIVOT: return resolve_pivot(analyzer, plan);
    case PLAN_UNPIVOT: return resolve_unpivot(analyzer, plan);
    case PLAN_JOIN: return resolve_join(analyzer, plan);
    case PLAN_FILTER:
    case PLAN_SORT:
    case PLAN_REPARTITION: return resolve_clause(analyzer, plan);
    case PLAN_UNION:
    case PLAN_INTERSECT:
    case PLAN_EXCEPT: return resolve_set_operation(analyzer, plan);
    case PLAN_LIMIT:
    case PLAN_OFFSET:
    case PLAN_TAIL: return resolve_count(analyzer, *plan);
    case PLAN_DISTINCT:
    case PLAN_DEDUPLICATE: return resolve_deduplicate(analyzer, *plan);
    default: return finish_node(analyzer, *plan);
  }
}

const Plan *resolve_plan(const Plan *plan, void *state) {
  Analyzer *analyzer = state;
  if (plan->resolved) return plan;
  if (!check_depth(analyzer, plan)) return NULL;
  const Plan *result;
  if (plan->kind == PLAN_WITH) {
    result = resolve_with(analyzer, plan);
  } else if (plan->kind == PLAN_HAVING) {
    result = resolve_having(analyzer, plan);
  } else {
    plan = plan_map_children(analyzer->arena, plan, resolve_plan, analyzer);
    if (!plan || (plan->kind != PLAN_JOIN && !check_frame_columns(analyzer, plan))) return NULL;
    result = resolve_node(analyzer, plan);
  }
  return result && check_depth(analyzer, result) ? result : NULL;
}

bool analyze(const Context *context, const Catalog *catalog, const Plan *plan, const Plan **out,
             Error *error) {
  Analyzer analyzer = {
      .context = context, .catalog = catalog, .arena = context->arena, .error = error};
  if (*context->next_id == 0) context_new_id(context);  // an alias with id 0 is unresolved
  TRY(*out = resolve_plan(plan, &analyzer));
  if ((*out)->frame) return true;
  Plan *root = arena_copy(context->arena, *out, sizeof **out);
  root->frame = context_new_id(context) + 1;
  *out = root;
  return true;
}

typedef struct {
  Arena *arena;
  int frame;
} Stamp;

static const Expr *stamp_column(const Expr *expr, void *state) {
  Stamp *stamp = state;
  if (expr->kind != EXPR_COLUMN) return expr;
  Expr column = *expr;
  column.frame = stamp->frame;
  return expr_new(stamp->arena, column);
}

bool analyze_expr(const Context *context, const Catalog *catalog, const Plan *input,
                  const Expr *expr, const Expr **out, Error *error) {
  Analyzer analyzer = {
      .context = context, .catalog = catalog, .arena = context->arena, .error = error};
  Scope scope = scope_of(&analyzer, PLANS(context->arena, input));
  bool is_name = expr->kind == EXPR_NAME;
  const Expr *resolved = is_name ? resolve_item(expr, &scope) : resolve_expr(expr, &scope);
  if (!resolved && is_name && error_is(error, ERR_NO_COLUMN)) {
    return fail_no_column(&analyzer, NOWHERE, expr->qualifier, input->output, false);
  }
  TRY(resolved);
  *out = expr_rewrite_up(context->arena, resolved, stamp_column,
                         &(Stamp){context->arena, input->frame});
  return true;
}
