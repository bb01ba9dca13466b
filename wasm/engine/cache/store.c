// The memory pool, least-recently-used eviction, and the reports of both.
#include "cache/store.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"

enum { FIRST_RESERVATION = 1 << 20 };

struct BlockStore {
  int64_t pool_bytes;
  int stage;
  bool serial;
  BlockSet *sets;

  // Guards these, and each block's `memory_bytes`, `readers` and `used`.
  pthread_mutex_t lock;
  int64_t used_bytes;
  uint64_t tick;
};

BlockStore *store_new(Arena *arena, int64_t pool_bytes) {
  BlockStore *store = NEW(arena, BlockStore);
  *store = (BlockStore){.pool_bytes = pool_bytes, .lock = PTHREAD_MUTEX_INITIALIZER};
  return store;
}

int64_t store_pool_bytes(const BlockStore *store) { return store->pool_bytes; }
BlockSet *store_sets(const BlockStore *store) { return store->sets; }

int store_begin_stage(BlockStore *store, bool serial) {
  store->serial = serial;
  return ++store->stage;
}

BlockSet *store_add_set(BlockStore *store, Arena *arena, BlockSet model) {
  model.store = store;
  model.blocks = NEW_ARRAY(arena, Block, model.partitions);
  model.persistent = true;
  model.next = store->sets;
  return store->sets = arena_copy(arena, &model, sizeof model);
}

static void describe_block(cJSON *event, BlockRef ref, const char *what) {
  json_set_string(event, "what", what);
  json_set_number(event, "cache", ref.set->cache);
  json_set_number(event, "rdd", ref.set->rdd);
  json_set_number(event, "partition", ref.partition);
  json_set_number(event, "partitions", ref.set->partitions);
  json_set_number(event, "memoryBytes", (double)block_of(ref)->memory_bytes);
  json_set_number(event, "diskBytes", (double)block_of(ref)->disk_bytes);
}

cJSON *block_event(BlockRef ref, const char *what) {
  cJSON *event = task_event(ref.task, "block");
  describe_block(event, ref, what);
  return event;
}

static void free_memory(BlockStore *store, Block *block) {
  store->used_bytes -= block->memory_bytes;
  block->memory_bytes = 0;
  block->moved_back = false;
  cached_batches_release(&block->batches);
  stream_release(&block->packed);
}

static void free_both_tiers(BlockStore *store, Block *block) {
  free_memory(store, block);
  stream_release(&block->spilled);
  block->disk_bytes = 0;
}

void store_drop_set(BlockSet *set, cJSON *events) {
  for (int i = 0; i < set->partitions; i++) {
    Block *block = &set->blocks[i];
    bool held = block->memory_bytes || block->disk_bytes;
    free_both_tiers(set->store, block);
    buffer_release(&block->unroll_sizes);
    if (!held) continue;
    cJSON *event = json_push_object(events);
    json_set_string(event, "type", "block");
    describe_block(event, (BlockRef){NULL, set, i}, "dropped");
  }
  BlockSet **link = &set->store->sets;
  while (*link != set) link = &(*link)->next;
  *link = set->next;
  set->persistent = false;
}

bool block_set_is_in_memory(const BlockSet *set) {
  for (int i = 0; i < set->partitions; i++) TRY(set->blocks[i].memory_bytes);
  return true;
}

bool block_set_is_built(const BlockSet *set) {
  for (int i = 0; i < set->partitions; i++) TRY(set->blocks[i].computed);
  return true;
}

static int compare_stamps(UseStamp a, UseStamp b) {
  if (a.stage != b.stage) return a.stage < b.stage ? -1 : 1;
  if (a.task != b.task) return a.task < b.task ? -1 : 1;
  return (a.tick > b.tick) - (a.tick < b.tick);
}

static void touch(BlockRef ref) {
  BlockStore *store = ref.set->store;
  UseStamp now = {store->stage, ref.task->index, ++store->tick};
  if (compare_stamps(now, block_of(ref)->used) > 0) block_of(ref)->used = now;
}

bool store_pin(BlockRef ref, Error *error) {
  BlockStore *store = ref.set->store;
  if (store->serial) TRY(task_await_turn(ref.task, error));
  pthread_mutex_lock(&store->lock);
  Block *block = block_of(ref);
  block->readers++;
  touch(ref);
  if (!block->memory_bytes && !block->disk_bytes) ref.set->computed_stage = store->stage;
  pthread_mutex_unlock(&store->lock);
  return true;
}

void store_unpin(BlockRef ref) {
  pthread_mutex_lock(&ref.set->store->lock);
  block_of(ref)->readers--;
  pthread_mutex_unlock(&ref.set->store->lock);
}

void store_done_deciding(BlockRef ref) {
  if (!ref.set->store->serial) task_pass_turn(ref.task);
}

