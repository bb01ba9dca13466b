// The counted heap. Its state is the process's, like the heap that it wraps.
#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

// Precedes each block; 16 bytes, so that the block keeps malloc's alignment.
typedef struct {
  uint64_t size, unused;
} Header;

static atomic_size_t live, peak, limit = SIZE_MAX;
static atomic_bool exhausted;
static _Atomic int64_t failure_countdown;

static bool failure_is_due(void) {
  return atomic_load_explicit(&failure_countdown, memory_order_relaxed) > 0 &&
         atomic_fetch_sub(&failure_countdown, 1) == 1;
}

static bool within_limit(size_t size, size_t old_size) {
  size_t others = live - old_size, most = limit;
  return size <= old_size || (size <= most && others <= most - size);
}

static void *resize(void *block, size_t size, bool refusable) {
  Header *header = block ? (Header *)block - 1 : NULL;
  size_t old_size = header ? header->size : 0;
  if (failure_is_due() || !within_limit(size, old_size)) {
    exhausted = true;
    if (refusable) return NULL;
  }
  header = size < SIZE_MAX / 2 ? realloc(header, sizeof *header + size + MEMORY_SLACK) : NULL;
  if (!header) {
    exhausted = true;
    if (refusable) return NULL;
    abort();  // the slack is gone too; the host restarts the runtime
  }
  header->size = size;
  size_t now = atomic_fetch_add(&live, size - old_size) + (size - old_size);
  for (size_t seen = peak; now > seen && !atomic_compare_exchange_weak(&peak, &seen, now);)
    continue;
  return header + 1;
}

void *memory_alloc(size_t size) { return resize(NULL, size, false); }
void *memory_try_alloc(size_t size) { return resize(NULL, size, true); }
void *memory_resize(void *block, size_t size) { return resize(block, size, false); }
void *memory_try_resize(void *block, size_t size) { return resize(block, size, true); }

void memory_free(void *block) {
  if (!block) return;
  Header *header = (Header *)block - 1;
  atomic_fetch_sub(&live, (size_t)header->size);
  free(header);
}

bool memory_fail(Error *error) {
  return error_raise(error, ERR_OUT_OF_MEMORY,
                     "This needs more than the %zu MiB of working memory that Larder has here. "
                     "Try fewer rows or columns, or unpersist what you no longer need.",
                     limit >> 20);
}

bool memory_check(Error *error) {
  return !atomic_load_explicit(&exhausted, memory_order_relaxed) || memory_fail(error);
}

void memory_clear_exhausted(void) { exhausted = false; }
void memory_set_limit(size_t bytes) { limit = bytes; }
size_t memory_live(void) { return live; }
size_t memory_peak(void) { return peak; }

double memory_heap_bytes(void) {
#ifdef __wasm__
  return 65536.0 * (double)__builtin_wasm_memory_size(0);
#else
  return (double)peak;
#endif
}

void memory_reset_peak(void) { peak = live; }
bool memory_fail_after(int64_t count) { return atomic_exchange(&failure_countdown, count) > 0; }
