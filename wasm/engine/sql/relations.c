// The FROM clause: tables, subqueries, VALUES, joins, lateral views, pivots and samples.
#include "convert/number_text.h"
#include "sql/parser.h"

bool at_bare_alias(const Parser *parser) {
  const Token *next = peek(parser, 1);
  if (!token_is_name(parser->token)) return false;
  if (token_is_any(parser->token, "GROUP ORDER SORT CLUSTER DISTRIBUTE"))
    return !token_is(next, "BY");
  if (token_is_any(parser->token, "WHERE HAVING FROM")) return next == parser->end;
  if (token_is_any(parser->token, "LIMIT OFFSET WINDOW FOR")) {
    return next == parser->end || token_is_any(next, ", ) FROM");
  }
  if (token_is_any(parser->token, "PIVOT UNPIVOT")) return !token_is_any(next, "( INCLUDE EXCLUDE");
  return !token_is_any(parser->token, "UNION EXCEPT INTERSECT MINUS SELECT LATERAL");
}

static bool at_join(const Parser *parser) {
  return token_is_any(parser->token, "JOIN INNER CROSS LEFT RIGHT FULL SEMI ANTI NATURAL");
}

// Reads an optional alias with its column names.
static bool parse_alias(Parser *parser, const char **name, NameList *columns) {
  bool bare = at_bare_alias(parser) && !at_join(parser) && !token_is_any(parser->token, "ON USING");
  if (!take(parser, "AS") && !bare) return true;
  TRY(*name = parse_name(parser));
  return !at(parser, "(") || parse_name_list(parser, columns);
}

// `name` is the alias to use when none is written, or NULL.
static const Plan *parse_aliased(Parser *parser, const Token *start, const Plan *plan,
                                 const char *name) {
  Plan rename = {.kind = PLAN_RENAME};
  if (!plan || !parse_alias(parser, &name, &rename.names)) return NULL;
  if (rename.names.count) plan = make_plan(parser, start, rename, plan);
  return name ? make_plan(parser, start, (Plan){PLAN_ALIAS, .name = name}, plan) : plan;
}

const Plan *parse_values(Parser *parser) {
  const Token *start = parser->token++;
  ExprList rows = {0};
  Plan values = {.kind = PLAN_VALUES};
  const char *name = NULL;
  if (!parse_list(parser, parse_expr, &rows) || !parse_alias(parser, &name, &values.names))
    return NULL;
  values.count = values.names.count;
  LIST_EACH(row, rows) {
    ExprList fields = is_row(row) ? row->args : EXPRS(parser->arena, row);
    if (!values.count) values.count = fields.count;
    if (fields.count != values.count) {
      return fail_at(
          parser, start, ERR_VALUES_WIDTH,
          "Invalid inline table. Inline table expected %d columns but found %d columns in row %d.",
          (int)values.count, fields.count, row_index);
    }
    values.exprs = exprs_concat(parser->arena, values.exprs, fields);
  }
  const Plan *plan = plan_new(parser->arena, values);
  return name ? make_plan(parser, start, (Plan){PLAN_ALIAS, .name = name}, plan) : plan;
}

static const Plan *parse_sample(Parser *parser, const Plan *plan) {
  const Token *start = parser->token;
  if (!plan || !take(parser, "TABLESAMPLE (")) return plan;
  Str amount = parser->token->text;
  Plan node = {PLAN_SAMPLE, .sample = {.seed = parser->context->now_us % 1000}};
  bool by_rows = token_is(peek(parser, 1), "ROWS");
  bool valid = parser->token->kind == TOKEN_NUMBER && double_parse(amount, &node.sample.upper);
  if (!valid || (!by_rows && (!token_is(peek(parser, 1), "PERCENT") || node.sample.upper > 100))) {
    return fail_lacking(parser, "this kind of TABLESAMPLE");
  }
  node.sample.upper /= 100;
  const Expr *count = parse_primary(parser);
  if (!count || !expect(parser, by_rows ? "ROWS )" : "PERCENT )")) return NULL;
  if (take(parser, "REPEATABLE (")) {
    if (!integer_parse(parser->token->text, 0, INT64_MAX, &node.sample.seed))
      return fail_syntax(parser);
    parser->token++;
    if (!expect(parser, ")")) return NULL;
  }
  if (!by_rows) return make_plan(parser, start, node, plan);
  plan = make_plan(parser, start, (Plan){PLAN_LIMIT, .condition = count}, plan);
  return make_plan(parser, start, (Plan){PLAN_LIMIT, .condition = count, .global = true}, plan);
}

