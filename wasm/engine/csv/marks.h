// Finds, with SIMD, the separators and line ends in a run of whole lines.
#pragma once

#include "csv/options.h"

// Text is examined in blocks of this size. The rest of its last block must be MARK_FILLER.
enum { MARK_BLOCK = 64, MARK_FILLER = -1 };

typedef struct {
  uint32_t *offsets;  // ascending; needs room for one per byte, and a block more
  uint32_t count;
  uint32_t line_ends;  // how many are \n or \r

  // Only marks_find_quoted sets these. `oddities` has a word per block and a bit per byte; a line
  // with any bit set has quoting that splitting at the marks would misread.
  uint64_t *oddities;
  bool any_oddity, any_quote;
  // Doubled quotes and quoted line breaks are oddities that leave the marks right, if the options
  // allow them. Any other is stray.
  bool any_stray, ends_in_quotes;
} Marks;

// For text without quotes. Any quote is counted in `line_ends`, which then matches no shape of
// lines: so the caller finds out at no cost that it has to use the other.
void marks_find_plain(const CsvOptions *options, const char *text, uint32_t length, Marks *marks);
// Leaves out the separators inside quotes, and with multiLine the line ends too.
void marks_find_quoted(const CsvOptions *options, const char *text, uint32_t length, Marks *marks);

// Whether any byte from `start` to `end`, inclusive, is an oddity.
bool marks_have_oddity(const Marks *marks, uint32_t start, uint32_t end);

// The byte that ends a line besides \n; \n itself when there is none.
static inline char csv_other_line_end(const CsvOptions *options) {
  return options->line_separator && options->line_separator[0] == '\n' ? '\n' : '\r';
}
