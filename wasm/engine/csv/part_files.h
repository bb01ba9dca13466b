// The part files that one write adds to a folder.
#pragma once

#include "csv/writer.h"
#include "tasks/task.h"

typedef struct {
  const char *folder;
  const char *id;  // a UUID, in the name of each file
  const CsvOptions *options;
  // The rows to write have the columns of the files, then those that name their folders. Rows for
  // one folder must be together.
  const Type *file_columns, *folder_columns;
} WriteTarget;

// The files of one task. It ends with the task's arena.
typedef struct PartWriter PartWriter;
PartWriter *part_writer_new(const WriteTarget *target, Task *task, int partition);
[[nodiscard]] bool part_writer_add(PartWriter *writer, const Batch *batch, Error *error);
[[nodiscard]] bool part_writer_finish(PartWriter *writer, Error *error);

// These are for the driver thread. What a write replaces is removed only once it has succeeded.
[[nodiscard]] bool write_target_prepare(Arena *arena, WriteTarget *target, Error *error);
[[nodiscard]] bool write_target_commit(Arena *arena, const WriteTarget *target, bool overwrite,
                                       Error *error);
void write_target_abandon(Arena *arena, const WriteTarget *target);
