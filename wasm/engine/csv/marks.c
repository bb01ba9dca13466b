// Turns each 64 bytes into bit masks, and the masks into offsets.
#include "csv/marks.h"

#include "base/loop_hints.h"
#include "base/simd.h"

// The offsets past the last set bit are rubbish, and are overwritten by the next block.
ALWAYS_INLINE uint64_t write_some(uint32_t *into, uint64_t bits, uint32_t base, int count) {
  UNROLLED
  for (int i = 0; i < count; i++) {
    into[i] = base + (uint32_t)(bits ? __builtin_ctzll(bits) : 64);
    bits &= bits - 1;
  }
  return bits;
}

// Writes a fixed number whatever the count, since a loop's exit would often be mispredicted.
ALWAYS_INLINE uint32_t *write_offsets(uint32_t *into, uint64_t bits, uint32_t base) {
  enum { FIRST = 10, MORE = 6 };
  uint32_t *end = into + __builtin_popcountll(bits);
  bits = write_some(into, bits, base, FIRST);
  for (into += FIRST; bits; into += MORE) bits = write_some(into, bits, base, MORE);
  return end;
}

void marks_find_plain(const CsvOptions *options, const char *text, uint32_t length, Marks *marks) {
  enum { BYTES_PER_TALLY = 31 * MARK_BLOCK };  // before a signed byte of the tally can overflow
  Bytes16 separator = bytes_repeat(options->separator.bytes[0]);
  Bytes16 quote = bytes_repeat(options->quote), newline = bytes_repeat('\n');
  Bytes16 other_end = bytes_repeat(csv_other_line_end(options));
  uint32_t *into = marks->offsets, line_ends = 0;
  for (uint32_t at = 0; at < length;) {
    Bytes16 tally = {0};
    for (uint32_t stop = MIN(length, at + BYTES_PER_TALLY); at < stop; at += MARK_BLOCK) {
      uint64_t bits = 0;
      UNROLLED
      for (int i = 0; i < MARK_BLOCK; i += 16) {
        Bytes16 bytes = bytes_load(text + at + i);
        Bytes16 ends = (bytes == newline) | (bytes == other_end);
        tally -= ends | (bytes == quote);
        bits |= (uint64_t)bytes_mask(ends | (bytes == separator)) << i;
      }
      into = write_offsets(into, bits, at);
    }
    for (int i = 0; i < 16; i++) line_ends += (uint32_t)tally[i];
  }
  marks->count = (uint32_t)(into - marks->offsets);
  marks->line_ends = line_ends;
}

ALWAYS_INLINE uint64_t find_either(const char *block, Bytes16 one, Bytes16 other) {
  uint64_t bits = 0;
  UNROLLED
  for (int i = 0; i < MARK_BLOCK; i += 16) {
    Bytes16 bytes = bytes_load(block + i);
    bits |= (uint64_t)bytes_mask((bytes == one) | (bytes == other)) << i;
  }
  return bits;
}

// Bit i of the result is the parity of bits 0 to i.
ALWAYS_INLINE uint64_t running_parity(uint64_t bits) {
  UNROLLED
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
}

void marks_find_quoted(const CsvOptions *options, const char *text, uint32_t length, Marks *marks) {
  Bytes16 separator = bytes_repeat(options->separator.bytes[0]);
  Bytes16 quote = bytes_repeat(options->quote), escape = bytes_repeat(options->escape);
  Bytes16 newline = bytes_repeat('\n'), other_end = bytes_repeat(csv_other_line_end(options));
  uint32_t *into = marks->offsets, line_ends = 0;
  uint64_t was_inside = 0, was_boundary = 1, was_closing = 0, all_oddities = 0, all_strays = 0,
           all_quotes = 0;
  uint64_t doubles = -(uint64_t)(options->escape == options->quote),
           spans = -(uint64_t)options->multi_line;
  for (uint32_t at = 0; at < length; at += MARK_BLOCK) {
    const char *block = text + at;
    uint64_t quotes = find_either(block, quote, quote);
    uint64_t ends = find_either(block, newline, other_end), odd = 0;
    uint64_t escapes = find_either(block, escape, escape);
    if (!(quotes | ends | escapes | ~was_inside)) {  // the middle of a long quoted field
      marks->oddities[at / MARK_BLOCK] = 0;
      continue;
    }
    uint64_t inside = running_parity(quotes) ^ was_inside;
    // A quote left open ends with its line.
    for (uint64_t unclosed; (unclosed = inside & ends & ~spans);) {
      odd |= unclosed & -unclosed;
      inside ^= -(unclosed & -unclosed);
    }
    uint64_t breaks = ends & inside;
    ends ^= breaks;
    uint64_t boundaries = (find_either(block, separator, separator) | ends) & ~inside;
    uint64_t closing = quotes & ~inside;
    uint64_t after_closing = closing << 1 | was_closing;
    odd |= quotes & inside & ~(boundaries << 1 | was_boundary);
    odd |= after_closing & ~boundaries;
    odd |= escapes & inside & ~quotes;
    was_inside = -(inside >> 63);
    was_boundary = boundaries >> 63;
    was_closing = closing >> 63;

    all_strays |= odd & ~(after_closing & quotes & doubles);
    all_oddities |= marks->oddities[at / MARK_BLOCK] = odd | breaks;
    all_quotes |= quotes;
    line_ends += (uint32_t)__builtin_popcountll(ends);
    into = write_offsets(into, boundaries, at);
  }
  marks->count = (uint32_t)(into - marks->offsets);
  marks->line_ends = line_ends;
  marks->any_oddity = all_oddities != 0;
  marks->any_stray = all_strays != 0;
  marks->ends_in_quotes = was_inside;
  marks->any_quote = all_quotes != 0;
}

bool marks_have_oddity(const Marks *marks, uint32_t start, uint32_t end) {
  if (!marks->any_oddity) return false;
  for (uint32_t block = start / MARK_BLOCK; block <= end / MARK_BLOCK; block++) {
    uint64_t bits = marks->oddities[block];
    if (block == start / MARK_BLOCK) bits &= UINT64_MAX << start % MARK_BLOCK;
    if (block == end / MARK_BLOCK) bits &= UINT64_MAX >> (63 - end % MARK_BLOCK);
    if (bits) return true;
  }
  return false;
}
