// What can be known about a plan's rows without running it. Sizes follow Spark's estimate without
// column statistics, in which a filter removes nothing.
#include "optimizer/estimates.h"

#include <math.h>

#include "optimizer/columns.h"
#include "optimizer/predicates.h"

static const double UNKNOWN_SIZE = 0x1p63;

double range_row_count(RangeSpec range) {
  Int128 span = (Int128)range.end - range.start;
  if (span == 0 || (span > 0) != (range.step > 0)) return 0;
  return (double)(span / range.step + (span % range.step != 0));
}

double row_width(ExprList columns) {
  double width = 8;
  LIST_EACH(column, columns) width += type_default_size(column->type);
  return width;
}

static Statistics of_bytes(double bytes) { return (Statistics){bytes, -1}; }

static Statistics of_rows(const Plan *plan, double rows) {
  return (Statistics){rows > 0 ? rows * row_width(plan->output) : 1, rows};
}

static double scaled_by_width(const Plan *plan, Statistics input) {
  return fmax(1,
              floor(input.bytes * row_width(plan->output) / row_width(plan_child(plan)->output)));
}

static bool joins_a_unique_side(const Plan *join) {
  Arena *arena = arena_new();
  JoinKeys keys = join_keys(arena, NULL, join);
  bool unique = keys.left.count > 0 && (plan_is_unique_on(arena, plan_child(join), keys.left) ||
                                        plan_is_unique_on(arena, plan_right(join), keys.right));
  arena_release(arena);
  return unique;
}

static Statistics join_statistics(const Plan *join, Statistics left) {
  JoinType type = join->join.type;
  if (type == JOIN_SEMI || type == JOIN_ANTI) return left;
  double right = plan_statistics(plan_right(join)).bytes;
  bool bounded = type != JOIN_CROSS && type != JOIN_EXISTENCE && joins_a_unique_side(join);
  return of_bytes(bounded ? left.bytes + right : fmax(1, left.bytes) * fmax(1, right));
}

static Statistics union_statistics(const Plan *plan, double bytes) {
  for (int i = 1; i < plan->children.count; i++)
    bytes += plan_statistics(plan->children.items[i]).bytes;
  return of_bytes(bytes);
}

static Statistics leaf_statistics(const Plan *plan) {
  switch (plan->kind) {
    case PLAN_CSV: return of_bytes((double)plan->csv->bytes);
    case PLAN_RANGE: {
      double rows = range_row_count(plan->range);
      return (Statistics){8 * rows, rows};
    }
    case PLAN_LOCAL: {
      double rows = (double)plan->local->rows;
      return (Statistics){row_width(plan->output) * rows, rows};
    }
    case PLAN_ONE_ROW: return of_bytes(1);
    default:
      if (!plan->cached) return of_bytes(UNKNOWN_SIZE);
      return plan->estimate ? *plan->estimate : plan->cached->statistics;
  }
}

static Statistics sample_statistics(SampleSpec sample, Statistics input) {
  double ratio = sample.upper - sample.lower;
  return (Statistics){fmax(1, ceil(input.bytes * ratio)),
                      input.rows < 0 ? -1 : ceil(input.rows * ratio)};
}

Statistics plan_statistics(const Plan *plan) {
  if (plan->children.count == 0) return leaf_statistics(plan);
  Statistics input = plan_statistics(plan_child(plan));
  double count = (double)plan->count;
  switch (plan->kind) {
    case PLAN_AGGREGATE:
      return plan->keys.count ? of_bytes(scaled_by_width(plan, input)) : of_rows(plan, 1);
    case PLAN_PROJECT:
    case PLAN_FILTER:
    case PLAN_WINDOW: return of_bytes(scaled_by_width(plan, input));
    case PLAN_EXPAND:
      return of_bytes(scaled_by_width(plan, input) * plan->exprs.count / plan->output.count);
    case PLAN_LIMIT:
      if (!plan->global) return input;
      return of_rows(plan, input.rows < 0 ? count : fmin(input.rows, count));
    case PLAN_TAIL: return of_rows(plan, input.rows < 0 ? count : fmin(input.rows, count));
    case PLAN_OFFSET: return of_rows(plan, fmax(0, input.rows - count));
    case PLAN_JOIN: return join_statistics(plan, input);
    case PLAN_UNION: return union_statistics(plan, input.bytes);
    case PLAN_SAMPLE: return sample_statistics(plan->sample, input);
    case PLAN_GENERATE:
    case PLAN_PYTHON:
    case PLAN_WINDOW_LIMIT: return of_bytes(fmax(1, input.bytes));
    default: return input;
  }
}

static double join_max_rows(const Plan *join) {
  double left = plan_max_rows(plan_child(join));
  JoinType type = join->join.type;
  if (type == JOIN_SEMI || type == JOIN_ANTI) return left;
  double right = plan_max_rows(plan_right(join));
  if (type == JOIN_EXISTENCE || isinf(left) || isinf(right)) return INFINITY;
  double unmatched = (type == JOIN_LEFT || type == JOIN_FULL ? left : 0) +
                     (type == JOIN_RIGHT || type == JOIN_FULL ? right : 0);
  return fmax(left * right, unmatched);
}

