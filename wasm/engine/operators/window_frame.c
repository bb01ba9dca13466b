// The rows in each row's window frame, for ROWS and RANGE frames.
#include <stdckdint.h>

#include "convert/calendar.h"
#include "convert/decimal.h"
#include "operators/window_column.h"

typedef struct {
  FrameBound bound;
  const Type *offset_type;
  Value offset;
  int32_t reached;  // of a RANGE offset: where the previous row's search ended
} Edge;

struct WindowFrame {
  bool by_range;
  Edge lower, upper;
  Ordering ordering;  // these two are of the single order key that a RANGE offset needs
  int key_position;
};

static bool edge_init(Arena *arena, FrameBound bound, Edge *edge, Error *error) {
  edge->bound = bound;
  if (bound.kind != BOUND_OFFSET) return true;
  edge->offset_type = bound.offset->type;
  return eval_constant(arena, bound.offset, &edge->offset, error);
}

bool window_frame_new(Arena *arena, const Expr *window, ExprList *columns, WindowFrame **out,
                      Error *error) {
  WindowFrame *self = *out = NEW(arena, WindowFrame);
  self->by_range = window->window.frame == FRAME_RANGE;
  TRY(edge_init(arena, window->window.lower, &self->lower, error));
  TRY(edge_init(arena, window->window.upper, &self->upper, error));
  if (self->by_range && (self->lower.offset_type || self->upper.offset_type)) {
    int first = 1 + window->window.partition_count;
    ExprList order = exprs_range(window->args, first, first + 1);
    self->ordering = ordering_of(arena, order);
    self->key_position = columns_include(arena, columns, order)[0];
  }
  return true;
}

static int compare_wide(Int128 a, Int128 b) { return (a > b) - (a < b); }

// Compares `other` with `key` moved by the edge's offset, forwards or backwards by `sign`.
static int compare_with_moved(const Edge *edge, int sign, const Type *type, Value other,
                              Value key) {
  Value offset = edge->offset;
  if (type->id == TYPE_FLOAT) return double_compare(other.d, (float)(key.d + sign * offset.d));
  if (type->id == TYPE_DOUBLE) return double_compare(other.d, key.d + sign * offset.d);
  if (type->id == TYPE_DECIMAL) {
    Int128 gap;
    if (ckd_sub(&gap, other.decimal, key.decimal)) return other.decimal > 0 ? 1 : -1;
    return decimal_compare((Decimal){gap, type->scale},
                           (Decimal){sign * offset.decimal, edge->offset_type->scale});
  }
  TypeId unit = edge->offset_type->id;
  if (unit == TYPE_YEAR_MONTH && type->id != TYPE_YEAR_MONTH) {
    int32_t days = 0;
    bool fits = type->id == TYPE_DATE ? date_add_months((int32_t)key.i, sign * offset.i, &days)
                                      : timestamp_add_months(key.i, sign * offset.i, &key.i);
    if (!fits) return sign * offset.i > 0 ? -1 : 1;
    return compare_wide(other.i, type->id == TYPE_DATE ? days : key.i);
  }
  if (unit == TYPE_DAY_TIME && type->id == TYPE_DATE) offset.i /= MICROS_PER_DAY;
  Int128 gap = (Int128)other.i - key.i;
  return compare_wide(sign > 0 ? gap : -gap, offset.i) * sign;
}

// The first row of the partition that is not before the edge, or with `after`, that is beyond it.
static int32_t search_range(const WindowFrame *self, Edge *edge, const Vector *keys, int row,
                            const Place *place, bool after) {
  if (row == place->partition_start) edge->reached = row;
  Value key = vector_get(keys, row);
  if (key.null) return after ? place->peers_end : place->peers_start;
  Direction direction = self->ordering.directions[0];
  int sign = direction.descending ? -1 : 1;
  for (; edge->reached < place->partition_end; edge->reached++) {
    Value other = vector_get(keys, edge->reached);
    int order = direction.nulls_first ? -1 : 1;
    if (!other.null) order = sign * compare_with_moved(edge, sign, keys->type, other, key);
    if (order >= after) break;
  }
  return edge->reached;
}

ALWAYS_INLINE int32_t locate_edge(WindowFrame *self, Edge *edge, const WindowBatch *batch, int i,
                                  bool upper) {
  const Place *place = &batch->places[i];
  int row = batch->first + i;
  if (edge->bound.kind == BOUND_UNBOUNDED) {
    return upper ? place->partition_end : place->partition_start;
  }
  if (!self->by_range) {
    int64_t at = row + upper + edge->offset.i;
    return (int32_t)MAX(place->partition_start, MIN(place->partition_end, at));
  }
  if (edge->bound.kind == BOUND_CURRENT) return upper ? place->peers_end : place->peers_start;
  return search_range(self, edge, &batch->run->columns[self->key_position], row, place, upper);
}

const Frame *window_frame_locate(WindowFrame *self, const WindowBatch *batch) {
  Frame *frames = RAW_ARRAY(batch->scratch, Frame, batch->count);
  for (int i = 0; i < batch->count; i++) {
    int32_t start = locate_edge(self, &self->lower, batch, i, false);
    int32_t end = locate_edge(self, &self->upper, batch, i, true);
    frames[i] = (Frame){start, MAX(start, end)};
  }
  return frames;
}
