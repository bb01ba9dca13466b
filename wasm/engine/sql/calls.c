// Function calls, with the keywords that some take between their arguments, and OVER clauses.
#include "sql/parser.h"

static bool add_arg(Parser *parser, ExprParser *parse, Expr *call) {
  const Expr *arg = parse(parser);
  TRY(arg);
  LIST_PUSH(parser->arena, call->args, arg);
  return true;
}

// Whether one of the words stands directly inside the parentheses that were just opened.
static bool has_keyword(const Parser *parser, const char *words) {
  const Token *open = parser->token - 1;
  for (const Token *token = parser->token; token < open + open->partner;
       token += token->partner + 1) {
    if (token_is_any(token, words)) return true;
  }
  return false;
}

// TRIM([BOTH | LEADING | TRAILING] [characters] FROM text)
static bool parse_trim_args(Parser *parser, Expr *call) {
  if (!take(parser, "BOTH")) {
    call->name = take(parser, "LEADING") ? "ltrim" : take(parser, "TRAILING") ? "rtrim" : "trim";
  }
  if (!at(parser, "FROM")) TRY(add_arg(parser, parse_value, call));
  return expect(parser, "FROM") && add_arg(parser, parse_value, call);
}

// Arguments that are separated by keywords, such as SUBSTRING(text FROM 2 FOR 3).
static bool parse_keyword_args(Parser *parser, const char *keywords, Expr *call) {
  TRY(add_arg(parser, parse_value, call));
  while (token_is_any(parser->token, keywords)) {
    parser->token++;
    TRY(add_arg(parser, parse_value, call));
  }
  return true;
}

static bool takes_unit_first(const Parser *parser, const Token *name) {
  if (!token_is(peek(parser, 1), ",")) return false;
  if (!token_is_any(name,
                    "TIMESTAMPADD DATEADD DATE_ADD TIMESTAMPDIFF DATEDIFF DATE_DIFF TIMEDIFF"))
    return false;
  const Token *open = parser->token - 1;
  int commas = 0;
  for (const Token *token = parser->token; token < open + open->partner;
       token += token->partner + 1) {
    commas += token_is(token, ",");
  }
  return commas == 2 && parser->token->kind == TOKEN_WORD;
}

static const Expr *parse_argument(Parser *parser) {
  if (token_is(peek(parser, 1), "=>")) return fail_lacking(parser, "named arguments");
  return parse_expr(parser);
}

static bool parse_args(Parser *parser, const Token *name, Expr *call) {
  if (at(parser, ")")) return true;
  if (token_is(name, "TRIM") && has_keyword(parser, "FROM")) return parse_trim_args(parser, call);
  if (token_is_any(name, "SUBSTRING SUBSTR OVERLAY") && has_keyword(parser, "FROM")) {
    return parse_keyword_args(parser, "PLACING FROM FOR", call);
  }
  if (token_is(name, "POSITION") && has_keyword(parser, "IN")) {
    call->name = "locate";
    return parse_keyword_args(parser, "IN", call);
  }
  bool extracts = token_is(name, "EXTRACT") && token_is(peek(parser, 1), "FROM");
  if (extracts || takes_unit_first(parser, name)) {
    if (!extracts) call->name = strcasestr(call->name, "add") ? "timestampadd" : "timestampdiff";
    LIST_PUSH(parser->arena, call->args, expr_string(parser->arena, parser->token->text.bytes));
    parser->token += 2;
  }
  call->aggregate.distinct = take(parser, "DISTINCT");
  if (!token_is_any(peek(parser, 1), ", )")) take(parser, "ALL");
  TRY(parse_list(parser, token_is(name, "STRUCT") ? parse_item : parse_argument, &call->args));
  call->aggregate.ignore_nulls = take(parser, "IGNORE NULLS");
  return true;
}

#define ORDERED_SETS "PERCENTILE_CONT PERCENTILE_DISC"

