// Numbers distinct keys 0, 1, 2... in order of first appearance: the table behind grouping,
// joins and sets. Nulls are equal to each other, as are both zeros and all NaNs.
#pragma once

#include "column/row_store.h"

typedef struct KeyTable KeyTable;
// One thread's way into a table: for adding to it, or for finding in it once it is complete.
typedef struct KeyCoder KeyCoder;

// A table that only gathers the distinct keys can be quicker. Its `ids` mean nothing.
typedef enum { KEYS_NUMBERED, KEYS_GATHERED } KeyUse;

// `schema` has one field per key column, at least one. Both end with their arena.
KeyTable *key_table_new(Arena *arena, const Type *schema, KeyUse use);
KeyCoder *key_coder_new(Arena *arena, KeyTable *table);

// Row n is the key numbered n.
const Batch *key_table_keys(const KeyTable *table);

// Sets ids[i] to the number of row i, adding the keys that are new. `borrow` is as for a row store.
[[nodiscard]] bool key_coder_add(KeyCoder *coder, const Batch *keys, bool borrow, int32_t *ids,
                                 Error *error);
// Sets ids[i] to the number of row i, or to -1.
void key_coder_find(KeyCoder *coder, const Batch *keys, int32_t *ids);
