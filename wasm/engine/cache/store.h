// Spark's block manager: which cached partitions are where, and who makes room for whom.
//
// Decisions must fall as if tasks ran one at a time. A stage that touches one cache can look its
// blocks up in parallel, because storing a block never evicts one of the same cache; only changes
// to the pool wait for the task's turn. Any other stage that may change the pool is serial.
#pragma once

#include <pthread.h>

#include "cache/batch.h"
#include "cache/level.h"
#include "cache/stream.h"
#include "tasks/task.h"

typedef struct BlockStore BlockStore;

// When a block was last used, in the order that serial tasks would have used it.
typedef struct {
  int stage, task;
  uint64_t tick;
} UseStamp;

// One partition's rows, in any of the forms that they are held in.
typedef struct {
  CachedBatches batches;  // deserialized, in memory
  Stream packed;          // serialized, in memory
  Stream spilled;         // on disk

  int64_t memory_bytes;  // drawn from the pool; 0 when not in memory
  int64_t disk_bytes;
  int64_t read_bytes;  // what a read is charged: the size when first stored
  bool moved_back;     // in memory again, which Spark's reports do not show
  int readers;
  UseStamp used;

  // Known once it has been computed, whether or not it was kept.
  bool computed;
  bool given_up;  // half way, so that the next two count only part of it
  int64_t rows, plain_bytes;
  double cost;
  Buffer unroll_sizes;  // int64_t: its size at each of Spark's checks, and then at the end
} Block;

// The blocks of one cached RDD.
typedef struct BlockSet {
  BlockStore *store;
  int cache, rdd;
  const char *name;
  StorageLevel level;
  BatchFormat format;
  int partitions;
  Block *blocks;
  bool persistent;     // false once released: its partitions are then computed and not kept
  bool unlisted;       // stands for a checkpoint's files, whose reading Spark does not count
  int computed_stage;  // the last stage that computed one of its blocks
  struct BlockSet *next;
} BlockSet;

// These are for the driver, between stages.
BlockStore *store_new(Arena *arena, int64_t pool_bytes);
int64_t store_pool_bytes(const BlockStore *store);
// The persistent sets, newest first, linked by `next`.
BlockSet *store_sets(const BlockStore *store);
// Returns the stage's number in `computed_stage`.
int store_begin_stage(BlockStore *store, bool serial);
// Fills in the rest of `model`. The set must be dropped before its arena ends.
BlockSet *store_add_set(BlockStore *store, Arena *arena, BlockSet model);
// Frees its blocks in both tiers, adding a `dropped` event for each to the array.
void store_drop_set(BlockSet *set, cJSON *events);
bool block_set_is_in_memory(const BlockSet *set);
bool block_set_is_built(const BlockSet *set);

// The rest is for tasks.
typedef struct {
  Task *task;
  BlockSet *set;
  int partition;
} BlockRef;

static inline Block *block_of(BlockRef ref) { return &ref.set->blocks[ref.partition]; }

// Protects the block from eviction until store_unpin, and counts as a use of it.
[[nodiscard]] bool store_pin(BlockRef ref, Error *error);
void store_unpin(BlockRef ref);
// Says that this task will not change the pool for this block.
void store_done_deciding(BlockRef ref);

// Both evict other caches' blocks to make room, and must be called in the task's turn. On success
// the block's `memory_bytes` are taken from the pool.
// Replays Spark's unrolling over `unroll_sizes`, of which the last is the final size if `complete`.
// On failure `*steps` is how many sizes it had seen.
bool store_unroll(BlockRef ref, bool complete, int *steps);
bool store_reserve(BlockRef ref, int64_t bytes);

// Frees what a block holds after the disk tier failed it, and tells the learner.
void store_lose(BlockRef ref, DiskFault fault);
// Frees what it holds without a word, when its task has failed.
void store_discard(BlockRef ref);
// Starts a `block` event that says what the block holds now.
cJSON *block_event(BlockRef ref, const char *what);
