// Turns an optimized plan into Spark's physical plan.
#pragma once

#include "physical/physical.h"

// Spark compiles no node with more fields than this, and reads no such cache as vectors.
enum { MAX_COMPILED_FIELDS = 100 };

// The plan that explain() shows before anything runs. When it is adaptive, its root is a
// PHYSICAL_ADAPTIVE whose child has its exchanges but no codegen ids and no reuse marks.
[[nodiscard]] bool plan_physical(const Context *context, const Plan *optimized,
                                 const Physical **out, Error *error);

// The same for rows that are written out, where a limit at the top takes an exchange like any
// other.
[[nodiscard]] bool plan_physical_write(const Context *context, const Plan *optimized,
                                       const Physical **out, Error *error);

// The steps that adaptive execution repeats as it goes.

// Adds the exchanges and sorts that are missing, and drops those no longer needed. Query stages are
// leaves that offer the partitioning of what they hold.
const Physical *physical_ensure_requirements(const Context *context, const Physical *root);
// Numbers the codegen runs from *next_id on, without entering query stages.
const Physical *physical_assign_codegen(Arena *arena, const Physical *root, int *next_id);
// Whether two subtrees give the same rows, column ids aside, so that one exchange serves both.
bool physical_same_result(const Physical *a, const Physical *b);
// Whether a join of this type can run with that side broadcast and the other streamed past it.
bool join_can_broadcast(JoinType type, bool left);
// A join without keys, with its strategy and build side chosen for sides of these sizes.
Physical join_choose_unkeyed(Physical join, double left_bytes, double right_bytes,
                             double threshold);
