// The names that F.col takes, which follow simpler rules than SQL's: any text is a name, dots
// separate its parts, and backquotes protect a part.
#include "sql/conditions.h"
#include "sql/sql.h"

// The end of the part, or NULL when its backquotes are misplaced.
static const char *read_part(const char *c, Buffer *part) {
  if (*c != '`') {
    size_t length = strcspn(c, ".`");
    buffer_append(part, c, length);
    return c + length;
  }
  for (c++; *c; c++) {
    if (*c == '`' && *++c != '`') return c;
    buffer_char(part, *c);
  }
  return NULL;
}

bool sql_parse_column_name(Arena *arena, const char *text, const Expr **out, Error *error) {
  Expr name = {.kind = EXPR_NAME};
  for (const char *start = text;; start++) {
    if (strcmp(start, "*") == 0) {
      name.kind = EXPR_STAR;
      break;
    }
    Buffer part = {0};
    const char *end = read_part(start, &part);
    LIST_PUSH(arena, name.qualifier, buffer_finish(&part, arena));
    if (!end || (*end && *end != '.') || (end == start && *text)) {
      return error_raise(error, ERR_COLUMN_NAME,
                         "Syntax error in the attribute name: %s. Check that backticks appear in "
                         "pairs, a quoted string is a complete name part and use a backtick only "
                         "inside quoted name parts.",
                         text);
    }
    if (!*(start = end)) break;
  }
  *out = expr_new(arena, name);
  return true;
}
