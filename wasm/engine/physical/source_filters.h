// The simple conditions that Spark hands to a data source, which explain() lists as PushedFilters.
#pragma once

#include "plan/expr.h"

bool source_filter_accepts(const Expr *condition);
// As in GreaterThan(quantity,1). The condition must be one that is accepted.
void source_filter_print(Buffer *out, const Expr *condition);
