// How a scalar function is defined: one body, and one row in its file's table.
//
//   static bool repeat(Call *call, const Value *args, Value *out) { ... }
//   FUNCTION_TABLE(string_functions,
//     STRICT("repeat", "string, int -> string", .row = repeat),
//   );
//
// registry.c lists the tables; signature.h explains the signatures.
#pragma once

#include "column/vector.h"
#include "plan/function.h"

// In Expr.flags: how a call treats overflow and bad input. With neither, as with ANSI mode off.
enum { CALL_ANSI = 1, CALL_TRY = 2 };

enum { MAX_LAMBDA_PARAMETERS = 3 };

// One place where a function is called, while a program runs.
typedef struct Call Call;
struct Call {
  const Expr *expr;
  int count;     // of operands
  int captured;  // outer values that its lambdas use, which follow the operands
  bool ansi;
  int partition;
  Arena *arena;    // for results; reset between batches
  Arena *lasting;  // ends with the program
  void *state;     // the function's own, kept between batches; starts as NULL
  Buffer *text;    // scratch for call_take_text; empty when a body starts
  Error *error;
  // Evaluates the lambda that is operand `index`, for `count` sets of parameters. Parameter p of
  // set i is parameters[p][i]. `args` are those that the row body was given.
  bool (*apply)(Call *call, int index, const Value *args, const Value *const *parameters,
                uint32_t count, Value *results);
};

// Works out one row. `out` starts zeroed, and the body sets its member or `null`.
typedef bool RowBody(Call *call, const Value *args, Value *out);
// Works out a batch, for functions that must be fast. `out` has room for the rows. For a STRICT
// function its nulls are those of the operands, and the slots of those rows may be given any
// number.
typedef bool BatchBody(Call *call, const Vector *args, int rows, Vector *out);

// Functions that choose which rows reach their operands, and so are run by the evaluator itself.
typedef enum { FORM_PLAIN, FORM_AND, FORM_OR, FORM_CASE, FORM_COALESCE, FORM_NANVL } Form;

typedef struct {
  const char *signature;
  const char *shown;    // the name that Spark prints, when it is not the canonical one
  const char *aliases;  // other names, with spaces between; each prints as itself

  // Finishes binding after the signature: more checks and casts, the type, `detail`, `name`. It
  // may overwrite the call with any other resolved expression.
  bool (*refine)(const Context *context, Expr *call, Error *error);
  // Fills in the parameters that the lambda at `operand` must have, and returns how many.
  int (*lambda_types)(const Context *context, const Expr *call, int operand, Field *types);
  // How a call prints, if not as name(a, b): templates for expr_print_template, in plans and in
  // names and SQL, or else a function.
  const char *plan, *sql;
  int optional_in_plans;  // the operand, from 1, that plans show as Some(x) or None
  void (*print)(Buffer *out, const Expr *call, PrintStyle style);

  // One of these four. `replace` is for a function that Spark rewrites as others when it optimizes:
  // it builds that expression from call->args, which gives the call its type and nullability.
  RowBody *row;
  BatchBody *batch;
  Form form;
  bool (*replace)(const Context *context, const Expr *call, const Expr **out, Error *error);
  bool reads_literals;  // the body takes the literals after the first operand from call->expr
  bool skips_nulls;     // runs as if STRICT, though Spark does not know that null gives null
  bool right_first;     // of two operands, Spark evaluates the second first
} Scalar;

typedef struct {
  const Function *functions;
  int count;
} FunctionTable;

