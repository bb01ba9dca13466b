// Variance and its relatives, from central moments updated a row at a time (Welford; Pebay). The
// terms are in Spark's order, so that the last digits agree.
#include <math.h>

#include "aggregates/conditions.h"
#include "aggregates/definition.h"

enum { VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP, SKEWNESS, KURTOSIS };
enum { COVAR_POP, COVAR_SAMP, CORR, REGR_SXY, REGR_R2, REGR_SLOPE, REGR_INTERCEPT };

// The buffers' fields; a function has only as many as it needs.
enum { N, MEAN, M2, M3, M4 };
enum { MEAN_X = 1, MEAN_Y, CO_MOMENT, M2_X, M2_Y };
// A regression line has the buffer of x's variance after that of the covariance.
enum { LINE_N = CO_MOMENT + 1, LINE_MEAN, LINE_M2, MAX_FIELDS };

static inline void load(const Vector *fields, int width, int row, double values[MAX_FIELDS]) {
  for (int f = 0; f < MAX_FIELDS; f++) values[f] = f < width ? ((double *)fields[f].data)[row] : 0;
}

static inline void save(Vector *fields, int width, int row, const double values[MAX_FIELDS]) {
  for (int f = 0; f < MAX_FIELDS && f < width; f++) ((double *)fields[f].data)[row] = values[f];
}

ALWAYS_INLINE void add_values(Vector *fields, int width, const Batch *batch,
                              const int32_t *groups) {
  const Vector *input = &batch->columns[0];
  for (int i = 0; i < batch->rows; i++) {
    if (vector_is_null(input, i)) continue;
    double m[MAX_FIELDS];
    load(fields, width, group_at(groups, i), m);
    double delta = ((const double *)input->data)[i] - m[MEAN], step = delta / ++m[N];
    double delta2 = delta * delta, step2 = step * step;
    m[MEAN] += step;
    m[M2] += delta * (delta - step);
    m[M3] = m[M3] - 3 * step * m[M2] + delta * (delta2 - step2);
    m[M4] = m[M4] - 4 * step * m[M3] - 6 * step2 * m[M2] + delta * (delta * delta2 - step * step2);
    save(fields, width, group_at(groups, i), m);
  }
}

static bool moments_update(Accumulator *self, const Batch *batch, const int32_t *groups, Error *) {
  if (self->variant < SKEWNESS) {
    add_values(self->fields, M2 + 1, batch, groups);
  } else {
    add_values(self->fields, self->store->all.width, batch, groups);
  }
  return true;
}

static bool moments_merge(Accumulator *self, const Batch *batch, const int32_t *groups, Error *) {
  for (int i = 0; i < batch->rows; i++) {
    double a[MAX_FIELDS], b[MAX_FIELDS];
    load(self->fields, batch->width, group_at(groups, i), a);
    load(batch->columns, batch->width, i, b);
    double n1 = a[N], n2 = b[N], n = n1 + n2;
    double delta = b[MEAN] - a[MEAN], step = n == 0 ? 0 : delta / n;
    double merged[MAX_FIELDS] = {
        [N] = n,
        [MEAN] = a[MEAN] + step * n2,
        [M2] = a[M2] + b[M2] + delta * step * n1 * n2,
        [M3] = a[M3] + b[M3] + step * step * delta * n1 * n2 * (n1 - n2) +
               3 * step * (n1 * b[M2] - n2 * a[M2]),
        [M4] = a[M4] + b[M4] +
               step * step * step * delta * n1 * n2 * (n1 * n1 - n1 * n2 + n2 * n2) +
               6 * step * step * (n1 * n1 * b[M2] + n2 * n2 * a[M2]) +
               4 * step * (n1 * b[M3] - n2 * a[M3])};
    save(self->fields, batch->width, group_at(groups, i), merged);
  }
  return true;
}

static bool moments_finish(Accumulator *self, Arena *, int group, Value *out, Error *) {
  double m[MAX_FIELDS];
  load(self->fields, self->store->all.width, group, m);
  bool sample = self->variant == VAR_SAMP || self->variant == STDDEV_SAMP;
  if (m[N] <= sample || (self->variant >= SKEWNESS && m[M2] == 0)) return give_null(out);
  switch (self->variant) {
    case SKEWNESS: out->d = sqrt(m[N]) * m[M3] / sqrt(m[M2] * m[M2] * m[M2]); break;
    case KURTOSIS: out->d = m[N] * m[M4] / (m[M2] * m[M2]) - 3; break;
    case STDDEV_POP:
    case STDDEV_SAMP: out->d = sqrt(m[M2] / (m[N] - sample)); break;
    default: out->d = m[M2] / (m[N] - sample);
  }
  return true;
}

static void set_line_variance(double m[MAX_FIELDS], double m2) {
  m[LINE_N] = m[N];
  m[LINE_MEAN] = m[MEAN_X];
  m[LINE_M2] = m2;
}

ALWAYS_INLINE void add_pairs(Vector *fields, int width, bool is_line, const Batch *batch,
                             const int32_t *groups) {
  const Vector *xs = &batch->columns[is_line], *ys = &batch->columns[!is_line];
  for (int i = 0; i < batch->rows; i++) {
    if (vector_is_null(xs, i) || vector_is_null(ys, i)) continue;
    double m[MAX_FIELDS], x = ((const double *)xs->data)[i], y = ((const double *)ys->data)[i];
    load(fields, width, group_at(groups, i), m);
    double dx = x - m[MEAN_X], dy = y - m[MEAN_Y];
    m[N]++;
    m[MEAN_X] += dx / m[N];
    m[MEAN_Y] += dy / m[N];
    m[CO_MOMENT] += dx * (y - m[MEAN_Y]);
    m[M2_X] += dx * (x - m[MEAN_X]);
    m[M2_Y] += dy * (y - m[MEAN_Y]);
    if (is_line) set_line_variance(m, m[LINE_M2] + dx * (dx - dx / m[N]));
    save(fields, width, group_at(groups, i), m);
  }
}

