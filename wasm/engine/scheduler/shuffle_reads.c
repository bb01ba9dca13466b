// Decides how a new stage reads the shuffles beneath it: adjacent reducers coalesced, or each map
// task's output read in place where no partitioning is needed.
#include "operators/shuffle.h"
#include "scheduler/run_state.h"

enum { MIN_PARTITION_BYTES = 1 << 20 };

// Shuffles that must keep the same partition boundaries.
typedef struct {
  PhysicalList stages;
  int64_t bytes;
  ShuffleSliceList slices;  // empty when coalescing would change nothing
} Group;

typedef struct {
  Query *query;
  Arena *arena;
  LIST(Group) groups;
} Reads;

static const Shuffle *shuffle_of(const Reads *reads, const Physical *node) {
  const Stage *stage = adaptive_written_shuffle(reads->query, node);
  return stage ? stage->exchange->exchange.shuffle : NULL;
}

static bool may_coalesce(const Physical *exchange) {
  return exchange->partitioning.kind != PARTITION_SINGLE &&
         exchange->exchange.origin != ORIGIN_BY_NUM;
}

// False when some leaf is not a shuffle that may be coalesced.
static bool gather_group(Reads *reads, const Physical *node, Group *group) {
  const Shuffle *shuffle = shuffle_of(reads, node);
  if (shuffle) {
    LIST_PUSH(reads->arena, group->stages, node);
    for (int r = 0; r < shuffle_reducer_count(shuffle); r++)
      group->bytes += shuffle_reducer_bytes(shuffle, r);
    return may_coalesce(node->children.items[0]);
  }
  if (node->kind == PHYSICAL_QUERY_STAGE)
    return node->children.items[0]->kind == PHYSICAL_BROADCAST;
  LIST_EACH(child, node->children) TRY(gather_group(reads, child, group));
  return node->children.count > 0;
}

static bool pairs_partitions(const Physical *node) {
  if (node->kind == PHYSICAL_UNION) return node->global;
  return node->kind == PHYSICAL_JOIN &&
         (node->join.strategy == JOIN_SORT_MERGE || node->join.strategy == JOIN_SHUFFLED_HASH);
}

static void find_groups(Reads *reads, const Physical *node) {
  if (!pairs_partitions(node) && node->kind != PHYSICAL_QUERY_STAGE) {
    LIST_EACH(child, node->children) find_groups(reads, child);
    return;
  }
  Group group = {0};
  if (gather_group(reads, node, &group) && group.stages.count)
    LIST_PUSH(reads->arena, reads->groups, group);
}

static int64_t reducer_bytes(const Reads *reads, const Group *group, int reducer) {
  int64_t bytes = 0;
  LIST_EACH(stage, group->stages) bytes += shuffle_reducer_bytes(shuffle_of(reads, stage), reducer);
  return bytes;
}

// Packs adjacent reducers up to the target, merging a run that is too small into a neighbour.
static ShuffleSliceList pack_reducers(const Reads *reads, const Group *group, int reducers,
                                      int64_t target) {
  ShuffleSliceList slices = {0};
  int start = 0;
  int64_t open = 0, previous = 0;
  for (int r = 0; r < reducers; r++) {
    int64_t bytes = reducer_bytes(reads, group, r);
    bool too_small = open < MIN_PARTITION_BYTES;
    if (r == start || open + bytes <= target ||
        (too_small && !(previous > 0 && previous < bytes))) {
      open += bytes;
      continue;
    }
    if (too_small)
      slices.items[slices.count - 1].end_reducer = r;
    else
      LIST_PUSH(reads->arena, slices, (ShuffleSlice){start, r, 0, 0});
    previous = too_small ? previous + open : open;
    start = r;
    open = bytes;
  }
  if (open < MIN_PARTITION_BYTES && previous > 0)
    slices.items[slices.count - 1].end_reducer = reducers;
  else
    LIST_PUSH(reads->arena, slices, (ShuffleSlice){start, reducers, 0, 0});
  return slices;
}

static void coalesce_group(const Reads *reads, Group *group, int64_t all_bytes) {
  const Settings *settings = reads->query->context.settings;
  int reducers = shuffle_reducer_count(shuffle_of(reads, group->stages.items[0]));
  LIST_EACH(stage, group->stages) {
    if (shuffle_reducer_count(shuffle_of(reads, stage)) != reducers) return;
  }
  double share = all_bytes ? (double)group->bytes / (double)all_bytes : 1.0 / reads->groups.count;
  int64_t least_count = MAX(1, (int64_t)(settings->parallelism * share + 0.5));
  int64_t target =
      MIN(settings->advisory_partition_bytes, (group->bytes + least_count - 1) / least_count);
  ShuffleSliceList slices = pack_reducers(reads, group, reducers, MAX(target, MIN_PARTITION_BYTES));
  if (slices.count < reducers) group->slices = slices;
}

