// Looking into cached batches, and passing them through streams.
#include "cache/batch.h"

#include "base/memory.h"

void cached_batches_push(CachedBatches *batches, CachedBatch *batch) {
  buffer_append(&batches->pointers, &batch, sizeof batch);
  if (batches->pointers.failed) memory_free(batch);
}

void cached_batches_release(CachedBatches *batches) {
  for (int i = 0; i < cached_batches_count(batches); i++)
    memory_free(cached_batches_at(batches, i));
  buffer_release(&batches->pointers);
}

int cached_width(const Type *type) {
  if (type->id == TYPE_DECIMAL) return type->precision <= DECIMAL_LONG_PRECISION ? 8 : 0;
  return type->layout == LAYOUT_STR || type_is_nested(type) ? 0 : (int)layout_width(type->layout);
}

bool cached_has_scheme(const Type *type) {
  return type->id == TYPE_STRING || (cached_width(type) && type->id != TYPE_NULL);
}

Value cached_bound(const CachedBatch *batch, const Type *type, Bound bound) {
  if (type->id == TYPE_STRING)
    return (Value){.s = {(const char *)batch + bound.s.offset, bound.s.length}};
  if (type->id == TYPE_DECIMAL) return (Value){.decimal = bound.i};
  return type_is_floating(type) ? (Value){.d = bound.d} : (Value){.i = bound.i};
}

Scheme cached_scheme(const CachedBatch *batch, int column, const Type *type) {
  const CachedColumn *entry = &batch->columns[column];
  uint32_t scheme = SCHEME_PLAIN;
  if (cached_has_scheme(type))
    memcpy(&scheme, (const char *)batch + entry->offset + 4 + 4 * entry->null_count, sizeof scheme);
  return (Scheme)scheme;
}

void cached_batch_write(StreamWriter *writer, const CachedBatch *batch) {
  stream_write(writer, batch, batch->bytes);
}

DiskFault cached_batches_finish(StreamWriter *writer, Stream *out) {
  stream_write(writer, &(CachedBatch){0}, sizeof(CachedBatch));
  return stream_writer_finish(writer, out);
}

DiskFault cached_batches_to_disk(const CachedBatches *batches, Stream *out) {
  StreamWriter writer;
  stream_writer_init(&writer, true);
  for (int i = 0; !writer.fault && i < cached_batches_count(batches); i++)
    cached_batch_write(&writer, cached_batches_at(batches, i));
  return cached_batches_finish(&writer, out);
}

static bool bound_fits(const CachedBatch *batch, Bound bound) {
  return (uint64_t)bound.s.offset + bound.s.length <= batch->head_bytes;
}

static bool head_is_sound(const CachedBatch *batch, const Type *schema) {
  uint64_t end = batch->head_bytes;
  for (int c = 0; c < schema->field_count; c++) {
    const CachedColumn *column = &batch->columns[c];
    const Type *type = schema->fields[c].type;
    TRY(column->offset >= end && column->null_count <= batch->rows);
    TRY(column->length >= 4 + 4 * (uint64_t)column->null_count + 4 * cached_has_scheme(type));
    TRY(type->id != TYPE_STRING ||
        (bound_fits(batch, column->lower) && bound_fits(batch, column->upper)));
    end = (uint64_t)column->offset + column->length;
  }
  return end == batch->bytes;
}

static bool read_buffers(StreamReader *reader, CachedBatch *batch, const bool *wanted) {
  uint32_t at = batch->head_bytes;
  for (uint32_t c = 0; c < batch->width; c++) {
    if (wanted && !wanted[c]) continue;
    uint32_t start = wanted ? batch->columns[c].offset : at;
    uint32_t end = batch->columns[c].offset + batch->columns[c].length;
    TRY(stream_skip(reader, start - at) && stream_read(reader, (char *)batch + start, end - start));
    at = end;
  }
  return stream_skip(reader, batch->bytes - at);
}

static const CachedBatch *refuse(StreamReader *reader, DiskFault fault) {
  reader->fault = fault;
  return NULL;
}

const CachedBatch *cached_batch_read(StreamReader *reader, const Type *schema, const bool *wanted,
                                     Buffer *into) {
  CachedBatch start;
  if (!stream_read(reader, &start, sizeof start) || start.bytes == 0) return NULL;
  if (start.width != (uint32_t)schema->field_count || start.head_bytes > start.bytes ||
      start.rows == 0 || start.rows > INT32_MAX ||
      start.head_bytes < sizeof start + sizeof(CachedColumn) * start.width)
    return refuse(reader, FAULT_DAMAGED);
  if (!buffer_reserve(into, start.bytes)) return refuse(reader, FAULT_NO_MEMORY);
  CachedBatch *batch = memcpy(into->data, &start, sizeof start);
  if (!stream_read(reader, batch->columns, start.head_bytes - sizeof start)) return NULL;
  if (!head_is_sound(batch, schema)) return refuse(reader, FAULT_DAMAGED);
  return read_buffers(reader, batch, wanted) ? batch : NULL;
}
