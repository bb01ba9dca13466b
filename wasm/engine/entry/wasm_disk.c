// The disk tier of host.h in the WebAssembly build. js/runtime/disk.js performs the requests: in a
// worker of its own when there are threads, and otherwise while JSPI suspends the engine.
#include <emscripten.h>
#include <emscripten/threading.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

#include "base/host.h"

typedef enum { DISK_WRITE, DISK_READ, DISK_DELETE } DiskOperation;

// JavaScript reads this as 32-bit words.
typedef struct {
  atomic_int pending;
  DiskOperation operation;
  uint32_t file, chunk;
  const void *bytes;
  uint32_t length;
  DiskStatus status;
  DiskStatus last_write_status;
} DiskMailbox;

static DiskMailbox mailbox;
static pthread_mutex_t mailbox_lock = PTHREAD_MUTEX_INITIALIZER;

EMSCRIPTEN_KEEPALIVE DiskMailbox *wasm_disk_mailbox(void) { return &mailbox; }

#if LARDER_THREADS
static void serve_mailbox(void) {
  atomic_store(&mailbox.pending, 1);
  emscripten_futex_wake(&mailbox.pending, 1);
  while (atomic_load(&mailbox.pending)) emscripten_futex_wait(&mailbox.pending, 1, INFINITY);
}
#else
void js_serve_disk(void);
static void serve_mailbox(void) { js_serve_disk(); }
#endif

static DiskStatus request(DiskOperation operation, uint32_t file, uint32_t chunk, const void *bytes,
                          uint32_t length) {
  pthread_mutex_lock(&mailbox_lock);
  mailbox.operation = operation;
  mailbox.file = file;
  mailbox.chunk = chunk;
  mailbox.bytes = bytes;
  mailbox.length = length;
  mailbox.status = DISK_UNAVAILABLE;
  serve_mailbox();
  DiskStatus status = mailbox.status;
  if (operation == DISK_WRITE) mailbox.last_write_status = status;
  pthread_mutex_unlock(&mailbox_lock);
  return status;
}

DiskStatus host_disk_write(uint32_t file, uint32_t chunk, const void *bytes, uint32_t length) {
  return request(DISK_WRITE, file, chunk, bytes, length);
}

DiskStatus host_disk_read(uint32_t file, uint32_t chunk, void *into, uint32_t length) {
  return request(DISK_READ, file, chunk, into, length);
}

void host_disk_delete(uint32_t file) { request(DISK_DELETE, file, 0, NULL, 0); }
