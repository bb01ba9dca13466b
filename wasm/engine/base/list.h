// Growable arrays in an arena, passed by value. A zeroed list is empty. Pushing onto one copy of
// a list never changes what another copy sees.
#pragma once

#include "base/arena.h"

typedef struct {
  const void *items;
  int used, capacity;
  Arena *arena;
} ListRoom;

#define LIST(Item)  \
  struct {          \
    Item *items;    \
    int count;      \
    ListRoom *room; \
  }

// Returns `items`, or a larger copy, with the slot after the last one claimed for the caller.
void *list_claim(Arena *arena, const void *items, int count, ListRoom **room, size_t item_size);

// The item is evaluated before the list grows.
#define LIST_PUSH(arena, list, ...)                                                             \
  do {                                                                                          \
    typeof(*(list).items) pushed_ = (__VA_ARGS__);                                              \
    (list).items = list_claim(arena, (list).items, (list).count, &(list).room, sizeof pushed_); \
    (list).items[(list).count++] = pushed_;                                                     \
  } while (0)

// Declares `item` as a copy of each element in turn; `break` and `continue` work as usual.
#define LIST_EACH(item, list)                                                             \
  for (int item##_index = 0, item##_more = 1; item##_more && item##_index < (list).count; \
       item##_more = !item##_more, item##_index++)                                        \
    for (typeof(*(list).items) item = (list).items[item##_index]; item##_more; item##_more = 0)

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

typedef LIST(const char *) NameList;
typedef LIST(int) IntList;
