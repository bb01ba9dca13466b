// Reproduces the iteration order of Java's HashMap and of Scala's immutable Map.
#include "dataframe/map_order.h"

#include "dataframe/utf16.h"

enum { JAVA_FIRST_BUCKETS = 16, SCALA_ORDERED_ENTRIES = 4, TRIE_BITS = 5 };

static uint32_t java_hash(const char *key) {
  uint32_t hash = 0;
  for (Str rest = str_of(key); rest.length;) {
    uint32_t point = utf8_take(&rest);
    if (utf16_units(point) == 2) {
      hash = hash * 31 + 0xD7C0 + (point >> 10);
      point = 0xDC00 + (point & 0x3FF);
    }
    hash = hash * 31 + point;
  }
  return hash;
}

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

IntList map_order(Arena *arena, NameList keys) {
  uint32_t *hashes = NEW_ARRAY(arena, uint32_t, keys.count);
  LIST_EACH(key, keys) hashes[key_index] = java_hash(key);
  IntList java = {0}, scala = {0};
  uint32_t buckets = JAVA_FIRST_BUCKETS;
  while (buckets * 3 / 4 < (uint32_t)keys.count) buckets *= 2;
  for (uint32_t bucket = 0; bucket < buckets; bucket++)
    for (int i = 0; i < keys.count; i++)
      if ((hashes[i] ^ hashes[i] >> 16) % buckets == bucket) LIST_PUSH(arena, java, i);
  if (keys.count <= SCALA_ORDERED_ENTRIES) return java;
  walk_trie(arena, hashes, java, 0, &scala);
  return scala;
}
