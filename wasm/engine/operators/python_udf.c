// Spark's BatchEvalPython: adds a column for each UDF, which Python computes a batch at a time.
#include "operators/python_udf.h"

#include "base/host.h"
#include "base/json.h"
#include "column/row_store.h"
#include "column/type_json.h"
#include "column/wire.h"
#include "eval/eval.h"

// Python keeps the real exception, and raises it in place of this one.
#define ERR_UDF_FAILED CONDITION("PythonException", NULL, NULL)

// One task's exchanges with Python, which an empty batch ends. A task that stops early, as under a
// limit, sends none, and so loses its additions to accumulators as it does in Spark.
typedef struct {
  Task *task;
  Arena *scratch;  // for one batch
  bool started;
  const char *request;
  Buffer *payload, *reply_json, *reply_payload;
} Line;

static Line line_new(Arena *arena, Task *task) {
  return (Line){task, arena_child(arena), .payload = buffer_new(arena),
                .reply_json = buffer_new(arena), .reply_payload = buffer_new(arena)};
}

static const char *request_text(Line *line, int handle, const Batch *batch) {
  cJSON *request = cJSON_CreateObject(), *types = cJSON_AddArrayToObject(request, "types");
  for (int c = 0; batch->rows && c < batch->width; c++)
    cJSON_AddItemToArray(types, type_to_json(batch->columns[c].type));
  json_set_number(request, "udf", handle);
  json_set_number(request, "line", (double)(uintptr_t)line);
  json_set_bool(request, "first", !line->started);
  return json_finish(line->scratch, request);
}

static void call_host(void *argument) {
  Line *line = argument;
  host_udf(line->request, buffer_string(line->payload), line->payload->length, line->reply_json,
           line->reply_payload);
}

static bool line_send(Line *line, int handle, const Batch *batch, Error *error) {
  line->payload->length = line->reply_json->length = line->reply_payload->length = 0;
  if (batch->rows) TRY(wire_write_batch(line->payload, batch, error));
  line->request = request_text(line, handle, batch);
  line->started = batch->rows > 0;
  task_on_driver(line->task, call_host, line);
  const cJSON *reply;
  TRY(task_check(line->task, error));
  TRY(json_parse(line->scratch, line->reply_json->data, line->reply_json->length, &reply, error));
  return !json_bool(reply, "failed", false) ||
         error_raise(error, ERR_UDF_FAILED, "A Python function failed.");
}

bool python_consume(int handle, Cursor *rows, Error *error) {
  Line line = line_new(rows->task->arena, rows->task);
  Batch batch;
  do {
    arena_reset(line.scratch);
    TRY(cursor_next(rows, BATCH_ROWS, &batch, error) && line_send(&line, handle, &batch, error));
  } while (batch.rows);
  return true;
}

typedef struct Udf {
  const Expr *expr;
  struct Udf *inner;   // the UDF that is its only operand, in a chain such as f(g(x))
  Program *arguments;  // otherwise
} Udf;

typedef struct {
  Cursor base;
  Cursor *input;
  LIST(Udf *) udfs;
  Line line;
  RowStore *gathered;  // under a limit
  bool input_ended;
  Batch computed;
  int given;  // of its rows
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

static bool udf_run(Line *line, const Udf *udf, const Batch *input, Vector *out, Error *error) {
  Batch arguments = batch_new(line->scratch, 1, input->rows);
  TRY(udf->inner ? udf_run(line, udf->inner, input, arguments.columns, error)
                 : program_run(udf->arguments, input, &arguments, error));
  TRY(line_send(line, udf->expr->udf.handle, &arguments, error));
  Str results = {line->reply_payload->data, (uint32_t)line->reply_payload->length};
  return wire_read_vector(line->scratch, udf->expr->type, input->rows, results, out, error);
}

// Spark sends Python a hundred rows at a time, so a function can fail on a row beyond a limit.
static bool pull_rows(PythonCursor *cursor, int want, Batch *out, Error *error) {
  enum { SPARK_BATCH_ROWS = 100 };
  int goal = (want + SPARK_BATCH_ROWS - 1) / SPARK_BATCH_ROWS * SPARK_BATCH_ROWS;
  if (goal > BATCH_ROWS && !cursor->input_ended)
    return cursor_next(cursor->input, want, out, error);
  row_store_clear(cursor->gathered);
  while (!cursor->input_ended && cursor->gathered->all.rows < goal) {
    Batch part;
    TRY(cursor_next(cursor->input, goal - cursor->gathered->all.rows, &part, error));
    cursor->input_ended = part.rows == 0;
    if (part.rows) TRY(row_store_append(cursor->gathered, &part, false, error));
  }
  *out = cursor->gathered->all;
  return true;
}

static bool compute_batch(PythonCursor *cursor, int want, Error *error) {
  Batch input, *out = &cursor->computed;
  arena_reset(cursor->line.scratch);
  TRY(pull_rows(cursor, want, &input, error));
  cursor->given = 0;
  *out = input;
  if (input.rows == 0) {
    int handle = cursor->udfs.items[0]->expr->udf.handle;
    return !cursor->line.started || line_send(&cursor->line, handle, &input, error);
  }
  *out = batch_new(cursor->line.scratch, input.width + cursor->udfs.count, input.rows);
  for (int c = 0; c < input.width; c++) out->columns[c] = input.columns[c];
  LIST_EACH(udf, cursor->udfs) {
    TRY(udf_run(&cursor->line, udf, &input, &out->columns[input.width + udf_index], error));
  }
  return true;
}

static bool python_next(Cursor *self, int want, Batch *out, Error *error) {
  PythonCursor *cursor = (PythonCursor *)self;
  if (cursor->given == cursor->computed.rows) TRY(compute_batch(cursor, want, error));
  int count = MIN(want, cursor->computed.rows - cursor->given);
  if (count) *out = batch_slice(cursor->line.scratch, &cursor->computed, cursor->given, count);
  cursor->given += count;
  return true;
}

bool python_udf_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  Arena *arena = opening.arena;
  const Physical *child = node->children.items[0];
  PythonCursor *cursor = NEW(arena, PythonCursor);
  *cursor = (PythonCursor){
      .base = {.next = python_next, .task = opening.task},
      .line = line_new(arena, opening.task),
      .gathered = row_store_new(arena, exprs_schema(arena, child->output)),
  };
  LIST_EACH(expr, node->exprs)
    LIST_PUSH(arena, cursor->udfs, udf_new(opening, expr, child->output));
  *out = &cursor->base;
  return cursor_open(opening, child, &cursor->input, error);
}