static bool pairs_update(Accumulator *self, const Batch *batch, const int32_t *groups, Error *) {
  if (self->variant == CORR) {
    add_pairs(self->fields, M2_Y + 1, false, batch, groups);
  } else {
    add_pairs(self->fields, self->store->all.width, self->variant >= REGR_SLOPE, batch, groups);
  }
  return true;
}

static bool pairs_merge(Accumulator *self, const Batch *batch, const int32_t *groups, Error *) {
  for (int i = 0; i < batch->rows; i++) {
    double a[MAX_FIELDS], b[MAX_FIELDS];
    load(self->fields, batch->width, group_at(groups, i), a);
    load(batch->columns, batch->width, i, b);
    double n1 = a[N], n2 = b[N], n = n1 + n2;
    double dx = b[MEAN_X] - a[MEAN_X], step_x = n == 0 ? 0 : dx / n;
    double dy = b[MEAN_Y] - a[MEAN_Y], step_y = n == 0 ? 0 : dy / n;
    double merged[MAX_FIELDS] = {[N] = n,
                                 [MEAN_X] = a[MEAN_X] + step_x * n2,
                                 [MEAN_Y] = a[MEAN_Y] + step_y * n2,
                                 [CO_MOMENT] = a[CO_MOMENT] + b[CO_MOMENT] + dx * step_y * n1 * n2,
                                 [M2_X] = a[M2_X] + b[M2_X] + dx * step_x * n1 * n2,
                                 [M2_Y] = a[M2_Y] + b[M2_Y] + dy * step_y * n1 * n2};
    if (self->variant >= REGR_SLOPE)
      set_line_variance(merged, a[LINE_M2] + b[LINE_M2] + dx * step_x * n1 * n2);
    save(self->fields, batch->width, group_at(groups, i), merged);
  }
  return true;
}

static bool fail_divide_by_zero(Error *error) {
  return error_raise(error, ERR_DIVIDE_BY_ZERO,
                     "Division by zero. Use `try_divide` to tolerate divisor being 0 and return "
                     "NULL instead. " ANSI_ADVICE);
}

// The first operand is the dependent one, though only a line's buffer calls it y.
static bool finish_regression(int variant, const double m[MAX_FIELDS], Value *out) {
  if (m[variant == REGR_SXY ? N : variant == REGR_R2 ? M2_Y : LINE_M2] == 0) return give_null(out);
  double correlation = m[CO_MOMENT] / sqrt(m[M2_X] * m[M2_Y]);
  switch (variant) {
    case REGR_SXY: out->d = m[CO_MOMENT]; break;
    case REGR_R2: out->d = m[M2_X] == 0 ? 1 : correlation * correlation; break;
    case REGR_SLOPE: out->d = m[CO_MOMENT] / m[LINE_M2]; break;
    default: out->d = m[MEAN_Y] - m[CO_MOMENT] / m[LINE_M2] * m[MEAN_X];
  }
  return true;
}

static bool pairs_finish(Accumulator *self, Arena *, int group, Value *out, Error *error) {
  double m[MAX_FIELDS];
  load(self->fields, self->store->all.width, group, m);
  if (self->variant > CORR) return finish_regression(self->variant, m, out);
  bool sample = self->variant != COVAR_POP;
  if (m[N] <= sample) return give_null(out);
  double divisor = self->variant == CORR ? sqrt(m[M2_X] * m[M2_Y]) : m[N] - sample;
  if (divisor == 0)
    return self->call->flags & CALL_ANSI ? fail_divide_by_zero(error) : give_null(out);
  out->d = m[CO_MOMENT] / divisor;
  return true;
}

#define MOMENTS(which, higher)                                                 \
  "double -> double?", .variant = which, .kernel = &(const Kernel) {           \
    "n:d avg:d m2:d" higher, .update = moments_update, .merge = moments_merge, \
        .finish = moments_finish                                               \
  }
#define PAIRS(which, more)                                                       \
  "double, double -> double?", .variant = which, .kernel = &(const Kernel) {     \
    "n:d xAvg:d yAvg:d ck:d" more, .update = pairs_update, .merge = pairs_merge, \
        .finish = pairs_finish                                                   \
  }

FUNCTION_TABLE(moment_aggregates,  //
               AGGREGATE("var_pop", MOMENTS(VAR_POP, "")),
               AGGREGATE("var_samp", MOMENTS(VAR_SAMP, ""), .aliases = "variance"),
               AGGREGATE("stddev_pop", MOMENTS(STDDEV_POP, "")),
               AGGREGATE("stddev_samp", MOMENTS(STDDEV_SAMP, ""), .aliases = "stddev std"),
               AGGREGATE("skewness", MOMENTS(SKEWNESS, " m3:d")),
               AGGREGATE("kurtosis", MOMENTS(KURTOSIS, " m3:d m4:d")),
               AGGREGATE("covar_pop", PAIRS(COVAR_POP, "")),
               AGGREGATE("covar_samp", PAIRS(COVAR_SAMP, "")),
               AGGREGATE("regr_sxy", PAIRS(REGR_SXY, "")),
               AGGREGATE("regr_r2", PAIRS(REGR_R2, " xMk:d yMk:d")),
               AGGREGATE("regr_slope", PAIRS(REGR_SLOPE, " n:d avg:d m2:d")),
               AGGREGATE("regr_intercept", PAIRS(REGR_INTERCEPT, " n:d avg:d m2:d")),
               AGGREGATE("corr", PAIRS(CORR, " xMk:d yMk:d")));
