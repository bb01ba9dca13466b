// Running one partition of a physical node. Each operator is a cursor that pulls from its
// children; it sees batches and its own state, and takes no lock.
#pragma once

#include "physical/physical.h"
#include "tasks/task.h"

typedef struct Cursor Cursor;

// An operator's state starts with this.
struct Cursor {
  bool (*next)(Cursor *self, int want, Batch *out, Error *error);
  // Optional. Shows some of the coming rows without counting them, filling in only these columns.
  // It may show none. False if it cannot, which is no error: `next` may never get that far.
  bool (*peek)(Cursor *self, ExprList columns, Batch *out);
  Task *task;

  // Promises that spare a reader work. Either may be left zero.
  bool lasting;           // strings and items stay valid for as long as the opening's arena
  int64_t expected_rows;  // how many rows there will be in all
};

typedef struct {
  Task *task;
  Arena *arena;  // holds the cursor's state, and releases its resources by ending
  int partition;
} Opening;

typedef bool CursorOpener(Opening opening, const Physical *node, Cursor **out, Error *error);

// Picks the operator. Stages and other wrappers are looked through.
[[nodiscard]] bool cursor_open(Opening opening, const Physical *node, Cursor **out, Error *error);

// Gives 1 to `want` rows (at most BATCH_ROWS), or 0 at the end, valid until the next call. Under
// a limit, `want` is the rows still missing, and a streaming operator asks its child for no more:
// so rows that Spark would never reach are neither counted nor allowed to raise errors.
[[nodiscard]] bool cursor_next(Cursor *cursor, int want, Batch *out, Error *error);

// What to ask for when one input row may give all the rows that a limit still lacks. Going a row
// at a time is slow, so a long search returns to batches. `asks` starts at 0.
static inline int want_singly(int want, int *asks) {
  if (want >= BATCH_ROWS || *asks == BATCH_ROWS) return want;
  ++*asks;
  return 1;
}

CursorOpener csv_scan_open, cache_scan_open, python_udf_open;
