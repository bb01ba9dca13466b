// The native disk tier: chunks kept outside the engine's heap, with faults on request.
#include <pthread.h>
#include <stdlib.h>

#include "entry/native.h"

typedef struct Chunk {
  struct Chunk *next;
  uint32_t file, index, length;
  char bytes[];
} Chunk;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Chunk *chunks;
static unsigned fault_seed, fault_one_in;

void larder_native_disk_faults(uint32_t seed, uint32_t one_in) {
  fault_seed = seed;
  fault_one_in = one_in;
}

static bool fault(void) {
  return fault_one_in && (unsigned)rand_r(&fault_seed) % fault_one_in == 0;
}

size_t larder_native_disk_bytes(void) {
  size_t total = 0;
  for (const Chunk *chunk = chunks; chunk; chunk = chunk->next) total += chunk->length;
  return total;
}

DiskStatus host_disk_write(uint32_t file, uint32_t index, const void *bytes, uint32_t length) {
  pthread_mutex_lock(&lock);
  Chunk *chunk = fault() ? NULL : malloc(sizeof *chunk + length);
  if (chunk) {
    *chunk = (Chunk){chunks, file, index, length};
    memcpy(chunk->bytes, bytes, length);
    chunks = chunk;
  }
  pthread_mutex_unlock(&lock);
  return chunk ? DISK_OK : DISK_FULL;
}

DiskStatus host_disk_read(uint32_t file, uint32_t index, void *into, uint32_t length) {
  pthread_mutex_lock(&lock);
  const Chunk *chunk = chunks;
  while (chunk && (chunk->file != file || chunk->index != index)) chunk = chunk->next;
  bool found = chunk && chunk->length == length && !fault();
  if (found) memcpy(into, chunk->bytes, length);
  if (found && length && fault()) ((char *)into)[(unsigned)rand_r(&fault_seed) % length] ^= 0x10;
  pthread_mutex_unlock(&lock);
  return found ? DISK_OK : DISK_MISSING;
}

void host_disk_delete(uint32_t file) {
  pthread_mutex_lock(&lock);
  for (Chunk **link = &chunks, *chunk; (chunk = *link);) {
    if (chunk->file != file) {
      link = &chunk->next;
      continue;
    }
    *link = chunk->next;
    free(chunk);
  }
  pthread_mutex_unlock(&lock);
}
