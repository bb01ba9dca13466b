// to_json and from_json, without options.
#include <math.h>

#include "convert/number_text.h"
#include "convert/pattern.h"
#include "convert/value_text.h"
#include "functions/cast.h"
#include "functions/coercion.h"
#include "functions/collection.h"
#include "functions/json_text.h"
#include "functions/signature.h"
#include "plan/expr_print.h"

static bool has_json_form(const Type *type) {
  if (type->id == TYPE_MAP)
    TRY(type_item(type, 0)->id == TYPE_STRING || type_is_numeric(type_item(type, 0)));
  for (int i = 0; i < type->field_count; i++) TRY(has_json_form(type->fields[i].type));
  return type->id != TYPE_BINARY && !type_is_interval(type);
}

static bool check_convertible(const Context *context, const Expr *call, const Type *type,
                              int operands, Error *error) {
  if (call->args.count > operands) return error_unsupported(error, "options of %s", call->name);
  if (!type_is_nested(type)) {
    return fail_mismatch(context, call, "DATATYPE_MISMATCH.INVALID_JSON_SCHEMA", error,
                         "Input schema \"%s\" must be a struct, an array, a map or a variant.",
                         type_sql(context->arena, type));
  }
  return has_json_form(type) || error_unsupported(error, "%s with the type %s", call->name,
                                                  type_name(context->arena, type));
}

static bool bind_to_json(const Context *context, Expr *call, Error *error) {
  const Pattern *pattern;
  TRY(pattern_compile(context->arena, str_of("yyyy-MM-dd'T'HH:mm:ss.SSS"), PATTERN_FOR_FORMAT,
                      &pattern, error));
  call->detail = pattern;
  return check_convertible(context, call, arg_type(call, 0), 1, error);
}

static void write_value(Call *call, const Type *type, Value value);

// A struct leaves out its null fields.
static void write_items(Call *call, const Type *type, Items items) {
  Buffer *out = call->text;
  bool started = false;
  buffer_char(out, type->id == TYPE_ARRAY ? '[' : '{');
  for (uint32_t i = 0; i < items.count; i++) {
    if (type->id == TYPE_STRUCT && items.items[i].null) continue;
    if (started) buffer_char(out, ',');
    started = true;
    if (type->id == TYPE_STRUCT) json_text_quote(out, str_of(type->fields[i].name));
    if (type->id == TYPE_MAP)
      json_text_quote(
          out, str_of(value_text(call->arena, type_item(type, 0), items.items[i++], TEXT_CAST)));
    if (type->id != TYPE_ARRAY) buffer_char(out, ':');
    write_value(call, type_item(type, i), items.items[i]);
  }
  buffer_char(out, type->id == TYPE_ARRAY ? ']' : '}');
}

static void write_value(Call *call, const Type *type, Value value) {
  Buffer *out = call->text;
  if (value.null) return buffer_text(out, "null");
  if (type_is_nested(type)) return write_items(call, type, value.items);
  if (type->id == TYPE_STRING) return json_text_quote(out, value.s);
  if (type->id == TYPE_DECIMAL)
    return decimal_print_scientific(out, (Decimal){value.decimal, type->scale});
  bool quoted = type_is_datetime(type) || (type_is_floating(type) && !isfinite(value.d));
  if (quoted) buffer_char(out, '"');
  if (type_is_datetime(type) && type->id != TYPE_DATE) {
    pattern_format(call->expr->detail, value.i, out);
  } else {
    value_print(out, type, value, TEXT_CAST);
  }
  if (quoted) buffer_text(out, type->id == TYPE_TIMESTAMP ? "Z\"" : "\"");
}

static bool to_json(Call *call, const Value *args, Value *out) {
  write_value(call, call_type(call, 0), args[0]);
  return call_take_text(call, out);
}

// The analyzer has read the schema, and passes a null of that type in its place.
static bool bind_from_json(const Context *context, Expr *call, Error *error) {
  if (arg_type(call, 1)->id == TYPE_STRING)
    return error_unsupported(error, "from_json with this schema");
  call->type = type_as_nullable(context->arena, arg_type(call, 1));
  call->nullable = true;

  return check_convertible(context, call, call->type, 2, error);
}

static void print_from_json(Buffer *out, const Expr *call, PrintStyle style) {
  bool map = call->type && call->type->id == TYPE_MAP;
  expr_print_template(out,
                      style == PRINT_PLAN ? "$0($1, Some(UTC))"
                      : map               ? "entries"
                                          : "$0($1)",
                      call, style);
}

