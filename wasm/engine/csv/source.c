// Reads a file from a task, by way of the thread that may call the host.
#include "csv/source.h"

#include <stdio.h>

#include "base/host.h"
#include "base/memory.h"
#include "base/simd.h"
#include "csv/conditions.h"
#include "csv/paths.h"

enum { HOST_READ_AHEAD = 2 << 20, LINE_COUNT_BYTES = 4 << 20 };

typedef struct {
  const char *path;
  HostEntry entry;
  HostStat stat;
  double offset;
  char *into;
  int32_t length;
} HostCall;

static void stat_on_driver(void *argument) {
  HostCall *call = argument;
  call->entry = host_file_stat(call->path, &call->stat);
}

static void read_on_driver(void *argument) {
  HostCall *call = argument;
  call->length = host_file_read(call->path, call->offset, call->into, call->length);
}

bool source_open(Source *source, Task *task, const SourceFile *file, Error *error) {
  source->task = task;
  source->file = file;
  if (file->built_in) {
    dataset_init(&source->dataset, path_name(file->path));
    source->size = source->dataset.size;
    source->read_ahead = 0;
    return true;
  }
  HostCall call = {.path = file->path};
  task_on_driver(task, stat_on_driver, &call);
  source->size = (int64_t)call.stat.size;
  source->read_ahead = HOST_READ_AHEAD;
  return call.entry == HOST_FILE ||
         error_raise(
             error, ERR_FILE_GONE,
             "Encountered error while reading file file://%s. File does not exist. It is "
             "possible the underlying files have been updated.\nYou can explicitly "
             "invalidate the cache in Spark by running 'REFRESH TABLE tableName' command in "
             "SQL or by recreating the Dataset/DataFrame involved.",
             file->path);
}

bool source_read(Source *source, int64_t offset, char *into, size_t *length, Error *error) {
  if (source->file->built_in) {
    *length = dataset_read(&source->dataset, offset, into, *length);
    return true;
  }
  HostCall call = {.path = source->file->path,
                   .offset = (double)offset,
                   .into = into,
                   .length = (int32_t)*length};
  task_on_driver(source->task, read_on_driver, &call);
  *length = (size_t)call.length;
  return call.length >= 0 || source_fail(source->file, error, "The file could not be read.");
}

static thread_local const char *current_file;

const char *csv_current_file(void) { return current_file ? current_file : ""; }
void csv_set_current_file(const char *address) { current_file = address; }

const char *csv_file_address(Arena *arena, const char *path) {
  Buffer address = {0};
  buffer_text(&address, "file://");
  for (; *path; path++) {
    if (strchr(" \"#%<>?[\\]^`{|}", *path)) {
      buffer_printf(&address, "%%%02X", *path);
    } else {
      buffer_char(&address, *path);
    }
  }
  return buffer_finish(&address, arena);
}

bool source_fail(const SourceFile *file, Error *error, const char *cause, ...) {
  char text[sizeof error->message];
  va_list arguments;
  va_start(arguments, cause);
  vsnprintf(text, sizeof text, cause, arguments);
  va_end(arguments);
  error_raise(error, ERR_READ_FAILED, "Encountered error while reading file file://%s. ",
              file->path);
  error_append(error, "\nCaused by: %s", text);
  return false;
}

size_t csv_line_count_slots(int64_t file_size) { return (size_t)(file_size / LINE_COUNT_BYTES); }

// Counts the lines that end in `length` bytes. `text` has room for one more.
static bool count_lines(Source *source, int64_t offset, size_t length, char *text, int32_t *count,
                        Error *error) {
  size_t read = length + 1;
  TRY(task_check(source->task, error) && source_read(source, offset, text, &read, error));
  if (read <= length) text[length = read] = 0;
  int32_t lines = 0;
  for (size_t at = 0; at < length; at += sizeof(Bytes16)) {
    Bytes16 bytes = bytes_keep(bytes_load(text + at), (uint32_t)(length - at));
    lines += __builtin_popcount(
        bytes_mask((bytes == '\n') | ((bytes == '\r') & (bytes_load(text + at + 1) != '\n'))));
  }
  *count = lines;
  return true;
}

// Whole blocks are counted once for all tasks, or each would read the file from its start.
static bool count_blocks(Source *source, int64_t offset, char *text, int64_t *line, Error *error) {
  const SourceFile *file = source->file;
  *line = 1;
  for (int64_t start = 0; start < offset; start += LINE_COUNT_BYTES) {
    size_t length = (size_t)MIN(offset - start, LINE_COUNT_BYTES);
    bool whole = length == LINE_COUNT_BYTES && start + LINE_COUNT_BYTES <= file->size;
    int32_t count = whole ? file->line_counts[start / LINE_COUNT_BYTES] : 0;
    if (count == 0) TRY(count_lines(source, start, length, text, &count, error));
    if (whole) file->line_counts[start / LINE_COUNT_BYTES] = count;
    *line += count;
  }
  return true;
}

bool csv_line_number(Source *source, int64_t offset, int64_t *line, Error *error) {
  char *text = memory_try_alloc((size_t)MIN(offset, LINE_COUNT_BYTES) + 1);
  if (!text) return memory_fail(error);
  bool ok = count_blocks(source, offset, text, line, error);
  memory_free(text);
  return ok;
}
