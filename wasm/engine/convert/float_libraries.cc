// Instantiates the two C++ libraries that read and print floating-point numbers.
#include "convert/float_libraries.h"

#include <dragonbox/dragonbox.h>
#include <fast_float/fast_float.h>

template <typename Number>
static uint64_t shortest_digits(Number number, int *exponent) {
  auto decimal = jkj::dragonbox::to_decimal(number, jkj::dragonbox::policy::sign::ignore);
  *exponent = decimal.exponent;
  return decimal.significand;
}

bool library_read_double(const char *start, const char *end, double *out) {
  return fast_float::from_chars(start, end, *out).ptr == end;
}

bool library_read_float(const char *start, const char *end, float *out) {
  return fast_float::from_chars(start, end, *out).ptr == end;
}

bool library_scale_double(uint64_t digits, int scale, double *out) {
  auto rounded = fast_float::compute_float<fast_float::binary_format<double>>(-scale, digits);
  if (rounded.power2 < 0) return false;
  fast_float::to_float(false, rounded, *out);
  return true;
}

uint64_t library_double_digits(double number, int *exponent) {
  return shortest_digits(number, exponent);
}

uint64_t library_float_digits(float number, int *exponent) {
  return shortest_digits(number, exponent);
}
