// to_char and to_number: numbers written to a picture such as '$9,990.00'.
#include <ctype.h>

#include "functions/cast.h"
#include "functions/coercion.h"
#include "functions/conditions.h"
#include "functions/functions.h"
#include "functions/signature.h"
#include "functions/text.h"

// [S|MI][$]digits[.digits][MI|S|PR], the digits being 0 or 9, with commas before the point.
typedef struct {
  const char *text, *whole;  // `whole` is the part before the point, with its commas
  int precision, scale;
  bool dollar, point;
  char opening, closing;  // 'S', 'M' or 'P' for a sign on that side, or 0
} Picture;

static char read_sign(const char **at, bool closing) {
  char sign = **at;
  bool pair = strncmp(*at, "MI", 2) == 0 || (closing && strncmp(*at, "PR", 2) == 0);
  if (!pair && sign != 'S') return 0;
  *at += 1 + pair;
  return sign;
}

static bool read_picture(Arena *arena, Str given, Picture *out) {
  char *text = arena_substring(arena, given.bytes, given.length);
  for (char *c = text; *c; c++) *c = (char)toupper(*c);
  const char *at = text;
  *out = (Picture){.text = text, .opening = read_sign(&at, false)};
  at += out->dollar = *at == '$';
  char *whole = arena_substring(arena, at, strspn(at, "09,G"));
  for (char *c = whole; *c; c++, at++) {
    if (*c == 'G') *c = ',';
    if (*c == ',' && (c == whole || c[-1] == ',' || !c[1])) return false;
    out->precision += *c != ',';
  }
  out->whole = whole;
  at += out->point = *at == '.' || *at == 'D';
  out->scale = (int)strspn(at, "09");
  at += out->scale;
  out->precision += out->scale;
  out->closing = read_sign(&at, true);
  return !*at && *whole && out->precision <= DECIMAL_MAX_PRECISION &&
         !(out->opening && out->closing) && out->point == (out->scale > 0);
}

static bool bind_picture(const Context *context, Expr *call, Error *error) {
  Value given;
  TRY(call_constant(context, call, 1, &given, error));
  Picture *picture = NEW(context->arena, Picture);
  call->detail = picture;
  if (given.null) given.s = str_of("");
  return read_picture(context->arena, given.s, picture) ||
         error_unsupported(error, "the number format '" STR_FORMAT "'", STR_ARGS(given.s));
}

static bool bind_to_char(const Context *context, Expr *call, Error *error) {
  const Type *type = arg_type(call, 0);
  if (type_is_datetime(type)) return call_become(context, call, "date_format", call->args, error);
  if (type->id == TYPE_BINARY) return error_unsupported(error, "%s of binary values", call->name);
  call->name = "to_char";
  return signature_apply(context, "decimal, string! -> string", call, error) &&
         bind_picture(context, call, error);
}

// A number that does not fit, on either side of the point, is all # signs.
static void print_whole(Buffer *out, const Picture *picture, Int128 whole, bool fits) {
  int left = picture->precision - picture->scale, digits = decimal_digits(whole);
  bool started = false;
  for (const char *at = picture->whole; *at; at++) {
    if (*at == ',') {
      buffer_char(out, started && fits ? ',' : ' ');
      continue;
    }
    left--;
    started |= picture->whole[0] == '0' || (left < digits && (whole || picture->point));
    buffer_char(out, !fits ? '#' : started ? (char)('0' + whole / decimal_power(left) % 10) : ' ');
  }
}

// A sign goes just before the first digit, or the dollar sign.
static void put_before_digits(Buffer *out, char sign) {
  if (out->failed) return;
  size_t place = strspn(buffer_string(out), " ");
  if (place > 0 && place <= out->length) out->data[place - 1] = sign;
}

static bool to_char(Call *call, const Value *args, Value *out) {
  const Picture *picture = call->expr->detail;
  Buffer *text = call->text;
  bool negative = args[0].decimal < 0;
  Decimal size = {negative ? -args[0].decimal : args[0].decimal, call_type(call, 0)->scale};
  Int128 scaled = 0, unit = decimal_power(picture->scale);
  bool fits = decimal_rescale(size, picture->scale, ROUND_DOWN, &scaled) &&
              decimal_fits(scaled, picture->precision) &&
              decimal_compare((Decimal){scaled, picture->scale}, size) == 0;
  if (picture->opening || (picture->closing == 'P' && negative)) buffer_char(text, ' ');
  if (picture->dollar) buffer_char(text, '$');
  print_whole(text, picture, scaled / unit, fits);
  if (picture->point) buffer_char(text, '.');
  for (int left = picture->scale - 1; left >= 0; left--)
    buffer_char(text, fits ? (char)('0' + scaled / decimal_power(left) % 10) : '#');
  if (picture->opening)
    put_before_digits(text, negative ? '-' : picture->opening == 'S' ? '+' : ' ');
  if (picture->closing == 'P') {
    if (negative) put_before_digits(text, '<');
    buffer_text(text, negative ? ">" : "  ");
  } else if (picture->closing) {
    buffer_char(text, negative ? '-' : picture->closing == 'S' ? '+' : ' ');
  }
  return call_take_text(call, out);
}

