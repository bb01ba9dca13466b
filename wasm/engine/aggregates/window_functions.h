// The functions that exist only over a window, as the window operator tells them apart.
#pragma once

#include "plan/expr.h"

typedef enum {
  WINDOW_AGGREGATE,
  WINDOW_ROW_NUMBER,
  WINDOW_RANK,
  WINDOW_DENSE_RANK,
  WINDOW_PERCENT_RANK,
  WINDOW_CUME_DIST,
  WINDOW_NTILE,      // (buckets)
  WINDOW_LAG,        // (value, offset, default)
  WINDOW_LEAD,       // the same
  WINDOW_NTH_VALUE,  // (value, n)
} WindowKind;

// In Expr.flags.
enum { WINDOW_IGNORES_NULLS = 4 };

WindowKind window_kind(const Expr *call);
