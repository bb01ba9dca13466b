// Cuts SQL text into tokens.
#include <ctype.h>
#include <stdlib.h>

#include "sql/parser.h"

enum { MAX_TEXT_BYTES = 4 << 20, MAX_TOKENS = 500000 };

static bool is_word_byte(char c) { return isalnum((unsigned char)c) || c == '_' || (c & 0x80); }

static const char *skip_digits(const char *c) {
  while (isdigit((unsigned char)*c)) c++;
  return c;
}

// The end of a comment, which may hold others; NULL when it is not closed.
static const char *skip_comment(const char *c) {
  for (int depth = 0; *c;) {
    int step = c[0] == '/' && c[1] == '*' ? 1 : c[0] == '*' && c[1] == '/' ? -1 : 0;
    c += step ? 2 : 1;
    if ((depth += step) == 0) return c;
  }
  return NULL;
}

// Stops at a comment that is not closed.
static const char *skip_blanks(const char *c) {
  for (const char *end;;) {
    if (isspace((unsigned char)*c)) {
      c++;
    } else if (strncmp(c, "\xC2\xA0", 2) == 0) {
      c += 2;
    } else if (c[0] == '-' && c[1] == '-') {
      c += strcspn(c, "\r\n");
    } else if (c[0] == '/' && c[1] == '*' && c[2] != '+' && (end = skip_comment(c))) {
      c = end;
    } else {
      return c;
    }
  }
}

// NULL when the text only begins like a number, as the name 2nd does.
static const char *number_end(const char *start) {
  const char *c = skip_digits(start);
  bool has_point = *c == '.' && (c > start || isdigit((unsigned char)c[1]));
  if (has_point) c = skip_digits(c + 1);
  if (c == start) return NULL;
  if (tolower((unsigned char)*c) == 'e') {
    const char *digits = c + 1 + (c[1] == '+' || c[1] == '-');
    if (isdigit((unsigned char)*digits)) c = skip_digits(digits);
  }
  if (strncasecmp(c, "bd", 2) == 0) {
    c += 2;
  } else if (*c && strchr(has_point ? "dDfF" : "dDfFlLsSyY", *c)) {
    c++;
  }
  return is_word_byte(*c) ? NULL : c;
}

static void append_code_point(Buffer *text, uint32_t code) {
  int extra = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  buffer_char(text, (char)(extra ? (0xFF80 >> extra) | code >> 6 * extra : code));
  while (extra--) buffer_char(text, (char)(0x80 | (code >> 6 * extra & 0x3F)));
}

static bool read_code(const char *c, int length, int base, uint32_t *code) {
  if ((int)strspn(c, base == 8 ? "01234567" : "0123456789abcdefABCDEF") < length) return false;
  char digits[9] = {0};
  *code = (uint32_t)strtoul(memcpy(digits, c, (size_t)length), NULL, base);
  return *code <= 0x10FFFF;
}

// `c` is just past the backslash. Returns the end of the escape.
static const char *unescape(const char *c, Buffer *text) {
  uint32_t code, low;
  int length = *c == 'u' ? 4 : *c == 'U' ? 8 : 0;
  if (length && read_code(c + 1, length, 16, &code)) {
    c += 1 + length;
    if (code >> 10 == 0x36 && !strncmp(c, "\\u", 2) && read_code(c + 2, 4, 16, &low) &&
        low >> 10 == 0x37) {
      code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
      c += 6;
    }
    append_code_point(text, code >> 11 == 0x1B ? '?' : code);
    return c;
  }
  if (*c <= '1' && read_code(c, 3, 8, &code)) {
    append_code_point(text, code);
    return c + 3;
  }
  static const char LETTERS[] = "0bnrtZ", MEANINGS[] = "\0\b\n\r\t\x1A";
  const char *letter = strchr(LETTERS, *c);
  if (*c == '%' || *c == '_') buffer_char(text, '\\');  // kept for LIKE
  buffer_char(text, letter ? MEANINGS[letter - LETTERS] : *c);
  return c + 1;
}

