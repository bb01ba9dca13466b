// Finds a key's row in a store of distinct keys, by direct addressing. It suits keys whose columns
// each have few values or a narrow range of integers, and is then much quicker than hashing.
#pragma once

#include "column/key_hash.h"

typedef struct KeyGrid KeyGrid;
// One thread's way into the grid.
typedef struct GridProbe GridProbe;

// Both end with their arena. Without `gives_ids`, a cell is one bit that says if a key is there.
KeyGrid *key_grid_new(Arena *arena, RowStore *keys, bool gives_ids);
GridProbe *grid_probe_new(Arena *arena, KeyGrid *grid);

// Appends the keys that are new, and sets ids[i] to the row of key i. If a grid would be too sparse
// it does neither, frees its cells and clears `*suits`. Others may then append to the store.
[[nodiscard]] bool grid_probe_add(GridProbe *self, const Batch *keys, bool borrow, int32_t *ids,
                                  bool *suits, Error *error);
// For a grid that suited the last keys added.
void grid_probe_find(GridProbe *self, const Batch *keys, int32_t *ids);
