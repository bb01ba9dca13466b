// A tight loop per type reads the common spellings; any other field takes the one slow path.
#include "csv/fields.h"

#include <math.h>

#include "base/memory.h"
#include "convert/common_forms.h"
#include "convert/decimal.h"
#include "convert/number_text.h"
#include "csv/short_numbers.h"

typedef struct {
  const Records *records;
  Arena *arena;
  const Str *fields;
  int count;
  ConvertedColumn *out;
  Error *error;
} Conversion;

Str *fields_gather(Records *records, Arena *arena, int column, Selection selection, bool decode) {
  Str *fields = RAW_ARRAY(arena, Str, selection.count), null = records->options->null_text;
  if (!records_column(records, arena, column, selection, fields)) return NULL;
  if ((decode || null.length) && !records_decode(records, arena, fields, selection.count))
    return NULL;
  for (int i = 0; null.length && i < selection.count; i++) {
    if (str_equal(fields[i], null)) fields[i] = (Str){records->text, 0};
  }
  return fields;
}

static bool parse_special(const CsvOptions *options, Str text, double *out) {
  *out = str_equal(text, options->nan_text)                 ? NAN
         : str_equal(text, options->negative_infinity_text) ? -INFINITY
         : str_equal(text, options->infinity_text)          ? INFINITY
                                                            : 0;
  return *out != 0;
}

bool field_parse_double(const CsvOptions *options, Str text, double *out) {
  return parse_special(options, text, out) || double_parse(text, out);
}

static bool parse_float(const CsvOptions *options, Str text, double *out) {
  float number;
  if (parse_special(options, text, out)) return true;
  TRY(float_parse(text, &number));
  *out = number;
  return true;
}

// Commas are dropped wherever they are.
static bool parse_decimal(Arena *arena, const Type *type, Str text, Int128 *out) {
  if (memchr(text.bytes, ',', text.length)) {
    char *digits = arena_substring(arena, text.bytes, text.length), *end = digits;
    for (uint32_t i = 0; i < text.length; i++) {
      if (digits[i] != ',') *end++ = digits[i];
    }
    text = (Str){digits, (uint32_t)(end - digits)};
  }
  return decimal_parse(text, type->precision, type->scale, out) == DECIMAL_OK;
}

DatetimeStatus field_parse_timestamp(const Pattern *pattern, Str text, int64_t *out) {
  if (!pattern) return timestamp_parse(text, out);
  PatternMatch match;
  DatetimeStatus status = pattern_parse(pattern, text, &match);
  return status != DATETIME_OK || pattern_match_micros(&match, true, out) ? status
                                                                          : DATETIME_INVALID;
}

static DatetimeStatus parse_date(const CsvOptions *options, Str text, int64_t *out) {
  PatternMatch match;
  DatetimeStatus status = DATETIME_INVALID;
  if (options->date_pattern) status = pattern_parse(options->date_pattern, text, &match);
  if (status == DATETIME_INVALID && options->date_fallback && date_parse(text, &match.days)) {
    status = DATETIME_OK;
  }
  if (status == DATETIME_OK) *out = match.days;
  return status;
}

static DatetimeStatus parse_timestamp(const CsvOptions *options, Str text, int64_t *out) {
  DatetimeStatus status = field_parse_timestamp(options->timestamp_pattern, text, out);
  return status == DATETIME_INVALID && options->timestamp_fallback ? timestamp_parse(text, out)
                                                                   : status;
}

// Text that states a zone is not a local time.
static DatetimeStatus parse_local_timestamp(const Pattern *pattern, Str text, int64_t *out) {
  PatternMatch match;
  if (!pattern) return timestamp_has_zone(text) ? DATETIME_INVALID : timestamp_ntz_parse(text, out);
  bool valid = pattern_parse(pattern, text, &match) == DATETIME_OK && !match.has_zone &&
               pattern_match_micros(&match, false, out);
  return valid ? DATETIME_OK : DATETIME_INVALID;
}

static int64_t highest_of(const Type *type) {
  return INT64_MAX >> (64 - 8 * layout_width(type->layout));
}

