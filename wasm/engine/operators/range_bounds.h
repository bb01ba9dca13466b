// The keys that cut a range exchange into partitions, chosen from samples as Spark chooses them.
#pragma once

#include "operators/cursor.h"

typedef struct RangeBounds RangeBounds;

RangeBounds *range_bounds_new(Arena *arena, const Physical *exchange, int map_count, int rdd_id);
// Different maps may be sampled at once.
[[nodiscard]] bool range_bounds_sample(RangeBounds *self, int map, Cursor *input, Error *error);
// Says how many partitions the bounds make.
[[nodiscard]] bool range_bounds_choose(RangeBounds *self, int *partitions, Error *error);
// Sets each row's partition: the number of bounds below its keys. Any thread.
void range_bounds_locate(const RangeBounds *self, Arena *scratch, const Batch *keys,
                         int32_t *partitions);
