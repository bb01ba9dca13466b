// Sets of columns by id, and rewriting expressions through them.
#include "optimizer/columns.h"

static struct ColumnEntry *find_slot(const ColumnMap *map, int id) {
  unsigned mask = (unsigned)map->capacity - 1;
  unsigned slot = ((unsigned)id * 0x9E3779B1u >> 8) & mask;
  while (map->entries[slot].value && map->entries[slot].id != id) slot = (slot + 1) & mask;
  return &map->entries[slot];
}

static void reserve(ColumnMap *map, int count) {
  if (count * 2 <= map->capacity) return;
  ColumnMap old = *map;
  map->capacity = MAX(map->capacity, 16);
  while (count * 2 > map->capacity) map->capacity *= 2;
  map->entries = NEW_ARRAY(map->arena, struct ColumnEntry, map->capacity);
  for (int i = 0; i < old.capacity; i++) {
    if (old.entries[i].value) *find_slot(map, old.entries[i].id) = old.entries[i];
  }
}

void column_map_put(ColumnMap *map, int id, const Expr *value) {
  reserve(map, map->count + 1);
  struct ColumnEntry *entry = find_slot(map, id);
  map->count += !entry->value;
  *entry = (struct ColumnEntry){id, entry->uses + 1, value};
}

const Expr *column_map_get(const ColumnMap *map, int id) {
  return map->count ? find_slot(map, id)->value : NULL;
}

int column_map_uses(const ColumnMap *map, int id) {
  return map->count ? find_slot(map, id)->uses : 0;
}

ColumnMap column_set(Arena *arena, ExprList named) {
  ColumnMap set = column_map(arena);
  reserve(&set, named.count);
  LIST_EACH(item, named) column_map_put(&set, item->id, item);
  return set;
}

void columns_add_used(ColumnMap *set, const Expr *expr) {
  if (expr->kind == EXPR_COLUMN) column_map_put(set, expr->id, expr);
  LIST_EACH(arg, expr->args) columns_add_used(set, arg);
}

ColumnMap columns_used(Arena *arena, ExprList exprs) {
  ColumnMap set = column_map(arena);
  reserve(&set, exprs.count);
  LIST_EACH(expr, exprs) columns_add_used(&set, expr);
  return set;
}

void columns_add_used_by_plan(ColumnMap *set, const Plan *plan) {
  LIST_EACH(expr, plan->exprs) columns_add_used(set, expr);
  LIST_EACH(key, plan->keys) columns_add_used(set, key);
  LIST_EACH(key, plan->order) columns_add_used(set, key);
  if (plan->condition) columns_add_used(set, plan->condition);
}

ColumnMap columns_paired(Arena *arena, ExprList from, ExprList to) {
  ColumnMap map = column_map(arena);
  LIST_EACH(column, from) column_map_put(&map, column->id, to.items[column_index]);
  return map;
}

ColumnMap alias_map(Arena *arena, ExprList named) {
  ColumnMap map = column_map(arena);
  LIST_EACH(item, named) {
    if (item->kind == EXPR_ALIAS) column_map_put(&map, item->id, expr_unalias(item));
  }
  return map;
}

bool columns_include_all(const ColumnMap *set, ExprList named) {
  LIST_EACH(item, named) {
    if (!column_map_has(set, item)) return false;
  }
  return true;
}

ExprList columns_kept(Arena *arena, ExprList named, const ColumnMap *set) {
  ExprList kept = {0};
  LIST_EACH(item, named) {
    if (column_map_has(set, item)) LIST_PUSH(arena, kept, item);
  }
  return kept;
}

bool columns_same_ids(ExprList a, ExprList b) {
  if (a.count != b.count) return false;
  LIST_EACH(item, a) {
    if (item->id != b.items[item_index]->id) return false;
  }
  return true;
}

bool columns_have_repeats(Arena *arena, ExprList named) {
  return column_set(arena, named).count < named.count;
}

bool expr_uses_any(const Expr *expr, const ColumnMap *set) {
  if (expr->kind == EXPR_COLUMN) return column_map_has(set, expr);
  LIST_EACH(arg, expr->args) {
    if (expr_uses_any(arg, set)) return true;
  }
  return false;
}

bool expr_has_columns(const Expr *expr) { return expr_contains(expr, EXPR_COLUMN); }

bool exprs_are_columns(ExprList exprs) {
  LIST_EACH(expr, exprs) {
    if (expr->kind != EXPR_COLUMN) return false;
  }
  return true;
}

bool exprs_are_deterministic(ExprList exprs) {
  LIST_EACH(expr, exprs) {
    if (expr->kind != EXPR_COLUMN && !expr_is_deterministic(expr)) return false;
  }
  return true;
}

const Expr *column_with_nullable(Arena *arena, const Expr *column, bool nullable) {
  if (column->nullable == nullable) return column;
  Expr changed = *column;
  changed.nullable = nullable;
  return expr_new(arena, changed);
}

const Expr *alias_like(Arena *arena, const Expr *child, const Expr *named) {
  return expr_new(arena, (Expr){.kind = EXPR_ALIAS,
                                .type = child->type,
                                .nullable = child->nullable,
                                .args = EXPRS(arena, child),
                                .name = named->name,
                                .id = named->id});
}

typedef struct {
  Arena *arena;
  const ColumnMap *map;
} Replacing;

static const Expr *replace_columns(const Expr *expr, void *state) {
  Replacing *replacing = state;
  if (expr->kind != EXPR_COLUMN) {
    return expr_map_args(replacing->arena, expr, replace_columns, state);
  }
  const Expr *replacement = column_map_get(replacing->map, expr->id);
  return replacement ? replacement : expr;
}

const Expr *columns_replace(Arena *arena, const Expr *expr, const ColumnMap *map) {
  return replace_columns(expr, &(Replacing){arena, map});
}

ExprList columns_replace_all(Arena *arena, ExprList exprs, const ColumnMap *map) {
  return exprs_map(arena, &exprs, replace_columns, &(Replacing){arena, map}) ? exprs
                                                                             : (ExprList){0};
}

static const Expr *replace_named(const Expr *named, void *state) {
  const Expr *replaced = replace_columns(named, state);
  if (replaced == named || named->kind != EXPR_COLUMN) return replaced;
  return alias_like(((Replacing *)state)->arena, replaced, named);
}

ExprList columns_replace_named(Arena *arena, ExprList named, const ColumnMap *map) {
  return exprs_map(arena, &named, replace_named, &(Replacing){arena, map}) ? named : (ExprList){0};
}

typedef struct {
  ExprList from, to;
} Pairs;

static const Expr *replace_equal(const Expr *expr, void *state) {
  Pairs *pairs = state;
  int position = expr->kind == EXPR_ALIAS ? -1 : exprs_find(pairs->from, expr);
  return position < 0 ? expr : pairs->to.items[position];
}

const Expr *expr_replace_equal(Arena *arena, const Expr *expr, ExprList from, ExprList to) {
  return expr_replace(arena, expr, replace_equal, &(Pairs){from, to});
}
