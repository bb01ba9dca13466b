// Indexes the keys in a grid while that suits them, and otherwise by hashing.
#include "column/key_table.h"

#include "column/key_grid.h"

// Keys fill a grid more densely as they arrive, so it is tried again each time that they have
// multiplied by this.
enum { RETRY_GROWTH = 4 };

struct KeyTable {
  RowStore *keys;
  KeyHash *hash;
  KeyGrid *grid;
  bool in_grid;
  int64_t retry_at;
};

struct KeyCoder {
  KeyTable *table;
  HashProbe *hash;
  GridProbe *grid;
};

KeyTable *key_table_new(Arena *arena, const Type *schema, KeyUse use) {
  KeyTable *table = NEW(arena, KeyTable);
  table->keys = row_store_new(arena, schema);
  table->hash = key_hash_new(arena, table->keys);
  table->grid = key_grid_new(arena, table->keys, use == KEYS_NUMBERED);
  return table;
}

KeyCoder *key_coder_new(Arena *arena, KeyTable *table) {
  KeyCoder *coder = NEW(arena, KeyCoder);
  *coder =
      (KeyCoder){table, hash_probe_new(arena, table->hash), grid_probe_new(arena, table->grid)};
  return coder;
}

const Batch *key_table_keys(const KeyTable *table) { return &table->keys->all; }

bool key_coder_add(KeyCoder *coder, const Batch *keys, bool borrow, int32_t *ids, Error *error) {
  if (keys->rows == 0) return true;
  KeyTable *table = coder->table;
  bool was_in_grid = table->in_grid;
  if (was_in_grid || table->keys->all.rows >= table->retry_at) {
    TRY(grid_probe_add(coder->grid, keys, borrow, ids, &table->in_grid, error));
    if (table->in_grid) {
      if (!was_in_grid) key_hash_drop(table->hash);
      return true;
    }
    table->retry_at = RETRY_GROWTH * ((int64_t)table->keys->all.rows + keys->rows);
    if (was_in_grid) TRY(key_hash_rebuild(table->hash, error));
  }
  return hash_probe_run(coder->hash, keys, borrow ? MISS_BORROW : MISS_COPY, ids, error);
}

void key_coder_find(KeyCoder *coder, const Batch *keys, int32_t *ids) {
  if (coder->table->in_grid)
    grid_probe_find(coder->grid, keys, ids);
  else
    hash_probe_run(coder->hash, keys, MISS_REPORT, ids, NULL);
}