static bool read_items(Call *call, const Type *type, const JsonNode *node, Value *out, bool *fits);

// A value of the wrong kind clears `fits` and is null.
static bool read_value(Call *call, const Type *type, const JsonNode *node, Value *out, bool *fits) {
  *out = VALUE_NULL;
  if (node->kind == JSON_NULL) return true;
  if (type->id == TYPE_STRING) return json_text_give(call, node, out);
  if (node->kind == (type->id == TYPE_ARRAY ? JSON_ARRAY : JSON_OBJECT) && type_is_nested(type)) {
    return read_items(call, type, node, out, fits);
  }
  bool named_number = node->kind == JSON_STRING && node->text.length > 2 &&
                      node->text.bytes[node->text.length - 1] > '9';
  bool suits =
      node->kind == JSON_INTEGER ? type_is_numeric(type) || type->id == TYPE_TIMESTAMP
      : node->kind == JSON_REAL  ? type_is_numeric(type) && !type_is_integral(type)
      : node->kind == JSON_BOOLEAN
          ? type->id == TYPE_BOOLEAN
          : node->kind == JSON_STRING && (type_is_datetime(type) || type->id == TYPE_DECIMAL ||
                                          (type_is_floating(type) && named_number));
  const Type *from = type_of(TYPE_STRING),
             *by_way_of = node->kind == JSON_INTEGER && type->id == TYPE_TIMESTAMP
                              ? type_of(TYPE_LONG)
                              : from;
  if (suits)
    TRY(cast_value(call, CAST_TRY, from, by_way_of, (Value){.s = node->text}, out) &&
        cast_value(call, CAST_TRY, by_way_of, type, *out, out));
  *fits &= !out->null;
  return true;
}

// A struct keeps the fields that suit it, while one bad item makes a whole array or map null.
static bool read_struct(Call *call, const Type *type, const JsonNode *members, Value *out) {
  Value *fields;
  bool ignored = true;
  out->null = false;
  TRY(call_new_items(call, (uint32_t)type->field_count, &fields, out));
  for (int i = 0; i < type->field_count; i++) {
    fields[i] = VALUE_NULL;
    for (const JsonNode *member = members; member; member = member->next) {
      if (str_equal(member->key, str_of(type->fields[i].name)))
        TRY(read_value(call, type->fields[i].type, member, &fields[i], &ignored));
    }
  }
  return true;
}

static bool read_items(Call *call, const Type *type, const JsonNode *node, Value *out, bool *fits) {
  if (type->id == TYPE_STRUCT) return read_struct(call, type, node->first, out);
  if (type->id == TYPE_MAP && type_item(type, 0)->id != TYPE_STRING)
    return error_unsupported(call->error, "from_json into a map whose keys are not strings");
  uint64_t count = 0;
  for (const JsonNode *child = node->first; child; child = child->next)
    count += (uint64_t)type->field_count;
  Value *at;
  bool all_fit = true;
  TRY(call_new_items(call, count, &at, out));
  for (const JsonNode *child = node->first; child; child = child->next) {
    if (type->id == TYPE_MAP) *at++ = (Value){.s = child->key};
    TRY(read_value(call, type->fields[type->field_count - 1].type, child, at++, &all_fit));
  }
  out->null = !all_fit;
  *fits &= all_fit;
  return true;
}

static bool from_json(Call *call, const Value *args, Value *out) {
  const Type *type = call->expr->type;
  if (args[0].null || text_trim(args[0].s).length == 0) return give_null(out);
  const JsonNode *root = json_text_read(call->arena, args[0].s);
  if (type->id == TYPE_STRUCT)
    return read_struct(call, type, root && root->kind == JSON_OBJECT ? root->first : NULL, out);
  if (!root) return give_null(out);
  JsonNode wrapped = {.kind = JSON_ARRAY, .first = root};
  bool lone = root->kind == JSON_OBJECT && type->id == TYPE_ARRAY &&
              element_of(type)->type->id == TYPE_STRUCT,
       fits = true;
  return read_value(call, type, lone ? &wrapped : root, out, &fits);
}

// clang-format off
FUNCTION_TABLE(json_convert_functions,
  STRICT("to_json", "any, map? -> string?", .refine = bind_to_json, .row = to_json,
         .plan = "$0($1, Some(UTC))"),
  LENIENT("from_json", "string^, any, map?", .refine = bind_from_json, .row = from_json,
          .print = print_from_json),
);
