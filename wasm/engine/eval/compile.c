// Turns resolved expressions into nodes.
#include "eval/node.h"
#include "functions/functions.h"

typedef struct {
  Context context;
  Arena *scratch;
  Buffer *text;
  int partition;
} Compiler;

static Node *compile(Compiler *compiler, const Expr *expr, ExprList input);

static int find_input(ExprList input, const Expr *wanted) {
  LIST_EACH(column, input) {
    bool same_kind = (column->kind == EXPR_VARIABLE) == (wanted->kind == EXPR_VARIABLE);
    if (same_kind && column->id == wanted->id) return column_index;
  }
  return INPUT_NONE;
}

// The columns, and the parameters of enclosing lambdas, that an expression uses.
static void collect_captures(Arena *arena, const Expr *expr, ExprList input, ExprList *captures) {
  bool named = expr->kind == EXPR_COLUMN || expr->kind == EXPR_VARIABLE;
  if (named && find_input(input, expr) >= 0 && find_input(*captures, expr) < 0)
    LIST_PUSH(arena, *captures, expr);
  LIST_EACH(arg, expr->args) collect_captures(arena, arg, input, captures);
}

static Node *new_node(Compiler *compiler, NodeKind kind, const Expr *expr) {
  Node *node = NEW(compiler->context.arena, Node);
  *node = (Node){
      .call = call_new(expr, compiler->scratch, compiler->context.arena, compiler->text),
      .kind = kind,
      .input = INPUT_NONE,
      .deterministic = true,
      .cheap = true,
  };
  node->call.partition = compiler->partition;
  node->call.apply = node_apply_lambda;
  return node;
}

// A lambda's body sees its parameters, then the captures, as the columns of a small batch.
static Node *compile_lambda(Compiler *compiler, const Expr *lambda, ExprList captures) {
  Arena *arena = compiler->context.arena;
  ExprList parameters = exprs_range(lambda->args, 1, lambda->args.count);
  Node *node = new_node(compiler, NODE_LAMBDA, lambda);
  node->args = NEW(arena, Node *);
  node->args[0] =
      compile(compiler, lambda->args.items[0], exprs_concat(arena, parameters, captures));
  node->deterministic = node->args[0]->deterministic;
  return node;
}

static void inherit(Node *node, const Node *operand) {
  node->deterministic &= operand->deterministic;
  node->cheap &= operand->cheap;
  if (operand->input == INPUT_NONE || operand->input == node->input) return;
  node->input = node->input == INPUT_NONE ? operand->input : INPUT_MANY;
}

static void compile_operands(Compiler *compiler, Node *node, ExprList input) {
  Arena *arena = compiler->context.arena;
  ExprList operands = exprs_range(node->call.expr->args, 0, node->call.count), captures = {0};
  LIST_EACH(arg, operands)
    if (arg->kind == EXPR_LAMBDA) collect_captures(arena, arg, input, &captures);
  operands = exprs_concat(arena, operands, captures);
  node->call.captured = captures.count;
  node->args = NEW_ARRAY(arena, Node *, operands.count);
  LIST_EACH(arg, operands) {
    node->args[arg_index] = arg->kind == EXPR_LAMBDA ? compile_lambda(compiler, arg, captures)
                                                     : compile(compiler, arg, input);
    inherit(node, node->args[arg_index]);
  }
}

static Node *compile_call(Compiler *compiler, const Expr *expr, ExprList input) {
  const Scalar *scalar = scalar_of(expr->function);
  Node *node = new_node(compiler, scalar->replace ? NODE_UNRUNNABLE : NODE_CALL, expr);
  node->form = scalar->form;
  node->right_first = scalar->right_first;
  node->deterministic = !(expr->function->traits & TRAIT_NONDETERMINISTIC);
  node->cheap = node->deterministic && !scalar->row;
  if (scalar->reads_literals) node->call.count = 1;
  compile_operands(compiler, node, input);
  return node;
}

static Node *compile(Compiler *compiler, const Expr *expr, ExprList input) {
  expr = function_replacement(&compiler->context, expr);
  Node *node;
  switch (expr->kind) {
    case EXPR_ALIAS:
    case EXPR_ORDER: return compile(compiler, expr->args.items[0], input);
    case EXPR_LITERAL: return new_node(compiler, NODE_LITERAL, expr);
    case EXPR_COLUMN:
    case EXPR_VARIABLE:
      node = new_node(compiler, NODE_INPUT, expr);
      node->input = find_input(input, expr);
      if (node->input < 0) node->kind = NODE_UNRUNNABLE;
      return node;
    case EXPR_CAST:
      node = new_node(compiler, NODE_CAST, expr);
      node->cheap = expr->type->layout < LAYOUT_STR && arg_type(expr, 0)->layout < LAYOUT_STR;
      compile_operands(compiler, node, input);
      return node;
    case EXPR_CALL:
      if (expr->function->bind == scalar_bind) return compile_call(compiler, expr, input);
      break;
    default: break;
  }
  return new_node(compiler, NODE_UNRUNNABLE, expr);
}

// Marks the largest subtrees that depend on one column alone, unless reading that column directly
// is as quick as looking up each row's code.
static void plan_memos(Arena *arena, Node *node, ExprList input) {
  if (node->kind != NODE_CALL && node->kind != NODE_CAST) return;
  if (node->input < 0 || !node->deterministic) {
    for (int i = 0; i < node->call.count; i++) plan_memos(arena, node->args[i], input);
    return;
  }
  const Expr *expr = node->call.expr;
  bool tests_null = expr_is_call(expr, "isnull") || expr_is_call(expr, "isnotnull");
  if (tests_null && node->args[0]->kind == NODE_INPUT) return;
  if (node->cheap && input.items[node->input]->type->layout != LAYOUT_STR) return;
  node->memo = NEW(arena, DictionaryMemo);
}

Program *program_new(Arena *arena, ExprList exprs, ExprList input, int partition) {
  Settings settings = settings_default();
  int next_id = INT32_MIN;  // for the parameters of lambdas that replacements bring in
  Compiler compiler = {
      .context = {.arena = arena, .settings = &settings, .next_id = &next_id},
      .scratch = arena_child(arena),
      .text = buffer_new(arena),
      .partition = partition,
  };
  Program *program = NEW(arena, Program);
  *program = (Program){compiler.scratch, NEW_ARRAY(arena, Node *, exprs.count), exprs.count};
  LIST_EACH(expr, exprs) {
    program->roots[expr_index] = compile(&compiler, expr, input);
    plan_memos(arena, program->roots[expr_index], input);
  }
  return program;
}
