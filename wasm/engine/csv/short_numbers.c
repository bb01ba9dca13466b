// Each field becomes a word of eight digit values, with zeros in front. Multiplications then join
// neighbouring digits, pairs and fours.
#include "csv/short_numbers.h"

#include "base/loop_hints.h"
#include "base/simd.h"
#include "convert/common_forms.h"

typedef uint16_t Pairs __attribute__((vector_size(16)));
typedef uint32_t Fours __attribute__((vector_size(16)));
typedef uint64_t Words __attribute__((vector_size(16)));
typedef int32_t Ints __attribute__((vector_size(16)));
typedef int64_t Longs __attribute__((vector_size(32)));
typedef double Doubles __attribute__((vector_size(16)));

typedef struct {
  const Words *words;
  uint16_t *misses;  // two fields to each
  int pairs;         // even
} Work;

static Work prepare(Arena *arena, const Str *fields, int count) {
  int padded = (count + 3) & ~3;
  uint64_t *restrict words = RAW_ARRAY(arena, uint64_t, padded);
  uint16_t *misses = RAW_ARRAY(arena, uint16_t, padded / 2);
  SCALAR_LOOP
  for (int i = 0; i < count; i++) {
    uint32_t length = fields[i].length;
    words[i] = word_of_digits(fields[i].bytes, length) | -(uint64_t)(length - 1 >= 8);
  }
  for (int i = count; i < padded; i++) words[i] = 0;
  return (Work){(const Words *)words, misses, padded / 2};
}

ALWAYS_INLINE Fours fours_of(Words words) {
  Pairs pairs = (Pairs)words * (10 << 8 | 1) >> 8;
  return (Fours)pairs * (100 << 16 | 1) >> 16;
}

ALWAYS_INLINE Ints values_of(Words first, Words second) {
  Fours a = fours_of(first), b = fours_of(second);
  return (Ints)(__builtin_shufflevector(a, b, 0, 2, 4, 6) * 10000 +
                __builtin_shufflevector(a, b, 1, 3, 5, 7));
}

ALWAYS_INLINE uint16_t non_digits(Words words) {
  return (uint16_t)bytes_mask((Unsigned16)words > 9);
}

ALWAYS_INLINE Ints take_integers(Work work, int pair) {
  Words first = work.words[pair], second = work.words[pair + 1];
  work.misses[pair] = non_digits(first);
  work.misses[pair + 1] = non_digits(second);
  return values_of(first, second);
}

uint8_t *short_numbers_to_ints(Arena *arena, const Str *fields, int count, int32_t *out) {
  Work work = prepare(arena, fields, count);
  for (int pair = 0; pair < work.pairs; pair += 2) {
    Ints values = take_integers(work, pair);
    memcpy(out + pair * 2, &values, sizeof values);
  }
  return (uint8_t *)work.misses;
}

uint8_t *short_numbers_to_longs(Arena *arena, const Str *fields, int count, int64_t *out) {
  Work work = prepare(arena, fields, count);
  for (int pair = 0; pair < work.pairs; pair += 2) {
    Longs values = __builtin_convertvector(take_integers(work, pair), Longs);
    memcpy(out + pair * 2, &values, sizeof values);
  }
  return (uint8_t *)work.misses;
}

// A word that has only a 1, in the point's place, reads as the power of ten to divide by. Both
// numbers are exact, so the division rounds correctly.
uint8_t *short_numbers_to_doubles(Arena *arena, const Str *fields, int count, double *out) {
  const uint64_t last_place = UINT64_C(1) << 56;
  Work work = prepare(arena, fields, count);
  for (int pair = 0; pair < work.pairs; pair++) {
    Words words = work.words[pair], points = (Words)((Unsigned16)words == ('.' ^ '0'));
    Words ones = points & EACH_BYTE(1), whole = (Words)(ones == 0), before = (ones - 1) & ~whole;
    words &= ~points;
    // A second point, or one with no digit after it, counts as a miss.
    work.misses[pair] = non_digits(words | (ones & (before | last_place)) << 7);
    words = (words & ~before) | (words & before) << 8;
    Ints both = values_of(words, ones | (whole & last_place));
    Doubles values = __builtin_convertvector(__builtin_shufflevector(both, both, 0, 1), Doubles) /
                     __builtin_convertvector(__builtin_shufflevector(both, both, 2, 3), Doubles);
    memcpy(out + pair * 2, &values, sizeof values);
  }
  return (uint8_t *)work.misses;
}
