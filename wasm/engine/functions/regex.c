// Compiling and running regular expressions with PCRE2.
#include "functions/regex.h"

#include <pcre2.h>

#include "base/memory.h"
#include "functions/conditions.h"
#include "functions/text.h"

enum { MAX_MATCH_KIB = 64 << 10 };

enum { UNASKED, MATCHES, DIFFERS };

struct Regex {
  Buffer *source;
  pcre2_code *code;
  pcre2_match_data *match;
  pcre2_match_context *limits;
  PCRE2_SIZE *offsets;
  // Starting PCRE2 costs far more than matching one character, so its verdicts on ASCII are kept.
  PatternShape shape;
  uint8_t verdicts[128];
  Str text;
  bool ascii;
  uint32_t next, options;
  bool inside_pair;  // Java would now search from between two surrogates
};

static void forget_pattern(Regex *regex) {
  pcre2_match_data_free(regex->match);
  pcre2_code_free(regex->code);
  regex->match = NULL;
  regex->code = NULL;
}

static void free_regex(void *state) {
  Regex *regex = state;
  forget_pattern(regex);
  pcre2_match_context_free(regex->limits);
}

// Mistakes that Java rejects too. PCRE2's other complaints may be about valid Java.
static bool is_syntax_error(int code) {
  switch (code) {
    case PCRE2_ERROR_QUANTIFIER_OUT_OF_ORDER:
    case PCRE2_ERROR_MISSING_SQUARE_BRACKET:
    case PCRE2_ERROR_CLASS_RANGE_ORDER:
    case PCRE2_ERROR_QUANTIFIER_INVALID:
    case PCRE2_ERROR_MISSING_CLOSING_PARENTHESIS:
    case PCRE2_ERROR_UNMATCHED_CLOSING_PARENTHESIS: return true;
    default: return false;
  }
}

static bool compile(Call *call, Regex *regex, Str pattern) {
  Buffer translated = {0};
  Translation status = regex_translate(pattern, &translated);
  int code = 0;
  PCRE2_SIZE offset;
  if (status == PATTERN_TRANSLATED) {
    regex->code = pcre2_compile((PCRE2_SPTR)translated.data, translated.length, PCRE2_UTF, &code,
                                &offset, NULL);
  }
  buffer_release(&translated);
  if (status == PATTERN_INVALID || is_syntax_error(code)) {
    return error_raise(call->error, ERR_BAD_PARAMETER("PATTERN"),
                       "The value of parameter(s) `regexp` in `%s` is invalid: '" STR_FORMAT "'.",
                       call->expr->function->name, STR_ARGS(pattern));
  }
  if (!regex->code)
    return error_unsupported(call->error, "the regular expression '" STR_FORMAT "'",
                             STR_ARGS(pattern));
  regex->match = pcre2_match_data_create_from_pattern(regex->code, NULL);
  if (!regex->match) return memory_fail(call->error);
  regex->offsets = pcre2_get_ovector_pointer(regex->match);
  regex->shape = regex_shape(pattern);
  memset(regex->verdicts, UNASKED, sizeof regex->verdicts);
  return true;
}

bool regex_for(Call *call, Str pattern, Regex **out) {
  Regex *regex = call->state;
  if (!regex) {
    regex = call->state = NEW(call->lasting, Regex);
    regex->source = buffer_new(call->lasting);
    regex->limits = pcre2_match_context_create(NULL);
    if (regex->limits) pcre2_set_heap_limit(regex->limits, MAX_MATCH_KIB);
    arena_defer(call->lasting, free_regex, regex);
  }
  *out = regex;
  if (regex->match &&
      str_equal(pattern, (Str){regex->source->data, (uint32_t)regex->source->length}))
    return true;
  forget_pattern(regex);
  regex->source->length = 0;
  buffer_str(regex->source, pattern);
  return compile(call, regex, pattern);
}

int regex_group_count(const Regex *regex) { return (int)pcre2_get_ovector_count(regex->match) - 1; }

int regex_group_number(const Regex *regex, const char *name) {
  return MAX(pcre2_substring_number_from_name(regex->code, (PCRE2_SPTR)name), -1);
}

void regex_start(Regex *regex, Str text) {
  regex->text = text;
  regex->next = 0;
  regex->inside_pair = false;
  regex->ascii = text_is_ascii(text);
  regex->options = regex->ascii ? PCRE2_NO_UTF_CHECK : 0;
}

// As pcre2_match, for ASCII text and a pattern of one character or a run of them.
static int match_by_verdicts(Regex *regex) {
  const uint8_t *bytes = (const uint8_t *)regex->text.bytes;
  uint32_t start = regex->next, end = start;
  while (end < regex->text.length && (regex->shape == SHAPE_RUN || end == start)) {
    uint8_t *verdict = &regex->verdicts[bytes[end]];
    if (*verdict == UNASKED) {
      int result = pcre2_match(regex->code, bytes + end, 1, 0, 0, regex->match, regex->limits);
      if (result < PCRE2_ERROR_NOMATCH) return result;
      *verdict = result > 0 ? MATCHES : DIFFERS;
    }
    if (*verdict == DIFFERS && end > start) break;
    end++;
    if (*verdict == DIFFERS) start = end;
  }
  regex->offsets[0] = start;
  regex->offsets[1] = end;
  return end > start ? 1 : PCRE2_ERROR_NOMATCH;
}

bool regex_next(Regex *regex, bool *found, Error *error) {
  Str text = regex->text;
  *found = false;
  if (regex->next > text.length) return true;
  if (regex->inside_pair)
    return error_unsupported(error, "an empty match just before a character such as an emoji");
  int result = regex->shape && regex->ascii
                   ? match_by_verdicts(regex)
                   : pcre2_match(regex->code, (PCRE2_SPTR)text.bytes, text.length, regex->next,
                                 regex->options, regex->match, regex->limits);
  if (result == PCRE2_ERROR_NOMATCH) return true;
  if (result <= PCRE2_ERROR_UTF8_ERR1 && result >= PCRE2_ERROR_UTF8_ERR21) {
    return error_unsupported(error, "regular expressions over text that is not valid UTF-8");
  }
  if (result < 0)
    return error_raise(error, ERR_LIMIT,
                       "A regular expression needed more backtracking than Larder allows.");
  *found = true;
  regex->options = PCRE2_NO_UTF_CHECK;
  regex->next = (uint32_t)regex->offsets[1];
  if (regex->offsets[0] < regex->next) return true;
  // After an empty match, the next search starts one character on.
  if (regex->next == text.length) regex->next++;
  if (regex->next < text.length)
    regex->inside_pair = text_next_bytes(text, &regex->next).length == 4;
  return true;
}

Str regex_group(const Regex *regex, int group) {
  const PCRE2_SIZE *bounds = &regex->offsets[2 * group];
  if (bounds[0] == PCRE2_UNSET) return text_range(regex->text, 0, 0);
  return text_range(regex->text, (uint32_t)bounds[0], (uint32_t)bounds[1]);
}
