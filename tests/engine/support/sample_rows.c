#include "support/sample_rows.h"

#include <math.h>

#include "support/client.h"

const Type *sample_schema(Arena *arena) {
  const Type *text = type_of(TYPE_STRING), *wide = type_decimal(arena, 30, 2);
  Field pair[] = {{"a", wide, true}, {"b", type_array(arena, type_of(TYPE_FLOAT), true), true}};
  const Type *types[] = {type_of(TYPE_BOOLEAN),
                         type_of(TYPE_BYTE),
                         type_of(TYPE_SHORT),
                         type_of(TYPE_INT),
                         type_of(TYPE_LONG),
                         type_of(TYPE_FLOAT),
                         type_of(TYPE_DOUBLE),
                         text,
                         type_of(TYPE_BINARY),
                         type_decimal(arena, 12, 2),
                         wide,
                         type_array(arena, text, true),
                         type_map(arena, type_of(TYPE_SHORT), type_struct(arena, pair, 2), true)};
  Field fields[COUNT_OF(types)];
  for (int i = 0; i < COUNT_OF(types); i++) fields[i] = (Field){"c", types[i], true};
  return type_struct(arena, fields, COUNT_OF(types));
}

static Value value_from(Arena *arena, const Type *type, int64_t n) {
  switch (type->layout) {
    case LAYOUT_I8: return (Value){.i = type->id == TYPE_BOOLEAN ? n & 1 : (int8_t)n};
    case LAYOUT_I16: return (Value){.i = (int16_t)n};
    case LAYOUT_I32: return (Value){.i = (int32_t)n};
    case LAYOUT_I64: return (Value){.i = n};
    case LAYOUT_F32:
    case LAYOUT_F64: return (Value){.d = n % 17 == 3 ? NAN : (float)n};
    case LAYOUT_I128:
      return (Value){.decimal = type->precision > 18 ? (Int128)n * 1000003 : n % 1000000};
    case LAYOUT_STR:
      return (Value){
          .s = str_of(arena_printf(arena, "%.*llx", (int)(n & 15), (unsigned long long)n))};
    default: break;
  }
  uint32_t count = (uint32_t)type->field_count * (type->id == TYPE_STRUCT ? 1 : (uint32_t)(n & 3));
  Value *items = NEW_ARRAY(arena, Value, count);
  for (uint32_t i = 0; i < count; i++)
    items[i] = i % 2 && (n & 4) ? VALUE_NULL : value_from(arena, type_item(type, i), n / 3 + i);
  return (Value){.items = {items, count}};
}

static uint64_t next_number(uint64_t *seed, uint32_t shape, uint64_t previous) {
  switch (shape) {
    case 0: return draw(seed, 40) ? previous : draw(seed, 1000);  // runs
    case 1: return (uint64_t)draw(seed, 6) * 0x3FFFFFFF3FFFFFFF;  // few values, far apart
    case 2: return previous + draw(seed, 262) - 131;              // steps around the delta limit
    default: return (uint64_t)draw(seed, 1u << 30) << 34 | draw(seed, 1u << 30);
  }
}

SampleRows sample_rows(Arena *arena, uint64_t seed, int rows) {
  const Type *schema = sample_schema(arena);
  SampleRows sample = {arena,
                       {schema, 1 + (int)draw(&seed, 900), true, false},
                       rows,
                       0,
                       NEW_ARRAY(arena, Vector, schema->field_count)};
  for (int c = 0; c < schema->field_count; c++) {
    const Type *type = schema->fields[c].type;
    uint32_t shape = draw(&seed, 4), nulls_in_four = draw(&seed, 2) * draw(&seed, 5);
    sample.columns[c] = (nulls_in_four ? vector_new_nullable : vector_new)(arena, type, rows);
    uint64_t n = 0;
    for (int row = 0; row < rows; row++) {
      n = next_number(&seed, shape, n);
      vector_set(&sample.columns[c], row,
                 draw(&seed, 4) < nulls_in_four ? VALUE_NULL : value_from(arena, type, (int64_t)n));
    }
  }
  return sample;
}

static bool rewind_rows(void *state, Arena *arena, Error *error) {
  (void)arena, (void)error;
  ((SampleRows *)state)->given = 0;
  return true;
}

static bool next_rows(void *state, int want, Batch *out, Error *error) {
  (void)error;
  SampleRows *sample = state;
  Batch all = {sample->rows, sample->format.schema->field_count, sample->columns};
  *out = batch_slice(sample->arena, &all, sample->given, MIN(want, sample->rows - sample->given));
  sample->given += out->rows;
  return true;
}

RowSource sample_source(SampleRows *rows) { return (RowSource){rows, rewind_rows, next_rows}; }
