// Union and Coalesce, which renumber or join partitions without moving rows.
#include "operators/coalesce_groups.h"
#include "operators/operators.h"

typedef struct {
  const Physical *node;
  int partition;
} Part;

// Several partitions, one after another.
typedef struct {
  Cursor cursor;
  LIST(Part) parts;
  int opened;
  Arena *part_arena;
  Cursor *input;
} Chain;

static bool chain_next(Cursor *cursor, int want, Batch *out, Error *error) {
  Chain *self = (Chain *)cursor;
  for (;;) {
    if (self->input) TRY(cursor_next(self->input, want, out, error));
    if (out->rows > 0) return true;
    self->input = NULL;
    arena_reset(self->part_arena);
    if (self->opened == self->parts.count) return true;
    Part part = self->parts.items[self->opened++];
    Opening opening = {cursor->task, self->part_arena, part.partition};
    TRY(cursor_open(opening, part.node, &self->input, error));
  }
}

static Chain *chain_new(Opening opening, Cursor **out) {
  Chain *self = CURSOR_NEW(opening, Chain, chain_next);
  self->part_arena = arena_child(opening.arena);
  *out = &self->cursor;
  return self;
}

bool union_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  if (node->global) {
    Chain *chain = chain_new(opening, out);
    LIST_EACH(child, node->children) {
      if (opening.partition >= physical_partition_count(child)) continue;
      LIST_PUSH(opening.arena, chain->parts, (Part){child, opening.partition});
    }
    return true;
  }
  int child = 0;
  for (; child < node->children.count - 1; child++) {
    int count = physical_partition_count(node->children.items[child]);
    if (opening.partition < count) break;
    opening.partition -= count;
  }
  return cursor_open(opening, node->children.items[child], out, error);
}

bool coalesce_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  (void)error;
  Chain *chain = chain_new(opening, out);
  IntList group = coalesce_group(opening.arena, node, opening.partition);
  LIST_EACH(partition, group) {
    LIST_PUSH(opening.arena, chain->parts, (Part){only_child(node), partition});
  }
  return true;
}
