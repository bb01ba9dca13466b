// Reaching into structs, arrays and maps.
#include "functions/collection.h"
#include "functions/conditions.h"
#include "functions/functions.h"
#include "functions/signature.h"
#include "plan/expr_print.h"

static bool fail_field(const Context *context, const Type *type, const char *name, Error *error) {
  Buffer *names = buffer_new(context->arena);
  for (int i = 0; i < type->field_count; i++)
    buffer_printf(names, i ? ", `%s`" : "`%s`", type->fields[i].name);
  return error_raise(error, ERR_FIELD_NOT_FOUND, "No such struct field `%s` in %s.", name,
                     buffer_string(names));
}

static bool find_field(const Context *context, const Type *type, const char *name, int *index,
                       Error *error) {
  int matches = 0;
  for (int i = 0; i < type->field_count; i++) {
    if (name_equal(type->fields[i].name, name) && matches++ == 0) *index = i;
  }
  if (matches == 0) return fail_field(context, type, name, error);
  return matches == 1 ||
         error_raise(error, ERR_ANALYSIS("AMBIGUOUS_REFERENCE_TO_FIELDS", "42000"),
                     "Ambiguous reference to the field `%s`. It appears %d times in the schema.",
                     name, matches);
}

static bool is_field_name(const Expr *expr) {
  return expr->kind == EXPR_LITERAL && expr->type->id == TYPE_STRING && !expr->value.null;
}

static const Type *struct_within(const Type *type) {
  if (type->id == TYPE_ARRAY) type = element_of(type)->type;
  return type->id == TYPE_STRUCT ? type : NULL;
}

// `detail` is the field's position.
static bool bind_field(const Context *context, Expr *call, Error *error) {
  Arena *arena = context->arena;
  const Type *base = arg_type(call, 0), *record = struct_within(base);
  const Expr *name = call->args.items[1];
  if (!record) return call_become(context, call, "getitem", call->args, error);
  if (!is_field_name(name)) {
    return error_raise(error, ERR_ANALYSIS("INVALID_EXTRACT_FIELD_TYPE", "42000"),
                       "Field name should be a non-null string literal, but it's \"%s\".",
                       expr_text(arena, name, PRINT_NAME));
  }
  int *index = NEW(arena, int);
  TRY(find_field(context, record, arena_substring(arena, name->value.s.bytes, name->value.s.length),
                 index, error));
  Field field = record->fields[*index];
  call->detail = index;
  call->type = base == record
                   ? field.type
                   : type_array(arena, field.type, field.nullable || element_of(base)->nullable);
  call->nullable |= base == record && field.nullable;
  return true;
}

static bool get_field(Call *call, const Value *args, Value *out) {
  int index = *(const int *)call->expr->detail;
  Items items = args[0].items;
  if (call_type(call, 0)->id == TYPE_STRUCT) {
    *out = items.items[index];
    return true;
  }
  Value *fields;
  TRY(call_new_items(call, items.count, &fields, out));
  for (uint32_t i = 0; i < items.count; i++)
    fields[i] = items.items[i].null ? VALUE_NULL : items.items[i].items.items[index];
  return true;
}

// At a constant index, Spark takes the element for nullable unless it can see it in array(...).
static bool element_is_nullable(const Expr *call, int first_index) {
  const Expr *array = call->args.items[0], *index = call->args.items[1];
  if (index->kind == EXPR_LITERAL && !index->value.null) {
    int64_t at = index->value.i < 0 && first_index ? array->args.count + index->value.i
                                                   : index->value.i - first_index;
    return !expr_is_call(array, "array") || at < 0 || at >= array->args.count ||
           array->args.items[at]->nullable;
  }
  return !(call->flags & CALL_ANSI) || call->nullable || element_of(array->type)->nullable;
}

static bool bind_map_key(const Context *context, Expr *call, Error *error) {
  const Type *map = arg_type(call, 0), *key = type_item(map, 0), *given = arg_type(call, 1);
  bool castable = type_is_nested(key) || type_is_nested(given)
                      ? type_equal(key, given) || given->id == TYPE_NULL
                      : type_wider(context, key, given) != NULL;
  if (!castable)
    return fail_argument_type(context, call, 1,
                              arena_printf(context->arena, "\"%s\"", type_sql(context->arena, key)),
                              error);
  call_cast_arg(context, call, 1, key);
  call->type = type_item(map, 1);
  call->nullable = true;
  return true;
}

