// Numbers and bytes spelt in other bases, and text in other character sets.
#include <ctype.h>

#include "column/ordering.h"
#include "convert/number_text.h"
#include "functions/arithmetic.h"
#include "functions/conditions.h"
#include "functions/text.h"
#include "functions/words.h"

static const char DIGITS[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
static const char BASE64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// 36 for anything but a digit or a letter.
static int digit_value(char c) {
  return isalnum((unsigned char)c) ? (int)(strchr(DIGITS, toupper(c)) - DIGITS) : 36;
}

static void print_in_base(Buffer *out, uint64_t number, unsigned base) {
  if (number >= base) print_in_base(out, number / base, base);
  buffer_char(out, DIGITS[number % base]);
}

static void print_hex_byte(Buffer *out, char byte) {
  buffer_append(out, (char[]){DIGITS[(uint8_t)byte >> 4], DIGITS[byte & 15]}, 2);
}

static bool bin(Call *call, const Value *args, Value *out) {
  print_in_base(call->text, (uint64_t)args[0].i, 2);
  return call_take_text(call, out);
}

static bool hex(Call *call, const Value *args, Value *out) {
  bool number = call_type(call, 0)->id == TYPE_LONG;
  if (number) print_in_base(call->text, (uint64_t)args[0].i, 16);
  for (uint32_t i = 0; !number && i < args[0].s.length; i++)
    print_hex_byte(call->text, args[0].s.bytes[i]);
  return call_take_text(call, out);
}

static bool unhex(Call *call, const Value *args, Value *out) {
  int byte = 0;
  for (uint32_t left = args[0].s.length; left > 0; left--) {
    int digit = digit_value(args[0].s.bytes[args[0].s.length - left]);
    if (digit >= 16) return give_null(out);
    byte = (byte << 4 | digit) & 0xFF;
    if (left % 2) buffer_char(call->text, (char)byte);
  }
  return call_take_text(call, out);
}

// Works on unsigned 64-bit numbers, unless the target base is negative.
static bool conv(Call *call, const Value *args, Value *out) {
  Str text = text_trim(args[0].s);
  int64_t from = args[1].i, to = MAX(args[2].i, -args[2].i);
  if (from < 2 || from > 36 || to < 2 || to > 36 || text.length == 0) return give_null(out);
  bool negative = text.bytes[0] == '-', is_signed = args[2].i < 0;
  uint64_t number = 0;
  for (uint32_t i = negative; i < text.length && digit_value(text.bytes[i]) < from; i++) {
    UInt128 longer = (UInt128)number * (uint64_t)from + (unsigned)digit_value(text.bytes[i]);
    if (longer > UINT64_MAX && call->ansi)
      return fail_arithmetic_overflow(call, "Overflow in function conv()", NULL);
    number = (uint64_t)MIN(longer, UINT64_MAX);
  }
  bool top_bit = number >> 63;
  if (negative && !is_signed) number = top_bit ? UINT64_MAX : -number;
  if (is_signed && top_bit) number = -number;
  if (is_signed && (negative || top_bit)) buffer_char(call->text, '-');
  print_in_base(call->text, number, (unsigned)to);
  return call_take_text(call, out);
}

// As MIME has it, in lines of 76 characters.
static bool base64(Call *call, const Value *args, Value *out) {
  Str bytes = args[0].s;
  for (uint32_t at = 0; at < bytes.length; at += 3) {
    uint32_t present = MIN(bytes.length - at, 3),
             group = __builtin_bswap32((uint32_t)str_leading_bytes(text_from(bytes, at), present));
    if (at > 0 && at % 57 == 0) buffer_text(call->text, "\r\n");
    for (uint32_t i = 0; i < 4; i++)
      buffer_char(call->text, i <= present ? BASE64[group >> (26 - 6 * i) & 63] : '=');
  }
  return call_take_text(call, out);
}

static bool unbase64(Call *call, const Value *args, Value *out) {
  uint32_t group = 0, bits = 0;
  for (uint32_t i = 0; i < args[0].s.length && args[0].s.bytes[i] != '='; i++) {
    const char *digit = memchr(BASE64, args[0].s.bytes[i], 64);
    if (!digit) continue;
    group = group << 6 | (uint32_t)(digit - BASE64);
    if ((bits += 6) >= 8) buffer_char(call->text, (char)(group >> (bits -= 8)));
  }
  if (bits == 6)
    return error_raise(call->error, CONDITION("IllegalArgumentException", NULL, NULL),
                       "Last unit does not have enough valid bits");
  return call_take_text(call, out);
}

static bool url_encode(Call *call, const Value *args, Value *out) {
  for (uint32_t i = 0; i < args[0].s.length; i++) {
    char c = args[0].s.bytes[i];
    bool plain = isalnum((unsigned char)c) || (c && strchr(".-*_", c));
    buffer_char(call->text, plain ? c : c == ' ' ? '+' : '%');
    if (!plain && c != ' ') print_hex_byte(call->text, c);
  }
  return call_take_text(call, out);
}

static bool url_decode(Call *call, const Value *args, Value *out) {
  Str text = args[0].s;
  for (uint32_t i = 0; i < text.length; i++) {
    if (text.bytes[i] != '%') {
      buffer_char(call->text, text.bytes[i] == '+' ? ' ' : text.bytes[i]);
    } else if (i + 2 < text.length && digit_value(text.bytes[i + 1]) < 16 &&
               digit_value(text.bytes[i + 2]) < 16) {
      buffer_char(call->text,
                  (char)(digit_value(text.bytes[i + 1]) << 4 | digit_value(text.bytes[i + 2])));
      i += 2;
    } else if (expr_is_call(call->expr, "try_url_decode")) {
      return give_null(out);
    } else {
      return error_raise(call->error,
                         CONDITION("IllegalArgumentException", "CANNOT_DECODE_URL", "22546"),
                         "The provided URL cannot be decoded: " STR_FORMAT ".", STR_ARGS(text));
    }
  }
  return call_take_text(call, out);
}

// The highest code point of a character set.
static bool read_charset(Call *call, Str name, uint32_t *highest) {
  *highest = word_is(name, "utf-8")        ? 0x10FFFF
             : word_is(name, "iso-8859-1") ? 0xFF
             : word_is(name, "us-ascii")   ? 0x7F
                                           : 0;
  return *highest ||
         error_unsupported(call->error, "the character set '" STR_FORMAT "'", STR_ARGS(name));
}

static bool transcode(Call *call, const Value *args, Value *out) {
  bool encoding = expr_is_call(call->expr, "encode");
  Str text = args[0].s;
  uint32_t highest;
  TRY(read_charset(call, args[1].s, &highest));
  bool from_utf8 = encoding || highest > 0xFF, to_utf8 = !encoding || highest > 0xFF;
  for (uint32_t at = 0; at < text.length;) {
    uint32_t start = at, code = from_utf8 ? text_next(text, &at) : (uint8_t)text.bytes[at++];
    if (code > highest || (!encoding && code == 0xFFFD && at - start < 3)) {
      return error_raise(call->error, ERR_RUNTIME("MALFORMED_CHARACTER_CODING", "22000"),
                         "Invalid value found when performing `%s` with " STR_FORMAT,
                         call->expr->name, STR_ARGS(args[1].s));
    }
    if (to_utf8) buffer_code_point(call->text, code);
    if (!to_utf8) buffer_char(call->text, (char)code);
  }
  return call_take_text(call, out);
}

// With more operands, decode(x, a, r, ..., otherwise) is a CASE.
static bool replace_decode(const Context *context, const Expr *call, const Expr **out,
                           Error *error) {
  if (call->args.count == 2)
    return (*out = call_build(context, "decode bytes", 0, call->args, error));
  ExprList branches = {0};
  for (int i = 1; i < call->args.count; i++) {
    const Expr *arg = call->args.items[i];
    LIST_PUSH(context->arena, branches,
              i % 2 && i + 1 < call->args.count ? BUILD("<=>", call->args.items[0], arg) : arg);
  }
  return (*out = call_build(context, "case", 0, branches, error));
}

static bool is_base64(Str text) {
  uint32_t digits = 0, padding = 0;
  for (uint32_t i = 0; i < text.length; i++) {
    if (isspace((unsigned char)text.bytes[i])) continue;
    bool pads = text.bytes[i] == '=';
    TRY(pads || (padding == 0 && memchr(BASE64, text.bytes[i], 64)));
    *(pads ? &padding : &digits) += 1;
  }
  return digits % 4 != 1 && (padding == 0 || (digits % 4 > 0 && digits % 4 + padding == 4));
}

static bool to_binary(Call *call, const Value *args, Value *out) {
  Str format = call->count > 1 ? args[1].s : str_of("hex");
  out->s = args[0].s;
  if (word_is(format, "utf-8") || word_is(format, "utf8")) return true;
  if (word_is(format, "base64") && is_base64(args[0].s)) return unbase64(call, args, out);
  if (word_is(format, "hex")) {
    TRY(unhex(call, args, out));
    if (!out->null) return true;
  }
  if (expr_is_call(call->expr, "try_to_binary")) return give_null(out);
  return error_raise(call->error,
                     CONDITION("IllegalArgumentException", "CONVERSION_INVALID_INPUT", "22018"),
                     "The value '" STR_FORMAT "' ('" STR_FORMAT
                     "') cannot be converted to \"BINARY\" because it is malformed.",
                     STR_ARGS(args[0].s), STR_ARGS(format));
}

// clang-format off
FUNCTION_TABLE(encoding_functions,
  STRICT("bin", "bigint -> string", .row = bin),
  STRICT("hex", "bigint|binary|string -> string", .row = hex),
  STRICT("unhex", "string -> binary?", .row = unhex, .plan = "$0($1, false)"),
  STRICT("conv", "string, int, int -> string?", .row = conv, .plan = "$0($*, true)"),
  STRICT("base64", "binary -> string", .row = base64,
         .plan = "static_invoke(Base64.encode($1, true))"),
  STRICT("unbase64", "string -> binary", .row = unbase64, .plan = "$0($1, false)"),
  STRICT("to_binary", "string, string!? -> binary?", .row = to_binary),
  STRICT("try_to_binary", "string, string!? -> binary?", .row = to_binary),
  STRICT("url_encode", "string -> string?", .row = url_encode,
         .plan = "static_invoke(UrlCodec.encode($1))"),
  STRICT("url_decode", "string -> string?", .row = url_decode,
         .plan = "static_invoke(UrlCodec.decode($1, true))"),
  STRICT("try_url_decode", "string -> string?", .row = url_decode,
         .plan = "static_invoke(UrlCodec.decode($1, false))"),
  STRICT("encode", "string, string -> binary?", .row = transcode,
         .plan = "static_invoke(Encode.encode($*, false, false))"),
  LENIENT("decode", "any, any, any...", .replace = replace_decode),
  STRICT("decode bytes", "binary, string -> string?", .shown = "decode", .row = transcode,
         .plan = "static_invoke(StringDecode.decode($*, false, false))"),
);
