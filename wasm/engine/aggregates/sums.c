// count, sum and avg. Doubles are added one by one in row order, which is how Spark rounds them.
#include <stdckdint.h>

#include "aggregates/conditions.h"
#include "aggregates/definition.h"
#include "convert/decimal.h"
#include "functions/arithmetic.h"
#include "functions/functions.h"
#include "functions/signature.h"

enum { SUM_EXTRA_DIGITS = 10, AVERAGE_EXTRA_DIGITS = 4 };
enum { PACKED_BITS = 12, PACKED_GROUPS = 64 / PACKED_BITS };
static_assert(BATCH_ROWS < 1 << PACKED_BITS, "a packed counter holds a batch");
enum { AVERAGES = 1, TRIES = 2 };  // the variant

// Counts in a field the rows whose flag in `skipped` is not set.
static void count_rows(Accumulator *self, int field, const uint8_t *skipped, const int32_t *groups,
                       int rows) {
  int64_t *restrict counts = self->fields[field].data;
  int group_count = self->store->all.rows;
  if (!groups) {
    int count = rows;
    for (int i = 0; skipped && i < rows; i++) count -= skipped[i];
    counts[0] += count;
  } else if (skipped) {
    for (int i = 0; i < rows; i++) counts[groups[i]] += !skipped[i];
  } else if (group_count > PACKED_GROUPS) {
    for (int i = 0; i < rows; i++) counts[groups[i]]++;
  } else {
    // A few counters fit in one register, where they need not wait for each other's stores.
    uint64_t packed = 0;
    for (int i = 0; i < rows; i++) packed += (uint64_t)1 << PACKED_BITS * groups[i];
    for (int g = 0; g < group_count; g++) {
      counts[g] += (int64_t)(packed >> PACKED_BITS * g & ((1 << PACKED_BITS) - 1));
    }
  }
}

static void add_counts(Vector *field, const Vector *partial, const int32_t *groups, int rows) {
  int64_t *counts = field->data;
  const int64_t *more = partial->data;
  for (int i = 0; i < rows; i++) counts[group_at(groups, i)] += more[i];
}

static bool count_update(Accumulator *self, const Batch *batch, const int32_t *groups, Error *) {
  uint8_t either[BATCH_ROWS];
  const uint8_t *skipped = NULL;
  for (int c = 0; c < batch->width; c++) {
    const uint8_t *nulls = batch->columns[c].nulls;
    for (int i = 0; nulls && skipped && i < batch->rows; i++) either[i] = skipped[i] | nulls[i];
    if (nulls) skipped = skipped ? either : nulls;
  }
  count_rows(self, 0, skipped, groups, batch->rows);
  return true;
}

static bool count_if_update(Accumulator *self, const Batch *batch, const int32_t *groups, Error *) {
  uint8_t skipped[BATCH_ROWS];
  const Vector *flags = &batch->columns[0];
  for (int i = 0; i < batch->rows; i++) {
    skipped[i] = vector_is_null(flags, i) || !((const int8_t *)flags->data)[i];
  }
  count_rows(self, 0, skipped, groups, batch->rows);
  return true;
}

static bool count_merge(Accumulator *self, const Batch *batch, const int32_t *groups, Error *) {
  add_counts(&self->fields[0], &batch->columns[0], groups, batch->rows);
  return true;
}

// Clears the `empty` flag of each group that has a value among these rows.
static void mark_present(Accumulator *self, uint8_t *restrict empty, const uint8_t *nulls,
                         const int32_t *groups, int rows) {
  int group_count = self->store->all.rows;
  if (groups && group_count < rows / 8 && !memchr(empty, 1, (size_t)group_count)) return;
  if (!groups) {
    if (!nulls || memchr(nulls, 0, (size_t)rows)) empty[0] = 0;
  } else if (nulls) {
    for (int i = 0; i < rows; i++) empty[groups[i]] &= nulls[i];
  } else {
    for (int i = 0; i < rows; i++) empty[groups[i]] = 0;
  }
}

