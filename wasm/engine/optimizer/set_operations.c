// Restates distinct, intersect and except with aggregates and joins, and flattens unions.
#include "optimizer/rules.h"
#include "plan/fingerprint.h"

static const Plan *make_distinct(Optimizer *optimizer, const Plan *child) {
  return make_aggregate(optimizer, child->output, child->output, child);
}

static const Plan *make_union(Optimizer *optimizer, PlanList children) {
  return plan_new(optimizer->arena,
                  (Plan){.kind = PLAN_UNION, .resolved = true, .children = children});
}

static const Plan *replace_deduplicate(Optimizer *optimizer, const Plan *plan) {
  Arena *arena = optimizer->arena;
  ColumnMap keys = column_set(optimizer->scratch, plan->keys);
  ExprList exprs = {0};
  LIST_EACH(column, plan->output) {
    const Expr *kept = column;
    if (!column_map_has(&keys, column)) {
      const Expr *first = make_aggregate_call(optimizer, "first", EXPRS(arena, column), false);
      if (!first) return NULL;
      kept = expr_alias(optimizer->context, first, column->name);
    }
    LIST_PUSH(arena, exprs, kept);
  }
  // With no keys at all there is still one group, but only if there are rows.
  ExprList grouping = plan->keys.count ? plan->keys : EXPRS(arena, expr_int(arena, 1));
  return make_aggregate(optimizer, grouping, exprs, plan_child(plan));
}

// The same columns under new ids, for the side of a join that shares some with the other.
static const Plan *apart_from(Optimizer *optimizer, const Plan *plan, const Plan *other) {
  ColumnMap taken = column_set(optimizer->scratch, other->output);
  if (columns_kept(optimizer->scratch, plan->output, &taken).count == 0) return plan;
  ExprList aliases = {0};
  LIST_EACH(column, plan->output) {
    LIST_PUSH(optimizer->arena, aliases, expr_alias(optimizer->context, column, column->name));
  }
  return make_project(optimizer, aliases, plan);
}

static const Plan *replace_with_join(Optimizer *optimizer, const Plan *plan, JoinType type) {
  const Plan *left = plan_child(plan), *right = apart_from(optimizer, plan_right(plan), left);
  ExprList equalities = {0};
  LIST_EACH(column, left->output) {
    LIST_PUSH(optimizer->arena, equalities,
              CALL(optimizer->context, "<=>", column, right->output.items[column_index]));
  }
  const Expr *condition = function_conjunction(optimizer->context, equalities);
  return make_distinct(optimizer, make_join(optimizer, type, condition, left, right));
}

static const Plan *under_filters(const Plan *plan) {
  while (plan->kind == PLAN_FILTER) plan = plan_child(plan);
  return plan;
}

// A side of an except without the filters at its top or right under its projection. Their
// conditions are added to `removed`.
static const Plan *unfiltered(Optimizer *optimizer, const Plan *plan, ExprList *removed) {
  const Plan *top = plan->kind == PLAN_PROJECT ? plan_child(plan) : plan;
  for (const Plan *filter = top; filter->kind == PLAN_FILTER; filter = plan_child(filter)) {
    *removed = exprs_concat(optimizer->arena, EXPRS(optimizer->arena, filter->condition), *removed);
  }
  return top == plan ? under_filters(top) : with_child(optimizer, plan, under_filters(top));
}

// Taking away a filtered copy of the same rows is the opposite filter. NULL when that is not so.
static const Plan *except_as_filter(Optimizer *optimizer, const Plan *plan) {
  const Context *context = optimizer->context;
  const Plan *left = plan_child(plan), *right = plan_right(plan);
  ExprList ignored = {0}, conditions = {0};
  const Plan *right_rows = unfiltered(optimizer, right, &conditions);
  const Expr *condition = function_conjunction(context, conditions);
  if (!condition || !expr_is_deterministic(condition) ||
      !expr_uses_only(condition, right->output) || !exprs_are_deterministic(right_rows->exprs) ||
      !fingerprint_equal(fingerprint_plan(unfiltered(optimizer, left, &ignored)),
                         fingerprint_plan(right_rows))) {
    return NULL;
  }
  condition = expr_substitute(optimizer->arena, condition, right->output, left->output);
  const Expr *taken = CALL(context, "coalesce", condition, expr_boolean(optimizer->arena, false));
  return make_distinct(
      optimizer,
      make_filter(optimizer, EXPRS(optimizer->arena, CALL(context, "not", taken)), left));
}

