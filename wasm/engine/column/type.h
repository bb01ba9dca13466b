// Spark's data types, and how each is laid out in a vector. Types are immutable.
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/buffer.h"
#include "base/numbers.h"
#include "base/str.h"

typedef struct Value Value;

// The contents of an array, a struct (one item per field) or a map (key, value, key, value...).
typedef struct {
  const Value *items;
  uint32_t count;
} Items;

// X(layout, C type, member of Value)
#define FIXED_LAYOUTS(X) \
  X(I8, int8_t, i)       \
  X(I16, int16_t, i)     \
  X(I32, int32_t, i)     \
  X(I64, int64_t, i)     \
  X(F32, float, d)       \
  X(F64, double, d)      \
  X(I128, Int128, decimal)
#define ALL_LAYOUTS(X) FIXED_LAYOUTS(X) X(STR, Str, s) X(ITEMS, Items, items)

typedef enum {
#define X(layout, ctype, member) LAYOUT_##layout,
  ALL_LAYOUTS(X)
#undef X
} Layout;

// X(id, layout, name in schemas, Spark's default size). Numeric types are in widening order.
#define TYPES(X)                                 \
  X(NULL, I8, "void", 1)                         \
  X(BOOLEAN, I8, "boolean", 1)                   \
  X(BYTE, I8, "tinyint", 1)                      \
  X(SHORT, I16, "smallint", 2)                   \
  X(INT, I32, "int", 4)                          \
  X(LONG, I64, "bigint", 8)                      \
  X(DECIMAL, I128, "decimal", 8) /* unscaled */  \
  X(FLOAT, F32, "float", 4)                      \
  X(DOUBLE, F64, "double", 8)                    \
  X(STRING, STR, "string", 20)                   \
  X(BINARY, STR, "binary", 100)                  \
  X(DATE, I32, "date", 4)           /* days */   \
  X(TIMESTAMP, I64, "timestamp", 8) /* micros */ \
  X(TIMESTAMP_NTZ, I64, "timestamp_ntz", 8)      \
  X(YEAR_MONTH, I32, "interval", 4) /* months */ \
  X(DAY_TIME, I64, "interval", 8)   /* micros */ \
  X(ARRAY, ITEMS, "array", 0)                    \
  X(MAP, ITEMS, "map", 0)                        \
  X(STRUCT, ITEMS, "struct", 0)

typedef enum {
#define X(id, layout, name, size) TYPE_##id,
  TYPES(X)
#undef X
} TypeId;

typedef enum { UNIT_YEAR, UNIT_MONTH, UNIT_DAY, UNIT_HOUR, UNIT_MINUTE, UNIT_SECOND } IntervalUnit;

typedef struct Type Type;
typedef struct {
  const char *name;
  const Type *type;
  bool nullable;
} Field;

// A schema is a struct type. An array has one field, its element; a map two, key and value.
struct Type {
  TypeId id;
  Layout layout;
  int precision, scale;
  IntervalUnit first_unit, last_unit;
  const Field *fields;
  int field_count;
};

enum { DECIMAL_MAX_PRECISION = 38, DECIMAL_LONG_PRECISION = 18 };

// For types without parameters; the intervals come with their widest range, a decimal as (10,0).
const Type *type_of(TypeId id);
const Type *type_decimal(Arena *arena, int precision, int scale);
const Type *type_interval(Arena *arena, IntervalUnit first, IntervalUnit last);
const Type *type_array(Arena *arena, const Type *element, bool contains_null);
const Type *type_map(Arena *arena, const Type *key, const Type *value, bool value_contains_null);
const Type *type_struct(Arena *arena, const Field *fields, int count);  // copies the array
// The same type with everything inside it nullable, map keys aside.
const Type *type_as_nullable(Arena *arena, const Type *type);

// Ignores nullability, and the case of field names.
bool type_equal(const Type *a, const Type *b);
static inline bool type_is_integral(const Type *t) {
  return t->id >= TYPE_BYTE && t->id <= TYPE_LONG;
}
static inline bool type_is_floating(const Type *t) {
  return t->id == TYPE_FLOAT || t->id == TYPE_DOUBLE;
}
static inline bool type_is_numeric(const Type *t) {
  return t->id >= TYPE_BYTE && t->id <= TYPE_DOUBLE;
}
static inline bool type_is_nested(const Type *t) { return t->layout == LAYOUT_ITEMS; }

// The type of item `index` of an array, map or struct.
static inline const Type *type_item(const Type *type, uint32_t index) {
  return type->fields[index % (uint32_t)type->field_count].type;
}

size_t layout_width(Layout layout);
// What Spark's size estimates assume for one value.
int type_default_size(const Type *type);

const char *type_name(Arena *arena, const Type *type);  // struct<a:int,b:array<string>>
const char *type_sql(Arena *arena, const Type *type);   // STRUCT<a: INT, b: ARRAY<STRING>>
