// Row comparison, and the order-preserving words of each layout.
#include "column/ordering.h"

#define SIGN_BIT ((uint64_t)1 << 63)
#define NUMBER_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

// Strings that agree for this many words are compared whole.
enum { MAX_DEPTH = 15, MORE_BYTES = WORD_BYTES + 2 };

Ordering ordering_ascending(Arena *arena, int count) {
  Direction *directions = NEW_ARRAY(arena, Direction, count);
  for (int i = 0; i < count; i++) directions[i].nulls_first = true;
  return (Ordering){directions, count};
}

ALWAYS_INLINE int compare_present(Layout layout, const Vector *a, int i, const Vector *b, int j) {
#define BOTH(ctype, compare) compare(((const ctype *)a->data)[i], ((const ctype *)b->data)[j])
  switch (layout) {
    case LAYOUT_I8: return BOTH(int8_t, NUMBER_COMPARE);
    case LAYOUT_I16: return BOTH(int16_t, NUMBER_COMPARE);
    case LAYOUT_I32: return BOTH(int32_t, NUMBER_COMPARE);
    case LAYOUT_I64: return BOTH(int64_t, NUMBER_COMPARE);
    case LAYOUT_I128: return BOTH(Int128, NUMBER_COMPARE);
    case LAYOUT_F32: return BOTH(float, double_compare);
    case LAYOUT_F64: return BOTH(double, double_compare);
    case LAYOUT_STR: return BOTH(Str, text_compare);
    default: return value_compare(a->type, vector_get(a, i), vector_get(b, j));
  }
#undef BOTH
}

int ordering_compare(Ordering ordering, const Vector *a, int row_a, const Vector *b, int row_b) {
  for (int k = 0; k < ordering.count; k++) {
    Direction direction = ordering.directions[k];
    bool null_a = vector_is_null(&a[k], row_a), null_b = vector_is_null(&b[k], row_b);
    if (null_a != null_b) return null_a == direction.nulls_first ? -1 : 1;
    if (null_a) continue;
    int order = compare_present(a[k].type->layout, &a[k], row_a, &b[k], row_b);
    if (order) return direction.descending ? -order : order;
  }
  return 0;
}

ALWAYS_INLINE bool present_differ(Layout layout, const Vector *a, const Vector *b, int row) {
  if (layout == LAYOUT_STR) return !text_equal(((Str *)a->data)[row], ((Str *)b->data)[row]);
  return compare_present(layout, a, row, b, row);
}

ALWAYS_INLINE void mark_unequal(Layout layout, const Vector *a, const Vector *b, int rows,
                                uint8_t *restrict marks, uint8_t mark) {
  Vector x = *a, y = *b;
  if (!x.nulls && !y.nulls) {
    for (int i = 0; i < rows; i++) marks[i] |= present_differ(layout, &x, &y, i) ? mark : 0;
    return;
  }
  for (int i = 0; i < rows; i++) {
    bool null = vector_is_null(&x, i);
    if (null != vector_is_null(&y, i) || (!null && present_differ(layout, &x, &y, i))) {
      marks[i] |= mark;
    }
  }
}

void vector_mark_unequal(const Vector *a, const Vector *b, int rows, uint8_t *marks, uint8_t mark) {
  switch (a->type->layout) {
#define X(layout, ctype, member) \
  case LAYOUT_##layout: mark_unequal(LAYOUT_##layout, a, b, rows, marks, mark); break;
    ALL_LAYOUTS(X)
#undef X
  }
}

static inline uint64_t integer_word(int64_t number) { return (uint64_t)number ^ SIGN_BIT; }

static inline uint64_t decimal_word(Int128 number) {
  return integer_word((int64_t)MAX(INT64_MIN, MIN(INT64_MAX, number)));
}

// Seven bytes, then one more than the count of bytes left, capped at MORE_BYTES.
static inline uint64_t string_word(Str text, uint32_t skip) {
  if (text.length <= skip) return 1;
  Str rest = {text.bytes + skip, text.length - skip};
  return __builtin_bswap64(str_leading_bytes(rest, MIN(rest.length, WORD_BYTES))) |
         MIN(rest.length + 1, MORE_BYTES);
}

void ordering_words(Direction direction, const Vector *key, int depth, RowWord *entries,
                    int count) {
  uint64_t flip = direction.descending ? UINT64_MAX : 0;
  const void *data = key->data;
#define FILL(ctype, word_of_value)                       \
  for (int i = 0; i < count; i++) {                      \
    ctype value = ((const ctype *)data)[entries[i].row]; \
    entries[i].word = (word_of_value) ^ flip;            \
  }                                                      \
  break
  switch (key->type->layout) {
    case LAYOUT_I8: FILL(int8_t, integer_word(value));
    case LAYOUT_I16: FILL(int16_t, integer_word(value));
    case LAYOUT_I32: FILL(int32_t, integer_word(value));
    case LAYOUT_I64: FILL(int64_t, integer_word(value));
    case LAYOUT_I128: FILL(Int128, decimal_word(value));
    case LAYOUT_F32: FILL(float, double_word(value));
    case LAYOUT_F64: FILL(double, double_word(value));
    case LAYOUT_STR: FILL(Str, string_word(value, (uint32_t)depth * WORD_BYTES));
    case LAYOUT_ITEMS:
      for (int i = 0; i < count; i++) entries[i].word = SIGN_BIT;
  }
#undef FILL
  if (!key->nulls) return;
  uint64_t null_word = direction.nulls_first ? 0 : UINT64_MAX;
  for (int i = 0; i < count; i++) {
    if (key->nulls[entries[i].row]) entries[i].word = null_word;
  }
}

Tie ordering_tie(Direction direction, const Vector *key, int depth, uint64_t word) {
  switch (key->type->layout) {
    case LAYOUT_STR:
      if ((uint8_t)(direction.descending ? ~word : word) != MORE_BYTES) return TIE_EQUAL;
      return depth < MAX_DEPTH ? TIE_NEXT_WORD : TIE_UNDECIDED;
    case LAYOUT_I64:
    case LAYOUT_I128:  // null and the extreme numbers share the two outermost words
      return word == 0 || word == UINT64_MAX ? TIE_UNDECIDED : TIE_EQUAL;
    case LAYOUT_ITEMS: return TIE_UNDECIDED;
    default: return TIE_EQUAL;
  }
}
