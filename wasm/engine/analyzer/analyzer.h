// Resolves names and types, and rejects what Spark rejects, giving Spark's analyzed plan.
#pragma once

#include "plan/plan.h"

// The session's names. Both lookups return NULL for an unknown one.
typedef struct {
  void *state;
  // The view's analyzed plan, as PLAN_ALIAS over PLAN_VIEW. It lives as long as `arena`.
  const Plan *(*find_view)(void *state, Arena *arena, const char *name);
  // An EXPR_UDF without args.
  const Expr *(*find_udf)(void *state, Arena *arena, const char *name);
} Catalog;

// Subtrees that are already resolved are kept as they are, so a frame costs one node's work.
[[nodiscard]] bool analyze(const Context *context, const Catalog *catalog, const Plan *plan,
                           const Plan **out, Error *error);

// Resolves one expression against the output of an analyzed plan, as df["x"] does.
[[nodiscard]] bool analyze_expr(const Context *context, const Catalog *catalog, const Plan *input,
                                const Expr *expr, const Expr **out, Error *error);

// Raises TABLE_OR_VIEW_NOT_FOUND.
bool analyze_fail_no_view(const char *name, Error *error);
