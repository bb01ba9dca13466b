// Small pieces of text that several layers produce.
#pragma once

#include "base/buffer.h"

// An absolute path without "file:", ".", ".." or doubled slashes.
const char *path_absolute(Arena *arena, const char *cwd, const char *path);

// As Spark prints a size: "1974.6 KiB", "5.5 MiB".
void print_byte_size(Buffer *out, double bytes);