// The end of quoted text, or NULL when it is not closed. A doubled quote stands for one.
static const char *read_quoted(const char *c, bool raw, Buffer *text) {
  char quote = *c++;
  while (*c) {
    if (*c == '\\' && c[1] && !raw && quote != '`') {
      c = unescape(c + 1, text);
    } else if (*c == quote && (raw || *++c != quote)) {
      return c + raw;
    } else {
      buffer_char(text, *c++);
    }
  }
  return NULL;
}

static size_t symbol_length(const char *c) {
  // ">>" is left as two symbols, because it may close two types.
  static const char *const LONG_SYMBOLS[] = {"<=>", "/*+", "*/", "<=", ">=", "<>", "!=", "==",
                                             "!<",  "!>",  "||", "<<", "->", "=>", "::", "|>"};
  for (int i = 0; i < COUNT_OF(LONG_SYMBOLS); i++) {
    size_t length = strlen(LONG_SYMBOLS[i]);
    if (strncmp(c, LONG_SYMBOLS[i], length) == 0) return length;
  }
  return 1;
}

static Token read_token(Arena *arena, const char *start, Buffer *text) {
  bool raw = (*start == 'r' || *start == 'R') && (start[1] == '\'' || start[1] == '"');
  TokenKind kind = *start ? TOKEN_SYMBOL : TOKEN_END;
  const char *end = NULL;
  text->length = 0;
  if ((raw || (*start && strchr("'\"`", *start))) && (end = read_quoted(start + raw, raw, text))) {
    return (Token){*start == '`' ? TOKEN_QUOTED : TOKEN_STRING,
                   {start, (uint32_t)(end - start)},
                   .text = {arena_substring(arena, buffer_string(text), text->length),
                            (uint32_t)text->length}};
  }
  if ((end = number_end(start))) {
    kind = TOKEN_NUMBER;
  } else if (is_word_byte(*start)) {
    kind = TOKEN_WORD;
    for (end = start; is_word_byte(*end) && strncmp(end, "\xC2\xA0", 2) != 0;) end++;
  } else {
    end = start + (*start ? symbol_length(start) : 0);
  }
  uint32_t length = (uint32_t)(end - start);
  return (Token){kind, {start, length}, .text = {arena_substring(arena, start, length), length}};
}

static void pair_parentheses(Arena *arena, Token *tokens, int count) {
  int *open = RAW_ARRAY(arena, int, count), depth = 0;
  for (int i = 0; i < count; i++) {
    if (token_is(&tokens[i], "(")) open[depth++] = i;
    if (token_is(&tokens[i], ")") && depth--) tokens[open[depth]].partner = i - open[depth];
    depth = MAX(depth, 0);
  }
}

bool parser_init(Parser *parser, Arena *arena, const char *text, Error *error) {
  *parser = (Parser){.arena = arena, .error = error, .text = text};
  LIST(Token) tokens = {0};
  Buffer *scratch = buffer_new(arena);
  bool too_long = strlen(text) > MAX_TEXT_BYTES;
  int line = 1, position = 0;
  for (const char *counted = text, *next = text;
       !tokens.count || tokens.items[tokens.count - 1].kind;) {
    if (too_long || tokens.count == MAX_TOKENS) {
      return error_raise(error, ERR_LIMIT, "SQL text may have at most %d MiB and %d tokens.",
                         MAX_TEXT_BYTES >> 20, MAX_TOKENS);
    }
    for (next = skip_blanks(next); counted < next; counted++) {
      line += *counted == '\n';
      position = *counted == '\n' ? 0 : position + ((*counted & 0xC0) != 0x80);
    }
    Token token = read_token(arena, next, scratch);
    token.line = line;
    token.position = position;
    if (strncmp(next, "/*", 2) == 0 && next[2] != '+') {
      return fail_at(
          parser, &token, ERR_UNCLOSED_COMMENT,
          "Found an unclosed bracketed comment. Please, append */ at the end of the comment.");
    }
    LIST_PUSH(arena, tokens, token);
    next += token.source.length;
  }
  pair_parentheses(arena, tokens.items, tokens.count);
  parser->token = tokens.items;
  parser->end = &tokens.items[tokens.count - 1];
  return true;
}
