// Plans an aggregate as a partial and a final step, or as four steps when some of its functions
// take distinct values. The optimizer has left at most one set of distinct operands.
#include "aggregates/aggregates.h"
#include "optimizer/columns.h"
#include "optimizer/predicates.h"
#include "physical/strategies.h"
#include "plan/expr_print.h"

typedef struct {
  const Expr *call;
  const Expr *result;  // the column of its final value
  ExprList buffer;     // the columns of its partial value
} Step;
typedef LIST(Step) StepList;

typedef struct {
  const Context *context;
  Arena *arena;
  ExprList keys;         // named, over the input
  ExprList key_sources;  // as the result expressions spell them
  StepList plain, distinct;
} Aggregation;

static const Expr *with_phase(Arena *arena, const Expr *call, AggregatePhase phase) {
  Expr changed = *(phase == PHASE_PARTIAL ? call : aggregate_unfiltered(arena, call));
  changed.aggregate.phase = phase;
  return expr_new(arena, changed);
}

// Spark names a result after its function, less any DISTINCT and FILTER.
static const char *result_name(Arena *arena, const Expr *call) {
  Expr bare = *with_phase(arena, call, PHASE_FINAL);
  bare.aggregate.distinct = false;
  if (!expr_is_call_among(call, " first last any_value "))
    return expr_text(arena, &bare, PRINT_PLAN);
  return arena_printf(arena, "%s(%s)%s", call->function->name,
                      expr_text(arena, operand(call, 0), PRINT_PLAN),
                      call->aggregate.ignore_nulls ? " ignore nulls" : "()");
}

static const Expr *result_of(Aggregation *aggregation, const Expr *call) {
  Arena *arena = aggregation->arena;
  StepList *steps = call->aggregate.distinct ? &aggregation->distinct : &aggregation->plain;
  LIST_EACH(step, *steps) {
    if (expr_equal(step.call, call) && expr_is_deterministic(call)) return step.result;
  }
  Step step = {.call = call};
  step.result =
      expr_column(aggregation->context, result_name(arena, call), call->type, call->nullable);
  const Type *schema = aggregate_buffer_schema(arena, call);
  for (int i = 0; i < schema->field_count; i++) {
    Field field = schema->fields[i];
    LIST_PUSH(arena, step.buffer,
              expr_column(aggregation->context, field.name, field.type, field.nullable));
  }
  LIST_PUSH(arena, *steps, step);
  return step.result;
}

// Restates a result expression over the key columns and the functions' results.
static const Expr *over_results(const Expr *expr, void *state) {
  Aggregation *aggregation = state;
  if (expr->kind == EXPR_AGGREGATE) return result_of(aggregation, expr);
  if (expr->kind == EXPR_ALIAS || expr->kind == EXPR_LITERAL) return expr;
  int key = exprs_find(aggregation->key_sources, expr);
  if (key < 0 || expr->kind == EXPR_COLUMN) return expr;
  return expr_to_column(aggregation->arena, aggregation->keys.items[key]);
}

static const Expr *named_key(const Context *context, const Expr *key) {
  const Expr *normalized = key_normalized(context, key);
  if (key->kind != EXPR_COLUMN) {
    return expr_alias(context, normalized, expr_text(context->arena, key, PRINT_PLAN));
  }
  return normalized == key ? key : alias_like(context->arena, normalized, key);
}

static AggregateStrategy choose_strategy(ExprList functions) {
  bool fixed = true;
  LIST_EACH(call, functions) {
    BufferKind kind = aggregate_buffer_kind(call);
    if (kind == BUFFER_OBJECT) return AGGREGATE_OBJECT_HASH;
    fixed &= kind == BUFFER_FIXED;
  }
  return fixed ? AGGREGATE_HASH : AGGREGATE_SORT;
}

static void add_steps(Aggregation *aggregation, Physical *node, StepList steps,
                      AggregatePhase phase) {
  Arena *arena = aggregation->arena;
  bool lists_results = phase == PHASE_FINAL || aggregation->distinct.count > 0;
  LIST_EACH(step, steps) {
    ExprList result = EXPRS(arena, step.result);
    LIST_PUSH(arena, node->aggregate.functions, with_phase(arena, step.call, phase));
    if (phase != PHASE_PARTIAL) {
      node->aggregate.buffers = exprs_concat(arena, node->aggregate.buffers, step.buffer);
    }
    node->aggregate.results =
        exprs_concat(arena, node->aggregate.results, phase == PHASE_FINAL ? result : step.buffer);
    node->aggregate.attributes =
        exprs_concat(arena, node->aggregate.attributes, lists_results ? result : step.buffer);
  }
}

