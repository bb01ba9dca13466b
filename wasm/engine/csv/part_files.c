// Writes part files through the host, and tidies their folder afterwards.
#include "csv/part_files.h"

#include <xxhash.h>

#include "base/host.h"
#include "base/memory.h"
#include "convert/value_text.h"
#include "csv/conditions.h"
#include "csv/encoding.h"
#include "csv/paths.h"

enum { FLUSH_BYTES = 1 << 20 };

struct PartWriter {
  const WriteTarget *target;
  Task *task;
  int partition;
  CsvWriter csv;
  Arena *file_arena;
  const char *folder, *path;  // of the open file; NULL when there is none
  Value *folder_values;
  bool written;  // what the host said of the last append
};

static bool fail_to_write(const char *folder, Error *error) {
  return error_raise(error, ERR_WRITE_FAILED, "Task failed while writing rows to file:%s.", folder);
}

PartWriter *part_writer_new(const WriteTarget *target, Task *task, int partition) {
  PartWriter *writer = NEW(task->arena, PartWriter);
  *writer = (PartWriter){.target = target,
                         .task = task,
                         .partition = partition,
                         .file_arena = arena_child(task->arena)};
  csv_writer_init(&writer->csv, task->arena, target->options);
  return writer;
}

static void append_on_driver(void *argument) {
  PartWriter *writer = argument;
  const Buffer *text = writer->csv.text;
  writer->written =
      host_folder_make(writer->folder) &&
      host_file_append(writer->path, text->length ? text->data : "", (int32_t)text->length);
}

static bool flush(PartWriter *writer, Error *error) {
  Buffer *text = writer->csv.text;
  if (!writer->path) return true;
  if (text->failed) return memory_fail(error);
  text->length = encoding_encode(writer->target->options->encoding, text->data, text->length);
  task_on_driver(writer->task, append_on_driver, writer);
  writer->task->metrics.output_bytes += (int64_t)text->length;
  text->length = 0;
  return writer->written || fail_to_write(writer->target->folder, error);
}

static Value folder_value(const WriteTarget *target, const Batch *batch, int column, int row) {
  return vector_get(&batch->columns[target->file_columns->field_count + column], row);
}

static void open_file(PartWriter *writer, const Batch *batch, int row) {
  const WriteTarget *target = writer->target;
  Arena *arena = writer->file_arena;
  int count = target->folder_columns->field_count;
  arena_reset(arena);
  writer->folder = target->folder;
  writer->folder_values = NEW_ARRAY(arena, Value, count);
  for (int i = 0; i < count; i++) {
    const Field *field = &target->folder_columns->fields[i];
    Value value = writer->folder_values[i] =
        value_copy(arena, field->type, folder_value(target, batch, i, row));
    const char *text = value.null ? "" : value_text(arena, field->type, value, TEXT_CAST);
    writer->folder =
        arena_printf(arena, "%s/%s=%s", writer->folder, path_escape(arena, str_of(field->name)),
                     *text ? path_escape(arena, str_of(text)) : NULL_PARTITION_NAME);
  }
  writer->path = arena_printf(arena, "%s/part-%05d-%s%cc000.%s", writer->folder, writer->partition,
                              target->id, count ? '.' : '-', target->options->extension);
  if (target->options->header) csv_write_header(&writer->csv, target->file_columns);
}

static bool belongs_in_open_file(const PartWriter *writer, const Batch *batch, int row) {
  const Type *columns = writer->target->folder_columns;
  for (int i = 0; writer->path && i < columns->field_count; i++) {
    const Type *type = columns->fields[i].type;
    Value open = writer->folder_values[i], own = folder_value(writer->target, batch, i, row);
    // The empty string, which sorts straight after null, shares its folder.
    if (type->id == TYPE_STRING && open.null && !own.null && own.s.length == 0) continue;
    if (value_compare(type, open, own) != 0) return false;
  }
  return writer->path != NULL;
}

bool part_writer_add(PartWriter *writer, const Batch *batch, Error *error) {
  for (int row = 0; row < batch->rows; row++) {
    bool same_file = belongs_in_open_file(writer, batch, row);
    if (!same_file || writer->csv.text->length >= FLUSH_BYTES) TRY(flush(writer, error));
    if (!same_file) open_file(writer, batch, row);
    csv_write_row(&writer->csv, batch, writer->target->file_columns->field_count, row);
  }
  writer->task->metrics.output_records += batch->rows;
  return true;
}

// The first partition leaves a file even without rows, so that the header survives.
bool part_writer_finish(PartWriter *writer, Error *error) {
  if (!writer->path && writer->partition == 0 && writer->target->folder_columns->field_count == 0) {
    open_file(writer, NULL, 0);
  }
  return flush(writer, error);
}

bool write_target_prepare(Arena *arena, WriteTarget *target, Error *error) {
  static uint64_t writes;  // tells apart two in one millisecond
  double now = host_now_ms();
  uint64_t high = XXH64(&now, sizeof now, ++writes), low = XXH64(&now, sizeof now, high);
  target->id =
      arena_printf(arena, "%08x-%04x-4%03x-%04x-%012llx", (uint32_t)(high >> 32),
                   (uint32_t)(high >> 16) & 0xFFFF, (uint32_t)high & 0xFFF,
                   (uint32_t)(low >> 50) | 0x8000, (unsigned long long)low & 0xFFFFFFFFFFFF);
  return host_folder_make(target->folder) || fail_to_write(target->folder, error);
}

// Whether the path is, or holds, a file of this write.
static bool holds_own_files(Arena *arena, const WriteTarget *target, const char *path, int depth) {
  if (strstr(path_name(path), target->id)) return true;
  HostStat stat;
  if (depth == 0 || host_file_stat(path, &stat) != HOST_FOLDER) return false;
  NameList children = path_children(arena, path);
  LIST_EACH(name, children) {
    if (holds_own_files(arena, target, path_join(arena, path, name), depth - 1)) return true;
  }
  return false;
}

// Removes either this write's files or all else. It enters only the folders that it wrote to.
static bool sweep(Arena *arena, const WriteTarget *target, const char *folder, int depth,
                  bool own) {
  NameList children = path_children(arena, folder);
  bool ok = true;
  LIST_EACH(name, children) {
    const char *path = path_join(arena, folder, name);
    bool holds_own = holds_own_files(arena, target, path, depth);
    if (holds_own && depth > 0) {
      ok &= sweep(arena, target, path, depth - 1, own);
    } else if (holds_own == own) {
      ok &= host_file_remove(path);
    }
  }
  if (own && path_children(arena, folder).count == 0) host_file_remove(folder);
  return ok;
}

bool write_target_commit(Arena *arena, const WriteTarget *target, bool overwrite, Error *error) {
  bool ok = !overwrite ||
            sweep(arena, target, target->folder, target->folder_columns->field_count, false);
  return (ok && host_file_append(path_join(arena, target->folder, "_SUCCESS"), "", 0)) ||
         fail_to_write(target->folder, error);
}

void write_target_abandon(Arena *arena, const WriteTarget *target) {
  sweep(arena, target, target->folder, target->folder_columns->field_count, true);
}
