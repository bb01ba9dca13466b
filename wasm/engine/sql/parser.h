// What the parser's files share. It descends recursively over a list of tokens; a function that
// returns a pointer gives NULL when it has failed.
#pragma once

#include "sql/conditions.h"
#include "sql/sql.h"

typedef enum {
  TOKEN_END,
  TOKEN_WORD,    // a keyword or a name: few of Spark's keywords are reserved
  TOKEN_QUOTED,  // a name in backquotes
  TOKEN_STRING,
  TOKEN_NUMBER,
  TOKEN_SYMBOL,
} TokenKind;

typedef struct {
  TokenKind kind;
  Str source;
  Str text;  // without quotes and escapes; terminated
  int line, position;
  int partner;  // of "(": how many tokens on its ")" is; 0 when there is none
} Token;

typedef struct {
  Arena *arena;
  const Context *context;  // NULL while parsing a type
  Error *error;
  const char *text;
  const Token *token;  // the next one
  const Token *end;
  int depth;
  bool saw_varchar;
  int repeated;  // expression nodes that stand in more than one place
  ExprList parameters;
  int parameters_used;
} Parser;

// lexer.c

[[nodiscard]] bool parser_init(Parser *parser, Arena *arena, const char *text, Error *error);

// tokens.c. A `pattern` is a run of keywords and symbols separated by spaces: "GROUP BY".

const Token *peek(const Parser *parser, int ahead);
bool token_is(const Token *token, const char *word);
// `words` are separated by spaces.
bool token_is_any(const Token *token, const char *words);
bool token_is_name(const Token *token);
const char *upper_text(Parser *parser, const Token *token);
bool at(const Parser *parser, const char *pattern);
bool take(Parser *parser, const char *pattern);
[[nodiscard]] bool expect(Parser *parser, const char *pattern);
// Allows trailing semicolons.
[[nodiscard]] bool expect_end(Parser *parser);
const char *parse_name(Parser *parser);
// Adds to `names`: a.b.c, and (a, b, c).
[[nodiscard]] bool parse_dotted_name(Parser *parser, NameList *names);
[[nodiscard]] bool parse_name_list(Parser *parser, NameList *names);
const char *parse_table_name(Parser *parser);
// Counts one level of nesting, which the caller ends with `parser->depth--`.
[[nodiscard]] bool enter(Parser *parser);

// These return NULL.
void *fail_syntax(Parser *parser);
__attribute__((format(printf, 4, 5))) void *fail_at(Parser *parser, const Token *token,
                                                    Condition condition, const char *format, ...);
void *fail_lacking(Parser *parser, const char *what);

// types.c

const Type *parse_type(Parser *parser);
// "a INT, b STRING", and with `colons` also "a: INT".
const Type *parse_schema(Parser *parser, bool colons);
// YEAR to SECOND, or -1.
int interval_unit(const Token *token);

// literals.c

// Sets `out` to NULL when no literal comes next.
[[nodiscard]] bool parse_literal(Parser *parser, const Expr **out);
Str parse_strings(Parser *parser);

// intervals.c

bool at_interval(const Parser *parser);
const Expr *parse_interval(Parser *parser);

// expressions.c

// Makes a node that begins at `start`.
const Expr *make_expr(Parser *parser, const Token *start, Expr model);
// NULL when an operand is.
const Expr *make_call(Parser *parser, const Token *start, const char *name, ExprList args);
// Notes one more use of an expression, such as the subject of a CASE, since nested ones multiply.
[[nodiscard]] bool count_repeat(Parser *parser, const Expr *expr);
// Whether it is (a, b) or struct(a, b).
bool is_row(const Expr *expr);
const Expr *parse_expr(Parser *parser);
// An expression without AND, OR, NOT or a predicate such as IN at its top.
const Expr *parse_value(Parser *parser);
// With an optional alias.
const Expr *parse_item(Parser *parser);
const Expr *parse_sort_key(Parser *parser);
typedef const Expr *ExprParser(Parser *parser);
// Adds one or more, separated by commas.
[[nodiscard]] bool parse_list(Parser *parser, ExprParser *parse, ExprList *list);

// primaries.c

const Expr *parse_primary(Parser *parser);
// A query in parentheses.
const Expr *parse_subquery(Parser *parser, const Token *start, SubqueryKind kind, ExprList values);

// calls.c

// A name followed by "(".
const Expr *parse_call(Parser *parser);
// What follows OVER, for the given function.
const Expr *parse_window(Parser *parser, const Expr *function);

// queries.c

const Plan *make_plan(Parser *parser, const Token *start, Plan model, const Plan *child);
// Whether a query, and not an expression or a join, begins at the token.
bool starts_query(const Token *token);
const Plan *parse_query(Parser *parser);
const Expr *as_ordinal(Parser *parser, const Expr *expr);

// select.c

const Plan *parse_select(Parser *parser);

// relations.c

// What follows FROM.
const Plan *parse_from(Parser *parser);
const Plan *parse_values(Parser *parser);
// Whether the next token can be an alias that is written without AS.
bool at_bare_alias(const Parser *parser);

// hints.c

[[nodiscard]] bool parse_hints(Parser *parser, ExprList *hints);
const Plan *apply_hints(Parser *parser, ExprList hints, const Plan *plan);
