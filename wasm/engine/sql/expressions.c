// Operators and predicates, by precedence, and the aliases and sort orders around an expression.
#include "sql/parser.h"

enum { MAX_EXPR_DEPTH = 500, MAX_REPEATED = 200000 };

const Expr *make_expr(Parser *parser, const Token *start, Expr model) {
  LIST_EACH(arg, model.args) {
    if (!arg) return NULL;
  }
  model.line = start->line;
  model.position = start->position;
  const Expr *expr = expr_new(parser->arena, model);
  if (expr->depth <= MAX_EXPR_DEPTH) return expr;
  error_raise(parser->error, ERR_LIMIT, "An expression may be at most %d operators deep.",
              MAX_EXPR_DEPTH);
  return NULL;
}

const Expr *make_call(Parser *parser, const Token *start, const char *name, ExprList args) {
  return make_expr(parser, start, (Expr){EXPR_NAMED_CALL, .name = name, .args = args});
}

bool count_repeat(Parser *parser, const Expr *expr) {
  LIST_EACH(arg, expr->args) TRY(count_repeat(parser, arg));
  return ++parser->repeated <= MAX_REPEATED ||
         error_raise(parser->error, ERR_LIMIT,
                     "This expression is too large once it is written out.");
}

static const Expr *negated_if(Parser *parser, const Token *start, bool negated, const Expr *expr) {
  return negated ? make_call(parser, start, "not", EXPRS(parser->arena, expr)) : expr;
}

bool parse_list(Parser *parser, ExprParser *parse, ExprList *list) {
  do {
    const Expr *expr = parse(parser);
    TRY(expr);
    LIST_PUSH(parser->arena, *list, expr);
  } while (take(parser, ","));
  return true;
}

typedef struct {
  const char *pattern, *function;
  int precedence;
  bool negated;
} Operator;

static const Operator OPERATORS[] = {
    {"> > >", ">>>", 5, false}, {"> >", ">>", 5, false},    {"<<", "<<", 5, false},
    {"=", "=", 1, false},       {"==", "=", 1, false},      {"<=>", "<=>", 1, false},
    {"<>", "=", 1, true},       {"!=", "=", 1, true},       {"<", "<", 1, false},
    {"<=", "<=", 1, false},     {"!>", "<=", 1, false},     {">", ">", 1, false},
    {">=", ">=", 1, false},     {"!<", ">=", 1, false},     {"|", "|", 2, false},
    {"^", "^", 3, false},       {"&", "&", 4, false},       {"+", "+", 6, false},
    {"-", "-", 6, false},       {"||", "concat", 6, false}, {"*", "*", 7, false},
    {"/", "/", 7, false},       {"%", "%", 7, false},       {"DIV", "div", 7, false},
};

static const Expr *parse_unary(Parser *parser) {
  const Token *start = parser->token;
  bool is_number = at(parser, "-") && peek(parser, 1)->kind == TOKEN_NUMBER;
  if (is_number || !token_is_any(start, "- + ~")) return parse_primary(parser);
  if (!enter(parser)) return NULL;
  parser->token++;
  const Expr *operand = parse_unary(parser);
  parser->depth--;
  const char *name = token_is(start, "-") ? "unary-" : token_is(start, "+") ? "positive" : "~";
  return make_call(parser, start, name, EXPRS(parser->arena, operand));
}

static const Operator *take_operator(Parser *parser, int lowest) {
  for (int i = 0; i < COUNT_OF(OPERATORS); i++) {
    if (!at(parser, OPERATORS[i].pattern)) continue;
    return OPERATORS[i].precedence >= lowest && take(parser, OPERATORS[i].pattern) ? &OPERATORS[i]
                                                                                   : NULL;
  }
  return NULL;
}

static const Expr *parse_binary(Parser *parser, int lowest) {
  const Token *start = parser->token;
  const Expr *left = parse_unary(parser);
  for (const Operator *next; left && (next = take_operator(parser, lowest));) {
    const Expr *right = parse_binary(parser, next->precedence + 1);
    left = make_call(parser, start, next->function, EXPRS(parser->arena, left, right));
    left = negated_if(parser, start, next->negated, left);
  }
  return left;
}

const Expr *parse_value(Parser *parser) {
  if (!enter(parser)) return NULL;
  const Expr *value = parse_binary(parser, 1);
  parser->depth--;
  return value;
}

// Spark makes a long chain of AND or OR into a balanced tree.
static const Expr *balance(Parser *parser, const Token *start, const char *name, ExprList parts) {
  if (parts.count == 1) return parts.items[0];
  int middle = (parts.count + 1) / 2;
  const Expr *left = balance(parser, start, name, exprs_range(parts, 0, middle));
  const Expr *right = balance(parser, start, name, exprs_range(parts, middle, parts.count));
  return make_call(parser, start, name, EXPRS(parser->arena, left, right));
}

bool is_row(const Expr *expr) {
  if (expr->kind != EXPR_NAMED_CALL || !expr->args.count) return false;
  return name_equal(expr->name, "struct") || name_equal(expr->name, SQL_ROW);
}

static const Expr *parse_in(Parser *parser, const Token *start, const Expr *value) {
  ExprList args = EXPRS(parser->arena, value);
  if (at(parser, "(") && starts_query(peek(parser, 1))) {
    return parse_subquery(parser, start, SUBQUERY_IN, is_row(value) ? value->args : args);
  }
  if (!expect(parser, "(") || !parse_list(parser, parse_expr, &args) || !expect(parser, ")"))
    return NULL;
  return make_call(parser, start, "in", args);
}

