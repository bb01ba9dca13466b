// LIKE and ILIKE.
#include "functions/conditions.h"
#include "functions/functions.h"
#include "functions/scalar.h"
#include "functions/text.h"
#include "plan/expr_print.h"

// A LIKE pattern as steps: each a % or a _ or neither, and then some plain text.
typedef struct {
  bool any, one;
  Str plain;
} LikeStep;
typedef LIST(LikeStep) LikePattern;

static bool read_escaped(Call *call, Str pattern, Str escape, uint32_t *at, Str *next) {
  if (*at == pattern.length) {
    return error_raise(call->error, ERR_ANALYSIS("INVALID_FORMAT.ESC_AT_THE_END", "42601"),
                       "The format is invalid: '" STR_FORMAT
                       "'. The escape character is not allowed to end with.",
                       STR_ARGS(pattern));
  }
  *next = text_next_bytes(pattern, at);
  if (*next->bytes == '%' || *next->bytes == '_' || str_equal(*next, escape)) return true;
  return error_raise(call->error, ERR_ANALYSIS("INVALID_FORMAT.ESC_IN_THE_MIDDLE", "42601"),
                     "The format is invalid: '" STR_FORMAT
                     "'. The escape character is not allowed to precede '" STR_FORMAT "'.",
                     STR_ARGS(pattern), STR_ARGS(*next));
}

static bool read_like(Call *call, Str pattern, Str escape, LikePattern *steps) {
  *steps = (LikePattern){0};
  LIST_PUSH(call->arena, *steps, (LikeStep){0});
  for (uint32_t at = 0; at < pattern.length;) {
    Str next = text_next_bytes(pattern, &at);
    bool escaped = str_equal(next, escape);
    if (escaped) TRY(read_escaped(call, pattern, escape, &at, &next));
    LikeStep *last = &steps->items[steps->count - 1];
    if (!escaped && (*next.bytes == '%' || *next.bytes == '_')) {
      LIST_PUSH(call->arena, *steps,
                (LikeStep){.any = *next.bytes == '%', .one = *next.bytes == '_'});
    } else if (last->plain.length == 0) {
      last->plain = next;
    } else if (last->plain.bytes + last->plain.length == next.bytes) {
      last->plain.length += next.length;
    } else {
      LIST_PUSH(call->arena, *steps, (LikeStep){.plain = next});
    }
  }
  return true;
}

// On a mismatch, the latest % goes on to the next place where its text occurs.
static bool like_matches(Str text, LikePattern steps) {
  uint32_t at = 0, retry_at = 0;
  for (int next = 0, retry = -1; next < steps.count || at < text.length;) {
    const LikeStep *step = next < steps.count ? &steps.items[next++] : NULL;
    if (step && step->any) {
      if (next == steps.count) return text_ends_with(text_from(text, at), step->plain);
      int64_t found = text_find(text, step->plain, at);
      if (found < 0) return false;
      retry = next - 1;
      at = retry_at = (uint32_t)found;
    } else if (step && step->one) {
      if (at == text.length) return false;
      text_next_bytes(text, &at);
    }
    if (step && text_starts_with(text_from(text, at), step->plain)) {
      at += step->plain.length;
      continue;
    }
    if (retry < 0 || retry_at == text.length) return false;
    text_next_bytes(text, &retry_at);
    at = retry_at;
    next = retry;
  }
  return true;
}

static bool like(Call *call, const Vector *args, int rows, Vector *out) {
  Str escape = call->count > 2 ? *(const Str *)args[2].data : str_of("\\");
  const Str *texts = args[0].data, *patterns = args[1].data;
  LikePattern steps = {0};
  for (int row = 0; row < rows; row++) {
    if (vector_is_null(out, row)) continue;
    if (steps.count == 0 || !args[1].constant) TRY(read_like(call, patterns[row], escape, &steps));
    ((int8_t *)out->data)[row] = like_matches(texts[row], steps);
  }
  return true;
}

// The usual escape character is left out, so a call has a third operand only for another.
static bool bind_like(const Context *context, Expr *call, Error *error) {
  if (call->args.count == 2) return true;
  Value escape;
  TRY(call_constant(context, call, 2, &escape, error));
  if (escape.null || text_length(escape.s) != 1) {
    return error_raise(error, ERR_ANALYSIS("INVALID_ESCAPE_CHAR", "42604"),
                       "`EscapeChar` should be a string literal of length one, but got \"%s\".",
                       expr_text(context->arena, call->args.items[2], PRINT_NAME));
  }
  if (*escape.s.bytes == '\\') call->args = exprs_range(call->args, 0, 2);
  return true;
}

static void print_like(Buffer *out, const Expr *call, PrintStyle style) {
  expr_print_template(out, "$1 LIKE $2", call, style);
  if (call->args.count > 2) expr_print_template(out, " ESCAPE '$3'", call, PRINT_PLAN);
}

static void print_ilike(Buffer *out, const Expr *call, PrintStyle style) {
  const char *plan = call->args.count > 2 ? "ilike($*)" : "ilike($*, \\)";
  expr_print_template(out, style == PRINT_PLAN ? plan : "ilike($1, $2)", call, style);
}

static bool replace_ilike(const Context *context, const Expr *call, const Expr **out,
                          Error *error) {
  Expr lowered = *call;
  for (int i = 0; i < 2; i++)
    call_set_arg(context, &lowered, i, BUILD("lower", call->args.items[i]));
  return function_call(context, "like", lowered.args, out, error);
}

#define LIKE "string, string, string!? -> boolean", .refine = bind_like

// clang-format off
FUNCTION_TABLE(like_functions,
  STRICT("like", LIKE, .batch = like, .print = print_like),
  STRICT("ilike", LIKE, .replace = replace_ilike, .print = print_ilike),
);
