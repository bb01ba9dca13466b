// Finding where window partitions and groups of peers start, in rows sorted by both sets of keys.
#pragma once

#include "operators/operators.h"

// The first row of a partition has both bits.
enum { STARTS_PEERS = 1, STARTS_PARTITION = 2 };

typedef struct {
  Program *keys;  // the node's `keys`, then its `order`
  int partition_width;
  Arena *scratch;
  RowStore *last_row;
} Marker;

Marker marker_new(Opening opening, const Physical *node);
// Marks the rows of the next batch of the node's child.
[[nodiscard]] bool marker_mark(Marker *self, const Batch *batch, uint8_t *marks, Error *error);
