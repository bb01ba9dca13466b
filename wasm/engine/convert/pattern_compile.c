// Splits a datetime pattern into its parts, refusing the ones that Spark refuses.
#include "convert/ascii.h"
#include "convert/conditions.h"
#include "convert/pattern_parts.h"

#define GUIDE "'https://spark.apache.org/docs/latest/sql-ref-datetime-pattern.html'"
#define SINCE_SPARK_3 "You may get a different result due to the upgrading to Spark >= 3.0:\n"

// Whether java.text.SimpleDateFormat, which Spark 2 used, accepts the pattern.
static bool worked_in_spark_2(Str text) {
  bool quoted = false;
  int run_of_x = 0;
  for (uint32_t i = 0; i < text.length; i++) {
    char c = text.bytes[i];
    if (c == '\'') quoted = !quoted;
    run_of_x = c == 'X' && !quoted ? run_of_x + 1 : 0;
    if (run_of_x > 3) return false;
    if (!quoted && ascii_is_letter(c) && !strchr("GyMdkHmsSEDFwWahKzZYuXL", c)) return false;
  }
  return !quoted;
}

// `culprit` is the part at fault, when it is one that Spark has special words for.
static bool reject(Str text, const PatternPart *culprit, Error *error) {
  if (worked_in_spark_2(text)) {
    return error_raise(error, ERR_PATTERN_CHANGED,
                       SINCE_SPARK_3
                       "Fail to recognize '" STR_FORMAT
                       "' pattern in the DateTimeFormatter.\nYou can form a valid datetime pattern "
                       "with the guide from " GUIDE ".",
                       STR_ARGS(text));
  }
  if (!culprit) {
    return error_raise(error, ERR_PATTERN_INVALID,
                       "Unrecognized datetime pattern: '" STR_FORMAT
                       "'. You can form a valid datetime pattern with the guide from " GUIDE ".",
                       STR_ARGS(text));
  }
  if (strchr("YWwuec", culprit->letter)) {
    return error_raise(error, ERR_PATTERN_WEEK_BASED,
                       SINCE_SPARK_3
                       "All week-based patterns are unsupported since Spark 3.0, "
                       "detected week-based character: %c.",
                       culprit->letter);
  }
  if (culprit->count >= 5) {
    return error_raise(error, ERR_PATTERN_LENGTH,
                       "Unrecognized datetime pattern: " STR_FORMAT
                       ". Too many letters in datetime pattern: " STR_FORMAT
                       ". Please reduce pattern length.",
                       STR_ARGS(text), STR_ARGS(text));
  }
  return error_raise(error, ERR_PATTERN_CHARACTER,
                     "Unrecognized datetime pattern: " STR_FORMAT
                     ". Illegal pattern character found in datetime pattern: %c. Please provide "
                     "legal character.",
                     STR_ARGS(text), culprit->letter);
}

static bool spark_forbids(const PatternPart *part, PatternUse use) {
  return strchr("YWwuecABnNp", part->letter) ||
         (use == PATTERN_FOR_PARSE && strchr("EFqQ", part->letter)) ||
         (part->count >= 5 && strchr("GMLEQq", part->letter)) ||
         (part->count >= 7 && part->letter == 'y');
}

static bool java_accepts(const PatternPart *part) {
  switch (part->letter) {
    case 'a':
    case 'F': return part->count == 1;
    case 'V': return part->count == 2;
    case 'O': return part->count == 1 || part->count == 4;
    case 'D': return part->count <= 3;
    case 'z': return part->count <= 4;
    case 'S': return part->count <= 9;
    case 'X':
    case 'x':
    case 'Z': return part->count <= 5;
    default:
      return strchr("GyMLEQq", part->letter) ||
             (strchr("dhKkHms", part->letter) && part->count <= 2);
  }
}

// Reads quoted text from just after its opening quote. Returns NULL when it is not closed.
static const char *read_quoted(Arena *arena, const char *at, const char *end, Str *out) {
  Buffer text = {0};
  bool closed = false;
  while (at < end && !closed) {
    char c = *at++;
    closed = c == '\'' && (at == end || *at != '\'');
    if (c == '\'' && !closed) at++;
    if (!closed || text.length == 0) buffer_char(&text, c);
  }
  out->length = (uint32_t)text.length;
  out->bytes = buffer_finish(&text, arena);
  return closed ? at : NULL;
}

static int fixed_width(const PatternPart *part) {
  if (!part->is_number) return 0;
  if (part->letter == 'y') return part->count == 2 ? 2 : 0;
  return part->count == (part->letter == 'D' ? 3 : 2) ? part->count : 0;
}

static void reserve_digits(Pattern *pattern) {
  int following = 0;
  for (int i = pattern->parts.count - 1; i >= 0; i--) {
    PatternPart *part = &pattern->parts.items[i];
    part->reserved_digits = following;
    following = fixed_width(part) ? following + fixed_width(part) : 0;
  }
}

bool pattern_compile(Arena *arena, Str text, PatternUse use, const Pattern **out, Error *error) {
  enum { MOST_BRACKETS = 100 };
  Pattern *pattern = NEW(arena, Pattern);
  const char *at = arena_substring(arena, text.bytes, text.length), *end = at + text.length;
  int depth = 0;
  bool valid = true;
  while (at && at < end) {
    PatternPart part = {.count = 1, .text = {at, 1}};
    char c = *at++;
    if (ascii_is_letter(c)) {
      for (part.letter = c; at < end && *at == c; at++) part.count++;
      if (spark_forbids(&part, use)) return reject(text, &part, error);
      valid &= java_accepts(&part);
      part.is_number = strchr("yDdFhKkHms", c) || (strchr("MLQq", c) && part.count <= 2);
      pattern->has_era |= c == 'G';
    } else if (c == '\'') {
      at = read_quoted(arena, at, end, &part.text);
    } else if (c == PART_OPEN || c == PART_CLOSE) {
      part.letter = c;
      depth += c == PART_OPEN ? 1 : -1;
    }
    if (depth > MOST_BRACKETS) return error_unsupported(error, "so many brackets in a pattern");
    valid &= at && depth >= 0 && c != '{' && c != '}' && c != '#';
    LIST_PUSH(arena, pattern->parts, part);
  }
  if (!valid) return reject(text, NULL, error);
  for (; depth > 0; depth--) LIST_PUSH(arena, pattern->parts, (PatternPart){.letter = PART_CLOSE});
  reserve_digits(pattern);
  pattern->is_plain = pattern_is_plain(pattern);
  *out = pattern;
  return true;
}
