// On seeded random keys of every layout, the sorter and the key table must agree with plain
// comparison of values.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/list.h"
#include "base/memory.h"
#include "column/key_table.h"
#include "functions/random.h"
#include "operators/sorter.h"

enum { ROUNDS = 900, MAX_KEYS = 3 };

static int round_number;

static void expect(bool holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "round %d: %s\n", round_number, what);
  exit(1);
}

#define PICK(random, choices) choices[random_below(random, COUNT_OF(choices))]

// Strings share prefixes that end around the sorter's word boundaries, and may hold zero bytes.
static Str random_string(Arena *arena, Random *random) {
  static const int PREFIXES[] = {0, 0, 5, 6, 7, 13, 130};
  static const char LETTERS[] = {'a', '\0', '\xff'};
  int prefix = PICK(random, PREFIXES), length = prefix + random_below(random, 4);
  char *bytes = arena_raw(arena, (size_t)length);
  for (int i = 0; i < length; i++) bytes[i] = i < prefix ? 'a' : PICK(random, LETTERS);
  return (Str){bytes, (uint32_t)length};
}

static Value random_value(Arena *arena, Random *random, const Type *type, int spread, bool nulls) {
  // The last of these is the key table's fingerprint for null.
  static const int64_t LONGS[] = {INT64_MIN, INT64_MAX, INT64_C(0x7ff5) << 48};
  static const double DOUBLES[] = {-0.0, NAN, -NAN, INFINITY, -INFINITY};
  if (nulls && random_below(random, 8) == 0) return VALUE_NULL;
  bool special = random_below(random, 6) == 0;
  int64_t number = random_below(random, spread) - spread / 2;
  switch (type->layout) {
    case LAYOUT_I64:
      // An odd spread keeps the numbers close together, around a point where they wrap.
      if (spread % 2)
        return (Value){.i = (int64_t)((uint64_t)number + (spread % 4 == 1 ? 0 : INT64_MAX))};
      return (Value){.i = special ? PICK(random, LONGS) : number * 1000000007};
    case LAYOUT_I32: return (Value){.i = (int32_t)(number + (spread % 4 == 3 ? INT32_MAX : 0))};
    case LAYOUT_I128: return (Value){.decimal = number * (special ? (Int128)1 << 70 : 1)};
    case LAYOUT_F32:
    case LAYOUT_F64: return (Value){.d = special ? PICK(random, DOUBLES) : (double)number / 8};
    case LAYOUT_STR: return (Value){.s = random_string(arena, random)};
    case LAYOUT_ITEMS: break;
    default: return (Value){.i = number};
  }
  uint32_t count = (uint32_t)random_below(random, 3);
  Value *items = NEW_ARRAY(arena, Value, count);
  for (uint32_t i = 0; i < count; i++) {
    items[i] = random_value(arena, random, type->fields[0].type, 3, true);
  }
  return (Value){.items = {items, count}};
}

static Batch random_keys(Arena *arena, Random *random, Field *fields) {
  static const TypeId TYPES[] = {TYPE_BYTE,   TYPE_SHORT,   TYPE_INT,    TYPE_LONG,   TYPE_FLOAT,
                                 TYPE_DOUBLE, TYPE_DECIMAL, TYPE_STRING, TYPE_STRING, TYPE_ARRAY};
  static const int SIZES[] = {1, 20, 300, 3000}, SPREADS[] = {2, 3, 50, 401, 403, 9001, 100000};
  Batch keys = batch_new(arena, 1 + random_below(random, MAX_KEYS), PICK(random, SIZES));
  for (int c = 0; c < keys.width; c++) {
    TypeId id = PICK(random, TYPES);
    const Type *type =
        id == TYPE_ARRAY ? type_array(arena, type_of(TYPE_DOUBLE), true) : type_of(id);
    int spread = PICK(random, SPREADS);
    bool nulls = random_below(random, 2);
    fields[c] = (Field){"", type, nulls};
    keys.columns[c] = (nulls ? vector_new_nullable : vector_new)(arena, type, keys.rows);
    for (int row = 0; row < keys.rows; row++) {
      vector_set(&keys.columns[c], row, random_value(arena, random, type, spread, nulls));
    }
  }
  return keys;
}