static void add_doubles(Vector *field, const Vector *input, const int32_t *groups, int rows) {
  double room[BATCH_ROWS], *restrict sums = field->data;
  const double *values = doubles_of(input, rows, room);
  if (input->nulls) {
    for (int i = 0; i < rows; i++) room[i] = input->nulls[i] ? 0 : values[i];
    values = room;
  }
  if (groups) {
    for (int i = 0; i < rows; i++) sums[groups[i]] += values[i];
    return;
  }
  double sum = sums[0];
  for (int i = 0; i < rows; i++) sum += values[i];
  sums[0] = sum;
}

static bool sum_doubles(Accumulator *self, const Batch *batch, const int32_t *groups, Error *) {
  add_doubles(&self->fields[0], &batch->columns[0], groups, batch->rows);
  mark_present(self, self->fields[0].nulls, batch->columns[0].nulls, groups, batch->rows);
  return true;
}

// Adds with wrapping, and returns whether any step overflowed.
ALWAYS_INLINE bool add_integers(Layout layout, int64_t *restrict sums, const Vector *input,
                                const int32_t *groups, int rows) {
  const void *data = input->data;
  const uint8_t *nulls = input->nulls;
  int64_t signs = 0, running = sums[0];
  // A batch of ints cannot carry a modest sum over the edge, so no step need be checked.
  if (layout == LAYOUT_I32 && !groups && !nulls && running > INT64_MIN / 2 &&
      running < INT64_MAX / 2) {
    for (int i = 0; i < rows; i++) running += ((const int32_t *)data)[i];
    sums[0] = running;
    return false;
  }
  for (int i = 0; i < rows; i++) {
    int64_t value = layout == LAYOUT_I64   ? ((const int64_t *)data)[i]
                    : layout == LAYOUT_I32 ? ((const int32_t *)data)[i]
                    : layout == LAYOUT_I16 ? ((const int16_t *)data)[i]
                                           : ((const int8_t *)data)[i];
    if (nulls) value = nulls[i] ? 0 : value;
    int64_t before = groups ? sums[groups[i]] : running;
    running = (int64_t)((uint64_t)before + (uint64_t)value);
    signs |= (before ^ running) & (value ^ running);
    if (groups) sums[groups[i]] = running;
  }
  if (!groups) sums[0] = running;
  return signs < 0;
}

static bool fail_overflow(Accumulator *self, Error *error) {
  return fail_arithmetic_overflow(&(Call){.arena = self->heap, .error = error}, "long overflow",
                                  "try_add");
}

static bool sum_integers(Accumulator *self, const Batch *batch, const int32_t *groups,
                         Error *error) {
  const Vector *input = &batch->columns[0];
  int64_t *sums = self->fields[0].data;
  Layout layout = input->type->layout;
  int rows = batch->rows;
  bool overflowed = layout == LAYOUT_I64   ? add_integers(LAYOUT_I64, sums, input, groups, rows)
                    : layout == LAYOUT_I32 ? add_integers(LAYOUT_I32, sums, input, groups, rows)
                                           : add_integers(layout, sums, input, groups, rows);
  mark_present(self, self->fields[0].nulls, input->nulls, groups, rows);
  return !(overflowed && self->call->flags & CALL_ANSI) || fail_overflow(self, error);
}

static bool average_update(Accumulator *self, const Batch *batch, const int32_t *groups, Error *) {
  add_doubles(&self->fields[0], &batch->columns[0], groups, batch->rows);
  count_rows(self, 1, batch->columns[0].nulls, groups, batch->rows);
  return true;
}

static bool average_merge(Accumulator *self, const Batch *batch, const int32_t *groups, Error *) {
  add_doubles(&self->fields[0], &batch->columns[0], groups, batch->rows);
  add_counts(&self->fields[1], &batch->columns[1], groups, batch->rows);
  return true;
}

