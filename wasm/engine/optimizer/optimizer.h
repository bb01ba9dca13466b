// Rewrites an analyzed plan, with its caches already substituted, into Spark's optimized plan.
#pragma once

#include "optimizer/estimates.h"

// The result has the same columns by position, but they may have other ids.
[[nodiscard]] bool optimize(const Context *context, const Plan *plan, const Plan **out,
                            Error *error);
