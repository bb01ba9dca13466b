// percentile and median, which count every distinct value, and percentile_approx.
#include <math.h>

#include "aggregates/conditions.h"
#include "aggregates/histogram.h"
#include "aggregates/quantile_summary.h"
#include "base/memory.h"
#include "convert/decimal.h"
#include "convert/value_text.h"
#include "functions/functions.h"
#include "functions/signature.h"
#include "plan/expr_print.h"

enum { CONTINUOUS, DISCRETE };

typedef struct {
  Items fractions;
  double relative_error;
} Request;

static const Request *request_of(const Accumulator *self) { return self->call->detail; }

// Gives the answers as an array, or the only one, as the fractions were given.
static bool give_answers(const Accumulator *self, const Value *answers, Value *out) {
  uint32_t count = request_of(self)->fractions.count;
  if (count == 0) return give_null(out);
  if (self->call->type->id == TYPE_ARRAY) {
    out->items = (Items){answers, count};
  } else {
    *out = answers[0];
  }
  return true;
}

static bool exact_update(Accumulator *self, const Batch *batch, const int32_t *groups,
                         Error *error) {
  double room[BATCH_ROWS];
  const Vector *input = &batch->columns[0];
  Vector values = {.type = type_of(TYPE_DOUBLE),
                   .data = (void *)doubles_of(input, batch->rows, room),
                   .nulls = input->nulls};
  if (batch->width == 1) return histogram_add(self, &values, NULL, groups, batch->rows, error);
  int64_t counts[BATCH_ROWS];
  for (int i = 0; i < batch->rows; i++) {
    Value frequency = vector_get(&batch->columns[2], i);
    counts[i] = frequency.null || vector_is_null(input, i) ? 0 : frequency.i;
    if (counts[i] >= 0) continue;
    return error_raise(error, ERR_NEGATIVE_FREQUENCY,
                       "Found the negative value in \"%s\": %lldL, but expected a positive "
                       "integral value.",
                       expr_text(self->heap, self->call->args.items[2], PRINT_NAME),
                       (long long)counts[i]);
  }
  return histogram_add(self, &values, counts, groups, batch->rows, error);
}

