// A stable most-significant-digit radix sort. Every pass first finds the range of its words, so
// bits that all of them share cost nothing.
#include "column/ordering.h"

enum { MAX_DIGIT_BITS = 11, INSERTION_ROWS = 24 };

static void insertion_sort(RowWord *entries, int count) {
  for (int i = 1; i < count; i++) {
    RowWord entry = entries[i];
    int at = i;
    for (; at > 0 && entries[at - 1].word > entry.word; at--) entries[at] = entries[at - 1];
    entries[at] = entry;
  }
}

// Orders the entries by (word - least) >> shift, which is below `digits`. Not inlined, to keep its
// counters out of the recursion's frames.
__attribute__((noinline)) static void distribute(RowWord *entries, RowWord *spare, int count,
                                                 uint64_t least, int shift, uint32_t digits) {
  uint32_t starts[1 << MAX_DIGIT_BITS], total = 0;
  memset(starts, 0, digits * sizeof *starts);
  for (int i = 0; i < count; i++) starts[(entries[i].word - least) >> shift]++;
  for (uint32_t digit = 0; digit < digits; digit++) {
    uint32_t size = starts[digit];
    starts[digit] = total;
    total += size;
  }
  for (int i = 0; i < count; i++) spare[starts[(entries[i].word - least) >> shift]++] = entries[i];
  memcpy(entries, spare, (size_t)count * sizeof *entries);
}

void radix_sort(RowWord *entries, RowWord *spare, int count) {
  if (count <= INSERTION_ROWS) return insertion_sort(entries, count);
  uint64_t least = entries[0].word, greatest = least;
  bool unsorted = false;
  for (int i = 1; i < count; i++) {
    uint64_t word = entries[i].word;
    unsorted |= word < greatest;
    least = MIN(least, word);
    greatest = MAX(greatest, word);
  }
  if (!unsorted) return;
  int digit_bits = MIN(MAX_DIGIT_BITS, 32 - __builtin_clz((unsigned)count));
  int shift = MAX(0, 64 - __builtin_clzll(greatest - least) - digit_bits);
  distribute(entries, spare, count, least, shift, (uint32_t)((greatest - least) >> shift) + 1);
  if (shift == 0) return;
  for (int start = 0, end; start < count; start = end) {
    uint64_t digit = (entries[start].word - least) >> shift;
    for (end = start + 1; end < count && (entries[end].word - least) >> shift == digit;) end++;
    if (end - start > 1) radix_sort(entries + start, spare, end - start);
  }
}
