// Functions that put a new string together.
#include <ctype.h>

#include "base/bytes.h"
#include "functions/coercion.h"
#include "functions/collection.h"
#include "functions/functions.h"
#include "functions/signature.h"
#include "functions/text.h"

// Operands are joined as arrays or as bytes only if all of them are such.
static bool bind_concat(const Context *context, Expr *call, Error *error) {
  bool nested = false, binary = call->args.count > 0;
  LIST_EACH(arg, call->args) {
    nested |= type_is_nested(arg->type);
    binary &= arg->type->id == TYPE_BINARY;
  }
  call->name = call->function->name;
  if (nested) {
    TRY(call_widen_args(context, call, 0, 1, &call->type, error));
    return call->type->id == TYPE_ARRAY ||
           fail_argument_type(context, call, 0, "(\"STRING\" or \"BINARY\" or \"ARRAY\")", error);
  }
  call->type = type_of(binary ? TYPE_BINARY : TYPE_STRING);
  for (int i = 0; i < call->args.count; i++) call_cast_arg(context, call, i, call->type);
  return true;
}

static char *put(char *at, Str text) {
  bytes_copy(at, text.bytes, text.length);
  return at + text.length;
}

static bool concat(Call *call, const Value *args, Value *out) {
  if (call->expr->type->id == TYPE_ARRAY)
    return concat_items(call, args, (uint32_t)call->count, out);
  uint64_t length = 0;
  for (int i = 0; i < call->count; i++) length += args[i].s.length;
  char *at;
  TRY(call_new_text(call, length, &at, out));
  for (int i = 0; i < call->count; i++) at = put(at, args[i].s);
  return true;
}

// Joins the strings of all the rows in one block.
static bool concat_batch(Call *call, const Vector *args, int rows, Vector *out) {
  bool of_arrays = out->type->id == TYPE_ARRAY;
  uint64_t total = COPY_OVERRUN;
  for (int i = 0; !of_arrays && i < call->count; i++) {
    for (int row = 0; row < rows; row++) total += ((const Str *)args[i].data)[row].length;
  }
  Value block;
  char *at;
  if (of_arrays || !call_new_text(call, total, &at, &block))
    return call_each_row(call, concat, args, rows, out);
  for (int row = 0, count = call->count; row < rows; row++) {
    const char *start = at;
    for (int i = 0; i < count; i++) {
      Str part = ((const Str *)args[i].data)[row];
      bytes_copy_over(at, part.bytes, part.length);
      at += part.length;
    }
    ((Str *)out->data)[row] = (Str){start, vector_is_null(out, row) ? 0 : (uint32_t)(at - start)};
  }
  return true;
}

static void cast_elements_to_strings(const Context *context, Expr *call, int index) {
  const Type *type = arg_type(call, index), *string = type_of(TYPE_STRING);
  if (type->id == TYPE_ARRAY)
    call_cast_arg(context, call, index, type_array(context->arena, string, true));
}

static bool bind_joined(const Context *context, Expr *call, Error *) {
  for (int i = 0; i < call->args.count; i++) cast_elements_to_strings(context, call, i);
  if (call->function->name[0] == 'c') call->nullable = call->args.items[0]->nullable;
  return true;
}

// Appends the values that are not null, or `stand_in` for them if that is not null either.
static void join(Buffer *text, Items values, Str separator, Value stand_in, bool *started) {
  for (uint32_t i = 0; i < values.count; i++) {
    Value value = values.items[i].null ? stand_in : values.items[i];
    if (value.null) continue;
    if (*started) buffer_str(text, separator);
    buffer_str(text, value.s);
    *started = true;
  }
}

static bool concat_ws(Call *call, const Value *args, Value *out) {
  if (args[0].null) return give_null(out);
  bool started = false;
  for (int i = 1; i < call->count; i++) {
    bool array = call_type(call, i)->id == TYPE_ARRAY && !args[i].null;
    join(call->text, array ? args[i].items : (Items){&args[i], 1}, args[0].s, VALUE_NULL, &started);
  }
  return call_take_text(call, out);
}

static bool array_join(Call *call, const Value *args, Value *out) {
  bool started = false;
  join(call->text, args[0].items, args[1].s, call->count > 2 ? args[2] : VALUE_NULL, &started);
  return call_take_text(call, out);
}

static char *put_repeated(char *at, Str text, uint64_t times) {
  while (text.length && times--) at = put(at, text);
  return at;
}

static bool repeat(Call *call, const Value *args, Value *out) {
  uint64_t times = (uint64_t)MAX(args[1].i, 0);
  char *at;
  TRY(call_new_text(call, times * args[0].s.length, &at, out));
  put_repeated(at, args[0].s, times);
  return true;
}

static bool space(Call *call, const Value *args, Value *out) {
  return repeat(call, (Value[]){{.s = str_of(" ")}, args[0]}, out);
}

static bool pad(Call *call, const Value *args, Value *out) {
  Str text = args[0].s, filler = args[2].s;
  int64_t missing = args[1].i - text_length(text), unit = text_length(filler);
  if (missing <= 0 || unit == 0) {
    out->s = text_range(text, 0, text_offset(text, args[1].i));
    return true;
  }
  uint64_t times = (uint64_t)(missing / unit);
  Str rest = text_range(filler, 0, text_offset(filler, missing % unit));
  bool left = call->expr->function->name[0] == 'l';
  char *at;
  TRY(call_new_text(call, text.length + times * filler.length + rest.length, &at, out));
  at = put(put_repeated(left ? at : put(at, text), filler, times), rest);
  if (left) put(at, text);
  return true;
}

