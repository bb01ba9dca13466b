// Several sets of distinct operands cannot share one pass. Each input row is therefore copied once
// per set, and once for the other functions, with a group id that says which copy it is. A first
// aggregate removes the duplicates, and a second applies each function to its own copies.
#include "optimizer/rules.h"
#include "plan/expr_print.h"

typedef struct {
  ExprList sources;  // expressions over the input
  ExprList columns;  // their columns in the copies
} Operands;

typedef struct {
  Optimizer *optimizer;
  LIST(ExprList) sets;  // of distinct operands; set i has group id i + 1
  Operands keys, distinct, filters, plain;
  const Expr *group_id;
  ExprList first_results;    // of the first aggregate, after its keys
  ExprList calls, finishes;  // each aggregate call, and what takes its place in the second
} Expansion;

static ExprList operands_of_call(const Expr *call) {
  return exprs_range(call->args, 0, call->args.count - call->aggregate.filtered);
}

static const Expr *filter_of_call(const Expr *call) {
  return call->aggregate.filtered ? operand(call, call->args.count - 1) : NULL;
}

// Constants need no column, unless the call has nothing else.
static ExprList distinct_set(Arena *arena, const Expr *call) {
  ExprList set = {0}, operands = operands_of_call(call);
  LIST_EACH(arg, operands) {
    if (!expr_is_foldable(arg)) exprs_add_distinct(arena, &set, arg);
  }
  return set.count ? set : exprs_range(operands, 0, 1);
}

static int set_index(Expansion *expansion, const Expr *call) {
  Arena *arena = expansion->optimizer->arena;
  ExprList set = distinct_set(arena, call);
  LIST_EACH(known, expansion->sets) {
    if (known.count == set.count && exprs_include_all(known, set)) return known_index;
  }
  LIST_PUSH(arena, expansion->sets, set);
  return expansion->sets.count - 1;
}

static const Expr *column_for(Optimizer *optimizer, Operands *operands, const Expr *source) {
  int position = exprs_find(operands->sources, source);
  if (position >= 0) return operands->columns.items[position];
  const char *name = expr_text(optimizer->arena, source, PRINT_SQL);
  const Expr *column = expr_column(optimizer->context, name, source->type, true);
  LIST_PUSH(optimizer->arena, operands->sources, source);
  LIST_PUSH(optimizer->arena, operands->columns, column);
  return column;
}

static const Expr *is_group(Expansion *expansion, int id) {
  const Context *context = expansion->optimizer->context;
  return CALL(context, "=", expansion->group_id, expr_int(context->arena, id));
}

static const Expr *filtered_call(Arena *arena, const Expr *call, ExprList operands,
                                 const Expr *filter) {
  Expr changed = *call;
  changed.args = exprs_concat(arena, operands, EXPRS(arena, filter));
  changed.aggregate.distinct = false;
  changed.aggregate.filtered = true;
  return expr_new(arena, changed);
}

// Adds a function to the first aggregate, and gives the column of its result.
static const Expr *add_first_result(Expansion *expansion, const Expr *call, const char *name) {
  Optimizer *optimizer = expansion->optimizer;
  const Expr *named = expr_alias(optimizer->context, call, name);
  LIST_PUSH(optimizer->arena, expansion->first_results, named);
  return expr_to_column(optimizer->arena, named);
}

static const Expr *finish_distinct(Expansion *expansion, const Expr *call) {
  Optimizer *optimizer = expansion->optimizer;
  Arena *arena = optimizer->arena;
  int index = set_index(expansion, call);
  ExprList operands = {0}, original = operands_of_call(call);
  LIST_EACH(source, expansion->sets.items[index])
    column_for(optimizer, &expansion->distinct, source);
  LIST_EACH(arg, original) {
    bool copied = !expr_is_foldable(arg);
    LIST_PUSH(arena, operands, copied ? column_for(optimizer, &expansion->distinct, arg) : arg);
  }
  const Expr *filter = is_group(expansion, index + 1);
  if (call->aggregate.filtered) {
    const Expr *passed = column_for(optimizer, &expansion->filters, filter_of_call(call));
    const Expr *any = make_aggregate_call(optimizer, "max", EXPRS(arena, passed), false);
    filter =
        CALL(optimizer->context, "and", filter, add_first_result(expansion, any, passed->name));
  }
  return filtered_call(arena, call, operands, filter);
}