static DatetimeStatus parse_value(const Conversion *conversion, Str text, Value *out) {
  const CsvOptions *options = conversion->records->options;
  const Type *type = conversion->out->vector.type;
  bool valid, flag;
  switch (type->id) {
    case TYPE_DATE: return parse_date(options, text, &out->i);
    case TYPE_TIMESTAMP: return parse_timestamp(options, text, &out->i);
    case TYPE_TIMESTAMP_NTZ:
      return parse_local_timestamp(options->timestamp_ntz_pattern, text, &out->i);
    case TYPE_DOUBLE: valid = field_parse_double(options, text, &out->d); break;
    case TYPE_FLOAT: valid = parse_float(options, text, &out->d); break;
    case TYPE_DECIMAL: valid = parse_decimal(conversion->arena, type, text, &out->decimal); break;
    case TYPE_BOOLEAN:
      valid = boolean_parse(text, &flag);
      out->i = flag;
      break;
    default: valid = integer_parse(text, -highest_of(type) - 1, highest_of(type), &out->i);
  }
  return valid ? DATETIME_OK : DATETIME_INVALID;
}

static bool is_null(const Records *records, Str field) {
  return field.length == 0 && field.bytes != records->empty_string;
}

static void set_flag(const Conversion *conversion, uint8_t **flags, int row) {
  if (!*flags) *flags = NEW_ARRAY(conversion->arena, uint8_t, conversion->count);
  (*flags)[row] = 1;
}

__attribute__((noinline)) static bool convert_slowly(const Conversion *conversion, int row) {
  ConvertedColumn *out = conversion->out;
  Str text = conversion->fields[row];
  if (!is_null(conversion->records, text)) {
    Value value = {0};
    DatetimeStatus status = parse_value(conversion, text, &value);
    if (status == DATETIME_NAMED_ZONE) return datetime_refuse_zone(text, conversion->error);
    if (status == DATETIME_OK) {
      vector_set(&out->vector, row, value);
      return true;
    }
    set_flag(conversion, &out->failed, row);
  }
  set_flag(conversion, &out->vector.nulls, row);
  return true;
}

// The first row from `row` on that is still to be converted, or a number past the last.
ALWAYS_INLINE int next_pending(const uint8_t *pending, int row, int count) {
  if (!pending) return row;
  for (uint64_t word; row < count; row += 8) {
    if ((word = word_load((const char *)pending + row))) return row + __builtin_ctzll(word) / 8;
  }
  return row;
}

// Converts the rows that have a byte set in `pending`, or all if that is NULL. `read` is an
// expression that tries to set `value`, of type Read, from `text`.
#define CONVERTER(name, Stored, Read, read)                                       \
  ALWAYS_INLINE bool name(const Conversion *conversion, const uint8_t *pending) { \
    const Str *fields = conversion->fields;                                       \
    Stored *restrict into = conversion->out->vector.data;                         \
    for (int row = 0, count = conversion->count;                                  \
         (row = next_pending(pending, row, count)) < count; row++) {              \
      Str text = fields[row];                                                     \
      Read value;                                                                 \
      if (__builtin_expect(read, 1)) {                                            \
        into[row] = (Stored)value;                                                \
      } else {                                                                    \
        into[row] = 0;                                                            \
        TRY(convert_slowly(conversion, row));                                     \
      }                                                                           \
    }                                                                             \
    return true;                                                                  \
  }

ALWAYS_INLINE bool common_decimal(Str text, const Type *type, int64_t *out) {
  static const int32_t POWERS[] = {1,      10,      100,      1000,      10000,
                                   100000, 1000000, 10000000, 100000000, 1000000000};
  bool negative;
  uint32_t digits, scale;
  TRY(common_fraction(text, &negative, &digits, &scale));
  uint32_t missing = (uint32_t)type->scale - scale;
  if (missing > 9) return false;
  int whole_digits = type->precision - (int)missing;
  *out = (negative ? -(int64_t)digits : digits) * POWERS[missing];
  return whole_digits > 8 || digits < (uint32_t)POWERS[whole_digits];
}

CONVERTER(convert_bytes, int8_t, int64_t, common_integer(text, &value) && value == (int8_t)value)
CONVERTER(convert_shorts, int16_t, int64_t, common_integer(text, &value) && value == (int16_t)value)
CONVERTER(convert_ints, int32_t, int64_t, common_integer(text, &value) && value == (int32_t)value)
CONVERTER(convert_longs, int64_t, int64_t, common_integer(text, &value))
// A float has under half a double's digits, so rounding the quotient twice changes nothing.
CONVERTER(convert_floats, float, double, text.length < 8 && common_double(text, &value))
CONVERTER(convert_doubles, double, double,
          common_double(text, &value) || common_long_double(text, &value) ||
              (double_parse(text, &value) && isfinite(value)))
