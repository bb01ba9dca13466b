// Sets of columns by id, and rewriting expressions through them.
#pragma once

#include "plan/plan.h"

// Maps column ids to expressions; as a set, to the columns themselves.
typedef struct {
  Arena *arena;
  struct ColumnEntry {
    int id;
    int uses;
    const Expr *value;
  } *entries;
  int count, capacity;
} ColumnMap;

static inline ColumnMap column_map(Arena *arena) { return (ColumnMap){.arena = arena}; }
void column_map_put(ColumnMap *map, int id, const Expr *value);
// NULL for an id that is not there.
const Expr *column_map_get(const ColumnMap *map, int id);
// How many times the id was put.
int column_map_uses(const ColumnMap *map, int id);
static inline bool column_map_has(const ColumnMap *map, const Expr *named) {
  return column_map_get(map, named->id) != NULL;
}

// The given columns or aliases.
ColumnMap column_set(Arena *arena, ExprList named);
// The columns that expressions use.
ColumnMap columns_used(Arena *arena, ExprList exprs);
void columns_add_used(ColumnMap *set, const Expr *expr);
void columns_add_used_by_plan(ColumnMap *set, const Plan *plan);
// Each of `from`, mapped to the column in the same place of `to`.
ColumnMap columns_paired(Arena *arena, ExprList from, ExprList to);
// Each alias's id, mapped to what it names.
ColumnMap alias_map(Arena *arena, ExprList named);

bool columns_include_all(const ColumnMap *set, ExprList named);
// Those of `named` that are in the set.
ExprList columns_kept(Arena *arena, ExprList named, const ColumnMap *set);
bool columns_same_ids(ExprList a, ExprList b);
bool columns_have_repeats(Arena *arena, ExprList named);

bool expr_uses_any(const Expr *expr, const ColumnMap *set);
bool expr_has_columns(const Expr *expr);
bool exprs_are_columns(ExprList exprs);
bool exprs_are_deterministic(ExprList exprs);
const Expr *column_with_nullable(Arena *arena, const Expr *column, bool nullable);
// `child` under the name and id of the column or alias `named`.
const Expr *alias_like(Arena *arena, const Expr *child, const Expr *named);

// Replaces each column that is in the map.
const Expr *columns_replace(Arena *arena, const Expr *expr, const ColumnMap *map);
ExprList columns_replace_all(Arena *arena, ExprList exprs, const ColumnMap *map);
// The same for a list of outputs, each of which keeps its name and id.
ExprList columns_replace_named(Arena *arena, ExprList named, const ColumnMap *map);
// Replaces each subexpression that equals from[i] by to[i].
const Expr *expr_replace_equal(Arena *arena, const Expr *expr, ExprList from, ExprList to);
