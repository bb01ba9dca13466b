// Writes and reads LZ4 frames, in chunks in either tier.
#include "cache/stream.h"

#include <lz4.h>
#include <stdatomic.h>
#include <xxhash.h>

#include "base/host.h"
#include "base/memory.h"
#include "base/numbers.h"

typedef struct __attribute__((packed)) {
  uint64_t checksum;  // of all that follows, to the end of the frame
  uint32_t number;
  uint32_t raw_bytes;
  uint32_t stored_bytes;  // equal to raw_bytes when LZ4 could not shrink them
} FrameHeader;

// The host's file numbers are shared by every session of the process.
static atomic_uint last_file;

static uint32_t chunk_count(const Stream *stream) {
  return (uint32_t)(stream->chunks.length / sizeof(StreamChunk));
}

static StreamChunk chunk_at(const Stream *stream, uint32_t index) {
  return ((const StreamChunk *)(const void *)stream->chunks.data)[index];
}

static DiskFault fault_of(DiskStatus status) {
  static const DiskFault faults[] = {[DISK_OK] = FAULT_NONE,
                                     [DISK_FULL] = FAULT_FULL,
                                     [DISK_UNAVAILABLE] = FAULT_UNAVAILABLE,
                                     [DISK_MISSING] = FAULT_MISSING};
  return faults[status];
}

void stream_release(Stream *stream) {
  for (uint32_t i = 0; i < chunk_count(stream); i++) memory_free(chunk_at(stream, i).bytes);
  if (stream->file) host_disk_delete(stream->file);
  buffer_release(&stream->chunks);
  *stream = (Stream){0};
}

static DiskFault add_chunk(Stream *stream, const char *bytes, uint32_t length) {
  StreamChunk chunk = {NULL, length};
  if (stream->file) {
    DiskFault fault = fault_of(host_disk_write(stream->file, chunk_count(stream), bytes, length));
    if (fault) return fault;
  } else {
    if (!(chunk.bytes = memory_try_alloc(length))) return FAULT_NO_MEMORY;
    memcpy(chunk.bytes, bytes, length);
  }
  buffer_append(&stream->chunks, &chunk, sizeof chunk);
  return FAULT_NONE;
}

static uint64_t frame_checksum(const char *frame, uint32_t stored_bytes) {
  size_t skipped = sizeof(uint64_t);
  return XXH64(frame + skipped, sizeof(FrameHeader) - skipped + stored_bytes, 0);
}

static bool frames_are_intact(const char *at, const char *end) {
  for (FrameHeader header; at < end; at += sizeof header + header.stored_bytes) {
    TRY((size_t)(end - at) >= sizeof header);
    memcpy(&header, at, sizeof header);
    TRY(header.stored_bytes <= (size_t)(end - at) - sizeof header &&
        header.raw_bytes <= FRAME_BYTES);
    TRY(header.checksum == frame_checksum(at, header.stored_bytes));
  }
  return true;
}

// Points *bytes at the chunk, which is read into `space` and checked if it is on disk.
static DiskFault load_chunk(const Stream *stream, uint32_t index, Buffer *space,
                            const char **bytes) {
  StreamChunk chunk = chunk_at(stream, index);
  *bytes = chunk.bytes;
  if (!stream->file) return FAULT_NONE;
  if (!buffer_reserve(space, chunk.length)) return FAULT_NO_MEMORY;
  *bytes = space->data;
  DiskFault fault = fault_of(host_disk_read(stream->file, index, space->data, chunk.length));
  return fault || frames_are_intact(*bytes, *bytes + chunk.length) ? fault : FAULT_DAMAGED;
}

static DiskFault copy_stream(const Stream *from, Stream *to, uint32_t file) {
  *to = (Stream){.file = file, .bytes = from->bytes};
  Buffer space = {0};
  DiskFault fault = FAULT_NONE;
  for (uint32_t i = 0; !fault && i < chunk_count(from); i++) {
    const char *bytes;
    fault = load_chunk(from, i, &space, &bytes);
    if (!fault) fault = add_chunk(to, bytes, chunk_at(from, i).length);
  }
  buffer_release(&space);
  if (fault) stream_release(to);
  return fault;
}

DiskFault stream_to_disk(const Stream *from, Stream *to) {
  return copy_stream(from, to, ++last_file);
}
DiskFault stream_to_memory(const Stream *from, Stream *to) { return copy_stream(from, to, 0); }

void stream_writer_init(StreamWriter *writer, bool to_disk) {
  *writer = (StreamWriter){.stream.file = to_disk ? ++last_file : 0};
}

static void note_fault(StreamWriter *writer, DiskFault fault) {
  if (!fault) return;
  int64_t bytes = writer->stream.bytes;
  stream_release(&writer->stream);
  writer->stream.bytes = bytes;
  writer->fault = fault;
}

static void flush_chunk(StreamWriter *writer) {
  if (!writer->fault && writer->chunk.length)
    note_fault(writer,
               add_chunk(&writer->stream, writer->chunk.data, (uint32_t)writer->chunk.length));
  writer->chunk.length = 0;
}

