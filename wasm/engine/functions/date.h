// What the files of date and time functions share.
#pragma once

#include "convert/calendar.h"
#include "functions/conditions.h"
#include "functions/scalar.h"

#define ERR_DATETIME(name, state) CONDITION("DateTimeException", name, state)

// Works out each row from its day alone. Rows share few days, so answers are kept between batches.
typedef int32_t DayFunction(int32_t days, const void *detail);
void date_map_days(Call *call, const int32_t *days, int rows, DayFunction *function,
                   const void *detail, int32_t *out);

// In a row: plans show the session's time zone after the operands.
#define ZONED .plan = "$0($*, Some(UTC))"

// Prints name(a, b); in plans, the template `before`, whether bad input is an error, and `after`.
void date_print_with_mode(Buffer *out, const Expr *call, PrintStyle style, const char *before,
                          const char *after);
// The same, for a call that shows only its operands and that flag.
void date_print_mode(Buffer *out, const Expr *call, PrintStyle style);

// Java's error for arithmetic that overflows `width`, which is "integer" or "long". Returns false.
bool date_fail_overflow(Call *call, const char *width);
// A refinement for a function whose bad input gives null unless ANSI mode is on.
bool date_null_unless_ansi(const Context *context, Expr *call, Error *error);