static bool average_finish(Accumulator *self, Arena *, int group, Value *out, Error *) {
  int64_t count = ((const int64_t *)self->fields[1].data)[group];
  if (count == 0) return give_null(out);
  out->d = ((const double *)self->fields[0].data)[group] / (double)count;
  return true;
}

// Decimals, intervals and try_sum's integers. A sum that has overflowed is null from then on; the
// second field is a count for an average, and otherwise says whether there was no value.
static void add_exactly(Vector *field, const Vector *input, const int32_t *groups, int rows) {
  Layout layout = field->type->layout;
  for (int i = 0; i < rows; i++) {
    if (vector_is_null(input, i)) continue;
    int group = group_at(groups, i);
    if (layout == LAYOUT_I128) {
      Int128 *sum = (Int128 *)field->data + group;
      field->nulls[group] |= ckd_add(sum, *sum, ((const Int128 *)input->data)[i]);
    } else if (layout == LAYOUT_I64) {
      int64_t *sum = (int64_t *)field->data + group;
      field->nulls[group] |= ckd_add(sum, *sum, vector_get(input, i).i);
    } else {
      int32_t *sum = (int32_t *)field->data + group;
      field->nulls[group] |= ckd_add(sum, *sum, vector_get(input, i).i);
    }
  }
}

static bool exact_update(Accumulator *self, const Batch *batch, const int32_t *groups, Error *) {
  const Vector *input = &batch->columns[0];
  add_exactly(&self->fields[0], input, groups, batch->rows);
  if (self->variant & AVERAGES) {
    count_rows(self, 1, input->nulls, groups, batch->rows);
  } else {
    mark_present(self, self->fields[1].data, input->nulls, groups, batch->rows);
  }
  return true;
}

static bool exact_merge(Accumulator *self, const Batch *batch, const int32_t *groups, Error *) {
  add_exactly(&self->fields[0], &batch->columns[0], groups, batch->rows);
  for (int i = 0; i < batch->rows; i++) {
    self->fields[0].nulls[group_at(groups, i)] |= vector_is_null(&batch->columns[0], i);
  }
  if (self->variant & AVERAGES) {
    add_counts(&self->fields[1], &batch->columns[1], groups, batch->rows);
  } else {
    const uint8_t *empty = batch->columns[1].data;
    mark_present(self, self->fields[1].data, empty, groups, batch->rows);
  }
  return true;
}

static bool fail_decimal(Arena *scratch, Decimal number, const Type *type, Error *error) {
  Buffer *text = buffer_new(scratch);
  decimal_print(text, number);
  return error_raise(error, ERR_DECIMAL_OUT_OF_RANGE,
                     " %s cannot be represented as Decimal(%d, %d). If necessary set "
                     "\"spark.sql.ansi.enabled\" to \"false\" to bypass this error, and return "
                     "NULL instead.",
                     buffer_string(text), type->precision, type->scale);
}

static bool exact_finish(Accumulator *self, Arena *scratch, int group, Value *out, Error *error) {
  const Type *type = self->call->type;
  bool is_decimal = type->id == TYPE_DECIMAL;
  int64_t tally = vector_get(&self->fields[1], group).i;
  int64_t count = self->variant & AVERAGES ? tally : !tally;
  if (count == 0) return give_null(out);
  bool tolerant = self->variant & TRIES || (is_decimal && !(self->call->flags & CALL_ANSI));
  Value sum = vector_get(&self->fields[0], group);
  if (sum.null) return tolerant ? give_null(out) : fail_overflow(self, error);
  Decimal total = {is_decimal ? sum.decimal : sum.i, is_decimal ? self->fields[0].type->scale : 0};
  Int128 result = total.unscaled;
  bool fits = !(self->variant & AVERAGES) ||
              decimal_divide(total, (Decimal){count, 0}, is_decimal ? type->scale : 0, &result);
  if (!is_decimal) {
    out->i = (int64_t)result;
    return true;
  }
  out->decimal = result;
  if (fits && decimal_fits(result, type->precision)) return true;
  total.unscaled /= count;
  return tolerant ? give_null(out) : fail_decimal(scratch, total, type, error);
}

