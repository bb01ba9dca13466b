// Finds a key's row in a store of distinct keys, by hashing. It suits any keys.
#pragma once

#include "column/row_store.h"

enum { KEY_ABSENT = -1 };

// How to treat a key that the store lacks: give KEY_ABSENT, or append it as a row store would.
typedef enum { MISS_REPORT, MISS_COPY, MISS_BORROW } MissPolicy;

typedef struct KeyHash KeyHash;
// One thread's way into the index.
typedef struct HashProbe HashProbe;

// Both end with their arena.
KeyHash *key_hash_new(Arena *arena, RowStore *keys);
HashProbe *hash_probe_new(Arena *arena, KeyHash *table);

// Frees the index, so that others may append to the store. A rebuild must come before its next use.
void key_hash_drop(KeyHash *table);
[[nodiscard]] bool key_hash_rebuild(KeyHash *table, Error *error);

// Sets ids[i] to the row of key i. There is at least one. MISS_REPORT cannot fail.
bool hash_probe_run(HashProbe *self, const Batch *keys, MissPolicy policy, int32_t *ids,
                    Error *error);
