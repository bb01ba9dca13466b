// Any value as the text that Spark gives it.
#include "convert/value_text.h"

#include <inttypes.h>

#include "convert/datetime_text.h"
#include "convert/decimal.h"
#include "convert/number_text.h"

int64_t interval_unit_size(IntervalUnit unit) {
  static const int64_t SIZES[] = {
      12, 1, MICROS_PER_DAY, MICROS_PER_HOUR, MICROS_PER_MINUTE, MICROS_PER_SECOND};
  return SIZES[unit];
}

static void print_interval(Buffer *out, const Type *type, int64_t amount) {
  static const char *const NAMES[] = {"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"};
  static const char SEPARATORS[] = "?-? ::";
  uint64_t rest = amount < 0 ? -(uint64_t)amount : (uint64_t)amount;
  buffer_text(out, amount < 0 ? "INTERVAL '-" : "INTERVAL '");
  for (IntervalUnit unit = type->first_unit; unit <= type->last_unit; unit++) {
    uint64_t size = (uint64_t)interval_unit_size(unit);
    if (unit != type->first_unit) buffer_char(out, SEPARATORS[unit]);
    buffer_printf(out, "%0*" PRIu64, unit >= UNIT_HOUR ? 2 : 1, rest / size);
    rest %= size;
  }
  if (type->last_unit == UNIT_SECOND && rest) {
    int width = 6;
    for (; rest % 10 == 0; rest /= 10) width--;
    buffer_printf(out, ".%0*" PRIu64, width, rest);
  }
  buffer_printf(out, "' %s", NAMES[type->first_unit]);
  if (type->last_unit != type->first_unit) buffer_printf(out, " TO %s", NAMES[type->last_unit]);
}

static void print_items(Buffer *out, const Type *type, Items items, TextStyle style) {
  buffer_char(out, type->id == TYPE_ARRAY ? '[' : '{');
  for (uint32_t i = 0; i < items.count; i++) {
    if (i > 0) buffer_text(out, type->id == TYPE_MAP && i % 2 ? " -> " : ", ");
    value_print(out, type_item(type, i), items.items[i], style);
  }
  buffer_char(out, type->id == TYPE_ARRAY ? ']' : '}');
}

static void print_bytes(Buffer *out, Str bytes) {
  buffer_char(out, '[');
  for (uint32_t i = 0; i < bytes.length; i++) {
    buffer_printf(out, i ? " %02X" : "%02X", (uint8_t)bytes.bytes[i]);
  }
  buffer_char(out, ']');
}

void value_print(Buffer *out, const Type *type, Value value, TextStyle style) {
  if (value.null || type->id == TYPE_NULL) {
    buffer_text(out, style == TEXT_SHOW ? "NULL" : "null");
    return;
  }
  char text[MAX((int)NUMBER_TEXT_SIZE, (int)DATETIME_TEXT_SIZE)];
  int length = 0;
  switch (type->id) {
    case TYPE_BOOLEAN: buffer_text(out, value.i ? "true" : "false"); break;
    case TYPE_DECIMAL: decimal_print(out, (Decimal){value.decimal, type->scale}); break;
    case TYPE_FLOAT: length = float_format((float)value.d, text); break;
    case TYPE_DOUBLE: length = double_format(value.d, text); break;
    case TYPE_DATE: length = date_format((int32_t)value.i, text); break;
    case TYPE_TIMESTAMP:
    case TYPE_TIMESTAMP_NTZ: length = timestamp_format(value.i, text); break;
    case TYPE_YEAR_MONTH:
    case TYPE_DAY_TIME: print_interval(out, type, value.i); break;
    case TYPE_ARRAY:
    case TYPE_MAP:
    case TYPE_STRUCT: print_items(out, type, value.items, style); break;
    case TYPE_STRING:
    case TYPE_BINARY:
      if (type->id == TYPE_BINARY && style == TEXT_SHOW) {
        print_bytes(out, value.s);
      } else {
        buffer_append(out, value.s.bytes, value.s.length);
      }
      break;
    default: length = integer_format(value.i, text);
  }
  buffer_append(out, text, (size_t)length);
}

const char *value_text(Arena *arena, const Type *type, Value value, TextStyle style) {
  Buffer text = {0};
  value_print(&text, type, value, style);
  return buffer_finish(&text, arena);
}
