// A CSV data set as `spark.read.csv` found it: its files, options and schema. Immutable.
#pragma once

#include "base/error.h"
#include "base/list.h"
#include "base/settings.h"
#include "column/type.h"

typedef struct CsvOptions CsvOptions;

typedef struct {
  const char *path;  // absolute
  int64_t size;      // frozen when listed, as in Spark
  double modified_ms;
  bool built_in;
  const Value *partition_values;  // one per partition column
  _Atomic int32_t *line_counts;   // what csv_line_number has learnt so far
} SourceFile;
typedef LIST(SourceFile) SourceFileList;

typedef struct CsvRelation {
  NameList roots;   // absolute, as plans print them
  const char *cwd;  // the folder that the built-in files appear in
  SourceFileList files;
  int64_t bytes;
  const CsvOptions *options;
  const Type *schema;    // the files' columns, then those taken from folder names
  bool is_text;          // from spark.read.text, which plans call "text" and "Text"
  int data_field_count;  // how many come from the files
  const char *identity;  // equal for two reads that Spark's cache treats as the same
} CsvRelation;

typedef struct {
  const SourceFile *file;
  int64_t start, length;
} FilePiece;
typedef LIST(FilePiece) FilePartition;
typedef LIST(FilePartition) FilePartitionList;

// Lists the files at these paths, which may be folders or globs. The schema has only the columns
// taken from folder names, typed as `stated` (which may be NULL) says. Driver thread only.
[[nodiscard]] bool csv_relation_list(Arena *arena, const char *cwd, NameList paths,
                                     const CsvOptions *options, const Type *stated,
                                     CsvRelation **out, Error *error);
// Completes the relation with its files' columns.
[[nodiscard]] bool csv_relation_set_schema(Arena *arena, CsvRelation *relation, const Type *schema,
                                           Error *error);
// Fails for a column that CSV cannot hold.
[[nodiscard]] bool csv_check_types(Arena *arena, const Type *schema, Error *error);
// Always returns false.
bool csv_fail_repeated_column(const char *name, Error *error);

// Cuts the files into Spark's partitions. `keep`, one flag per file, may be NULL for all. It gives
// up once there are too many, so whoever reads the partitions must first check them.
FilePartitionList csv_relation_split(Arena *arena, const CsvRelation *relation, const bool *keep,
                                     const Settings *settings);

// The partitions that Spark infers a multiLine schema from: whole files, in the order listed.
FilePartitionList csv_relation_combine(Arena *arena, const CsvRelation *relation,
                                       const Settings *settings);
[[nodiscard]] bool csv_check_partitions(FilePartitionList partitions, Error *error);

// The same data set with its files listed afresh. Driver thread only, as is the next.
[[nodiscard]] bool csv_relation_relist(Arena *arena, const CsvRelation *relation,
                                       const CsvRelation **out, Error *error);
// The path of a file that has changed, appeared or gone since the listing, or NULL.
const char *csv_relation_changed_file(Arena *arena, const CsvRelation *relation);
