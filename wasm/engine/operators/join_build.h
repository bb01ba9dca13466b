// The side of a join that is held whole, and how the other side's rows find their candidates in it.
#pragma once

#include "column/key_table.h"
#include "operators/broadcast.h"
#include "operators/operators.h"

// A side that one task builds for itself has the same form as a broadcast one.
struct Broadcast {
  Batch rows;
  Batch keys;
  double cost;

  // Of a hash join. The rows with key number n are members[starts[n]] up to members[starts[n + 1]],
  // latest first as in Spark. Both are NULL when each row has its own key, whose number is the
  // row's.
  KeyTable *table;
  const int32_t *starts, *members;
  bool has_null_key;
};

// Reads all of `input`, a cursor over `side`. With `hashed`, indexes it by the keys.
[[nodiscard]] bool join_build(Opening opening, Cursor *input, const Physical *side, ExprList keys,
                              bool hashed, Broadcast **out, Error *error);

// The candidates of one row: positions in `members` if there are any, and otherwise rows.
typedef struct {
  int32_t begin, end;
} Span;

void join_match_by_hash(const Broadcast *build, KeyCoder *coder, const Batch *keys, Span *spans);

// Both sides are sorted, and `group` carries the last span from batch to batch. A row without
// candidates gets an empty span at the place where they would have been.
void join_match_by_merge(const Broadcast *build, Ordering ordering, Span *group, const Batch *keys,
                         Span *spans);
