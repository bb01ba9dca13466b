// Expressions as Spark prints them, resolved or not.
#pragma once

#include "plan/function.h"

void expr_print(Buffer *out, const Expr *expr, PrintStyle style);
const char *expr_text(Arena *arena, const Expr *expr, PrintStyle style);

// For a Function's own printer. It gets an aggregate without its filter, and leaves out the phase.
void expr_print_list(Buffer *out, ExprList list, const char *separator, PrintStyle style);
// name(a, b), with DISTINCT for an aggregate that has it.
void expr_print_call(Buffer *out, const char *name, const Expr *call, PrintStyle style);
// Fills in a template: $0 is the call's name, $1 to $9 its operands, $* all of them.
void expr_print_template(Buffer *out, const char *pattern, const Expr *call, PrintStyle style);

// In backquotes, unless it needs none.
void expr_print_identifier(Buffer *out, const char *name);
void expr_print_literal(Buffer *out, const Type *type, Value value, PrintStyle style);
// A type as schemas name it in plans, and as SQL does in the other styles.
void expr_print_type(Buffer *out, const Type *type, PrintStyle style);
