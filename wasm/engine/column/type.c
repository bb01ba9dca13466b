// Building, comparing and naming types.
#include "column/type.h"

#include <ctype.h>

#include "column/value.h"

static const Type plain_types[] = {
#define X(name, kind, text, size)                                     \
  {.id = TYPE_##name,                                                 \
   .layout = LAYOUT_##kind,                                           \
   .precision = TYPE_##name == TYPE_DECIMAL ? 10 : 0,                 \
   .first_unit = TYPE_##name == TYPE_DAY_TIME ? UNIT_DAY : UNIT_YEAR, \
   .last_unit = TYPE_##name == TYPE_DAY_TIME ? UNIT_SECOND : UNIT_MONTH},
    TYPES(X)
#undef X
};

static const struct {
  const char *name;
  int default_size;
} type_facts[] = {
#define X(name, kind, text, size) {text, size},
    TYPES(X)
#undef X
};

const Type *type_of(TypeId id) { return &plain_types[id]; }

static Type *type_new(Arena *arena, TypeId id, const Field *fields, int count) {
  Type *type = arena_copy(arena, type_of(id), sizeof *type);
  type->fields = arena_copy(arena, fields, sizeof *fields * (size_t)count);
  type->field_count = count;
  return type;
}

const Type *type_decimal(Arena *arena, int precision, int scale) {
  Type *type = type_new(arena, TYPE_DECIMAL, NULL, 0);
  type->precision = precision;
  type->scale = scale;
  return type;
}

const Type *type_interval(Arena *arena, IntervalUnit first, IntervalUnit last) {
  Type *type = type_new(arena, first <= UNIT_MONTH ? TYPE_YEAR_MONTH : TYPE_DAY_TIME, NULL, 0);
  type->first_unit = first;
  type->last_unit = last;
  return type;
}

const Type *type_array(Arena *arena, const Type *element, bool contains_null) {
  return type_new(arena, TYPE_ARRAY, &(Field){"element", element, contains_null}, 1);
}

const Type *type_map(Arena *arena, const Type *key, const Type *value, bool value_contains_null) {
  Field fields[] = {{"key", key, false}, {"value", value, value_contains_null}};
  return type_new(arena, TYPE_MAP, fields, 2);
}

const Type *type_struct(Arena *arena, const Field *fields, int count) {
  return type_new(arena, TYPE_STRUCT, fields, count);
}

const Type *type_as_nullable(Arena *arena, const Type *type) {
  if (!type_is_nested(type)) return type;
  Field *fields = NEW_ARRAY(arena, Field, type->field_count);
  for (int i = 0; i < type->field_count; i++) {
    bool is_key = type->id == TYPE_MAP && i == 0;
    fields[i] =
        (Field){type->fields[i].name, type_as_nullable(arena, type->fields[i].type), !is_key};
  }
  return type_new(arena, type->id, fields, type->field_count);
}

bool type_equal(const Type *a, const Type *b) {
  if (a == b) return true;
  if (a->id != b->id || a->precision != b->precision || a->scale != b->scale ||
      a->first_unit != b->first_unit || a->last_unit != b->last_unit ||
      a->field_count != b->field_count)
    return false;
  for (int i = 0; i < a->field_count; i++) {
    const Field *x = &a->fields[i], *y = &b->fields[i];
    if (!name_equal(x->name, y->name) || !type_equal(x->type, y->type)) return false;
  }
  return true;
}

size_t layout_width(Layout layout) {
  static const size_t widths[] = {
#define X(name, ctype, member) sizeof(ctype),
      ALL_LAYOUTS(X)
#undef X
  };
  return widths[layout];
}

int type_default_size(const Type *type) {
  if (type->id == TYPE_DECIMAL && type->precision > DECIMAL_LONG_PRECISION) return 16;
  int size = type_facts[type->id].default_size;
  for (int i = 0; i < type->field_count; i++) size += type_default_size(type->fields[i].type);
  return size;
}

static void print_word(Buffer *out, const char *word, bool sql) {
  for (; *word; word++) buffer_char(out, sql ? (char)toupper(*word) : *word);
}

static void print_sql_name(Buffer *out, const char *name) {
  bool plain = *name && !isdigit((unsigned char)*name);
  for (const char *c = name; *c; c++) plain &= isalnum((unsigned char)*c) || *c == '_';
  if (!plain) buffer_char(out, '`');
  for (const char *c = name; *c; c++) buffer_repeat(out, *c, *c == '`' ? 2 : 1);
  if (!plain) buffer_char(out, '`');
}

static void print_type(Buffer *out, const Type *type, bool sql) {
  static const char *const units[] = {" year", " month", " day", " hour", " minute", " second"};
  print_word(out, type_facts[type->id].name, sql);
  if (type->id == TYPE_DECIMAL) buffer_printf(out, "(%d,%d)", type->precision, type->scale);
  if (type->id == TYPE_YEAR_MONTH || type->id == TYPE_DAY_TIME) {
    print_word(out, units[type->first_unit], sql);
    if (type->last_unit == type->first_unit) return;
    print_word(out, " to", sql);
    print_word(out, units[type->last_unit], sql);
  }
  if (!type_is_nested(type)) return;
  buffer_char(out, '<');
  for (int i = 0; i < type->field_count; i++) {
    const Field *field = &type->fields[i];
    bool named = type->id == TYPE_STRUCT;
    if (i) buffer_text(out, sql ? ", " : ",");
    if (named) (sql ? print_sql_name : buffer_text)(out, field->name);
    if (named) buffer_text(out, sql ? ": " : ":");
    print_type(out, field->type, sql);
    if (named && sql && !field->nullable) buffer_text(out, " NOT NULL");
  }
  buffer_char(out, '>');
}

static const char *type_text(Arena *arena, const Type *type, bool sql) {
  Buffer text = {0};
  print_type(&text, type, sql);
  return buffer_finish(&text, arena);
}

const char *type_name(Arena *arena, const Type *type) { return type_text(arena, type, false); }
const char *type_sql(Arena *arena, const Type *type) { return type_text(arena, type, true); }
