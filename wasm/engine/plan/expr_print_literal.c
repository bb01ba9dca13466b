// Literals as Spark prints them in plans, in column names and in SQL.
#include <math.h>

#include "convert/decimal.h"
#include "convert/value_text.h"
#include "plan/expr_print.h"

void expr_print_type(Buffer *out, const Type *type, PrintStyle style) {
  Arena *arena = arena_new();
  buffer_text(out, style == PRINT_PLAN ? type_name(arena, type) : type_sql(arena, type));
  arena_release(arena);
}

static void print_hex(Buffer *out, Str bytes) {
  for (uint32_t i = 0; i < bytes.length; i++) buffer_printf(out, "%02X", (uint8_t)bytes.bytes[i]);
}

static void print_quoted(Buffer *out, Str text) {
  buffer_char(out, '\'');
  for (uint32_t i = 0; i < text.length; i++) {
    if (text.bytes[i] == '\'' || text.bytes[i] == '\\') buffer_char(out, '\\');
    buffer_char(out, text.bytes[i]);
  }
  buffer_char(out, '\'');
}

// Every `step`th item from `first`. Inside a collection, plans show dates and times as numbers.
static void print_plan_items(Buffer *out, const Type *type, Items items, uint32_t first,
                             uint32_t step) {
  buffer_char(out, '[');
  for (uint32_t i = first; i < items.count; i += step) {
    const Type *item = type_item(type, i);
    if (item->id >= TYPE_DATE && item->id <= TYPE_DAY_TIME) item = type_of(TYPE_LONG);
    if (i > first) buffer_char(out, ',');
    expr_print_literal(out, item, items.items[i], PRINT_PLAN);
  }
  buffer_char(out, ']');
}

static void print_for_plan(Buffer *out, const Type *type, Value value) {
  if (type->id == TYPE_MAP) {
    buffer_text(out, "map(keys: ");
    print_plan_items(out, type, value.items, 0, 2);
    buffer_text(out, ", values: ");
    print_plan_items(out, type, value.items, 1, 2);
    buffer_char(out, ')');
  } else if (type_is_nested(type)) {
    print_plan_items(out, type, value.items, 0, 1);
  } else if (type->id == TYPE_BINARY) {
    buffer_text(out, "0x");
    print_hex(out, value.s);
  } else if (type->id == TYPE_DECIMAL) {
    decimal_print_scientific(out, (Decimal){value.decimal, type->scale});
  } else {
    value_print(out, type, value, TEXT_CAST);
  }
}

static void print_constructor(Buffer *out, const Type *type, Items items) {
  buffer_text(out, type->id == TYPE_ARRAY ? "ARRAY("
                   : type->id == TYPE_MAP ? "MAP("
                                          : "NAMED_STRUCT(");
  for (uint32_t i = 0; i < items.count; i++) {
    if (i > 0) buffer_text(out, ", ");
    if (type->id == TYPE_STRUCT) buffer_printf(out, "'%s', ", type->fields[i].name);
    expr_print_literal(out, type_item(type, i), items.items[i], PRINT_SQL);
  }
  buffer_char(out, ')');
}

static void print_for_sql(Buffer *out, const Type *type, Value value) {
  static const struct {
    const char *before, *after;
  } MARKS[TYPE_STRUCT + 1] = {
      [TYPE_BYTE] = {"", "Y"},
      [TYPE_SHORT] = {"", "S"},
      [TYPE_LONG] = {"", "L"},
      [TYPE_DECIMAL] = {"", "BD"},
      [TYPE_FLOAT] = {"CAST('", "' AS FLOAT)"},
      [TYPE_DOUBLE] = {"", "D"},
      [TYPE_DATE] = {"DATE '", "'"},
      [TYPE_TIMESTAMP] = {"TIMESTAMP '", "'"},
      [TYPE_TIMESTAMP_NTZ] = {"TIMESTAMP_NTZ '", "'"},
  };
  if (type_is_nested(type)) {
    print_constructor(out, type, value.items);
  } else if (type->id == TYPE_STRING) {
    print_quoted(out, value.s);
  } else if (type->id == TYPE_BINARY) {
    buffer_text(out, "X'");
    print_hex(out, value.s);
    buffer_char(out, '\'');
  } else if (type->id == TYPE_DOUBLE && !isfinite(value.d)) {
    buffer_text(out, "CAST('");
    print_for_plan(out, type, value);
    buffer_text(out, "' AS DOUBLE)");
  } else {
    if (MARKS[type->id].before) buffer_text(out, MARKS[type->id].before);
    print_for_plan(out, type, value);
    if (MARKS[type->id].after) buffer_text(out, MARKS[type->id].after);
  }
}

void expr_print_literal(Buffer *out, const Type *type, Value value, PrintStyle style) {
  bool typed_null = value.null && style == PRINT_SQL && type->id != TYPE_NULL;
  bool bare = type->id == TYPE_STRING || type_is_numeric(type);
  if (typed_null) {
    buffer_text(out, "CAST(NULL AS ");
    expr_print_type(out, type, style);
    buffer_char(out, ')');
  } else if (value.null) {
    buffer_text(out, style == PRINT_PLAN ? "null" : "NULL");
  } else if (style == PRINT_PLAN || (style == PRINT_NAME && bare)) {
    print_for_plan(out, type, value);
  } else {
    print_for_sql(out, type, value);
  }
}
