// The small side of a join, gathered once and shared by every task.
#pragma once

#include "operators/cursor.h"

// Indexes the rows by the node's keys. `rows` must last as long as the arena. Readers share out
// `cost` (see Metrics) by adding cost / their node's partition count.
[[nodiscard]] bool broadcast_new(Arena *arena, const Physical *node, const Table *rows, double cost,
                                 Broadcast **out, Error *error);