static const Plan *replace_except(Optimizer *optimizer, const Plan *plan) {
  const Plan *filtered = except_as_filter(optimizer, plan);
  return filtered ? filtered : replace_with_join(optimizer, plan, JOIN_ANTI);
}

static const Plan *with_marks(Optimizer *optimizer, ExprList marks, const Plan *plan) {
  return make_project(optimizer, exprs_concat(optimizer->arena, marks, plan->output), plan);
}

// Repeats each row of `columns` as many times as its `count` says.
static const Plan *replicate_rows(Optimizer *optimizer, const Expr *count, ExprList columns,
                                  const Plan *child) {
  const Context *context = optimizer->context;
  Arena *arena = optimizer->arena;
  ExprList made = {0};
  LIST_EACH(column, columns) {
    LIST_PUSH(arena, made, expr_column(context, column->name, column->type, column->nullable));
  }
  const Expr *generator = function_must_call(context, "replicaterows",
                                             exprs_concat(arena, EXPRS(arena, count), columns));
  Plan generate = {.kind = PLAN_GENERATE,
                   .exprs = EXPRS(arena, generator),
                   .output = exprs_concat(arena, child->output, made),
                   .generate = {.made_count = made.count}};
  return make_project(optimizer, columns, make_unary(optimizer, generate, child));
}

static const Expr *aggregated(Optimizer *optimizer, const char *function, const Expr *column,
                              const char *name) {
  const Expr *call =
      make_aggregate_call(optimizer, function, EXPRS(optimizer->arena, column), false);
  return expr_alias(optimizer->context, call, name);
}

// Counts each left row as 1 and each right row as -1, and keeps what is left over.
static const Plan *replace_except_all(Optimizer *optimizer, const Plan *plan) {
  const Context *context = optimizer->context;
  Arena *arena = optimizer->arena;
  PlanList sides = {0};
  LIST_EACH(side, plan->children) {
    const Expr *mark = expr_alias(context, expr_long(arena, side_index ? -1 : 1), "vcol");
    LIST_PUSH(arena, sides, with_marks(optimizer, EXPRS(arena, mark), side));
  }
  const Plan *both = make_union(optimizer, sides);
  ExprList columns = exprs_range(both->output, 1, both->output.count);
  const Expr *sum = aggregated(optimizer, "sum", both->output.items[0], "sum");
  const Plan *sums =
      make_aggregate(optimizer, columns, exprs_concat(arena, columns, EXPRS(arena, sum)), both);
  const Expr *count = expr_to_column(arena, sum);
  const Expr *positive = CALL(context, ">", count, expr_long(arena, 0));
  return replicate_rows(optimizer, count, columns,
                        make_filter(optimizer, EXPRS(arena, positive), sums));
}

// Counts each row on both sides, and keeps the smaller number of it.
static const Plan *replace_intersect_all(Optimizer *optimizer, const Plan *plan) {
  const Context *context = optimizer->context;
  Arena *arena = optimizer->arena;
  const Expr *present = expr_boolean(arena, true), *absent = expr_null(arena, present->type);
  PlanList sides = {0};
  LIST_EACH(side, plan->children) {
    ExprList marks = EXPRS(arena, expr_alias(context, side_index ? absent : present, "vcol1"),
                           expr_alias(context, side_index ? present : absent, "vcol2"));
    LIST_PUSH(arena, sides, with_marks(optimizer, marks, side));
  }
  const Plan *both = make_union(optimizer, sides);
  ExprList columns = exprs_range(both->output, 2, both->output.count);
  ExprList counts =
      EXPRS(arena, aggregated(optimizer, "count", both->output.items[0], "vcol1_count"),
            aggregated(optimizer, "count", both->output.items[1], "vcol2_count"));
  const Plan *counted =
      make_aggregate(optimizer, columns, exprs_concat(arena, counts, columns), both);
  const Expr *left = counted->output.items[0], *right = counted->output.items[1];
  const Expr *one = expr_long(arena, 1);
  ExprList in_both = EXPRS(arena, CALL(context, ">=", left, one), CALL(context, ">=", right, one));
  const Expr *least = expr_alias(
      context, CALL(context, "if", CALL(context, ">", left, right), right, left), "min_count");
  const Plan *kept = make_project(optimizer, exprs_concat(arena, columns, EXPRS(arena, least)),
                                  make_filter(optimizer, in_both, counted));
  return replicate_rows(optimizer, expr_to_column(arena, least), columns, kept);
}

