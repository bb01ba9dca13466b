// The functions that take a regular expression.
#include <ctype.h>

#include "base/utf16.h"
#include "functions/collection.h"
#include "functions/conditions.h"
#include "functions/functions.h"
#include "functions/regex.h"
#include "functions/text.h"

static bool first_match(Call *call, Str text, Str pattern, Regex **regex, bool *found) {
  TRY(regex_for(call, pattern, regex));
  regex_start(*regex, text);
  return regex_next(*regex, found, call->error);
}

static uint32_t offset_in(Str text, Str part) { return (uint32_t)(part.bytes - text.bytes); }

static bool rlike(Call *call, const Value *args, Value *out) {
  Regex *regex;
  bool found;
  TRY(first_match(call, args[0].s, args[1].s, &regex, &found));
  out->i = found;
  return true;
}

static bool take_group(Call *call, const Regex *regex, int64_t group, Value *out) {
  if (group < 0 || group > regex_group_count(regex)) {
    return error_raise(call->error, ERR_BAD_PARAMETER("REGEX_GROUP_INDEX"),
                       "The value of parameter(s) `idx` in `%s` is invalid: Expects group index "
                       "between 0 and %d, but got %d.",
                       call->expr->name, regex_group_count(regex), (int)group);
  }
  *out = (Value){.s = regex_group(regex, (int)group)};
  return true;
}

static bool extract(Call *call, const Value *args, Value *out) {
  Regex *regex;
  bool found;
  TRY(first_match(call, args[0].s, args[1].s, &regex, &found));
  return !found || take_group(call, regex, args[2].i, out);
}

static bool extract_all(Call *call, const Value *args, Value *out) {
  Regex *regex;
  bool found;
  TRY(first_match(call, args[0].s, args[1].s, &regex, &found));
  while (found) {
    TRY(take_group(call, regex, args[2].i, out) && regex_next(regex, &found, call->error));
    call_push_item(call, *out);
  }
  return call_take_items(call, out);
}

static bool match_position(Call *call, const Value *args, Value *out) {
  Regex *regex;
  bool found;
  TRY(first_match(call, args[0].s, args[1].s, &regex, &found));
  if (!found) return true;
  // Java counts a character beyond 16 bits as two.
  Str before = text_range(args[0].s, 0, offset_in(args[0].s, regex_group(regex, 0)));
  out->i = 1;
  for (uint32_t at = 0; at < before.length;) out->i += utf16_units(text_next(before, &at));
  return true;
}

static bool replace_count(const Context *context, const Expr *call, const Expr **out,
                          Error *error) {
  const Expr *matches = BUILD("regexp_extract_all", call->args.items[0], call->args.items[1],
                              expr_int(context->arena, 0));
  return (*out = BUILD("array_size", matches));
}

static bool replace_substr(const Context *context, const Expr *call, const Expr **out,
                           Error *error) {
  const Expr *match = BUILD("regexp_extract", call->args.items[0], call->args.items[1],
                            expr_int(context->arena, 0));
  return (*out = BUILD("nullif", match, expr_string(context->arena, "")));
}

// The group named after a dollar sign, or -1. Digits are taken for as long as they name one.
static int read_group(Call *call, const Regex *regex, Str pattern, uint32_t *at) {
  const char *start = pattern.bytes + *at, *close = memchr(start, '}', pattern.length - *at);
  if (close && *start == '{') {
    *at += (uint32_t)(close - start) + 1;
    return regex_group_number(regex,
                              arena_substring(call->arena, start + 1, (size_t)(close - start - 1)));
  }
  int group = -1;
  for (; *at < pattern.length && isdigit((unsigned char)pattern.bytes[*at]); (*at)++) {
    int longer = MAX(group, 0) * 10 + pattern.bytes[*at] - '0';
    if (longer > regex_group_count(regex)) break;
    group = longer;
  }
  return group;
}

static bool append_replacement(Call *call, const Regex *regex, Str pattern) {
  for (uint32_t at = 0; at < pattern.length;) {
    char next = pattern.bytes[at++];
    if (next == '$') {
      int group = read_group(call, regex, pattern, &at);
      if (group < 0) return false;
      buffer_str(call->text, regex_group(regex, group));
    } else {
      if (next == '\\' && at == pattern.length) return false;
      buffer_char(call->text, next == '\\' ? pattern.bytes[at++] : next);
    }
  }
  return true;
}

