// A growable run of bytes, also used to build text. A zeroed Buffer is empty and ready.
// When a large buffer cannot grow it keeps what it has, ignores further appends and sets `failed`;
// the command then ends with an out-of-memory error (see memory.h).
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include "base/bytes.h"

typedef struct Arena Arena;

typedef struct {
  char *data;
  size_t length, capacity;
  bool failed;
} Buffer;

bool buffer_grow(Buffer *buffer, size_t extra);
void buffer_release(Buffer *buffer);

// An empty buffer that is released when the arena ends.
Buffer *buffer_new(Arena *arena);

// Makes room for `extra` bytes after `length`, and for a terminator.
static inline bool buffer_reserve(Buffer *buffer, size_t extra) {
  return extra < buffer->capacity - buffer->length || buffer_grow(buffer, extra);
}

static inline void buffer_append(Buffer *buffer, const void *bytes, size_t length) {
  if (length == 0 || !buffer_reserve(buffer, length)) return;
  if (__builtin_constant_p(length))
    memcpy(buffer->data + buffer->length, bytes, length);
  else
    bytes_copy(buffer->data + buffer->length, bytes, length);
  buffer->length += length;
}

static inline void buffer_char(Buffer *buffer, char c) { buffer_append(buffer, &c, 1); }
static inline void buffer_text(Buffer *buffer, const char *text) {
  buffer_append(buffer, text, strlen(text));
}
void buffer_repeat(Buffer *buffer, char c, size_t count);
__attribute__((format(printf, 2, 3))) void buffer_printf(Buffer *buffer, const char *format, ...);
void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments);

// The contents with a terminator, valid until the buffer changes.
const char *buffer_string(Buffer *buffer);
// Moves the contents into the arena as a terminated string, and releases the buffer.
char *buffer_finish(Buffer *buffer, Arena *arena);
