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
  const Value *partition_values;  // one per partition column
} SourceFile;

typedef struct CsvRelation {
  NameList roots;  // absolute, as plans print them
  LIST(SourceFile) files;
  int64_t bytes;
  const CsvOptions *options;
  const Type *schema;    // the files' columns, then those taken from folder names
  int data_field_count;  // how many come from the files
  const char *identity;  // equal for two reads that Spark's cache treats as the same
} CsvRelation;

typedef struct {
  const SourceFile *file;
  int64_t start, length;
} FilePiece;
typedef LIST(FilePiece) FilePartition;
typedef LIST(FilePartition) FilePartitionList;

// Cuts the files into Spark's partitions. `keep`, one flag per file, may be NULL for all.
FilePartitionList csv_relation_split(Arena *arena, const CsvRelation *relation, const bool *keep,
                                     const Settings *settings);

// The same data set with its files listed afresh. Driver thread only, as is the next.
MUST_USE bool csv_relation_relist(Arena *arena, const CsvRelation *relation,
                                  const CsvRelation **out, Error *error);
// The path of a file that has changed, appeared or gone since the listing, or NULL.
const char *csv_relation_changed_file(Arena *arena, const CsvRelation *relation);
