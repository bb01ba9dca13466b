// Functions that go by the case of letters. The C library maps single characters; Unicode's
// mappings to several characters are listed here.
#include <locale.h>
#include <wctype.h>

#include "functions/scalar.h"
#include "functions/text.h"

enum { CAPITAL_I_WITH_DOT = 0x130, CAPITAL_SIGMA = 0x3A3, FINAL_SIGMA = 0x3C2 };

static const struct {
  uint32_t letter;
  const char *upper, *title;
} EXPANSIONS[] = {
    {0xDF, "SS", "Ss"},
    {0x149, "\u02BCN", "\u02BCN"},
    {0x1F0, "J\u030C", "J\u030C"},
    {0x390, "\u0399\u0308\u0301", "\u0399\u0308\u0301"},
    {0x3B0, "\u03A5\u0308\u0301", "\u03A5\u0308\u0301"},
    {0x587, "\u0535\u0552", "\u0535\u0582"},
    {0xFB00, "FF", "Ff"},
    {0xFB01, "FI", "Fi"},
    {0xFB02, "FL", "Fl"},
    {0xFB03, "FFI", "Ffi"},
    {0xFB04, "FFL", "Ffl"},
    {0xFB05, "ST", "St"},
    {0xFB06, "ST", "St"},
};

// The rest: a few rare Latin letters, Greek with breathings or a subscript, Armenian ligatures.
static bool has_unlisted_expansion(uint32_t letter) {
  return (letter >= 0x1E96 && letter <= 0x1E9A) || (letter >= 0x1F50 && letter <= 0x1F56) ||
         (letter >= 0x1F80 && letter <= 0x1FFC) || (letter >= 0xFB13 && letter <= 0xFB17);
}

static void free_locale(void *locale) { freelocale(locale); }

static bool open_locale(Call *call) {
  if (call->state) return true;
  call->state = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
  if (!call->state) return error_unsupported(call->error, "letters beyond ASCII on this system");
  arena_defer(call->lasting, free_locale, call->state);
  return true;
}

static bool is_cased(const Call *call, uint32_t letter) {
  return iswupper_l(letter, call->state) || iswlower_l(letter, call->state);
}

static bool put_upper(Call *call, uint32_t letter, bool title) {
  if (has_unlisted_expansion(letter)) {
    return error_unsupported(call->error, "the upper case of U+%04X", letter);
  }
  for (int i = 0; i < COUNT_OF(EXPANSIONS); i++) {
    if (EXPANSIONS[i].letter != letter) continue;
    buffer_text(call->text, title ? EXPANSIONS[i].title : EXPANSIONS[i].upper);
    return true;
  }
  uint32_t upper = towupper_l(letter, call->state);
  // A digraph such as DŽ is followed by its title form, and Georgian has no such form.
  if (title && (upper == 0x1C4 || upper == 0x1C7 || upper == 0x1CA || upper == 0x1F1)) upper++;
  buffer_code_point(call->text, title && upper >= 0x1C90 && upper <= 0x1CBF ? letter : upper);
  return true;
}

static void put_lower(Call *call, uint32_t before, uint32_t letter, Str after) {
  uint32_t at = 0;
  if (letter == CAPITAL_I_WITH_DOT) {
    buffer_text(call->text, "i\u0307");
  } else if (letter == CAPITAL_SIGMA && is_cased(call, before) &&
             !(after.length && is_cased(call, text_next(after, &at)))) {
    buffer_code_point(call->text, FINAL_SIGMA);
  } else {
    buffer_code_point(call->text, towlower_l(letter, call->state));
  }
}

static bool recase(Call *call, const Value *args, Value *out) {
  char mode = call->expr->function->name[0];
  Str text = args[0].s;
  TRY(open_locale(call));
  for (uint32_t at = 0, before = ' '; at < text.length;) {
    uint32_t letter = text_next(text, &at);
    if (mode == 'u' || (mode == 'i' && before == ' ')) {
      TRY(put_upper(call, letter, mode == 'i'));
    } else {
      put_lower(call, before, letter, text_from(text, at));
    }
    before = letter;
  }
  return call_take_text(call, out);
}

// Flips ASCII letters sixteen at a time, into one block for the batch.
static bool change_case(Call *call, const Vector *args, int rows, Vector *out) {
  Bytes16 first = bytes_repeat(call->expr->function->name[0] == 'u' ? 'a' : 'A');
  uint64_t total = 0;
  const Str *texts = args[0].data;
  for (int row = 0; row < rows; row++) total += texts[row].length;
  Value block;
  char *to;
  if (!call_new_text(call, total + sizeof first, &to, &block))
    return call_each_row(call, recase, args, rows, out);
  for (int row = 0; row < rows; row++) {
    Bytes16 any = {0};
    for (uint32_t at = 0; at < texts[row].length; at += sizeof any) {
      Bytes16 bytes = bytes_keep(bytes_load(texts[row].bytes + at), texts[row].length - at);
      any |= bytes;
      bytes ^= (bytes >= first) & (bytes < first + 26) & ('a' ^ 'A');
      memcpy(to + at, &bytes, sizeof bytes);
    }
    ((Str *)out->data)[row] = (Str){to, texts[row].length};
    to += texts[row].length;
    if (!bytes_mask(any)) continue;
    TRY(recase(call, &(Value){.s = texts[row]}, &block));
    ((Str *)out->data)[row] = block.s;
  }
  return true;
}

// The operands after the text stand in for upper case, lower case, digits and the rest.
static bool mask(Call *call, const Value *args, Value *out) {
  if (args[0].null) return give_null(out);
  TRY(open_locale(call));
  for (uint32_t at = 0; at < args[0].s.length;) {
    uint32_t letter = text_next(args[0].s, &at);
    Value stand_in = args[iswupper_l(letter, call->state)   ? 1
                          : iswlower_l(letter, call->state) ? 2
                          : iswdigit(letter)                ? 3
                                                            : 4];
    if (stand_in.null) buffer_code_point(call->text, letter);
    if (!stand_in.null) buffer_str(call->text, stand_in.s);
  }
  return call_take_text(call, out);
}

// clang-format off
FUNCTION_TABLE(string_case_functions,
  STRICT("upper", "string -> string", .aliases = "ucase", .batch = change_case),
  STRICT("lower", "string -> string", .aliases = "lcase", .batch = change_case),
  STRICT("initcap", "string -> string", .row = recase),
  LENIENT("mask", "string, string!='X', string!='x', string!='n', string!=null -> string?",
          .row = mask),
);
