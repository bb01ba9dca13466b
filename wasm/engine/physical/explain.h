// The text of explain(), in each of Spark's modes.
#pragma once

#include "physical/physical.h"

typedef struct {
  const Plan *parsed, *analyzed, *optimized;
  const Physical *physical;
} QueryPlans;

// `mode` is simple, extended, cost or formatted; any other is an error.
[[nodiscard]] bool explain(const Context *context, const QueryPlans *plans, const char *mode,
                           Buffer *out, Error *error);

// The whole tree with every detail, as an unnamed cache is called in the storage list.
void physical_print_tree(const Context *context, const Physical *root, Buffer *out);
// One node's name, and its line in simple mode.
const char *physical_name(Arena *arena, const Physical *node);
void physical_print_node(const Context *context, const Physical *node, Buffer *out);
