// Spark's sameResult as a hash: equal for two analyzed plans exactly when its cache would match
// them. Column ids, aliases, views, hints, projections that only rename and the order of
// commutative operands do not count.
#pragma once

#include "plan/plan.h"

typedef struct {
  uint64_t high, low;
} Fingerprint;

// One entry per node of a plan, in the plan's shape.
typedef struct FingerprintTree {
  Fingerprint value;
  struct FingerprintTree *children;
} FingerprintTree;

FingerprintTree fingerprint_tree(Arena *arena, const Plan *plan);
Fingerprint fingerprint_plan(const Plan *plan);

static inline bool fingerprint_equal(Fingerprint a, Fingerprint b) {
  return a.high == b.high && a.low == b.low;
}
