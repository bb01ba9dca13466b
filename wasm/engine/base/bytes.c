// A short run is copied as two words, which overlap unless its length is just twice theirs.
#include "base/bytes.h"

ALWAYS_INLINE void copy_ends(char *to, const char *from, size_t length, size_t word) {
  memcpy(to, from, word);
  memcpy(to + length - word, from + length - word, word);
}

void bytes_copy(void *to, const void *from, size_t length) {
  if (length > 32)
    memcpy(to, from, length);
  else if (length > 16)
    copy_ends(to, from, length, 16);
  else if (length >= 8)
    copy_ends(to, from, length, 8);
  else if (length >= 4)
    copy_ends(to, from, length, 4);
  else if (length >= 2)
    copy_ends(to, from, length, 2);
  else if (length == 1)
    memcpy(to, from, 1);
}
