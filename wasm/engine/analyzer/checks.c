// The checks that every resolved node passes, and the searches of expressions that they rest on.
#include "analyzer/resolver.h"
#include "plan/function.h"
#include "plan/plan_print.h"

const Expr *find_part(const Expr *expr, ExprTest *test) {
  if (test(expr)) return expr;
  if (expr->kind != EXPR_WINDOW) return find_part_in(expr->args, test);
  return find_part_in(expr->args.items[0]->args, test)
             ?: find_part_in(exprs_range(expr->args, 1, expr->args.count), test);
}

const Expr *find_part_in(ExprList exprs, ExprTest *test) {
  LIST_EACH(expr, exprs) {
    const Expr *part = find_part(expr, test);
    if (part) return part;
  }
  return NULL;
}

bool is_aggregate(const Expr *expr) { return expr->kind == EXPR_AGGREGATE; }
bool is_window(const Expr *expr) { return expr->kind == EXPR_WINDOW; }
bool is_generator(const Expr *expr) {
  return expr->kind == EXPR_CALL && expr->function->kind == FUNCTION_GENERATOR;
}
bool is_window_function(const Expr *expr) {
  return expr->kind == EXPR_CALL && expr->function->kind == FUNCTION_WINDOW;
}
static bool is_sort_key(const Expr *expr) { return expr->kind == EXPR_ORDER; }
static bool needs_own_operator(const Expr *expr) {
  return is_aggregate(expr) || is_window(expr) || is_generator(expr);
}

bool type_has_map(const Type *type) {
  for (int i = 0; i < type->field_count; i++) {
    if (type_has_map(type->fields[i].type)) return true;
  }
  return type->id == TYPE_MAP;
}

ExprList missing_columns(Analyzer *analyzer, ExprList exprs, ExprList available) {
  ExprList used = {0}, missing = {0};
  LIST_EACH(expr, exprs) expr_collect_columns(analyzer->arena, expr, &used);
  LIST_EACH(column, used) {
    if (exprs_find_id(available, column->id) < 0) LIST_PUSH(analyzer->arena, missing, column);
  }
  return missing;
}

static const char *operator_line(Analyzer *analyzer, const Plan *node) {
  Buffer *text = buffer_new(analyzer->arena);
  plan_print_tree(&(PlanPrinter){.context = analyzer->context, .out = text}, node, &(TreePlace){0});
  return arena_substring(analyzer->arena, buffer_string(text), strcspn(buffer_string(text), "\n"));
}

static bool check_columns(Analyzer *analyzer, const Plan *node, ExprList exprs, ExprList input) {
  ExprList missing = missing_columns(analyzer, exprs, input), namesakes = {0};
  if (!missing.count) return true;
  LIST_EACH(column, missing) {
    LIST_EACH(other, input) {
      if (name_equal(column->name, other->name)) LIST_PUSH(analyzer->arena, namesakes, column);
    }
  }
  const Expr *first = missing.items[0];
  if (!first->frame && !namesakes.count && node->kind != PLAN_AGGREGATE) {
    return fail_no_column(analyzer, AT(first), single_name(analyzer, first->name), input, true);
  }
  const char *advice =
      !namesakes.count ? ""
                       : arena_printf(analyzer->arena,
                                      "Attribute(s) with the same name appear in the operation: "
                                      "%s.\nUse F.col(name) for the column that has the name now.",
                                      pretty_list(analyzer, namesakes));
  return fail_check(analyzer, NOWHERE,
                    namesakes.count ? ERR_MISSING_ATTRIBUTE_SAME_NAME : ERR_MISSING_ATTRIBUTE,
                    "Resolved attribute(s) %s missing from %s in operator !%s. %s",
                    pretty_list(analyzer, missing), pretty_list(analyzer, input),
                    operator_line(analyzer, node), advice);
}

static bool check_placement(Analyzer *analyzer, const Plan *node, ExprList exprs) {
  const Expr *part = find_part_in(exprs, is_window_function);
  if (part) {
    return fail_check(analyzer, AT(node), ERR_WINDOW_WITHOUT_OVER,
                      "Window function \"%s\" requires an OVER clause.", pretty(analyzer, part));
  }
  if ((part = find_part_in(exprs, is_grouping_call))) {
    return fail_check(analyzer, AT(part), ERR_GROUPING_WITHOUT_SETS,
                      "grouping()/grouping_id() can only be used with GroupingSets/Cube/Rollup.");
  }
  if (node->kind == PLAN_WINDOW) return true;
  if (find_part_in(node->exprs, is_sort_key) || find_part_in(node->keys, is_sort_key) ||
      (node->condition && find_part(node->condition, is_sort_key))) {
    if (!find_part_in(exprs, is_window)) {
      return fail_unsupported(analyzer, "asc() or desc() outside a sort, and neither does Spark");
    }
  }
  if (node->kind == PLAN_AGGREGATE || node->kind == PLAN_GENERATE) return true;
  if (!(part = find_part_in(exprs, needs_own_operator))) return true;
  if (is_generator(part)) {
    return fail_resolving(analyzer, NOWHERE, ERR_GENERATOR_OUTSIDE_SELECT,
                          "The generator is not supported: outside the SELECT clause, found: %s.",
                          operator_line(analyzer, node));
  }
  if (node->kind != PLAN_FILTER) {
    return fail_check(analyzer, AT(node), ERR_EXPR_FOR_OPERATOR,
                      "A query operator contains one or more unsupported expressions.\n"
                      "Invalid expressions: [\"%s\"]",
                      pretty(analyzer, part));
  }
  return fail_check(analyzer, AT(node), ERR_INVALID_WHERE,
                    "The WHERE condition \"%s\" contains invalid expressions: %s.\nFilter on an "
                    "aggregate with HAVING, or after agg().",
                    pretty(analyzer, node->condition), as_sql(analyzer, part));
}

static bool passes_hidden_columns(const Plan *node) {
  switch (node->kind) {
    case PLAN_PROJECT:
    case PLAN_FILTER:
    case PLAN_SORT:
    case PLAN_LIMIT:
    case PLAN_WINDOW:
    case PLAN_GENERATE:
    case PLAN_REPARTITION:
    case PLAN_HINT: return true;
    default: return false;
  }
}

const Plan *finish_node(Analyzer *analyzer, Plan node) {
  Scope scope = scope_of(analyzer, node.children);
  ExprList exprs = plan_exprs(analyzer->arena, &node);
  node.resolved = true;

  if (!check_columns(analyzer, &node, exprs, scope.input)) return NULL;
  if (!check_placement(analyzer, &node, exprs)) return NULL;
  if (!node.hidden.count && passes_hidden_columns(&node)) {
    node.hidden = scope.hidden;
  }
  return plan_new(analyzer->arena, node);
}

const Plan *project_node(Analyzer *analyzer, ExprList items, const Plan *child) {
  if (!child) return NULL;
  Plan node = {.kind = PLAN_PROJECT, .exprs = items, .children = PLANS(analyzer->arena, child)};
  return finish_node(analyzer, node);
}
