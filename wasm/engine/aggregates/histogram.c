// Appending to histograms, and sorting them often enough that repeated values take little room.
#include "aggregates/histogram.h"

#include "base/memory.h"
#include "column/ordering.h"

enum { FEWEST_UNSORTED = 1 << 20 };

// Of all the groups together.
typedef struct {
  int64_t bins, sorted_bins;
  Arena *scratch;
} Progress;

static Progress *progress_of(Accumulator *self) {
  if (self->state) return self->state;
  Progress *progress = self->state = NEW(self->heap, Progress);
  progress->scratch = arena_child(self->heap);
  return progress;
}

bool histogram_sort(Accumulator *self, int group, Error *error) {
  Str object = object_bytes(self, group);
  const Bin *bins = (const Bin *)object.bytes;
  int size = (int)(object.length / sizeof(Bin)), distinct = 0;
  if (size < 2) return true;
  Arena *scratch = progress_of(self)->scratch;
  arena_reset(scratch);
  // The spare entries of the sort, and then the sorted bins, share the front.
  uint64_t bytes = (uint64_t)size * (sizeof(Bin) + sizeof(RowWord));
  Bin *sorted = bytes < INT32_MAX ? arena_try_raw(scratch, (size_t)bytes) : NULL;
  if (!sorted) return memory_fail(error);
  RowWord *entries = (RowWord *)(sorted + size);
  for (int i = 0; i < size; i++) entries[i] = (RowWord){double_word(bins[i].value), i};
  radix_sort(entries, (RowWord *)sorted, size);
  for (int i = 0; i < size; i++) {
    if (i == 0 || entries[i].word != entries[i - 1].word)
      sorted[distinct++] = (Bin){0, bins[entries[i].row].value};
    sorted[distinct - 1].count += bins[entries[i].row].count;
  }
  size_t length = (size_t)distinct * sizeof(Bin);
  memcpy(object_resize(self, group, length), sorted, length);
  return true;
}

// Sorts every group once the bins have doubled, so that each is sorted only a few times.
static bool note_added(Accumulator *self, int64_t added, Error *error) {
  Progress *progress = progress_of(self);
  progress->bins += added;
  int64_t unsorted = progress->bins - progress->sorted_bins;
  if (unsorted < MAX(FEWEST_UNSORTED, progress->sorted_bins + self->store->all.rows)) return true;
  progress->bins = 0;
  for (int group = 0; group < self->store->all.rows; group++) {
    TRY(histogram_sort(self, group, error));
    progress->bins += object_bytes(self, group).length / sizeof(Bin);
  }
  progress->sorted_bins = progress->bins;
  return true;
}

bool histogram_add(Accumulator *self, const Vector *values, const int64_t *counts,
                   const int32_t *groups, int rows, Error *error) {
  for (int i = 0; i < rows; i++) {
    if (vector_is_null(values, i)) continue;
    Bin *bin = (Bin *)object_extend(self, group_at(groups, i), sizeof(Bin));
    if (!bin) return memory_fail(error);
    *bin = (Bin){counts ? (uint64_t)counts[i] : 1, ((const double *)values->data)[i]};
  }
  return note_added(self, rows, error);
}

bool histogram_merge(Accumulator *self, const Batch *batch, const int32_t *groups, Error *error) {
  const Str *objects = batch->columns[0].data;
  int64_t added = 0;
  for (int i = 0; i < batch->rows; i++) added += objects[i].length / sizeof(Bin);
  return list_merge(self, batch, groups, error) && note_added(self, added, error);
}
