// The operands of operators: names, stars, CASE, casts, lambdas, subqueries and parentheses.
#include "sql/parser.h"

const Expr *parse_subquery(Parser *parser, const Token *start, SubqueryKind kind, ExprList values) {
  const Plan *plan = expect(parser, "(") ? parse_query(parser) : NULL;
  if (!plan || !expect(parser, ")")) return NULL;
  return make_expr(
      parser, start,
      (Expr){EXPR_SUBQUERY, .args = values, .subquery = {kind, values.count, plan, NULL}});
}

static const Expr *parse_case(Parser *parser, const Token *start) {
  Arena *arena = parser->arena;
  const Expr *subject = NULL;
  if (!at(parser, "WHEN") && !(subject = parse_expr(parser))) return NULL;
  ExprList args = {0};
  do {
    const Expr *test = expect(parser, "WHEN") ? parse_expr(parser) : NULL;
    const Expr *result = test && expect(parser, "THEN") ? parse_expr(parser) : NULL;
    if (!result || (subject && !count_repeat(parser, subject))) return NULL;
    LIST_PUSH(arena, args,
              subject ? make_call(parser, start, "=", EXPRS(arena, subject, test)) : test);
    LIST_PUSH(arena, args, result);
  } while (at(parser, "WHEN"));
  if (take(parser, "ELSE")) LIST_PUSH(arena, args, parse_expr(parser));
  const Expr *choice = make_call(parser, start, "case", args);
  return choice && expect(parser, "END") ? choice : NULL;
}

static const Expr *parse_cast_type(Parser *parser, const Token *start, const Expr *value,
                                   CastMode mode) {
  const Type *type = parse_type(parser);
  if (!type) return NULL;
  return make_expr(
      parser, start,
      (Expr){EXPR_CAST, type, .args = EXPRS(parser->arena, value), .cast = {mode, true}});
}

static const Expr *parse_cast(Parser *parser, const Token *start, CastMode mode) {
  const Expr *value = parse_expr(parser);
  const Expr *cast =
      value && expect(parser, "AS") ? parse_cast_type(parser, start, value, mode) : NULL;
  return cast && expect(parser, ")") ? cast : NULL;
}

static bool at_lambda(const Parser *parser) {
  if (token_is_name(parser->token)) return token_is(peek(parser, 1), "->");
  return parser->token->partner && token_is(peek(parser, parser->token->partner + 1), "->");
}

static const Expr *parse_lambda(Parser *parser, const Token *start) {
  NameList names = {0};
  if (!parse_name_list(parser, &names) || !expect(parser, "->")) return NULL;
  ExprList args = EXPRS(parser->arena, parse_expr(parser));
  LIST_EACH(name, names) {
    LIST_PUSH(parser->arena, args, make_expr(parser, start, (Expr){EXPR_VARIABLE, .name = name}));
  }
  return make_expr(parser, start, (Expr){EXPR_LAMBDA, .args = args});
}

static const Expr *parse_parenthesized(Parser *parser, const Token *start) {
  if (starts_query(peek(parser, 1)))
    return parse_subquery(parser, start, SUBQUERY_SCALAR, (ExprList){0});
  ExprList items = {0};
  if (!expect(parser, "(") || !parse_list(parser, parse_item, &items) || !expect(parser, ")"))
    return NULL;
  return items.count == 1 ? items.items[0] : make_call(parser, start, SQL_ROW, items);
}

static const Expr *parse_column(Parser *parser) {
  const Token *start = parser->token;
  Expr name = {.kind = EXPR_NAME};
  return parse_dotted_name(parser, &name.qualifier) ? make_expr(parser, start, name) : NULL;
}

static const Expr *parse_star(Parser *parser, const Token *start, NameList qualifier) {
  Expr star = {.kind = EXPR_STAR, .qualifier = qualifier};
  if (at(parser, "EXCEPT (") && !starts_query(peek(parser, 2))) {
    parser->token += 2;
    if (!parse_list(parser, parse_column, &star.args) || !expect(parser, ")")) return NULL;
  }
  return make_expr(parser, start, star);
}

static const Expr *parse_operand(Parser *parser) {
  const Token *start = parser->token;
  const Expr *operand;
  if (!parse_literal(parser, &operand)) return NULL;
  if (operand) return operand;
  if (at_lambda(parser)) return parse_lambda(parser, start);
  if (take(parser, "*")) return parse_star(parser, start, (NameList){0});
  if (at(parser, "(")) return parse_parenthesized(parser, start);
  if (take(parser, "CAST (")) return parse_cast(parser, start, CAST_ANSI);
  if (take(parser, "TRY_CAST (")) return parse_cast(parser, start, CAST_TRY);
  if (at(parser, "EXISTS (") && starts_query(peek(parser, 2))) {
    parser->token++;
    return parse_subquery(parser, start, SUBQUERY_EXISTS, (ExprList){0});
  }
  if (!token_is_any(peek(parser, 1), ", ) FROM AS") && take(parser, "CASE"))
    return parse_case(parser, start);
  if (token_is_name(start) && token_is(peek(parser, 1), "(")) return parse_call(parser);
  if (!(operand = parse_column(parser))) return NULL;
  return take(parser, ". *") ? parse_star(parser, start, operand->qualifier) : operand;
}

const Expr *parse_primary(Parser *parser) {
  Arena *arena = parser->arena;
  const Token *start = parser->token;
  const Expr *value = parse_operand(parser);
  while (value) {
    const Expr *key;
    if (take(parser, "::")) {
      value = parse_cast_type(parser, start, value, CAST_ANSI);
      continue;
    }
    if (take(parser, "[")) {
      if (!(key = parse_value(parser)) || !expect(parser, "]")) return NULL;
    } else if (take(parser, ".")) {
      const char *field = parse_name(parser);
      if (!field) return NULL;
      key = expr_string(arena, field);
    } else {
      return at(parser, "COLLATE") ? fail_lacking(parser, "COLLATE") : value;
    }
    value = make_expr(parser, start, (Expr){EXPR_EXTRACT, .args = EXPRS(arena, value, key)});
  }
  return NULL;
}
