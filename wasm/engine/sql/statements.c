// Statements: queries, and the commands for views, caches and settings.
#include "convert/number_text.h"
#include "sql/parser.h"

// The first words of Spark's other statements.
static const char OTHER_STATEMENTS[] =
    "ADD ALTER ANALYZE BEGIN CALL COMMENT CREATE DECLARE DELETE DROP EXECUTE GRANT INSERT LIST "
    "LOAD "
    "MERGE MSCK REPAIR REPLACE RESET REVOKE SHOW TRUNCATE UPDATE USE";

static bool fail_other_statement(Parser *parser, const Token *start) {
  Str second = start[1].source;
  return fail_lacking(
      parser, arena_printf(parser->arena, "%s " STR_FORMAT, start->text.bytes, STR_ARGS(second)));
}

static bool parse_explain(Parser *parser, Statement *out) {
  static const char *const MODES[] = {"extended", "formatted", "cost", "codegen"};
  out->kind = STATEMENT_EXPLAIN;
  out->value = "simple";
  for (int i = 0; i < COUNT_OF(MODES); i++) {
    if (take(parser, MODES[i])) out->value = MODES[i];
  }
  if (token_is_any(parser->token, OTHER_STATEMENTS) ||
      token_is_any(parser->token, "CACHE UNCACHE")) {
    return fail_lacking(parser, "EXPLAIN of a command");
  }
  return (out->query = parse_query(parser));
}

static bool parse_options(Parser *parser, NameList *options) {
  if (!take(parser, "OPTIONS (")) return true;
  do {
    if (parser->token->kind != TOKEN_STRING && !token_is_name(parser->token))
      return fail_syntax(parser);
    LIST_PUSH(parser->arena, *options, (parser->token++)->text.bytes);
    take(parser, "=");
    const Token *value = parser->token;
    if (value->kind != TOKEN_STRING && value->kind != TOKEN_NUMBER &&
        !token_is_any(value, "TRUE FALSE"))
      return fail_syntax(parser);
    LIST_PUSH(parser->arena, *options, (parser->token++)->text.bytes);
  } while (take(parser, ","));
  return expect(parser, ")");
}

static bool parse_cache(Parser *parser, Statement *out) {
  out->kind = STATEMENT_CACHE;
  out->lazy = take(parser, "LAZY");
  TRY(expect(parser, "TABLE") && (out->name = parse_table_name(parser)));
  TRY(parse_options(parser, &out->options));
  for (int i = 0; i < out->options.count; i += 2)
    if (name_equal(out->options.items[i], "storageLevel")) out->value = out->options.items[i + 1];
  return !(take(parser, "AS") || starts_query(parser->token)) || (out->query = parse_query(parser));
}

static bool parse_create(Parser *parser, const Token *start, Statement *out) {
  out->kind = STATEMENT_CREATE_VIEW;
  out->replace = take(parser, "OR REPLACE");
  out->global = take(parser, "GLOBAL");
  if (at(parser, "VIEW")) return fail_lacking(parser, "views that are not TEMPORARY");
  if (!take(parser, "TEMP VIEW") && !take(parser, "TEMPORARY VIEW"))
    return fail_other_statement(parser, start);
  if (at(parser, "IF NOT EXISTS"))
    return fail_lacking(parser, "IF NOT EXISTS for a temporary view");
  TRY(out->name = parse_table_name(parser));
  Plan rename = {.kind = PLAN_RENAME};
  if (at(parser, "(") && token_is(peek(parser, parser->token->partner + 1), "USING")) {
    TRY(take(parser, "(") && (out->schema = parse_schema(parser, false)) && expect(parser, ")"));
  }
  if (take(parser, "USING CSV")) return parse_options(parser, &out->options);
  if (at(parser, "USING")) return fail_lacking(parser, "a view of any format but CSV");
  if (at(parser, "(")) TRY(parse_name_list(parser, &rename.names));
  if (take(parser, "COMMENT")) parse_strings(parser);
  TRY(expect(parser, "AS") && (out->query = parse_query(parser)));
  return !rename.names.count || (out->query = make_plan(parser, start, rename, out->query));
}

static const char *trimmed(Arena *arena, const char *start, const char *end) {
  Str text = text_trim((Str){start, (uint32_t)(end - start)});
  return arena_substring(arena, text.bytes, text.length);
}

