// The DataFrame API: turns the JSON of docs/plan-json.md into plans for the analyzer.
#pragma once

#include "analyzer/analyzer.h"
#include "base/json.h"

// What a request may refer to.
typedef struct {
  const Context *context;
  const Catalog *catalog;
  // The analyzed plan behind a handle. It lasts as long as the context's arena.
  bool (*find_frame)(void *state, int handle, const Plan **out, Error *error);
  void *state;
} FrameScope;

// The plan that one step makes. `payload` has the rows of createDataFrame.
[[nodiscard]] bool dataframe_step(const FrameScope *scope, const cJSON *request, Str payload,
                                  const Plan **out, Error *error);

// An array of expressions; NULL gives none.
[[nodiscard]] bool dataframe_exprs(const FrameScope *scope, const cJSON *json, ExprList *out,
                                   Error *error);
// PySpark's JSON for a type, or {"ddl": text} with a type or a list of columns.
[[nodiscard]] bool dataframe_type(Arena *arena, const cJSON *json, const Type **out, Error *error);
// What df[text] stands for: one expression, or every column for "*".
[[nodiscard]] bool dataframe_column(const FrameScope *scope, const Plan *frame, const char *text,
                                    ExprList *out, Error *error);

// The plans that actions run.
const Plan *dataframe_select(Arena *arena, const Plan *input, ExprList exprs);
const Plan *dataframe_limit(Arena *arena, const Plan *input, int64_t count);
const Plan *dataframe_count(Arena *arena, const Plan *input);
