// Growth of arena lists. A list may extend in place only if it is the longest user of its room.
#include "base/list.h"

#include <string.h>

void *list_claim(Arena *arena, const void *items, int count, ListRoom **room, size_t item_size) {
  ListRoom *old = *room;
  if (old && old->arena == arena && old->items == items && old->used == count &&
      count < old->capacity) {
    old->used++;
    return (void *)items;
  }
  int capacity = count < 2 ? 4 : 2 * count;
  void *grown = arena_raw(arena, item_size * (size_t)capacity);
  if (count) memcpy(grown, items, item_size * (size_t)count);
  *room = arena_raw(arena, sizeof **room);
  **room = (ListRoom){grown, count + 1, capacity, arena};
  return grown;
}
