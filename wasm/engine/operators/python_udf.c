// Spark's BatchEvalPython: adds a column for each UDF, which Python computes a batch at a time.
#include "base/host.h"
#include "base/json.h"
#include "column/type_json.h"
#include "column/wire.h"
#include "eval/eval.h"
#include "operators/cursor.h"

// Python keeps the real exception, and raises it in place of this one.
#define ERR_UDF_FAILED CONDITION("PythonException", NULL, NULL)

typedef struct Udf {
  const Expr *expr;
  struct Udf *inner;   // the UDF that is its only operand, in a chain such as f(g(x))
  Program *arguments;  // otherwise
} Udf;

typedef struct {
  Cursor base;
  Cursor *input;
  Arena *scratch;
  LIST(Udf *) udfs;
  bool started;
  Buffer *payload, *reply_json, *reply_payload;
  const char *request;
} PythonCursor;

static Udf *udf_new(Opening opening, const Expr *expr, ExprList input) {
  Udf *udf = NEW(opening.arena, Udf);
  udf->expr = expr;
  if (expr->args.count == 1 && expr->args.items[0]->kind == EXPR_UDF) {
    udf->inner = udf_new(opening, expr->args.items[0], input);
  } else {
    udf->arguments = program_new(opening.arena, expr->args, input, opening.partition);
  }
  return udf;
}

static const char *request_text(PythonCursor *cursor, const Expr *udf) {
  cJSON *request = cJSON_CreateObject(), *types = cJSON_AddArrayToObject(request, "types");
  LIST_EACH(arg, udf->args) cJSON_AddItemToArray(types, type_to_json(arg->type));
  json_set_number(request, "udf", udf->udf.handle);
  json_set_number(request, "partition", cursor->base.task->partition);
  json_set_bool(request, "first", !cursor->started);
  return json_finish(cursor->scratch, request);
}

static void call_host(void *argument) {
  PythonCursor *cursor = argument;
  host_udf(cursor->request, cursor->payload->data, cursor->payload->length, cursor->reply_json,
           cursor->reply_payload);
}

static bool udf_run(PythonCursor *cursor, const Udf *udf, const Batch *input, Vector *out,
                    Error *error) {
  Batch arguments = batch_new(cursor->scratch, 1, input->rows);
  TRY(udf->inner ? udf_run(cursor, udf->inner, input, arguments.columns, error)
                 : program_run(udf->arguments, input, &arguments, error));
  cursor->payload->length = cursor->reply_json->length = cursor->reply_payload->length = 0;
  TRY(wire_write_batch(cursor->payload, &arguments, error));
  cursor->request = request_text(cursor, udf->expr);
  task_on_driver(cursor->base.task, call_host, cursor);

  const cJSON *reply;
  TRY(task_check(cursor->base.task, error));
  TRY(json_parse(cursor->scratch, cursor->reply_json->data, cursor->reply_json->length, &reply,
                 error));
  if (json_bool(reply, "failed", false))
    return error_raise(error, ERR_UDF_FAILED, "The UDF %s failed.", udf->expr->name);
  Str results = {cursor->reply_payload->data, (uint32_t)cursor->reply_payload->length};
  return wire_read_vector(cursor->scratch, udf->expr->type, input->rows, results, out, error);
}

static bool python_next(Cursor *self, int want, Batch *out, Error *error) {
  PythonCursor *cursor = (PythonCursor *)self;
  Batch input;
  arena_reset(cursor->scratch);
  TRY(cursor_next(cursor->input, want, &input, error));
  *out = input;
  if (input.rows == 0) return true;
  *out = batch_new(cursor->scratch, input.width + cursor->udfs.count, input.rows);
  for (int c = 0; c < input.width; c++) out->columns[c] = input.columns[c];
  LIST_EACH(udf, cursor->udfs) {
    TRY(udf_run(cursor, udf, &input, &out->columns[input.width + udf_index], error));
  }
  cursor->started = true;
  return true;
}

bool python_udf_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  Arena *arena = opening.arena;
  const Physical *child = node->children.items[0];
  PythonCursor *cursor = NEW(arena, PythonCursor);
  *cursor = (PythonCursor){
      .base = {.next = python_next, .task = opening.task},
      .scratch = arena_child(arena),
      .payload = buffer_new(arena),
      .reply_json = buffer_new(arena),
      .reply_payload = buffer_new(arena),
  };
  LIST_EACH(expr, node->exprs)
    LIST_PUSH(arena, cursor->udfs, udf_new(opening, expr, child->output));
  *out = &cursor->base;
  return cursor_open(opening, child, &cursor->input, error);
}
