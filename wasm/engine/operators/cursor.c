// Choosing the operator for a node, and pulling batches from it.
#include "base/memory.h"
#include "operators/operators.h"

static CursorOpener *opener_for(PhysicalKind kind) {
  switch (kind) {
    case PHYSICAL_CSV_SCAN: return csv_scan_open;
    case PHYSICAL_CACHE_SCAN:
    case PHYSICAL_CHECKPOINT_SCAN: return cache_scan_open;
    case PHYSICAL_RANGE: return range_open;
    case PHYSICAL_LOCAL_SCAN:
    case PHYSICAL_RDD_SCAN: return local_scan_open;
    case PHYSICAL_ONE_ROW:
    case PHYSICAL_EMPTY: return one_row_open;
    case PHYSICAL_PROJECT: return project_open;
    case PHYSICAL_FILTER: return filter_open;
    case PHYSICAL_AGGREGATE: return aggregate_open;
    case PHYSICAL_SORT: return sort_open;
    case PHYSICAL_LOCAL_LIMIT:
    case PHYSICAL_GLOBAL_LIMIT:
    case PHYSICAL_COLLECT_LIMIT: return limit_open;
    case PHYSICAL_TAKE_ORDERED: return take_ordered_open;
    case PHYSICAL_COLLECT_TAIL: return tail_open;
    case PHYSICAL_JOIN: return join_open;
    case PHYSICAL_UNION: return union_open;
    case PHYSICAL_COALESCE: return coalesce_open;
    case PHYSICAL_WINDOW: return window_open;
    case PHYSICAL_WINDOW_LIMIT: return window_limit_open;
    case PHYSICAL_EXPAND: return expand_open;
    case PHYSICAL_GENERATE: return generate_open;
    case PHYSICAL_SAMPLE: return sample_open;
    case PHYSICAL_PYTHON: return python_udf_open;
    case PHYSICAL_EXCHANGE:
    case PHYSICAL_SHUFFLE_READ: return shuffle_read_open;
    case PHYSICAL_BROADCAST:
    case PHYSICAL_ADAPTIVE:
    case PHYSICAL_QUERY_STAGE:
    case PHYSICAL_RESULT_STAGE: break;
  }
  return NULL;
}

bool cursor_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  while (!opener_for(node->kind)) node = only_child(node);
  return opener_for(node->kind)(opening, node, out, error);
}

bool cursor_next(Cursor *cursor, int want, Batch *out, Error *error) {
  TRY(task_check(cursor->task, error));
  *out = (Batch){0};
  return cursor->next(cursor, MIN(want, BATCH_ROWS), out, error);
}

bool cursor_store(Cursor *input, Program *program, bool borrow, RowStore *store, Error *error) {
  TRY(row_store_reserve(store, input->expected_rows, error));
  for (;;) {
    Batch batch;
    TRY(cursor_next(input, BATCH_ROWS, &batch, error));
    if (batch.rows == 0) return true;
    Batch made = batch;
    if (program) TRY(program_run(program, &batch, &made, error));
    TRY(row_store_append(store, &made, borrow, error));
  }
}

Cursor *cursor_new(Opening opening, size_t size, bool (*next)(Cursor *, int, Batch *, Error *)) {
  Cursor *cursor = arena_alloc(opening.arena, size);
  *cursor = (Cursor){.next = next, .task = opening.task};
  return cursor;
}
