// Rewrites Java's regular expression syntax as PCRE2's.
#include <ctype.h>

#include "functions/regex.h"
#include "functions/text.h"
#include "functions/words.h"

typedef struct {
  Str rest;
  Buffer *out;
  bool in_class, ignores_case, unicode_case, beyond_ascii;
} Translator;

static char peek(const Translator *t, uint32_t ahead) {
  return ahead < t->rest.length ? t->rest.bytes[ahead] : '\0';
}
static bool is_one_of(char c, const char *set) { return c && strchr(set, c); }
static void drop(Translator *t, uint32_t count) {
  t->rest = text_from(t->rest, MIN(count, t->rest.length));
}

static Translation copy(Translator *t, uint32_t count) {
  buffer_append(t->out, t->rest.bytes, MIN(count, t->rest.length));
  drop(t, count);
  return PATTERN_TRANSLATED;
}

// The offset of `wanted` from `start` on, or the length if there is none.
static uint32_t find(const Translator *t, uint32_t start, const char *wanted) {
  const char *at = memmem(t->rest.bytes + start, t->rest.length - start, wanted, strlen(wanted));
  return at ? (uint32_t)(at - t->rest.bytes) : t->rest.length;
}

// Java's POSIX names cover ASCII only, as PCRE2's [:name:] does.
static Translation translate_property(Translator *t) {
  static const char POSIX_NAMES[] =
      "lower upper ascii alpha digit alnum punct graph print blank cntrl xdigit space";
  if (peek(t, 2) != '{') return copy(t, 3);
  uint32_t end = find(t, 2, "}");
  if (end == t->rest.length) return PATTERN_INVALID;
  Str name = text_range(t->rest, 3, end);
  char letter = peek(t, 1);
  drop(t, end + 1);
  char spelt[8] = {0};
  memcpy(spelt, name.bytes, MIN(name.length, sizeof spelt - 1));
  Str posix = words_find(POSIX_NAMES, spelt);
  if (posix.length > 0) {
    buffer_printf(t->out, t->in_class ? "[:%s" STR_FORMAT ":]" : "[[:%s" STR_FORMAT ":]]",
                  letter == 'P' ? "^" : "", STR_ARGS(posix));
    return PATTERN_TRANSLATED;
  }
  bool prefixed = name.length > 2 && memcmp(name.bytes, "Is", 2) == 0;
  if (prefixed) name = text_from(name, 2);
  if (str_equal(name, str_of("Letter"))) name = str_of("L");
  // That leaves categories such as Lu, and scripts and binary properties, which need the prefix.
  if ((name.length > 2 && !prefixed) || t->ignores_case) return PATTERN_UNSUPPORTED;
  bool script = name.length > 2 && !str_equal(name, str_of("Alphabetic"));
  buffer_printf(t->out, "\\%c{%s" STR_FORMAT "}", letter, script ? "sc:" : "", STR_ARGS(name));
  return PATTERN_TRANSLATED;
}

static Translation translate_escape(Translator *t) {
  char letter = peek(t, 1);
  if (t->rest.length < 2) return PATTERN_INVALID;
  t->beyond_ascii |= letter == 'u' || letter == 'x' || letter & 0x80;
  switch (letter) {
    case 'Q': return copy(t, find(t, 2, "\\E") + 2);
    case 'p':
    case 'P': return translate_property(t);
    case 'x': return copy(t, peek(t, 2) == '{' ? find(t, 2, "}") + 1 : 2);
    case 'u':
      if (t->rest.length < 6) return PATTERN_INVALID;
      if (toupper(peek(t, 2)) == 'D' && peek(t, 3) >= '8')
        return PATTERN_UNSUPPORTED;  // half a pair
      buffer_printf(t->out, "\\x{%.4s}", t->rest.bytes + 2);
      drop(t, 6);
      return PATTERN_TRANSLATED;
    case 'N': return PATTERN_UNSUPPORTED;
    case 'b':
      if (peek(t, 2) == '{') return PATTERN_UNSUPPORTED;
      return t->in_class ? PATTERN_INVALID : copy(t, 2);
    default:
      if (isalpha((unsigned char)letter) && !is_one_of(letter, "aABcdDefGhHknrRsStvVwWXzZ"))
        return PATTERN_INVALID;
      if (letter == '0' && is_one_of(peek(t, 4), "01234567")) return PATTERN_UNSUPPORTED;
      return copy(t, 2);
  }
}

