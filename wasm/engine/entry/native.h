// The native host, for tests and sanitizers: how a caller listens to it and makes it misbehave.
#pragma once

#include "base/host.h"

typedef void NativeEvents(const char *json, size_t length);
typedef void NativeUdf(const char *json, const void *payload, size_t length, Buffer *reply_json,
                       Buffer *reply_payload);

// Either may be NULL.
void larder_native_hooks(NativeEvents *events, NativeUdf *udf);
// Appends to a reply buffer, for callers in other languages.
void larder_native_fill(Buffer *buffer, const void *bytes, size_t length);

// Presses Stop at the `polls`th poll from now; 0 lets go of it.
void larder_native_stop_after(int polls);

// Makes about one disk operation in `one_in` fail, or return damaged bytes; 0 for none.
void larder_native_disk_faults(uint32_t seed, uint32_t one_in);
// What the disk tier holds.
size_t larder_native_disk_bytes(void);
