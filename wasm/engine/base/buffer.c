// Growable byte buffers.
#include "base/buffer.h"

#include <stdio.h>

#include "base/arena.h"
#include "base/memory.h"
#include "base/numbers.h"

// Up to this size growth is never refused, so names and plan text are always whole.
enum { SMALL_BUFFER = 1 << 20 };

bool buffer_grow(Buffer *buffer, size_t extra) {
  if (buffer->failed) return false;
  size_t needed = extra < SIZE_MAX / 2 ? buffer->length + extra + 1 : SIZE_MAX;
  size_t capacity = MAX(needed, buffer->capacity + buffer->capacity / 2 + 64);
  char *data = capacity <= SMALL_BUFFER ? memory_resize(buffer->data, capacity)
                                        : memory_try_resize(buffer->data, capacity);
  if (!data) {
    buffer->failed = true;
    return false;
  }
  buffer->data = data;
  buffer->capacity = capacity;
  return true;
}

void buffer_release(Buffer *buffer) {
  memory_free(buffer->data);
  *buffer = (Buffer){0};
}

static void release_deferred(void *buffer) { buffer_release(buffer); }

Buffer *buffer_new(Arena *arena) {
  Buffer *buffer = NEW(arena, Buffer);
  arena_defer(arena, release_deferred, buffer);
  return buffer;
}

void buffer_repeat(Buffer *buffer, char c, size_t count) {
  if (!buffer_reserve(buffer, count)) return;
  memset(buffer->data + buffer->length, c, count);
  buffer->length += count;
}

void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) {
  if (!buffer_reserve(buffer, 32)) return;
  va_list again;
  va_copy(again, arguments);
  size_t room = buffer->capacity - buffer->length;
  size_t length = (size_t)vsnprintf(buffer->data + buffer->length, room, format, arguments);
  if (length < room) {
    buffer->length += length;
  } else if (buffer_reserve(buffer, length)) {
    buffer->length += (size_t)vsnprintf(buffer->data + buffer->length, length + 1, format, again);
  }
  va_end(again);
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  buffer_vprintf(buffer, format, arguments);
  va_end(arguments);
}

const char *buffer_string(Buffer *buffer) {
  if (!buffer_reserve(buffer, 0)) return "";
  buffer->data[buffer->length] = 0;
  return buffer->data;
}

char *buffer_finish(Buffer *buffer, Arena *arena) {
  if (buffer->length < SMALL_BUFFER) {
    char *copy = arena_substring(arena, buffer->data, buffer->length);
    buffer_release(buffer);
    return copy;
  }
  char *text = buffer->data;
  text[buffer->length] = 0;
  arena_defer(arena, memory_free, text);
  *buffer = (Buffer){0};
  return text;
}