static Translation translate_group(Translator *t) {
  if (peek(t, 1) == '*') return PATTERN_INVALID;
  if (peek(t, 1) != '?') return copy(t, 1);
  copy(t, 2);
  if (is_one_of(peek(t, 0), "=!<>")) return PATTERN_TRANSLATED;
  for (char flag; (flag = peek(t, 0)) != ':' && flag != ')'; drop(t, 1)) {
    if (is_one_of(flag, "dUxc")) return PATTERN_UNSUPPORTED;
    if (!is_one_of(flag, "imsu-")) return PATTERN_INVALID;
    t->ignores_case |= flag == 'i';
    t->unicode_case |= flag == 'u';
    if (flag != 'u') buffer_char(t->out, flag);
  }
  return PATTERN_TRANSLATED;
}

// Java has no literal opening brace.
static Translation translate_count(Translator *t) {
  uint32_t end = 1;
  while (is_one_of(peek(t, end), "0123456789,")) end++;
  return isdigit((unsigned char)peek(t, 1)) && peek(t, end) == '}' ? copy(t, end + 1)
                                                                   : PATTERN_INVALID;
}

static Translation translate_class_start(Translator *t) {
  t->in_class = true;
  copy(t, peek(t, 1) == '^' ? 2 : 1);
  // Escaped, so that PCRE2 does not see a POSIX class or the class's end.
  if (!is_one_of(peek(t, 0), "]:.=")) return PATTERN_TRANSLATED;
  buffer_char(t->out, '\\');
  return copy(t, 1);
}

static Translation translate_next(Translator *t) {
  char next = peek(t, 0);
  t->beyond_ascii |= next & 0x80;
  if (next == '\\') return translate_escape(t);
  if (t->in_class) {
    if (next == '[' || (next == '&' && peek(t, 1) == '&')) return PATTERN_UNSUPPORTED;
    // After a shorthand such as \w, Java reads a hyphen as itself where PCRE2 refuses it.
    const char *end = t->out->data + t->out->length;
    bool after_set =
        (end[-2] == '\\' && is_one_of(end[-1], "dDwWsShHvV")) || (end[-2] == ':' && end[-1] == ']');
    if (next == '-' && t->out->length > 2 && after_set) buffer_char(t->out, '\\');
    t->in_class = next != ']';
    return copy(t, 1);
  }
  switch (next) {
    case '[': return translate_class_start(t);
    case '(': return translate_group(t);
    case '{': return translate_count(t);
    default: return copy(t, 1);
  }
}

Translation regex_translate(Str pattern, Buffer *out) {
  Translator translator = {.rest = pattern, .out = out};
  buffer_text(out, "(*ANY)");  // line ends
  while (translator.rest.length > 0) {
    Translation status = translate_next(&translator);
    if (status != PATTERN_TRANSLATED) return status;
  }
  // Without its u flag Java folds the case of ASCII letters only, while PCRE2 folds all.
  bool differs = translator.ignores_case && translator.beyond_ascii && !translator.unicode_case;
  return differs ? PATTERN_UNSUPPORTED : PATTERN_TRANSLATED;
}

PatternShape regex_shape(Str pattern) {
  Translator t = {.rest = pattern};
  char first = peek(&t, 0);
  if (first == '[') {
    drop(&t, peek(&t, 1) == '^' ? 2 : 1);
    do {
      bool escaped = peek(&t, 0) == '\\';
      if (escaped && is_one_of(peek(&t, 1), "QEc")) return SHAPE_OTHER;
      drop(&t, 1 + escaped);
    } while (t.rest.length > 0 && peek(&t, 0) != ']');
  } else if (first == '\\') {
    if (isalnum((unsigned char)peek(&t, 1)) && !is_one_of(peek(&t, 1), "dDsSwWnrt"))
      return SHAPE_OTHER;
    drop(&t, 1);
  } else if (is_one_of(first, "^$|()")) {
    return SHAPE_OTHER;
  }
  if (t.rest.length == 1) return SHAPE_CHARACTER;
  return t.rest.length == 2 && peek(&t, 1) == '+' ? SHAPE_RUN : SHAPE_OTHER;
}
