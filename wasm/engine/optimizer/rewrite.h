// What the optimizer's rules share: their state, ways to walk plans, and small builders.
#pragma once

#include "optimizer/columns.h"
#include "optimizer/estimates.h"
#include "optimizer/predicates.h"

typedef struct {
  const Context *context;
  Arena *arena;
  Arena *scratch;  // for column sets; emptied after each rule
  Error *error;
  bool in_subquery;
  bool subquery_joins_open;  // rules may treat joins that came from subqueries as joins
} Optimizer;

// Rules leave an expression as it is rather than make it deeper than this.
enum { MAX_REWRITTEN_DEPTH = 300 };

// Until the last batches, a join that stands for a subquery is as opaque as the subquery was.
static inline bool join_is_closed(const Optimizer *optimizer, const Plan *join) {
  return join->join.from_subquery && !optimizer->subquery_joins_open;
}

typedef const Plan *Rule(Optimizer *optimizer, const Plan *plan);
typedef const Expr *Simplifier(Optimizer *optimizer, const Expr *expr);

const Plan *rewrite_up(Optimizer *optimizer, const Plan *plan, Rule *rule);
const Plan *rewrite_down(Optimizer *optimizer, const Plan *plan, Rule *rule);
// As rewrite_up, for a rule whose result may give its columns other ids: the nodes above follow.
const Plan *rewrite_up_renaming(Optimizer *optimizer, const Plan *plan, Rule *rule);
// The node over children that may have other ids for their columns, position for position.
const Plan *with_renamed_children(Optimizer *optimizer, const Plan *plan, PlanList children);

// Simplifiers are not called for columns and literals.
const Expr *simplify_args(Optimizer *optimizer, const Expr *expr, Simplifier *simplifier);
const Expr *simplify_up(Optimizer *optimizer, const Expr *expr, Simplifier *simplifier);
const Expr *simplify_down(Optimizer *optimizer, const Expr *expr, Simplifier *simplifier);
// Applies the simplifier to each of the node's own expressions, without recursing.
const Plan *rewrite_exprs(Optimizer *optimizer, const Plan *plan, Simplifier *simplifier);
// Replaces columns in the node's own expressions; its outputs keep their names and ids.
const Plan *replace_in_node(Optimizer *optimizer, const Plan *plan, const ColumnMap *map);

const Plan *with_child(Optimizer *optimizer, const Plan *plan, const Plan *child);
const Plan *with_sides(Optimizer *optimizer, const Plan *join, const Plan *left, const Plan *right);
const Plan *with_exprs(Optimizer *optimizer, const Plan *plan, ExprList exprs);
const Plan *with_condition(Optimizer *optimizer, const Plan *plan, const Expr *condition);

// A resolved node of the model's kind over one child.
const Plan *make_unary(Optimizer *optimizer, Plan model, const Plan *child);
const Plan *make_project(Optimizer *optimizer, ExprList exprs, const Plan *child);
// The child itself when there are no parts.
const Plan *make_filter(Optimizer *optimizer, ExprList parts, const Plan *child);
const Plan *make_aggregate(Optimizer *optimizer, ExprList keys, ExprList exprs, const Plan *child);
const Plan *make_join(Optimizer *optimizer, JoinType type, const Expr *condition, const Plan *left,
                      const Plan *right);
const Plan *make_local_limit(Optimizer *optimizer, int64_t count, const Plan *child);
const Plan *make_limit(Optimizer *optimizer, int64_t count, const Plan *child);
// No rows, with the plan's columns.
const Plan *make_empty(Optimizer *optimizer, const Plan *plan);
// The plan, under a projection if its columns are not exactly these.
const Plan *with_output(Optimizer *optimizer, const Plan *plan, ExprList output);

// A call of an aggregate or window function with operands that are known to suit it.
const Expr *make_aggregate_call(Optimizer *optimizer, const char *name, ExprList args,
                                bool ignore_nulls);
void collect_aggregate_calls(Arena *arena, ExprList exprs, ExprList *calls);
// Whether an aggregate has keys and no aggregate functions, as distinct() has.
bool only_groups(const Plan *plan);

// Whether replacing the aliases in `expr` keeps it small enough to walk and to print.
bool can_inline(const Expr *expr, const ColumnMap *aliases);
// Whether the two are the same node for node, so that a round of rules has changed nothing.
bool plans_match(const Plan *a, const Plan *b);
