// Joins: their conditions, and the columns that USING and NATURAL merge.
#include "analyzer/resolver.h"
#include "functions/functions.h"

static const Expr *column_named(Analyzer *analyzer, const Plan *side, const char *name) {
  Expr written = {.kind = EXPR_NAME, .qualifier = single_name(analyzer, name)};
  return resolve_name(&(Scope){.analyzer = analyzer, .input = side->output}, &written);
}

typedef struct {
  Analyzer *analyzer;
  PlanList sides;
} SelfJoin;

// In a self-join df.a == df.a is not trivially true: Spark takes it to compare the two sides.
static const Expr *compare_sides(const Expr *expr, void *state) {
  SelfJoin *join = state;
  if (expr->kind != EXPR_NAMED_CALL || expr->args.count != 2) return expr;
  bool equality =
      !strcmp(expr->name, "=") || !strcmp(expr->name, "==") || !strcmp(expr->name, "<=>");
  const Expr *left = expr->args.items[0], *right = expr->args.items[1];
  if (!equality || left->kind != EXPR_COLUMN || right->kind != EXPR_COLUMN ||
      left->id != right->id) {
    return expr;
  }
  if (!(left = column_named(join->analyzer, join->sides.items[0], left->name))) return NULL;
  if (!(right = column_named(join->analyzer, join->sides.items[1], right->name))) return NULL;
  return expr_with_args(join->analyzer->arena, expr, EXPRS(join->analyzer->arena, left, right));
}

static ExprList made_nullable(Arena *arena, ExprList columns, bool nullable) {
  return nullable ? exprs_as_nullable(arena, columns) : columns;
}

static ExprList hidden_columns(Arena *arena, const Plan *join) {
  JoinType type = join->join.type;
  ExprList left = join->children.items[0]->hidden, right = join->children.items[1]->hidden;
  if (type == JOIN_SEMI || type == JOIN_ANTI) return left;
  return exprs_concat(arena, made_nullable(arena, left, type == JOIN_RIGHT || type == JOIN_FULL),
                      made_nullable(arena, right, type == JOIN_LEFT || type == JOIN_FULL));
}

static const Plan *finish_join(Analyzer *analyzer, Plan node) {
  const Expr *condition = node.condition;
  if (condition && condition->type->id != TYPE_BOOLEAN) {
    return fail_check(
        analyzer, AT(&node), ERR_JOIN_NOT_BOOLEAN,
        "The join condition \"%s\" has the invalid type \"%s\", expected \"BOOLEAN\".",
        pretty(analyzer, condition), type_sql(analyzer->arena, condition->type));
  }
  if (condition && !expr_is_deterministic(condition)) {
    return fail_check(analyzer, AT(&node), ERR_NONDETERMINISTIC,
                      "The operator expects a deterministic expression, but the actual expression "
                      "is \"%s\".",
                      pretty(analyzer, condition));
  }
  node.names = (NameList){0};
  node.join.natural = false;
  node.hidden = hidden_columns(analyzer->arena, &node);
  return finish_node(analyzer, node);
}

static NameList shared_names(Analyzer *analyzer, PlanList sides) {
  NameList names = {0};
  LIST_EACH(left, sides.items[0]->output) {
    LIST_EACH(right, sides.items[1]->output) {
      if (!name_equal(left->name, right->name)) continue;
      LIST_PUSH(analyzer->arena, names, left->name);
      break;
    }
  }
  return names;
}

static const Expr *using_column(Analyzer *analyzer, PlanList sides, int side, const char *name) {
  NameList others = {0};
  LIST_EACH(column, sides.items[side]->output) {
    if (name_equal(column->name, name)) return column;
    LIST_PUSH(analyzer->arena, others, quoted_name(analyzer, single_name(analyzer, column->name)));
  }
  const char *word = side ? "right" : "left";
  return fail_resolving(analyzer, NOWHERE, ERR_NO_USING_COLUMN,
                        "USING column `%s` cannot be resolved on the %s side of the join. The "
                        "%s-side columns: [%s].",
                        name, word, word, joined_names(analyzer, sorted_names(analyzer, others)));
}

