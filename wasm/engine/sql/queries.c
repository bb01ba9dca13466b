// Whole queries: common table expressions, set operations, and ORDER BY and LIMIT around them.
#include "sql/parser.h"

const Plan *make_plan(Parser *parser, const Token *start, Plan model, const Plan *child) {
  if (!child) return NULL;
  PlanList children = PLANS(parser->arena, child);
  LIST_EACH(other, model.children) {
    if (!other) return NULL;
    LIST_PUSH(parser->arena, children, other);
  }
  model.children = children;
  model.line = start->line;
  model.position = start->position;
  const Plan *plan = plan_new(parser->arena, model);
  if (plan->depth <= PLAN_MAX_DEPTH) return plan;
  error_raise(parser->error, ERR_LIMIT, "A query may be at most %d operators deep.",
              PLAN_MAX_DEPTH);
  return NULL;
}

bool starts_query(const Token *token) {
  for (; token->partner; token++) {
    const Token *after = token + token->partner + 1;
    if (!token_is_any(after, ") ; UNION EXCEPT INTERSECT MINUS ORDER LIMIT") && after->kind)
      return false;
  }
  if (token_is_any(token, "SELECT WITH FROM")) return true;
  return token_is_any(token, "VALUES TABLE") &&
         (token[1].kind != TOKEN_SYMBOL || token_is_any(token + 1, "( -"));
}

const Expr *as_ordinal(Parser *parser, const Expr *expr) {
  if (expr->kind != EXPR_LITERAL || expr->type->id != TYPE_INT) return expr;
  Expr ordinal = *expr;
  ordinal.kind = EXPR_ORDINAL;
  return expr_new(parser->arena, ordinal);
}

static const Expr *parse_query_sort_key(Parser *parser) {
  const Expr *key = parse_sort_key(parser);
  if (!key) return NULL;
  return expr_with_args(parser->arena, key,
                        EXPRS(parser->arena, as_ordinal(parser, key->args.items[0])));
}

static const Plan *parse_query_primary(Parser *parser) {
  const Token *start = parser->token;
  if (take(parser, "(")) {
    const Plan *query = parse_query(parser);
    return query && expect(parser, ")") ? query : NULL;
  }
  if (at(parser, "VALUES")) return parse_values(parser);
  if (!take(parser, "TABLE")) return parse_select(parser);
  Plan table = {PLAN_TABLE, .line = start[1].line, .position = start[1].position,
                .name = parse_table_name(parser)};
  return table.name ? plan_new(parser->arena, table) : NULL;
}

// INTERSECT binds more tightly than the others.
static const Plan *parse_set_operations(Parser *parser, bool intersections) {
  const Token *start = parser->token;
  const Plan *left =
      intersections ? parse_query_primary(parser) : parse_set_operations(parser, true);
  while (left && token_is_any(parser->token, intersections ? "INTERSECT" : "UNION EXCEPT MINUS")) {
    bool is_union = token_is(parser->token++, "UNION");
    bool all = !take(parser, "DISTINCT") && take(parser, "ALL");
    const Plan *right =
        intersections ? parse_query_primary(parser) : parse_set_operations(parser, true);
    Plan node = {is_union        ? PLAN_UNION
                 : intersections ? PLAN_INTERSECT
                                 : PLAN_EXCEPT,
                 .children = PLANS(parser->arena, right), .all = all && !is_union};
    left = make_plan(parser, start, node, left);
    if (is_union && !all) left = make_plan(parser, start, (Plan){.kind = PLAN_DISTINCT}, left);
  }
  return left;
}

static const Plan *parse_ordering(Parser *parser, const Plan *plan) {
  const Token *start = parser->token;
  Plan sort = {PLAN_SORT, .global = take(parser, "ORDER BY")};
  bool clustered = !sort.global && take(parser, "CLUSTER BY");
  if (clustered || (!sort.global && take(parser, "DISTRIBUTE BY"))) {
    Plan spread = {PLAN_REPARTITION, .repartition = {.shuffle = true}};
    if (!parse_list(parser, parse_expr, &spread.keys)) return NULL;
    plan = make_plan(parser, start, spread, plan);
    if (clustered) sort.order = spread.keys;
  }
  if (sort.global || take(parser, "SORT BY")) {
    if (!parse_list(parser, parse_query_sort_key, &sort.order)) return NULL;
  }
  return sort.order.count ? make_plan(parser, start, sort, plan) : plan;
}

static const Plan *parse_limits(Parser *parser, const Plan *plan) {
  const Token *start = parser->token;
  const Expr *limit = NULL, *offset = NULL;
  if (!take(parser, "LIMIT ALL") && take(parser, "LIMIT") && !(limit = parse_expr(parser)))
    return NULL;
  if (take(parser, "OFFSET") && !(offset = parse_expr(parser))) return NULL;
  if (offset) plan = make_plan(parser, start, (Plan){PLAN_OFFSET, .condition = offset}, plan);
  if (!limit) return plan;
  plan = make_plan(parser, start, (Plan){PLAN_LIMIT, .condition = limit}, plan);
  return make_plan(parser, start, (Plan){PLAN_LIMIT, .condition = limit, .global = true}, plan);
}

static const Plan *parse_common_table(Parser *parser, PlanList earlier) {
  const Token *start = parser->token;
  Plan alias = {PLAN_ALIAS, .name = parse_name(parser)}, rename = {.kind = PLAN_RENAME};
  if (!alias.name) return NULL;
  LIST_EACH(other, earlier) {
    if (!name_equal(other->name, alias.name)) continue;
    return fail_at(parser, start, ERR_DUPLICATE_TABLE,
                   "CTE definition can't have duplicate names: `%s`.", alias.name);
  }
  if (at(parser, "(") && !starts_query(peek(parser, 1)) && !parse_name_list(parser, &rename.names))
    return NULL;
  take(parser, "AS");
  const Plan *query = expect(parser, "(") ? parse_query(parser) : NULL;
  if (!query || !expect(parser, ")")) return NULL;
  if (rename.names.count) query = make_plan(parser, start, rename, query);
  return make_plan(parser, start, alias, query);
}

const Plan *parse_query(Parser *parser) {
  const Token *start = parser->token;
  if (!enter(parser)) return NULL;
  if (at(parser, "WITH RECURSIVE")) return fail_lacking(parser, "WITH RECURSIVE");
  PlanList parts = {0};
  for (bool more = take(parser, "WITH"); more; more = take(parser, ",")) {
    const Plan *table = parse_common_table(parser, parts);
    if (!table) return NULL;
    LIST_PUSH(parser->arena, parts, table);
  }
  const Plan *query = parse_set_operations(parser, false);
  if (!query || !(query = parse_ordering(parser, query))) return NULL;
  if (at(parser, "WINDOW")) return fail_lacking(parser, "a WINDOW clause after ORDER BY");
  if (!(query = parse_limits(parser, query))) return NULL;
  parser->depth--;
  if (!parts.count) return query;
  LIST_PUSH(parser->arena, parts, query);
  Plan with = {PLAN_WITH, .children = {parts.items + 1, parts.count - 1, NULL}};
  return make_plan(parser, start, with, parts.items[0]);
}
