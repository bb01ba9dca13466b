// Seeded random expressions give the same values and failures over a batch, through a dictionary
// and as a filter, as when a plain interpreter works them out one row at a time.
#include "eval/eval.h"

#include <math.h>

#include "functions/cast.h"
#include "functions/functions.h"
#include "plan/expr_print.h"
#include "support/client.h"

enum { ROUNDS = 6000, ROWS = 67, ENTRIES = 6, WIDTH = 8 };

typedef struct {
  Context context;
  uint64_t seed;
  ExprList input;
  Batch batch;
} Trial;

static const Type *random_type(Trial *trial) {
  static const TypeId IDS[] = {TYPE_BOOLEAN, TYPE_BYTE,   TYPE_INT,    TYPE_INT,    TYPE_LONG,
                               TYPE_FLOAT,   TYPE_DOUBLE, TYPE_DOUBLE, TYPE_STRING, TYPE_STRING};
  uint32_t choice = draw(&trial->seed, COUNT_OF(IDS) + 2);
  if (choice < COUNT_OF(IDS)) return type_of(IDS[choice]);
  return type_decimal(trial->context.arena, 6 + (int)draw(&trial->seed, 20),
                      (int)draw(&trial->seed, 5));
}

static Value random_value(Trial *trial, const Type *type) {
  static const char *const TEXTS[] = {
      "", "0", "12", " -7 ", "2.675", "true", "año", "a longer text", "a longer test"};
  static const double REALS[] = {0, -0.0, 0.5, 2.675, -1.005, 3e9, 1e19, NAN, INFINITY};
  uint64_t *seed = &trial->seed;
  int64_t small = (int64_t)draw(seed, 41) - 20;
  bool odd = draw(seed, 12) == 0;
  switch (type->id) {
    case TYPE_BOOLEAN: return (Value){.i = small & 1};
    case TYPE_DECIMAL:
      return (Value){.decimal = odd ? decimal_power(type->precision) - 1 : small * 25};
    case TYPE_FLOAT:
      return (Value){.d = (float)(odd ? REALS[draw(seed, COUNT_OF(REALS))] : (double)small / 10)};
    case TYPE_DOUBLE:
      return (Value){.d = odd ? REALS[draw(seed, COUNT_OF(REALS))] : (double)small / 200};
    case TYPE_STRING:
      return (Value){
          .s = str_of(arena_string(trial->context.arena, TEXTS[draw(seed, COUNT_OF(TEXTS))]))};
    default:
      return (Value){.i = odd ? (INT64_MAX >> (64 - 8 * layout_width(type->layout))) ^ -(small & 1)
                              : small};
  }
}

// Null rows keep a stray number in their slot, as they may anywhere.
static Vector random_column(Trial *trial, const Type *type, uint64_t identity) {
  Arena *arena = trial->context.arena;
  Vector entries = vector_new(arena, type, ENTRIES),
         column = vector_new_nullable(arena, type, ROWS);
  for (int i = 0; i < ENTRIES; i++) vector_set(&entries, i, random_value(trial, type));
  uint16_t *codes = NEW_ARRAY(arena, uint16_t, ROWS);
  uint32_t used = 1 + draw(&trial->seed, ENTRIES), has_nulls = draw(&trial->seed, 2);
  for (int row = 0; row < ROWS; row++) {
    uint32_t code = draw(&trial->seed, used + has_nulls);
    codes[row] = (uint16_t)(code == used ? ENTRIES : code);
    Value stray = type->layout == LAYOUT_STR ? VALUE_NULL : random_value(trial, type);
    if (type->id == TYPE_BOOLEAN) stray.i = 77;
    vector_set(&column, row, code == used ? stray : vector_get(&entries, (int)code));
    column.nulls[row] = code == used;
  }
  if (!has_nulls) column.nulls = NULL;
  if (draw(&trial->seed, 2)) {
    column.codes = codes;
    column.dictionary =
        arena_copy(arena, &(Dictionary){entries.data, ENTRIES, identity}, sizeof(Dictionary));
  }
  return column;
}

static const Expr *random_expr(Trial *trial, int depth) {
  static const struct {
    const char *name;
    int count;
  } CALLS[] = {{"+", 2},        {"-", 2},      {"*", 2},      {"/", 2},     {"%", 2},
               {"div", 2},      {"pmod", 2},   {"=", 2},      {"<", 2},     {">=", 2},
               {"<=>", 2},      {"and", 2},    {"or", 2},     {"and", 2},   {"or", 2},
               {"not", 1},      {"isnull", 1}, {"if", 3},     {"if", 3},    {"case", 4},
               {"coalesce", 3}, {"in", 3},     {"round", 1},  {"upper", 1}, {"contains", 2},
               {"length", 1},   {"abs", 1},    {"concat", 3}, {"lower", 1}};
  Arena *arena = trial->context.arena;
  if (depth == 0) {
    if (draw(&trial->seed, 4)) return trial->input.items[draw(&trial->seed, WIDTH)];
    const Type *type = random_type(trial);
    return expr_literal(arena, type, random_value(trial, type));
  }
  const Expr *out;
  Error error;
  if (draw(&trial->seed, 4) == 0) {
    Expr cast = {.kind = EXPR_CAST, .type = random_type(trial), .cast.mode = draw(&trial->seed, 3)};
    cast.args = EXPRS(arena, random_expr(trial, depth - 1));
    return cast_bind(&trial->context, &cast, &out, &error) ? out : cast.args.items[0];
  }
  uint32_t choice = draw(&trial->seed, COUNT_OF(CALLS));
  for (int attempt = 0; attempt < 12; attempt++) {
    ExprList args = {0};
    while (args.count < CALLS[choice].count)
      LIST_PUSH(arena, args, random_expr(trial, (int)draw(&trial->seed, (uint32_t)depth)));
    if (function_call(&trial->context, CALLS[choice].name, args, &out, &error)) return out;
  }
  return random_expr(trial, 0);
}