static void report_loss(BlockRef ref, DiskFault fault) {
  static const char *const reasons[] = {
      [FAULT_FULL] = "the storage quota is full",
      [FAULT_UNAVAILABLE] = "storage is blocked or unavailable here",
      [FAULT_MISSING] = "part of it has gone from storage",
      [FAULT_DAMAGED] = "what storage gave back failed its checksum",
      [FAULT_NO_MEMORY] = "there was no memory to move it with",
  };
  json_set_string(block_event(ref, "lost"), "reason", reasons[fault]);
  json_set_string(
      task_event(ref.task, "notice"), "text",
      arena_printf(
          ref.task->arena,
          "Block rdd_%d_%d could not be kept on disk: %s. It is computed again when needed.",
          ref.set->rdd, ref.partition, reasons[fault]));
}

void store_discard(BlockRef ref) {
  pthread_mutex_lock(&ref.set->store->lock);
  free_both_tiers(ref.set->store, block_of(ref));
  pthread_mutex_unlock(&ref.set->store->lock);
}

void store_lose(BlockRef ref, DiskFault fault) {
  store_discard(ref);
  report_loss(ref, fault);
}

static void evict(BlockRef ref) {
  Block *block = block_of(ref);
  DiskFault fault = FAULT_NONE;
  if (ref.set->level.disk && !block->disk_bytes) {
    fault = ref.set->level.deserialized ? cached_batches_to_disk(&block->batches, &block->spilled)
                                        : stream_to_disk(&block->packed, &block->spilled);
    block->disk_bytes = block->spilled.bytes;
  }
  free_memory(ref.set->store, block);
  block_event(ref, "evicted");
  if (fault) report_loss(ref, fault);
}

static int compare_last_use(const void *a, const void *b) {
  return compare_stamps(block_of(*(const BlockRef *)a)->used, block_of(*(const BlockRef *)b)->used);
}

// Evicts nothing unless the blocks of other caches can free all that is needed.
static bool make_room(BlockRef ref, int64_t needed) {
  Arena *arena = arena_new();
  LIST(BlockRef) candidates = {0};
  int64_t available = 0;
  for (BlockSet *set = ref.set->store->sets; set; set = set->next) {
    for (int i = 0; set != ref.set && i < set->partitions; i++) {
      if (!set->blocks[i].memory_bytes || set->blocks[i].readers) continue;
      LIST_PUSH(arena, candidates, (BlockRef){ref.task, set, i});
      available += set->blocks[i].memory_bytes;
    }
  }
  if (available >= needed && candidates.count) {
    qsort(candidates.items, (size_t)candidates.count, sizeof(BlockRef), compare_last_use);
    for (int i = 0; needed > 0; i++) {
      needed -= block_of(candidates.items[i])->memory_bytes;
      evict(candidates.items[i]);
    }
  }
  arena_release(arena);
  return needed <= 0;
}

// Grows the block's share of the pool to `bytes`. Larder has no off-heap pool.
static bool grow_share(BlockRef ref, int64_t bytes) {
  BlockStore *store = ref.set->store;
  Block *block = block_of(ref);
  int64_t extra = bytes - block->memory_bytes,
          shortfall = store->used_bytes + extra - store->pool_bytes;
  TRY(!ref.set->level.off_heap && (shortfall <= 0 || make_room(ref, shortfall)));
  store->used_bytes += extra;
  block->memory_bytes = bytes;
  touch(ref);
  return true;
}

bool store_reserve(BlockRef ref, int64_t bytes) {
  pthread_mutex_lock(&ref.set->store->lock);
  bool reserved = grow_share(ref, bytes);
  pthread_mutex_unlock(&ref.set->store->lock);
  return reserved;
}

static bool replay_unroll(BlockRef ref, const int64_t *sizes, int count, bool complete,
                          int *steps) {
  *steps = 0;
  TRY(grow_share(ref, FIRST_RESERVATION));
  while (*steps < count - complete) {
    int64_t size = sizes[(*steps)++];
    if (size >= block_of(ref)->memory_bytes) TRY(grow_share(ref, size + size / 2));
  }
  return complete && grow_share(ref, sizes[(*steps)++]);
}

bool store_unroll(BlockRef ref, bool complete, int *steps) {
  BlockStore *store = ref.set->store;
  Block *block = block_of(ref);
  const int64_t *sizes = (const int64_t *)(const void *)block->unroll_sizes.data;
  pthread_mutex_lock(&store->lock);
  bool fits =
      replay_unroll(ref, sizes, (int)(block->unroll_sizes.length / sizeof *sizes), complete, steps);
  if (!fits) free_memory(store, block);
  pthread_mutex_unlock(&store->lock);
  if (fits) return true;

  int rdd = ref.set->rdd, partition = ref.partition;
  if (*steps == 0)
    task_warn(ref.task,
              "MemoryStore: Failed to reserve initial memory threshold of 1024.0 KiB for computing "
              "block rdd_%d_%d in memory.",
              rdd, partition);
  Buffer size = {0};
  print_byte_size(&size, *steps ? (double)sizes[*steps - 1] : 0);
  task_warn(ref.task,
            "MemoryStore: Not enough space to cache rdd_%d_%d in memory! (computed %s so far)", rdd,
            partition, buffer_finish(&size, ref.task->arena));
  return false;
}