static bool regexp_replace(Call *call, const Value *args, Value *out) {
  Str text = out->s = args[0].s;
  uint32_t offset = text_offset(text, args[3].i - 1), done = 0;
  if (args[3].i > 1 && offset == text.length) return true;
  Regex *regex;
  bool found;
  TRY(first_match(call, text_from(text, offset), args[1].s, &regex, &found));
  if (!found) return true;
  while (found) {
    Str match = regex_group(regex, 0);
    buffer_str(call->text, text_range(text, done, offset_in(text, match)));
    done = offset_in(text, match) + match.length;
    if (!append_replacement(call, regex, args[2].s)) {
      return error_raise(call->error, ERR_RUNTIME("INVALID_REGEXP_REPLACE", "22023"),
                         "Could not perform regexp_replace for source = \"" STR_FORMAT
                         "\", pattern = \"" STR_FORMAT "\", replacement = \"" STR_FORMAT
                         "\" and position = %d.",
                         STR_ARGS(text), STR_ARGS(args[1].s), STR_ARGS(args[2].s), (int)args[3].i);
    }
    TRY(regex_next(regex, &found, call->error));
  }
  buffer_str(call->text, text_from(text, done));
  return call_take_text(call, out);
}

static bool is_literal(Str pattern) {
  for (uint32_t i = 0; i < pattern.length; i++) TRY(!strchr("\\^$.|?*+()[]{}", pattern.bytes[i]));
  return true;
}

static bool split_characters(Call *call, Str text, int64_t limit, Value *out) {
  uint32_t at = 0;
  while (at < text.length && --limit != 0)
    call_push_item(call, (Value){.s = text_next_bytes(text, &at)});
  if (at < text.length || text.length == 0) call_push_item(call, (Value){.s = text_from(text, at)});
  return call_take_items(call, out);
}

static bool split_by_pattern(Call *call, Str text, Str pattern, int64_t limit, Value *out) {
  if (pattern.length == 0) return split_characters(call, text, limit, out);
  if (is_literal(pattern)) return split_text(call, text, pattern, limit, out);
  Regex *regex;
  bool found;
  uint32_t done = 0;
  TRY(first_match(call, text, pattern, &regex, &found));
  while (found && limit != 1) {
    Str match = regex_group(regex, 0);
    uint32_t start = offset_in(text, match);
    // An empty match at the very start makes no piece.
    if (start + match.length > 0) {
      call_push_item(call, (Value){.s = text_range(text, done, start)});
      done = start + match.length;
      limit--;
    }
    TRY(regex_next(regex, &found, call->error));
  }
  call_push_item(call, (Value){.s = text_from(text, done)});
  return call_take_items(call, out);
}

static bool split(Call *call, const Value *args, Value *out) {
  return split_by_pattern(call, args[0].s, args[1].s, args[2].i, out);
}

static bool bind_str_to_map(const Context *context, Expr *call, Error *) {
  call->type = type_map(context->arena, type_of(TYPE_STRING), type_of(TYPE_STRING), true);
  return true;
}

static bool str_to_map(Call *call, const Value *args, Value *out) {
  Value pairs, pair, *entries;
  TRY(split_by_pattern(call, args[0].s, args[1].s, 0, &pairs));
  TRY(call_new_items(call, 2 * (uint64_t)pairs.items.count, &entries, out));
  for (uint32_t i = 0; i < pairs.items.count; i++) {
    TRY(split_by_pattern(call, pairs.items.items[i].s, args[2].s, 2, &pair));
    for (uint32_t side = 0; side < 2; side++) *entries++ = item_or_null(pair.items, side);
  }
  return check_map_keys(call, out->items);
}

// clang-format off
FUNCTION_TABLE(regex_functions,
  STRICT("rlike", "string, string -> boolean", .shown = "RLIKE", .row = rlike),
  STRICT("regexp", "string, string -> boolean", .shown = "REGEXP", .row = rlike,
         .plan = "RLIKE($*)"),
  STRICT("regexp_like", "string, string -> boolean", .shown = "REGEXP_LIKE", .row = rlike,
         .plan = "RLIKE($*)"),
  STRICT("regexp_extract", "string, string, int=1 -> string", .row = extract),
  STRICT("regexp_extract_all", "string, string, int=1 -> array<string?>", .row = extract_all),
  STRICT("regexp_instr", "string, string, int=0 -> int", .row = match_position),
  STRICT("regexp_count", "string, string", .replace = replace_count),
  STRICT("regexp_substr", "string, string", .replace = replace_substr),
  STRICT("regexp_replace", "string, string, string, int!=1 -> string", .row = regexp_replace),
  STRICT("split", "string, string, int=-1 -> array<string>", .row = split),
  STRICT("str_to_map", "string^, string^=',', string^=':'", .refine = bind_str_to_map,
         .row = str_to_map),
);
