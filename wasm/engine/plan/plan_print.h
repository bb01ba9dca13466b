// Logical plans as explain() shows them, and the layout of trees that physical plans share.
#pragma once

#include "plan/plan.h"

// Where a line stands in a tree. A zeroed place is the root.
typedef struct TreePlace {
  const struct TreePlace *parent;
  bool last;  // among its siblings
  int depth;
  int indent;  // of the whole tree, in levels
} TreePlace;

static inline TreePlace tree_below(const TreePlace *parent, bool last) {
  return (TreePlace){parent, last, parent->depth + 1, parent->indent};
}
// The start of a line: ":  +- ".
void tree_print_branch(Buffer *out, const TreePlace *place);

// One node's arguments, separated by commas after the space that follows its name.
typedef struct {
  Buffer *out;
  int max_fields;
  int count;
} Arguments;

__attribute__((format(printf, 2, 3))) void argument_text(Arguments *arguments, const char *format,
                                                         ...);
// These two add nothing for a NULL expression or an empty list.
void argument_expr(Arguments *arguments, const Expr *expr);
void argument_list(Arguments *arguments, ExprList list);
// The rows of an Expand, `width` values each.
void argument_rows(Arguments *arguments, ExprList values, int width);
void argument_sample(Arguments *arguments, SampleSpec sample);
void argument_join_type(Arguments *arguments, JoinType type, const Expr *exists);

static inline const char *flag_text(bool flag) { return flag ? "true" : "false"; }
const char *join_type_name(JoinType type);
// a, b, c
const char *names_text(Arena *arena, NameList names);
// A dotted name with another separator between its parts.
const char *dotted_name_text(Arena *arena, const char *name, const char *separator);
// [a, b, ... 3 more fields]
void print_fields(Buffer *out, ExprList list, const char *separator, int max_fields);
// Range (0, 10, step=1, splits=Some(12))
void print_logical_range(Buffer *out, RangeSpec range);

typedef struct PlanPrinter {
  const Context *context;
  Buffer *out;
  // Both may be NULL. One ends a node's line; the other prints the plan that fills a cache.
  void (*print_suffix)(const struct PlanPrinter *printer, const Plan *plan);
  void (*print_cached)(const struct PlanPrinter *printer, const CachedData *cached,
                       const TreePlace *place);
} PlanPrinter;

void plan_print_tree(const PlanPrinter *printer, const Plan *plan, const TreePlace *place);
// Adds the subqueries within the expressions, in order.
void exprs_collect_subqueries(Arena *arena, ExprList exprs, ExprList *subqueries);
