// The steps that choose, order and distribute rows.
#include "convert/number_text.h"
#include "dataframe/map_order.h"
#include "dataframe/step.h"
#include "functions/signature.h"

static bool filter(Step *step) {
  const Expr *condition;
  TRY(step_expr(step, "condition", &condition));
  return step_finish(step, (Plan){PLAN_FILTER, .condition = condition});
}

const Plan *dataframe_limit(Arena *arena, const Plan *input, int64_t count) {
  Plan limit = {PLAN_LIMIT, .children = PLANS(arena, input), .count = count};
  limit.children = PLANS(arena, plan_new(arena, limit));
  limit.global = true;
  return plan_new(arena, limit);
}

static bool limit(Step *step) {
  step->result = dataframe_limit(step->arena, step->input, json_int(step->request, "count", 0));
  return true;
}

static bool offset(Step *step) {
  return step_finish(step, (Plan){PLAN_OFFSET, .count = json_int(step->request, "count", 0)});
}

// A name stands for every column that has it.
static bool deduplicate(Step *step) {
  ExprList keys = {0}, columns = step->input->output;
  IntList order = set_order(step->arena, step->names);
  LIST_EACH(position, order) {
    const char *name = step->names.items[position];
    bool found = false;
    LIST_EACH(column, columns) {
      if (!name_equal(column->name, name)) continue;
      found = true;
      if (exprs_find_id(keys, column->id) < 0) LIST_PUSH(step->arena, keys, column);
    }
    if (!found) return step_fail_not_among(step, name, columns);
  }
  return step_finish(step, (Plan){PLAN_DEDUPLICATE, .keys = keys});
}

static ExprList as_sort_keys(Arena *arena, ExprList exprs) {
  ExprList order = {0};
  LIST_EACH(key, exprs) {
    LIST_PUSH(arena, order, key->kind == EXPR_ORDER ? key : expr_order(arena, key, false, true));
  }
  return order;
}

static bool sort(Step *step) {
  return step_finish(step, (Plan){PLAN_SORT, .order = as_sort_keys(step->arena, step->exprs),
                                  .global = json_bool(step->request, "global", true)});
}

static bool sample(Step *step) {
  const double rounding = 1e-6;
  SampleSpec spec = {json_number(step->request, "lower", 0), json_number(step->request, "upper", 1),
                     .with_replacement = json_bool(step->request, "replace", false)};
  TRY(read_long(step->request, "seed", &spec.seed, step->error));
  double fraction = spec.upper - spec.lower;
  if (fraction >= -rounding && (spec.with_replacement || fraction <= 1 + rounding))
    return step_finish(step, (Plan){PLAN_SAMPLE, .sample = spec});
  char text[NUMBER_TEXT_SIZE];
  double_format(fraction, text);
  return error_raise(step->error, ERR_REQUIREMENT,
                     "requirement failed: Sampling fraction (%s) must be %s replacement", text,
                     spec.with_replacement ? "nonnegative with" : "on interval [0, 1] without");
}

// One part of a randomSplit. Sorting each partition makes the parts see rows in the same order.
static bool split(Step *step) {
  ExprList keys = {0};
  LIST_EACH(column, step->input->output) {
    if (type_is_orderable(column->type)) LIST_PUSH(step->arena, keys, column);
  }
  if (keys.count == 0) return error_unsupported(step->error, "randomSplit with only map columns");
  step_finish(step, (Plan){PLAN_SORT, .order = as_sort_keys(step->arena, keys)});
  step->input = step->result;
  return sample(step);
}

static bool distribute(Step *step, Plan node) {
  int count = node.repartition.partitions = json_int(step->request, "count", 0);
  if (count < 1 && (json_get(step->request, "count") || node.keys.count + node.order.count == 0))
    return error_raise(step->error, ERR_REQUIREMENT,
                       "requirement failed: Number of partitions (%d) must be positive.", count);
  return step_finish(step, node);
}

static bool repartition(Step *step) {
  LIST_EACH(key, step->exprs) {
    if (key->kind != EXPR_ORDER) continue;
    return error_raise(step->error, ERR_REQUIREMENT,
                       "Invalid partitionExprs specified. For range partitioning use "
                       "repartitionByRange(...) instead.");
  }
  return distribute(step,
                    (Plan){PLAN_REPARTITION, .keys = step->exprs, .repartition.shuffle = true});
}

static bool repartition_by_range(Step *step) {
  ExprList order = as_sort_keys(step->arena, step->exprs);
  return distribute(step, (Plan){PLAN_REPARTITION, .order = order, .repartition.shuffle = true});
}

static bool coalesce(Step *step) { return distribute(step, (Plan){.kind = PLAN_REPARTITION}); }

static const struct {
  const char *name;
  JoinHint hint;
} JOIN_HINTS[] = {
    {"broadcast", HINT_BROADCAST},       {"broadcastjoin", HINT_BROADCAST},
    {"mapjoin", HINT_BROADCAST},         {"merge", HINT_MERGE},
    {"mergejoin", HINT_MERGE},           {"shuffle_merge", HINT_MERGE},
    {"shuffle_hash", HINT_SHUFFLE_HASH}, {"shuffle_replicate_nl", HINT_REPLICATE_NL},
};

// Spark passes over a hint that it does not know.
static bool hint(Step *step) {
  const char *name;
  TRY(json_require_string(step->request, "name", &name, step->error));
  if (name_equal(name, "coalesce")) return coalesce(step);
  if (name_equal(name, "repartition")) return repartition(step);
  if (name_equal(name, "repartition_by_range")) return repartition_by_range(step);
  if (name_equal(name, "rebalance")) return error_unsupported(step->error, "the hint %s", name);
  step->result = step->input;
  for (int i = 0; i < COUNT_OF(JOIN_HINTS); i++) {
    if (!name_equal(name, JOIN_HINTS[i].name)) continue;
    if (step->exprs.count) return error_unsupported(step->error, "parameters of the hint %s", name);
    step_finish(step, (Plan){PLAN_HINT, .hint = JOIN_HINTS[i].hint});
  }
  return true;
}

const StepEntry row_steps[] = {
    {"filter", filter, 1},
    {"limit", limit, 1},
    {"offset", offset, 1},
    {"deduplicate", deduplicate, 1},
    {"sort", sort, 1},
    {"sample", sample, 1},
    {"split", split, 1},
    {"repartition", repartition, 1},
    {"repartition_by_range", repartition_by_range, 1},
    {"coalesce", coalesce, 1},
    {"hint", hint, 1},
    {0},
};