typedef struct {
  ExprList keys;
  bool gathers;  // needs all the rows of a group in one partition
  AggregatePhase plain_phase;
  AggregatePhase distinct_phase;  // PHASE_COMPLETE: the distinct functions take no part yet
  ExprList results;               // of the final step
} Layer;

static const Physical *add_layer(Aggregation *aggregation, Layer layer, const Physical *child) {
  Arena *arena = aggregation->arena;
  Physical node = {.kind = PHYSICAL_AGGREGATE, .keys = layer.keys, .exprs = layer.results};
  add_steps(aggregation, &node, aggregation->plain, layer.plain_phase);
  if (layer.distinct_phase != PHASE_COMPLETE) {
    add_steps(aggregation, &node, aggregation->distinct, layer.distinct_phase);
  }
  node.aggregate.strategy = choose_strategy(node.aggregate.functions);
  node.aggregate.needs_distribution = layer.gathers;
  if (layer.gathers) node.aggregate.distribution = layer.keys;
  if (layer.plain_phase != PHASE_FINAL) {
    node.exprs = exprs_concat(arena, exprs_to_columns(arena, layer.keys), node.aggregate.results);
  }
  return physical_over(arena, node, child);
}

// Groups by the keys and the distinct operands, so that each combination is left once, and starts
// the distinct functions on what remains.
static const Physical *remove_duplicates(Aggregation *aggregation, const Physical *child) {
  Arena *arena = aggregation->arena;
  ExprList operands = {0}, named = {0};
  LIST_EACH(arg, aggregation->distinct.items[0].call->args) {
    if (expr_is_foldable(arg) || exprs_find(operands, arg) >= 0) continue;
    LIST_PUSH(arena, operands, arg);
    LIST_PUSH(arena, named, named_key(aggregation->context, arg));
  }
  ExprList operand_columns = exprs_to_columns(arena, named);
  LIST_EACH(step, aggregation->distinct) {
    aggregation->distinct.items[step_index].call =
        expr_replace_equal(arena, step.call, operands, operand_columns);
  }
  ExprList all_keys = exprs_concat(arena, aggregation->keys, named);
  child = add_layer(aggregation, (Layer){.keys = all_keys, .plain_phase = PHASE_PARTIAL}, child);
  Layer merge = {.keys = exprs_to_columns(arena, all_keys),
                 .gathers = true,
                 .plain_phase = PHASE_PARTIAL_MERGE};
  child = add_layer(aggregation, merge, child);
  Layer start = {.keys = exprs_to_columns(arena, aggregation->keys),
                 .plain_phase = PHASE_PARTIAL_MERGE,
                 .distinct_phase = PHASE_PARTIAL};
  return add_layer(aggregation, start, child);
}

const Physical *plan_aggregate(Planner *planner, const Plan *plan) {
  Arena *arena = planner->arena;
  const Physical *child = plan_node(planner, plan_child(plan), false);
  if (!child) return NULL;
  Aggregation aggregation = {.context = planner->context, .arena = arena};
  LIST_EACH(key, plan->keys) {
    LIST_PUSH(arena, aggregation.key_sources, expr_unalias(key));
    LIST_PUSH(arena, aggregation.keys, named_key(planner->context, expr_unalias(key)));
  }
  Layer final = {.keys = exprs_to_columns(arena, aggregation.keys),
                 .gathers = true,
                 .plain_phase = PHASE_FINAL,
                 .distinct_phase = PHASE_FINAL};
  LIST_EACH(expr, plan->exprs) {
    LIST_PUSH(arena, final.results, expr_replace(arena, expr, over_results, &aggregation));
  }
  Layer partial = {.keys = aggregation.keys, .plain_phase = PHASE_PARTIAL};
  child = aggregation.distinct.count ? remove_duplicates(&aggregation, child)
                                     : add_layer(&aggregation, partial, child);
  return add_layer(&aggregation, final, child);
}
