// Aggregates that keep one value: min and max, first and last, min_by and max_by, the pivot of
// several firsts, and the folds of bits and products.
#include "aggregates/definition.h"
#include "column/ordering.h"
#include "functions/signature.h"
#include "plan/expr_print.h"

enum { LEAST = -1, GREATEST = 1 };  // variants: the sign of a comparison that a new value must give
enum { FIRST, LAST };
enum { FOLD_AND, FOLD_OR, FOLD_XOR, FOLD_PRODUCT };

#define INTEGER_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

// Most rows change nothing, and a test that is true for NaN too finds them quickly.
#define MAY_PASS(value, kept) (sign == GREATEST ? !((value) <= (kept)) : !((value) >= (kept)))

ALWAYS_INLINE void keep_extreme_numbers(int sign, Vector *field, const Vector *input,
                                        const int32_t *groups, int rows) {
  uint8_t *empty = field->nulls;
  const uint8_t *nulls = input->nulls;
#define KEEP(ctype, Flag, compare)                                                               \
  {                                                                                              \
    const ctype *values = input->data;                                                           \
    ctype *kept = field->data, best = kept[0];                                                   \
    Flag any = groups || empty[0];                                                               \
    for (int i = 0, end = any ? 0 : rows; i < end; i++) any |= -(Flag)MAY_PASS(values[i], best); \
    for (int i = 0; any && i < rows; i++) {                                                      \
      int group = group_at(groups, i);                                                           \
      if (__builtin_expect(!(MAY_PASS(values[i], kept[group]) | empty[group]), 1)) continue;     \
      if ((nulls && nulls[i]) || !(empty[group] || compare(values[i], kept[group]) == sign))     \
        continue;                                                                                \
      kept[group] = values[i];                                                                   \
      empty[group] = 0;                                                                          \
    }                                                                                            \
  }                                                                                              \
  break
  switch (input->type->layout) {
    case LAYOUT_I8: KEEP(int8_t, int8_t, INTEGER_COMPARE);
    case LAYOUT_I16: KEEP(int16_t, int16_t, INTEGER_COMPARE);
    case LAYOUT_I32: KEEP(int32_t, int32_t, INTEGER_COMPARE);
    case LAYOUT_I64: KEEP(int64_t, int64_t, INTEGER_COMPARE);
    case LAYOUT_I128: KEEP(Int128, int64_t, INTEGER_COMPARE);
    case LAYOUT_F32: KEEP(float, int32_t, double_compare);
    default: KEEP(double, int64_t, double_compare);
  }
#undef KEEP
}

static bool keep_extreme_strings(Accumulator *self, const Vector *input, const int32_t *groups,
                                 int rows, Error *error) {
  const Str *texts = input->data, *kept = self->fields[0].data;
  const uint8_t *empty = self->fields[0].nulls;
  int sign = self->variant, first = 0;
  // With one group, only the batch's own extreme need be offered.
  if (!groups && !input->nulls && rows > 0) {
    Str best = texts[0];
    for (int i = 1; i < rows && !input->constant; i++) {
      if (text_compare(texts[i], best) == sign) best = texts[first = i];
    }
    rows = first + 1;
  }
  for (int i = first; i < rows; i++) {
    int group = group_at(groups, i);
    if ((empty[group] || text_compare(texts[i], kept[group]) == sign) && !vector_is_null(input, i))
      TRY(accumulator_keep(self, 0, group, (Value){.s = texts[i]}, error));
  }
  return true;
}

// Positive when the row is further out than what the group has kept, or the group has nothing.
static int compare_to_kept(const Accumulator *self, const Vector *kept, int group,
                           const Vector *input, int row) {
  Direction direction = {.descending = self->variant == LEAST, .nulls_first = true};
  return ordering_compare((Ordering){&direction, 1}, input, row, kept, group);
}

static bool keep_extremes(Accumulator *self, const Batch *batch, const int32_t *groups,
                          Error *error) {
  const Vector *input = &batch->columns[0];
  if (input->type->layout == LAYOUT_STR)
    return keep_extreme_strings(self, input, groups, batch->rows, error);
  if (type_is_nested(input->type)) {
    for (int i = 0; i < batch->rows; i++) {
      int group = group_at(groups, i);
      if (compare_to_kept(self, &self->fields[0], group, input, i) <= 0) continue;
      TRY(accumulator_keep(self, 0, group, vector_get(input, i), error));
    }
  } else if (self->variant == LEAST) {
    keep_extreme_numbers(LEAST, &self->fields[0], input, groups, batch->rows);
  } else {
    keep_extreme_numbers(GREATEST, &self->fields[0], input, groups, batch->rows);
  }
  return true;
}

