// host.h on POSIX: the clock, hooks and files.
#include "entry/native.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static NativeEvents *events_hook;
static NativeUdf *udf_hook;
static int polls_until_stop;

void larder_native_hooks(NativeEvents *events, NativeUdf *udf) {
  events_hook = events;
  udf_hook = udf;
}

void larder_native_fill(Buffer *buffer, const void *bytes, size_t length) {
  buffer_append(buffer, bytes, length);
}

void larder_native_stop_after(int polls) { polls_until_stop = polls; }

bool host_stop_requested(bool) {
  if (polls_until_stop > 1) {
    polls_until_stop--;
    return false;
  }
  return polls_until_stop == 1;
}

static double milliseconds(struct timespec time) {
  return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

double host_now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return milliseconds(now);
}

void host_events(const char *json, size_t length) {
  if (events_hook) events_hook(json, length);
}

void host_udf(const char *json, const void *payload, size_t payload_length, Buffer *reply_json,
              Buffer *reply_payload) {
  if (udf_hook) udf_hook(json, payload, payload_length, reply_json, reply_payload);
}

HostEntry host_file_stat(const char *path, HostStat *out) {
  struct stat found;
  if (stat(path, &found)) return HOST_MISSING;
  *out = (HostStat){(double)found.st_size, milliseconds(found.st_mtim)};
  return S_ISDIR(found.st_mode) ? HOST_FOLDER : HOST_FILE;
}

bool host_folder_list(const char *path, Buffer *names) {
  DIR *folder = opendir(path);
  if (!folder) return false;
  for (const struct dirent *entry; (entry = readdir(folder));)
    if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
      buffer_append(names, entry->d_name, strlen(entry->d_name) + 1);
  closedir(folder);
  return true;
}

bool host_folder_make(const char *path) {
  char prefix[PATH_MAX];
  for (const char *end = path; *end;) {
    end = strchrnul(end + 1, '/');
    snprintf(prefix, sizeof prefix, "%.*s", (int)(end - path), path);
    if (mkdir(prefix, 0777) && errno != EEXIST) return false;
  }
  return true;
}

static int remove_entry(const char *path, const struct stat *found, int kind, struct FTW *place) {
  (void)found, (void)kind, (void)place;
  return remove(path);
}

bool host_file_remove(const char *path) {
  return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0;
}

int32_t host_file_read(const char *path, double offset, void *into, int32_t length) {
  int file = open(path, O_RDONLY);
  if (file < 0) return -1;
  ssize_t count = pread(file, into, (size_t)length, (off_t)offset);
  close(file);
  return (int32_t)count;
}

bool host_file_append(const char *path, const void *bytes, int32_t length) {
  int file = open(path, O_WRONLY | O_CREAT | O_APPEND, 0666);
  if (file < 0) return false;
  bool whole = length == 0 || write(file, bytes, (size_t)length) == length;
  return close(file) == 0 && whole;
}
