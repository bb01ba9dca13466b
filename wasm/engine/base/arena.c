// Arenas: bump allocation from chunks that double in size.
#include "base/arena.h"

#include <stdatomic.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/numbers.h"

enum { ALIGNMENT = 16, FIRST_CHUNK = 2048, LARGEST_CHUNK = 1 << 20 };

typedef struct Chunk {
  struct Chunk *previous;
  size_t size;
} Chunk;

typedef struct Cleanup {
  struct Cleanup *previous;
  void (*run)(void *);
  void *argument;
} Cleanup;

struct Arena {
  char *next, *end;  // the free part of the chunk in use
  Chunk *chunks;
  size_t chunk_size;  // of the next one
  Cleanup *cleanups;
  atomic_int holders;
  Arena *next_ended;
};

Arena *arena_new(void) {
  Arena *arena = memory_alloc(sizeof *arena);
  *arena = (Arena){.chunk_size = FIRST_CHUNK, .holders = 1};
  return arena;
}

Arena *arena_retain(Arena *arena) {
  arena->holders++;
  return arena;
}

static void release_kept(void *arena) { arena_release(arena); }

static void free_chunks(Arena *arena) {
  for (Chunk *chunk; (chunk = arena->chunks);) {
    arena->chunks = chunk->previous;
    memory_free(chunk);
  }
  arena->next = arena->end = NULL;
}

void arena_release(Arena *arena) {
  if (!arena || --arena->holders > 0) return;
  // Arenas that end because this one does are stacked, not recursed into: frames form long chains.
  while (arena) {
    Cleanup *cleanup = arena->cleanups;
    if (!cleanup) {
      Arena *ended = arena;
      arena = ended->next_ended;
      free_chunks(ended);
      memory_free(ended);
      continue;
    }
    arena->cleanups = cleanup->previous;
    Arena *kept = cleanup->argument;
    if (cleanup->run != release_kept) {
      cleanup->run(cleanup->argument);
    } else if (--kept->holders == 0) {
      kept->next_ended = arena;
      arena = kept;
    }
  }
}

void arena_defer(Arena *arena, void (*cleanup)(void *), void *argument) {
  Cleanup *entry = arena_raw(arena, sizeof *entry);
  *entry = (Cleanup){arena->cleanups, cleanup, argument};
  arena->cleanups = entry;
}

void arena_keep(Arena *arena, Arena *other) {
  if (other != arena) arena_defer(arena, release_kept, arena_retain(other));
}

Arena *arena_child(Arena *parent) {
  Arena *child = arena_new();
  arena_defer(parent, release_kept, child);
  return child;
}

static char *chunk_start(Chunk *chunk) {
  return (char *)(((uintptr_t)(chunk + 1) + ALIGNMENT - 1) & ~(uintptr_t)(ALIGNMENT - 1));
}

void arena_reset(Arena *arena) {
  for (Cleanup *cleanup; (cleanup = arena->cleanups);) {
    arena->cleanups = cleanup->previous;
    cleanup->run(cleanup->argument);
  }
  Chunk *chunk = arena->chunks;
  if (!chunk) return;
  if (!chunk->previous) {
    arena->next = chunk_start(chunk);
    arena->end = arena->next + chunk->size;
    return;
  }
  // One chunk as large as all of these will serve the next round.
  size_t total = 0;
  for (; chunk; chunk = chunk->previous) total += chunk->size;
  free_chunks(arena);
  arena->chunk_size = MIN(total, 8 * (size_t)LARGEST_CHUNK);
}

static void *take_from_new_chunk(Arena *arena, size_t size, bool refusable) {
  bool alone = size > arena->chunk_size / 2;
  size_t chunk_size = alone ? size : arena->chunk_size;
  size_t total = sizeof(Chunk) + ALIGNMENT + chunk_size;
  Chunk *chunk = refusable ? memory_try_alloc(total) : memory_alloc(total);
  if (!chunk) return NULL;
  *chunk = (Chunk){arena->chunks, chunk_size};
  arena->chunks = chunk;
  char *start = chunk_start(chunk);
  if (!alone) {
    arena->next = start + size;
    arena->end = start + chunk_size;
  }
  if (arena->chunk_size < LARGEST_CHUNK) arena->chunk_size *= 2;
  return start;
}

ALWAYS_INLINE void *take(Arena *arena, size_t size, bool refusable) {
  size = (MIN(MAX(size, 1), SIZE_MAX / 2) + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
  if (size > (size_t)(arena->end - arena->next)) return take_from_new_chunk(arena, size, refusable);
  arena->next += size;
  return arena->next - size;
}

void *arena_raw(Arena *arena, size_t size) { return take(arena, size, false); }
void *arena_try_raw(Arena *arena, size_t size) { return take(arena, size, true); }
void *arena_alloc(Arena *arena, size_t size) { return memset(arena_raw(arena, size), 0, size); }

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
  void *copy = arena_raw(arena, size);
  return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_substring(Arena *arena, const char *text, size_t length) {
  char *copy = arena_raw(arena, length + 1);
  if (length) memcpy(copy, text, length);
  copy[length] = 0;
  return copy;
}

char *arena_string(Arena *arena, const char *text) {
  return text ? arena_substring(arena, text, strlen(text)) : NULL;
}

char *arena_printf(Arena *arena, const char *format, ...) {
  Buffer text = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vprintf(&text, format, arguments);
  va_end(arguments);
  return buffer_finish(&text, arena);
}
