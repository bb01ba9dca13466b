// Spark's rules for bringing operands to one type, in ANSI mode and out of it.
#include "functions/coercion.h"

#include "convert/decimal.h"
#include "functions/cast.h"
#include "functions/functions.h"
#include "functions/signature.h"

bool type_is_orderable(const Type *type) {
  for (int i = 0; i < type->field_count; i++) TRY(type_is_orderable(type->fields[i].type));
  return type->id != TYPE_MAP;
}

const Type *type_as_decimal(Arena *arena, const Type *type) {
  switch (type->id) {
    case TYPE_DECIMAL: return type;
    case TYPE_BOOLEAN: return type_decimal(arena, 1, 0);
    case TYPE_BYTE: return type_decimal(arena, 3, 0);
    case TYPE_SHORT: return type_decimal(arena, 5, 0);
    case TYPE_INT: return type_decimal(arena, 10, 0);
    case TYPE_LONG: return type_decimal(arena, 20, 0);
    case TYPE_FLOAT: return type_decimal(arena, 14, 7);
    case TYPE_DOUBLE: return type_decimal(arena, 30, 15);
    default: return type_decimal(arena, DECIMAL_MAX_PRECISION, 18);
  }
}

// Past 38 digits, the fraction gives way.
static const Type *wider_decimal(Arena *arena, const Type *a, const Type *b) {
  int whole = MAX(a->precision - a->scale, b->precision - b->scale);
  int scale = MIN(MAX(a->scale, b->scale), DECIMAL_MAX_PRECISION - whole);
  return type_decimal(arena, whole + scale, scale);
}

static const Type *wider_number(const Context *context, const Type *low, const Type *high) {
  Arena *arena = context->arena;
  if (high->id == TYPE_DECIMAL) return wider_decimal(arena, type_as_decimal(arena, low), high);
  bool loses_digits = high->id == TYPE_FLOAT && low->id != TYPE_FLOAT;
  if (loses_digits && (context->settings->ansi || low->id == TYPE_DECIMAL))
    return type_of(TYPE_DOUBLE);
  return high;
}

static const Type *wider_than_string(const Context *context, const Type *other) {
  if (type_is_nested(other)) return NULL;
  if (!context->settings->ansi) {
    return other->id == TYPE_BOOLEAN || other->id == TYPE_BINARY ? NULL : type_of(TYPE_STRING);
  }
  if (type_is_numeric(other)) return type_of(type_is_integral(other) ? TYPE_LONG : TYPE_DOUBLE);
  return type_is_interval(other) ? NULL : other;
}

static const Type *wider(const Context *context, const Type *a, const Type *b, bool strings);

static const Type *wider_nested(const Context *context, const Type *a, const Type *b,
                                bool strings) {
  if (a->field_count != b->field_count) return NULL;
  Field *fields = NEW_ARRAY(context->arena, Field, a->field_count);
  for (int i = 0; i < a->field_count; i++) {
    Field x = a->fields[i], y = b->fields[i];
    const Type *type = wider(context, x.type, y.type, strings);
    if (!type || (a->id == TYPE_STRUCT && !name_equal(x.name, y.name))) return NULL;
    bool nullable = x.nullable || y.nullable || cast_may_give_null(x.type, type) ||
                    cast_may_give_null(y.type, type);
    fields[i] = (Field){x.name, type, nullable};
  }
  if (a->id == TYPE_MAP && fields[0].nullable) return NULL;
  Type merged = *a;
  merged.fields = fields;
  return arena_copy(context->arena, &merged, sizeof merged);
}

static const Type *wider(const Context *context, const Type *a, const Type *b, bool strings) {
  if (a->id > b->id) return wider(context, b, a, strings);
  if (a == b || a->id == TYPE_NULL) return b;
  if (type_is_numeric(a) && type_is_numeric(b)) return wider_number(context, a, b);
  if (type_is_datetime(a) && type_is_datetime(b)) return a->id == TYPE_TIMESTAMP ? a : b;
  if (a->id == b->id && type_is_nested(a)) return wider_nested(context, a, b, strings);
  if (a->id == b->id && type_is_interval(a)) {
    return type_interval(context->arena, MIN(a->first_unit, b->first_unit),
                         MAX(a->last_unit, b->last_unit));
  }
  if (a->id == b->id) return a;
  if (!strings || (a->id != TYPE_STRING && b->id != TYPE_STRING)) return NULL;
  return wider_than_string(context, a->id == TYPE_STRING ? b : a);
}

const Type *type_wider(const Context *context, const Type *a, const Type *b) {
  return wider(context, a, b, true);
}

const Type *type_wider_without_strings(const Context *context, const Type *a, const Type *b) {
  return wider(context, a, b, false);
}

void call_set_arg(const Context *context, Expr *call, int index, const Expr *arg) {
  if (call->args.items[index] == arg) return;
  call->args = expr_list(context->arena, call->args.items, call->args.count);
  call->args.items[index] = arg;
}

void call_cast_arg(const Context *context, Expr *call, int index, const Type *type) {
  call_set_arg(context, call, index, cast_implicit(context, call->args.items[index], type));
  call->nullable |= call->args.items[index]->nullable;
}

