// 64-bit fingerprints of keys. A small key, such as a number, a string of up to seven bytes or a
// few short columns together, is its own print; others are hashed.
#pragma once

#include "column/vector.h"

#define GOLDEN 0x9e3779b97f4a7c15
#define HASHED ((uint64_t)0xff << 56)  // no short string or packed row has these bits

// Returns whether each of these rows has a print that no other key has. Even then, a lone 64-bit
// integer may share its print with null.
bool key_prints(Arena *scratch, const Batch *keys, uint64_t *restrict prints);
