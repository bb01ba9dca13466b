// The C face of fast_float and Dragonbox, for number_text.c.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// False unless the whole text is a number.
bool library_read_double(const char *start, const char *end, double *out);
bool library_read_float(const char *start, const char *end, float *out);

// digits / 10^scale, correctly rounded. False in the rare cases that need the whole text.
bool library_scale_double(uint64_t digits, int scale, double *out);

// The shortest digits of a positive, finite number.
uint64_t library_double_digits(double number, int *exponent);
uint64_t library_float_digits(float number, int *exponent);

#ifdef __cplusplus
}
#endif
