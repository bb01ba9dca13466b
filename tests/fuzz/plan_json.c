// Feeds arbitrary text to the DataFrame API as a step, and analyzes the plan that it makes.
// Whatever follows the first NUL is the payload.
#include "base/memory.h"
#include "dataframe/dataframe.h"

static const Plan *no_view(void *state, Arena *arena, const char *name) {
  (void)state, (void)arena, (void)name;
  return NULL;
}

static const Expr *no_udf(void *state, Arena *arena, const char *name) {
  (void)state, (void)arena, (void)name;
  return NULL;
}

static bool any_handle(void *frame, int handle, const Plan **out, Error *error) {
  (void)handle, (void)error;
  *out = frame;
  return true;
}

static const Plan *empty_frame(const Context *context) {
  Arena *arena = context->arena;
  ExprList output =
      EXPRS(arena, expr_column(context, "n", type_of(TYPE_INT), true),
            expr_column(context, "x", type_of(TYPE_DOUBLE), true),
            expr_column(context, "s", type_of(TYPE_STRING), true),
            expr_column(context, "list", type_array(arena, type_of(TYPE_LONG), true), true));
  return plan_new(arena,
                  (Plan){PLAN_RDD, .resolved = true, .output = output, .local = NEW(arena, Table)});
}

static bool run(const Context *context, Str text, Str payload, Error *error) {
  Catalog catalog = {NULL, no_view, no_udf};
  FrameScope scope = {context, &catalog, any_handle, (void *)empty_frame(context)};
  const cJSON *request;
  const Plan *plan;
  TRY(json_parse(context->arena, text.bytes, text.length, &request, error));
  TRY(dataframe_step(&scope, request, payload, &plan, error));
  return analyze(context, &catalog, plan, &plan, error);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  memory_set_limit(256 << 20);
  memory_clear_exhausted();
  Settings settings = settings_default();
  Context context = {arena_new(), &settings, &(int){1}, 0};
  uint32_t length = (uint32_t)strnlen(data, size), start = MIN(length + 1, (uint32_t)size);
  Error error;
  run(&context, (Str){data, length}, (Str){data + start, (uint32_t)size - start}, &error);
  arena_release(context.arena);
  return 0;
}
