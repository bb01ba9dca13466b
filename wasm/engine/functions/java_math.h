// Java's StrictMath where the C library's answers differ from it in the last digit.
#pragma once

double strict_log(double x);
double strict_log10(double x);
double strict_exp(double x);
