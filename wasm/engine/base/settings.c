// Spark's default settings.
#include "base/settings.h"

Settings settings_default(void) {
  return (Settings){
      .ansi = true,
      .adaptive = true,
      .coalesce_partitions = true,
      .parallelism = 12,
      .shuffle_partitions = 200,
      .broadcast_threshold = 10 << 20,
      .advisory_partition_bytes = 64 << 20,
      .max_partition_bytes = 128 << 20,
      .open_cost_bytes = 4 << 20,
      .cache_batch_rows = 10000,
      .cache_compressed = true,
      .cache_pruning = true,
      .max_fields = 25,
      .optimize = true,
  };
}
