// Resolving one OVER clause: its keys, and the frame that it states or that its function implies.
#include "analyzer/resolver.h"
#include "plan/expr_print.h"

#define MISMATCH "Cannot resolve \"%s\" due to data type mismatch: "

static bool is_offset_function(const Expr *function) {
  return expr_is_call(function, "lag") || expr_is_call(function, "lead");
}

static bool ranks_by_order(const Expr *function) {
  return expr_is_call(function, "rank") || expr_is_call(function, "dense_rank") ||
         expr_is_call(function, "percent_rank");
}

static ExprList order_keys(const Expr *window) {
  return exprs_range(window->args, 1 + window->window.partition_count, window->args.count);
}

static void set_frame(Expr *window, FrameKind kind, FrameBound lower, FrameBound upper) {
  window->window.frame = kind;
  window->window.lower = lower;
  window->window.upper = upper;
}

static bool set_offset_frame(Analyzer *analyzer, Expr *window) {
  const Expr *function = window->args.items[0];
  if (window->window.frame != FRAME_DEFAULT) {
    return fail_resolving(analyzer, NOWHERE, ERR_FRAME_FOR_OFFSET,
                          "Cannot specify window frame for %s function.", function->function->name);
  }
  int64_t distance = 1;
  if (function->args.count > 1) {
    const Expr *given = fold_to_literal(analyzer, function->args.items[1], type_of(TYPE_INT));
    TRY(given);
    distance = given->value.i;
  }
  if (expr_is_call(function, "lag")) distance = -distance;
  FrameBound bound = {BOUND_OFFSET, expr_int(analyzer->arena, (int32_t)distance)};
  set_frame(window, FRAME_ROWS, bound, bound);
  return true;
}

// The ranking functions work on one frame only.
static bool set_required_frame(Analyzer *analyzer, Expr *window) {
  FrameKind kind = expr_is_call(window->args.items[0], "cume_dist") ? FRAME_RANGE : FRAME_ROWS;
  bool fits = window->window.frame == kind && window->window.lower.kind == BOUND_UNBOUNDED &&
              window->window.upper.kind == BOUND_CURRENT;
  if (window->window.frame != FRAME_DEFAULT && !fits) {
    return fail_resolving(analyzer, NOWHERE, ERR_FRAME_REQUIRED,
                          "The window frame must match the required frame %s BETWEEN UNBOUNDED "
                          "PRECEDING AND CURRENT ROW.",
                          kind == FRAME_ROWS ? "ROWS" : "RANGE");
  }
  set_frame(window, kind, (FrameBound){.kind = BOUND_UNBOUNDED},
            (FrameBound){.kind = BOUND_CURRENT});
  return true;
}

// The type that a RANGE frame's offset takes for this sort key, or NULL when they do not go
// together.
static const Type *range_offset_type(const Type *key, const Type *offset) {
  if (type_is_numeric(key)) return type_is_numeric(offset) ? key : NULL;
  if (key->id == TYPE_DATE && offset->id == TYPE_INT) return offset;
  bool is_time = key->id == TYPE_TIMESTAMP || key->id == TYPE_TIMESTAMP_NTZ;
  if (offset->id == TYPE_YEAR_MONTH) return is_time || key->id == TYPE_DATE ? offset : NULL;
  if (offset->id != TYPE_DAY_TIME) return NULL;
  return is_time || (key->id == TYPE_DATE && offset->last_unit == UNIT_DAY) ? offset : NULL;
}

static bool resolve_bound(Analyzer *analyzer, const Expr *window, FrameBound *bound) {
  if (bound->kind != BOUND_OFFSET) return true;
  const Expr *offset = resolve_expr(bound->offset, &(Scope){.analyzer = analyzer});
  TRY(offset);
  const Type *type = type_of(TYPE_INT);
  ExprList order = order_keys(window);
  const char *function = pretty(analyzer, window->args.items[0]);
  if (window->window.frame == FRAME_RANGE) {
    if (order.count > 1) {
      return fail_check(analyzer, AT(window), ERR_RANGE_MULTI_ORDER,
                        MISMATCH
                        "A range window frame with value boundaries cannot be used in a "
                        "window specification with multiple order by expressions.",
                        function);
    }
    const Type *key = order.items[0]->args.items[0]->type;
    if (key->id == TYPE_STRING) {
      return fail_check(analyzer, AT(window), ERR_FRAME_BOUND_TYPE,
                        MISMATCH "A range frame with offsets cannot be ordered by a \"STRING\".",
                        function);
    }
    if (!(type = range_offset_type(key, offset->type))) {
      return fail_check(analyzer, AT(window), ERR_RANGE_TYPE,
                        MISMATCH
                        "The data type \"%s\" used in the order specification does not "
                        "support the data type \"%s\" which is used in the range frame.",
                        function, type_sql(analyzer->arena, key),
                        type_sql(analyzer->arena, offset->type));
    }
  } else if (!type_is_integral(offset->type)) {
    return fail_unsupported(analyzer, "a ROWS frame whose bound is not an integer");
  }
  if (!expr_is_foldable(offset)) return fail_unsupported(analyzer, "a frame bound that varies");
  const Expr *folded = fold_to_literal(analyzer, offset, type);
  TRY(folded);
  Expr placed = *folded;
  placed.line = offset->line;  // a bound from SQL prints as 1 PRECEDING, not as -1 FOLLOWING
  bound->offset = expr_new(analyzer->arena, placed);
  return !bound->offset->value.null || fail_unsupported(analyzer, "a frame bound that is null");
}

