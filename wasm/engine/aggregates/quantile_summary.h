// The Greenwald-Khanna summary behind percentile_approx, with Spark's buffering and thresholds.
// Each group's summary is its accumulator's object. `relative_error` is 1 / accuracy.
#pragma once

#include "aggregates/object.h"

[[nodiscard]] bool summary_insert(Accumulator *self, int group, double relative_error, double value,
                                  Error *error);
// Folds the values that are still buffered into the summary. The next two need this first.
[[nodiscard]] bool summary_compress(Accumulator *self, int group, double relative_error,
                                    Error *error);
[[nodiscard]] bool summary_merge(Accumulator *self, int group, double relative_error, Str other,
                                 Error *error);
// Of a summary that is not empty.
double summary_query(Str summary, double relative_error, double fraction);
