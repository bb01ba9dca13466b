// The bytes of one file, whether the host holds it or it is built in.
#pragma once

#include "csv/relation.h"
#include "datasets.h"
#include "tasks/task.h"

typedef struct {
  Task *task;
  const SourceFile *file;
  int64_t size;       // now, which may not be the size it was listed with
  size_t read_ahead;  // a read has a fixed cost that this many bytes make negligible
  Dataset dataset;
} Source;

[[nodiscard]] bool source_open(Source *source, Task *task, const SourceFile *file, Error *error);
// Reads fewer than `*length` bytes, and says so there, only at the end of the file.
[[nodiscard]] bool source_read(Source *source, int64_t offset, char *into, size_t *length,
                               Error *error);

// The file that this thread's scan is reading, as input_file_name() gives it; "" when there is
// none.
const char *csv_current_file(void);
void csv_set_current_file(const char *address);
// The file:// address of a path, with the characters that an address cannot hold escaped.
const char *csv_file_address(Arena *arena, const char *path);

// Raises Spark's error for a file that could not be read, with this cause. Always returns false.
__attribute__((format(printf, 3, 4))) bool source_fail(const SourceFile *file, Error *error,
                                                       const char *cause, ...);

// The line, from 1, that holds the byte at `offset`.
[[nodiscard]] bool csv_line_number(Source *source, int64_t offset, int64_t *line, Error *error);
// How many entries a SourceFile's line_counts must have.
size_t csv_line_count_slots(int64_t file_size);
