// All that the engine asks of its surroundings. Each build links one implementation, from entry/.
// Unless a function says "any thread", only the thread that called larder_command may call it;
// tasks get there through task_on_driver.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"

// Milliseconds since 1970. Any thread.
double host_now_ms(void);

// True once the user has asked to stop the running command. Polled every few milliseconds, or
// `often`: once a batch, when a host that is slow to ask may put off its answer for a few calls.
bool host_stop_requested(bool often);

// Delivers a JSON array of events.
void host_events(const char *json, size_t length);

// Runs a Python UDF over a batch. The reply is a JSON object and a payload, as for a command.
void host_udf(const char *json, const void *payload, size_t payload_length, Buffer *reply_json,
              Buffer *reply_payload);

// Files of the working folder. Paths are absolute and normalised.
typedef enum { HOST_MISSING, HOST_FILE, HOST_FOLDER } HostEntry;
typedef struct {
  double size;
  double modified_ms;
} HostStat;
HostEntry host_file_stat(const char *path, HostStat *stat);
// Appends the name of each entry, NUL-terminated, in any order.
bool host_folder_list(const char *path, Buffer *names);
// Creates the folder and any missing parents.
bool host_folder_make(const char *path);
// Removes a file, or a folder with all that it holds.
bool host_file_remove(const char *path);
// Returns the bytes read, fewer than `length` only at the end of the file, or -1.
int32_t host_file_read(const char *path, double offset, void *into, int32_t length);
// Appends to the file, creating it if need be.
bool host_file_append(const char *path, const void *bytes, int32_t length);

// The disk tier: chunks of up to HOST_CHUNK_BYTES, named by a file number that the engine never
// reuses and an index. Any thread; each call blocks until it is done.
enum { HOST_CHUNK_BYTES = 4 << 20 };
typedef enum { DISK_OK, DISK_FULL, DISK_UNAVAILABLE, DISK_MISSING } DiskStatus;
DiskStatus host_disk_write(uint32_t file, uint32_t chunk, const void *bytes, uint32_t length);
// A stored chunk of another length is DISK_MISSING.
DiskStatus host_disk_read(uint32_t file, uint32_t chunk, void *into, uint32_t length);
void host_disk_delete(uint32_t file);
