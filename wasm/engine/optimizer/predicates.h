// Taking conditions apart and building them, for the optimizer and the planner.
#pragma once

#include "functions/functions.h"
#include "plan/plan.h"

// A call of a built-in function with operands that are known to suit it.
#define CALL(context, name, ...) \
  function_must_call(context, name, EXPRS((context)->arena, __VA_ARGS__))

static inline const Expr *operand(const Expr *expr, int index) { return expr->args.items[index]; }
static inline bool is_null_literal(const Expr *expr) {
  return expr->kind == EXPR_LITERAL && expr->value.null;
}
static inline bool is_value_literal(const Expr *expr) {
  return expr->kind == EXPR_LITERAL && !expr->value.null;
}
static inline bool is_boolean_literal(const Expr *expr, bool flag) {
  return is_value_literal(expr) && expr->type->id == TYPE_BOOLEAN && (expr->value.i != 0) == flag;
}
static inline bool has_trait(const Expr *expr, unsigned trait) {
  return expr->kind == EXPR_CALL && (expr->function->traits & trait);
}

// Whether a call's name is one of the words of a list that starts and ends with a space.
bool expr_is_call_among(const Expr *expr, const char *names);
bool is_comparison(const Expr *expr);
static inline bool is_connective(const Expr *expr) { return expr_is_call_among(expr, " and or "); }
static inline bool is_null_test(const Expr *expr) {
  return expr_is_call_among(expr, " isnull isnotnull ");
}
// The comparison that holds with the operands swapped.
const char *comparison_mirrored(const char *name);

// The parts of nested ANDs, left to right; none for a NULL condition.
ExprList conjuncts_of(Arena *arena, const Expr *condition);
// The same for any associative operator.
ExprList operands_of(Arena *arena, const Expr *expr, const char *operator_name);
// The parts joined left to right, or NULL for none.
const Expr *operands_joined(const Context *context, ExprList parts, const char *operator_name);
// The parts joined in pairs, then the pairs in pairs, and so on.
const Expr *operands_balanced(const Context *context, ExprList parts, const char *operator_name);
// Adds the expression unless an equal, deterministic one is there.
void exprs_add_distinct(Arena *arena, ExprList *set, const Expr *expr);
ExprList exprs_distinct(Arena *arena, ExprList exprs);
// The same for literals of one type, of which there may be very many.
ExprList literals_distinct(Arena *arena, ExprList literals);
ExprList exprs_without(Arena *arena, ExprList exprs, ExprList unwanted);
bool exprs_include_all(ExprList list, ExprList wanted);
bool exprs_equal(ExprList a, ExprList b);

// A weaker condition that uses only these columns, or NULL when none follows from this one.
const Expr *condition_within(const Context *context, const Expr *condition, ExprList columns);
// Adds the columns and struct fields that cannot be null where the condition holds.
void condition_collect_not_null(Arena *arena, const Expr *condition, ExprList *found);

typedef struct {
  ExprList left, right;  // pairs that must be equal
  ExprList rest;         // the other parts of the condition
} JoinKeys;
// With a context, each <=> becomes two pairs that plain equality can test; without, it stays in
// `rest`.
JoinKeys join_keys(Arena *arena, const Context *context, const Plan *join);
static inline bool join_is_inner(JoinType type) { return type == JOIN_INNER || type == JOIN_CROSS; }
// Whether the join only chooses or marks rows of its left side.
static inline bool join_tests_existence(JoinType type) {
  return type == JOIN_SEMI || type == JOIN_ANTI || type == JOIN_EXISTENCE;
}

const Expr *aggregate_unfiltered(Arena *arena, const Expr *call);
// Zero, or an empty string or collection.
Value value_default(Arena *arena, const Type *type);
// Whether every value of one numeric type has a value of its own in the other.
bool widens_exactly(const Type *from, const Type *to);
// Wraps a floating-point key so that -0.0 and 0.0, and all NaNs, have one form.
const Expr *key_normalized(const Context *context, const Expr *key);