// The keys come first and once; the copies that this drops stay reachable by their qualifier.
static const Plan *merge_keys(Analyzer *analyzer, const Plan *join, ExprList left, ExprList right) {
  Arena *arena = analyzer->arena;
  JoinType type = join->join.type;
  left = made_nullable(arena, left, type == JOIN_FULL || type == JOIN_RIGHT);
  right = made_nullable(arena, right, type == JOIN_FULL || type == JOIN_LEFT);
  Plan node = {.kind = PLAN_PROJECT, .children = PLANS(arena, join)};
  node.exprs = type == JOIN_RIGHT ? right : left;
  if (type != JOIN_SEMI && type != JOIN_ANTI) node.hidden = type == JOIN_RIGHT ? left : right;
  ExprList keys = exprs_concat(arena, left, right);
  if (type == JOIN_FULL) {
    node.exprs = (ExprList){0};
    node.hidden = keys;
    LIST_EACH(key, left) {
      const Expr *either =
          call_function(analyzer, "coalesce", EXPRS(arena, key, right.items[key_index]));
      if (!either) return NULL;
      LIST_PUSH(arena, node.exprs, expr_alias(analyzer->context, either, key->name));
    }
  }
  LIST_EACH(column, join->output) {
    if (exprs_find_id(keys, column->id) < 0) LIST_PUSH(arena, node.exprs, column);
  }
  node.hidden = exprs_concat(arena, node.hidden, join->hidden);
  return finish_node(analyzer, node);
}

static const Plan *resolve_using(Analyzer *analyzer, Plan node) {
  Arena *arena = analyzer->arena;
  NameList names = node.join.natural ? shared_names(analyzer, node.children) : node.names;
  ExprList left_keys = {0}, right_keys = {0}, equalities = {0};
  LIST_EACH(name, names) {
    const Expr *left = using_column(analyzer, node.children, 0, name);
    const Expr *right = left ? using_column(analyzer, node.children, 1, name) : NULL;
    if (!right) return NULL;
    const Expr *equality = call_function(analyzer, "=", EXPRS(arena, left, right));
    if (!equality) return fail_passed_on(analyzer, AT(&node));
    LIST_PUSH(arena, left_keys, left);
    LIST_PUSH(arena, right_keys, right);
    LIST_PUSH(arena, equalities, equality);
  }
  node.condition = function_conjunction(analyzer->context, equalities);
  const Plan *join = finish_join(analyzer, node);
  return join ? merge_keys(analyzer, join, left_keys, right_keys) : NULL;
}

const Plan *resolve_join(Analyzer *analyzer, const Plan *plan) {
  Arena *arena = analyzer->arena;
  Plan node = *plan;
  if (!separate_children(analyzer, &node.children)) return NULL;
  if (node.join.natural || node.names.count) return resolve_using(analyzer, node);
  if (!node.condition) return finish_join(analyzer, node);

  if (node.children.items[1] != plan->children.items[1]) {
    SelfJoin self_join = {analyzer, node.children};
    if (!(node.condition = expr_replace(arena, node.condition, compare_sides, &self_join)))
      return NULL;
  }
  if (!check_frame_columns(analyzer, &node)) return NULL;
  Scope scope = scope_of(analyzer, node.children);
  if (!(node.condition = resolve_expr(node.condition, &scope))) return NULL;
  ExprList visible =
      plan_new(
          arena,
          (Plan){.kind = PLAN_JOIN, .resolved = true, .join = node.join, .children = node.children})
          ->output;
  ExprList used = EXPRS(arena, node.condition);
  node.children = PLANS(arena, expose_hidden(analyzer, node.children.items[0], used),
                        expose_hidden(analyzer, node.children.items[1], used));
  const Plan *join = finish_join(analyzer, node);
  if (!join || join->output.count == visible.count) return join;
  return project_node(analyzer, visible, join);
}
