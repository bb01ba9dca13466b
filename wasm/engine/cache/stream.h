// A serialized block: bytes compressed with LZ4 in frames of 32 KiB, as Spark frames them, each
// with a checksum. Frames are packed into chunks, which live in memory or in the disk tier.
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "base/error.h"

typedef enum {
  FAULT_NONE,
  FAULT_FULL,
  FAULT_UNAVAILABLE,
  FAULT_MISSING,
  FAULT_DAMAGED,
  FAULT_NO_MEMORY
} DiskFault;

typedef struct {
  char *bytes;  // NULL on disk
  uint32_t length;
} StreamChunk;

// A zeroed Stream holds nothing.
typedef struct {
  Buffer chunks;  // StreamChunk
  uint32_t file;  // 0 in memory
  int64_t bytes;
} Stream;

void stream_release(Stream *stream);
// Copy a stream to the other tier. A failure leaves nothing behind.
DiskFault stream_to_disk(const Stream *from, Stream *to);
DiskFault stream_to_memory(const Stream *from, Stream *to);

enum { FRAME_BYTES = 32 << 10 };

// After a fault a writer only counts bytes, and holds nothing.
typedef struct {
  Stream stream;
  DiskFault fault;
  Buffer frame, chunk;
  uint32_t next_frame;
} StreamWriter;

void stream_writer_init(StreamWriter *writer, bool to_disk);
void stream_write(StreamWriter *writer, const void *bytes, size_t length);
// Moves what it has to disk, and goes on there.
void stream_writer_spill(StreamWriter *writer);
// Hands the stream over, unless there was a fault.
DiskFault stream_writer_finish(StreamWriter *writer, Stream *out);
void stream_writer_release(StreamWriter *writer);

typedef struct {
  const Stream *stream;
  DiskFault fault;
  uint32_t next_chunk;
  const char *at, *end;  // the unread part of the chunk
  Buffer chunk, frame;
  size_t frame_used;
  uint32_t next_frame;
} StreamReader;

// These return false on a fault, which running past the end is too.
bool stream_read(StreamReader *reader, void *into, size_t length);
// Frames that lie wholly in the skipped part are not decompressed.
bool stream_skip(StreamReader *reader, size_t length);
void stream_reader_release(StreamReader *reader);
