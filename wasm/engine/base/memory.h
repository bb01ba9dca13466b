// The engine's heap, counted against one limit. Any thread.
//
// Allocations that grow with the data use the `try` forms and may be refused. Small ones use
// memory_alloc, which never returns NULL: past the limit it draws on the slack that the host left
// above it. Either way the heap is marked exhausted, and memory_check, called once per batch and
// at the end of every command, turns the mark into an error.
//
// MEMORY_SLACK bytes after any allocation are readable, so SIMD loads may run over its end.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum { MEMORY_SLACK = 64 };

void *memory_alloc(size_t size);
void *memory_try_alloc(size_t size);
// A refusal leaves the old block as it was.
void *memory_try_resize(void *block, size_t size);
void *memory_resize(void *block, size_t size);
void memory_free(void *block);

// Fills in the out-of-memory error and returns false.
bool memory_fail(Error *error);
[[nodiscard]] bool memory_check(Error *error);
void memory_clear_exhausted(void);

void memory_set_limit(size_t bytes);
size_t memory_live(void);
size_t memory_peak(void);
// The size of the wasm heap, which never shrinks; natively, the peak.
double memory_heap_bytes(void);
void memory_reset_peak(void);
// For tests: treats the `count`th allocation from now as past the limit. 0 disarms it.
// Returns whether the previous request was still waiting for its turn.
bool memory_fail_after(int64_t count);