static void write_frame(StreamWriter *writer, const char *bytes, uint32_t length) {
  size_t most = sizeof(FrameHeader) + LZ4_COMPRESSBOUND(FRAME_BYTES);
  if (writer->chunk.length + most > HOST_CHUNK_BYTES) flush_chunk(writer);
  if (!buffer_reserve(&writer->chunk, most)) {
    note_fault(writer, FAULT_NO_MEMORY);
    return;
  }
  char *frame = writer->chunk.data + writer->chunk.length, *body = frame + sizeof(FrameHeader);
  uint32_t stored =
      (uint32_t)LZ4_compress_default(bytes, body, (int)length, LZ4_COMPRESSBOUND(FRAME_BYTES));
  if (stored >= length) memcpy(body, bytes, stored = length);
  FrameHeader header = {0, writer->next_frame++, length, stored};
  memcpy(frame, &header, sizeof header);
  header.checksum = frame_checksum(frame, stored);
  memcpy(frame, &header, sizeof header);
  writer->chunk.length += sizeof header + stored;
  writer->stream.bytes += (int64_t)(sizeof header + stored);
}

void stream_write(StreamWriter *writer, const void *bytes, size_t length) {
  for (const char *at = bytes, *end = at + length; at < end;) {
    size_t part = MIN((size_t)(end - at), FRAME_BYTES - writer->frame.length);
    if (part == FRAME_BYTES)
      write_frame(writer, at, FRAME_BYTES);
    else
      buffer_append(&writer->frame, at, part);
    if (writer->frame.length == FRAME_BYTES) {
      write_frame(writer, writer->frame.data, FRAME_BYTES);
      writer->frame.length = 0;
    }
    at += part;
  }
}

void stream_writer_spill(StreamWriter *writer) {
  if (writer->fault || writer->stream.file) return;
  Stream on_disk;
  DiskFault fault = stream_to_disk(&writer->stream, &on_disk);
  note_fault(writer, fault);
  if (fault) return;
  stream_release(&writer->stream);
  writer->stream = on_disk;
}

DiskFault stream_writer_finish(StreamWriter *writer, Stream *out) {
  if (writer->frame.length) write_frame(writer, writer->frame.data, (uint32_t)writer->frame.length);
  flush_chunk(writer);
  DiskFault fault = writer->fault;
  if (!fault) {
    *out = writer->stream;
    writer->stream = (Stream){0};
  }
  stream_writer_release(writer);
  return fault;
}

void stream_writer_release(StreamWriter *writer) {
  stream_release(&writer->stream);
  buffer_release(&writer->frame);
  buffer_release(&writer->chunk);
}

static bool fail(StreamReader *reader, DiskFault fault) {
  reader->fault = fault;
  return false;
}

// Steps over the next frame, giving its header and body.
static bool next_frame(StreamReader *reader, FrameHeader *header, const char **body) {
  while (reader->at == reader->end) {
    if (reader->next_chunk == chunk_count(reader->stream)) return fail(reader, FAULT_DAMAGED);
    DiskFault fault = load_chunk(reader->stream, reader->next_chunk, &reader->chunk, &reader->at);
    if (fault) return fail(reader, fault);
    reader->end = reader->at + chunk_at(reader->stream, reader->next_chunk++).length;
  }
  memcpy(header, reader->at, sizeof *header);
  *body = reader->at + sizeof *header;
  reader->at = *body + header->stored_bytes;
  return header->number == reader->next_frame++ || fail(reader, FAULT_DAMAGED);
}

static bool unpack(StreamReader *reader, FrameHeader header, const char *body, char *into) {
  if (header.stored_bytes == header.raw_bytes) return memcpy(into, body, header.raw_bytes);
  int raw = (int)header.raw_bytes;
  return LZ4_decompress_safe(body, into, (int)header.stored_bytes, raw) == raw ||
         fail(reader, FAULT_DAMAGED);
}

// With no `into`, skips.
static bool consume(StreamReader *reader, char *into, size_t length) {
  while (length) {
    size_t part = MIN(length, reader->frame.length - reader->frame_used);
    if (part) {
      if (into) memcpy(into, reader->frame.data + reader->frame_used, part);
      reader->frame_used += part;
    } else {
      FrameHeader header;
      const char *body;
      TRY(next_frame(reader, &header, &body));
      if (header.raw_bytes <= length) {
        part = header.raw_bytes;
        if (into) TRY(unpack(reader, header, body, into));
      } else {
        reader->frame.length = reader->frame_used = 0;
        TRY(buffer_reserve(&reader->frame, FRAME_BYTES) &&
            unpack(reader, header, body, reader->frame.data));
        reader->frame.length = header.raw_bytes;
      }
    }
    if (into) into += part;
    length -= part;
  }
  return true;
}

bool stream_read(StreamReader *reader, void *into, size_t length) {
  return consume(reader, into, length);
}
bool stream_skip(StreamReader *reader, size_t length) { return consume(reader, NULL, length); }

void stream_reader_release(StreamReader *reader) {
  buffer_release(&reader->chunk);
  buffer_release(&reader->frame);
}
