// Cuts files into pieces and packs the pieces into partitions, as Spark does.
#include <stdlib.h>

#include "csv/options.h"
#include "csv/relation.h"

enum { MOST_PARTITIONS = 100000 };

// Longest first, and otherwise in the order of the listing.
static int compare_pieces(const void *left, const void *right) {
  const FilePiece *a = left, *b = right;
  if (a->length != b->length) return a->length > b->length ? -1 : 1;
  if (a->file != b->file) return a->file < b->file ? -1 : 1;
  return (a->start > b->start) - (a->start < b->start);
}

static int64_t longest_piece(const CsvRelation *relation, const bool *keep,
                             const Settings *settings) {
  int64_t total = 0;
  LIST_EACH(file, relation->files) {
    if (file.size && (!keep || keep[file_index])) total += file.size + settings->open_cost_bytes;
  }
  int64_t share =
      total / (settings->min_partitions ? settings->min_partitions : settings->parallelism);
  int64_t longest = MIN(settings->max_partition_bytes, MAX(settings->open_cost_bytes, share));
  return MAX(longest, 1);
}

FilePartitionList csv_relation_split(Arena *arena, const CsvRelation *relation, const bool *keep,
                                     const Settings *settings) {
  int64_t longest = longest_piece(relation, keep, settings);
  FilePartition pieces = {0};
  for (int i = 0, full = 0; i < relation->files.count; i++) {
    const SourceFile *file = &relation->files.items[i];
    int64_t step = relation->options->multi_line ? file->size : longest;
    for (int64_t start = 0; start < file->size && (!keep || keep[i]); start += step) {
      // A piece of the full length is a partition to itself.
      if (start > 0 && full++ > MOST_PARTITIONS) break;
      LIST_PUSH(arena, pieces, (FilePiece){file, start, MIN(step, file->size - start)});
    }
  }
  if (pieces.count) qsort(pieces.items, (size_t)pieces.count, sizeof *pieces.items, compare_pieces);

  FilePartitionList partitions = {0};
  int64_t size = 0;
  LIST_EACH(piece, pieces) {
    if (partitions.count == 0 || size + piece.length > longest) {
      LIST_PUSH(arena, partitions, (FilePartition){.items = &pieces.items[piece_index]});
      size = 0;
    }
    partitions.items[partitions.count - 1].count++;
    size += piece.length + settings->open_cost_bytes;
  }
  return partitions;
}

FilePartitionList csv_relation_combine(Arena *arena, const CsvRelation *relation,
                                       const Settings *settings) {
  int64_t enough = longest_piece(relation, NULL, settings), size = enough;
  FilePartitionList partitions = {0};
  for (int i = 0; i < relation->files.count; i++) {
    const SourceFile *file = &relation->files.items[i];
    if (size >= enough) {
      LIST_PUSH(arena, partitions, (FilePartition){0});
      size = 0;
    }
    LIST_PUSH(arena, partitions.items[partitions.count - 1], (FilePiece){file, 0, file->size});
    size += file->size;
  }
  return partitions;
}

bool csv_check_partitions(FilePartitionList partitions, Error *error) {
  return partitions.count <= MOST_PARTITIONS ||
         error_raise(error, ERR_LIMIT,
                     "Larder reads files in at most %d partitions. Raise "
                     "spark.sql.files.maxPartitionBytes.",
                     MOST_PARTITIONS);
}