// Of rows that tie, Spark keeps the later.
static bool keep_by_extreme(Accumulator *self, const Batch *batch, const int32_t *groups,
                            Error *error) {
  const Vector *keys = &batch->columns[1];
  for (int i = 0; i < batch->rows; i++) {
    int group = group_at(groups, i);
    if (vector_is_null(keys, i) || compare_to_kept(self, &self->fields[1], group, keys, i) < 0) {
      continue;
    }
    TRY(accumulator_keep(self, 0, group, vector_get(&batch->columns[0], i), error));
    TRY(accumulator_keep(self, 1, group, vector_get(keys, i), error));
  }
  return true;
}

// A batch of buffers has a second column, which says whether the first is set.
static bool keep_by_position(Accumulator *self, const Batch *batch, const int32_t *groups,
                             Error *error) {
  enum { SET = 1, SET_BY_THIS_BATCH };
  const Vector *input = &batch->columns[0];
  const int8_t *given = batch->width > 1 ? batch->columns[1].data : NULL;
  const uint8_t *skipped = self->call->aggregate.ignore_nulls ? input->nulls : NULL;
  int8_t *set = self->fields[1].data;
  // For `last`, the rows are read backwards, so that each group is written once.
  bool last = self->variant == LAST;
  int8_t settled = last ? SET_BY_THIS_BATCH : SET;
  for (int n = 0; n < batch->rows; n++) {
    int i = last ? batch->rows - 1 - n : n, group = group_at(groups, i);
    if (set[group] == settled && !groups) break;
    if (set[group] == settled || (given && !given[i]) || (skipped && skipped[i])) continue;
    TRY(accumulator_keep(self, 0, group, vector_get(input, i), error));
    set[group] = settled;
  }
  for (int i = 0; last && i < (groups ? batch->rows : 1); i++) {
    set[group_at(groups, i)] = set[group_at(groups, i)] != 0;
  }
  return true;
}

static bool fold(Accumulator *self, const Batch *batch, const int32_t *groups, Error *) {
  for (int i = 0; i < batch->rows; i++) {
    int group = group_at(groups, i);
    Value value = vector_get(&batch->columns[0], i), kept = vector_get(&self->fields[0], group);
    if (value.null) continue;
    if (!kept.null) {
      switch (self->variant) {
        case FOLD_AND: value.i &= kept.i; break;
        case FOLD_OR: value.i |= kept.i; break;
        case FOLD_XOR: value.i ^= kept.i; break;
        default: value.d *= kept.d;
      }
    }
    vector_set(&self->fields[0], group, value);
  }
  return true;
}

// pivotfirst(key, value, keys...) has one field per listed key.
enum { FIRST_PIVOT_KEY = 2 };

static const Type *pivot_schema(Arena *arena, const Expr *call) {
  int count = call->args.count - call->aggregate.filtered - FIRST_PIVOT_KEY;
  Field *fields = NEW_ARRAY(arena, Field, count);
  for (int f = 0; f < count; f++) {
    const char *name = expr_text(arena, call->args.items[FIRST_PIVOT_KEY + f], PRINT_PLAN);
    fields[f] = (Field){name, operand_type(call, 1), true};
  }
  return type_struct(arena, fields, count);
}

static bool pivot_update(Accumulator *self, const Batch *batch, const int32_t *groups,
                         Error *error) {
  const Value *keys = self->call->detail;
  for (int i = 0; i < batch->rows; i++) {
    Value key = vector_get(&batch->columns[0], i), value = vector_get(&batch->columns[1], i);
    for (int f = 0; !value.null && f < self->store->all.width; f++) {
      if (value_compare(batch->columns[0].type, key, keys[f]) != 0) continue;
      TRY(accumulator_keep(self, f, group_at(groups, i), value, error));
    }
  }
  return true;
}

