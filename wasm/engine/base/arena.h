// Memory with one lifetime, freed all at once. An arena is used by one thread at a time.
#pragma once

#include <stddef.h>

typedef struct Arena Arena;

// Arenas count their holders, starting from one; the last release runs the cleanups and frees all.
Arena *arena_new(void);
Arena *arena_retain(Arena *arena);
void arena_release(Arena *arena);
// A new arena that is released when `parent` ends or is reset: the usual home of batch scratch.
Arena *arena_child(Arena *parent);
// Keeps `other` alive for as long as `arena`.
void arena_keep(Arena *arena, Arena *other);
// Runs `cleanup` when the arena ends or is reset, latest first.
void arena_defer(Arena *arena, void (*cleanup)(void *), void *argument);
// Ends every allocation but keeps the space, so a per-batch arena stops calling the allocator.
void arena_reset(Arena *arena);

// All are 16-byte aligned. These two never fail (see memory.h), so keep them for sizes that the
// plan or BATCH_ROWS bounds.
void *arena_alloc(Arena *arena, size_t size);  // zeroed
void *arena_raw(Arena *arena, size_t size);
// For sizes that the data decides. Not zeroed; NULL when refused: `return memory_fail(error)`.
void *arena_try_raw(Arena *arena, size_t size);

void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_string(Arena *arena, const char *text);
char *arena_substring(Arena *arena, const char *text, size_t length);
__attribute__((format(printf, 2, 3))) char *arena_printf(Arena *arena, const char *format, ...);

#define NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))
#define RAW_ARRAY(arena, Type, count) ((Type *)arena_raw(arena, sizeof(Type) * (size_t)(count)))
