// approx_count_distinct: HyperLogLog with Spark's hash and registers, six bits each, ten to a word.
#include <math.h>

#include "aggregates/definition.h"
#include "aggregates/sketch_bias.h"
#include "convert/number_text.h"
#include "functions/hash.h"
#include "plan/expr_print.h"

enum { REGISTER_BITS = 6, REGISTER_MASK = 63, PER_WORD = 10, LEAST_BITS = 4, MOST_BITS = 16 };

typedef struct {
  double deviation;
  int index_bits;
} Precision;

static int index_bits_of(const Expr *call) { return ((const Precision *)call->detail)->index_bits; }

static const Type *sketch_schema(Arena *arena, const Expr *call) {
  int count = (1 << index_bits_of(call)) / PER_WORD + 1;
  Field *fields = NEW_ARRAY(arena, Field, count);
  for (int f = 0; f < count; f++) {
    fields[f] = (Field){arena_printf(arena, "MS[%d]", f), type_of(TYPE_LONG), false};
  }
  return type_struct(arena, fields, count);
}

static uint64_t register_get(const Vector *words, int row, uint32_t index) {
  uint64_t word = ((const uint64_t *)words[index / PER_WORD].data)[row];
  return word >> index % PER_WORD * REGISTER_BITS & REGISTER_MASK;
}

static void register_raise(Vector *words, int row, uint32_t index, uint64_t level) {
  uint64_t old = register_get(words, row, index);
  if (level <= old) return;
  ((uint64_t *)words[index / PER_WORD].data)[row] += (level - old)
                                                     << index % PER_WORD * REGISTER_BITS;
}

static bool sketch_update(Accumulator *self, const Batch *batch, const int32_t *groups, Error *) {
  const Vector *input = &batch->columns[0];
  int bits = index_bits_of(self->call);
  uint64_t hashes[BATCH_ROWS];
  hash_column_xx(input, batch->rows, hashes);
  for (int i = 0; i < batch->rows; i++) {
    if (vector_is_null(input, i)) continue;
    uint64_t hash = hashes[i];
    int level = __builtin_clzll(hash << bits | (uint64_t)1 << (bits - 1)) + 1;
    register_raise(self->fields, group_at(groups, i), (uint32_t)(hash >> (64 - bits)),
                   (uint64_t)level);
  }
  return true;
}

static bool sketch_merge(Accumulator *self, const Batch *batch, const int32_t *groups, Error *) {
  for (uint32_t index = 0; index < 1u << index_bits_of(self->call); index++) {
    for (int i = 0; i < batch->rows; i++) {
      register_raise(self->fields, group_at(groups, i), index,
                     register_get(batch->columns, i, index));
    }
  }
  return true;
}

static bool sketch_finish(Accumulator *self, Arena *, int group, Value *out, Error *error) {
  int bits = index_bits_of(self->call);
  double size = 1 << bits, inverse_sum = 0, zeros = 0;
  for (uint32_t index = 0; index < 1u << bits; index++) {
    uint64_t level = register_get(self->fields, group, index);
    inverse_sum += 1 / (double)((uint64_t)1 << level);
    zeros += level == 0;
  }
  static const double SMALL_ALPHAS[] = {0.673, 0.697, 0.709};
  double alpha = bits < 7 ? SMALL_ALPHAS[bits - LEAST_BITS] : 0.7213 / (1 + 1.079 / size);
  double estimate = alpha * size * size / inverse_sum;
  if (zeros > 0 && estimate <= 2.5 * size) {
    estimate = size * log(size / zeros);
  } else if (estimate < 5 * size && bits == BIAS_INDEX_BITS && estimate >= BIAS_STEPS[0].from) {
    int step = COUNT_OF(BIAS_STEPS) - 1;
    while (BIAS_STEPS[step].from > estimate) step--;
    estimate -= BIAS_STEPS[step].bias;
  } else if (estimate < 5 * size) {
    return error_unsupported(error,
                             "approx_count_distinct of about %.0f to %.0f values at this rsd; use "
                             "count_distinct, or the default rsd",
                             2.5 * size, 5 * size);
  }
  out->i = (int64_t)floor(estimate + 0.5);
  return true;
}

static bool refine_sketch(const Context *context, Expr *call, Error *error) {
  Value deviation = {.d = 0.05};
  if (call->args.count > 1) TRY(constant_operand(context, call, 1, "rsd", &deviation, error));
  double bits = ceil(2 * log(1.106 / deviation.d) / log(2));
  if (!(bits >= LEAST_BITS && bits <= MOST_BITS)) {
    return error_unsupported(error, "approx_count_distinct with an rsd outside 0.005 to 0.39");
  }
  Precision precision = {deviation.d, (int)bits};
  call->detail = arena_copy(context->arena, &precision, sizeof precision);
  call->flags = (unsigned)bits;
  call->args = exprs_range(call->args, 0, 1);
  return true;
}

static void print_sketch(Buffer *out, const Expr *call, PrintStyle style) {
  char tail[NUMBER_TEXT_SIZE + sizeof ", 0, 0"] = "0.05, 0, 0";
  const Precision *precision = call->detail;
  if (precision) strcpy(tail + double_format(precision->deviation, tail), ", 0, 0");
  print_with_tail(out, call, tail, style);
}

static const Kernel SKETCH = {.schema = sketch_schema,
                              .update = sketch_update,
                              .merge = sketch_merge,
                              .finish = sketch_finish};

FUNCTION_TABLE(sketch_aggregates,
               AGGREGATE("approx_count_distinct", "any, double? -> bigint!",
                         .refine = refine_sketch, .print = print_sketch, .kernel = &SKETCH));
