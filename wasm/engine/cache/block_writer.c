// Tasks compute their blocks in parallel, noting the size at each point where Spark would check
// it. Each then waits for its turn, and the store replays those checks.
#include "cache/block_writer.h"

#include "base/json.h"
#include "base/memory.h"
#include "cache/footprint.h"

enum { CHECK_EVERY = 16 };  // batches

typedef struct {
  int64_t bytes;
  int schemes[SCHEME_COUNT];
} ColumnTally;

typedef struct {
  BlockRef ref;
  StorageLevel level;
  Arena *arena;
  Arena *source_arena;  // NULL once the source has been closed or handed on
  Encoder *encoder;
  bool complete;

  bool holding;  // batches as they are, in `rows`; otherwise they go to `writer`
  Leftovers rows;
  StreamWriter writer;
  DiskFault fault;

  int batches;
  int64_t plain_bytes;
  Footprint footprint;
  ColumnTally *columns;
  Metrics before;
  LIST(Metrics) metrics_at_checks;
} Writing;

static int64_t size_so_far(const Writing *w) {
  return w->level.deserialized ? footprint_bytes(&w->footprint) : w->writer.stream.bytes;
}

static void note_size(Writing *w, int64_t size) {
  buffer_append(&block_of(w->ref)->unroll_sizes, &size, sizeof size);
  LIST_PUSH(w->arena, w->metrics_at_checks, w->ref.task->metrics);
}

static void take_batch(Writing *w, CachedBatch *batch) {
  const Type *schema = w->ref.set->format.schema;
  footprint_add(&w->footprint, batch);
  for (int c = 0; c < schema->field_count; c++) {
    w->plain_bytes += batch->columns[c].plain_bytes;
    w->columns[c].bytes += batch->columns[c].length;
    w->columns[c].schemes[cached_scheme(batch, c, schema->fields[c].type)]++;
  }
  if (w->holding) {
    cached_batches_push(&w->rows.batches, batch);
  } else {
    cached_batch_write(&w->writer, batch);
    memory_free(batch);
  }
  if (w->batches++ % CHECK_EVERY == 0) note_size(w, size_so_far(w));
}

static void stream_from_now_on(Writing *w) {
  stream_writer_spill(&w->writer);
  for (int i = 0; i < cached_batches_count(&w->rows.batches); i++)
    cached_batch_write(&w->writer, cached_batches_at(&w->rows.batches, i));
  cached_batches_release(&w->rows.batches);
  w->holding = false;
}

// A block that outgrows the whole pool streams to disk from then on, or is given up at the next
// check.
static bool compute(Writing *w, Error *error) {
  int64_t pool = w->level.off_heap ? 0 : store_pool_bytes(w->ref.set->store);
  for (CachedBatch *batch; !w->complete;) {
    TRY(encoder_next(w->encoder, &batch, error));
    w->complete = !batch;
    if (batch) take_batch(w, batch);
    bool held_too_much = (w->holding ? w->footprint.data_bytes : w->writer.stream.bytes) > pool;
    if (held_too_much && w->level.disk) stream_from_now_on(w);
    if (held_too_much && !w->level.disk && w->batches % CHECK_EVERY == 1) break;
  }
  if (w->complete) {
    arena_release(w->source_arena);  // which unpins the blocks that it was reading
    w->source_arena = NULL;
  }
  int64_t size = size_so_far(w);
  if (!w->holding) w->fault = cached_batches_finish(&w->writer, &w->rows.packed);
  note_size(w, w->level.deserialized || w->fault ? size : w->rows.packed.bytes);
  return memory_check(error);
}

static bool is_on_disk_already(const Writing *w) { return w->fault || w->rows.packed.file; }

static void write_to_disk(Writing *w) {
  Block *block = block_of(w->ref);
  if (w->holding) {
    w->fault = cached_batches_to_disk(&w->rows.batches, &block->spilled);
  } else if (!is_on_disk_already(w)) {
    w->fault = stream_to_disk(&w->rows.packed, &block->spilled);
  } else {
    block->spilled = w->rows.packed;
    w->rows.packed = (Stream){0};
    w->rows.whole = false;
  }
  block->read_bytes = block->disk_bytes = block->spilled.bytes;
}

static void keep_in_memory(Writing *w) {
  Block *block = block_of(w->ref);
  block->batches = w->rows.batches;
  block->packed = w->rows.packed;
  w->rows = (Leftovers){0};
}