static int compare_plainly(const Direction *directions, const Batch *a, int i, const Batch *b,
                           int j) {
  for (int c = 0; c < a->width; c++) {
    Value x = vector_get(&a->columns[c], i), y = vector_get(&b->columns[c], j);
    if (x.null != y.null) return x.null == directions[c].nulls_first ? -1 : 1;
    int order = value_compare(a->columns[c].type, x, y);
    if (order) return directions[c].descending ? -order : order;
  }
  return 0;
}

// Returns the number of distinct keys.
static int check_sort(Arena *arena, const Batch *keys, const Direction *directions) {
  Error error;
  int32_t *rows;
  expect(row_numbers_new(arena, keys->rows, &rows, &error), error.message);
  Ordering ordering = {directions, keys->width};
  expect(sort_rows(NULL, ordering, keys->columns, rows, keys->rows, &error), error.message);
  int distinct = 1;
  for (int i = 1; i < keys->rows; i++) {
    int order = compare_plainly(directions, keys, rows[i - 1], keys, rows[i]);
    expect(order < 0 || (order == 0 && rows[i - 1] < rows[i]), "the sort is ordered and stable");
    distinct += order != 0;
  }
  return distinct;
}

static void check_table(Arena *arena, Random *random, const Batch *keys, const Field *fields,
                        const Direction *directions, int distinct) {
  Error error;
  KeyTable *table = key_table_new(arena, type_struct(arena, fields, keys->width), KEYS_NUMBERED);
  KeyCoder *coder = key_coder_new(arena, table);
  KeyTable *set = key_table_new(arena, type_struct(arena, fields, keys->width), KEYS_GATHERED);
  KeyCoder *gatherer = key_coder_new(arena, set);
  const Batch *stored = key_table_keys(table);
  int32_t found[BATCH_ROWS], ids[BATCH_ROWS];
  for (int at = 0, rows; at < keys->rows; at += rows) {
    int most = random_below(random, 2) ? BATCH_ROWS : 9;
    rows = 1 + random_below(random, MIN(most, keys->rows - at));
    Batch part = batch_slice(arena, keys, at, rows);
    int known = stored->rows;
    expect(key_coder_add(gatherer, &part, false, ids, &error), error.message);
    key_coder_find(key_coder_new(arena, table), &part, found);
    expect(key_coder_add(coder, &part, false, ids, &error), error.message);
    for (int i = 0; i < rows; i++) {
      expect(!compare_plainly(directions, &part, i, stored, ids[i]), "an id leads to its key");
      expect(found[i] == (ids[i] < known ? ids[i] : -1), "a key is found once it has been added");
    }
  }
  expect(stored->rows == distinct, "equal keys share an id");
  const Batch *gathered = key_table_keys(set);
  expect(gathered->rows == distinct, "equal keys are gathered once");
  expect(check_sort(arena, gathered, directions) == distinct, "every key is gathered");
}

int main(void) {
  for (round_number = 0; round_number < ROUNDS; round_number++) {
    Arena *arena = arena_new();
    Random random = random_new(round_number);
    Field fields[MAX_KEYS];
    Direction directions[MAX_KEYS];
    Batch keys = random_keys(arena, &random, fields);
    for (int c = 0; c < keys.width; c++) {
      directions[c] = (Direction){random_below(&random, 2), random_below(&random, 2)};
    }
    check_table(arena, &random, &keys, fields, directions, check_sort(arena, &keys, directions));
    arena_release(arena);
    expect(memory_live() == 0, "all memory is returned");
  }
}
