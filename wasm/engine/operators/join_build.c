// Storing and indexing the build side of a join, and looking keys up in it.
#include "operators/join_build.h"

#include "base/memory.h"
#include "operators/sorter.h"

// Lists the rows of each key. `ids` holds each row's key number, or -1 when it can match nothing.
static bool list_members(Arena *arena, Broadcast *build, const int32_t *ids, Error *error) {
  int rows = build->rows.rows, key_count = key_table_keys(build->table)->rows;
  int32_t *starts, *members;
  TRY(row_numbers_new(arena, key_count + 1, &starts, error));
  TRY(row_numbers_new(arena, rows, &members, error));
  memset(starts, 0, ((size_t)key_count + 1) * sizeof *starts);
  for (int row = 0; row < rows; row++) {
    if (ids[row] >= 0) starts[ids[row]]++;
  }
  for (int id = 1; id <= key_count; id++) starts[id] += starts[id - 1];
  for (int row = 0; row < rows; row++) {
    if (ids[row] >= 0) members[--starts[ids[row]]] = row;
  }
  build->starts = starts;
  build->members = members;
  return true;
}

static bool index_keys(Opening opening, Broadcast *build, const Type *schema, Error *error) {
  Arena *temporary = arena_child(opening.arena), *scratch = arena_child(temporary);
  build->table = key_table_new(opening.arena, schema, KEYS_NUMBERED);
  KeyCoder *coder = key_coder_new(temporary, build->table);
  int rows = build->rows.rows;
  int32_t *ids;
  TRY(row_numbers_new(temporary, rows, &ids, error));
  for (int at = 0; at < rows; at += BATCH_ROWS) {
    if (opening.task) TRY(task_check(opening.task, error));
    arena_reset(scratch);
    Batch keys = batch_slice(scratch, &build->keys, at, MIN(BATCH_ROWS, rows - at));
    TRY(key_coder_add(coder, &keys, true, ids + at, error));
  }
  for (int c = 0; c < build->keys.width; c++) {
    const uint8_t *nulls = build->keys.columns[c].nulls;
    build->has_null_key |= nulls != NULL;
    for (int row = 0; nulls && row < rows; row++) ids[row] = nulls[row] ? -1 : ids[row];
  }
  if (build->has_null_key || key_table_keys(build->table)->rows < rows) {
    TRY(list_members(opening.arena, build, ids, error));
  }
  arena_reset(temporary);
  return true;
}

typedef struct {
  RowStore *store;
  Program *program;
  ExprList columns;  // the side's own, then the keys that are computed
  const int *key_positions;
} Loader;

static Loader loader_new(Opening opening, const Physical *side, ExprList keys) {
  Loader loader = {.columns = side->output};
  loader.key_positions = columns_include(opening.arena, &loader.columns, keys);
  loader.store = row_store_new(opening.arena, schema_of(opening.arena, loader.columns));
  loader.program = program_over(opening, loader.columns, side);
  return loader;
}

static bool loader_finish(Opening opening, const Loader *loader, const Physical *side,
                          ExprList keys, bool hashed, Broadcast **out, Error *error) {
  Broadcast *build = *out = NEW(opening.arena, Broadcast);
  build->rows = batch_columns(&loader->store->all, 0, side->output.count);
  build->keys = batch_pick(opening.arena, &loader->store->all, loader->key_positions, keys.count);
  return !hashed || index_keys(opening, build, schema_of(opening.arena, keys), error);
}

bool join_build(Opening opening, Cursor *input, const Physical *side, ExprList keys, bool hashed,
                Broadcast **out, Error *error) {
  Loader loader = loader_new(opening, side, keys);
  TRY(cursor_store(input, loader.program, results_last(input->lasting, loader.columns),
                   loader.store, error));
  return loader_finish(opening, &loader, side, keys, hashed, out, error);
}

