// Runs nodes over rows, and programs over batches.
#include "base/memory.h"
#include "eval/node.h"
#include "functions/cast.h"
#include "plan/expr_print.h"

// A literal's vector is filled once, for as many rows as have been asked for.
static Vector literal_vector(Node *node, int rows) {
  const Expr *expr = node->call.expr;
  if (rows > node->literal_rows) {
    node->literal_rows = node->literal_rows ? BATCH_ROWS : rows;
    Value value = expr->kind == EXPR_LITERAL ? expr->value : VALUE_NULL;
    node->literal = vector_constant(node->call.lasting, expr->type, value, node->literal_rows);
  }
  return node->literal;
}

// Runs a node on rows that may not need it, unless that has failed before.
static bool run_hopefully(Node *node, Rows rows, Vector *out, Error *error) {
  node->has_failed = node->has_failed || !node_run(node, rows, out, error);
  return !node->has_failed;
}

// Once one operand of a strict function is null, Spark skips the rest for that row. That shows only
// in an operand that fails or is random, so others run on every row.
static bool run_operands(Node *node, Rows rows, Vector *args, Error *error) {
  const Call *call = &node->call;
  bool strict = call_is_strict(call), any_null = false;
  for (int step = 0; step < call->count + call->captured; step++) {
    int i = step ^ node->right_first;
    Node *operand = node->args[i];
    if (!strict || !any_null) {
      TRY(node_run(operand, rows, &args[i], error));
    } else if (!operand->deterministic || !run_hopefully(operand, rows, &args[i], error)) {
      uint8_t *needed = memset(arena_raw(call->arena, (size_t)rows.count), 1, (size_t)rows.count);
      for (int earlier = 0; earlier < step; earlier++) {
        for (int row = 0; row < rows.count; row++)
          needed[row] &= !vector_is_null(&args[earlier ^ node->right_first], row);
      }
      TRY(node_run_where(operand, rows, needed, &args[i], error));
    }
    any_null |= args[i].nulls != NULL;
  }
  return true;
}

static bool run_call(Node *node, Rows rows, Vector *out, Error *error) {
  if (node->form != FORM_PLAIN) return node_run_form(node, rows, out, error);
  Call *call = &node->call;
  int width = call->count + call->captured;
  Vector *args = RAW_ARRAY(call->arena, Vector, width);
  bool constant = node->deterministic && rows.count > 1;
  TRY(run_operands(node, rows, args, error));
  for (int i = 0; i < width; i++) constant &= args[i].constant;
  call->error = error;
  TRY((node->kind == NODE_CAST ? cast_run : call_run)(call, args, constant ? 1 : rows.count, out));
  if (constant) *out = vector_constant(call->arena, out->type, vector_get(out, 0), rows.count);
  return true;
}

// Runs the node on each entry and on null. An entry may belong to no row that reaches the node, so
// a failure here only means that the rows must be run one by one.
static void fill_memo(Node *node, const Vector *column, Error *error) {
  Arena *scratch = node->call.arena;
  DictionaryMemo *memo = node->memo;
  int count = column->dictionary->count;
  size_t width = layout_width(column->type->layout);
  Vector *columns = NEW_ARRAY(scratch, Vector, node->input + 1), results;
  Vector *entries = &columns[node->input];
  *entries = vector_new_nullable(scratch, column->type, count + 1);
  if (count > 0) memcpy(entries->data, column->dictionary->entries, width * (size_t)count);
  vector_set(entries, count, VALUE_NULL);
  if (!memo->arena) memo->arena = arena_child(node->call.lasting);
  arena_reset(memo->arena);
  memo->filled = true;
  memo->identity = column->dictionary->identity;
  memo->failed = !run_call(node, (Rows){columns, NULL, count + 1}, &results, error) ||
                 !vector_copy(memo->arena, &results, count + 1, &memo->results);
}

#define LOOK_UP(Item, from, to)              \
  for (int row = 0; row < rows.count; row++) \
  ((Item *)(to))[row] = ((const Item *)(from))[codes[row]]