static const Kernel COUNT = {"count:l", .update = count_update, .merge = count_merge};
static const Kernel COUNT_IF = {"count:l", .update = count_if_update, .merge = count_merge};
static const Kernel SUM_DOUBLES = {"sum:r", .update = sum_doubles, .merge = sum_doubles};
static const Kernel SUM_INTEGERS = {"sum:r", .update = sum_integers, .merge = sum_integers};
static const Kernel SUM_EXACTLY = {"sum:s isEmpty:t", .update = exact_update, .merge = exact_merge,
                                   .finish = exact_finish};
static const Kernel AVERAGE = {"sum:d count:l", .update = average_update, .merge = average_merge,
                               .finish = average_finish};
static const Kernel AVERAGE_EXACTLY = {"sum:s count:l", .update = exact_update,
                                       .merge = exact_merge, .finish = exact_finish};

static const Kernel *choose_kernel(const Expr *call) {
  int variant = definition_of(call)->variant;
  if (call->type->id == TYPE_DOUBLE) return variant & AVERAGES ? &AVERAGE : &SUM_DOUBLES;
  if (variant & AVERAGES) return &AVERAGE_EXACTLY;
  return call->type->id == TYPE_LONG && !(variant & TRIES) ? &SUM_INTEGERS : &SUM_EXACTLY;
}

static const Type *widen_decimal(Arena *arena, const Type *type, int digits, int scale_digits) {
  return type_decimal(arena, MIN(type->precision + digits, DECIMAL_MAX_PRECISION),
                      MIN(type->scale + scale_digits, DECIMAL_MAX_PRECISION));
}

const Type *sum_type(Arena *arena, const Type *type) {
  if (type->id == TYPE_DECIMAL) return widen_decimal(arena, type, SUM_EXTRA_DIGITS, 0);
  if (type_is_integral(type)) return type_of(TYPE_LONG);
  return type_is_floating(type) ? type_of(TYPE_DOUBLE) : type;
}

static bool refine_sum(const Context *context, Expr *call, Error *error) {
  const Type *type = operand_type(call, 0);
  if (type->id == TYPE_STRING || type->id == TYPE_NULL || type->id == TYPE_TIMESTAMP) {
    type = type_of(TYPE_DOUBLE);
    call_set_arg(context, call, 0, cast_implicit(context, call->args.items[0], type));
  }
  bool is_interval = type->id == TYPE_YEAR_MONTH || type->id == TYPE_DAY_TIME;
  if (!type_is_numeric(type) && !is_interval) {
    return fail_argument_type(context, call, 0, "\"NUMERIC\" or \"ANSI INTERVAL\"", error);
  }
  call->nullable = true;
  if (!(definition_of(call)->variant & AVERAGES)) {
    call->type = sum_type(context->arena, type);
  } else if (type->id == TYPE_DECIMAL) {
    call->type = widen_decimal(context->arena, type, AVERAGE_EXTRA_DIGITS, AVERAGE_EXTRA_DIGITS);
  } else {
    call->type = type_of(is_interval ? type->id : TYPE_DOUBLE);
  }
  return true;
}

#define SUMMING "any", .refine = refine_sum, .choose_kernel = choose_kernel

FUNCTION_TABLE(sum_aggregates,  //
               AGGREGATE("count", "any, any... -> bigint!", .kernel = &COUNT),
               AGGREGATE("count_if", "boolean -> bigint!", .kernel = &COUNT_IF),
               AGGREGATE("sum", SUMMING),  //
               AGGREGATE("try_sum", SUMMING, .variant = TRIES),
               AGGREGATE("avg", SUMMING, .variant = AVERAGES, .aliases = "mean"),
               AGGREGATE("try_avg", SUMMING, .variant = AVERAGES | TRIES));