CONVERTER(convert_decimals, Int128, int64_t,
          common_decimal(text, conversion->out->vector.type, &value))
CONVERTER(convert_booleans, int8_t, bool, boolean_parse(text, &value))
CONVERTER(convert_dates, int32_t, int32_t, common_date(text, &value))
CONVERTER(convert_timestamps, int64_t, int64_t, common_timestamp(text, &value))

static bool convert_all_slowly(const Conversion *conversion) {
  Vector *vector = &conversion->out->vector;
  memset(vector->data, 0, layout_width(vector->type->layout) * (size_t)conversion->count);
  for (int row = 0; row < conversion->count; row++) TRY(convert_slowly(conversion, row));
  return true;
}

// Marks the null fields, without a branch on each.
static void find_nulls(const Conversion *conversion) {
  const Str *fields = conversion->fields;
  const char *empty_string = conversion->records->empty_string;
  int count = conversion->count;
  uint32_t underflow = 0;
  for (int row = 0; row < count; row++) underflow |= fields[row].length - 1;
  if (underflow != UINT32_MAX) return;
  uint8_t *restrict nulls = RAW_ARRAY(conversion->arena, uint8_t, count), any = 0;
  for (int row = 0; row < count; row++) {
    any |= nulls[row] = (fields[row].length == 0) & (fields[row].bytes != empty_string);
  }
  if (any) conversion->out->vector.nulls = nulls;
}

// Settles the null fields among those still to be converted, and returns what is left.
static const uint8_t *take_nulls(const Conversion *conversion, uint8_t *pending) {
  int count = conversion->count, first = next_pending(pending, 0, count);
  if (first < count) find_nulls(conversion);
  const uint8_t *nulls = conversion->out->vector.nulls;
  for (int row = first; nulls && row < count; row++) pending[row] &= (uint8_t)(nulls[row] - 1);
  return pending;
}

static bool is_plain_number(Str text) {
  double number;
  return double_parse(text, &number) && isfinite(number);
}

bool fields_convert(Records *records, Arena *arena, int column, Selection selection,
                    const Type *type, ConvertedColumn *out, Error *error) {
  const CsvOptions *options = records->options;
  Str *fields = fields_gather(records, arena, column, selection, type->layout == LAYOUT_STR);
  if (!fields) return memory_fail(error);
  Conversion conversion = {records, arena, fields, selection.count, out, error};
  if (type->layout == LAYOUT_STR) {
    *out = (ConvertedColumn){.vector = {.type = type, .data = fields}};
    find_nulls(&conversion);
    return true;
  }
  int count = selection.count;
  *out = (ConvertedColumn){.vector = vector_new(arena, type, count + SHORT_NUMBER_GROUP)};
  void *data = out->vector.data;
  if (type_is_floating(type) &&
      (is_plain_number(options->nan_text) || is_plain_number(options->infinity_text) ||
       is_plain_number(options->negative_infinity_text))) {
    return convert_all_slowly(&conversion);
  }
  switch (type->id) {
    case TYPE_BOOLEAN: return convert_booleans(&conversion, NULL);
    case TYPE_BYTE: return convert_bytes(&conversion, NULL);
    case TYPE_SHORT: return convert_shorts(&conversion, NULL);
    case TYPE_INT:
      return convert_ints(
          &conversion, take_nulls(&conversion, short_numbers_to_ints(arena, fields, count, data)));
    case TYPE_LONG:
      return convert_longs(
          &conversion, take_nulls(&conversion, short_numbers_to_longs(arena, fields, count, data)));
    case TYPE_DECIMAL: return convert_decimals(&conversion, NULL);
    case TYPE_FLOAT: return convert_floats(&conversion, NULL);
    case TYPE_DOUBLE:
      if (count && fields[0].length > 10) return convert_doubles(&conversion, NULL);
      return convert_doubles(&conversion, take_nulls(&conversion, short_numbers_to_doubles(
                                                                      arena, fields, count, data)));
    case TYPE_DATE:
      return options->date_pattern ? convert_all_slowly(&conversion)
                                   : convert_dates(&conversion, NULL);
    case TYPE_TIMESTAMP:
      return options->timestamp_pattern ? convert_all_slowly(&conversion)
                                        : convert_timestamps(&conversion, NULL);
    default: return convert_all_slowly(&conversion);
  }
}
