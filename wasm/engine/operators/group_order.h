// The order in which Spark's compiled hash aggregate gives up its groups.
#pragma once

#include "physical/physical.h"

// `keys` has a row for each group, in order of arrival, and `order` numbers those rows. Moves the
// groups that Spark keeps in its second map to the end.
void order_hashed_groups(Arena *scratch, const Physical *aggregate, const Batch *keys,
                         int32_t *order);
