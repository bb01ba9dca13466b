// Functions that give a part of a string, which they borrow and need not copy.
#include "functions/collection.h"
#include "functions/conditions.h"
#include "functions/functions.h"
#include "functions/lambda.h"
#include "functions/text.h"
#include "plan/expr_print.h"

// `position` counts from 1, or back from the end.
ALWAYS_INLINE Str substring_of(Str text, int64_t position, int64_t count, bool bytes) {
  bytes = bytes || text_is_ascii(text);
  int64_t start = position > 0   ? position - 1
                  : position < 0 ? position + (bytes ? text.length : text_length(text))
                                 : 0;
  int64_t end = start + count;
  start = MAX(start, 0);
  if (start >= end) return text_range(text, 0, 0);
  if (bytes)
    return text_range(text, (uint32_t)MIN(start, text.length), (uint32_t)MIN(end, text.length));
  return text_range(text, text_offset(text, start), text_offset(text, end));
}

static bool substring(Call *, const Vector *args, int rows, Vector *out) {
  const Str *texts = args[0].data;
  const int32_t *positions = args[1].data, *counts = args[2].data;
  bool binary = out->type->id == TYPE_BINARY;
  for (int row = 0; row < rows; row++) {
    ((Str *)out->data)[row] = substring_of(texts[row], positions[row],
                                           vector_is_null(out, row) ? 0 : counts[row], binary);
  }
  return true;
}

static bool replace_left(const Context *context, const Expr *call, const Expr **out, Error *error) {
  return (*out = BUILD("substring", call->args.items[0], expr_int(context->arena, 1),
                       call->args.items[1]));
}

static bool replace_right(const Context *context, const Expr *call, const Expr **out,
                          Error *error) {
  Arena *arena = context->arena;
  const Expr *text = lambda_share(context, call->args.items[0]), *count = call->args.items[1];
  const Expr *tail = BUILD("if", BUILD("<=", count, expr_int(arena, 0)), expr_string(arena, ""),
                           BUILD("substring", text, BUILD("unary-", count)));
  tail = BUILD("if", BUILD("isnull", text), expr_null(arena, text->type), tail);
  return (*out = lambda_let(context, text, call->args.items[0], tail, error));
}

static bool overlay(Call *call, const Value *args, Value *out) {
  bool binary = call->expr->type->id == TYPE_BINARY;
  int64_t removed = args[3].i >= 0 ? args[3].i : binary ? args[1].s.length : text_length(args[1].s);
  buffer_str(call->text, substring_of(args[0].s, 1, args[2].i - 1, binary));
  buffer_str(call->text, args[1].s);
  buffer_str(call->text, substring_of(args[0].s, args[2].i + removed, INT32_MAX, binary));
  return call_take_text(call, out);
}

// The characters to remove come first, when they are given.
static bool trim(Call *call, const Value *args, Value *out) {
  static const char SPACE[16] = " ";
  Str text = args[call->count - 1].s, unwanted = call->count > 1 ? args[0].s : (Str){SPACE, 1};
  char side = call->expr->function->name[0];
  uint32_t start = 0, end = text.length;
  for (uint32_t next = 0; side != 'r' && start < end; start = next) {
    if (text_find(unwanted, text_next_bytes(text, &next), 0) < 0) break;
  }
  for (uint32_t last = end; side != 'l' && start < end; end = last) {
    do {
      last--;
    } while (last > start && (text.bytes[last] & 0xC0) == 0x80);
    if (text_find(unwanted, text_range(text, last, end), 0) < 0) break;
  }
  out->s = text_range(text, start, end);
  return true;
}

static void print_trim(Buffer *out, const Expr *call, PrintStyle style) {
  bool plan = style == PRINT_PLAN;
  char side = call->name[0];
  if (call->args.count == 1) {
    expr_print_template(out, plan ? "$0($1, None)" : "$0($1)", call, style);
    return;
  }
  if (!plan)
    buffer_text(out, side == 'l' ? "TRIM(LEADING" : side == 'r' ? "TRIM(TRAILING" : "TRIM(BOTH");
  expr_print_template(out, plan ? "$0($2, Some($1))" : " $1 FROM $2)", call, style);
}

static bool replace_btrim(const Context *context, const Expr *call, const Expr **out,
                          Error *error) {
  const Expr **args = call->args.items;
  return (*out = call->args.count > 1 ? BUILD("trim", args[1], args[0]) : BUILD("trim", args[0]));
}

static bool substring_index(Call *, const Value *args, Value *out) {
  Str text = args[0].s, separator = args[1].s;
  int64_t count = args[2].i, at = -1;
  if (separator.length == 0 || count == 0) return true;
  out->s = text;
  if (count > 0) {
    while (count-- > 0 && (at = text_find(text, separator, (uint32_t)(at + 1))) >= 0) continue;
    if (at >= 0) out->s.length = (uint32_t)at;
    return true;
  }
  for (uint32_t end = text.length; end > 0 && count < 0; end--) {
    if (text_ends_with(text_range(text, 0, end), separator) && ++count == 0)
      out->s = text_from(text, end);
  }
  return true;
}

bool split_text(Call *call, Str text, Str separator, int64_t limit, Value *out) {
  uint32_t start = 0;
  for (int64_t at;
       separator.length && --limit != 0 && (at = text_find(text, separator, start)) >= 0;) {
    call_push_item(call, (Value){.s = text_range(text, start, (uint32_t)at)});
    start = (uint32_t)at + separator.length;
  }
  call_push_item(call, (Value){.s = text_from(text, start)});
  return call_take_items(call, out);
}

static bool split_plainly(Call *call, const Value *args, Value *out) {
  return split_text(call, args[0].s, args[1].s, 0, out);
}

static bool split_part(Call *call, const Value *args, Value *out) {
  Value parts;
  TRY(split_plainly(call, args, &parts));
  int64_t index = args[2].i > 0 ? args[2].i - 1 : args[2].i + parts.items.count;
  if (args[2].i == 0) return fail_index_zero(call);
  if (index >= 0 && index < parts.items.count) *out = parts.items.items[index];
  return true;
}

#define TRIM(name) \
  LENIENT(name, "string, string? -> string", .row = trim, .print = print_trim, .skips_nulls = true)

// clang-format off
FUNCTION_TABLE(string_cut_functions,
  STRICT("substring", "string|binary, int, int=2147483647 -> $1", .aliases = "substr",
         .batch = substring),
  STRICT("left", "string|binary, int", .replace = replace_left),
  STRICT("right", "string, int", .replace = replace_right),
  STRICT("overlay", "string|binary, string|binary, int, int=-1 -> $1", .row = overlay),
  TRIM("trim"), TRIM("ltrim"), TRIM("rtrim"),
  STRICT("btrim", "string, string?", .replace = replace_btrim),
  STRICT("substring_index", "string, string, int -> string", .row = substring_index),
  STRICT("split_part", "string, string, int -> string?", .row = split_part,
         .plan = "element_at(stringsplitsql($1, $2), $3, Some(), false)"),
);