static bool interpret(Trial *trial, const Expr *expr, int row, Value *out);

static bool interpret_form(Trial *trial, const Expr *expr, Form form, int row, Value *out) {
  bool saw_null = false;
  for (int i = 0; i < expr->args.count; i++) {
    TRY(interpret(trial, expr->args.items[i], row, out));
    saw_null |= out->null;
    if (form == FORM_CASE) {
      if (i + 1 == expr->args.count) return true;
      if (!out->null && out->i) return interpret(trial, expr->args.items[i + 1], row, out);
      i++;
    } else if (!out->null && (form == FORM_COALESCE || out->i == (form == FORM_OR))) {
      return true;
    }
  }
  out->null = saw_null || form == FORM_CASE;
  return true;
}

// Casts go through cast_value, and so check the loops that convert whole batches.
static bool interpret(Trial *trial, const Expr *expr, int row, Value *out) {
  Arena *arena = trial->context.arena;
  *out = expr->value;
  if (expr->kind == EXPR_COLUMN)
    *out = vector_get(&trial->batch.columns[exprs_find_id(trial->input, expr->id)], row);
  if (expr->args.count == 0) return true;
  Form form = expr->kind == EXPR_CALL ? scalar_of(expr->function)->form : FORM_PLAIN;
  if (form != FORM_PLAIN) return interpret_form(trial, expr, form, row, out);
  Vector args[4], result;
  Error error;
  Call call = call_new(expr, arena, arena, buffer_new(arena));
  call.error = &error;
  for (int step = 0; step < expr->args.count; step++) {
    int i = step ^ (expr->function && scalar_of(expr->function)->right_first);
    TRY(interpret(trial, expr->args.items[i], row, out));
    if (out->null && call_is_strict(&call)) return true;
    args[i] = vector_constant(arena, arg_type(expr, i), *out, 1);
  }
  if (expr->kind == EXPR_CAST)
    return cast_value(&call, expr->cast.mode, args[0].type, expr->type, *out, out);
  TRY(call_run(&call, args, 1, &result));
  *out = vector_get(&result, 0);
  return true;
}

// Returns whether every row had a value.
static bool check(Trial *trial, const Expr *expr) {
  Arena *arena = trial->context.arena;
  const char *text = expr_text(arena, expr, PRINT_PLAN);
  Value expected[ROWS];
  bool succeeds = true;
  for (int row = 0; row < ROWS; row++) succeeds &= interpret(trial, expr, row, &expected[row]);
  Program *program = program_new(arena, EXPRS(arena, expr), trial->input, 0);
  Batch out;
  Error error;
  REQUIRE(program_run(program, &trial->batch, &out, &error) == succeeds, "%s", text);
  if (!succeeds) return false;
  for (int row = 0; row < ROWS; row++) {
    REQUIRE(value_compare(expr->type, vector_get(out.columns, row), expected[row]) == 0,
            "row %d of %s", row, text);
    REQUIRE(expr->nullable || !expected[row].null, "%s", text);
  }
  if (expr->type->id != TYPE_BOOLEAN) return true;
  const int32_t *kept;
  int count, next = 0;
  REQUIRE(program_select(program, &trial->batch, &kept, &count, &error), "%s", text);
  for (int row = 0; row < ROWS; row++) {
    if (!expected[row].null && expected[row].i)
      REQUIRE(next < count && kept[next++] == row, "%s", text);
  }
  REQUIRE(next == count, "%s", text);
  return true;
}

int main(void) {
  int next_id = 1, succeeded = 0;
  for (int round = 0; round < ROUNDS; round++) {
    Settings settings = settings_default();
    settings.ansi = round % 3;
    Arena *arena = arena_new();
    Trial trial = {
        {arena, &settings, &next_id, 0}, (uint64_t)round + 1, {0}, batch_new(arena, WIDTH, ROWS)};
    for (int i = 0; i < WIDTH; i++) {
      Vector column = trial.batch.columns[i] =
          random_column(&trial, random_type(&trial), (uint64_t)i + 1);
      LIST_PUSH(
          arena, trial.input,
          expr_column(&trial.context, type_name(arena, column.type), column.type, column.nulls));
    }
    succeeded += check(&trial, random_expr(&trial, 1 + round % 4));
    arena_release(arena);
  }
  REQUIRE(succeeded > ROUNDS / 2 && succeeded < ROUNDS, "%d succeeded", succeeded);
  return 0;
}
