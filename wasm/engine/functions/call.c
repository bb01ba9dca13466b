// The loops that run every function over a batch, and the making of results.
#include "base/memory.h"
#include "functions/scalar.h"

// No one string or collection may be larger. Spark's own limit is 2 GiB.
enum { MAX_VALUE_BYTES = 256 << 20 };

bool call_is_strict(const Call *call) {
  const Function *function = call->expr->function;
  return !function || function->traits & TRAIT_NULL_INTOLERANT || scalar_of(function)->skips_nulls;
}

// Borrows an operand's nulls when no other has any.
static uint8_t *merge_nulls(Call *call, const Vector *args, int rows) {
  uint8_t *merged = NULL;
  for (int i = 0; i < call->count; i++) {
    const uint8_t *before = merged, *nulls = args[i].nulls;
    if (!nulls) continue;
    merged = before ? RAW_ARRAY(call->arena, uint8_t, rows) : args[i].nulls;
    for (int row = 0; before && row < rows; row++) merged[row] = before[row] | nulls[row];
  }
  return merged;
}

uint8_t *call_writable_nulls(Call *call, Vector *out, int rows) {
  out->nulls = out->nulls ? arena_copy(call->arena, out->nulls, (size_t)rows)
                          : NEW_ARRAY(call->arena, uint8_t, rows);
  return out->nulls;
}

// Spreads some rows of an operand over every `stride`th value.
static void load(const Vector *vector, int first, int count, Value *out, int stride) {
  switch (vector->type->layout) {
#define X(layout, ctype, member)                                         \
  case LAYOUT_##layout:                                                  \
    for (int i = 0; i < count; i++)                                      \
      out[i * stride].member = ((const ctype *)vector->data)[first + i]; \
    break;
    ALL_LAYOUTS(X)
#undef X
  }
  for (int i = 0; vector->nulls && i < count; i++) out[i * stride].null = vector->nulls[first + i];
}

// Returns whether any is null.
static bool store(const Value *results, int first, int count, Vector *out) {
  bool any_null = false;
  for (int i = 0; i < count; i++) any_null |= out->nulls[first + i] = results[i].null;
  switch (out->type->layout) {
#define X(layout, ctype, member)                                                                \
  case LAYOUT_##layout:                                                                         \
    for (int i = 0; i < count; i++)                                                             \
      ((ctype *)out->data)[first + i] = results[i].null ? (ctype){} : (ctype)results[i].member; \
    break;
    ALL_LAYOUTS(X)
#undef X
  }
  return any_null;
}

// Operands and results are moved a few rows at a time, so the loop over rows knows no types.
bool call_each_row(Call *call, RowBody *body, const Vector *args, int rows, Vector *out) {
  enum { ROWS_AT_A_TIME = 64 };
  int width = call->count + call->captured, step = MIN(rows, ROWS_AT_A_TIME);
  Value *values = NEW_ARRAY(call->arena, Value, width * step),
        *results = RAW_ARRAY(call->arena, Value, step);
  out->nulls = call_is_strict(call) ? merge_nulls(call, args, rows) : NULL;
  const uint8_t *skipped = call_writable_nulls(call, out, rows);
  bool any_null = false;
  for (int first = 0; first < rows; first += step) {
    int count = MIN(step, rows - first);
    for (int a = 0; a < width; a++) {
      if (first == 0 || !args[a].constant) load(&args[a], first, count, values + a, width);
    }
    for (int i = 0; i < count; i++) {
      results[i].decimal = 0;
      if ((results[i].null = skipped[first + i])) continue;
      call->text->length = 0;
      TRY(body(call, values + i * width, &results[i]));
    }
    any_null |= store(results, first, count, out);
  }
  if (!any_null) out->nulls = NULL;
  return true;
}

bool call_run(Call *call, const Vector *args, int rows, Vector *out) {
  const Scalar *scalar = scalar_of(call->expr->function);
  *out = vector_new(call->arena, call->expr->type, rows);
  if (!scalar->batch) return call_each_row(call, scalar->row, args, rows, out);
  if (call_is_strict(call)) out->nulls = merge_nulls(call, args, rows);
  return scalar->batch(call, args, rows, out);
}

static bool allocate(Call *call, uint64_t bytes, void **out) {
  if (bytes > MAX_VALUE_BYTES) {
    return error_raise(call->error, ERR_LIMIT,
                       "One value would take more than %d MiB, which is Larder's limit.",
                       MAX_VALUE_BYTES >> 20);
  }
  *out = arena_try_raw(call->arena, (size_t)bytes);
  return *out || memory_fail(call->error);
}

bool call_new_text(Call *call, uint64_t length, char **bytes, Value *out) {
  TRY(allocate(call, length, (void **)bytes));
  out->s = (Str){*bytes, (uint32_t)length};
  return true;
}

bool call_copy_text(Call *call, Str text, Value *out) {
  char *bytes;
  TRY(call_new_text(call, text.length, &bytes, out));
  bytes_copy(bytes, text.bytes, text.length);
  return true;
}

bool call_take_text(Call *call, Value *out) {
  if (call->text->failed) return memory_fail(call->error);
  Str text = {call->text->data, (uint32_t)call->text->length};
  call->text->length = 0;
  return call_copy_text(call, text, out);
}

bool call_new_items(Call *call, uint64_t count, Value **items, Value *out) {
  TRY(allocate(call, MIN(count, (uint64_t)UINT32_MAX) * sizeof(Value), (void **)items));
  out->items = (Items){*items, (uint32_t)count};
  return true;
}

Call call_new(const Expr *expr, Arena *arena, Arena *lasting, Buffer *text) {
  return (Call){
      .expr = expr,
      .count = expr->args.count,
      .ansi = expr->kind == EXPR_CAST ? expr->cast.mode == CAST_ANSI : expr->flags & CALL_ANSI,
      .arena = arena,
      .lasting = lasting,
      .text = text,
  };
}
