// Which casts Spark allows, and which of them may give null.
#include "functions/cast.h"
#include "functions/coercion.h"
#include "functions/functions.h"
#include "functions/signature.h"

static bool decimal_holds(const Type *to, const Type *from) {
  static const int WHOLE_DIGITS[] = {
      [TYPE_BOOLEAN] = 1, [TYPE_BYTE] = 3, [TYPE_SHORT] = 5, [TYPE_INT] = 10, [TYPE_LONG] = 20};
  int room = to->precision - to->scale, whole = from->precision - from->scale;
  if (from->id != TYPE_DECIMAL) return from->id <= TYPE_LONG && room >= WHOLE_DIGITS[from->id];
  return room > whole || (room == whole && to->scale >= from->scale);
}

bool cast_may_give_null(const Type *from, const Type *to) {
  if (from->id == TYPE_NULL || to->id == TYPE_STRING || type_equal(from, to)) return false;
  if (from->id == TYPE_STRING) return to->id != TYPE_BINARY;
  if (from->id == TYPE_TIMESTAMP && type_is_integral(to)) return to->id != TYPE_LONG;
  if (to->id == TYPE_DATE) return from->id != TYPE_TIMESTAMP;
  if (from->id == TYPE_DATE) return to->id != TYPE_TIMESTAMP;
  if (to->id == TYPE_DECIMAL) return !decimal_holds(to, from);
  if (to->id == TYPE_TIMESTAMP) return type_is_floating(from);
  return type_is_numeric(from) && !type_is_integral(from) && type_is_integral(to);
}

static bool is_upcast(const Type *from, const Type *to) {
  if (from->id == TYPE_NULL || type_equal(from, to)) return true;
  if (to->id == TYPE_STRING) return !type_is_nested(from);
  if (to->id == TYPE_DECIMAL) return type_is_numeric(from) && decimal_holds(to, from);
  if (type_is_numeric(from) && type_is_numeric(to))
    return from->id < to->id && from->id != TYPE_DECIMAL;
  return (type_is_datetime(from) && type_is_datetime(to) && to->id != TYPE_DATE) ||
         (from->id == TYPE_STRING && to->id == TYPE_BINARY);
}

bool cast_is_nullable(const Expr *cast) {
  const Expr *operand = cast->args.items[0];
  if (operand->nullable) return true;
  if (cast->cast.mode == CAST_TRY) return !is_upcast(operand->type, cast->type);
  return cast_may_give_null(operand->type, cast->type);
}

static bool is_exact_number(const Type *type) {
  return type_is_integral(type) || type->id == TYPE_DECIMAL;
}

static bool is_number_or_boolean(const Type *type) {
  return type_is_numeric(type) || type->id == TYPE_BOOLEAN;
}

static bool can_cast(const Type *from, const Type *to, bool legacy) {
  if (from->id == TYPE_NULL || to->id == TYPE_STRING) return true;
  if (from->id == to->id) {
    if (from->field_count != to->field_count) return false;
    for (int i = 0; i < from->field_count; i++) {
      Field source = from->fields[i], target = to->fields[i];
      TRY(can_cast(source.type, target.type, legacy) && (target.nullable || !source.nullable));
      if (legacy && !target.nullable) TRY(!cast_may_give_null(source.type, target.type));
    }
    return true;
  }
  if (from->id == TYPE_STRING) return !type_is_nested(to) && to->id != TYPE_NULL;
  if (is_number_or_boolean(from) && is_number_or_boolean(to)) return true;
  if (type_is_datetime(from) && type_is_datetime(to)) return true;
  if (type_is_interval(from)) return is_exact_number(to);
  if (type_is_interval(to)) return is_exact_number(from);
  if (from->id == TYPE_TIMESTAMP) return legacy ? is_number_or_boolean(to) : type_is_numeric(to);
  if (to->id == TYPE_TIMESTAMP) return legacy ? is_number_or_boolean(from) : type_is_numeric(from);
  return legacy && ((from->id == TYPE_DATE && is_number_or_boolean(to)) ||
                    (type_is_integral(from) && to->id == TYPE_BINARY));
}

static bool fail_cast(const Context *context, const Expr *cast, Error *error) {
  const Type *from = arg_type(cast, 0), *to = cast->type;
  const char *source = type_sql(context->arena, from), *target = type_sql(context->arena, to);
  bool to_date = type_is_numeric(from) && to->id == TYPE_DATE;
  bool from_date = from->id == TYPE_DATE && type_is_numeric(to);
  if (cast->cast.mode != CAST_LEGACY && (to_date || from_date)) {
    return fail_mismatch(context, cast, "DATATYPE_MISMATCH.CAST_WITH_FUNC_SUGGESTION", error,
                         "cannot cast \"%s\" to \"%s\".\nTo convert values from \"%s\" to \"%s\", "
                         "you can use the functions `%s` instead.",
                         source, target, source, target,
                         to_date ? "DATE_FROM_UNIX_DATE" : "UNIX_DATE");
  }
  if (cast->cast.mode == CAST_ANSI && can_cast(from, to, true)) {
    return fail_mismatch(context, cast, "DATATYPE_MISMATCH.CAST_WITH_CONF_SUGGESTION", error,
                         "cannot cast \"%s\" to \"%s\" with ANSI mode on.\nIf you have to cast "
                         "\"%s\" to \"%s\", you can set \"spark.sql.ansi.enabled\" as 'false'.",
                         source, target, source, target);
  }
  return fail_mismatch(context, cast, "DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION", error,
                       "cannot cast \"%s\" to \"%s\".", source, target);
}

static const Expr *finish_cast(const Context *context, Expr cast) {
  if (cast.cast.mode == CAST_ANSI && !context->settings->ansi) cast.cast.mode = CAST_LEGACY;
  cast.nullable = cast_is_nullable(&cast);
  return expr_new(context->arena, cast);
}

bool cast_bind(const Context *context, const Expr *cast, const Expr **out, Error *error) {
  *out = finish_cast(context, *cast);
  return can_cast(arg_type(cast, 0), cast->type, (*out)->cast.mode == CAST_LEGACY) ||
         fail_cast(context, *out, error);
}

const Expr *cast_implicit(const Context *context, const Expr *expr, const Type *to) {
  if (type_equal(expr->type, to)) return expr;
  return finish_cast(context,
                     (Expr){.kind = EXPR_CAST, .type = to, .args = EXPRS(context->arena, expr)});
}

// int(x) and its like are casts that column names leave out.
static bool bind_conversion(const Context *context, Expr *call, Error *error) {
  const Type *to = call->type;
  const Expr *bound;
  Expr cast = {.kind = EXPR_CAST, .type = to, .args = call->args};
  TRY(cast_bind(context, &cast, &bound, error));
  *call = *bound;
  return true;
}

static bool replace_typeof(const Context *context, const Expr *call, const Expr **out, Error *) {
  *out = expr_string(context->arena, type_name(context->arena, arg_type(call, 0)));
  return true;
}

#define CONVERSION(type) STRICT(type, "any -> " type, .refine = bind_conversion)

// clang-format off
FUNCTION_TABLE(cast_functions,
  CONVERSION("boolean"), CONVERSION("tinyint"), CONVERSION("smallint"), CONVERSION("int"),
  CONVERSION("bigint"), CONVERSION("float"), CONVERSION("double"), CONVERSION("decimal"),
  CONVERSION("string"), CONVERSION("binary"), CONVERSION("date"), CONVERSION("timestamp"),
  LENIENT("typeof", "any", .replace = replace_typeof),
);
