// Scalar subqueries that aggregate the same rows become one, which reads them once and gives a
// struct with a field for each.
#include "aggregates/aggregates.h"
#include "optimizer/rules.h"
#include "plan/fingerprint.h"
#include "plan/plan_print.h"

typedef struct {
  const Plan *rows;
  Fingerprint fingerprint;
  BufferKind buffer;  // aggregates that need different operators stay apart
  ExprList inputs;    // named, over `rows`
  ExprList results;   // named, over `inputs`
  const Expr *merged;
} Group;

typedef struct {
  const Plan *plan;
  int group, field;
} Member;

typedef struct {
  Optimizer *optimizer;
  LIST(Group) groups;
  LIST(Member) members;
} Merging;

static BufferKind buffer_kind(Optimizer *optimizer, const Plan *aggregate) {
  ExprList calls = {0};
  BufferKind kind = BUFFER_FIXED;
  collect_aggregate_calls(optimizer->scratch, aggregate->exprs, &calls);
  LIST_EACH(call, calls) kind = MAX(kind, aggregate_buffer_kind(call));
  return kind;
}

static int group_for(Merging *merging, const Plan *rows, BufferKind buffer) {
  Fingerprint fingerprint = fingerprint_plan(rows);
  LIST_EACH(group, merging->groups) {
    if (group.buffer == buffer && fingerprint_equal(group.fingerprint, fingerprint))
      return group_index;
  }
  LIST_PUSH(merging->optimizer->arena, merging->groups,
            (Group){.rows = rows, .fingerprint = fingerprint, .buffer = buffer});
  return merging->groups.count - 1;
}

static int position_adding(Arena *arena, ExprList *list, const Expr *named) {
  int position = exprs_find(*list, named);
  if (position >= 0) return position;
  LIST_PUSH(arena, *list, named);
  return list->count - 1;
}

static void add_member(Merging *merging, const Plan *plan) {
  if (plan->kind != PLAN_AGGREGATE || plan->keys.count > 0) return;
  Arena *arena = merging->optimizer->arena;
  const Plan *input = plan_child(plan);
  const Plan *rows = input->kind == PLAN_PROJECT ? plan_child(input) : input;
  ExprList inputs = input == rows ? rows->output : input->exprs, columns = {0};
  if (!exprs_are_deterministic(inputs) || !exprs_are_deterministic(plan->exprs)) return;

  int index = group_for(merging, rows, buffer_kind(merging->optimizer, plan));
  Group *group = &merging->groups.items[index];
  LIST_EACH(named, inputs) {
    const Expr *moved = expr_substitute(arena, named, rows->output, group->rows->output);
    int position = position_adding(arena, &group->inputs, moved);
    LIST_PUSH(arena, columns, expr_to_column(arena, group->inputs.items[position]));
  }
  const Expr *result = expr_substitute(arena, plan->exprs.items[0], input->output, columns);
  LIST_PUSH(arena, merging->members,
            (Member){plan, index, position_adding(arena, &group->results, result)});
}

static void add_members(Merging *merging, const Plan *plan) {
  Arena *scratch = merging->optimizer->scratch;
  LIST_EACH(child, plan->children) add_members(merging, child);
  ExprList subqueries = {0};
  exprs_collect_subqueries(scratch, plan_exprs(scratch, plan), &subqueries);
  LIST_EACH(subquery, subqueries) add_member(merging, subquery->subquery.plan);
}

// NULL when two results have one name, so that a struct could not tell them apart.
static const Expr *merged_subquery(Optimizer *optimizer, const Group *group) {
  const Context *context = optimizer->context;
  Arena *arena = optimizer->arena;
  const Plan *input = remove_noops(optimizer, make_project(optimizer, group->inputs, group->rows));
  const Plan *aggregate = make_aggregate(optimizer, (ExprList){0}, group->results, input);
  ExprList fields = {0};
  LIST_EACH(column, aggregate->output) {
    for (int i = 0; i < column_index; i++) {
      if (name_equal(aggregate->output.items[i]->name, column->name)) return NULL;
    }
    fields = exprs_concat(arena, fields, EXPRS(arena, expr_string(arena, column->name), column));
  }
  const Expr *value =
      expr_alias(context, function_must_call(context, "named_struct", fields), "mergedValue");
  aggregate = expand_distinct_aggregates(optimizer, aggregate);
  return expr_new(
      arena, (Expr){.kind = EXPR_SUBQUERY,
                    .type = value->type,
                    .nullable = true,
                    .id = context_new_id(context),
                    .subquery = {.plan = make_project(optimizer, EXPRS(arena, value), aggregate)}});
}

static const Expr *use_merged(const Expr *expr, void *state) {
  Merging *merging = state;
  Optimizer *optimizer = merging->optimizer;
  if (expr->kind != EXPR_SUBQUERY) return expr_map_args(optimizer->arena, expr, use_merged, state);
  LIST_EACH(member, merging->members) {
    const Group *group = &merging->groups.items[member.group];
    if (member.plan != expr->subquery.plan || !group->merged) continue;
    const Expr *name = expr_string(optimizer->arena, group->results.items[member.field]->name);
    return CALL(optimizer->context, "getfield", group->merged, name);
  }
  return expr;
}

static const Plan *use_merged_in(const Plan *plan, void *state) {
  return plan_map_exprs(((Merging *)state)->optimizer->arena, plan, use_merged, state);
}

const Plan *merge_scalar_subqueries(Optimizer *optimizer, const Plan *plan) {
  Merging merging = {.optimizer = optimizer};
  add_members(&merging, plan);
  if (merging.members.count < 2) return plan;
  LIST_EACH(group, merging.groups) {
    if (group.results.count > 1)
      merging.groups.items[group_index].merged = merged_subquery(optimizer, &group);
  }
  return plan_rewrite_up(optimizer->arena, plan, use_merged_in, &merging);
}
