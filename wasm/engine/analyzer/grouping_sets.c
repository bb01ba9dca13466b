// Rollups, cubes and grouping sets: an Expand repeats each row once a set, with the keys that the
// set leaves out as nulls, and a grouping id whose bits say which those are.
#include "analyzer/resolver.h"
#include "functions/functions.h"

#define GROUPING_ID "spark_grouping_id"
enum { MAX_GROUPING_KEYS = 63 };

static bool bind_grouping(const Context *context, const Function *self, const Expr *call,
                          const Expr **out, Error *error) {
  bool one_key = strcmp(self->name, "grouping") == 0;
  if (one_key && call->args.count != 1) {
    return error_unsupported(error, "grouping() of other than one column");
  }
  *out = expr_new(context->arena, (Expr){.kind = EXPR_CALL,
                                         .name = self->name,
                                         .function = self,
                                         .args = call->args,
                                         .type = type_of(one_key ? TYPE_BYTE : TYPE_LONG)});
  return true;
}

// These stand in until the aggregate's keys are known, and must not be folded meanwhile.
static const Function GROUPING = {
    .name = "grouping", .traits = TRAIT_NONDETERMINISTIC, .bind = bind_grouping};
static const Function GROUPING_BITS = {
    .name = "grouping_id", .traits = TRAIT_NONDETERMINISTIC, .bind = bind_grouping};

const Function *grouping_function_find(const char *name) {
  if (name_equal(name, "grouping")) return &GROUPING;
  return name_equal(name, "grouping_id") || name_equal(name, "grouping__id") ? &GROUPING_BITS
                                                                             : NULL;
}

bool is_grouping_call(const Expr *expr) {
  return expr->function == &GROUPING || expr->function == &GROUPING_BITS;
}

Grouping grouping_of(Analyzer *analyzer, const Plan *aggregate) {
  const Plan *child = aggregate->children.items[0];
  Grouping grouping = {analyzer, child->output, aggregate->keys, aggregate->keys, NULL};
  if (child->kind != PLAN_EXPAND) return grouping;
  LIST_EACH(key, aggregate->keys) {
    if (key->kind != EXPR_COLUMN || strcmp(key->name, GROUPING_ID) != 0) continue;
    const Plan *project = child->children.items[0];
    int width = project->exprs.count - key_index;
    grouping.id = key;
    grouping.keys = exprs_range(aggregate->keys, 0, key_index);
    grouping.source = exprs_range(project->output, 0, width);
    grouping.definitions = (ExprList){0};
    for (int i = width; i < project->exprs.count; i++) {
      LIST_PUSH(analyzer->arena, grouping.definitions, expr_unalias(project->exprs.items[i]));
    }
  }
  return grouping;
}

static int key_position(const Grouping *grouping, const Expr *expr) {
  int position = exprs_find(grouping->definitions, expr);
  return position >= 0 ? position : exprs_find(grouping->keys, expr);
}

static const Expr *grouping_bit(const Grouping *grouping, const Expr *key) {
  Analyzer *analyzer = grouping->analyzer;
  const Context *context = analyzer->context;
  Arena *arena = analyzer->arena;
  int position = key_position(grouping, key);
  if (position < 0) {
    return fail_resolving(analyzer, NOWHERE, ERR_GROUPING_COLUMN,
                          "Column of grouping (%s) can't be found in grouping columns %s.",
                          pretty(analyzer, key), pretty_list(analyzer, grouping->definitions));
  }
  const Expr *distance = expr_int(arena, grouping->keys.count - 1 - position);
  const Expr *shifted =
      function_must_call(context, "shiftright", EXPRS(arena, grouping->id, distance));
  const Expr *bit = function_must_call(context, "&", EXPRS(arena, shifted, expr_long(arena, 1)));
  return cast_implicit(context, bit, type_of(TYPE_BYTE));
}

static const Expr *grouping_bits(const Grouping *grouping, ExprList keys) {
  bool matches = keys.count == 0 || keys.count == grouping->keys.count;
  LIST_EACH(key, keys) matches &= key_position(grouping, key) == key_index;
  if (matches) return grouping->id;
  Analyzer *analyzer = grouping->analyzer;
  return fail_resolving(analyzer, NOWHERE, ERR_GROUPING_ID_COLUMNS,
                        "Columns of grouping_id (%s) does not match grouping columns (%s).",
                        pretty_list(analyzer, keys), pretty_list(analyzer, grouping->definitions));
}