static const Plan *parse_relation(Parser *parser);

static const Plan *parse_table(Parser *parser) {
  Arena *arena = parser->arena;
  const Token *start = parser->token;
  if (at(parser, "VALUES")) return parse_values(parser);
  if (at(parser, "LATERAL")) return fail_lacking(parser, "a lateral subquery");
  if (take(parser, "(")) {
    bool is_query = starts_query(parser->token);
    if (!enter(parser)) return NULL;
    const Plan *inner = is_query ? parse_query(parser) : parse_relation(parser);
    parser->depth--;
    if (!inner || !expect(parser, ")")) return NULL;
    return parse_aliased(parser, start, parse_sample(parser, inner),
                         is_query ? PLAN_UNNAMED_SUBQUERY : NULL);
  }
  Plan table = {PLAN_TABLE, .line = start->line, .position = start->position};
  if (token_is_name(start) && token_is(start + 1, "(")) {
    const Expr *call = parse_call(parser);
    if (!call) return NULL;
    if (call->kind != EXPR_NAMED_CALL) return fail_lacking(parser, "a window as a table");
    table.kind = PLAN_CALL;
    table.exprs = EXPRS(arena, call);
  } else if (!(table.name = parse_table_name(parser))) {
    return NULL;
  }
  return parse_aliased(parser, start, parse_sample(parser, plan_new(arena, table)), NULL);
}

static JoinType parse_join_type(Parser *parser) {
  if (take(parser, "CROSS")) return JOIN_CROSS;
  if (take(parser, "LEFT SEMI") || take(parser, "SEMI")) return JOIN_SEMI;
  if (take(parser, "LEFT ANTI") || take(parser, "ANTI")) return JOIN_ANTI;
  JoinType type = take(parser, "LEFT")    ? JOIN_LEFT
                  : take(parser, "RIGHT") ? JOIN_RIGHT
                  : take(parser, "FULL")  ? JOIN_FULL
                                          : JOIN_INNER;
  take(parser, type == JOIN_INNER ? "INNER" : "OUTER");
  return type;
}

static const Plan *parse_join(Parser *parser, const Plan *left) {
  const Token *start = parser->token;
  Plan join = {PLAN_JOIN, .join = {.natural = take(parser, "NATURAL")}};
  join.join.type = parse_join_type(parser);
  const Plan *right = expect(parser, "JOIN") ? parse_table(parser) : NULL;
  if (!right) return NULL;
  join.children = PLANS(parser->arena, right);
  if (!join.join.natural) {
    if (take(parser, "ON") && !(join.condition = parse_expr(parser))) return NULL;
    if (!join.condition && take(parser, "USING")) {
      if (!at(parser, "(")) return fail_syntax(parser);
      if (!parse_name_list(parser, &join.names)) return NULL;
    }
  }
  return make_plan(parser, start, join, left);
}

// After "PIVOT (".
static const Plan *parse_pivot(Parser *parser, const Plan *source) {
  const Token *start = parser->token;
  Plan pivot = {PLAN_PIVOT, .all = true};
  if (!parse_list(parser, parse_item, &pivot.exprs) || !expect(parser, "FOR")) return NULL;
  if (!(pivot.condition = parse_primary(parser))) return NULL;
  if (pivot.condition->kind != EXPR_NAME) return fail_lacking(parser, "PIVOT on several columns");
  if (!expect(parser, "IN (") || !parse_list(parser, parse_item, &pivot.order)) return NULL;
  return expect(parser, ") )") ? make_plan(parser, start, pivot, source) : NULL;
}

