// How a physical node's rows are spread over partitions, and ordered within each.
#pragma once

#include "physical/physical.h"

// Every description that holds of the node's partitions; none when nothing is known.
typedef struct {
  LIST(Partitioning) ways;
  bool coalesced;  // adaptive execution has merged them, so they line up with no fresh shuffle
} Spread;
Spread physical_spread(Arena *arena, const Physical *node);

// EXPR_ORDERs, whose further args are expressions known to equal the first.
ExprList physical_ordering(Arena *arena, const Physical *node);
bool ordering_satisfies(ExprList actual, ExprList required);
ExprList ascending_by(Arena *arena, ExprList keys);

bool partitioning_equal(Partitioning a, Partitioning b);
// Whether all of a union's children are in one partition, or hashed alike on the same columns.
bool union_lines_up(Arena *arena, const Physical *node);
