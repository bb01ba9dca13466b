// Serves a block's batches from memory, from a stream or, failing those, as they are computed.
#include "cache/block_reader.h"

#include "base/json.h"
#include "base/memory.h"

struct BlockReader {
  BlockRef ref;
  RowSource source;
  Arena *arena;
  const bool *wanted;
  bool pinned, found;
  int64_t rows_given;

  // Drawn on in this order.
  const CachedBatches *batches;
  int next_batch;
  StreamReader stream;
  Encoder *live;

  Leftovers leftovers;
  Buffer unpacked;
  CachedBatch *fresh;
};

static void close_reader(void *state) {
  BlockReader *reader = state;
  if (reader->pinned) store_unpin(reader->ref);
  stream_reader_release(&reader->stream);
  cached_batches_release(&reader->leftovers.batches);
  stream_release(&reader->leftovers.packed);
  buffer_release(&reader->unpacked);
  memory_free(reader->fresh);
}

static bool compute_the_rest(BlockReader *reader, Error *error) {
  reader->found = false;
  return !reader->wanted || encoder_open(reader->arena, &reader->ref.set->format, reader->source,
                                         reader->rows_given, &reader->live, error);
}

static DiskFault load_batches(const Stream *stream, const Type *schema, CachedBatches *out) {
  StreamReader reader = {.stream = stream};
  Buffer space = {0};
  while (cached_batch_read(&reader, schema, NULL, &space)) {
    cached_batches_push(out, (CachedBatch *)(void *)space.data);
    space = (Buffer){0};
  }
  buffer_release(&space);
  stream_reader_release(&reader);
  return out->pointers.failed ? FAULT_NO_MEMORY : reader.fault;
}

// Spark tries to bring a block back into memory each time it reads it from disk.
static bool move_back(BlockRef ref, Error *error) {
  Block *block = block_of(ref);
  bool deserialized = ref.set->level.deserialized;
  int steps;
  TRY(task_await_turn(ref.task, error));
  bool fits =
      deserialized ? store_unroll(ref, true, &steps) : store_reserve(ref, block->disk_bytes);
  store_done_deciding(ref);
  if (!fits) return true;
  block->moved_back = true;
  DiskFault fault = deserialized
                        ? load_batches(&block->spilled, ref.set->format.schema, &block->batches)
                        : stream_to_memory(&block->spilled, &block->packed);
  if (fault)
    store_lose(ref, fault);
  else
    block_event(ref, "moved_back");
  return memory_check(error);
}

static void read_from(BlockReader *reader, const CachedBatches *batches, const Stream *stream) {
  reader->batches = batches;
  if (stream->bytes) reader->stream.stream = stream;
}

static void read_block(BlockReader *reader) {
  const Block *block = block_of(reader->ref);
  read_from(reader, &block->batches, block->memory_bytes ? &block->packed : &block->spilled);
}

static void report_read(const BlockReader *reader, const char *tier) {
  if (!reader->wanted) return;
  cJSON *event = block_event(reader->ref, "read");
  json_set_string(event, "tier", tier);
  json_set_number(event, "cost", block_of(reader->ref)->cost);
}

static void read_found(BlockReader *reader, bool from_disk) {
  const Block *block = block_of(reader->ref);
  Metrics *metrics = &reader->ref.task->metrics;
  store_done_deciding(reader->ref);
  if (!reader->ref.set->unlisted)
    *(from_disk ? &metrics->disk_bytes : &metrics->memory_bytes) += block->read_bytes;
  metrics->cost += block->cost;
  reader->found = true;
  read_block(reader);
  report_read(reader, from_disk ? "disk" : "memory");
}

static bool read_missing(BlockReader *reader, Error *error) {
  const Block *block = block_of(reader->ref);
  Leftovers *leftovers = &reader->leftovers;
  TRY(block_write(reader->arena, reader->ref, reader->source, reader->wanted ? leftovers : NULL,
                  error));
  report_read(reader, "fresh");
  if (leftovers->whole) {
    read_from(reader, &leftovers->batches, &leftovers->packed);
    reader->live = leftovers->rest;
  } else if (block->memory_bytes || block->disk_bytes) {
    read_block(reader);
  } else {
    return compute_the_rest(reader, error);
  }
  return true;
}

bool block_reader_open(Arena *arena, BlockRef ref, RowSource source, const bool *wanted,
                       BlockReader **out, Error *error) {
  BlockReader *reader = *out = NEW(arena, BlockReader);
  *reader = (BlockReader){.ref = ref, .source = source, .arena = arena, .wanted = wanted};
  arena_defer(arena, close_reader, reader);
  if (!ref.set->persistent) return compute_the_rest(reader, error);
  TRY(reader->pinned = store_pin(ref, error));

  const Block *block = block_of(ref);
  bool from_disk = !block->memory_bytes;
  if (from_disk && block->disk_bytes && ref.set->level.memory) TRY(move_back(ref, error));
  if (!block->memory_bytes && !block->disk_bytes) return read_missing(reader, error);
  read_found(reader, from_disk);
  return true;
}

bool block_reader_found(const BlockReader *reader) { return reader->found; }

static bool next_from_stream(BlockReader *reader, const CachedBatch **out, Error *error) {
  *out = cached_batch_read(&reader->stream, reader->ref.set->format.schema, reader->wanted,
                           &reader->unpacked);
  if (*out) return true;
  reader->stream.stream = NULL;
  if (!reader->stream.fault) return true;
  TRY(memory_check(error));
  store_lose(reader->ref, reader->stream.fault);
  return compute_the_rest(reader, error);
}

bool block_reader_next(BlockReader *reader, const CachedBatch **out, Error *error) {
  *out = NULL;
  if (reader->batches && reader->next_batch < cached_batches_count(reader->batches))
    *out = cached_batches_at(reader->batches, reader->next_batch++);
  if (!*out && reader->stream.stream) TRY(next_from_stream(reader, out, error));
  if (!*out && reader->live) {
    memory_free(reader->fresh);
    reader->fresh = NULL;
    TRY(encoder_next(reader->live, &reader->fresh, error));
    *out = reader->fresh;
  }
  if (*out) {
    reader->rows_given += (*out)->rows;
  } else if (reader->pinned) {
    store_unpin(reader->ref);  // as in Spark, a block that has been read through may be evicted
    reader->pinned = false;
    reader->batches = NULL;
  }
  return true;
}
