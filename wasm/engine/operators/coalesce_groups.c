// Spark cuts partitions into even runs, unless some of them prefer a host, as those with shuffled
// rows do. It then deals them out to balance the groups, with random numbers from a fixed seed.
#include "operators/coalesce_groups.h"

#include "base/java_random.h"
#include "operators/shuffle_parts.h"

enum { SEED = 7919, UNPLACED = -1 };

static bool prefers_host(const Physical *node, int partition) {
  switch (node->kind) {
    case PHYSICAL_EXCHANGE:
    case PHYSICAL_SHUFFLE_READ: return shuffle_read_rows(node, partition) > 0;
    case PHYSICAL_COALESCE: return false;
    // Blocks that appear later do not count, since the groups must not change between two jobs.
    case PHYSICAL_CACHE_SCAN: return node->cache.built;
    default: return node->children.count == 1 && prefers_host(only_child(node), partition);
  }
}

typedef struct {
  Arena *arena;
  int *group_of, *sizes;
  int group_count;
  int wanted;  // the group whose members are listed
  IntList members;
} Dealer;

static void place(Dealer *self, int partition, int group) {
  if (self->group_of[partition] != UNPLACED) return;
  self->group_of[partition] = group;
  self->sizes[group]++;
  if (group == self->wanted) LIST_PUSH(self->arena, self->members, partition);
}

static void fill_empty_groups(Dealer *self, IntList partitions) {
  for (int group = 0, next = 0; group < self->group_count; group++) {
    while (self->sizes[group] == 0 && next < partitions.count) {
      place(self, partitions.items[next++], group);
    }
  }
}

// The smaller of two random groups, or for a partition with a host, mostly the smallest of all.
static int choose_group(const Dealer *self, JavaRandom *random, bool has_host, int slack) {
  int first = java_random_below(random, self->group_count);
  int second = java_random_below(random, self->group_count);
  int drawn = self->sizes[first] < self->sizes[second] ? first : second, smallest = 0;
  if (!has_host) return drawn;
  for (int group = 1; group < self->group_count; group++) {
    if (self->sizes[group] < self->sizes[smallest]) smallest = group;
  }
  return self->sizes[drawn] + slack <= self->sizes[smallest] ? drawn : smallest;
}

IntList coalesce_group(Arena *arena, const Physical *node, int partition) {
  int count = physical_partition_count(only_child(node));
  int groups = MAX(1, MIN(count, node->partitioning.count));
  Dealer dealer = {
      arena, RAW_ARRAY(arena, int, count), NEW_ARRAY(arena, int, groups), groups, partition, {0}};
  bool *has_host = NEW_ARRAY(arena, bool, count);
  IntList hosted = {0}, unhosted = {0};
  for (int p = 0; p < count; p++) {
    dealer.group_of[p] = UNPLACED;
    has_host[p] = prefers_host(only_child(node), p);
    IntList *list = has_host[p] ? &hosted : &unhosted;
    LIST_PUSH(arena, *list, p);
  }
  if (hosted.count == 0) {
    int end = (int)((partition + 1) * (int64_t)count / groups);
    for (int p = (int)(partition * (int64_t)count / groups); p < end; p++)
      place(&dealer, p, partition);
    return dealer.members;
  }
  JavaRandom random = java_random_new(SEED);
  for (int group = 0; group < groups; group++) {
    place(&dealer, hosted.items[group == 0 ? 0 : java_random_below(&random, hosted.count)], group);
  }
  fill_empty_groups(&dealer, hosted);
  fill_empty_groups(&dealer, unhosted);
  for (int p = 0; p < count; p++) {
    if (dealer.group_of[p] != UNPLACED) continue;
    place(&dealer, p, choose_group(&dealer, &random, has_host[p], (int)(0.1 * count)));
  }
  return dealer.members;
}