static const Plan *parse_unpivot(Parser *parser, const Plan *source) {
  Arena *arena = parser->arena;
  const Token *start = parser->token;
  bool keeps_nulls = !take(parser, "EXCLUDE NULLS") && take(parser, "INCLUDE NULLS");
  if (at(parser, "( (")) return fail_lacking(parser, "UNPIVOT into several columns");
  const Expr *value = expect(parser, "(") ? parse_primary(parser) : NULL;
  if (value && value->kind != EXPR_NAME) return fail_syntax(parser);
  const char *variable = value && expect(parser, "FOR") ? parse_name(parser) : NULL;
  Plan unpivot = {PLAN_UNPIVOT, .all = true};
  if (!variable || !expect(parser, "IN (") || !parse_list(parser, parse_item, &unpivot.exprs))
    return NULL;
  if (!expect(parser, ") )")) return NULL;
  LIST_PUSH(arena, unpivot.names, variable);
  LIST_PUSH(arena, unpivot.names, value->qualifier.items[0]);
  const Plan *plan = make_plan(parser, start, unpivot, source);
  if (!keeps_nulls) {
    const Expr *present = make_call(parser, start, "coalesce", EXPRS(arena, value));
    Plan filter = {PLAN_FILTER,
                   .condition = make_call(parser, start, "isnotnull", EXPRS(arena, present))};
    plan = make_plan(parser, start, filter, plan);
  }
  return parse_aliased(parser, start, plan, NULL);
}

static const Plan *parse_extensions(Parser *parser, const Plan *plan) {
  while (plan) {
    if (at_join(parser)) {
      plan = parse_join(parser, plan);
    } else if (take(parser, "PIVOT (")) {
      plan = parse_pivot(parser, plan);
    } else if (take(parser, "UNPIVOT")) {
      plan = parse_unpivot(parser, plan);
    } else {
      break;
    }
  }
  return plan;
}

static const Plan *parse_relation(Parser *parser) {
  return parse_extensions(parser, parse_table(parser));
}

// After LATERAL VIEW, or after the LATERAL of "FROM t, LATERAL explode(...) AS e(x)".
static const Plan *parse_generator(Parser *parser, const Plan *source, bool is_view) {
  Plan node = {PLAN_GENERATE, .generate = {.outer = is_view && take(parser, "OUTER")}};
  const Token *start = parser->token;
  if (!token_is_name(start) || !token_is(start + 1, "(")) {
    return is_view ? fail_syntax(parser) : fail_lacking(parser, "a lateral subquery");
  }
  const Expr *call = parse_call(parser);
  if (!call) return NULL;
  if (call->kind != EXPR_NAMED_CALL) return fail_lacking(parser, "a window as a table");
  node.exprs = EXPRS(parser->arena, call);
  if (!is_view) {
    return parse_alias(parser, &node.name, &node.names) ? make_plan(parser, start, node, source)
                                                        : NULL;
  }
  if (!(node.name = parse_name(parser))) return NULL;
  if ((take(parser, "AS") || at_bare_alias(parser)) && !parse_name_list(parser, &node.names))
    return NULL;
  return make_plan(parser, start, node, source);
}

const Plan *parse_from(Parser *parser) {
  const Token *start = parser->token;
  const Plan *plan = parse_relation(parser);
  while (plan && take(parser, ",")) {
    if (take(parser, "LATERAL")) {
      plan = parse_generator(parser, plan, false);
    } else {
      Plan join = {PLAN_JOIN, .children = PLANS(parser->arena, parse_table(parser))};
      plan = make_plan(parser, start, join, plan);
    }
    plan = parse_extensions(parser, plan);
  }
  while (plan && take(parser, "LATERAL VIEW")) plan = parse_generator(parser, plan, true);
  return parse_extensions(parser, plan);
}
