// Comparisons, IN, and the functions that pick the least or greatest operand.
#include <math.h>
#include <stdlib.h>

#include "base/loop_hints.h"
#include "column/ordering.h"
#include "convert/decimal.h"
#include "functions/coercion.h"
#include "functions/collection.h"
#include "functions/functions.h"
#include "functions/hash.h"
#include "functions/lambda.h"
#include "functions/scalar.h"
#include "functions/signature.h"
#include "functions/text.h"
#include "functions/value_set.h"
#include "plan/expr_print.h"

typedef enum { EQUAL, LESS, AT_MOST } Relation;

#define COMPARE(Item, holds)                                                 \
  do {                                                                       \
    const Item *restrict left = first->data, *restrict right = second->data; \
    if (second->constant) {                                                  \
      const Item b = right[0];                                               \
      VECTORIZE(16)                                                          \
      for (int row = 0; row < rows; row++) {                                 \
        const Item a = left[row];                                            \
        out[row] = (holds);                                                  \
      }                                                                      \
      return;                                                                \
    }                                                                        \
    VECTORIZE(16)                                                            \
    for (int row = 0; row < rows; row++) {                                   \
      const Item a = left[row], b = right[row];                              \
      out[row] = (holds);                                                    \
    }                                                                        \
    return;                                                                  \
  } while (0)

#define COMPARE_ALL_WAYS(Item, equal, less, at_most) \
  switch (relation) {                                \
    case EQUAL: COMPARE(Item, equal);                \
    case LESS: COMPARE(Item, less);                  \
    default: COMPARE(Item, at_most);                 \
  }
#define COMPARE_INTEGERS(Item) COMPARE_ALL_WAYS(Item, a == b, a < b, a <= b)
// NaN equals itself and is above every other number.
#define COMPARE_FLOATING(Item)                                                   \
  COMPARE_ALL_WAYS(Item, (a == b) | ((a != a) & (b != b)), !(a >= b) & (a == a), \
                   (a <= b) | (b != b))

// The slot of a null row is empty, which a struct's comparison must not look into.
static int compare_items(const Type *type, Items a, Items b) {
  if (type->id == TYPE_STRUCT && a.count != b.count) return 0;
  return value_compare(type, (Value){.items = a}, (Value){.items = b});
}

// Compares one word of each string, if the constant fits in one.
static bool equal_short_text(const Str *texts, Str constant, int rows, int8_t *restrict out) {
  TRY(constant.length >= 1 && constant.length <= 8);
  uint64_t wanted = str_leading_bytes(constant, constant.length), word;
  uint64_t mask = UINT64_MAX >> (64 - 8 * constant.length);
  for (int row = 0; row < rows; row++) {
    Str text = texts[row];
    memcpy(&word, text.length ? text.bytes : constant.bytes, sizeof word);
    out[row] = (int8_t)((text.length == constant.length) & ((word & mask) == wanted));
  }
  return true;
}

static void compare(Relation relation, const Vector *first, const Vector *second, int rows,
                    int8_t *restrict out) {
  const Type *type = first->type;
  switch (type->layout) {
    case LAYOUT_I8: COMPARE_INTEGERS(int8_t)
    case LAYOUT_I16: COMPARE_INTEGERS(int16_t)
    case LAYOUT_I32: COMPARE_INTEGERS(int32_t)
    case LAYOUT_I64: COMPARE_INTEGERS(int64_t)
    case LAYOUT_I128: COMPARE_INTEGERS(Int128)
    case LAYOUT_F32: COMPARE_FLOATING(float)
    case LAYOUT_F64: COMPARE_FLOATING(double)
    case LAYOUT_STR:
      if (relation == EQUAL && second->constant &&
          equal_short_text(first->data, *(const Str *)second->data, rows, out))
        return;
      COMPARE_ALL_WAYS(Str, text_equal(a, b), text_compare(a, b) < 0, text_compare(a, b) <= 0)
    case LAYOUT_ITEMS:
      COMPARE_ALL_WAYS(Items, compare_items(type, a, b) == 0, compare_items(type, a, b) < 0,
                       compare_items(type, a, b) <= 0)
  }
}