static const Physical *new_read(const Reads *reads, const Physical *stage, ShuffleSliceList slices,
                                bool local) {
  return physical_new(reads->arena, (Physical){.kind = PHYSICAL_SHUFFLE_READ,
                                               .children = PHYSICALS(reads->arena, stage),
                                               .output = stage->output,
                                               .read = {slices, local}});
}

static const Physical *add_coalesced_reads(const Physical *node, void *state) {
  const Reads *reads = state;
  if (node->kind != PHYSICAL_QUERY_STAGE)
    return physical_map_children(reads->arena, node, add_coalesced_reads, state);
  LIST_EACH(group, reads->groups) {
    LIST_EACH(stage, group.stages) {
      if (stage != node || group.slices.count == 0) continue;
      ShuffleSliceList slices = {0};
      LIST_EACH(slice, group.slices) {
        slice.end_map = shuffle_map_count(shuffle_of(reads, node));
        LIST_PUSH(reads->arena, slices, slice);
      }
      return new_read(reads, node, slices, false);
    }
  }
  return node;
}

// Where part `index` starts when `total` things are dealt into `parts`, the larger parts first.
static int even_start(int total, int parts, int index) {
  return index * (total / parts) + MIN(index, total % parts);
}

static const Physical *local_read(const Reads *reads, const Physical *node) {
  const Physical *stage = node->kind == PHYSICAL_SHUFFLE_READ ? node->children.items[0] : node;
  const Shuffle *shuffle = shuffle_of(reads, stage);
  if (!shuffle) return node;
  const Physical *exchange = stage->children.items[0];
  if (exchange->exchange.origin != ORIGIN_REQUIREMENTS ||
      exchange->partitioning.kind != PARTITION_HASH)
    return node;
  int maps = shuffle_map_count(shuffle), reducers = shuffle_reducer_count(shuffle);
  int wanted = node == stage ? reducers : node->read.slices.count;
  if (maps == 0) return node;
  ShuffleSliceList slices = {0};
  int per_map = wanted / maps;
  for (int i = 0; i < (per_map ? maps * per_map : wanted); i++) {
    ShuffleSlice slice = {0, reducers, even_start(maps, wanted, i),
                          even_start(maps, wanted, i + 1)};
    if (per_map)
      slice = (ShuffleSlice){even_start(reducers, per_map, i % per_map),
                             even_start(reducers, per_map, i % per_map + 1), i / per_map,
                             i / per_map + 1};
    LIST_PUSH(reads->arena, slices, slice);
  }
  return new_read(reads, stage, slices, true);
}

static bool relies_on_partitioning(const Physical *node) {
  switch (node->kind) {
    case PHYSICAL_AGGREGATE: return node->aggregate.needs_distribution;
    case PHYSICAL_WINDOW: return true;
    case PHYSICAL_WINDOW_LIMIT: return node->global;
    default: return pairs_partitions(node);
  }
}

// A broadcast join needs nothing of the shuffle on its probe side, unless an operator above does.
static const Physical *add_local_reads(const Physical *node, void *state) {
  const Reads *reads = state;
  if (node->kind == PHYSICAL_QUERY_STAGE || relies_on_partitioning(node)) return node;
  node = physical_map_children(reads->arena, node, add_local_reads, state);
  if (node->kind != PHYSICAL_JOIN || node->join.strategy != JOIN_BROADCAST_HASH) return node;
  PhysicalList sides = physical_list(reads->arena, node->children.items, 2);
  sides.items[node->join.build_left] = local_read(reads, sides.items[node->join.build_left]);
  return physical_with_children(reads->arena, node, sides);
}

const Physical *adaptive_plan_reads(Query *query, const Physical *root) {
  Reads reads = {.query = query, .arena = query->context.arena};
  if (query->context.settings->coalesce_partitions) find_groups(&reads, root);
  int64_t all_bytes = 0;
  LIST_EACH(group, reads.groups) all_bytes += group.bytes;
  for (int i = 0; i < reads.groups.count; i++)
    coalesce_group(&reads, &reads.groups.items[i], all_bytes);
  return add_local_reads(local_read(&reads, add_coalesced_reads(root, &reads)), &reads);
}
