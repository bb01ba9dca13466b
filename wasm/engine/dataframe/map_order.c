// Reproduces the iteration order of Scala's immutable Map and Set.
#include "dataframe/map_order.h"

#include "column/java_map.h"

enum { SCALA_ORDERED_ENTRIES = 4, TRIE_BITS = 5 };

static uint32_t scala_spread(uint32_t hash) {
  hash += ~(hash << 9);
  hash ^= hash >> 14;
  hash += hash << 4;
  return hash ^ hash >> 10;
}

// A node of the trie gives the entries that are alone in their slots, and then its subtrees.
static void walk_trie(Arena *arena, const uint32_t *hashes, IntList entries, int shift,
                      IntList *out) {
  if (shift >= 32) {
    LIST_EACH(entry, entries) LIST_PUSH(arena, *out, entry);
    return;
  }
  IntList slots[1 << TRIE_BITS] = {0};
  LIST_EACH(entry, entries) {
    LIST_PUSH(arena, slots[(scala_spread(hashes[entry]) >> shift) % COUNT_OF(slots)], entry);
  }
  for (int i = 0; i < COUNT_OF(slots); i++)
    if (slots[i].count == 1) LIST_PUSH(arena, *out, slots[i].items[0]);
  for (int i = 0; i < COUNT_OF(slots); i++)
    if (slots[i].count > 1) walk_trie(arena, hashes, slots[i], shift + TRIE_BITS, out);
}

static const uint32_t *hashes_of(Arena *arena, NameList keys) {
  uint32_t *hashes = NEW_ARRAY(arena, uint32_t, keys.count);
  LIST_EACH(key, keys) {
    hashes[key_index] = java_hash(type_of(TYPE_STRING), (Value){.s = str_of(key)}, true);
  }
  return hashes;
}

static IntList scala_order(Arena *arena, const uint32_t *hashes, IntList added) {
  if (added.count <= SCALA_ORDERED_ENTRIES) return added;
  IntList order = {0};
  walk_trie(arena, hashes, added, 0, &order);
  return order;
}

IntList map_order(Arena *arena, NameList keys) {
  const uint32_t *hashes = hashes_of(arena, keys);
  uint32_t buckets = java_map_buckets(JAVA_MAP_CAPACITY, keys.count);
  const uint32_t *order = java_map_order(arena, hashes, keys.count, buckets);
  IntList java = {0};
  for (int i = 0; order && i < keys.count; i++) LIST_PUSH(arena, java, (int)order[i]);
  return scala_order(arena, hashes, java);
}

IntList set_order(Arena *arena, NameList keys) {
  IntList added = {0};
  LIST_EACH(key, keys) {
    int first = 0;
    while (strcmp(keys.items[first], key) != 0) first++;
    if (first == key_index) LIST_PUSH(arena, added, first);
  }
  return scala_order(arena, hashes_of(arena, keys), added);
}