bool fail_differing_types(const Context *context, const Expr *call, int first, int step,
                          Error *error) {
  Buffer *types = buffer_new(context->arena);
  bool as_list = expr_is_call(call, "if") || expr_is_call(call, "case") ||
                 expr_is_call(call, "in") || call->function->traits & TRAIT_COMMUTATIVE;
  for (int i = first; i < call->args.count; i += step) {
    if (i > first) buffer_text(types, as_list ? ", " : " or ");
    buffer_printf(types, "\"%s\"", type_sql(context->arena, arg_type(call, i)));
  }
  return fail_mismatch(context, call, "DATATYPE_MISMATCH.DATA_DIFF_TYPES", error,
                       "Input to `%s` should all be the same type, but it's %c%s%c.",
                       expr_is_call(call, "case") ? "casewhen" : call->name, as_list ? '[' : '(',
                       buffer_string(types), as_list ? ']' : ')');
}

bool call_widen_args(const Context *context, Expr *call, int first, int step, const Type **type,
                     Error *error) {
  *type = type_of(TYPE_NULL);
  // Outside ANSI mode a string joins types that have no other common one, so it goes first.
  for (int i = first; i < call->args.count && !context->settings->ansi; i += step) {
    if (arg_type(call, i)->id == TYPE_STRING) *type = arg_type(call, i);
  }
  for (int i = first; i < call->args.count; i += step) {
    *type = type_wider(context, *type, arg_type(call, i));
    if (!*type) return fail_differing_types(context, call, first, step, error);
  }
  call->args = expr_list(context->arena, call->args.items, call->args.count);
  for (int i = first; i < call->args.count; i += step) {
    call->args.items[i] = cast_implicit(context, call->args.items[i], *type);
    call->nullable |= call->args.items[i]->nullable;
  }
  return true;
}

// An integer beside a decimal becomes one; a literal, with no more digits than it has.
static void match_decimal(const Context *context, Expr *call, int index) {
  const Expr *arg = call->args.items[index];
  if (!type_is_integral(arg->type) || arg_type(call, 1 - index)->id != TYPE_DECIMAL) return;
  bool narrow = arg->kind == EXPR_LITERAL && !arg->value.null && arg->type->id != TYPE_BYTE;
  call_cast_arg(context, call, index,
                narrow ? type_decimal(context->arena, decimal_digits(arg->value.i), 0)
                       : type_as_decimal(context->arena, arg->type));
}

// Outside ANSI mode, what a string or a boolean becomes beside another type.
static void match_legacy(const Context *context, Expr *call, int index, OperatorKind kind) {
  const Type *own = arg_type(call, index), *other = arg_type(call, 1 - index);
  bool equality =
      strcmp(call->function->name, "=") == 0 || strcmp(call->function->name, "<=>") == 0;
  if (own->id == TYPE_BOOLEAN && type_is_numeric(other) && equality)
    call_cast_arg(context, call, index, other);
  if (own->id != TYPE_STRING) return;
  if (kind == OPERATOR_ARITHMETIC || other->id == TYPE_DECIMAL) {
    call_cast_arg(context, call, index, type_of(TYPE_DOUBLE));
  } else if (other->id != TYPE_NULL && !type_is_nested(other) && !type_is_interval(other)) {
    call_cast_arg(context, call, index, other);
  }
}

// Structs are compared by position, whatever their fields are called.
static bool same_shape(const Type *a, const Type *b) {
  if (!type_is_nested(a)) return type_equal(a, b);
  if (a->id != b->id || a->field_count != b->field_count) return false;
  for (int i = 0; i < a->field_count; i++) TRY(same_shape(a->fields[i].type, b->fields[i].type));
  return true;
}

bool coerce_operands(const Context *context, Expr *call, OperatorKind kind, Error *error) {
  for (int i = 0; i < 2 && !context->settings->ansi; i++) match_legacy(context, call, i, kind);
  for (int i = 0; i < 2; i++) match_decimal(context, call, i);
  const Type *a = arg_type(call, 0), *b = arg_type(call, 1);
  bool decimals = a->id == TYPE_DECIMAL && b->id == TYPE_DECIMAL;
  if (same_shape(a, b) || (decimals && kind == OPERATOR_ARITHMETIC)) return true;
  const Type *common = wider(context, a, b, context->settings->ansi && !type_is_nested(a));
  if (!common) return fail_operand_type(context, call, "", error);
  for (int i = 0; i < 2; i++) call_cast_arg(context, call, i, common);
  return true;
}

static const Type *type_before_coercion(const Expr *operand) {
  return operand->kind == EXPR_CAST && !operand->cast.written ? arg_type(operand, 0)
                                                              : operand->type;
}

// Spark leaves the operands uncast when their common type would not do either.
bool fail_operand_type(const Context *context, const Expr *call, const char *wanted, Error *error) {
  const Type *a = type_before_coercion(call->args.items[0]),
             *b = type_before_coercion(call->args.items[1]);
  if (!type_equal(a, b)) {
    return fail_mismatch(context, call, "DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES", error,
                         "the left and right operands of the binary operator have incompatible "
                         "types (\"%s\" and \"%s\").",
                         type_sql(context->arena, a), type_sql(context->arena, b));
  }
  return fail_mismatch(context, call, "DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE", error,
                       "the binary operator requires the input type %s, not \"%s\".", wanted,
                       type_sql(context->arena, arg_type(call, 0)));
}
