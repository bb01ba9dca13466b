// Java's StrictMath and Math where the C library's answers differ from it in the last digit.
#pragma once

double strict_log(double x);
double strict_log10(double x);
double strict_exp(double x);
double strict_pow(double x, double y);
double strict_sinh(double x);
double strict_cosh(double x);
double strict_tanh(double x);
double strict_cbrt(double x);
double strict_hypot(double x, double y);

double java_sin(double x);
double java_cos(double x);
double java_tan(double x);
