// Functions whose value depends on the partition and on how many of its rows came before.
#include "csv/source.h"
#include "functions/random.h"
#include "functions/scalar.h"
#include "plan/expr_print.h"

// In Expr.flags: the seed was not written, so column names leave it out.
enum { CALL_UNSEEDED = 4 };

static bool bind_random(const Context *context, Expr *call, Error *error UNUSED) {
  if (call->args.count > 0) return true;
  Random source = random_new(context->now_us + context_new_id(context));
  call->args = EXPRS(context->arena, expr_long(context->arena, random_long(&source)));
  call->flags |= CALL_UNSEEDED;
  return true;
}

static void print_random(Buffer *out, const Expr *call, PrintStyle style) {
  bool hidden = style != PRINT_PLAN && call->flags & CALL_UNSEEDED;
  expr_print_template(out,
                      hidden                           ? "$0()"
                      : call->function->name[0] == 'u' ? "$0(Some($1))"
                                                       : "$0($1)",
                      call, style);
}

static Random *generator(Call *call, Value seed) {
  if (!call->state) {
    Random random =
        random_new((int64_t)((seed.null ? 0 : (uint64_t)seed.i) + (uint64_t)call->partition));
    call->state = arena_copy(call->lasting, &random, sizeof random);
  }
  return call->state;
}

static bool uniform(Call *call, const Vector *args, int rows, Vector *out) {
  Random *random = generator(call, vector_get(args, 0));
  for (int row = 0; row < rows; row++) ((double *)out->data)[row] = random_double(random);
  return true;
}

static bool normal(Call *call, const Value *args, Value *out) {
  out->d = random_gaussian(generator(call, args[0]));
  return true;
}

// A version 4 UUID. Spark draws them from another generator, so a written seed is not taken.
static bool uuid(Call *call, const Value *args, Value *out) {
  Random *random = generator(call, args[0]);
  for (const char *at = "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx"; *at; at++) {
    int digit = *at == 'y' ? 8 + random_bits(random, 2) : random_bits(random, 4);
    buffer_char(call->text, *at >= 'x' ? "0123456789abcdef"[digit] : *at);
  }
  return call_take_text(call, out);
}

static bool bind_uuid(const Context *context, Expr *call, Error *error) {
  if (call->args.count > 0) return error_unsupported(error, "uuid with a seed");
  return bind_random(context, call, error);
}

static bool increasing_id(Call *call, const Vector *args UNUSED, int rows, Vector *out) {
  if (!call->state) call->state = NEW(call->lasting, int64_t);
  int64_t *seen = call->state, first = ((int64_t)call->partition << 33) + *seen;
  for (int row = 0; row < rows; row++) ((int64_t *)out->data)[row] = first + row;
  *seen += rows;
  return true;
}

static bool partition_id(Call *call, const Vector *args UNUSED, int rows, Vector *out) {
  *out = vector_constant(call->arena, out->type, (Value){.i = call->partition}, rows);
  return true;
}

static bool input_file_name(Call *call, const Value *args UNUSED, Value *out) {
  return call_copy_text(call, str_of(csv_current_file()), out);
}

#define VARYING(name, ...) SCALAR(name, TRAIT_NONDETERMINISTIC, __VA_ARGS__)
#define RANDOM(name, ...)                                                                 \
  VARYING(name, "int|bigint^!? -> double!", .refine = bind_random, .print = print_random, \
          __VA_ARGS__)

// clang-format off
FUNCTION_TABLE(partition_functions,
  RANDOM("rand", .aliases = "random", .batch = uniform),
  RANDOM("randn", .row = normal),
  VARYING("uuid", "bigint? -> string!", .refine = bind_uuid, .row = uuid, .print = print_random),
  VARYING("monotonically_increasing_id", "-> bigint", .batch = increasing_id),
  VARYING("input_file_name", "-> string", .row = input_file_name),
  VARYING("spark_partition_id", "-> int", .shown = "SPARK_PARTITION_ID", .batch = partition_id),
);