static bool pivot_merge(Accumulator *self, const Batch *batch, const int32_t *groups,
                        Error *error) {
  for (int f = 0; f < batch->width; f++) {
    for (int i = 0; i < batch->rows; i++) {
      Value value = vector_get(&batch->columns[f], i);
      if (!value.null) TRY(accumulator_keep(self, f, group_at(groups, i), value, error));
    }
  }
  return true;
}

static bool pivot_finish(Accumulator *self, Arena *scratch, int group, Value *out, Error *) {
  int count = self->store->all.width;
  Value *items = RAW_ARRAY(scratch, Value, count);
  for (int f = 0; f < count; f++) items[f] = vector_get(&self->fields[f], group);
  out->items = (Items){items, (uint32_t)count};
  return true;
}

static bool refine_pivot(const Context *context, Expr *call, Error *error) {
  int count = call->args.count - FIRST_PIVOT_KEY;
  Value *keys = NEW_ARRAY(context->arena, Value, count);
  for (int f = 0; f < count; f++) {
    TRY(call_constant(context, call, FIRST_PIVOT_KEY + f, &keys[f], error));
  }
  call->detail = keys;
  call->type = type_array(context->arena, operand_type(call, 1), true);
  call->nullable = false;
  return true;
}

static bool refine_by_position(const Context *context, Expr *call, Error *error) {
  if (call->args.count == 1) return true;
  Value ignore_nulls;
  TRY(constant_operand(context, call, 1, "ignoreNulls", &ignore_nulls, error));
  call->aggregate.ignore_nulls |= ignore_nulls.i;
  call->args = exprs_range(call->args, 0, 1);
  return true;
}

static void print_by_position(Buffer *out, const Expr *call, PrintStyle style) {
  print_with_tail(out, call, call->aggregate.ignore_nulls ? "true" : "false", style);
}

#define ONE_STEP(buffer, step) (&(const Kernel){buffer, .update = step, .merge = step})
#define EXTREME(signature, name, sign) \
  signature, .kernel = ONE_STEP(name ":r", keep_extremes), .variant = sign
#define BY_EXTREME(sign)                                         \
  "any, orderable -> $1?", .variant = sign, .by_position = true, \
      .kernel = ONE_STEP("valueWithExtremumOrdering:r extremumOrdering:2", keep_by_extreme)
#define BY_POSITION(name, which)                                                                \
  "any, boolean^? -> $1?", .variant = which, .by_position = true, .refine = refine_by_position, \
      .print = print_by_position, .kernel = ONE_STEP(name ":r valueSet:f", keep_by_position)
#define FOLD(signature, name, how) signature, .kernel = ONE_STEP(name ":r", fold), .variant = how

static const Kernel PIVOT = {
    .schema = pivot_schema, .update = pivot_update, .merge = pivot_merge, .finish = pivot_finish};

FUNCTION_TABLE(pick_aggregates,  //
               AGGREGATE("min", EXTREME("orderable -> $1?", "min", LEAST)),
               AGGREGATE("max", EXTREME("orderable -> $1?", "max", GREATEST)),
               AGGREGATE("bool_and", EXTREME("boolean -> $1?", "min", LEAST), .aliases = "every"),
               AGGREGATE("bool_or", EXTREME("boolean -> $1?", "max", GREATEST),
                         .aliases = "any some"),
               AGGREGATE("min_by", BY_EXTREME(LEAST)),  //
               AGGREGATE("max_by", BY_EXTREME(GREATEST)),
               AGGREGATE("first", BY_POSITION("first", FIRST), .aliases = "first_value"),
               AGGREGATE("any_value", BY_POSITION("first", FIRST)),
               AGGREGATE("last", BY_POSITION("last", LAST), .aliases = "last_value"),
               AGGREGATE("bit_and", FOLD("integral^ -> $1?", "bit_and", FOLD_AND)),
               AGGREGATE("bit_or", FOLD("integral^ -> $1?", "bit_or", FOLD_OR)),
               AGGREGATE("bit_xor", FOLD("integral^ -> $1?", "bit_xor", FOLD_XOR)),
               AGGREGATE("product", FOLD("double -> $1?", "product", FOLD_PRODUCT)),
               AGGREGATE("pivotfirst", "any, any, any...", .inputs = 2, .plan_tail = "0, 0",
                         .refine = refine_pivot, .kernel = &PIVOT));
