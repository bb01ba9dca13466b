// Comparing identifiers.
#include "base/str.h"

// Folds the byte after `previous` for ASCII, and for the letters of Latin-1, whose two cases share
// a lead byte.
static unsigned char fold(unsigned char previous, unsigned char c) {
  bool upper = (c >= 'A' && c <= 'Z') || (previous == 0xC3 && c >= 0x80 && c <= 0x9E && c != 0x97);
  return upper ? c + 0x20 : c;
}

bool name_equal(const char *a, const char *b) {
  for (unsigned char previous = 0; fold(previous, *a) == fold(previous, *b); a++, b++) {
    if (!*a) return true;
    previous = *a;
  }
  return false;
}