// Gives a small side's strings a dictionary, so that grouping the joined rows by them is quick.
static bool encode_strings(Arena *arena, const Batch *rows, Error *error) {
  for (int c = 0; c < rows->width && rows->rows > 0 && rows->rows <= BATCH_ROWS; c++) {
    Vector *column = &rows->columns[c];
    if (column->type->id != TYPE_STRING || column->nulls) continue;
    KeyTable *table = key_table_new(arena, type_struct(arena, &(Field){"", column->type, false}, 1),
                                    KEYS_NUMBERED);
    int32_t ids[BATCH_ROWS];
    TRY(key_coder_add(key_coder_new(arena, table), &(Batch){rows->rows, 1, column}, true, ids,
                      error));
    uint16_t *codes = RAW_ARRAY(arena, uint16_t, rows->rows);
    for (int i = 0; i < rows->rows; i++) codes[i] = (uint16_t)ids[i];
    const Batch *entries = key_table_keys(table);
    Dictionary dictionary = dictionary_new(entries->columns[0].data, entries->rows);
    column->dictionary = arena_copy(arena, &dictionary, sizeof dictionary);
    column->codes = codes;
  }
  return true;
}

bool broadcast_new(Arena *arena, const Physical *node, const Table *rows, double cost,
                   Broadcast **out, Error *error) {
  Opening opening = {.arena = arena};
  Loader loader = loader_new(opening, only_child(node), node->keys);
  bool borrow = results_last(true, loader.columns);
  TRY(row_store_reserve(loader.store, rows->rows, error));
  LIST_EACH(batch, rows->batches) {
    Batch keyed;
    TRY(program_run(loader.program, &batch, &keyed, error));
    TRY(row_store_append(loader.store, &keyed, borrow, error));
  }
  TRY(loader_finish(opening, &loader, node, node->keys, node->keys.count > 0, out, error));
  (*out)->cost = cost;
  return encode_strings(arena, &(*out)->rows, error);
}

void join_match_by_hash(const Broadcast *build, KeyCoder *coder, const Batch *keys, Span *spans) {
  int32_t ids[BATCH_ROWS];
  key_coder_find(coder, keys, ids);
  const int32_t *starts = build->starts;
  for (int i = 0; i < keys->rows; i++) {
    int32_t id = ids[i];
    if (!starts) {
      spans[i] = (Span){id, id + (id >= 0)};
    } else {
      spans[i] = id < 0 ? (Span){0, 0} : (Span){starts[id], starts[id + 1]};
    }
  }
}

// The rows from `from` on that equal the key, once smaller ones and those with nulls are passed.
static Span find_group(const Broadcast *build, Ordering ordering, int from, const Batch *keys,
                       int row) {
  const Vector *held = build->keys.columns;
  int rows = build->rows.rows, order = 1;
  for (; from < rows; from++) {
    order = ordering_compare(ordering, held, from, keys->columns, row);
    if (order == 0 || (order > 0 && !columns_have_null(&build->keys, from))) break;
  }
  int end = from;
  while (order == 0 && ++end < rows) order = ordering_compare(ordering, held, end, held, from);
  return (Span){from, end};
}

void join_match_by_merge(const Broadcast *build, Ordering ordering, Span *group, const Batch *keys,
                         Span *spans) {
  uint8_t changed[BATCH_ROWS] = {1};
  for (int c = 0; c < keys->width; c++) {
    Vector following = vector_slice(&keys->columns[c], 1);
    vector_mark_unequal(&keys->columns[c], &following, keys->rows - 1, changed + 1, 1);
  }
  for (int i = 0; i < keys->rows; i++) {
    if (!changed[i]) {
      spans[i] = spans[i - 1];
    } else if (columns_have_null(keys, i)) {
      spans[i] = (Span){group->end, group->end};
    } else {
      bool continues =
          i == 0 && group->begin < group->end &&
          !ordering_compare(ordering, build->keys.columns, group->begin, keys->columns, 0);
      if (!continues) *group = find_group(build, ordering, group->end, keys, i);
      spans[i] = *group;
    }
  }
}
