// Packs as much of each row's keys as fits into one word that sorts as they do.
//
// The word is a mixed-radix number. Each number is a digit, as is each byte of a string, and a
// digit's base is only the range that it takes in these rows; so several keys often fit.
#include "column/ordering.h"

#include "base/simd.h"

typedef Unsigned16 Block;
enum { BLOCK_BYTES = sizeof(Block), MAX_BLOCKS = 2, MAX_BYTES = BLOCK_BYTES * MAX_BLOCKS };

typedef struct {
  RowWord *entries, *spare;
  int count;
  uint64_t room;  // the greatest base that one more digit may have
} Packer;

static bool pack_nulls(Packer *self, Direction direction, const uint8_t *nulls) {
  TRY(self->room >= 2);
  self->room /= 2;
  for (int i = 0; i < self->count; i++) {
    RowWord *entry = &self->entries[i];
    entry->word = entry->word * 2 + (nulls[entry->row] != direction.nulls_first);
  }
  return true;
}

// Returns whether the whole number fitted; otherwise its leading bits are packed.
static bool pack_numbers(Packer *self, Direction direction, const Vector *key) {
  RowWord *entries = self->entries, *words = self->spare;
  int count = self->count;
  for (int i = 0; i < count; i++) words[i].row = entries[i].row;
  ordering_words(direction, key, 0, words, count);
  uint64_t least = UINT64_MAX, greatest = 0, ones = 0, zeros = 0;
  for (int i = 0; i < count; i++) {
    if (vector_is_null(key, words[i].row)) continue;
    uint64_t word = words[i].word;
    least = MIN(least, word);
    greatest = MAX(greatest, word);
    ones |= word;
    zeros |= ~word;
  }
  bool whole = key->type->layout != LAYOUT_I128 || (least > 0 && greatest < UINT64_MAX);
  if (least >= greatest) return whole;
  int shift = __builtin_ctzll(ones & zeros);
  for (; (greatest - least) >> shift >= self->room; shift++) {
    if (shift == 63) return false;
    whole = false;
  }
  uint64_t base = ((greatest - least) >> shift) + 1;
  self->room /= base;
  for (int i = 0; i < count; i++) {
    uint64_t digit = vector_is_null(key, entries[i].row) ? 0 : (words[i].word - least) >> shift;
    entries[i].word = entries[i].word * base + digit;
  }
  return whole;
}

// Sixteen bytes of a string from `skip` on, padded with zeros.
static inline Block load_block(Str text, uint32_t skip) {
  if (text.length <= skip) return (Block){0};
  return (Block)bytes_keep(bytes_load(text.bytes + skip), text.length - skip);
}

// The ranges of the first bytes of some strings, and of their lengths.
typedef struct {
  Block least[MAX_BLOCKS], greatest[MAX_BLOCKS];
  uint32_t shortest, longest;
} Shape;

static Shape measure_strings(const Packer *self, const Vector *key) {
  Shape shape = {.shortest = UINT32_MAX};
  memset(shape.least, 0xff, sizeof shape.least);
  for (int i = 0; i < self->count; i++) {
    if (vector_is_null(key, self->entries[i].row)) continue;
    Str text = ((const Str *)key->data)[self->entries[i].row];
    shape.shortest = MIN(shape.shortest, text.length);
    shape.longest = MAX(shape.longest, text.length);
    for (uint32_t b = 0; b < MAX_BLOCKS; b++) {
      Block block = load_block(text, b * BLOCK_BYTES);
      shape.least[b] = bytes_choose(block < shape.least[b], block, shape.least[b]);
      shape.greatest[b] = bytes_choose(block > shape.greatest[b], block, shape.greatest[b]);
    }
  }
  return shape;
}

// Returns whether the whole strings fitted, and sets how many leading bytes did.
static bool pack_strings(Packer *self, Direction direction, const Vector *key, uint32_t *packed) {
  Shape shape = measure_strings(self, key);
  if (shape.shortest > shape.longest) return true;
  const uint8_t *least = (const uint8_t *)shape.least, *greatest = (const uint8_t *)shape.greatest;
  uint64_t weights[MAX_BYTES] = {0}, base = 1, floor = 0;
  uint8_t positions[MAX_BYTES] = {0};
  int digits = 0;
  for (*packed = 0; *packed < MIN(shape.longest, MAX_BYTES); ++*packed) {
    uint64_t range = greatest[*packed] - least[*packed] + 1u;
    if (range == 1) continue;
    if (range > self->room / base) break;
    for (int d = 0; d < digits; d++) weights[d] *= range;
    base *= range;
    floor = floor * range + least[*packed];
    weights[digits] = 1;
    positions[digits++] = (uint8_t)*packed;
  }
  // The length comes last, to tell padding from zero bytes.
  uint64_t lengths = shape.longest - shape.shortest + 1;
  bool whole = *packed == shape.longest && lengths <= self->room / base;
  if (whole) base *= lengths;
  self->room /= base;
  *packed = MIN(*packed, shape.shortest);  // beyond that, a zero may be a byte or padding

  for (int i = 0; i < self->count; i++) {
    RowWord *entry = &self->entries[i];
    Str text = ((const Str *)key->data)[entry->row];
    Block blocks[MAX_BLOCKS] = {load_block(text, 0), load_block(text, BLOCK_BYTES)};
    uint64_t digit = -floor;
    for (int d = 0; d < digits; d++) digit += ((const uint8_t *)blocks)[positions[d]] * weights[d];
    if (whole) digit = digit * lengths + text.length - shape.shortest;
    if (direction.descending) digit = base - 1 - digit;
    entry->word = entry->word * base + (vector_is_null(key, entry->row) ? 0 : digit);
  }
  return whole;
}

KeyPosition ordering_pack(Ordering ordering, const Vector *keys, RowWord *entries, RowWord *spare,
                          int count) {
  Packer packer = {entries, spare, count, UINT64_MAX};
  for (int i = 0; i < count; i++) entries[i].word = 0;
  for (int k = 0; k < ordering.count; k++) {
    Direction direction = ordering.directions[k];
    uint32_t bytes = 0;
    bool whole =
        !type_is_nested(keys[k].type) &&
        (!keys[k].nulls || pack_nulls(&packer, direction, keys[k].nulls)) &&
        (keys[k].type->layout == LAYOUT_STR ? pack_strings(&packer, direction, &keys[k], &bytes)
                                            : pack_numbers(&packer, direction, &keys[k]));
    if (!whole) return (KeyPosition){k, (int)(bytes / WORD_BYTES)};
  }
  return (KeyPosition){ordering.count, 0};
}
