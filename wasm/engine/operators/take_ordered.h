// The driver's half of a TakeOrderedAndProject that is collected.
#pragma once

#include "operators/cursor.h"

// `parts` are the partitions' own first rows: sorted, and with the columns of the node's child.
// Merges them as Spark does, ties included, then drops the offset and projects.
[[nodiscard]] bool take_ordered_merge(Arena *arena, const Physical *node, const Table *parts,
                                      int part_count, Table *out, Error *error);
