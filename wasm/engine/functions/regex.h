// Java's regular expressions, run by PCRE2.
#pragma once

#include "functions/scalar.h"

typedef struct Regex Regex;

// The call's compiled pattern, which is kept until it is asked for another.
[[nodiscard]] bool regex_for(Call *call, Str pattern, Regex **out);
int regex_group_count(const Regex *regex);
// -1 for an unknown name.
int regex_group_number(const Regex *regex, const char *name);

// Starts on a text.
void regex_start(Regex *regex, Str text);
// Finds the next match, as Java's Matcher.find does.
[[nodiscard]] bool regex_next(Regex *regex, bool *found, Error *error);
// A group of the latest match, within the text; empty if it took no part.
Str regex_group(const Regex *regex, int group);

// Rewrites Java's syntax as PCRE2's. What the two would read differently is refused.
typedef enum { PATTERN_TRANSLATED, PATTERN_INVALID, PATTERN_UNSUPPORTED } Translation;
Translation regex_translate(Str pattern, Buffer *out);

// Whether a valid pattern is one character or class of them, by itself or before a plus.
typedef enum { SHAPE_OTHER, SHAPE_CHARACTER, SHAPE_RUN } PatternShape;
PatternShape regex_shape(Str pattern);
