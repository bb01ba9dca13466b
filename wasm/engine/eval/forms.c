// AND, OR, CASE, coalesce and nanvl. An operand runs only on the rows that reach it, unless it
// is cheap: then it runs on all, and only if that fails are the rows that need it picked out.
#include <math.h>

#include "eval/node.h"

static const uint8_t *nulls_of(Arena *arena, const Vector *vector, int count) {
  return vector->nulls ? vector->nulls : NEW_ARRAY(arena, uint8_t, count);
}

static Vector scatter(Arena *arena, const Vector *values, const uint8_t *mask, int count) {
  int32_t *sources = RAW_ARRAY(arena, int32_t, count), next = 0;
  for (int row = 0; row < count; row++) {
    sources[row] = mask[row] ? next : -1;
    next += mask[row];
  }
  return vector_gather(arena, values, sources, count);
}

bool node_run_where(Node *node, Rows rows, const uint8_t *needed, Vector *out, Error *error) {
  Arena *arena = node->call.arena;
  if (node_try(node, rows, out, error)) return true;
  Rows picked = rows_where(arena, rows, needed);
  if (picked.count == rows.count) return node_run(node, rows, out, error);
  if (picked.count == 0) {
    *out = vector_constant(arena, node->call.expr->type, VALUE_NULL, rows.count);
    return true;
  }
  TRY(node_run(node, picked, out, error));
  *out = scatter(arena, out, needed, rows.count);
  return true;
}

// 1 where the operand alone settles the result: where it is false for AND, or true for OR.
static uint8_t *settling(Arena *arena, const Vector *operand, uint8_t flip, int count) {
  const uint8_t *restrict values = operand->data, *restrict nulls = operand->nulls;
  uint8_t *restrict settles = RAW_ARRAY(arena, uint8_t, count);
  for (int row = 0; row < count; row++)
    settles[row] = (values[row] ^ flip) & (nulls ? nulls[row] ^ 1 : 1);
  return settles;
}

static bool run_connective(Node *node, Rows rows, Vector *out, Error *error) {
  Arena *arena = node->call.arena;
  uint8_t flip = node->form == FORM_AND;
  int count = rows.count;
  Vector left, right;
  TRY(node_run(node->args[0], rows, &left, error));
  uint8_t *open = settling(arena, &left, flip, count);
  for (int row = 0; row < count; row++) open[row] ^= 1;
  TRY(node_run_where(node->args[1], rows, open, &right, error));
  uint8_t *values = settling(arena, &right, flip, count);
  for (int row = 0; row < count; row++) {
    open[row] &= values[row] ^ 1;
    values[row] = open[row] ^ 1 ^ flip;
  }
  *out = (Vector){.type = node->call.expr->type, .data = values};
  if (!left.nulls && !right.nulls) return true;
  const uint8_t *left_nulls = nulls_of(arena, &left, count),
                *right_nulls = nulls_of(arena, &right, count);
  for (int row = 0; row < count; row++) open[row] &= left_nulls[row] | right_nulls[row];
  out->nulls = open;
  return true;
}

// A result being assembled from branches. It starts as all null.
typedef struct {
  Arena *arena;
  int count;
  Vector result;
  uint8_t *open;  // the rows that no branch has taken
} Choice;

#define BLEND(Item, to, from)                           \
  do {                                                  \
    Item *restrict target = (Item *)(to);               \
    const Item *restrict source = (const Item *)(from); \
    for (int row = 0; row < count; row++) {             \
      Item kept = target[row], offered = source[row];   \
      target[row] = taken[row] ? offered : kept;        \
    }                                                   \
  } while (0)

// Returns whether any row is still open.
static bool take(Choice *choice, const Vector *values, const uint8_t *restrict taken) {
  int count = choice->count;
  switch (values->type->layout) {
#define X(layout, ctype, member) \
  case LAYOUT_##layout: BLEND(ctype, choice->result.data, values->data); break;
    ALL_LAYOUTS(X)
#undef X
  }
  BLEND(uint8_t, choice->result.nulls, nulls_of(choice->arena, values, count));
  uint8_t *restrict open = choice->open, any = 0;
  for (int row = 0; row < count; row++) any |= open[row] &= taken[row] ^ 1;
  return any;
}

// The open rows whose mask, flipped or not, is 1.
static const uint8_t *open_and(const Choice *choice, const uint8_t *mask, uint8_t flip) {
  const uint8_t *open = choice->open;
  int count = choice->count;
  uint8_t *restrict both = RAW_ARRAY(choice->arena, uint8_t, count);
  for (int row = 0; row < count; row++) both[row] = open[row] & (mask[row] ^ flip);
  return both;
}

static const uint8_t *mask_of_nan(Arena *arena, const Vector *values, int count) {
  uint8_t *mask = RAW_ARRAY(arena, uint8_t, count);
  for (int row = 0; row < count; row++) {
    Value value = vector_get(values, row);
    mask[row] = !value.null && isnan(value.d);
  }
  return mask;
}

static bool run_choice(Node *node, Rows rows, Vector *out, Error *error) {
  Arena *arena = node->call.arena;
  size_t count = (size_t)rows.count;
  const Type *type = node->call.expr->type;
  Choice choice = {
      .arena = arena,
      .count = rows.count,
      .result = {.type = type,
                 .data = arena_alloc(arena, count * layout_width(type->layout)),
                 .nulls = memset(arena_raw(arena, count), 1, count)},
      .open = memset(arena_raw(arena, count), 1, count),
  };
  bool more = true;
  for (int i = 0; more && i < node->call.count; i++) {
    Vector values;
    TRY(node_run_where(node->args[i], rows, choice.open, &values, error));
    const uint8_t *taken;
    if (i + 1 == node->call.count) {
      taken = arena_copy(arena, choice.open, count);
    } else if (node->form == FORM_COALESCE) {
      taken = open_and(&choice, nulls_of(arena, &values, rows.count), 1);
    } else if (node->form == FORM_NANVL) {
      taken = open_and(&choice, mask_of_nan(arena, &values, rows.count), 1);
    } else {
      taken = open_and(&choice, mask_of_true(arena, &values, rows.count), 0);
      TRY(node_run_where(node->args[++i], rows, taken, &values, error));
    }
    more = take(&choice, &values, taken);
  }
  *out = choice.result;
  if (!memchr(out->nulls, 1, count)) out->nulls = NULL;
  return true;
}

bool node_run_form(Node *node, Rows rows, Vector *out, Error *error) {
  bool connective = node->form == FORM_AND || node->form == FORM_OR;
  return (connective ? run_connective : run_choice)(node, rows, out, error);
}
