// Instantiates the two C++ libraries that read and print floating-point numbers.
#include "convert/float_libraries.h"

#include <dragonbox/dragonbox.h>
#include <fast_float/fast_float.h>

template <typename Number>
static Number read_number(const char *start, const char *end) {
  Number number = 0;
  fast_float::from_chars(start, end, number);
  return number;
}

template <typename Number>
static uint64_t shortest_digits(Number number, int *exponent) {
  auto decimal = jkj::dragonbox::to_decimal(number, jkj::dragonbox::policy::sign::ignore);
  *exponent = decimal.exponent;
  return decimal.significand;
}

double library_read_double(const char *start, const char *end) {
  return read_number<double>(start, end);
}

float library_read_float(const char *start, const char *end) {
  return read_number<float>(start, end);
}

uint64_t library_double_digits(double number, int *exponent) {
  return shortest_digits(number, exponent);
}

uint64_t library_float_digits(float number, int *exponent) {
  return shortest_digits(number, exponent);
}
