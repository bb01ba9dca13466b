// The sizes that a shuffle's blocks would have in Spark, where each block is an LZ4 stream of
// length-prefixed UnsafeRows. The first rows of a few blocks are really encoded and compressed, and
// the rest are assumed to shrink as those did; a small shuffle is measured whole.
#include <lz4.h>
#include <math.h>

#include "column/unsafe_row.h"
#include "operators/shuffle_parts.h"

enum { FRAME_BYTES = 32768, FRAME_HEADER = 21, SAMPLE_BYTES = 4 * FRAME_BYTES };

int64_t map_output_rows(const MapOutput *output, int first_reducer, int end_reducer) {
  int64_t rows = 0;
  LIST_EACH(chunk, output->chunks) rows += chunk.starts[end_reducer] - chunk.starts[first_reducer];
  return rows;
}

// Encodes rows of one block until a frame is full, and returns how many.
static int64_t encode_block_start(const MapOutput *output, int reducer, Buffer *out) {
  int64_t rows = 0;
  out->length = 0;
  LIST_EACH(chunk, output->chunks) {
    for (int row = chunk.starts[reducer]; row < chunk.starts[reducer + 1]; row++, rows++) {
      if (out->length >= FRAME_BYTES) return rows;
      size_t start = out->length;
      buffer_repeat(out, 0, sizeof(uint32_t));
      unsafe_row_write(out, chunk.rows, row);
      uint32_t length = __builtin_bswap32((uint32_t)(out->length - start - sizeof length));
      if (!out->failed) memcpy(out->data + start, &length, sizeof length);
    }
  }
  return rows;
}

static int64_t compressed_size(const Buffer *raw, char *room) {
  int64_t size = 0;
  for (size_t at = 0; at < raw->length; at += FRAME_BYTES) {
    int length = (int)MIN(raw->length - at, FRAME_BYTES);
    int packed = LZ4_compress_default(raw->data + at, room, length, LZ4_COMPRESSBOUND(FRAME_BYTES));
    size += MIN(packed, length);
  }
  return size;
}

int64_t map_output_measure(MapOutput *output, int reducer_count) {
  if (output->rows == 0) return 0;
  output->reducer_bytes = NEW_ARRAY(output->arena, int64_t, reducer_count);
  Arena *scratch = arena_new();
  Buffer *raw = buffer_new(scratch);
  char *room = arena_raw(scratch, LZ4_COMPRESSBOUND(FRAME_BYTES));
  double row_bytes = sizeof(uint32_t) + (double)output->data_bytes / (double)output->rows;
  double sampled_raw = 0, sampled_packed = 0;
  int64_t total = 0;
  for (int r = 0; r < reducer_count; r++) {
    int64_t rows_left = map_output_rows(output, r, r + 1);
    if (rows_left == 0) continue;
    double raw_bytes = 0, packed_bytes = 0;
    if (sampled_raw < SAMPLE_BYTES) {
      rows_left -= encode_block_start(output, r, raw);
      sampled_raw += raw_bytes = (double)raw->length;
      sampled_packed += packed_bytes = (double)compressed_size(raw, room);
    }
    raw_bytes += (double)rows_left * row_bytes;
    packed_bytes += (double)rows_left * row_bytes * sampled_packed / MAX(sampled_raw, 1);
    double headers = ceil(raw_bytes / FRAME_BYTES) + 1;  // an empty frame ends the stream
    total += output->reducer_bytes[r] = (int64_t)(packed_bytes + headers * FRAME_HEADER);
  }
  arena_release(scratch);
  return total;
}

// The driver learns each block's size only as the next power of 1.1.
int64_t shuffle_reducer_bytes(const Shuffle *shuffle, int reducer) {
  int64_t total = 0;
  for (int m = 0; m < shuffle->map_count; m++) {
    const int64_t *sizes = shuffle->maps[m].reducer_bytes;
    if (!sizes || sizes[reducer] == 0) continue;
    total += (int64_t)pow(1.1, ceil(log((double)sizes[reducer]) / log(1.1)));
  }
  return total;
}

int64_t shuffle_data_bytes(const Shuffle *shuffle) {
  int64_t bytes = 0;
  for (int m = 0; m < shuffle->map_count; m++) bytes += shuffle->maps[m].data_bytes;
  return bytes;
}
