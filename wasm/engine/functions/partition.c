// Functions whose value depends on the partition and on how many of its rows came before.
#include "csv/source.h"
#include "functions/conditions.h"
#include "functions/random.h"
#include "functions/scalar.h"
#include "plan/expr_print.h"

// In Expr.flags: the seed was not written, so column names leave it out.
enum { CALL_UNSEEDED = 4 };

static bool bind_random(const Context *context, Expr *call, Error *error) {
  if (call->type->id == TYPE_DOUBLE && call->args.count > 0 &&
      !expr_is_foldable(call->args.items[0])) {
    return error_raise(error, ERR_ANALYSIS("SEED_EXPRESSION_IS_UNFOLDABLE", "42K08"),
                       "The seed expression \"%s\" of the expression \"%s\" must be foldable.",
                       expr_text(context->arena, call->args.items[0], PRINT_NAME),
                       expr_text(context->arena, call, PRINT_NAME));
  }
  if (call->args.count > expr_is_call(call, "shuffle")) return true;
  Random source = random_new(context->now_us + context_new_id(context));
  LIST_PUSH(context->arena, call->args, expr_long(context->arena, random_long(&source)));
  call->flags |= CALL_UNSEEDED;
  return true;
}

static void print_random(Buffer *out, const Expr *call, PrintStyle style) {
  bool hidden = style != PRINT_PLAN && call->flags & CALL_UNSEEDED;
  expr_print_template(out, hidden ? "$0()" : "$0($*)", call, style);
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

// A version 4 UUID.
static bool uuid(Call *call, const Value *args, Value *out) {
  Random *random = generator(call, args[0]);
  for (const char *at = "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx"; *at; at++) {
    int digit = *at == 'y' ? 8 + random_bits(random, 2) : random_bits(random, 4);
    buffer_char(call->text, *at >= 'x' ? "0123456789abcdef"[digit] : *at);
  }
  return call_take_text(call, out);
}

static bool shuffle(Call *call, const Value *args, Value *out) {
  if (args[0].null) return give_null(out);
  Random *random = generator(call, args[1]);
  Value *items;
  TRY(call_new_items(call, args[0].items.count, &items, out));
  for (int32_t i = 0; i < (int32_t)args[0].items.count; i++) {
    int32_t place = random_below(random, i + 1);
    if (place < i) items[i] = items[place];
    items[place] = args[0].items.items[i];
  }
  return true;
}

// Spark draws uuid and shuffle from another generator, so they take no written seed.
static bool bind_unseeded(const Context *context, Expr *call, Error *error) {
  if (call->args.count > expr_is_call(call, "shuffle") && !(call->flags & CALL_UNSEEDED)) {
    return error_unsupported(error, "%s with a seed", call->name);
  }
  return bind_random(context, call, error);
}

static bool increasing_id(Call *call, const Vector *, int rows, Vector *out) {
  if (!call->state) call->state = NEW(call->lasting, int64_t);
  int64_t *seen = call->state, first = ((int64_t)call->partition << 33) + *seen;
  for (int row = 0; row < rows; row++) ((int64_t *)out->data)[row] = first + row;
  *seen += rows;
  return true;
}

static bool partition_id(Call *call, const Vector *, int rows, Vector *out) {
  *out = vector_constant(call->arena, out->type, (Value){.i = call->partition}, rows);
  return true;
}

static bool input_file_name(Call *call, const Value *, Value *out) {
  return call_copy_text(call, str_of(csv_current_file()), out);
}

#define VARYING(name, ...) SCALAR(name, TRAIT_NONDETERMINISTIC, __VA_ARGS__)
#define RANDOM(name, ...)                                                                \
  VARYING(name, "int|bigint^? -> double!", .refine = bind_random, .print = print_random, \
          __VA_ARGS__)

// clang-format off
FUNCTION_TABLE(partition_functions,
  RANDOM("rand", .aliases = "random", .batch = uniform),
  RANDOM("randn", .row = normal),
  VARYING("uuid", "bigint? -> string!", .refine = bind_unseeded, .row = uuid,
          .plan = "$0(Some($1))", .sql = "$0()"),
  VARYING("shuffle", "array, bigint? -> $1", .refine = bind_unseeded, .row = shuffle,
          .plan = "$0($1, Some($2))", .sql = "$0($1)"),
  VARYING("monotonically_increasing_id", "-> bigint", .batch = increasing_id),
  VARYING("input_file_name", "-> string", .row = input_file_name),
  VARYING("spark_partition_id", "-> int", .shown = "SPARK_PARTITION_ID", .batch = partition_id),
);
