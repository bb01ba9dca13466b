// The WebAssembly build's exports, and host.h apart from the disk tier. js/runtime/engine.js is the
// other side of both.
#include <emscripten.h>
#include <stdlib.h>

#include "base/host.h"
#include "base/numbers.h"
#include "entry/larder.h"

// Imports, declared to the linker in wasm/host/imports.js.
double js_now_ms(void);
bool js_stop_requested(void);
void js_take_messages(void);
void js_events(const char *json, size_t length);
void js_udf(const char *json, size_t json_length, const void *payload, size_t payload_length,
            Buffer *reply_json, Buffer *reply_payload);
void js_reply(const char *json, size_t json_length, const void *payload, size_t payload_length);
HostEntry js_file_stat(const char *path, HostStat *stat);
bool js_folder_list(const char *path, Buffer *names);
bool js_folder_make(const char *path);
bool js_file_remove(const char *path);
int32_t js_file_read(const char *path, double offset, void *into, int32_t length);
bool js_file_append(const char *path, const void *bytes, int32_t length);

double host_now_ms(void) { return js_now_ms(); }

// Calling JavaScript costs as much as a quick batch, so while batches are quick most are skipped.
bool host_stop_requested(bool often) {
  enum { QUICK_MS = 2, LONGEST_STRIDE = 32 };
  static int stride = 1, skipped;
  static double asked_ms;
  if (often && ++skipped < stride) return false;
  double now = host_now_ms();
  stride = often && now - asked_ms < QUICK_MS ? MIN(2 * stride, LONGEST_STRIDE) : 1;
  skipped = 0;
  asked_ms = now;
#if !LARDER_THREADS
  // With no shared memory, Stop arrives as a message, which only the event loop can deliver.
  enum { MESSAGE_INTERVAL_MS = 50 };
  static double next_ms;
  if (now >= next_ms) {
    if (next_ms > 0) js_take_messages();
    next_ms = host_now_ms() + MESSAGE_INTERVAL_MS;
  }
#endif
  return js_stop_requested();
}

void host_events(const char *json, size_t length) { js_events(json, length); }

void host_udf(const char *json, const void *payload, size_t payload_length, Buffer *reply_json,
              Buffer *reply_payload) {
  js_udf(json, strlen(json), payload, payload_length, reply_json, reply_payload);
}

HostEntry host_file_stat(const char *path, HostStat *stat) {
  HostStat ignored;
  return js_file_stat(path, stat ? stat : &ignored);
}

bool host_folder_list(const char *path, Buffer *names) { return js_folder_list(path, names); }
bool host_folder_make(const char *path) { return js_folder_make(path); }
bool host_file_remove(const char *path) { return js_file_remove(path); }

int32_t host_file_read(const char *path, double offset, void *into, int32_t length) {
  return js_file_read(path, offset, into, length);
}

bool host_file_append(const char *path, const void *bytes, int32_t length) {
  return js_file_append(path, bytes, length);
}

// The reply goes out through an import, so that the caller has it at once unless the command was
// suspended: under JSPI a return value always comes as a promise.
EMSCRIPTEN_KEEPALIVE void wasm_command(Engine *engine, const char *json, size_t json_length,
                                       const void *payload, size_t payload_length) {
  const LarderReply *reply = larder_command(engine, json, json_length, payload, payload_length);
  js_reply(reply->json, reply->json_length, reply->payload, reply->payload_length);
}

// Lengthens the buffer and returns the new part for the caller to fill, or NULL if it cannot grow.
EMSCRIPTEN_KEEPALIVE char *wasm_buffer_extend(Buffer *buffer, size_t length) {
  if (!buffer_reserve(buffer, length)) return NULL;
  buffer->length += length;
  return buffer->data + buffer->length - length;
}