#define FUNCTION_TABLE(table, ...)                      \
  static const Function table##_rows[] = {__VA_ARGS__}; \
  const FunctionTable table = {table##_rows, COUNT_OF(table##_rows)}

#define DEFINE_FUNCTION(kind, name, traits, ...)                                                \
  {                                                                                             \
    name, kind, traits, scalar_bind, scalar_print, &(const Scalar) { .signature = __VA_ARGS__ } \
  }
#define SCALAR(name, traits, ...) DEFINE_FUNCTION(FUNCTION_SCALAR, name, traits, __VA_ARGS__)
// A null operand gives null, and the row body is not called.
#define STRICT(name, ...) SCALAR(name, TRAIT_NULL_INTOLERANT, __VA_ARGS__)
// The body sees nulls.
#define LENIENT(name, ...) SCALAR(name, 0, __VA_ARGS__)

#define GENERATOR(name, ...) DEFINE_FUNCTION(FUNCTION_GENERATOR, name, 0, __VA_ARGS__)

// In a row: prints as (a + b).
#define INFIX .plan = "($1 $0 $2)", .sql = "($1 $0 $2)"

// Defines a BatchBody that sets each row to `result`, an expression of the operand `x`, which
// must be harmless for any number.
#define MAP_BODY(name, In, Out, result)                                 \
  static bool name(Call *, const Vector *args, int rows, Vector *out) { \
    const In *restrict from = args[0].data;                             \
    Out *restrict to = out->data;                                       \
    for (int row = 0; row < rows; row++) {                              \
      In x = from[row];                                                 \
      to[row] = (Out)(result);                                          \
    }                                                                   \
    return true;                                                        \
  }

bool scalar_bind(const Context *context, const Function *self, const Expr *call, const Expr **out,
                 Error *error);
void scalar_print(Buffer *out, const Expr *call, PrintStyle style);
static inline const Scalar *scalar_of(const Function *function) { return function->body; }

// For an EXPR_CALL or an EXPR_CAST; the caller sets `error` before each run.
Call call_new(const Expr *expr, Arena *arena, Arena *lasting, Buffer *text);
// Whether a null operand gives null without the body being asked.
bool call_is_strict(const Call *call);
// Runs a function that has a row or a batch body.
[[nodiscard]] bool call_run(Call *call, const Vector *args, int rows, Vector *out);
// Runs a row body over a batch, as a batch body may for its rare cases.
[[nodiscard]] bool call_each_row(Call *call, RowBody *body, const Vector *args, int rows,
                                 Vector *out);
// Gives `out` nulls of its own to write to, keeping those it has.
uint8_t *call_writable_nulls(Call *call, Vector *out, int rows);

static inline const Type *call_type(const Call *call, int operand) {
  return call->expr->args.items[operand]->type;
}
static inline bool give_null(Value *out) { return out->null = true; }
// After a failure that only ANSI mode reports, which has filled call->error: otherwise gives null.
static inline bool call_fail_or_null(const Call *call, Value *out) {
  return !call->ansi && give_null(out);
}

// These make a result in the call's arena, and fail when it would be too large.
[[nodiscard]] bool call_new_text(Call *call, uint64_t length, char **bytes, Value *out);
[[nodiscard]] bool call_copy_text(Call *call, Str text, Value *out);
// Moves call->text into the result.
[[nodiscard]] bool call_take_text(Call *call, Value *out);
[[nodiscard]] bool call_new_items(Call *call, uint64_t count, Value **items, Value *out);

// For binders. Replaces one operand, leaving the list that it came from as it was.
void call_set_arg(const Context *context, Expr *call, int index, const Expr *arg);
// Casts one operand, unless it has that type.
void call_cast_arg(const Context *context, Expr *call, int index, const Type *type);
// Casts every `step`th operand from `first` to their widest type, which it gives.
[[nodiscard]] bool call_widen_args(const Context *context, Expr *call, int first, int step,
                                   const Type **type, Error *error);
// The value of a foldable operand.
[[nodiscard]] bool call_constant(const Context *context, const Expr *call, int index, Value *out,
                                 Error *error);
// Overwrites the call with one of another function.
[[nodiscard]] bool call_become(const Context *context, Expr *call, const char *name, ExprList args,
                               Error *error);
// Builds a call from inside a binder. A NULL operand is an earlier failure, and so is passed on.
const Expr *call_build(const Context *context, const char *name, unsigned flags, ExprList args,
                       Error *error);
// call_build for a function with `context` and `error` in scope.
#define BUILD(name, ...) call_build(context, name, 0, EXPRS(context->arena, __VA_ARGS__), error)

static inline const Type *arg_type(const Expr *call, int index) {
  return call->args.items[index]->type;
}