static bool comparison(Call *call, const Vector *args, int rows, Vector *out) {
  const char *symbol = call->expr->function->name;
  Relation relation = symbol[0] == '=' ? EQUAL : symbol[1] ? AT_MOST : LESS;
  bool swap = symbol[0] == '>';
  compare(relation, &args[swap], &args[!swap], rows, out->data);
  return true;
}

static bool null_safe_equal(Call *, const Vector *args, int rows, Vector *out) {
  int8_t *same = out->data;
  compare(EQUAL, &args[0], &args[1], rows, same);
  for (int row = 0; (args[0].nulls || args[1].nulls) && row < rows; row++) {
    bool a = vector_is_null(&args[0], row), b = vector_is_null(&args[1], row);
    if (a || b) same[row] = a && b;
  }
  return true;
}

// An integer is ordered against a decimal literal by rounding the literal, not by casting the
// column.
static void round_decimal_literal(const Context *context, Expr *call, int index) {
  const Expr *literal = call->args.items[index];
  const char *symbol = call->function->name;
  if (literal->kind != EXPR_LITERAL || literal->type->id != TYPE_DECIMAL || literal->value.null)
    return;
  if (!type_is_integral(arg_type(call, 1 - index)) || symbol[0] == '=' || strlen(symbol) == 3)
    return;
  bool down = ((symbol[0] == '>') != (symbol[1] == '=')) == (index == 1);
  Int128 whole;
  decimal_rescale((Decimal){literal->value.decimal, literal->type->scale}, 0,
                  down ? ROUND_FLOOR : ROUND_CEILING, &whole);
  if (whole == (int64_t)whole)
    call_set_arg(context, call, index, expr_long(context->arena, (int64_t)whole));
}

static bool bind_comparison(const Context *context, Expr *call, Error *error) {
  for (int i = 0; i < 2; i++) round_decimal_literal(context, call, i);
  TRY(coerce_operands(context, call, OPERATOR_COMPARISON, error));
  if (call->function->name[1] == '=' && call->function->name[2] == '>') call->nullable = false;
  return type_is_orderable(arg_type(call, 0)) ||
         fail_unordered(context, call, arg_type(call, 0), error);
}

static bool bind_equal(const Context *context, Expr *call, Error *error) {
  return call_become(context, call, "=", call->args, error);
}

static bool bind_not_equal(const Context *context, Expr *call, Error *error) {
  const Expr *equal = call_build(context, "=", 0, call->args, error);
  return call_become(context, call, "not", EXPRS(context->arena, equal), error);
}

static bool replace_between(const Context *context, const Expr *call, const Expr **out,
                            Error *error) {
  const Expr **args = call->args.items;
  const Expr *shared = lambda_share(context, args[0]);
  const Expr *within = BUILD("and", BUILD(">=", shared, args[1]), BUILD("<=", shared, args[2]));
  return (*out = lambda_let(context, shared, args[0], within, error));
}

static bool replace_equal_null(const Context *context, const Expr *call, const Expr **out,
                               Error *error) {
  return function_call(context, "<=>", call->args, out, error);
}

static bool bind_widest(const Context *context, Expr *call, const Type **type, Error *error) {
  TRY(call_widen_args(context, call, 0, 1, type, error));
  return type_is_orderable(*type) || fail_unordered(context, call, *type, error);
}

static bool bind_in(const Context *context, Expr *call, Error *error) {
  const Type *type;
  return bind_widest(context, call, &type, error);
}

// Compares the value with each item in turn, a batch at a time.
static bool in_list(Call *call, const Vector *args, int rows, Vector *out) {
  int8_t *restrict found = memset(out->data, 0, (size_t)rows);
  int8_t *restrict equal = RAW_ARRAY(call->arena, int8_t, rows);
  uint8_t *unknown = NULL;
  for (int i = 1; i < call->count; i++) {
    const uint8_t *nulls = args[i].nulls;
    compare(EQUAL, &args[0], &args[i], rows, equal);
    if (nulls && !unknown) unknown = call_writable_nulls(call, out, rows);
    for (int row = 0; nulls && row < rows; row++) {
      unknown[row] |= nulls[row];
      equal[row] &= !nulls[row];
    }
    for (int row = 0; row < rows; row++) found[row] |= equal[row];
  }
  if (!unknown && call->count > 1) out->nulls = args[0].nulls;
  for (int row = 0; unknown && row < rows; row++) {
    unknown[row] = (unknown[row] && !found[row]) || vector_is_null(&args[0], row);
  }
  return true;
}