const Expr *apply_grouping(const Expr *expr, void *state) {
  Grouping *grouping = state;
  Arena *arena = grouping->analyzer->arena;
  if (!grouping->id || is_aggregate(expr)) return expr;
  if (expr->function == &GROUPING) return grouping_bit(grouping, expr->args.items[0]);
  if (expr->function == &GROUPING_BITS) return grouping_bits(grouping, expr->args);
  int position = expr->kind == EXPR_ALIAS ? -1 : exprs_find(grouping->definitions, expr);
  if (position >= 0) return grouping->keys.items[position];

  ExprList args = {0};
  LIST_EACH(arg, expr->args) {
    // A window's own aggregate runs over the grouped rows.
    const Expr *mapped = is_window(expr) && arg_index == 0
                             ? expr_map_args(arena, arg, apply_grouping, grouping)
                             : apply_grouping(arg, grouping);
    if (!mapped) return NULL;
    LIST_PUSH(arena, args, mapped);
  }
  if (!args.count) return expr;
  if (expr->kind == EXPR_ALIAS) return renamed(grouping->analyzer, expr, args.items[0]);
  return function_update_nullable(grouping->analyzer->context, expr_with_args(arena, expr, args));
}

// For each set, the bits of the keys that it leaves out. Drops the repeats from the keys.
typedef LIST(int64_t) Masks;
static Masks set_masks(Arena *arena, GroupingSets sets, ExprList *keys) {
  ExprList written = *keys;
  *keys = (ExprList){0};
  IntList positions = {0};
  LIST_EACH(key, written) {
    int position = exprs_find(*keys, key);
    LIST_PUSH(arena, positions, position < 0 ? keys->count : position);
    if (position < 0) LIST_PUSH(arena, *keys, key);
  }
  Masks masks = {0};
  LIST_EACH(set, sets) {
    uint64_t mask = (UINT64_C(1) << keys->count) - 1;
    LIST_EACH(key, set) mask &= ~(UINT64_C(1) << (keys->count - 1 - positions.items[key]));
    LIST_PUSH(arena, masks, (int64_t)mask);
  }
  return masks;
}

static bool has_repeats(Masks masks) {
  LIST_EACH(mask, masks) {
    for (int i = 0; i < mask_index; i++) {
      if (masks.items[i] == mask) return true;
    }
  }
  return false;
}

static const Plan *expand_node(Analyzer *analyzer, const Plan *child, ExprList keys, Masks masks) {
  const Context *context = analyzer->context;
  Arena *arena = analyzer->arena;
  Plan node = {.kind = PLAN_EXPAND, .output = child->output};
  int64_t ever_absent = 0;
  LIST_EACH(mask, masks) ever_absent |= mask;
  ExprList aliases = {0};
  LIST_EACH(key, keys) {
    const char *name = key->kind == EXPR_COLUMN ? key->name : pretty(analyzer, key);
    bool nullable = key->nullable || (ever_absent >> (keys.count - 1 - key_index) & 1);
    Expr column = *expr_column(context, name, key->type, nullable);
    if (key->kind == EXPR_COLUMN) column.qualifier = key->qualifier;
    LIST_PUSH(arena, aliases, expr_alias(context, key, name));
    LIST_PUSH(arena, node.output, expr_new(arena, column));
  }
  LIST_PUSH(arena, node.output, expr_column(context, GROUPING_ID, type_of(TYPE_LONG), false));
  bool numbered = has_repeats(masks);
  if (numbered) {
    LIST_PUSH(arena, node.output,
              expr_column(context, "_gen_grouping_pos", type_of(TYPE_INT), false));
  }
  LIST_EACH(mask, masks) {
    LIST_EACH(column, child->output) LIST_PUSH(arena, node.exprs, column);
    LIST_EACH(alias, aliases) {
      bool absent = mask >> (keys.count - 1 - alias_index) & 1;
      LIST_PUSH(arena, node.exprs,
                absent ? expr_null(arena, alias->type) : expr_to_column(arena, alias));
    }
    LIST_PUSH(arena, node.exprs, expr_long(arena, mask));
    if (numbered) LIST_PUSH(arena, node.exprs, expr_int(arena, mask_index));
  }
  const Plan *project = project_node(analyzer, exprs_concat(arena, child->output, aliases), child);
  if (!project) return NULL;
  node.children = PLANS(arena, project);
  return finish_node(analyzer, node);
}

bool expand_grouping_sets(Analyzer *analyzer, Plan *aggregate) {
  Arena *arena = analyzer->arena;
  GroupingKind kind = aggregate->grouping.kind;
  int limit = kind == GROUP_CUBE ? CUBE_MAX_KEYS : MAX_GROUPING_KEYS;
  if (aggregate->keys.count > limit) {
    return error_raise(analyzer->error, ERR_LIMIT, "This grouping may have at most %d keys.",
                       limit);
  }
  GroupingSets sets = kind == GROUP_SETS ? aggregate->grouping.sets
                                         : plan_grouping_sets(arena, kind, aggregate->keys.count);
  Masks masks = set_masks(arena, sets, &aggregate->keys);
  const Plan *child = aggregate->children.items[0];
  const Plan *expand = expand_node(analyzer, child, aggregate->keys, masks);
  TRY(expand);
  aggregate->children = PLANS(arena, expand);
  aggregate->keys = exprs_range(expand->output, child->output.count, expand->output.count);
  aggregate->grouping.kind = GROUP_PLAIN;
  Grouping grouping = grouping_of(analyzer, aggregate);
  return exprs_map(arena, &aggregate->exprs, apply_grouping, &grouping);
}
