// Spark's generated code computes a projected column only when something uses it, so a row that a
// broadcast join drops never raises that column's ANSI errors.
#pragma once

#include "physical/physical.h"

// For running, not for printing: such a join, with those columns computed above it. Any other
// node is returned as it is.
const Physical *physical_defer_columns(Arena *arena, const Physical *node);