static bool in_set(Call *call, const Vector *args, int rows, Vector *out) {
  ValueSet *set = call->state;
  if (!set) {
    ExprList literals = exprs_range(call->expr->args, 1, call->expr->args.count);
    set = call->state = NEW(call->lasting, ValueSet);
    TRY(value_set_init(set, call->lasting, args[0].type, (uint32_t)literals.count, call->error));
    LIST_EACH(literal, literals) value_set_add(set, &literal->value);
  }
  int32_t *hashes = RAW_ARRAY(call->arena, int32_t, rows);
  hash_rows(args, 1, rows, hashes);
  int8_t *found = out->data;
  out->nulls = args[0].nulls;
  uint8_t *nulls = value_set_find(set, VALUE_NULL) ? call_writable_nulls(call, out, rows) : NULL;
  for (int row = 0; row < rows; row++) {
    found[row] = value_set_may_hold(set, hashes[row]) &&
                 *value_set_slot(set, vector_get(args, row), hashes[row]);
    if (nulls) nulls[row] |= !found[row];
  }
  return true;
}

static int compare_texts(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// Spark lists the values in the order of their text.
static void print_in_set(Buffer *out, const Expr *call, PrintStyle style) {
  Arena *arena = arena_new();
  int count = call->args.count - 1;
  const char **texts = NEW_ARRAY(arena, const char *, count);
  for (int i = 0; i < count; i++) texts[i] = expr_text(arena, call->args.items[i + 1], style);
  qsort(texts, (size_t)count, sizeof *texts, compare_texts);
  expr_print_template(out, style == PRINT_PLAN ? "$1 INSET " : "($1 IN (", call, style);
  for (int i = 0; i < count; i++) {
    if (i == 0 || strcmp(texts[i], texts[i - 1]) != 0)
      buffer_printf(out, i ? ", %s" : "%s", texts[i]);
  }
  if (style != PRINT_PLAN) buffer_text(out, "))");
  arena_release(arena);
}

static bool bind_extreme(const Context *context, Expr *call, Error *error) {
  const Type *type = arg_type(call, 0);
  LIST_EACH(arg, call->args)
    if (type) type = type_wider_without_strings(context, type, arg->type);
  if (!type) return fail_differing_types(context, call, 0, 1, error);
  TRY(bind_widest(context, call, &call->type, error));
  LIST_EACH(arg, call->args) call->nullable &= arg->nullable;
  return true;
}

static bool extreme(Call *call, const Value *args, Value *out) {
  *out = extreme_of(call->expr->type, (Items){args, (uint32_t)call->count},
                    call->expr->function->name[0] == 'g');
  return true;
}

#define COMPARISON(name) \
  STRICT(name, "any, any -> boolean", .refine = bind_comparison, .batch = comparison, INFIX)
#define EXTREME(name) \
  SCALAR(name, TRAIT_COMMUTATIVE, "any, any, any...", .refine = bind_extreme, .row = extreme)

// clang-format off
FUNCTION_TABLE(comparison_functions,
  COMPARISON("="), COMPARISON("<"), COMPARISON("<="), COMPARISON(">"), COMPARISON(">="),
  LENIENT("<=>", "any, any -> boolean!", .refine = bind_comparison, .batch = null_safe_equal,
          INFIX),
  STRICT("==", "any, any", .refine = bind_equal),
  STRICT("!=", "any, any", .aliases = "<>", .refine = bind_not_equal),
  LENIENT("between", "any, any, any", .replace = replace_between),
  LENIENT("equal_null", "any, any", .replace = replace_equal_null),
  LENIENT("in", "any, any... -> boolean", .refine = bind_in, .batch = in_list),
  LENIENT("inset", "any, any... -> boolean", .batch = in_set, .print = print_in_set,
          .reads_literals = true),
  EXTREME("greatest"), EXTREME("least"),
);
