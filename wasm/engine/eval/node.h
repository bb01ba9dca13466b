// A compiled expression: a tree of nodes, each of which turns a set of rows into a vector.
#pragma once

#include "eval/eval.h"
#include "functions/scalar.h"

typedef enum {
  NODE_INPUT,
  NODE_LITERAL,
  NODE_CAST,
  NODE_CALL,
  NODE_LAMBDA,
  NODE_UNRUNNABLE
} NodeKind;

// What `Node.input` is when a node does not depend on exactly one column.
enum { INPUT_NONE = -1, INPUT_MANY = -2 };

// A node's results for the entries of one dictionary.
typedef struct {
  Arena *arena;
  bool filled, failed;
  uint64_t identity;
  Vector results;
} DictionaryMemo;

typedef struct Node Node;
struct Node {
  Call call;  // first, so that a Call leads back to its node
  NodeKind kind;
  Form form;
  Node **args;  // the operands, then what lambdas capture; of a lambda, its body alone
  int input;
  bool deterministic;
  bool cheap;        // worth running on rows that do not need it, to save picking out those that do
  bool has_failed;   // on such rows
  bool right_first;  // a divisor is evaluated before its dividend
  DictionaryMemo *memo;  // set where the node runs once per dictionary entry
  Vector literal;
  int literal_rows;
};

// Rows of some columns: those listed in `index`, or the first `count` if it is NULL.
typedef struct {
  const Vector *columns;
  const int32_t *index;
  int count;
} Rows;

struct Program {
  Arena *scratch;
  Node **roots;
  int root_count;
};

// The result has one slot for each of the rows, of which there is at least one.
[[nodiscard]] bool node_run(Node *node, Rows rows, Vector *out, Error *error);
// For a node whose form is not FORM_PLAIN.
[[nodiscard]] bool node_run_form(Node *node, Rows rows, Vector *out, Error *error);
// Runs a cheap node on rows that may not need it. False when it is not cheap, or fails on one.
bool node_try(Node *node, Rows rows, Vector *out, Error *error);
// Gives a slot for every row, but only those where `needed` is 1 mean anything.
[[nodiscard]] bool node_run_where(Node *node, Rows rows, const uint8_t *needed, Vector *out,
                                  Error *error);
// The Call.apply of every node.
bool node_apply_lambda(Call *call, int index, const Value *args, const Value *const *parameters,
                       uint32_t count, Value *results);

// 1 where a condition is true, and 0 where it is false or null.
const uint8_t *mask_of_true(Arena *arena, const Vector *condition, int count);
// Keeps the rows whose mask is 1.
Rows rows_where(Arena *arena, Rows rows, const uint8_t *mask);
