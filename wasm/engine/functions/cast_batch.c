// Casting a whole batch. Each loop is for a common pair of types, and returns false if some row
// needs the general path.
#include <math.h>

#include "convert/common_forms.h"
#include "convert/datetime_text.h"
#include "convert/number_text.h"
#include "functions/cast.h"

#define CONVERT(From, To, fits, converted)     \
  do {                                         \
    const From *restrict from = operand->data; \
    To *restrict to = out->data;               \
    int all_fit = 1;                           \
    for (int row = 0; row < rows; row++) {     \
      From x = from[row];                      \
      int fit = (fits);                        \
      all_fit &= fit;                          \
      x = fit ? x : 0;                         \
      to[row] = (To)(converted);               \
    }                                          \
    return all_fit;                            \
  } while (0)

#define PAIR(from, to) ((from) * (TYPE_STRUCT + 1) + (to))
#define CASE(from, to) case PAIR(TYPE_##from, TYPE_##to)

static bool convert_numbers(const Vector *operand, int rows, Vector *out) {
  switch (PAIR(operand->type->id, out->type->id)) {
    CASE(BOOLEAN, INT) : CASE(BYTE, INT) : CONVERT(int8_t, int32_t, 1, x);
    CASE(BOOLEAN, LONG) : CASE(BYTE, LONG) : CONVERT(int8_t, int64_t, 1, x);
    CASE(BOOLEAN, DOUBLE) : CASE(BYTE, DOUBLE) : CONVERT(int8_t, double, 1, x);
    CASE(SHORT, INT) : CONVERT(int16_t, int32_t, 1, x);
    CASE(SHORT, LONG) : CONVERT(int16_t, int64_t, 1, x);
    CASE(SHORT, DOUBLE) : CONVERT(int16_t, double, 1, x);
    CASE(INT, LONG) : CONVERT(int32_t, int64_t, 1, x);
    CASE(INT, FLOAT) : CONVERT(int32_t, float, 1, x);
    CASE(INT, DOUBLE) : CONVERT(int32_t, double, 1, x);
    CASE(LONG, INT) : CONVERT(int64_t, int32_t, x == (int32_t)x, x);
    CASE(LONG, DOUBLE) : CONVERT(int64_t, double, 1, x);
    CASE(FLOAT, DOUBLE) : CONVERT(float, double, 1, x);
    CASE(DOUBLE, FLOAT) : CONVERT(double, float, 1, x);
    CASE(DOUBLE, INT) : CONVERT(double, int32_t, fabs(x) < 0x1p31, x);
    CASE(DOUBLE, LONG) : CONVERT(double, int64_t, fabs(x) < 0x1p63, x);
    CASE(TIMESTAMP, DATE)
        : timestamps_count_units(operand->data, rows, MICROS_PER_DAY, 0, out->data);
    return true;
    CASE(TIMESTAMP, LONG) : CONVERT(int64_t, int64_t, 1, floor_divide(x, MICROS_PER_SECOND));
    CASE(DATE, TIMESTAMP)
        : CONVERT(int32_t, int64_t, (x < 100000000) & (x > -100000000), x * MICROS_PER_DAY);
    default: return false;
  }
}

// A double converts here if a number of the right scale reads as it. That number is then also what
// rounding the double's printed digits gives.
static bool doubles_to_decimals(const double *restrict from, int rows, double factor, double limit,
                                Int128 *restrict to) {
  int64_t wholes[BATCH_ROWS], misses = 0;
  for (int row = 0; row < rows; row++) {
    double unscaled = rint(from[row] * factor);
    misses |= -(int64_t)!((fabs(unscaled) < limit) & (unscaled / factor == from[row]));
    wholes[row] = whole_of_double(unscaled);
  }
  for (int row = 0; row < rows; row++) to[row] = wholes[row];
  return !misses;
}

static bool convert_to_decimals(const Vector *operand, int rows, Vector *out) {
  int shift = out->type->scale - operand->type->scale, precision = out->type->precision;
  if (shift < 0 || shift > 18 || shift > precision) return false;
  int64_t factor = (int64_t)decimal_power(shift);
  int64_t limit = (int64_t)decimal_power(MIN(precision - shift, 18));
  double exact_limit = (double)(int64_t)decimal_power(MIN(precision, 15));
  switch (operand->type->id) {
    case TYPE_INT: CONVERT(int32_t, Int128, (x < limit) & (x > -limit), wide_product(x, factor));
    case TYPE_LONG: CONVERT(int64_t, Int128, (x < limit) & (x > -limit), wide_product(x, factor));
    case TYPE_DECIMAL:
      CONVERT(Int128, Int128, (x < limit) & (x > -limit), wide_product((int64_t)x, factor));
    case TYPE_DOUBLE:
      return doubles_to_decimals(operand->data, rows, (double)factor, exact_limit, out->data);
    default: return false;
  }
}

static bool convert_text(Arena *arena, const Vector *operand, int rows, Vector *out) {
  const Str *texts = operand->data;
  char *digits;
#define PARSE(To, Parsed, parse)                                         \
  for (int row = 0; row < rows; row++) {                                 \
    Parsed x = 0;                                                        \
    TRY(vector_is_null(operand, row) || (texts[row].length && (parse))); \
    ((To *)out->data)[row] = (To)x;                                      \
  }                                                                      \
  return true
#define FORMAT(From)                                                                              \
  digits = arena_raw(arena, NUMBER_TEXT_SIZE * (size_t)rows);                                     \
  for (int row = 0; row < rows; row++) {                                                          \
    int length = integer_format(((const From *)operand->data)[row], digits);                      \
    ((Str *)out->data)[row] = (Str){digits, vector_is_null(operand, row) ? 0 : (uint32_t)length}; \
    digits += length;                                                                             \
  }                                                                                               \
  return true
  switch (PAIR(operand->type->id, out->type->id)) {
    CASE(STRING, INT) : PARSE(int32_t, int64_t, common_integer(texts[row], &x) && x == (int32_t)x);
    CASE(STRING, LONG) : PARSE(int64_t, int64_t, common_integer(texts[row], &x));
    CASE(STRING, DOUBLE)
        : PARSE(double, double, common_double(texts[row], &x) || double_cast(texts[row], &x));
    CASE(STRING, DATE)
        : PARSE(int32_t, int32_t, common_date(texts[row], &x) || date_parse(texts[row], &x));
    CASE(STRING, TIMESTAMP) : PARSE(int64_t, int64_t, common_timestamp(texts[row], &x));
    CASE(INT, STRING) : FORMAT(int32_t);
    CASE(LONG, STRING) : FORMAT(int64_t);
    default: return false;
  }
}

static bool cast_row(Call *call, const Value *args, Value *out) {
  return cast_value(call, call->expr->cast.mode, call_type(call, 0), call->expr->type, args[0],
                    out);
}

bool cast_run(Call *call, const Vector *operand, int rows, Vector *out) {
  const Type *to = call->expr->type;
  if (type_equal(operand->type, to)) {
    *out = *operand;
    out->type = to;
    return true;
  }
  *out = vector_new(call->arena, to, rows);
  out->nulls = operand->nulls;
  bool done = (to->id == TYPE_DECIMAL ? convert_to_decimals : convert_numbers)(operand, rows, out);
  return done || convert_text(call->arena, operand, rows, out) ||
         call_each_row(call, cast_row, operand, rows, out);
}
