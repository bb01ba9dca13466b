// Copies result rows out of their tasks, and refuses a result that Python could not hold.
#include "scheduler/gather.h"

#include <stdatomic.h>

typedef struct {
  Gatherer *gatherer;
  Arena **arenas;  // one per task, since an arena serves one thread
  Table *parts;
} Gathering;

static bool keep_rows(void *state, int partition, Cursor *rows, Error *error) {
  (void)partition;
  const Gathering *gathering = state;
  int index = rows->task->index;
  for (Batch batch;;) {
    TRY(cursor_next(rows, BATCH_ROWS, &batch, error));
    if (batch.rows == 0) return true;
    int values = batch.rows * MAX(batch.width, 1);
    if (atomic_fetch_sub(&gathering->gatherer->values_left, values) < values)
      return error_raise(
          error, ERR_LIMIT,
          "This result has more than %d million values (rows times columns), the most that "
          "Larder hands to Python. Aggregate it first, or use limit() or show().",
          MOST_RESULT_VALUES / 1000000);
    TRY(table_append(gathering->arenas[index], &gathering->parts[index], &batch, error));
  }
}

bool gather_partitions(Gatherer *gatherer, const Physical *plan, const int *partitions, int count,
                       Table *parts, Error *error) {
  Gathering gathering = {gatherer, NEW_ARRAY(gatherer->arena, Arena *, count), parts};
  for (int i = 0; i < count; i++) gathering.arenas[i] = arena_child(gatherer->arena);
  return job_for_each(gatherer->scheduler, plan, partitions, count, keep_rows, &gathering, error);
}

bool gather_without_job(const Physical *plan, Table *out) {
  *out = plan->kind == PHYSICAL_LOCAL_SCAN ? *plan->local.table : (Table){0};
  return plan->kind == PHYSICAL_LOCAL_SCAN || plan->kind == PHYSICAL_EMPTY;
}

bool gather_all(Gatherer *gatherer, const Physical *plan, Table *out, Error *error) {
  if (gather_without_job(plan, out)) return true;
  int count = physical_partition_count(plan);
  Table *parts = NEW_ARRAY(gatherer->arena, Table, count);
  TRY(gather_partitions(gatherer, plan, NULL, count, parts, error));
  for (int i = 0; i < count; i++) table_adopt(gatherer->arena, out, &parts[i]);
  return true;
}
