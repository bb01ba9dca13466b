// What the steps of the DataFrame API share. Private to this folder.
#pragma once

#include "dataframe/conditions.h"
#include "dataframe/dataframe.h"

typedef struct {
  const FrameScope *scope;
  Arena *arena;
  const cJSON *request;
  Str payload;
  Error *error;

  // The members of the request that most steps have; empty or NULL when it lacks them.
  const Plan *input, *other;  // analyzed
  ExprList exprs, keys;
  NameList names;

  const Plan *result;
} Step;

typedef struct {
  const char *name;
  bool (*run)(Step *step);
  int inputs;  // how many frames it takes
} StepEntry;

// Each ends with an entry whose name is NULL.
extern const StepEntry source_steps[], column_steps[], row_steps[], combining_steps[],
    grouping_steps[], null_steps[], summary_steps[];

// Sets the result to `model`, over the input unless it has children of its own. Returns true.
bool step_finish(Step *step, Plan model);
bool step_select(Step *step, ExprList exprs);

[[nodiscard]] bool step_expr(Step *step, const char *key, const Expr **out);
[[nodiscard]] bool step_names(Step *step, const char *key, NameList *out);
// The input's columns or fields with these names, as df[name] finds them.
[[nodiscard]] bool step_resolve(Step *step, NameList names, ExprList *out);
// Raises COLUMN_ALREADY_EXISTS for a name that is listed twice.
[[nodiscard]] bool step_check_distinct(Step *step, NameList names);
bool step_fail_not_among(Step *step, const char *name, ExprList columns);

// Longs cross as text, since JSON's numbers hold 53 bits.
[[nodiscard]] bool read_long(const cJSON *object, const char *key, int64_t *out, Error *error);
// One expression, or several for df["*"].
[[nodiscard]] bool read_expr(const FrameScope *scope, const cJSON *json, ExprList *out,
                             Error *error);

// Unresolved expressions.
#define CALL(arena, name, ...) expr_named_call(arena, name, EXPRS(arena, __VA_ARGS__))
const Expr *make_alias(Arena *arena, const Expr *child, const char *name);
const Expr *make_cast(Arena *arena, const Expr *child, const Type *type, CastMode mode);

// The position of the first name that is equal but for case, or -1.
int names_find(NameList names, const char *name);
NameList column_names(Arena *arena, ExprList columns);