double plan_max_rows(const Plan *plan) {
  switch (plan->kind) {
    case PLAN_RANGE: return range_row_count(plan->range);
    case PLAN_LOCAL: return (double)plan->local->rows;
    case PLAN_ONE_ROW: return 1;
    case PLAN_AGGREGATE: return plan->keys.count ? plan_max_rows(plan_child(plan)) : 1;
    case PLAN_LIMIT: return plan->global ? (double)plan->count : INFINITY;
    case PLAN_TAIL: return (double)plan->count;
    case PLAN_OFFSET: return fmax(0, plan_max_rows(plan_child(plan)) - (double)plan->count);
    case PLAN_JOIN: return join_max_rows(plan);
    case PLAN_UNION: {
      double rows = 0;
      LIST_EACH(child, plan->children) rows += plan_max_rows(child);
      return rows;
    }
    case PLAN_SAMPLE:
      return plan->sample.with_replacement ? INFINITY : plan_max_rows(plan_child(plan));
    case PLAN_PROJECT:
    case PLAN_FILTER:
    case PLAN_SORT:
    case PLAN_WINDOW:
    case PLAN_WINDOW_LIMIT:
    case PLAN_REPARTITION: return plan_max_rows(plan_child(plan));
    default: return INFINITY;
  }
}

double plan_max_partition_rows(const Plan *plan) {
  switch (plan->kind) {
    case PLAN_RANGE: return ceil(range_row_count(plan->range) / MAX(1, plan->range.slices));
    case PLAN_LIMIT: return (double)plan->count;
    case PLAN_UNION: {
      double rows = 0;
      LIST_EACH(child, plan->children) rows += plan_max_partition_rows(child);
      return rows;
    }
    case PLAN_SORT:
      return plan->global ? plan_max_rows(plan) : plan_max_partition_rows(plan_child(plan));
    case PLAN_PROJECT:
    case PLAN_FILTER: return plan_max_partition_rows(plan_child(plan));
    default: return plan_max_rows(plan);
  }
}

// The leading keys that the projection still offers, under its names.
static ExprList projected_ordering(Arena *arena, ExprList order, ExprList named) {
  ExprList sources = {0}, kept = {0}, columns = exprs_to_columns(arena, named);
  LIST_EACH(item, named) LIST_PUSH(arena, sources, expr_unalias(item));
  LIST_EACH(key, order) {
    const Expr *renamed = expr_replace_equal(arena, key, sources, columns);
    if (!expr_uses_only(renamed, columns)) break;
    LIST_PUSH(arena, kept, renamed);
  }
  return kept;
}

ExprList range_ordering(Arena *arena, RangeSpec range, const Expr *column) {
  bool descending = range.step < 0;
  return EXPRS(arena, expr_order(arena, column, descending, !descending));
}

ExprList plan_ordering(Arena *arena, const Plan *plan) {
  ExprList order = {0};
  switch (plan->kind) {
    case PLAN_SORT: return plan->order;
    case PLAN_RANGE: return range_ordering(arena, plan->range, plan->output.items[0]);
    case PLAN_CACHED:
      LIST_EACH(key, plan->cached->ordering) {
        LIST_PUSH(arena, order, expr_substitute(arena, key, plan->cached->output, plan->output));
      }
      return order;
    case PLAN_PROJECT:
      order = plan_ordering(arena, plan_child(plan));
      return order.count ? projected_ordering(arena, order, plan->exprs) : order;
    case PLAN_LIMIT: return plan->global ? order : plan_ordering(arena, plan_child(plan));
    case PLAN_FILTER: return plan_ordering(arena, plan_child(plan));
    default: return order;
  }
}

// What the expressions are in terms of the input of a projection or an aggregate.
static ExprList before_aliases(Arena *arena, ExprList exprs, ExprList named) {
  ExprList sources = {0};
  LIST_EACH(expr, exprs) {
    int position = expr->kind == EXPR_COLUMN ? exprs_find_id(named, expr->id) : -1;
    if (position >= 0) LIST_PUSH(arena, sources, expr_unalias(named.items[position]));
  }
  return sources;
}

static bool join_is_unique_on(Arena *arena, const Plan *join, ExprList exprs) {
  const Plan *left = plan_child(join), *right = plan_right(join);
  JoinType type = join->join.type;
  if (join_tests_existence(type)) return plan_is_unique_on(arena, left, exprs);
  JoinKeys keys = join_keys(arena, NULL, join);
  if (keys.left.count == 0) return false;
  bool inner = type == JOIN_INNER;
  return ((inner || type == JOIN_LEFT) && plan_is_unique_on(arena, right, keys.right) &&
          plan_is_unique_on(arena, left, exprs)) ||
         ((inner || type == JOIN_RIGHT) && plan_is_unique_on(arena, left, keys.left) &&
          plan_is_unique_on(arena, right, exprs));
}

bool plan_is_unique_on(Arena *arena, const Plan *plan, ExprList exprs) {
  if (exprs.count == 0) return false;
  switch (plan->kind) {
    case PLAN_AGGREGATE:
      return plan->keys.count > 0 &&
             exprs_include_all(before_aliases(arena, exprs, plan->exprs), plan->keys);
    case PLAN_PROJECT:
      return plan_is_unique_on(arena, plan_child(plan), before_aliases(arena, exprs, plan->exprs));
    case PLAN_JOIN: return join_is_unique_on(arena, plan, exprs);
    case PLAN_SAMPLE:
      return !plan->sample.with_replacement && plan_is_unique_on(arena, plan_child(plan), exprs);
    case PLAN_LIMIT:
      if (plan->global && plan->count <= 1 && exprs_include_all(exprs, plan->output)) return true;
      return plan_is_unique_on(arena, plan_child(plan), exprs);
    case PLAN_FILTER:
    case PLAN_SORT:
    case PLAN_OFFSET:
    case PLAN_TAIL:
    case PLAN_REPARTITION:
    case PLAN_WINDOW: return plan_is_unique_on(arena, plan_child(plan), exprs);
    default: return false;
  }
}