static const Expr *finish_plain(Expansion *expansion, const Expr *call) {
  Optimizer *optimizer = expansion->optimizer;
  Arena *arena = optimizer->arena;
  ExprList args = {0}, operands = operands_of_call(call);
  LIST_EACH(arg, operands) {
    LIST_PUSH(arena, args,
              expr_is_foldable(arg) ? arg : column_for(optimizer, &expansion->plain, arg));
  }
  if (call->aggregate.filtered) {
    ExprList used = {0};
    expr_collect_columns(arena, filter_of_call(call), &used);
    LIST_EACH(column, used) column_for(optimizer, &expansion->plain, column);
    LIST_PUSH(arena, args,
              expr_replace_equal(arena, filter_of_call(call), expansion->plain.sources,
                                 expansion->plain.columns));
  }
  const Expr *result = add_first_result(expansion, expr_with_args(arena, call, args),
                                        expr_text(arena, call, PRINT_SQL));
  const Expr *first = make_aggregate_call(optimizer, "first", EXPRS(arena, result), true);
  first = filtered_call(arena, first, first->args, is_group(expansion, 0));
  if (call->nullable) return first;
  // A count or a collection is not null even when there are no rows at all.
  return CALL(optimizer->context, "coalesce", first,
              expr_literal(arena, call->type, value_default(arena, call->type)));
}

static void add_values(Arena *arena, ExprList *row, Operands operands, const ExprList *wanted) {
  LIST_EACH(source, operands.sources) {
    bool present = !wanted || exprs_find(*wanted, source) >= 0;
    LIST_PUSH(arena, *row, present ? source : expr_null(arena, source->type));
  }
}

static const Plan *make_copies(Expansion *expansion, bool has_plain, const Plan *input) {
  Arena *arena = expansion->optimizer->arena;
  Plan expand = {.kind = PLAN_EXPAND};
  ExprList none = {0};
  for (int id = !has_plain; id <= expansion->sets.count; id++) {
    add_values(arena, &expand.exprs, expansion->keys, NULL);
    add_values(arena, &expand.exprs, expansion->distinct,
               id ? &expansion->sets.items[id - 1] : &none);
    LIST_PUSH(arena, expand.exprs, expr_int(arena, id));
    add_values(arena, &expand.exprs, expansion->filters, id ? NULL : &none);
    add_values(arena, &expand.exprs, expansion->plain, id ? &none : NULL);
  }
  expand.output = exprs_concat(arena, expansion->keys.columns, expansion->distinct.columns);
  LIST_PUSH(arena, expand.output, expansion->group_id);
  expand.output = exprs_concat(arena, expand.output, expansion->filters.columns);
  expand.output = exprs_concat(arena, expand.output, expansion->plain.columns);
  return make_unary(expansion->optimizer, expand, input);
}

static bool needs_expansion(Expansion *expansion) {
  bool awkward = false;
  LIST_EACH(call, expansion->calls) {
    if (!call->aggregate.distinct) continue;
    int index = set_index(expansion, call);
    awkward |= call->aggregate.filtered || expr_is_foldable(expansion->sets.items[index].items[0]);
  }
  return awkward || expansion->sets.count > 1;
}

const Plan *expand_distinct_aggregates(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind != PLAN_AGGREGATE) return plan;
  Arena *arena = optimizer->arena;
  Expansion expansion = {.optimizer = optimizer};
  collect_aggregate_calls(arena, plan->exprs, &expansion.calls);
  if (!needs_expansion(&expansion)) return plan;

  expansion.calls = exprs_distinct(arena, expansion.calls);
  expansion.group_id = expr_column(optimizer->context, "gid", type_of(TYPE_INT), false);
  LIST_EACH(key, plan->keys) {
    if (key->kind != EXPR_COLUMN) {
      column_for(optimizer, &expansion.keys, key);
      continue;
    }
    LIST_PUSH(arena, expansion.keys.sources, key);
    LIST_PUSH(arena, expansion.keys.columns, key);
  }
  bool has_plain = false;
  LIST_EACH(call, expansion.calls) {
    has_plain |= !call->aggregate.distinct;
    LIST_PUSH(arena, expansion.finishes,
              (call->aggregate.distinct ? finish_distinct : finish_plain)(&expansion, call));
  }
  ExprList first_keys = exprs_concat(arena, expansion.keys.columns, expansion.distinct.columns);
  LIST_PUSH(arena, first_keys, expansion.group_id);
  const Plan *first = make_aggregate(optimizer, first_keys,
                                     exprs_concat(arena, first_keys, expansion.first_results),
                                     make_copies(&expansion, has_plain, plan_child(plan)));
  ExprList results = {0};
  LIST_EACH(named, plan->exprs) {
    LIST_PUSH(arena, results,
              expr_replace_equal(arena, named, expansion.calls, expansion.finishes));
  }
  return make_aggregate(optimizer, expansion.keys.columns, results, first);
}