static bool resolve_stated_frame(Analyzer *analyzer, Expr *window) {
  FrameBound *lower = &window->window.lower, *upper = &window->window.upper;
  bool whole = lower->kind == BOUND_UNBOUNDED && upper->kind == BOUND_UNBOUNDED;
  const char *function = pretty(analyzer, window->args.items[0]);
  if (window->window.frame == FRAME_RANGE && !whole && !order_keys(window).count) {
    return fail_check(analyzer, AT(window), ERR_RANGE_WITHOUT_ORDER,
                      MISMATCH
                      "A range window frame cannot be used in an unordered window "
                      "specification.",
                      function);
  }
  TRY(resolve_bound(analyzer, window, lower) && resolve_bound(analyzer, window, upper));
  if (lower->kind != BOUND_OFFSET || upper->kind != BOUND_OFFSET) return true;
  const Type *type = lower->offset->type;
  if (type->id != upper->offset->type->id)
    return fail_unsupported(analyzer, "frame bounds of two types");
  if (value_compare(type, lower->offset->value, upper->offset->value) <= 0) return true;
  return fail_check(analyzer, AT(window), ERR_FRAME_REVERSED,
                    MISMATCH
                    "The lower bound of a window frame must be less than or equal to the "
                    "upper bound.",
                    function);
}

static bool resolve_frame(Analyzer *analyzer, Expr *window) {
  const Expr *function = window->args.items[0];
  bool ordered = order_keys(window).count > 0;
  if (!is_aggregate(function)) {
    if (!ordered) {
      const char *name = expr_text(analyzer->arena, function, PRINT_PLAN);
      return fail_resolving(analyzer, NOWHERE, ERR_WINDOW_UNORDERED,
                            "Window function %s requires window to be ordered, please add ORDER BY "
                            "clause. For example SELECT %s(value_expr) OVER (PARTITION BY "
                            "window_partition ORDER BY window_ordering) from table.",
                            name, name);
    }
    if (is_offset_function(function)) return set_offset_frame(analyzer, window);
    if (!expr_is_call(function, "nth_value")) return set_required_frame(analyzer, window);
  }
  if (window->window.frame != FRAME_DEFAULT) return resolve_stated_frame(analyzer, window);
  set_frame(window, ordered ? FRAME_RANGE : FRAME_ROWS, (FrameBound){.kind = BOUND_UNBOUNDED},
            (FrameBound){.kind = ordered ? BOUND_CURRENT : BOUND_UNBOUNDED});
  return true;
}

static bool check_function(Analyzer *analyzer, const Expr *window) {
  const Expr *function = window->args.items[0];
  if (is_window_function(function)) return true;
  if (!is_aggregate(function)) {
    return fail_check(analyzer, AT(window), ERR_EXPR_FOR_WINDOW,
                      "Expression \"%s\" not supported within a window function.",
                      pretty(analyzer, function));
  }
  if (function->aggregate.filtered) {
    return fail_resolving(analyzer, NOWHERE, ERR_WINDOW_FILTER,
                          "Window aggregate function with filter predicate is not supported yet.");
  }
  return !function->aggregate.distinct ||
         fail_check(analyzer, AT(window), ERR_DISTINCT_WINDOW,
                    "Distinct window functions are not supported: \"%s\".",
                    pretty(analyzer, window));
}

const Expr *resolve_window(Scope *scope, const Expr *written) {
  Analyzer *analyzer = scope->analyzer;
  Arena *arena = analyzer->arena;
  if (written->window.reference) {
    return fail_resolving(analyzer, NOWHERE, ERR_MISSING_WINDOW,
                          "Window specification is not defined in the WINDOW clause for %s.",
                          written->window.reference);
  }
  Expr window = *written;
  window.args = (ExprList){0};
  ExprList ranked = {0};
  LIST_EACH(arg, written->args) {
    const Expr *part = resolve_expr(arg, scope);
    if (!part) return NULL;
    if (arg_index > written->window.partition_count) {
      if (part->kind != EXPR_ORDER) part = expr_order(arena, part, false, true);
      LIST_PUSH(arena, ranked, part->args.items[0]);
    }
    if (arg_index && type_has_map(part->type))
      return fail_unsupported(analyzer, "a map as a window's key");
    LIST_PUSH(arena, window.args, part);
  }
  const Expr *function = window.args.items[0];
  if (ranks_by_order(function)) window.args.items[0] = expr_with_args(arena, function, ranked);
  window.type = function->type;
  window.nullable = function->nullable;
  bool has_frame = is_aggregate(function) || is_window_function(function);
  if ((has_frame && !resolve_frame(analyzer, &window)) || !check_function(analyzer, &window))
    return NULL;
  return expr_new(arena, window);
}