// `totals` holds, for each bin, how many values are no greater.
static double value_at(const Bin *bins, const uint64_t *totals, int size, double position) {
  int low = 0, high = size - 1;
  while (low < high) {
    int middle = (low + high) / 2;
    if ((double)totals[middle] > position) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return bins[low].value;
}

static bool exact_finish(Accumulator *self, Arena *scratch, int group, Value *out, Error *error) {
  TRY(histogram_sort(self, group, error));
  const Bin *bins = (const Bin *)object_bytes(self, group).bytes;
  int size = (int)(object_bytes(self, group).length / sizeof *bins);
  uint64_t *totals = arena_try_raw(scratch, (size_t)size * sizeof *totals), total = 0;
  if (!totals) return memory_fail(error);
  for (int i = 0; i < size; i++) totals[i] = total += bins[i].count;
  if (total == 0) return give_null(out);

  Items fractions = request_of(self)->fractions;
  Value *answers = NEW_ARRAY(scratch, Value, fractions.count);
  for (uint32_t f = 0; f < fractions.count; f++) {
    double position = (double)(total - 1) * fractions.items[f].d;
    if (self->variant == DISCRETE)
      position = fmax(ceil((double)total * fractions.items[f].d) - 1, 0);
    double below = floor(position), above = ceil(position);
    double low = value_at(bins, totals, size, below), high = value_at(bins, totals, size, above);
    answers[f].d = low == high ? low : (above - position) * low + (position - below) * high;
  }
  return give_answers(self, answers, out);
}

static bool approx_update(Accumulator *self, const Batch *batch, const int32_t *groups,
                          Error *error) {
  double room[BATCH_ROWS], relative_error = request_of(self)->relative_error;
  const double *values = doubles_of(&batch->columns[0], batch->rows, room);
  for (int i = 0; i < batch->rows; i++) {
    if (vector_is_null(&batch->columns[0], i)) continue;
    TRY(summary_insert(self, group_at(groups, i), relative_error, values[i], error));
  }
  return true;
}

static bool approx_seal(Accumulator *self, int group, Error *error) {
  return summary_compress(self, group, request_of(self)->relative_error, error);
}

static bool approx_merge(Accumulator *self, const Batch *batch, const int32_t *groups,
                         Error *error) {
  const Str *summaries = batch->columns[0].data;
  for (int i = 0; i < batch->rows; i++) {
    int group = group_at(groups, i);
    TRY(approx_seal(self, group, error));
    TRY(summary_merge(self, group, request_of(self)->relative_error, summaries[i], error));
  }
  return true;
}

static Value value_from_double(const Type *type, double number) {
  Value value = {0};
  if (type_is_floating(type)) {
    value.d = number;
  } else if (type->id == TYPE_DECIMAL) {
    value.null =
        !decimal_rescale(decimal_from_double(number), type->scale, ROUND_HALF_UP, &value.decimal);
  } else {
    value.i = number >= 0x1p63 ? INT64_MAX : (int64_t)number;
  }
  return value;
}

static bool approx_finish(Accumulator *self, Arena *scratch, int group, Value *out, Error *error) {
  TRY(approx_seal(self, group, error));
  Str summary = object_bytes(self, group);
  if (summary.length == 0) return give_null(out);
  const Request *request = request_of(self);
  Value *answers = NEW_ARRAY(scratch, Value, request->fractions.count);
  for (uint32_t f = 0; f < request->fractions.count; f++) {
    double answer = summary_query(summary, request->relative_error, request->fractions.items[f].d);
    answers[f] = value_from_double(operand_type(self->call, 0), answer);
  }
  return give_answers(self, answers, out);
}

// Reads the second operand, and makes the result one `answer` or an array of them.
static bool bind_fractions(const Context *context, Expr *call, const Type *answer, Request *request,
                           Error *error) {
  Arena *arena = context->arena;
  const Type *given = operand_type(call, 1), *wanted = type_of(TYPE_DOUBLE);
  bool several = given->id == TYPE_ARRAY;
  if (several && !type_is_numeric(given->fields[0].type) &&
      given->fields[0].type->id != TYPE_NULL) {
    return fail_argument_type(context, call, 1, "\"ARRAY<DOUBLE>\"", error);
  }
  if (several) wanted = type_array(arena, wanted, given->fields[0].nullable);
  call_set_arg(context, call, 1, cast_implicit(context, call->args.items[1], wanted));
  Value *value = NEW(arena, Value);
  TRY(constant_operand(context, call, 1, "percentage", value, error));
  request->fractions = several ? value->items : (Items){value, 1};
  for (uint32_t f = 0; f < request->fractions.count; f++) {
    Value fraction = request->fractions.items[f];
    if (!fraction.null && fraction.d >= 0 && fraction.d <= 1) continue;
    return fail_mismatch(context, call, "DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", error,
                         "The percentage must be between [0.0, 1.0] (current value = %sD).",
                         value_text(arena, type_of(TYPE_DOUBLE), fraction, TEXT_CAST));
  }
  call->detail = request;
  call->type = several ? type_array(arena, answer, false) : answer;
  call->nullable = true;
  return true;
}

static bool refine_median(const Context *, Expr *call, Error *error) {
  static const Value HALF = {.d = 0.5};
  static const Request MEDIAN = {.fractions = {&HALF, 1}};
  call->detail = &MEDIAN;
  return type_is_numeric(operand_type(call, 0)) ||
         error_unsupported(error, "exact percentiles of intervals");
}

static bool refine_exact(const Context *context, Expr *call, Error *error) {
  TRY(refine_median(context, call, error));
  return bind_fractions(context, call, type_of(TYPE_DOUBLE), NEW(context->arena, Request), error);
}

static bool refine_approx(const Context *context, Expr *call, Error *error) {
  Request *request = NEW(context->arena, Request);
  TRY(bind_fractions(context, call, operand_type(call, 0), request, error));
  Value accuracy;
  TRY(constant_operand(context, call, 2, "accuracy", &accuracy, error));
  if (accuracy.i <= 0 || accuracy.i > INT32_MAX) {
    return fail_mismatch(context, call, "DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", error,
                         "The accuracy must be between (0, 2147483647] (current value = %lldL).",
                         (long long)accuracy.i);
  }
  request->relative_error = 1 / (double)accuracy.i;
  return true;
}

static void print_within_group(Buffer *out, const Expr *call, PrintStyle style) {
  const char *in_plan = definition_of(call)->variant == DISCRETE ? "$0($1, $2, false, 0, 0, false)"
                                                                 : "$0($1, $2, false)";
  expr_print_template(out, style == PRINT_PLAN ? in_plan : "$0($2) WITHIN GROUP (ORDER BY $1)",
                      call, style);
}

static const Kernel EXACT = {"buf:o", .update = exact_update, .merge = histogram_merge,
                             .seal = histogram_sort, .finish = exact_finish};
static const Kernel APPROX = {"buf:o", .update = approx_update, .merge = approx_merge,
                              .finish = approx_finish, .seal = approx_seal};

FUNCTION_TABLE(percentile_aggregates,
               AGGREGATE("median", "numeric|day_time|year_month -> double?",
                         .refine = refine_median, .kernel = &EXACT),
               AGGREGATE("percentile", "numeric|day_time|year_month, double|array, integral=1",
                         .plan_tail = "0, 0, false", .refine = refine_exact, .kernel = &EXACT),
               AGGREGATE("percentile_cont", "numeric|day_time|year_month, double|array",
                         .inputs = 1, .refine = refine_exact, .print = print_within_group,
                         .kernel = &EXACT),
               AGGREGATE("percentile_disc", "numeric|day_time|year_month, double|array",
                         .inputs = 1, .refine = refine_exact, .print = print_within_group,
                         .variant = DISCRETE, .kernel = &EXACT),
               AGGREGATE("percentile_approx",
                         "numeric|date|timestamp|timestamp_ntz|year_month|day_time, double|array, "
                         "integral=10000",
                         .aliases = "approx_percentile", .plan_tail = "0, 0", .inputs = 1,
                         .refine = refine_approx, .kernel = &APPROX));