static bool bind_item(const Context *context, Expr *call, Error *error) {
  const Type *base = arg_type(call, 0);
  if (base->id == TYPE_STRUCT || (struct_within(base) && is_field_name(call->args.items[1]))) {
    return call_become(context, call, "getfield", call->args, error);
  }
  if (base->id == TYPE_MAP) return bind_map_key(context, call, error);
  if (base->id != TYPE_ARRAY) {
    return error_raise(error, ERR_ANALYSIS("INVALID_EXTRACT_BASE_FIELD_TYPE", "42000"),
                       "Can't extract a value from \"%s\". Need a complex type [STRUCT, ARRAY, "
                       "MAP] but got \"%s\".",
                       expr_text(context->arena, call->args.items[0], PRINT_NAME),
                       type_sql(context->arena, base));
  }
  TRY(signature_apply(context, "array, integral", call, error));
  call->type = element_of(base)->type;
  call->nullable = element_is_nullable(call, 0);
  return true;
}

static Value map_lookup(const Type *map, Items entries, Value key) {
  for (uint32_t i = 0; i < entries.count; i += 2) {
    if (value_compare(type_item(map, 0), entries.items[i], key) == 0) return entries.items[i + 1];
  }
  return VALUE_NULL;
}

static bool get_item(Call *call, const Value *args, Value *out) {
  Items items = args[0].items;
  if (call_type(call, 0)->id == TYPE_MAP) {
    *out = map_lookup(call_type(call, 0), items, args[1]);
  } else if (args[1].i >= 0 && args[1].i < items.count) {
    *out = items.items[args[1].i];
  } else {
    return call->ansi ? fail_array_index(call, args[1].i, items.count) : give_null(out);
  }
  return true;
}

static bool bind_element_at(const Context *context, Expr *call, Error *error) {
  if (arg_type(call, 0)->id == TYPE_MAP) return bind_map_key(context, call, error);
  if (arg_type(call, 1)->id > TYPE_INT && arg_type(call, 1)->id != TYPE_STRING)
    return fail_argument_type(context, call, 1, "\"INT\"", error);
  TRY(signature_apply(context, "array, int", call, error));
  call->type = element_of(arg_type(call, 0))->type;
  call->nullable = element_is_nullable(call, 1);
  return true;
}

static bool element_at(Call *call, const Value *args, Value *out) {
  if (call_type(call, 0)->id == TYPE_MAP) return get_item(call, args, out);
  int64_t index = args[1].i, count = args[0].items.count;
  if (index == 0) return fail_index_zero(call);
  if (index >= -count && index <= count) {
    *out = args[0].items.items[index > 0 ? index - 1 : count + index];
    return true;
  }
  if (!call->ansi) return give_null(out);
  return error_raise(
      call->error, ERR_BAD_INDEX("INVALID_ARRAY_INDEX_IN_ELEMENT_AT"),
      "The index %d is out of bounds. The array has %d elements. Use `try_element_at` to "
      "tolerate accessing element at invalid index and return NULL instead.",
      (int)index, (int)count);
}

static void print_element_at(Buffer *out, const Expr *call, PrintStyle style) {
  const char *plan = call->flags & CALL_ANSI ? "$0($*, None, true)" : "$0($*, None, false)";
  expr_print_template(out, style == PRINT_PLAN ? plan : "$0($*)", call, style);
}

static bool replace_tolerant(const Context *context, const Expr *call, const Expr **out,
                             Error *error) {
  const char *name = expr_is_call(call, "get") ? "getitem" : "element_at";
  return (*out = call_build(context, name, CALL_TRY, call->args, error));
}

// clang-format off
FUNCTION_TABLE(extract_functions,
  STRICT("getfield", "any, any", .refine = bind_field, .row = get_field, .plan = "$1.$2",
         .sql = "$1.$2"),
  STRICT("getitem", "any, any", .refine = bind_item, .row = get_item, .plan = "$1[$2]",
         .sql = "$1[$2]"),
  STRICT("element_at", "array|map^, any", .refine = bind_element_at, .row = element_at,
         .print = print_element_at),
  STRICT("get", "array, int", .replace = replace_tolerant),
  STRICT("try_element_at", "any, any", .replace = replace_tolerant),
);
