// A summary's bytes are a header, its samples in order, and then the values not yet among them.
#include "aggregates/quantile_summary.h"

#include <math.h>

#include "base/memory.h"
#include "column/ordering.h"

enum { BUFFERED_VALUES = 50000 };

// Packed, since a summary that has crossed a shuffle may lie anywhere.
typedef struct __attribute__((packed)) {
  double value;
  int64_t gap;    // its least possible rank, less that of the sample before
  int64_t slack;  // how much greater its rank may be
} Sample;

typedef struct __attribute__((packed)) {
  int64_t count;  // of the values that the samples stand for
  int64_t size;
  Sample samples[];
} Summary;

static size_t summary_bytes(int64_t size) {
  return sizeof(Summary) + (size_t)size * sizeof(Sample);
}

static int buffered_count(Str object) {
  if (object.length == 0) return 0;
  return (int)((object.length - summary_bytes(((const Summary *)object.bytes)->size)) /
               sizeof(double));
}

static int64_t slack_after(double relative_error, int64_t count) {
  return (int64_t)floor(2 * relative_error * (double)count);
}

// Stores the samples, less those that can be merged into their successors. The ends always stay.
static bool store_thinned(Accumulator *self, int group, double relative_error, Sample *samples,
                          int64_t size, int64_t count, Error *error) {
  double threshold = 2 * relative_error * (double)count;
  int64_t head = size - 1;
  for (int64_t i = size - 2; i >= 1; i--) {
    if ((double)(samples[i].gap + samples[head].gap + samples[head].slack) < threshold) {
      samples[head].gap += samples[i].gap;
    } else {
      samples[--head] = samples[i];
    }
  }
  if (size > 1 && samples[0].value <= samples[head].value) samples[--head] = samples[0];
  Summary *summary = (Summary *)object_resize(self, group, summary_bytes(size - head));
  if (!summary) return memory_fail(error);
  *summary = (Summary){count, size - head};
  memcpy(summary->samples, samples + head, (size_t)(size - head) * sizeof *samples);
  return true;
}

bool summary_compress(Accumulator *self, int group, double relative_error, Error *error) {
  Str object = object_bytes(self, group);
  int waiting = buffered_count(object);
  if (waiting == 0) return true;
  const Summary *old = (const Summary *)object.bytes;
  const double *values = (const void *)(object.bytes + summary_bytes(old->size));
  size_t total = (size_t)old->size + (size_t)waiting;
  Sample *samples =
      memory_try_alloc(total * sizeof(Sample) + 2 * (size_t)waiting * sizeof(RowWord));
  if (!samples) return memory_fail(error);
  RowWord *sorted = (RowWord *)((char *)samples + total * sizeof(Sample));
  for (int i = 0; i < waiting; i++) sorted[i].row = i;
  Vector column = {.type = type_of(TYPE_DOUBLE), .data = (void *)values};
  ordering_words((Direction){0}, &column, 0, sorted, waiting);
  radix_sort(sorted, sorted + waiting, waiting);

  int64_t size = 0, taken = 0, count = old->count;
  for (int i = 0; i < waiting; i++) {
    double value = values[sorted[i].row];
    while (taken < old->size && old->samples[taken].value <= value) {
      samples[size++] = old->samples[taken++];
    }
    count++;
    bool at_end = size == 0 || (taken == old->size && i == waiting - 1);
    samples[size++] = (Sample){value, 1, at_end ? 0 : slack_after(relative_error, count)};
  }
  while (taken < old->size) samples[size++] = old->samples[taken++];
  bool stored = store_thinned(self, group, relative_error, samples, size, count, error);
  memory_free(samples);
  return stored;
}

bool summary_insert(Accumulator *self, int group, double relative_error, double value,
                    Error *error) {
  uint32_t length = object_bytes(self, group).length;
  size_t end = MAX(length, sizeof(Summary));
  char *bytes = object_resize(self, group, end + sizeof value);
  if (!bytes) return memory_fail(error);
  if (length == 0) memset(bytes, 0, sizeof(Summary));
  memcpy(bytes + end, &value, sizeof value);
  return buffered_count(object_bytes(self, group)) < BUFFERED_VALUES ||
         summary_compress(self, group, relative_error, error);
}

bool summary_merge(Accumulator *self, int group, double relative_error, Str other, Error *error) {
  if (other.length == 0) return true;
  if (object_bytes(self, group).length == 0) {
    char *bytes = object_resize(self, group, other.length);
    if (!bytes) return memory_fail(error);
    memcpy(bytes, other.bytes, other.length);
    return true;
  }
  const Summary *sides[] = {(const Summary *)object_bytes(self, group).bytes,
                            (const Summary *)other.bytes};
  int64_t size = sides[0]->size + sides[1]->size, taken[2] = {0};
  Sample *samples = memory_try_alloc((size_t)size * sizeof *samples);
  if (!samples) return memory_fail(error);
  for (int64_t i = 0; i < size; i++) {
    bool both = taken[0] < sides[0]->size && taken[1] < sides[1]->size;
    int side = both ? !(sides[0]->samples[taken[0]].value < sides[1]->samples[taken[1]].value)
                    : taken[0] == sides[0]->size;
    samples[i] = sides[side]->samples[taken[side]++];
    // Among the other side's samples, it inherits their uncertainty.
    if (both && taken[!side] > 0)
      samples[i].slack += slack_after(relative_error, sides[!side]->count);
  }
  int64_t count = sides[0]->count + sides[1]->count;
  bool stored = store_thinned(self, group, relative_error, samples, size, count, error);
  memory_free(samples);
  return stored;
}

double summary_query(Str object, double relative_error, double fraction) {
  const Summary *summary = (const Summary *)object.bytes;
  const Sample *samples = summary->samples;
  if (fraction <= relative_error) return samples[0].value;
  int64_t widest = 0, least_rank = 0, rank = (int64_t)ceil(fraction * (double)summary->count);
  for (int64_t i = 0; i < summary->size; i++)
    widest = MAX(widest, samples[i].gap + samples[i].slack);
  int64_t allowed = widest / 2;
  for (int64_t i = 0; fraction < 1 - relative_error && i < summary->size; i++) {
    least_rank += samples[i].gap;
    if (least_rank + samples[i].slack - allowed <= rank && rank <= least_rank + allowed) {
      return samples[i].value;
    }
  }
  return samples[summary->size - 1].value;
}
