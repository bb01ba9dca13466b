// The C face of fast_float and Dragonbox, for number_text.c.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The text must be an unsigned decimal number, with an optional exponent.
double library_read_double(const char *start, const char *end);
float library_read_float(const char *start, const char *end);

// The shortest digits of a positive, finite number.
uint64_t library_double_digits(double number, int *exponent);
uint64_t library_float_digits(float number, int *exponent);

#ifdef __cplusplus
}
#endif
