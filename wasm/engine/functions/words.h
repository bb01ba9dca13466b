// Lists of names written as one string, with spaces between.
#pragma once

#include <strings.h>

#include "base/str.h"

// Takes the first word off the list; it is empty when there are no more.
static inline Str words_next(const char **list) {
  Str word = {*list, (uint32_t)strcspn(*list, " ")};
  *list += word.length + (word.bytes[word.length] == ' ');
  return word;
}

static inline bool word_is(Str word, const char *name) {
  return strncasecmp(word.bytes, name, word.length) == 0 && name[word.length] == '\0';
}

// The word that is `name` but for case, or an empty one.
static inline Str words_find(const char *list, const char *name) {
  Str word;
  do {
    word = words_next(&list);
  } while (word.length > 0 && !word_is(word, name));
  return word;
}