static bool bind_to_number(const Context *context, Expr *call, Error *error) {
  TRY(bind_picture(context, call, error));
  const Picture *picture = call->detail;
  call->type = type_decimal(context->arena, picture->precision, picture->scale);
  call->nullable |= expr_is_call(call, "try_to_number");
  return true;
}

static bool take(Str *rest, char wanted) {
  if (rest->length == 0 || rest->bytes[0] != wanted) return false;
  *rest = text_from(*rest, 1);
  return true;
}

static bool take_sign(Str *rest, char kind) {
  if (kind == 'S' && take(rest, '+')) return false;
  return (kind == 'S' || kind == 'M') && take(rest, '-');
}

// Groups of digits are matched from the right. One that starts with 0 in the picture must be full.
static bool groups_match(const char *picture, Str digits) {
  uint32_t end = digits.length;
  for (size_t last = strlen(picture) + 1; last > 0;) {
    size_t first = --last;
    while (first > 0 && picture[first - 1] != ',') first--;
    uint32_t start = end;
    while (start > 0 && digits.bytes[start - 1] != ',') start--;
    if (end - start > last - first || (picture[first] == '0' && end - start != last - first))
      return false;
    end = start ? start - 1 : 0;
    last = first;
    if (last == 0 && start > 0) return false;
  }
  return true;
}

static Str take_digits(Str *rest, Buffer *digits, bool commas) {
  uint32_t end = 0;
  for (; end < rest->length &&
         (isdigit((unsigned char)rest->bytes[end]) || (commas && rest->bytes[end] == ','));
       end++) {
    if (rest->bytes[end] != ',') buffer_char(digits, rest->bytes[end]);
  }
  Str taken = text_range(*rest, 0, end);
  *rest = text_from(*rest, end);
  return taken;
}

static bool read_number(const Picture *picture, Str rest, Buffer *digits, Int128 *out) {
  bool bracketed = picture->closing == 'P' && take(&rest, '<'),
       negative = bracketed || take_sign(&rest, picture->opening);
  TRY(!picture->dollar || take(&rest, '$'));
  TRY(groups_match(picture->whole, take_digits(&rest, digits, true)));
  buffer_char(digits, '.');
  if (picture->point && take(&rest, '.'))
    TRY(take_digits(&rest, digits, false).length <= (uint32_t)picture->scale);
  negative |= take_sign(&rest, picture->closing);
  TRY(!bracketed || take(&rest, '>'));

  TRY(rest.length == 0 && decimal_parse(str_of(buffer_string(digits)), picture->precision,
                                        picture->scale, out) == DECIMAL_OK);
  if (negative) *out = -*out;
  return true;
}

static bool to_number(Call *call, const Value *args, Value *out) {
  const Picture *picture = call->expr->detail;
  Value squeezed;
  for (uint32_t i = 0; i < args[0].s.length; i++) {
    if (!isspace((unsigned char)args[0].s.bytes[i])) buffer_char(call->text, args[0].s.bytes[i]);
  }
  TRY(call_take_text(call, &squeezed));
  if (read_number(picture, squeezed.s, call->text, &out->decimal)) return true;
  if (expr_is_call(call->expr, "try_to_number")) return give_null(out);
  return error_raise(
      call->error, CONDITION("IllegalArgumentException", "INVALID_FORMAT.MISMATCH_INPUT", "42601"),
      "The format is invalid: %s. The input \"STRING\" " STR_FORMAT " does not match the format.",
      picture->text, STR_ARGS(args[0].s));
}

// clang-format off
FUNCTION_TABLE(number_format_functions,
  STRICT("to_char", "any, string", .aliases = "to_varchar", .refine = bind_to_char, .row = to_char),
  STRICT("to_number", "string, string!", .refine = bind_to_number, .row = to_number),
  STRICT("try_to_number", "string, string!", .refine = bind_to_number, .row = to_number),
);
