// How a shuffle holds its rows, for the files that write, measure and read it.
#pragma once

#include "operators/operators.h"
#include "operators/range_bounds.h"
#include "operators/shuffle.h"

// Some consecutive rows of a map task, grouped by reducer and otherwise in their order.
typedef struct {
  const Batch *rows;
  const int32_t *starts;  // reducer r has rows starts[r] up to starts[r + 1]
} ShuffleChunk;

typedef struct {
  Arena *arena;
  LIST(ShuffleChunk) chunks;
  int64_t rows;
  int64_t data_bytes;
  int64_t *reducer_bytes;  // NULL when there are no rows
  double cost;
} MapOutput;

struct Shuffle {
  const Physical *exchange;
  int map_count, reducer_count;
  MapOutput *maps;
  RangeBounds *bounds;  // of a range exchange
};

int64_t map_output_rows(const MapOutput *output, int first_reducer, int end_reducer);
// Sets `reducer_bytes`, and returns their sum.
int64_t map_output_measure(MapOutput *output, int reducer_count);

// The rows in one partition of an exchange or a shuffle read.
int64_t shuffle_read_rows(const Physical *node, int partition);
