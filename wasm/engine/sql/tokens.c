// Stepping through the tokens, reading names, and reporting where parsing failed.
#include <ctype.h>
#include <strings.h>

#include "sql/parser.h"

// A level of parentheses or of subqueries enters twice.
enum { MAX_NESTING = 200, QUOTED_LINE_BYTES = 1000 };

const Token *peek(const Parser *parser, int ahead) {
  return ahead < parser->end - parser->token ? parser->token + ahead : parser->end;
}

static bool spells(const Token *token, const char *word, size_t length) {
  return (token->kind == TOKEN_WORD || token->kind == TOKEN_SYMBOL) &&
         token->text.length == length && strncasecmp(token->text.bytes, word, length) == 0;
}

bool token_is(const Token *token, const char *word) { return spells(token, word, strlen(word)); }

bool token_is_any(const Token *token, const char *words) {
  for (size_t length; (length = strcspn(words, " ")); words += length + (words[length] != 0)) {
    if (spells(token, words, length)) return true;
  }
  return false;
}

bool token_is_name(const Token *token) {
  return token->kind == TOKEN_WORD || token->kind == TOKEN_QUOTED;
}

const char *upper_text(Parser *parser, const Token *token) {
  char *text = arena_string(parser->arena, token->text.bytes);
  for (char *c = text; *c; c++) *c = (char)toupper((unsigned char)*c);
  return text;
}

// Moves `token` past as much of the pattern as matches, and says whether that was all of it.
static bool match(const Token **token, const char *pattern) {
  for (size_t length; (length = strcspn(pattern, " "));
       pattern += length + (pattern[length] != 0)) {
    if (!spells(*token, pattern, length)) return false;
    ++*token;
  }
  return true;
}

bool at(const Parser *parser, const char *pattern) {
  const Token *token = parser->token;
  return match(&token, pattern);
}

bool take(Parser *parser, const char *pattern) {
  return at(parser, pattern) && match(&parser->token, pattern);
}

bool expect(Parser *parser, const char *pattern) {
  return match(&parser->token, pattern) || fail_syntax(parser);
}

bool expect_end(Parser *parser) {
  while (take(parser, ";")) continue;
  if (parser->token == parser->end) return true;
  if (at(parser, "|>")) return fail_lacking(parser, "pipe syntax");
  const Token *after = parser->token + 1;
  while (token_is(after, ";")) after++;
  bool second_statement = token_is(parser->token - 1, ";");
  if (after != parser->end && !second_statement) return fail_syntax(parser);
  Str extra = parser->token->source;
  return fail_at(parser, parser->token, ERR_SYNTAX,
                 "Syntax error at or near '" STR_FORMAT "': extra input '" STR_FORMAT "'.",
                 STR_ARGS(extra), STR_ARGS(extra));
}

const char *parse_name(Parser *parser) {
  const Token *token = parser->token;
  if (!token_is_name(token)) return fail_syntax(parser);
  for (const char *c = token->text.bytes; token->kind == TOKEN_WORD && *c; c++) {
    if (!(*c & 0x80)) continue;
    return fail_at(parser, token, ERR_IDENTIFIER,
                   "The unquoted identifier %s is invalid and must be back quoted as: "
                   "`%s`.\nWithout them a name has ASCII letters, digits and underscores only.",
                   token->text.bytes, token->text.bytes);
  }
  parser->token++;
  return token->text.bytes;
}

static bool parse_names(Parser *parser, const char *separator, NameList *names) {
  do {
    const char *name = parse_name(parser);
    TRY(name);
    LIST_PUSH(parser->arena, *names, name);
  } while (token_is_name(peek(parser, 1)) && take(parser, separator));
  return true;
}

bool parse_dotted_name(Parser *parser, NameList *names) { return parse_names(parser, ".", names); }

bool parse_name_list(Parser *parser, NameList *names) {
  bool enclosed = take(parser, "(");
  return parse_names(parser, ",", names) && (!enclosed || expect(parser, ")"));
}

const char *parse_table_name(Parser *parser) {
  if (at(parser, "IDENTIFIER (")) return fail_lacking(parser, "IDENTIFIER");
  if (token_is_any(parser->token, "CSV JSON PARQUET TEXT ORC") && token_is(peek(parser, 1), ".")) {
    return fail_lacking(parser, "a file's path as a table");
  }
  NameList parts = {0};
  if (!parse_dotted_name(parser, &parts)) return NULL;
  Buffer name = {0};
  LIST_EACH(part, parts) buffer_printf(&name, "%s%s", part_index ? "." : "", part);
  return buffer_finish(&name, parser->arena);
}

bool enter(Parser *parser) {
  return ++parser->depth <= MAX_NESTING ||
         error_raise(parser->error, ERR_LIMIT, "SQL may be nested at most %d levels deep.",
                     MAX_NESTING / 2);
}

// Spark's parse errors begin with a line break, and end by pointing into the text.
static void show_place(Parser *parser, const Token *token) {
  Error *error = parser->error;
  memmove(error->message + 1, error->message, sizeof error->message - 2);
  error->message[0] = '\n';
  error->message[sizeof error->message - 1] = 0;
  bool is_syntax = error_is(error, ERR_SYNTAX) || error_is(error, ERR_IDENTIFIER);
  if (is_syntax) error_append(error, " (line %d, pos %d)\n", token->line, token->position);
  const char *line_end = token->source.bytes + strcspn(token->source.bytes, "\n");
  if (line_end - parser->text > QUOTED_LINE_BYTES) return;
  error_append(error, "\n== SQL ==\n%.*s\n", (int)(line_end - parser->text), parser->text);
  for (int i = 0; i < token->position; i++) error_append(error, "-");
  error_append(error, "^^^%s\n", line_end);
}

void *fail_at(Parser *parser, const Token *token, Condition condition, const char *format, ...) {
  Buffer *text = buffer_new(parser->arena);
  va_list arguments;
  va_start(arguments, format);
  buffer_vprintf(text, format, arguments);
  va_end(arguments);
  error_raise(parser->error, condition, "%s", buffer_string(text));
  if (strcmp(condition.exception, "ParseException") == 0) {
    show_place(parser, token);
  } else if (strcmp(condition.exception, "AnalysisException") == 0) {
    error_append(
        parser->error,
        error_is(parser->error, ERR_TRAILING_COMMA) ? "; line %d pos %d;" : "\n(line %d, pos %d)",
        token->line, token->position);
  }
  return NULL;
}

void *fail_syntax(Parser *parser) {
  const Token *token = parser->token;
  if (token == parser->end) {
    return fail_at(parser, token, ERR_SYNTAX, "Syntax error at or near end of input.");
  }
  return fail_at(parser, token, ERR_SYNTAX, "Syntax error at or near '" STR_FORMAT "'.",
                 STR_ARGS(token->source));
}

void *fail_lacking(Parser *parser, const char *what) {
  error_unsupported(parser->error, "%s in SQL", what);
  return NULL;
}