static void report_stored(const Writing *w) {
  static const char *const scheme_names[] = {
#define X(id, name) name,
      SCHEMES(X)
#undef X
  };
  BlockRef ref = w->ref;
  const Block *block = block_of(ref);
  cJSON *event = block_event(ref, "stored");
  bool has_objects = block->memory_bytes && w->level.deserialized;
  json_set_number(event, "cost", block->cost);
  json_set_number(event, "rows", (double)block->rows);
  json_set_number(event, "overheadBytes",
                  has_objects ? (double)MAX(0, block->memory_bytes - w->footprint.data_bytes) : 0);
  cJSON *columns = cJSON_AddArrayToObject(event, "columns");
  for (int c = 0; c < ref.set->format.schema->field_count; c++) {
    cJSON *column = json_push_object(columns),
          *encodings = cJSON_AddObjectToObject(column, "encodings");
    json_set_number(column, "bytes", (double)w->columns[c].bytes);
    for (int scheme = 0; scheme < SCHEME_COUNT; scheme++)
      if (w->columns[c].schemes[scheme])
        json_set_number(encodings, scheme_names[scheme], w->columns[c].schemes[scheme]);
  }
  if (w->level.replication == 1) return;
  int peers = w->level.replication - 1;
  task_warn(ref.task, "RandomBlockReplicationPolicy: Expecting %d replicas with only 0 peer/s.",
            peers);
  task_warn(ref.task,
            "BlockManager: Block rdd_%d_%d replicated to only 0 peer(s) instead of %d peers",
            ref.set->rdd, ref.partition, peers);
}

static void report_refused(const Writing *w) {
  BlockRef ref = w->ref;
  json_set_number(block_event(ref, "refused"), "cost", block_of(ref)->cost);
  if (w->level.disk) {
    store_lose(ref, w->fault);
    return;
  }
  task_warn(ref.task, "BlockManager: Putting block rdd_%d_%d failed", ref.set->rdd, ref.partition);
  task_warn(
      ref.task,
      "BlockManager: Block rdd_%d_%d could not be removed as it was not found on disk or in memory",
      ref.set->rdd, ref.partition);
}

// Spark reads a block back as soon as it has gone to disk, and so tries memory again. Unrolling
// fails as it did before, but serialized bytes need no headroom and may now fit.
static bool retry_memory(Writing *w) {
  int steps;
  task_warn(w->ref.task, "BlockManager: Persisting block rdd_%d_%d to disk instead.",
            w->ref.set->rdd, w->ref.partition);
  if (w->level.deserialized) return store_unroll(w->ref, w->holding, &steps);
  return !is_on_disk_already(w) && store_reserve(w->ref, w->rows.packed.bytes);
}

// Returns how many checks Spark got through before it refused a block for good; otherwise -1.
static int place(Writing *w) {
  BlockRef ref = w->ref;
  Block *block = block_of(ref);
  int steps = 0;
  bool intact = w->complete && !is_on_disk_already(w);
  bool fits = w->level.memory && store_unroll(ref, intact, &steps);
  bool moves_back = !fits && w->level.memory && w->level.disk && retry_memory(w);
  store_done_deciding(ref);
  w->rows.whole = !w->fault;
  block->read_bytes = block->memory_bytes;
  if (!fits && w->level.disk) write_to_disk(w);
  if (fits || (moves_back && !w->fault)) keep_in_memory(w);
  block->moved_back = moves_back;
  return fits || w->level.disk ? -1 : steps;
}

static bool write_block(Writing *w, RowSource source, Leftovers *leftovers, Error *error) {
  Task *task = w->ref.task;
  Block *block = block_of(w->ref);
  buffer_release(&block->unroll_sizes);
  TRY(encoder_open(w->source_arena, &w->ref.set->format, source, 0, &w->encoder, error));
  TRY(compute(w, error) && task_await_turn(task, error));
  int refused_after = place(w);
  if (refused_after >= 0 && !leftovers)
    task->metrics = refused_after ? w->metrics_at_checks.items[refused_after - 1] : w->before;
  block->computed = true;
  block->given_up = !w->complete;
  block->rows = w->footprint.rows;
  block->plain_bytes = w->plain_bytes;
  block->cost = task->metrics.cost - w->before.cost;
  (block->read_bytes ? report_stored : report_refused)(w);
  if (!leftovers) return true;
  *leftovers = w->rows;
  w->rows = (Leftovers){0};
  if (w->complete) return true;
  leftovers->rest = w->encoder;
  arena_keep(w->arena, w->source_arena);
  return true;
}

bool block_write(Arena *arena, BlockRef ref, RowSource source, Leftovers *leftovers, Error *error) {
  StorageLevel level = ref.set->level;
  Writing w = {.ref = ref,
               .level = level,
               .arena = arena,
               .source_arena = arena_new(),
               .holding = level.memory && level.deserialized,
               .footprint.format = &ref.set->format,
               .columns = NEW_ARRAY(arena, ColumnTally, ref.set->format.schema->field_count),
               .before = ref.task->metrics};
  stream_writer_init(&w.writer, !level.memory);
  bool ok = write_block(&w, source, leftovers, error);
  arena_release(w.source_arena);
  cached_batches_release(&w.rows.batches);
  stream_release(&w.rows.packed);
  stream_writer_release(&w.writer);
  footprint_release(&w.footprint);
  return ok;
}
