// Expressions as Spark prints them, resolved or not.
#pragma once

#include "plan/function.h"

void expr_print(Buffer *out, const Expr *expr, PrintStyle style);
const char *expr_text(Arena *arena, const Expr *expr, PrintStyle style);
