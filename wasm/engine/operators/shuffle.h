// The rows of one exchange, between the stage that writes them and the stages that read them.
// Map tasks write in parallel, each to its own slot; reading starts when all have ended.
#pragma once

#include "operators/cursor.h"

// Ends with the arena. `rdd_id` seeds range sampling, as in Spark.
Shuffle *shuffle_new(Arena *arena, const Physical *exchange, int map_count, int rdd_id);

// A range exchange needs bounds first: a job samples each map partition, and then the driver
// chooses. `input` is the open cursor of the exchange's child.
[[nodiscard]] bool shuffle_sample(Shuffle *shuffle, int map, Cursor *input, Error *error);
[[nodiscard]] bool shuffle_choose_bounds(Shuffle *shuffle, Error *error);

// Consumes `input`, and counts the task's shuffle write and its `metrics.cost`.
[[nodiscard]] bool shuffle_write(Shuffle *shuffle, int map, Cursor *input, Error *error);

int shuffle_map_count(const Shuffle *shuffle);
// Range bounds can leave fewer than the exchange asked for.
int shuffle_reducer_count(const Shuffle *shuffle);
// An estimate of Spark's compressed size; 0 only for a reducer without rows.
int64_t shuffle_reducer_bytes(const Shuffle *shuffle, int reducer);
int64_t shuffle_rows(const Shuffle *shuffle);
// The rows' size as Spark's uncompressed UnsafeRows, which decides a late broadcast.
int64_t shuffle_data_bytes(const Shuffle *shuffle);