static Vector look_up(Arena *arena, const Vector *results, const Vector *column, Rows rows) {
  const uint16_t *codes = column->codes;
  if (rows.index) {
    uint16_t *picked = RAW_ARRAY(arena, uint16_t, rows.count);
    for (int row = 0; row < rows.count; row++) picked[row] = codes[rows.index[row]];
    codes = picked;
  }
  Vector out = vector_new(arena, results->type, rows.count);
  switch (out.type->layout) {
#define X(layout, ctype, member) \
  case LAYOUT_##layout: LOOK_UP(ctype, results->data, out.data); break;
    ALL_LAYOUTS(X)
#undef X
  }
  size_t reachable = (size_t)column->dictionary->count + (column->nulls != NULL);
  if (results->nulls && memchr(results->nulls, 1, reachable)) {
    out.nulls = RAW_ARRAY(arena, uint8_t, rows.count);
    LOOK_UP(uint8_t, results->nulls, out.nulls);
  }
  return out;
}

static bool run_through_dictionary(Node *node, Rows rows, Vector *out, Error *error) {
  const Vector *column = &rows.columns[node->input];
  DictionaryMemo *memo = node->memo;
  if (!column->codes) return false;
  if (!memo->filled || memo->identity != column->dictionary->identity) {
    if (column->dictionary->count >= rows.count) return false;
    fill_memo(node, column, error);
  }
  if (!memo->failed) *out = look_up(node->call.arena, &memo->results, column, rows);
  return !memo->failed;
}

bool node_run(Node *node, Rows rows, Vector *out, Error *error) {
  Arena *arena = node->call.arena;
  switch (node->kind) {
    case NODE_INPUT:
      *out = rows.columns[node->input];
      if (rows.index && !out->constant) *out = vector_gather(arena, out, rows.index, rows.count);
      return true;
    case NODE_LITERAL:
    case NODE_LAMBDA: *out = literal_vector(node, rows.count); return true;
    case NODE_UNRUNNABLE:
      return error_unsupported(error, "evaluating %s here",
                               expr_text(arena, node->call.expr, PRINT_NAME));
    default:
      return (node->memo && run_through_dictionary(node, rows, out, error)) ||
             run_call(node, rows, out, error);
  }
}

bool node_try(Node *node, Rows rows, Vector *out, Error *error) {
  return node->cheap && run_hopefully(node, rows, out, error);
}

static Vector vector_of_values(Arena *arena, const Type *type, const Value *values, int count) {
  Vector vector = vector_new_nullable(arena, type, count);
  for (int row = 0; row < count; row++) vector_set(&vector, row, values[row]);
  return vector;
}

bool node_apply_lambda(Call *call, int index, const Value *args, const Value *const *parameters,
                       uint32_t count, Value *results) {
  Node *node = (Node *)call;
  ExprList declared = call->expr->args.items[index]->args;
  int arity = declared.count - 1;
  Vector *columns = RAW_ARRAY(call->arena, Vector, arity + call->captured), result;
  for (uint32_t start = 0; start < count; start += BATCH_ROWS) {
    int rows = (int)MIN(count - start, (uint32_t)BATCH_ROWS);
    for (int p = 0; p < arity; p++) {
      columns[p] =
          vector_of_values(call->arena, declared.items[p + 1]->type, parameters[p] + start, rows);
    }
    for (int c = 0; c < call->captured; c++) {
      const Type *type = node->args[call->count + c]->call.expr->type;
      columns[arity + c] = vector_constant(call->arena, type, args[call->count + c], rows);
    }
    TRY(node_run(node->args[index]->args[0], (Rows){columns, NULL, rows}, &result, call->error));
    for (int row = 0; row < rows; row++) results[start + (uint32_t)row] = vector_get(&result, row);
    TRY(memory_check(call->error));
  }
  return true;
}

bool program_run(Program *program, const Batch *input, Batch *out, Error *error) {
  arena_reset(program->scratch);
  Rows rows = {input->columns, NULL, input->rows};
  *out = batch_new(program->scratch, program->root_count, rows.count);
  for (int i = 0; i < program->root_count; i++) {
    Node *root = program->roots[i];
    if (rows.count == 0) out->columns[i] = vector_new(program->scratch, root->call.expr->type, 0);
    if (rows.count > 0) TRY(node_run(root, rows, &out->columns[i], error));
  }
  return true;
}

bool eval_constant(Arena *arena, const Expr *expr, Value *out, Error *error) {
  *out = expr->value;
  if (expr->kind == EXPR_LITERAL) return true;
  Arena *temporary = arena_new();
  Program *program = program_new(temporary, EXPRS(temporary, expr), (ExprList){0}, 0);
  Batch result;
  bool done = program_run(program, &(Batch){.rows = 1}, &result, error);
  if (done) *out = value_copy(arena, expr->type, vector_get(&result.columns[0], 0));
  arena_release(temporary);
  return done;
}
