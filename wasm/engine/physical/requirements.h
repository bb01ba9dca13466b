// What each physical node needs of its input.
#pragma once

#include "physical/physical.h"

// Whether the node needs its input partitioned in a certain way, or broadcast.
bool physical_needs_distribution(const Physical *node);
