// Making structs, and changing their fields.
#include "functions/collection.h"
#include "functions/conditions.h"
#include "functions/functions.h"
#include "functions/signature.h"
#include "plan/expr_print.h"

static bool constant_name(const Context *context, const Expr *call, int index, const char **name,
                          Error *error) {
  const Expr *arg = call->args.items[index];
  Value text = VALUE_NULL;
  if (arg->type->id == TYPE_STRING && expr_is_foldable(arg))
    TRY(call_constant(context, call, index, &text, error));
  *name =
      arena_substring(context->arena, text.null ? "" : text.s.bytes, text.null ? 0 : text.s.length);
  return !text.null ||
         fail_mismatch(context, call,
                       "DATATYPE_MISMATCH.CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING", error,
                       "Only foldable `STRING` expressions are allowed to appear at odd position, "
                       "but they are [\"%s\"].",
                       expr_text(context->arena, arg, PRINT_NAME));
}

static bool bind_named_struct(const Context *context, Expr *call, Error *error) {
  int count = call->args.count / 2;
  if (call->args.count % 2) return fail_argument_count(call, "2n (n > 0)", error);
  Field *fields = NEW_ARRAY(context->arena, Field, count);
  for (int i = 0; i < count; i++) {
    const Expr *value = call->args.items[2 * i + 1];
    fields[i] = (Field){.type = value->type, .nullable = value->nullable};
    TRY(constant_name(context, call, 2 * i, &fields[i].name, error));
  }
  call->type = type_struct(context->arena, fields, count);
  call->nullable = false;
  return true;
}

// struct(a, b) is named_struct('a', a, 'b', b) under another name. `detail` keeps the operands as
// they were written, since column names show their aliases.
static bool bind_struct(const Context *context, Expr *call, Error *error) {
  Arena *arena = context->arena;
  ExprList written = {0}, pairs = {0};

  LIST_EACH(value, call->args) {
    bool bare_field = value->kind == EXPR_ALIAS && expr_is_call(value->args.items[0], "getfield") &&
                      strcmp(value->name, name_for_field(arena, value->args.items[0])) == 0;
    LIST_PUSH(arena, written, bare_field ? value->args.items[0] : value);
    const char *name = name_for_field(arena, value);
    LIST_PUSH(arena, pairs,
              expr_string(arena, name ? name : arena_printf(arena, "col%d", value_index + 1)));
    LIST_PUSH(arena, pairs, expr_unalias(value));
  }
  TRY(call_become(context, call, "named_struct", pairs, error));

  call->name = "struct";
  call->detail = arena_copy(arena, &written, sizeof written);
  return true;
}

static void print_struct(Buffer *out, const Expr *call, PrintStyle style) {
  Expr shown = *call;
  if (call->detail && style != PRINT_PLAN) shown.args = *(const ExprList *)call->detail;
  expr_print_call(out, call->name, &shown, style);
}

static bool named_struct(Call *call, const Value *args, Value *out) {
  Value *fields;
  TRY(call_new_items(call, (uint32_t)call->count / 2, &fields, out));
  for (int i = 1; i < call->count; i += 2) fields[i / 2] = args[i];
  return true;
}

// The struct with the field at a dotted path set to `value`, or dropped if that is NULL.
static const Expr *update_field(const Context *context, const Expr *call, const Expr *record,
                                const char *path, const Expr *value, Error *error) {
  Arena *arena = context->arena;
  if (!record) return NULL;
  if (record->type->id != TYPE_STRUCT) {
    fail_argument_type(context, call, 0, "\"STRUCT\"", error);
    return NULL;
  }
  const char *dot = strchr(path, '.'),
             *name = dot ? arena_substring(arena, path, (size_t)(dot - path)) : path;
  if (dot) {
    value = update_field(context, call, BUILD("getfield", record, expr_string(arena, name)),
                         dot + 1, value, error);
    if (!value) return NULL;
  }
  ExprList pairs = {0};
  bool found = false;
  for (int i = 0; i < record->type->field_count; i++) {
    const char *own = record->type->fields[i].name;
    bool matches = name_equal(own, name);
    found |= matches;
    if (matches && !value) continue;
    LIST_PUSH(arena, pairs, expr_string(arena, matches ? name : own));
    LIST_PUSH(arena, pairs, matches ? value : BUILD("getfield", record, expr_string(arena, own)));
  }
  if (!found && value)
    pairs = exprs_concat(arena, pairs, EXPRS(arena, expr_string(arena, name), value));
  if (pairs.count == 0) {
    fail_mismatch(context, call, "DATATYPE_MISMATCH.CANNOT_DROP_ALL_FIELDS", error,
                  "Cannot drop all fields in struct.");
    return NULL;
  }
  const Expr *updated = call_build(context, "named_struct", 0, pairs, error);
  if (!updated || !record->nullable) return updated;
  return BUILD("if", BUILD("isnull", record), expr_null(arena, updated->type), updated);
}

static bool replace_update(const Context *context, const Expr *call, const Expr **out,
                           Error *error) {
  const char *path;
  TRY(constant_name(context, call, 1, &path, error));
  if (strchr(path, '`'))
    return error_unsupported(error, "backticks in the name of a field to add or drop");
  const Expr *value = call->args.count > 2 ? call->args.items[2] : NULL;
  return (*out = update_field(context, call, call->args.items[0], path, value, error));
}

// clang-format off
FUNCTION_TABLE(struct_functions,
  LENIENT("named_struct", "any...", .refine = bind_named_struct, .row = named_struct,
          .print = print_struct),
  LENIENT("struct", "any...", .refine = bind_struct),
  LENIENT("with_field", "any, string, any", .replace = replace_update,
          .sql = "update_fields($1, WithField($3))"),
  LENIENT("drop_field", "any, string", .replace = replace_update,
          .sql = "update_fields($1, dropfield())"),
);
