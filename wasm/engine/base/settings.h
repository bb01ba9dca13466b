// The Spark settings that change plans or results, parsed. A plan keeps the copy it was made with.
#pragma once

#include <stdint.h>

typedef struct {
  bool ansi;
  bool adaptive;
  bool coalesce_partitions;
  int parallelism;
  int shuffle_partitions;
  int64_t broadcast_threshold;  // negative: never
  int64_t advisory_partition_bytes;
  int64_t max_partition_bytes;
  int64_t open_cost_bytes;
  int min_partitions;  // for file scans; 0: use `parallelism`
  int cache_batch_rows;
  bool cache_compressed;
  bool cache_pruning;
  bool cache_repartitions;  // adaptive execution may coalesce a cached plan's last shuffle
  int max_fields;           // fields printed in a plan before "... N more fields"
  bool optimize;            // off only in tests, which check that the optimizer changes no answer
} Settings;

// Spark's defaults with 12 task slots.
Settings settings_default(void);
