// Rules that turn an analyzed plan into one that the other rules can work on.
#include "aggregates/aggregates.h"
#include "convert/calendar.h"
#include "convert/number_text.h"
#include "functions/coercion.h"
#include "functions/words.h"
#include "optimizer/rules.h"

// The outermost hint that reaches a join from this side.
static JoinHint hint_within(const Plan *plan) {
  while (plan->kind != PLAN_HINT) {
    bool passes =
        plan->children.count == 1 || plan->kind == PLAN_INTERSECT || plan->kind == PLAN_EXCEPT;
    if (!passes) return HINT_NONE;
    plan = plan_child(plan);
  }
  return plan->hint ? plan->hint : hint_within(plan_child(plan));
}

const Plan *attach_hints(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind != PLAN_JOIN) return plan;
  JoinHint left = hint_within(plan_child(plan)), right = hint_within(plan_right(plan));
  if (!left && !right) return plan;
  Plan hinted = *plan;
  hinted.join.left_hint = left;
  hinted.join.right_hint = right;
  return plan_new(optimizer->arena, hinted);
}

const Plan *remove_wrappers(Optimizer *optimizer, const Plan *plan) {
  (void)optimizer;
  bool wraps = plan->kind == PLAN_ALIAS || plan->kind == PLAN_VIEW || plan->kind == PLAN_HINT;
  return wraps ? plan_child(plan) : plan;
}

const Expr *replace_shorthand(Optimizer *optimizer, const Expr *expr) {
  const Expr *replaced =
      (expr->kind == EXPR_AGGREGATE ? aggregate_replacement : function_replacement)(
          optimizer->context, expr);
  return replaced == expr ? expr : simplify_up(optimizer, replaced, replace_shorthand);
}

// A constant such as 'today' or 'epoch', cast to a date or a timestamp.
const Expr *replace_date_words(Optimizer *optimizer, const Expr *expr) {
  if (expr->kind != EXPR_CAST || !type_is_datetime(expr->type)) return expr;
  const Expr *text = operand(expr, 0);
  if (text->kind != EXPR_LITERAL || text->type->id != TYPE_STRING || text->value.null) return expr;
  int64_t now = optimizer->context->now_us, today = now - now % MICROS_PER_DAY;
  const struct {
    const char *word;
    int64_t micros;
  } times[] = {{"epoch", 0},
               {"now", now},
               {"today", today},
               {"tomorrow", today + MICROS_PER_DAY},
               {"yesterday", today - MICROS_PER_DAY}};
  Str word = text_trim(text->value.s);
  for (int i = 0; i < COUNT_OF(times); i++) {
    if (word.length != strlen(times[i].word) || !word_is(word, times[i].word)) continue;
    int64_t unit = expr->type->id == TYPE_DATE ? MICROS_PER_DAY : 1;
    return expr_literal(optimizer->arena, expr->type, (Value){.i = times[i].micros / unit});
  }
  return expr;
}

static void collect_nondeterministic(Arena *arena, ExprList exprs, ExprList *found) {
  LIST_EACH(expr, exprs) {
    if (has_trait(expr, TRAIT_NONDETERMINISTIC) ||
        (expr->kind == EXPR_UDF && !expr->udf.deterministic)) {
      if (exprs_find(*found, expr) < 0) LIST_PUSH(arena, *found, expr);
    } else {
      collect_nondeterministic(arena, expr->args, found);
    }
  }
}

typedef struct {
  Arena *arena;
  ExprList sources, columns;
  bool outside_aggregates;
} Pulled;

static const Expr *use_pulled(const Expr *expr, void *state) {
  Pulled *pulled = state;
  if (pulled->outside_aggregates && expr->kind == EXPR_AGGREGATE) return expr;
  int position = expr->kind == EXPR_ALIAS ? -1 : exprs_find(pulled->sources, expr);
  if (position >= 0) return pulled->columns.items[position];
  return expr_map_args(pulled->arena, expr, use_pulled, state);
}

// Computes `sources` in a projection below the node, which then reads them as columns.
static const Plan *pull_below(Optimizer *optimizer, const Plan *plan, ExprList sources,
                              const char *name, bool outside_aggregates) {
  Arena *arena = optimizer->arena;
  ExprList aliases = {0};
  LIST_EACH(source, sources)
    LIST_PUSH(arena, aliases, expr_alias(optimizer->context, source, name));
  const Plan *child = plan_child(plan);
  child = make_project(optimizer, exprs_concat(arena, child->output, aliases), child);
  Pulled pulled = {arena, sources, exprs_to_columns(arena, aliases), outside_aggregates};
  return with_child(optimizer, plan_map_exprs(arena, plan, use_pulled, &pulled), child);
}

// A random key must be drawn once for each row, however often sorting or grouping looks at it.
const Plan *pull_out_nondeterministic(Optimizer *optimizer, const Plan *plan) {
  ExprList found = {0};
  collect_nondeterministic(optimizer->arena, plan->keys, &found);
  collect_nondeterministic(optimizer->arena, plan->order, &found);
  if (plan->kind == PLAN_WINDOW) collect_nondeterministic(optimizer->arena, plan->exprs, &found);
  if (found.count == 0) return plan;
  return with_output(optimizer, pull_below(optimizer, plan, found, "_nondeterministic", false),
                     plan->output);
}

// Later rules may then rewrite the results without losing sight of the keys in them.
const Plan *pull_out_grouping(Optimizer *optimizer, const Plan *plan) {
  if (plan->kind != PLAN_AGGREGATE || exprs_are_columns(plan->keys)) return plan;
  Arena *arena = optimizer->arena;
  Plan bare = *plan;
  bare.keys = (ExprList){0};
  ExprList computed = {0};
  LIST_EACH(named, plan->keys) {
    const Expr *key = expr_unalias(named);
    LIST_PUSH(arena, bare.keys, key);
    if (key->kind != EXPR_COLUMN && !expr_is_foldable(key))
      exprs_add_distinct(arena, &computed, key);
  }
  plan = plan_new(arena, bare);
  return computed.count ? pull_below(optimizer, plan, computed, "_groupingexpression", true) : plan;
}
