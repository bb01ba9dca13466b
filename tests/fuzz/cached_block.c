// Damages a block on its way back from disk: the input's first byte picks the rows, and each
// later three bytes change one byte of the block. Half the time the damage is done before the
// checksums are taken, so that it reaches the batch reader and the decoders.
#include <stdlib.h>

#include "base/memory.h"
#include "cache/decoder.h"
#include "support/sample_rows.h"

static void damage(char *bytes, size_t length, const uint8_t *edits, size_t size) {
  for (size_t i = 0; i + 3 <= size; i += 3)
    bytes[(edits[i] << 8 | edits[i + 1]) % length] = (char)edits[i + 2];
}

static void decode_all(Arena *arena, const CachedBatch *batch, const Type *schema) {
  for (int c = 0; c < schema->field_count; c++) {
    const Type *type = schema->fields[c].type;
    int rows = (int)MIN(batch->rows, BATCH_ROWS);
    Decoder decoder;
    Vector vector, copy;
    if (decoder_open(arena, batch, c, type, &decoder) &&
        decoder_read(&decoder, arena, rows, &vector) && !vector_copy(arena, &vector, rows, &copy))
      return;
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 0) return 0;
  memory_set_limit(64 << 20);
  memory_clear_exhausted();
  Arena *arena = arena_new();
  SampleRows sample = sample_rows(arena, data[0] / 2, 40);
  Encoder *encoder;
  CachedBatch *batch;
  Error error;
  if (!encoder_open(arena, &sample.format, sample_source(&sample), 0, &encoder, &error) ||
      !encoder_next(encoder, &batch, &error))
    abort();

  size_t length = batch->bytes;
  if (data[0] % 2) damage((char *)batch, length, data + 1, size - 1);
  StreamWriter writer;
  Stream in_memory, on_disk;
  stream_writer_init(&writer, false);
  stream_write(&writer, batch, length);
  memory_free(batch);
  if (cached_batches_finish(&writer, &in_memory)) abort();
  const StreamChunk *chunk = (const StreamChunk *)(const void *)in_memory.chunks.data;
  if (data[0] % 2 == 0) damage(chunk->bytes, chunk->length, data + 1, size - 1);
  if (stream_to_disk(&in_memory, &on_disk)) abort();

  StreamReader reader = {.stream = &on_disk};
  Buffer *space = buffer_new(arena);
  for (const CachedBatch *read;
       (read = cached_batch_read(&reader, sample.format.schema, NULL, space));)
    decode_all(arena, read, sample.format.schema);
  stream_reader_release(&reader);
  stream_release(&in_memory);
  stream_release(&on_disk);
  arena_release(arena);
  return 0;
}
