// Laying out aggregation buffers, and running a function's kernel over them.
#include "aggregates/aggregates.h"
#include "aggregates/definition.h"
#include "base/memory.h"
#include "convert/decimal.h"

static const Kernel *kernel_of(const Expr *call) {
  const Definition *definition = definition_of(call);
  return definition->kernel ? definition->kernel : definition->choose_kernel(call);
}

ExprList aggregate_inputs(const Expr *aggregate) {
  int count = definition_of(aggregate)->inputs;
  if (count == 0) count = aggregate->args.count - aggregate->aggregate.filtered;
  return exprs_range(aggregate->args, 0, count);
}

const Expr *aggregate_filter(const Expr *aggregate) {
  return aggregate->aggregate.filtered ? aggregate->args.items[aggregate->args.count - 1] : NULL;
}

static Field field_for_code(Arena *arena, const Expr *call, char code, Value *initial) {
  *initial = (Value){.i = code == 't'};
  switch (code) {
    case 'd': return (Field){.type = type_of(TYPE_DOUBLE)};
    case 'l': return (Field){.type = type_of(TYPE_LONG)};
    case 'o': return (Field){.type = type_of(TYPE_BINARY)};
    case 'f':
    case 't': return (Field){.type = type_of(TYPE_BOOLEAN)};
    case 's': return (Field){.type = sum_type(arena, operand_type(call, 0)), .nullable = true};
  }
  initial->null = true;
  return (Field){.type = code == 'r' ? call->type : operand_type(call, code - '1'),
                 .nullable = true};
}

static const Type *lay_out(Arena *arena, const Expr *call, Value **initial) {
  const Kernel *kernel = kernel_of(call);
  if (kernel->schema) {
    const Type *schema = kernel->schema(arena, call);
    *initial = NEW_ARRAY(arena, Value, schema->field_count);
    for (int f = 0; f < schema->field_count; f++) (*initial)[f].null = schema->fields[f].nullable;
    return schema;
  }
  LIST(Field) fields = {0};
  LIST(Value) values = {0};
  for (const char *at = kernel->buffer, *colon; (colon = strchr(at, ':'));) {
    Value value;
    Field field = field_for_code(arena, call, colon[1], &value);
    field.name = arena_substring(arena, at, (size_t)(colon - at));
    LIST_PUSH(arena, fields, field);
    LIST_PUSH(arena, values, value);
    at = colon + 2 + (colon[2] == ' ');
  }
  *initial = values.items;
  return type_struct(arena, fields.items, fields.count);
}

const Type *aggregate_buffer_schema(Arena *arena, const Expr *aggregate) {
  Value *initial;
  return lay_out(arena, aggregate, &initial);
}

BufferKind aggregate_buffer_kind(const Expr *aggregate) {
  const char *buffer = kernel_of(aggregate)->buffer;
  if (buffer && strstr(buffer, ":o")) return BUFFER_OBJECT;
  Arena *arena = arena_new();
  const Type *schema = aggregate_buffer_schema(arena, aggregate);
  BufferKind kind = BUFFER_FIXED;
  for (int f = 0; f < schema->field_count; f++) {
    const Type *type = schema->fields[f].type;
    if (type->layout == LAYOUT_STR || type_is_nested(type)) kind = BUFFER_VARIABLE;
  }
  arena_release(arena);
  return kind;
}

bool accumulator_new(Arena *arena, const Expr *aggregate, Accumulator **out, Error *error) {
  Accumulator *self = *out = NEW(arena, Accumulator);
  self->call = aggregate;
  self->kernel = kernel_of(aggregate);
  self->variant = definition_of(aggregate)->variant;
  const Type *schema = lay_out(arena, aggregate, &self->initial);
  self->store = row_store_new(arena, schema);
  self->fields = self->store->all.columns;
  self->heap = arena_child(arena);
  for (int f = 0; f < schema->field_count; f++) {
    if (schema->fields[f].nullable) TRY(row_store_allow_nulls(self->store, f, error));
  }
  return true;
}

