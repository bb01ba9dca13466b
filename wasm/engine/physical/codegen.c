// Numbers the runs of nodes that Spark would compile together, which explain() marks with "*(n)".
#include "optimizer/predicates.h"
#include "physical/planner.h"
#include "physical/strategies.h"

// Functions that Spark interprets, so that a node which uses one is left out of its run.
static const char INTERPRETED[] =
    " approx_count_distinct pivotfirst json_tuple replicaterows to_csv from_csv "
    "schema_of_csv ";

static bool is_interpreted(const Expr *expr) {
  if (expr->kind == EXPR_LAMBDA || expr_is_call_among(expr, INTERPRETED)) return true;
  LIST_EACH(arg, expr->args) {
    if (is_interpreted(arg)) return true;
  }
  return false;
}

static bool any_interpreted(ExprList exprs) {
  LIST_EACH(expr, exprs) {
    if (is_interpreted(expr)) return true;
  }
  return false;
}

static int field_count(const Type *type) {
  int count = !type_is_nested(type);
  for (int i = 0; i < type->field_count; i++) count += field_count(type->fields[i].type);
  return count;
}

static bool is_too_wide(const Physical *node) {
  int count = 0;
  LIST_EACH(column, node->output) count += field_count(column->type);
  return count > MAX_COMPILED_FIELDS;
}

static bool kind_compiles(const Physical *node) {
  switch (node->kind) {
    case PHYSICAL_RANGE:
    case PHYSICAL_LOCAL_SCAN:
    case PHYSICAL_RDD_SCAN:
    case PHYSICAL_CHECKPOINT_SCAN:
    case PHYSICAL_ONE_ROW:
    case PHYSICAL_EMPTY:
    case PHYSICAL_PROJECT:
    case PHYSICAL_FILTER:
    case PHYSICAL_SORT:
    case PHYSICAL_LOCAL_LIMIT:
    case PHYSICAL_GLOBAL_LIMIT:
    case PHYSICAL_EXPAND:
    case PHYSICAL_GENERATE:
    case PHYSICAL_SAMPLE: return true;
    case PHYSICAL_AGGREGATE:
      return node->aggregate.strategy == AGGREGATE_HASH &&
             !any_interpreted(node->aggregate.functions);
    case PHYSICAL_JOIN:
      if (node->join.strategy != JOIN_NESTED_LOOP) return node->join.strategy != JOIN_CARTESIAN;
      return node->join.type != JOIN_EXISTENCE &&
             join_can_broadcast(node->join.type, node->join.build_left);
    default: return false;
  }
}

static bool compiles(const Physical *node) {
  if (!kind_compiles(node) || is_too_wide(node)) return false;
  LIST_EACH(child, node->children) {
    if (is_too_wide(child)) return false;
  }
  return !any_interpreted(node->exprs) && !any_interpreted(node->keys) &&
         !any_interpreted(node->order) && !(node->condition && is_interpreted(node->condition));
}

typedef struct {
  Arena *arena;
  int *next_id;
} Numbering;

static const Physical *number_runs(const Physical *node, void *state);

// Numbers the runs that feed this node's own. Each side of a shuffled join starts a new one.
static const Physical *number_inputs(const Physical *node, void *state) {
  if (!compiles(node)) return number_runs(node, state);
  Arena *arena = ((Numbering *)state)->arena;
  return physical_map_children(arena, node, is_shuffled_join(node) ? number_runs : number_inputs,
                               state);
}

static const Physical *mark_run(const Physical *node, void *state) {
  Numbering *numbering = state;
  if (!compiles(node)) return node;
  if (!is_shuffled_join(node))
    node = physical_map_children(numbering->arena, node, mark_run, state);
  Physical marked = *node;
  marked.codegen_id = *numbering->next_id;
  return physical_new(numbering->arena, marked);
}

static const Physical *number_runs(const Physical *node, void *state) {
  Numbering *numbering = state;
  if (node->kind == PHYSICAL_QUERY_STAGE) return node;
  if (!compiles(node) || node->kind == PHYSICAL_LOCAL_SCAN || node->kind == PHYSICAL_EMPTY) {
    return physical_map_children(numbering->arena, node, number_runs, state);
  }
  node = mark_run(number_inputs(node, state), state);
  ++*numbering->next_id;
  return node;
}

const Physical *physical_assign_codegen(Arena *arena, const Physical *root, int *next_id) {
  return number_runs(root, &(Numbering){arena, next_id});
}
