// Scans a cache or a checkpoint, decoding only the columns that the query uses.
#include "operators/scan_cache.h"

#include "base/memory.h"
#include "cache/block_reader.h"
#include "cache/decoder.h"
#include "operators/cache_pruning.h"
#include "operators/operators.h"

typedef struct {
  Opening opening;
  const Physical *plan;
  Cursor *cursor;
} PlanRows;

static bool open_rows(void *state, Arena *arena, Error *error) {
  PlanRows *rows = state;
  rows->opening.arena = arena;
  return cursor_open(rows->opening, rows->plan, &rows->cursor, error);
}

static bool next_rows(void *state, int want, Batch *out, Error *error) {
  return cursor_next(((PlanRows *)state)->cursor, want, out, error);
}

static bool open_block(Opening opening, const CacheSource *source, const bool *wanted,
                       BlockReader **out, Error *error) {
  PlanRows *rows = NEW(opening.arena, PlanRows);
  *rows = (PlanRows){opening, source->data.physical, NULL};
  BlockRef ref = {opening.task, source->blocks, opening.partition};
  return block_reader_open(opening.arena, ref, (RowSource){rows, open_rows, next_rows}, wanted, out,
                           error);
}

bool cache_source_fill(const CacheSource *source, Task *task, Error *error) {
  BlockReader *reader;
  return open_block((Opening){task, task->arena, task->partition}, source, NULL, &reader, error);
}

typedef struct {
  Cursor cursor;
  const Physical *node;
  const BatchFormat *format;
  BlockReader *reader;
  int *positions;  // of each output column in the cached batches
  Decoder *decoders;
  Arena *batch_arena, *scratch;
  int rows_left;  // in the cached batch
} CacheScan;

static bool fail_decoding(Error *error) {
  return memory_check(error) &&
         error_raise(error, ERR_PROTOCOL, "A cached block could not be decoded.");
}

static bool is_pruned(const CacheScan *scan, const CachedBatch *batch) {
  if (!scan->node->cache.pruning) return false;
  LIST_EACH(predicate, scan->node->exprs) {
    if (!batch_may_match(batch, scan->node->cache.columns, predicate)) return true;
  }
  return false;
}

// Leaves `rows_left` at 0 when there are no more.
static bool next_cached_batch(CacheScan *scan, Error *error) {
  const CachedBatch *batch;
  do {
    TRY(task_check(scan->cursor.task, error) && block_reader_next(scan->reader, &batch, error));
    if (!batch) return true;
    if (block_reader_found(scan->reader) && !scan->format->as_rows)
      scan->cursor.task->metrics.input_records++;
  } while (is_pruned(scan, batch));
  arena_reset(scan->batch_arena);
  scan->rows_left = (int)batch->rows;
  LIST_EACH(column, scan->node->output) {
    if (!decoder_open(scan->batch_arena, batch, scan->positions[column_index], column->type,
                      &scan->decoders[column_index]))
      return fail_decoding(error);
  }
  return true;
}

static bool scan_next(Cursor *self, int want, Batch *out, Error *error) {
  CacheScan *scan = (CacheScan *)self;
  if (scan->rows_left == 0) TRY(next_cached_batch(scan, error));
  arena_reset(scan->scratch);
  *out = batch_new(scan->scratch, scan->node->output.count, MIN(want, scan->rows_left));
  for (int c = 0; out->rows && c < out->width; c++)
    if (!decoder_read(&scan->decoders[c], scan->scratch, out->rows, &out->columns[c]))
      return fail_decoding(error);
  scan->rows_left -= out->rows;
  if (block_reader_found(scan->reader) && scan->format->as_rows &&
      !cache_scan_source(scan->node)->blocks->unlisted)
    self->task->metrics.input_records += out->rows;
  return true;
}

static bool scan_peek(Cursor *self, ExprList columns, Batch *out) {
  CacheScan *scan = (CacheScan *)self;
  arena_reset(scan->scratch);
  *out = batch_new(scan->scratch, scan->node->output.count, MIN(BATCH_ROWS, scan->rows_left));
  for (int i = 0; out->rows && i < columns.count; i++) {
    int c = exprs_find_id(scan->node->output, columns.items[i]->id);
    Decoder *copy = arena_copy(scan->scratch, &scan->decoders[c], sizeof *copy);
    TRY(decoder_read(copy, scan->scratch, out->rows, &out->columns[c]));
  }
  return true;
}

bool cache_scan_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  Arena *arena = opening.arena;
  const CacheSource *source = cache_scan_source(node);
  CacheScan *scan = CURSOR_NEW(opening, CacheScan, scan_next);
  scan->cursor.peek = scan_peek;
  scan->node = node;
  scan->format = &source->blocks->format;
  scan->positions = NEW_ARRAY(arena, int, node->output.count);
  scan->decoders = NEW_ARRAY(arena, Decoder, node->output.count);
  scan->batch_arena = arena_child(arena);
  scan->scratch = arena_child(arena);
  bool *wanted = NEW_ARRAY(arena, bool, node->cache.columns.count);
  LIST_EACH(column, node->output) {
    scan->positions[column_index] = exprs_find_id(node->cache.columns, column->id);
    wanted[scan->positions[column_index]] = true;
  }
  *out = &scan->cursor;
  return open_block(opening, source, wanted, &scan->reader, error);
}