static void empty_groups(Accumulator *self, size_t first, size_t count) {
  for (int f = 0; f < self->store->all.width; f++) {
    Vector *field = &self->fields[f];
    size_t width = layout_width(field->type->layout);
    memset((char *)field->data + first * width, (int)self->initial[f].i, count * width);
    if (field->nulls) memset(field->nulls + first, self->initial[f].null, count);
  }
}

bool accumulator_grow(Accumulator *self, int count, Error *error) {
  int known = self->store->all.rows;
  if (count <= known) return true;
  TRY(row_store_reserve(self->store, count - known, error));
  empty_groups(self, (size_t)known, (size_t)(count - known));
  self->store->all.rows = count;
  return true;
}

void accumulator_restart(Accumulator *self) {
  self->store->all.rows = 1;
  for (int f = 0; f < self->store->all.width; f++)
    vector_set(&self->fields[f], 0, self->initial[f]);
  arena_reset(self->heap);
  self->state = NULL;
}

bool accumulator_update(Accumulator *self, const Batch *inputs, const int32_t *groups,
                        Error *error) {
  return self->kernel->update(self, inputs, groups, error);
}

bool accumulator_merge(Accumulator *self, const Batch *buffers, const int32_t *groups,
                       Error *error) {
  return self->kernel->merge(self, buffers, groups, error);
}

bool accumulator_buffers(Accumulator *self, const int32_t *groups, int count, Arena *scratch,
                         Batch *out, Error *error) {
  for (int i = 0; self->kernel->seal && i < count; i++) {
    TRY(self->kernel->seal(self, groups[i], error));
  }
  *out = batch_take(scratch, &self->store->all, groups, count);
  return true;
}

bool accumulator_value(Accumulator *self, Arena *scratch, int group, Value *out, Error *error) {
  if (!self->kernel->finish) {
    *out = vector_get(&self->fields[0], group);
    return true;
  }
  memset(out, 0, sizeof *out);
  return self->kernel->finish(self, scratch, group, out, error);
}

bool accumulator_results(Accumulator *self, const int32_t *groups, int count, Arena *scratch,
                         Vector *out, Error *error) {
  if (!self->kernel->finish) {
    *out = vector_gather(scratch, &self->fields[0], groups, count);
    return true;
  }
  *out = vector_new_nullable(scratch, self->call->type, count);
  Value value = VALUE_NULL;
  for (int i = 0; i < count; i++) {
    bool repeated = i > 0 && groups[i] == groups[i - 1];
    if (!repeated) TRY(accumulator_value(self, scratch, groups[i], &value, error));
    vector_set(out, i, value);
  }
  return true;
}

bool accumulator_keep(Accumulator *self, int field, int group, Value value, Error *error) {
  Vector *column = &self->fields[field];
  if (!value.null && column->type->layout == LAYOUT_STR && value.s.length > 0) {
    Str old = ((Str *)column->data)[group];
    char *bytes = value.s.length <= old.length ? (char *)old.bytes
                                               : arena_try_raw(self->heap, value.s.length);
    if (!bytes) return memory_fail(error);
    bytes_copy(bytes, value.s.bytes, value.s.length);
    value.s.bytes = bytes;
  } else if (type_is_nested(column->type)) {
    value = value_copy(self->heap, column->type, value);
  }
  vector_set(column, group, value);
  return true;
}

const double *doubles_of(const Vector *vector, int rows, double room[BATCH_ROWS]) {
#define WIDEN(ctype)                                                                 \
  for (int i = 0; i < rows; i++) room[i] = (double)((const ctype *)vector->data)[i]; \
  return room
  switch (vector->type->layout) {
    case LAYOUT_I8: WIDEN(int8_t);
    case LAYOUT_I16: WIDEN(int16_t);
    case LAYOUT_I32: WIDEN(int32_t);
    case LAYOUT_I64: WIDEN(int64_t);
    case LAYOUT_F32: WIDEN(float);
    case LAYOUT_F64: return vector->data;
    default: break;
  }
#undef WIDEN
  for (int i = 0; i < rows; i++) {
    room[i] = decimal_to_double((Decimal){vector_get(vector, i).decimal, vector->type->scale});
  }
  return room;
}
