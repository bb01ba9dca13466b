// Functions that measure a string or look inside it.
#include "base/memory.h"
#include "functions/scalar.h"
#include "functions/text.h"

MAP_BODY(characters, Str, int32_t, text_is_ascii(x) ? x.length : text_length(x))
MAP_BODY(octets, Str, int32_t, x.length)
MAP_BODY(bits, Str, int32_t, x.length * 8)

static bool length(Call *call, const Vector *args, int rows, Vector *out) {
  return (args[0].type->id == TYPE_BINARY ? octets : characters)(call, args, rows, out);
}

#define TEST_BODY(name, holds)                                                \
  static bool name(Call *, const Vector *args, int rows, Vector *out) {       \
    const Str *restrict texts = args[0].data, *restrict parts = args[1].data; \
    int8_t *restrict results = out->data;                                     \
    for (int row = 0; row < rows; row++) {                                    \
      Str text = texts[row], part = parts[row];                               \
      results[row] = (holds);                                                 \
    }                                                                         \
    return true;                                                              \
  }

TEST_BODY(starts_with, text_starts_with(text, part))
TEST_BODY(ends_with, text_ends_with(text, part))
TEST_BODY(contains, text_find(text, part, 0) >= 0)

// Counts characters from 1, and gives 0 for no match.
static int64_t position_of(Str text, Str part, int64_t skipped) {
  if (part.length == 0) return 1;
  int64_t at = text_find(text, part, text_offset(text, skipped));
  return at < 0 ? 0 : text_length(text_range(text, 0, (uint32_t)at)) + 1;
}

static bool instr(Call *, const Value *args, Value *out) {
  out->i = position_of(args[0].s, args[1].s, 0);
  return true;
}

static bool locate(Call *, const Value *args, Value *out) {
  if (args[2].null) return true;
  if (args[0].null || args[1].null) return give_null(out);
  if (args[2].i > 0) out->i = position_of(args[1].s, args[0].s, args[2].i - 1);
  return true;
}

static bool bind_locate(const Context *, Expr *call, Error *) {
  call->nullable = call->args.items[0]->nullable || call->args.items[1]->nullable;
  return true;
}

static bool find_in_set(Call *, const Value *args, Value *out) {
  Str list = args[1].s;
  for (uint32_t start = 0, end = 0, index = 1; end <= list.length && !out->i; end++) {
    if (end < list.length && list.bytes[end] != ',') continue;
    if (str_equal(text_range(list, start, end), args[0].s)) out->i = index;
    start = end + 1;
    index++;
  }
  return true;
}

static bool ascii(Call *, const Value *args, Value *out) {
  uint32_t at = 0;
  if (args[0].s.length) out->i = text_next(args[0].s, &at);
  return true;
}

static bool levenshtein(Call *call, const Value *args, Value *out) {
  enum { MAX_CELLS = 1 << 28 };
  Str a = args[0].s, b = args[1].s;
  if ((uint64_t)a.length * b.length > MAX_CELLS) {
    return error_raise(call->error, ERR_LIMIT,
                       "These strings are too long for Larder's levenshtein.");
  }
  if (!buffer_reserve(call->text, ((size_t)b.length + 1) * sizeof(uint32_t)))
    return memory_fail(call->error);
  uint32_t *costs = (uint32_t *)call->text->data, width = text_length(b);
  for (uint32_t j = 0; j <= width; j++) costs[j] = j;
  for (uint32_t a_at = 0; a_at < a.length;) {
    Str letter = text_next_bytes(a, &a_at);
    uint32_t diagonal = costs[0]++;
    for (uint32_t j = 1, b_at = 0; j <= width; j++) {
      uint32_t changed = diagonal + !text_equal(letter, text_next_bytes(b, &b_at));
      diagonal = costs[j];
      costs[j] = MIN(changed, MIN(costs[j], costs[j - 1]) + 1);
    }
  }
  out->i = call->count > 2 && costs[width] > args[2].i ? -1 : (int64_t)costs[width];
  return true;
}

#define TEST(name, body, printed) \
  STRICT(name, "string|binary, string|binary -> boolean", .batch = body, .plan = printed "($*)")

// clang-format off
FUNCTION_TABLE(string_search_functions,
  STRICT("length", "string|binary -> int", .aliases = "len char_length character_length",
         .batch = length),
  STRICT("octet_length", "string|binary -> int", .batch = octets),
  STRICT("bit_length", "string|binary -> int", .batch = bits),
  TEST("startswith", starts_with, "StartsWith"),
  TEST("endswith", ends_with, "EndsWith"),
  TEST("contains", contains, "Contains"),
  STRICT("instr", "string, string -> int", .row = instr),
  LENIENT("locate", "string, string, int=1 -> int", .aliases = "position", .refine = bind_locate,
          .row = locate),
  STRICT("find_in_set", "string, string -> int", .row = find_in_set),
  STRICT("ascii", "string -> int", .row = ascii),
  STRICT("levenshtein", "string, string, int? -> int", .row = levenshtein, .optional_in_plans = 3),
);
