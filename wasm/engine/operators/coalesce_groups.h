// Which of its child's partitions each partition of a Coalesce reads.
#pragma once

#include "physical/physical.h"

// In the order of reading.
IntList coalesce_group(Arena *arena, const Physical *node, int partition);