static bool bind_pad(const Context *context, Expr *call, Error *error) {
  if (arg_type(call, 0)->id == TYPE_BINARY)
    return error_unsupported(error, "%s of binary values", call->name);
  return signature_apply(context, "string, int, string=' ' -> string", call, error);
}

static bool reverse(Call *call, const Value *args, Value *out) {
  if (call->expr->type->id == TYPE_ARRAY) return reverse_items(call, args[0].items, out);
  Str text = args[0].s;
  char *bytes;
  TRY(call_new_text(call, text.length, &bytes, out));
  for (uint32_t at = 0; at < text.length;) {
    Str character = text_next_bytes(text, &at);
    put(bytes + text.length - at, character);
  }
  return true;
}

static bool replace(Call *call, const Value *args, Value *out) {
  Str text = args[0].s, old = args[1].s;
  uint32_t start = 0;
  for (int64_t at; old.length && (at = text_find(text, old, start)) >= 0;
       start = (uint32_t)at + old.length) {
    buffer_str(call->text, text_range(text, start, (uint32_t)at));
    buffer_str(call->text, args[2].s);
  }
  buffer_str(call->text, text_from(text, start));
  return call_take_text(call, out);
}

static bool translate(Call *call, const Value *args, Value *out) {
  Str text = args[0].s, from = args[1].s, to = args[2].s;
  for (uint32_t at = 0; at < text.length;) {
    Str character = text_next_bytes(text, &at);
    int64_t found = text_find(from, character, 0);
    if (found >= 0) {
      uint32_t place = text_offset(to, text_length(text_range(from, 0, (uint32_t)found)));
      if (place == to.length) continue;
      character = text_next_bytes(to, &place);
    }
    buffer_str(call->text, character);
  }
  return call_take_text(call, out);
}

static bool character(Call *call, const Value *args, Value *out) {
  if (args[0].i >= 0) buffer_code_point(call->text, args[0].i & 0xFF);
  return call_take_text(call, out);
}

static bool elt(Call *call, const Value *args, Value *out) {
  if (args[0].null) return give_null(out);
  if (args[0].i < 1 || args[0].i >= call->count) {
    return call->ansi ? fail_array_index(call, args[0].i, (uint32_t)call->count - 1)
                      : give_null(out);
  }
  *out = args[args[0].i];
  return true;
}

static bool quote(Call *call, const Value *args, Value *out) {
  buffer_char(call->text, '\'');
  for (uint32_t i = 0; i < args[0].s.length; i++) {
    if (args[0].s.bytes[i] == '\'') buffer_char(call->text, '\\');
    buffer_char(call->text, args[0].s.bytes[i]);
  }
  buffer_char(call->text, '\'');
  return call_take_text(call, out);
}

// Vowels (0) part two letters of one code, while H and W (7) do not.
static char sound_code(char letter) {
  return isalpha((unsigned char)letter) ? "01230127022455012623017202"[toupper(letter) - 'A'] : '0';
}

static bool soundex(Call *call, const Value *args, Value *out) {
  Str text = out->s = args[0].s;
  if (text.length == 0 || !isalpha((unsigned char)text.bytes[0])) return true;
  char sounds[4] = {(char)toupper(text.bytes[0]), '0', '0', '0'}, last = sound_code(text.bytes[0]);
  for (uint32_t i = 1, count = 1; i < text.length && count < 4; i++) {
    char code = sound_code(text.bytes[i]);
    if (code == '7') continue;
    if (code != '0' && code != last) sounds[count++] = code;
    last = code;
  }
  return call_copy_text(call, (Str){sounds, 4}, out);
}

// clang-format off
FUNCTION_TABLE(string_build_functions,
  LENIENT("concat", "any...", .aliases = "||", .refine = bind_concat, .batch = concat_batch,
          .skips_nulls = true),
  LENIENT("concat_ws", "string, array|string... -> string", .refine = bind_joined,
          .row = concat_ws),
  LENIENT("array_join", "array, string, string? -> string", .refine = bind_joined,
          .row = array_join,
          .skips_nulls = true, .optional_in_plans = 3),
  STRICT("repeat", "string, int -> string", .row = repeat),
  STRICT("space", "int -> string", .row = space),
  STRICT("lpad", "any, any, any?", .refine = bind_pad, .row = pad),
  STRICT("rpad", "any, any, any?", .refine = bind_pad, .row = pad),
  STRICT("reverse", "string|array -> $1", .row = reverse),
  STRICT("replace", "string, string, string='' -> string", .row = replace),
  STRICT("translate", "string, string, string -> string", .row = translate),
  STRICT("chr", "bigint -> string", .aliases = "char", .row = character),
  LENIENT("elt", "int, string, string... -> string?", .row = elt, .plan = "$0($*, true)"),
  STRICT("quote", "string -> string?", .row = quote),
  STRICT("soundex", "string -> string", .row = soundex),
);
