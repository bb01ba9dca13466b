// Generators. Each evaluates to an array of structs: the rows that it makes from one row.
#include "functions/collection.h"
#include "functions/signature.h"

static void set_columns(const Context *context, Expr *call, const Field *columns, int count) {
  call->type = type_array(context->arena, type_struct(context->arena, columns, count), false);
}

static bool has_position(const Expr *call) { return call->function->name[0] == 'p'; }

static bool bind_explode(const Context *context, Expr *call, Error *) {
  const Type *type = arg_type(call, 0);
  Field columns[3] = {{"pos", type_of(TYPE_INT), false}};
  int count = has_position(call);
  for (int i = 0; i < type->field_count; i++) {
    columns[count] = type->fields[i];
    columns[count++].name = type->id == TYPE_ARRAY ? "col" : i ? "value" : "key";
  }
  set_columns(context, call, columns, count);
  return true;
}

static bool explode(Call *call, const Value *args, Value *out) {
  uint32_t width = (uint32_t)call_type(call, 0)->field_count, count = args[0].items.count / width;
  Value *rows;
  TRY(call_new_items(call, count, &rows, out));
  for (uint32_t i = 0; i < count; i++) {
    const Value *item = &args[0].items.items[i * width];
    rows[i] = (Value){.items = {item, width}};
    if (has_position(call->expr))
      TRY(call_copy_items(call, (Value[]){{.i = i}, item[0], item[width - 1]}, width + 1,
                          &rows[i]));
  }
  return true;
}

static bool bind_inline(const Context *context, Expr *call, Error *error) {
  const Field *element = arg_type(call, 0)->id == TYPE_ARRAY ? element_of(arg_type(call, 0)) : NULL;
  if (!element || element->type->id != TYPE_STRUCT)
    return fail_argument_type(context, call, 0, "\"ARRAY<STRUCT>\"", error);
  const Type *row =
      element->nullable ? type_as_nullable(context->arena, element->type) : element->type;
  set_columns(context, call, row->fields, row->field_count);
  return true;
}

static uint32_t column_count(const Call *call) {
  return (uint32_t)element_of(call->expr->type)->type->field_count;
}

// A row from the front of the values, filled up with nulls.
static bool make_row(Call *call, Items values, uint32_t start, Value *row) {
  Value *fields;
  row->null = false;
  TRY(call_new_items(call, column_count(call), &fields, row));
  for (uint32_t i = 0; i < column_count(call); i++) fields[i] = item_or_null(values, start + i);
  return true;
}

static bool inline_structs(Call *call, const Value *args, Value *out) {
  Value *rows;
  TRY(call_new_items(call, args[0].items.count, &rows, out));
  for (uint32_t i = 0; i < args[0].items.count; i++) {
    rows[i] = args[0].items.items[i];
    if (rows[i].null) TRY(make_row(call, (Items){0}, 0, &rows[i]));
  }
  return true;
}

static bool bind_stack(const Context *context, Expr *call, Error *error) {
  Arena *arena = context->arena;
  Value rows;
  TRY(call_constant(context, call, 0, &rows, error));
  if (rows.null || rows.i < 1) {
    return fail_mismatch(context, call, "DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", error,
                         "The `n` must be between (0, 2147483647] (current value = %d).",
                         (int)rows.i);
  }
  int width = (int)((call->args.count - 2) / rows.i) + 1;
  Field *columns = NEW_ARRAY(arena, Field, width);
  for (int i = 1; i < call->args.count; i++) {
    int at = (i - 1) % width;
    if (!columns[at].type || columns[at].type->id == TYPE_NULL)
      columns[at] = (Field){arena_printf(arena, "col%d", at), arg_type(call, i), true};
  }
  for (int i = 1; i < call->args.count; i++) {
    const Type *wanted = columns[(i - 1) % width].type;
    if (arg_type(call, i)->id == TYPE_NULL)
      call_set_arg(context, call, i, expr_null(arena, wanted));
    if (type_equal(arg_type(call, i), wanted)) continue;
    return fail_mismatch(
        context, call, "DATATYPE_MISMATCH.STACK_COLUMN_DIFF_TYPES", error,
        "The data type of the column (%d) do not have the same type: \"%s\" (%d) <> \"%s\" (%d).",
        (i - 1) % width, type_sql(arena, wanted), (i - 1) % width + 1,
        type_sql(arena, arg_type(call, i)), i);
  }
  set_columns(context, call, columns, width);
  return true;
}

static bool stack(Call *call, const Value *args, Value *out) {
  Value *rows;
  TRY(call_new_items(call, (uint64_t)args[0].i, &rows, out));
  for (uint32_t i = 0; i < args[0].i; i++)
    TRY(make_row(call, (Items){args, (uint32_t)call->count}, 1 + i * column_count(call), &rows[i]));
  return true;
}

static bool bind_replicate(const Context *context, Expr *call, Error *) {
  Field *columns = NEW_ARRAY(context->arena, Field, call->args.count);
  LIST_EACH(arg, call->args)
    columns[arg_index] =
        (Field){arena_printf(context->arena, "col%d", arg_index - 1), arg->type, true};
  set_columns(context, call, columns + 1, call->args.count - 1);
  return true;
}

static bool replicate_rows(Call *call, const Value *args, Value *out) {
  Value row, *rows;
  TRY(make_row(call, (Items){args, (uint32_t)call->count}, 1, &row));
  TRY(call_new_items(call, args[0].null ? 0 : (uint64_t)MAX(args[0].i, 0), &rows, out));
  for (uint32_t i = 0; i < out->items.count; i++) rows[i] = row;
  return true;
}

// clang-format off
FUNCTION_TABLE(generator_functions,
  GENERATOR("explode", "array|map^", .refine = bind_explode, .row = explode, .skips_nulls = true),
  GENERATOR("posexplode", "array|map^", .refine = bind_explode, .row = explode,
            .skips_nulls = true),
  GENERATOR("inline", "any", .refine = bind_inline, .row = inline_structs, .skips_nulls = true),
  GENERATOR("stack", "int^!, any, any...", .refine = bind_stack, .row = stack),
  GENERATOR("replicaterows", "bigint, any...", .refine = bind_replicate, .row = replicate_rows),
);
