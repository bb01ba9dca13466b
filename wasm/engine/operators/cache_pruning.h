// Skipping cached batches whose bounds show that no row can pass a scan's predicates.
#pragma once

#include "cache/batch.h"
#include "plan/expr.h"

// `columns` are the relation's, one per column of the batch.
bool batch_may_match(const CachedBatch *batch, ExprList columns, const Expr *predicate);
