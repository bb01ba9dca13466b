// Paths and sizes as text.
#include "base/text.h"

#include <math.h>

#include "base/arena.h"

static void append_segments(Buffer *out, const char *path) {
  while (*path) {
    size_t length = strcspn(path, "/");
    if (length == 2 && strncmp(path, "..", 2) == 0) {
      while (out->length && out->data[--out->length] != '/') continue;
    } else if (length > 1 || (length == 1 && *path != '.')) {
      buffer_char(out, '/');
      buffer_append(out, path, length);
    }
    path += length + (path[length] == '/');
  }
}

const char *path_absolute(Arena *arena, const char *cwd, const char *path) {
  if (strncmp(path, "file:", 5) == 0) path += 5;
  Buffer out = {0};
  if (*path != '/') append_segments(&out, cwd);
  append_segments(&out, path);
  if (out.length == 0) buffer_char(&out, '/');
  return buffer_finish(&out, arena);
}

void print_byte_size(Buffer *out, double bytes) {
  static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  int unit = 0;
  for (; bytes >= 2048 && unit < 6; unit++) bytes /= 1024;
  buffer_printf(out, "%.1f %s", round(bytes * 10) / 10, units[unit]);
}
