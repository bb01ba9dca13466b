// Bitwise operators and row hashes.
#include "functions/coercion.h"
#include "functions/conditions.h"
#include "functions/hash.h"
#include "functions/scalar.h"
#include "functions/signature.h"
#include "plan/expr_print.h"

static bool bind_bitwise(const Context *context, Expr *call, Error *error) {
  TRY(coerce_operands(context, call, OPERATOR_ARITHMETIC, error));
  for (int i = 0; i < 2 && arg_type(call, i)->id == TYPE_NULL; i++)
    call_cast_arg(context, call, i, type_of(TYPE_INT));
  call->type = arg_type(call, 0);
  return type_is_integral(call->type) || fail_operand_type(context, call, "\"INTEGRAL\"", error);
}

// Bits do not carry, so one loop over bytes serves every width.
static bool bitwise(Call *call, const Vector *args, int rows, Vector *out) {
  char symbol = call->expr->function->name[0];
  const uint8_t *restrict a = args[0].data, *restrict b = args[call->count - 1].data;
  uint8_t *restrict to = out->data;
  size_t size = (size_t)rows * layout_width(out->type->layout);
  for (size_t i = 0; i < size; i++) {
    to[i] = symbol == '&'   ? a[i] & b[i]
            : symbol == '|' ? a[i] | b[i]
            : symbol == '^' ? a[i] ^ b[i]
                            : ~a[i];
  }
  return true;
}

static int bit_width(const Type *type) { return 8 * (int)layout_width(type->layout); }
static int shift_count(const Call *call, const Value *args) {
  return (int)args[1].i & (bit_width(call->expr->type) - 1);
}

static bool shift_left(Call *call, const Value *args, Value *out) {
  out->i = (int64_t)((uint64_t)args[0].i << shift_count(call, args));
  return true;
}

static bool shift_right(Call *call, const Value *args, Value *out) {
  out->i = args[0].i >> shift_count(call, args);
  return true;
}

static bool shift_right_unsigned(Call *call, const Value *args, Value *out) {
  uint64_t bits = call->expr->type->id == TYPE_INT ? (uint32_t)args[0].i : (uint64_t)args[0].i;
  out->i = (int64_t)(bits >> shift_count(call, args));
  return true;
}

static void print_shift(Buffer *out, const Expr *call, PrintStyle style) {
  expr_print_template(out, call->name[0] == 's' ? "$0($*)" : "($1 $0 $2)", call, style);
}

static bool bit_count(Call *, const Value *args, Value *out) {
  out->i = __builtin_popcountll((uint64_t)args[0].i);
  return true;
}

static bool bit_get(Call *call, const Value *args, Value *out) {
  int width = bit_width(call_type(call, 0));
  if (args[1].i < 0 || args[1].i >= width) {
    return error_raise(call->error,
                       CONDITION("IllegalArgumentException",
                                 "INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE", "22023"),
                       "The value of parameter(s) `pos` in `%s` is invalid: expects an integer "
                       "value in [0, %d), but got %d.",
                       call->expr->name, width, (int)args[1].i);
  }
  out->i = args[0].i >> args[1].i & 1;
  return true;
}

static bool bind_hash(const Context *context, Expr *call, Error *error) {
  LIST_EACH(arg, call->args) {
    if (type_is_orderable(arg->type)) continue;
    return fail_mismatch(context, call, "DATATYPE_MISMATCH.HASH_MAP_TYPE", error,
                         "Input to the function `%s` cannot contain elements of the \"MAP\" type.",
                         call->name);
  }
  return true;
}

static bool murmur(Call *call, const Vector *args, int rows, Vector *out) {
  hash_rows(args, call->count, rows, out->data);
  return true;
}

static bool xxhash64(Call *call, const Value *args, Value *out) {
  out->i = HASH_SEED;
  for (int i = 0; i < call->count; i++) out->i = hash_value_xx(call_type(call, i), args[i], out->i);
  return true;
}

#define BITWISE(symbol)                                                                         \
  SCALAR(symbol, TRAIT_NULL_INTOLERANT | TRAIT_COMMUTATIVE, "any, any", .refine = bind_bitwise, \
         .batch = bitwise, INFIX)
#define SHIFT(name, symbol, body) \
  STRICT(name, "int|bigint, int -> $1", .aliases = symbol, .row = body, .print = print_shift)

// clang-format off
FUNCTION_TABLE(bit_functions,
  BITWISE("&"), BITWISE("|"), BITWISE("^"),
  STRICT("~", "integral -> $1", .batch = bitwise, .plan = "~$1", .sql = "~$1"),
  SHIFT("shiftleft", "<<", shift_left),
  SHIFT("shiftright", ">>", shift_right),
  SHIFT("shiftrightunsigned", ">>>", shift_right_unsigned),
  STRICT("bit_count", "integral|boolean^ -> int", .row = bit_count),
  STRICT("bit_get", "integral, int -> tinyint", .aliases = "getbit", .row = bit_get),
  LENIENT("hash", "any, any... -> int!", .refine = bind_hash, .batch = murmur,
          .plan = "hash($*, 42)"),
  LENIENT("xxhash64", "any, any... -> bigint!", .refine = bind_hash, .row = xxhash64,
          .plan = "xxhash64($*, 42)"),
);