const Plan *replace_set_operations(Optimizer *optimizer, const Plan *plan) {
  switch (plan->kind) {
    case PLAN_DISTINCT: return make_distinct(optimizer, plan_child(plan));
    case PLAN_DEDUPLICATE: return replace_deduplicate(optimizer, plan);
    case PLAN_INTERSECT:
      return plan->all ? replace_intersect_all(optimizer, plan)
                       : replace_with_join(optimizer, plan, JOIN_SEMI);
    case PLAN_EXCEPT:
      return plan->all ? replace_except_all(optimizer, plan) : replace_except(optimizer, plan);
    default: return plan;
  }
}

const Plan *push_project_into_union(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind != PLAN_PROJECT || plan_child(plan)->kind != PLAN_UNION) return plan;
  const Plan *both = plan_child(plan);
  // A union names its columns after its first child's, so those must stay apart.
  if (!exprs_are_deterministic(plan->exprs) ||
      columns_have_repeats(optimizer->scratch, plan->exprs) ||
      columns_have_repeats(optimizer->scratch, both->output)) {
    return plan;
  }
  Arena *arena = optimizer->arena;
  PlanList children = {0};
  LIST_EACH(child, both->children) {
    ColumnMap own = columns_paired(optimizer->scratch, both->output, child->output);
    ExprList exprs = {0};
    LIST_EACH(named, plan->exprs) {
      const Expr *moved = columns_replace(arena, named, &own);
      bool needs_id = child_index > 0 && named->kind == EXPR_ALIAS;
      LIST_PUSH(arena, exprs,
                needs_id ? expr_alias(optimizer->context, operand(moved, 0), named->name) : moved);
    }
    LIST_PUSH(arena, children, make_project(optimizer, exprs, child));
  }
  return make_union(optimizer, children);
}

static bool is_distinct_union(const Plan *plan) {
  bool whole_rows = plan->kind == PLAN_DISTINCT ||
                    (plan->kind == PLAN_DEDUPLICATE && exprs_include_all(plan->keys, plan->output));
  return whole_rows && plan_child(plan)->kind == PLAN_UNION;
}

// Under a distinct, an inner union need not remove its own duplicates.
static void collect_branches(Optimizer *optimizer, const Plan *plan, bool under_distinct,
                             PlanList *branches) {
  if (under_distinct && is_distinct_union(plan)) plan = plan_child(plan);
  plan = push_project_into_union(optimizer, plan);
  if (plan->kind != PLAN_UNION) {
    LIST_PUSH(optimizer->arena, *branches, plan);
    return;
  }
  LIST_EACH(child, plan->children) collect_branches(optimizer, child, under_distinct, branches);
}

const Plan *combine_unions(Optimizer *optimizer, const Plan *plan) {
  bool distinct = is_distinct_union(plan);
  const Plan *both = distinct ? plan_child(plan) : plan;
  if (both->kind != PLAN_UNION) return plan;
  PlanList branches = {0};
  collect_branches(optimizer, both, distinct, &branches);
  if (branches.count == both->children.count) return plan;
  both = make_union(optimizer, branches);
  return distinct ? with_child(optimizer, plan, both) : both;
}

// Under a distinct, a branch that repeats another adds nothing.
const Plan *drop_repeated_branches(Optimizer *optimizer, const Plan *plan) {
  bool removes_duplicates = plan->kind == PLAN_DISTINCT || plan->kind == PLAN_DEDUPLICATE;
  if (!removes_duplicates || plan_child(plan)->kind != PLAN_UNION) return plan;
  const Plan *both = plan_child(plan);
  PlanList branches = {0};
  Fingerprint *seen = NEW_ARRAY(optimizer->scratch, Fingerprint, both->children.count);
  LIST_EACH(branch, both->children) {
    seen[branches.count] = fingerprint_plan(branch);
    int first = 0;
    while (!fingerprint_equal(seen[first], seen[branches.count])) first++;
    if (first == branches.count) LIST_PUSH(optimizer->arena, branches, branch);
  }
  if (branches.count == both->children.count) return plan;
  return with_child(optimizer, plan,
                    branches.count > 1 ? make_union(optimizer, branches) : branches.items[0]);
}
