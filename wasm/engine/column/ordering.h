// Comparing rows by key columns, in Spark's order.
//
// A key can also be read as 64-bit words that sort as unsigned numbers in the key's order. Most
// types fit in one word; a string takes one for every seven bytes.
#pragma once

#include "base/wide_text.h"
#include "column/vector.h"

typedef struct {
  bool descending, nulls_first;
} Direction;

typedef struct {
  const Direction *directions;
  int count;
} Ordering;

// Every key ascending, nulls first.
Ordering ordering_ascending(Arena *arena, int count);

// `a` and `b` each have one vector per key.
int ordering_compare(Ordering ordering, const Vector *a, int row_a, const Vector *b, int row_b);

enum { WORD_BYTES = 7 };

typedef struct __attribute__((packed, aligned(4))) {
  uint64_t word;
  int32_t row;
} RowWord;

// Where the entries with the same word as entry `start` end.
static inline int run_end(const RowWord *entries, int start, int count) {
  int end = start + 1;
  while (end < count && entries[end].word == entries[start].word) end++;
  return end;
}

// Sets each entry's word to word number `depth` of its row.
void ordering_words(Direction direction, const Vector *key, int depth, RowWord *entries, int count);

// A word of a key.
typedef struct {
  int key, depth;
} KeyPosition;

// Sets the entries' words to a prefix of all the keys together, valid only among these rows. Rows
// with equal words agree on everything before the position returned. `spare` has room for as many.
KeyPosition ordering_pack(Ordering ordering, const Vector *keys, RowWord *entries, RowWord *spare,
                          int count);

// Sorts entries by their words, keeping ties in order. `spare` has room for as many.
void radix_sort(RowWord *entries, RowWord *spare, int count);

// What it means for two rows to share this word and all before it.
typedef enum { TIE_EQUAL, TIE_NEXT_WORD, TIE_UNDECIDED } Tie;
Tie ordering_tie(Direction direction, const Vector *key, int depth, uint64_t word);

// Adds the bits of `mark` to marks[i] where row i of the two vectors differs. Nulls are equal.
void vector_mark_unequal(const Vector *a, const Vector *b, int rows, uint8_t *marks, uint8_t mark);

// The first bytes of a string, up to eight, as a little-endian number padded with zeros.
static inline uint64_t str_leading_bytes(Str text, uint32_t count) {
  if (count == 0) return 0;
  uint64_t word;
  memcpy(&word, text.bytes, sizeof word);
  return word & (UINT64_MAX >> (64 - 8 * count));
}

// The bits of a double, with one pattern for both zeros and one for every NaN.
static inline uint64_t double_canonical_bits(double number) {
  if (number != number) return 0x7ff8000000000000;
  uint64_t bits;
  number += 0.0;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}

// The word of a double, ascending.
static inline uint64_t double_word(double number) {
  uint64_t bits = double_canonical_bits(number);
  return bits ^ (-(bits >> 63) | (uint64_t)1 << 63);
}
