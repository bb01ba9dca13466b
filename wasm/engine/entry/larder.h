// All that the engine offers its host. One thread makes these calls, one at a time.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Engine Engine;

// Valid until the next command.
typedef struct {
  const char *json;
  size_t json_length;
  const void *payload;
  size_t payload_length;
} LarderReply;

// Starts `threads` pool threads; with 0, tasks run on the caller. The engine refuses work that
// would take its allocations past `memory_limit` bytes, which should leave the heap some slack.
Engine *larder_open(int threads, double memory_limit);
void larder_close(Engine *engine);

// Runs one command of docs/protocol.md. The inputs are borrowed until it returns.
const LarderReply *larder_command(Engine *engine, const char *json, size_t json_length,
                                  const void *payload, size_t payload_length);

// The built-in Kiosko files, for hosts that show them to Python or offer them for download. The
// engine itself reads them whenever the working folder has no file of that name.
// The size is -1 for a name that is not built in.
double larder_dataset_size(const char *name);
int32_t larder_dataset_read(const char *name, double offset, void *into, int32_t length);
