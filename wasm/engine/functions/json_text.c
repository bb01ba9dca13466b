// Reading and writing JSON text as Spark's functions do.
#include "functions/json_text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "convert/number_text.h"
#include "functions/text.h"

enum { MAX_JSON_DEPTH = 200 };

static const char ESCAPED[] = "\"\\\b\f\n\r\t/'", ESCAPES[] = "\"\\bfnrt/'";

typedef struct {
  Arena *arena;
  const char *at, *end;
} Reader;

static bool accept(Reader *reader, const char *choices) {
  if (reader->at == reader->end || !*reader->at || !strchr(choices, *reader->at)) return false;
  reader->at++;
  return true;
}

static int accept_all(Reader *reader, const char *choices) {
  int count = 0;
  while (accept(reader, choices)) count++;
  return count;
}

static bool accept_token(Reader *reader, const char *choices) {
  accept_all(reader, " \t\r\n");
  return accept(reader, choices);
}

static bool read_code_unit(Reader *reader, uint32_t *unit) {
  char digits[5] = {0};
  for (int i = 0; i < 4; i++) {
    TRY(accept(reader, "0123456789abcdefABCDEF"));
    digits[i] = reader->at[-1];
  }
  *unit = (uint32_t)strtoul(digits, NULL, 16);
  return true;
}

static bool read_escape(Reader *reader, Buffer *out) {
  if (accept(reader, ESCAPES)) {
    buffer_char(out, ESCAPED[strchr(ESCAPES, reader->at[-1]) - ESCAPES]);
    return true;
  }
  uint32_t code, low;
  TRY(accept(reader, "u") && read_code_unit(reader, &code));
  Reader ahead = *reader;
  if (code >> 10 == 0x36 && accept(&ahead, "\\") && accept(&ahead, "u") &&
      read_code_unit(&ahead, &low) && low >> 10 == 0x37) {
    code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
    *reader = ahead;
  }
  buffer_code_point(out, code >> 11 == 0x1B ? '?' : code);
  return true;
}

static bool read_string(Reader *reader, Str *out) {
  TRY(accept_token(reader, "\"'"));
  const char quote = reader->at[-1], *start = reader->at;
  while (reader->at < reader->end && *reader->at != quote && *reader->at != '\\') reader->at++;
  *out = (Str){start, (uint32_t)(reader->at - start)};
  if (reader->at < reader->end && *reader->at == '\\') {
    Buffer text = {0};
    bool valid = true;
    buffer_str(&text, *out);
    while (valid && reader->at < reader->end && *reader->at != quote) {
      char next = *reader->at++;
      if (next == '\\') valid = read_escape(reader, &text);
      if (next != '\\') buffer_char(&text, next);
    }
    out->length = (uint32_t)text.length;
    out->bytes = buffer_finish(&text, reader->arena);
    TRY(valid);
  }
  return accept(reader, (char[]){quote, '\0'});
}

static bool read_scalar(Reader *reader, JsonNode *node) {
  static const char DIGITS[] = "0123456789";
  const char *start = reader->at;
  if (accept_all(reader, "truefalsn")) {
    node->text = (Str){start, (uint32_t)(reader->at - start)};
    node->kind = *start == 'n' ? JSON_NULL : JSON_BOOLEAN;
    return str_equal(node->text, str_of(*start == 'n' ? "null" : *start == 't' ? "true" : "false"));
  }
  accept(reader, "-");
  int whole = accept_all(reader, DIGITS);
  TRY(whole == 1 || (whole > 1 && reader->at[-whole] != '0'));
  const char *integer_end = reader->at;
  if (accept(reader, ".")) TRY(accept_all(reader, DIGITS));
  if (accept(reader, "eE")) {
    accept(reader, "+-");
    TRY(accept_all(reader, DIGITS));
  }
  node->kind = reader->at == integer_end ? JSON_INTEGER : JSON_REAL;
  node->text = (Str){start, (uint32_t)(reader->at - start)};
  return true;
}

static bool read_value(Reader *reader, JsonNode *node, int depth) {
  if (!accept_token(reader, "[{")) {
    node->kind = JSON_STRING;
    bool quoted = reader->at < reader->end && (*reader->at == '"' || *reader->at == '\'');
    return quoted ? read_string(reader, &node->text) : read_scalar(reader, node);
  }
  bool object = reader->at[-1] == '{';
  const char *closing = object ? "}" : "]";
  node->kind = object ? JSON_OBJECT : JSON_ARRAY;
  if (accept_token(reader, closing)) return true;
  const JsonNode **link = &node->first;
  do {
    JsonNode *child = NEW(reader->arena, JsonNode);
    if (object) TRY(read_string(reader, &child->key) && accept_token(reader, ":"));
    TRY(depth < MAX_JSON_DEPTH && read_value(reader, child, depth + 1));
    *link = child;
    link = &child->next;
  } while (accept_token(reader, ","));
  return accept_token(reader, closing);
}

const JsonNode *json_text_read(Arena *arena, Str text) {
  JsonNode *root = NEW(arena, JsonNode);
  Reader reader = {arena, text.bytes, text.bytes + text.length};
  return text.length && read_value(&reader, root, 0) ? root : NULL;
}

void json_text_quote(Buffer *out, Str text) {
  buffer_char(out, '"');
  for (uint32_t i = 0; i < text.length; i++) {
    char c = text.bytes[i];
    const char *special = memchr(ESCAPED, c, strlen(ESCAPED) - strlen("/'"));
    if (special) {
      buffer_printf(out, "\\%c", ESCAPES[special - ESCAPED]);
    } else if ((uint8_t)c < ' ') {
      buffer_printf(out, "\\u%04X", c);
    } else {
      buffer_char(out, c);
    }
  }
  buffer_char(out, '"');
}

void json_text_write(Buffer *out, const JsonNode *node) {
  double number;
  char digits[NUMBER_TEXT_SIZE];
  if (node->kind == JSON_STRING) {
    json_text_quote(out, node->text);
  } else if (node->kind == JSON_REAL && double_parse(node->text, &number)) {
    double_format(number, digits);
    buffer_printf(out, isfinite(number) ? "%s" : "\"%s\"", digits);
  } else if (node->kind < JSON_ARRAY) {
    buffer_str(out, node->text);
  } else {
    buffer_char(out, node->kind == JSON_ARRAY ? '[' : '{');
    for (const JsonNode *child = node->first; child; child = child->next) {
      if (node->kind == JSON_OBJECT) {
        json_text_quote(out, child->key);
        buffer_char(out, ':');
      }
      json_text_write(out, child);
      if (child->next) buffer_char(out, ',');
    }
    buffer_char(out, node->kind == JSON_ARRAY ? ']' : '}');
  }
}

bool json_text_give(Call *call, const JsonNode *node, Value *out) {
  *out = (Value){.s = node->text};
  if (node->kind == JSON_STRING) return true;
  json_text_write(call->text, node);
  return call_take_text(call, out);
}