// A setting's name and value are not tokens but the text on each side of "=".
static bool parse_set(Parser *parser, Statement *out) {
  out->kind = STATEMENT_SET;
  if (take(parser, "TIME ZONE")) {
    if (parser->token->kind != TOKEN_STRING) return fail_lacking(parser, "this SET TIME ZONE");
    out->name = "spark.sql.session.timeZone";
    out->value = parse_strings(parser).bytes;
    return true;
  }
  if (!token_is_name(parser->token) || token_is_any(parser->token, "VAR VARIABLE CATALOG")) {
    return fail_lacking(parser, "this kind of SET");
  }
  const Token *last = parser->end;
  while (token_is(last - 1, ";")) last--;
  const char *start = parser->token->source.bytes, *end = last->source.bytes;
  const char *equals = memchr(start, '=', (size_t)(end - start));
  out->name = parser->token->kind == TOKEN_QUOTED ? parser->token->text.bytes
                                                  : trimmed(parser->arena, start, equals ?: end);
  if (equals) out->value = trimmed(parser->arena, equals + 1, end);
  parser->token = last;
  return true;
}

static bool parse_describe(Parser *parser, Statement *out) {
  out->kind = STATEMENT_DESCRIBE;
  if (take(parser, "QUERY") || (!at(parser, "TABLE") && starts_query(parser->token))) {
    return (out->query = parse_query(parser));
  }
  take(parser, "TABLE");
  // A temporary view has no further details to show.
  if (!take(parser, "EXTENDED")) take(parser, "FORMATTED");
  TRY(out->name = parse_table_name(parser));
  return !token_is_name(parser->token) || fail_lacking(parser, "this kind of DESCRIBE");
}

static bool parse_named(Parser *parser, StatementKind kind, Statement *out) {
  out->kind = kind;
  out->if_exists = kind != STATEMENT_REFRESH_TABLE && take(parser, "IF EXISTS");
  return (out->name = parse_table_name(parser));
}

static bool parse_statement(Parser *parser, Statement *out) {
  const Token *start = parser->token;
  if (take(parser, "EXPLAIN")) return parse_explain(parser, out);
  if (take(parser, "CACHE")) return parse_cache(parser, out);
  if (take(parser, "CREATE")) return parse_create(parser, start, out);
  if (take(parser, "SET")) return parse_set(parser, out);
  if (take(parser, "DESCRIBE") || take(parser, "DESC")) return parse_describe(parser, out);
  if (take(parser, "DROP VIEW") || take(parser, "DROP TABLE"))
    return parse_named(parser, STATEMENT_DROP_VIEW, out);
  if (take(parser, "REFRESH TABLE")) return parse_named(parser, STATEMENT_REFRESH_TABLE, out);
  if (take(parser, "UNCACHE"))
    return expect(parser, "TABLE") && parse_named(parser, STATEMENT_UNCACHE, out);
  if (take(parser, "CLEAR")) {
    out->kind = STATEMENT_CLEAR_CACHE;
    return expect(parser, "CACHE");
  }
  if (take(parser, "REFRESH")) {
    if (parser->token->kind != TOKEN_STRING)
      return fail_lacking(parser, "REFRESH of an unquoted path");
    out->kind = STATEMENT_REFRESH_PATH;
    out->name = parse_strings(parser).bytes;
    return true;
  }
  if (at(parser, "SHOW") && token_is_any(peek(parser, 1), "TABLES VIEWS DATABASES SCHEMAS")) {
    parser->token += 2;
    out->kind = token_is(start + 1, "TABLES")  ? STATEMENT_SHOW_TABLES
                : token_is(start + 1, "VIEWS") ? STATEMENT_SHOW_VIEWS
                                               : STATEMENT_SHOW_DATABASES;
    return parser->token == parser->end || at(parser, ";") ||
           fail_lacking(parser, "a filter on SHOW");
  }
  if (take(parser, "SHOW COLUMNS FROM") || take(parser, "SHOW COLUMNS IN")) {
    out->kind = STATEMENT_SHOW_COLUMNS;
    return (out->name = parse_table_name(parser));
  }
  if (token_is_any(start, OTHER_STATEMENTS)) return fail_other_statement(parser, start);
  return (out->query = parse_query(parser));
}

bool sql_parse_statement(const Context *context, const char *text, ExprList parameters,
                         Statement *out, Error *error) {
  Parser parser;
  TRY(parser_init(&parser, context->arena, text, error));
  parser.context = context;
  parser.parameters = parameters;
  *out = (Statement){.kind = STATEMENT_QUERY};
  if (parser.token == parser.end) {
    return fail_at(&parser, parser.token, ERR_EMPTY_STATEMENT,
                   "Syntax error, unexpected empty statement.");
  }
  return parse_statement(&parser, out) && expect_end(&parser);
}

bool sql_parse_view_name(Arena *arena, const char *text, const char **out, Error *error) {
  Parser parser;
  return parser_init(&parser, arena, text, error) && (*out = parse_table_name(&parser)) &&
         expect_end(&parser);
}