// The sort key becomes the first argument.
static bool parse_within_group(Parser *parser, const Token *name, Expr *call) {
  if (!token_is_any(name, ORDERED_SETS) || !take(parser, "WITHIN GROUP ( ORDER BY"))
    return fail_lacking(
        parser, "WITHIN GROUP but after percentile_cont and percentile_disc, which need it,");
  const Expr *key = parse_expr(parser);
  TRY(key);
  take(parser, "ASC");
  call->args = exprs_concat(parser->arena, EXPRS(parser->arena, key), call->args);
  return take(parser, ")") || fail_lacking(parser, "WITHIN GROUP in any but ascending order");
}

const Expr *parse_call(Parser *parser) {
  const Token *name = parser->token;
  if (token_is(name, "IDENTIFIER")) return fail_lacking(parser, "IDENTIFIER");
  Expr call = {EXPR_NAMED_CALL, .name = name->text.bytes};
  parser->token += 2;
  if (!parse_args(parser, name, &call) || !expect(parser, ")")) return NULL;
  if (token_is_any(name, ORDERED_SETS) || at(parser, "WITHIN GROUP")) {
    if (!parse_within_group(parser, name, &call)) return NULL;
  }
  if ((call.aggregate.filtered = take(parser, "FILTER ( WHERE"))) {
    if (!add_arg(parser, parse_expr, &call) || !expect(parser, ")")) return NULL;
  }
  if (!take(parser, "RESPECT NULLS")) call.aggregate.ignore_nulls |= take(parser, "IGNORE NULLS");
  const Expr *function = make_expr(parser, name, call);
  return function && take(parser, "OVER") ? parse_window(parser, function) : function;
}

static bool parse_bound(Parser *parser, const char *unbounded, FrameBound *bound) {
  const Token *start = parser->token;
  *bound = (FrameBound){.kind = BOUND_CURRENT};
  if (take(parser, "CURRENT ROW")) return true;
  bound->kind = at(parser, "UNBOUNDED") ? BOUND_UNBOUNDED : BOUND_OFFSET;
  if (bound->kind == BOUND_UNBOUNDED) return expect(parser, unbounded);
  TRY(bound->offset = parse_value(parser));
  if (!take(parser, "PRECEDING")) return expect(parser, "FOLLOWING");
  return (bound->offset = make_call(parser, start, "unary-", EXPRS(parser->arena, bound->offset)));
}

static bool parse_frame(Parser *parser, Expr *window) {
  window->window.frame = take(parser, "ROWS")    ? FRAME_ROWS
                         : take(parser, "RANGE") ? FRAME_RANGE
                                                 : FRAME_DEFAULT;
  if (window->window.frame == FRAME_DEFAULT) return true;
  bool between = take(parser, "BETWEEN");
  window->window.upper.kind = BOUND_CURRENT;
  TRY(parse_bound(parser, "UNBOUNDED PRECEDING", &window->window.lower));
  return !between || (expect(parser, "AND") &&
                      parse_bound(parser, "UNBOUNDED FOLLOWING", &window->window.upper));
}

const Expr *parse_window(Parser *parser, const Expr *function) {
  Expr window = {EXPR_WINDOW, .args = EXPRS(parser->arena, function)};
  Token start = {.line = function->line, .position = function->position};
  bool enclosed = take(parser, "(");
  if (!enclosed || (token_is_name(parser->token) && token_is(peek(parser, 1), ")"))) {
    if (!(window.window.reference = parse_name(parser))) return NULL;
  } else {
    bool partitioned = take(parser, "PARTITION BY") || take(parser, "DISTRIBUTE BY");
    if (partitioned && !parse_list(parser, parse_expr, &window.args)) return NULL;
    window.window.partition_count = window.args.count - 1;
    bool ordered = take(parser, "ORDER BY") || take(parser, "SORT BY");
    if (ordered && !parse_list(parser, parse_sort_key, &window.args)) return NULL;
    if (!parse_frame(parser, &window)) return NULL;
  }
  return !enclosed || expect(parser, ")") ? make_expr(parser, &start, window) : NULL;
}