static const Expr *parse_like(Parser *parser, const Token *start, const Expr *value, bool negated) {
  const char *name = token_is(parser->token++, "LIKE") ? "like" : "ilike";
  bool any = take(parser, "ANY (") || take(parser, "SOME (");
  if (any || take(parser, "ALL (")) {
    ExprList tests = {0};
    if (!parse_list(parser, parse_expr, &tests) || !expect(parser, ")")) return NULL;
    LIST_EACH(pattern, tests) {
      if (!count_repeat(parser, value)) return NULL;
      const Expr *test = make_call(parser, start, name, EXPRS(parser->arena, value, pattern));
      tests.items[pattern_index] = negated_if(parser, start, negated, test);
    }
    return balance(parser, start, any ? "or" : "and", tests);
  }
  ExprList args = EXPRS(parser->arena, value, parse_value(parser));
  if (args.items[1] && take(parser, "ESCAPE"))
    LIST_PUSH(parser->arena, args, parse_primary(parser));
  return negated_if(parser, start, negated, make_call(parser, start, name, args));
}

static const Expr *parse_is(Parser *parser, const Token *start, const Expr *value) {
  Arena *arena = parser->arena;
  bool negated = take(parser, "NOT");
  if (take(parser, "NULL") || take(parser, "UNKNOWN")) {
    return make_call(parser, start, negated ? "isnotnull" : "isnull", EXPRS(arena, value));
  }
  bool distinct = take(parser, "DISTINCT FROM");
  if (!distinct && !token_is_any(parser->token, "TRUE FALSE")) return fail_syntax(parser);
  const Expr *other = distinct ? parse_value(parser) : parse_primary(parser);
  const Expr *same = make_call(parser, start, "<=>", EXPRS(arena, value, other));
  return negated_if(parser, start, negated != distinct, same);
}

static const Expr *parse_predicate(Parser *parser) {
  const Expr *value = parse_value(parser), *test;
  const Token *start = parser->token;
  if (!value) return NULL;
  if (take(parser, "IS")) return parse_is(parser, start, value);
  bool negated = token_is_any(start, "NOT !");
  if (!token_is_any(peek(parser, negated), "BETWEEN IN LIKE ILIKE RLIKE REGEXP")) return value;
  parser->token += negated;
  if (take(parser, "BETWEEN")) {
    if (!count_repeat(parser, value)) return NULL;
    const Expr *lowest = parse_value(parser);
    if (!lowest || !expect(parser, "AND")) return NULL;
    test = make_call(parser, start, "between",
                     EXPRS(parser->arena, value, lowest, parse_value(parser)));
  } else if (take(parser, "IN")) {
    test = parse_in(parser, start, value);
  } else if (take(parser, "RLIKE") || take(parser, "REGEXP")) {
    test = make_call(parser, start, "rlike", EXPRS(parser->arena, value, parse_value(parser)));
  } else {
    return parse_like(parser, start, value, negated);
  }
  return negated_if(parser, start, negated, test);
}

static const Expr *parse_negation(Parser *parser) {
  const Token *start = parser->token;
  if (!enter(parser)) return NULL;
  bool negated = take(parser, "NOT") || take(parser, "!");
  const Expr *expr = negated ? parse_negation(parser) : parse_predicate(parser);
  parser->depth--;
  return negated_if(parser, start, negated, expr);
}

static const Expr *parse_chain(Parser *parser, const char *name, ExprParser *parse) {
  const Token *start = parser->token;
  ExprList parts = {0};
  do {
    const Expr *part = parse(parser);
    if (!part) return NULL;
    LIST_PUSH(parser->arena, parts, part);
  } while (take(parser, name));
  return balance(parser, start, name, parts);
}

static const Expr *parse_conjunction(Parser *parser) {
  return parse_chain(parser, "and", parse_negation);
}

const Expr *parse_expr(Parser *parser) { return parse_chain(parser, "or", parse_conjunction); }

const Expr *parse_item(Parser *parser) {
  const Token *start = parser->token;
  const Expr *value = parse_expr(parser);
  if (!value || (!take(parser, "AS") && !at_bare_alias(parser))) return value;
  NameList names = {0};
  if (at(parser, "(")) {
    if (!parse_name_list(parser, &names)) return NULL;
  } else {
    LIST_PUSH(parser->arena, names, parse_name(parser));
    if (!names.items[0]) return NULL;
  }
  return make_expr(parser, start,
                   (Expr){EXPR_ALIAS, .args = EXPRS(parser->arena, value), .name = names.items[0],
                          .more_names = {names.items + 1, names.count - 1, NULL}});
}

const Expr *parse_sort_key(Parser *parser) {
  const Token *start = parser->token;
  const Expr *value = parse_expr(parser);
  if (!value) return NULL;
  bool descending = !take(parser, "ASC") && take(parser, "DESC");
  bool nulls_first = take(parser, "NULLS FIRST") || (!take(parser, "NULLS LAST") && !descending);
  return make_expr(parser, start, *expr_order(parser->arena, value, descending, nulls_first));
}

bool sql_parse_expr(const Context *context, const char *text, const Expr **out, Error *error) {
  Parser parser;
  TRY(parser_init(&parser, context->arena, text, error));
  parser.context = context;
  return (*out = parse_item(&parser)) && expect_end(&parser);
}
