// Copying the short runs of bytes that strings mostly are. In wasm a memcpy of unknown length
// calls out of the module, which costs more than the copy.
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/numbers.h"

// Touches only the runs themselves.
void bytes_copy(void *to, const void *from, size_t length);

enum { COPY_OVERRUN = 16 };

// May read and write up to COPY_OVERRUN bytes past the end of each run.
ALWAYS_INLINE void bytes_copy_over(void *to, const void *from, size_t length) {
  if (length > 8 * COPY_OVERRUN) {
    memcpy(to, from, length);
    return;
  }
  for (size_t done = 0; done < length; done += COPY_OVERRUN) {
    memcpy((char *)to + done, (const char *)from + done, COPY_OVERRUN);
    __asm__ volatile("");  // or the compiler turns the loop back into one memcpy
  }
}
