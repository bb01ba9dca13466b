// How an aggregate function is defined: a row in its file's table, and a kernel that runs it.
#pragma once

#include "aggregates/accumulator.h"
#include "functions/scalar.h"

// Adds a batch of inputs, or of other accumulators' buffers.
typedef bool Absorb(Accumulator *self, const Batch *batch, const int32_t *groups, Error *error);
// `out` starts zeroed.
typedef bool Finish(Accumulator *self, Arena *scratch, int group, Value *out, Error *error);

typedef struct {
  // The buffer's fields as "name:code name:code". A code gives the type and the starting value:
  //   d  double 0    l  bigint 0    f  false    t  true    o  an empty object (see object.h)
  //   r  the result's type, null    1, 2  that operand's type, null    s  a sum of operand 1, 0
  const char *buffer;
  const Type *(*schema)(Arena *arena, const Expr *call);  // instead; nullable fields start as null
  Absorb *update, *merge;
  Finish *finish;  // NULL when the first field is the result
  bool (*seal)(Accumulator *self, int group,
               Error *error);  // readies a buffer to be merged elsewhere
} Kernel;

typedef struct {
  const char *signature;  // see functions/signature.h
  const char *aliases;    // other names, with spaces between; each prints as itself
  const char *plan_tail;  // what Spark's plans print after the operands
  int inputs;             // how many operands vary by row, when the rest are constants
  bool by_position;
  bool (*refine)(const Context *context, Expr *call, Error *error);
  void (*print)(Buffer *out, const Expr *call, PrintStyle style);
  const Kernel *kernel;
  const Kernel *(*choose_kernel)(const Expr *call);  // instead
  int variant;                                       // tells apart functions with one kernel
} Definition;

#define AGGREGATE(name, ...)                                                              \
  {                                                                                       \
    name, FUNCTION_AGGREGATE, 0, definition_bind, definition_print, &(const Definition) { \
      .signature = __VA_ARGS__                                                            \
    }                                                                                     \
  }

extern const FunctionTable sum_aggregates, pick_aggregates, moment_aggregates, collect_aggregates,
    percentile_aggregates, sketch_aggregates, window_functions;

bool definition_bind(const Context *context, const Function *self, const Expr *call,
                     const Expr **out, Error *error);
void definition_print(Buffer *out, const Expr *call, PrintStyle style);
// Prints name(operands), with `tail` before the closing bracket in plans.
void print_with_tail(Buffer *out, const Expr *call, const char *tail, PrintStyle style);
// The value of a foldable operand, or Spark's error when it is null.
[[nodiscard]] bool constant_operand(const Context *context, const Expr *call, int index,
                                    const char *name, Value *out, Error *error);

static inline const Definition *definition_of(const Expr *call) { return call->function->body; }
static inline const Type *operand_type(const Expr *call, int index) {
  return call->args.items[index]->type;
}
// The type in which Spark adds up values of this type.
const Type *sum_type(Arena *arena, const Type *type);

struct Accumulator {
  const Expr *call;
  const Kernel *kernel;
  int variant;
  RowStore *store;
  Vector *fields;  // the store's columns
  Value *initial;  // one per field
  Arena *heap;     // strings, items and objects; reset by accumulator_restart
  void *state;     // the kernel's own, in `heap`; NULL at first and after a restart
};

static inline int32_t group_at(const int32_t *groups, int row) { return groups ? groups[row] : 0; }

// Sets a field to a copy of the value.
[[nodiscard]] bool accumulator_keep(Accumulator *self, int field, int group, Value value,
                                    Error *error);
// A numeric vector as doubles: its own data, or `room` filled.
const double *doubles_of(const Vector *vector, int rows, double room[BATCH_ROWS]);
