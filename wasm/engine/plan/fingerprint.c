// Hashes plans in canonical form, bottom up, into 128 bits.
#include "plan/fingerprint.h"

#include <stdlib.h>
#include <xxhash.h>

#include "plan/function.h"

static void mix_bytes(Fingerprint *hash, const void *bytes, size_t length) {
  uint64_t high = XXH64(bytes, length, hash->high + 1);
  hash->low = XXH64(bytes, length, hash->low ^ high);
  hash->high = high;
}

static void mix_int(Fingerprint *hash, int64_t number) { mix_bytes(hash, &number, sizeof number); }
static void mix_text(Fingerprint *hash, const char *text) { mix_bytes(hash, text, strlen(text)); }
static void mix(Fingerprint *hash, Fingerprint part) { mix_bytes(hash, &part, sizeof part); }

#define MIX_INTS(hash, ...) \
  mix_bytes(hash, (int64_t[]){__VA_ARGS__}, sizeof((int64_t[]){__VA_ARGS__}))

static void mix_type(Fingerprint *hash, const Type *type) {
  MIX_INTS(hash, type->id, type->precision, type->scale, type->first_unit, type->last_unit);
  for (int i = 0; i < type->field_count; i++) {
    mix_text(hash, type->fields[i].name);
    mix_type(hash, type->fields[i].type);
  }
}

static void mix_value(Fingerprint *hash, const Type *type, Value value) {
  mix_int(hash, value.null);
  if (value.null) return;
  if (type->layout == LAYOUT_STR) {
    mix_bytes(hash, value.s.bytes, value.s.length);
  } else if (type->layout == LAYOUT_ITEMS) {
    mix_int(hash, value.items.count);
    for (uint32_t i = 0; i < value.items.count; i++)
      mix_value(hash, type_item(type, i), value.items.items[i]);
  } else {
    mix_bytes(hash, &value, type->layout == LAYOUT_I128 ? sizeof value.decimal : sizeof value.i);
  }
}

// What the ids in an expression refer to.
typedef struct {
  Arena *arena;
  ExprList columns;
  IntList variables;
} Scope;

typedef LIST(Fingerprint) FingerprintList;

static Fingerprint hash_expr(Scope scope, const Expr *expr);

static int compare_fingerprints(const void *a, const void *b) {
  return memcmp(a, b, sizeof(Fingerprint));
}

static void hash_operands(Scope scope, const Expr *call, bool flatten, FingerprintList *operands) {
  LIST_EACH(arg, call->args) {
    if (flatten && arg->kind == EXPR_CALL && arg->function == call->function &&
        arg->flags == call->flags)
      hash_operands(scope, arg, true, operands);
    else
      LIST_PUSH(scope.arena, *operands, hash_expr(scope, arg));
  }
}

// Gives a < b and a <= b one spelling each, whether they were mirrored or negated.
static bool hash_comparison(Scope scope, const Expr *call, Fingerprint *hash) {
  bool negated = expr_is_call(call, "not");
  if (negated) call = call->args.items[0];
  bool less = expr_is_call(call, "<") || expr_is_call(call, "<=");
  TRY(less || expr_is_call(call, ">") || expr_is_call(call, ">="));
  bool strict = (call->function->name[1] == 0) != negated, swap = less == negated;
  mix_text(hash, strict ? "<" : "<=");
  mix(hash, hash_expr(scope, call->args.items[swap]));
  mix(hash, hash_expr(scope, call->args.items[!swap]));
  return true;
}

static void mix_call(Fingerprint *hash, Scope scope, const Expr *call) {
  if (hash_comparison(scope, call, hash)) return;
  mix_text(hash, call->function->name);
  mix_type(hash, call->type);
  MIX_INTS(hash, call->flags, call->aggregate.distinct, call->aggregate.filtered,
           call->aggregate.ignore_nulls);
  bool commutative = (call->function->traits & TRAIT_COMMUTATIVE) && expr_is_deterministic(call);
  bool equality = expr_is_call(call, "=") || expr_is_call(call, "<=>");
  FingerprintList operands = {0};
  hash_operands(scope, call, commutative && !equality, &operands);
  int fixed = commutative || equality ? 0 : expr_is_call(call, "in") ? 1 : operands.count;
  if (operands.count > fixed)
    qsort(operands.items + fixed, (size_t)(operands.count - fixed), sizeof(Fingerprint),
          compare_fingerprints);
  LIST_EACH(operand, operands) mix(hash, operand);
}

static void mix_bound(Fingerprint *hash, Scope scope, FrameBound bound) {
  mix_int(hash, bound.kind);
  if (bound.kind == BOUND_OFFSET) mix(hash, hash_expr(scope, bound.offset));
}

static void mix_node(Fingerprint *hash, Scope *scope, const Expr *expr) {
  switch (expr->kind) {
    case EXPR_LITERAL:
      mix_type(hash, expr->type);
      mix_value(hash, expr->type, expr->value);
      break;
    case EXPR_COLUMN: mix_int(hash, exprs_find_id(scope->columns, expr->id)); break;
    case EXPR_OUTER: mix_text(hash, expr->name); break;
    case EXPR_CAST:
      mix_type(hash, expr->type);
      mix_int(hash, expr->cast.mode);
      break;
    case EXPR_ORDER: MIX_INTS(hash, expr->order.descending, expr->order.nulls_first); break;
    case EXPR_WINDOW:
      MIX_INTS(hash, expr->window.partition_count, expr->window.frame);
      mix_bound(hash, *scope, expr->window.lower);
      mix_bound(hash, *scope, expr->window.upper);
      break;
    case EXPR_UDF: mix_int(hash, expr->udf.handle); break;
    case EXPR_SUBQUERY:
      mix_int(hash, expr->subquery.kind);
      mix(hash, fingerprint_plan(expr->subquery.plan));
      break;
    case EXPR_LAMBDA:
      for (int i = 1; i < expr->args.count; i++)
        LIST_PUSH(scope->arena, scope->variables, expr->args.items[i]->id);
      break;
    case EXPR_VARIABLE:
      LIST_EACH(id, scope->variables) mix_int(hash, id == expr->id);
      break;
    default: break;
  }
}

static Fingerprint hash_expr(Scope scope, const Expr *expr) {
  Fingerprint hash = {expr->kind, 0};
  if (expr->kind == EXPR_CALL || expr->kind == EXPR_AGGREGATE) {
    mix_call(&hash, scope, expr);
    return hash;
  }
  mix_node(&hash, &scope, expr);
  mix_int(&hash, expr->args.count);
  LIST_EACH(arg, expr->args) mix(&hash, hash_expr(scope, arg));
  return hash;
}

static void mix_exprs(Fingerprint *hash, Scope scope, ExprList exprs) {
  mix_int(hash, exprs.count);
  LIST_EACH(expr, exprs) mix(hash, hash_expr(scope, expr));
}

static void mix_rows(Fingerprint *hash, const Table *table) {
  LIST_EACH(batch, table->batches) {
    for (int row = 0; row < batch.rows; row++)
      for (int c = 0; c < batch.width; c++)
        mix_value(hash, batch.columns[c].type, vector_get(&batch.columns[c], row));
  }
  mix_int(hash, table->rows);
}

static void mix_settings(Fingerprint *hash, const Plan *plan) {
  switch (plan->kind) {
    case PLAN_CSV:
      mix_text(hash, plan->csv->identity);
      mix_type(hash, plan->csv->schema);
      break;
    case PLAN_RANGE:
      MIX_INTS(hash, plan->range.start, plan->range.end, plan->range.step, plan->range.slices);
      break;
    case PLAN_LOCAL: mix_rows(hash, plan->local); break;
    case PLAN_RDD:
    case PLAN_CACHED: MIX_INTS(hash, (intptr_t)plan->local, (intptr_t)plan->cached); break;
    case PLAN_SORT:
    case PLAN_LIMIT:
    case PLAN_OFFSET:
    case PLAN_TAIL:
    case PLAN_WINDOW_LIMIT: MIX_INTS(hash, plan->count, plan->global); break;
    case PLAN_JOIN: mix_int(hash, plan->join.type); break;
    case PLAN_INTERSECT:
    case PLAN_EXCEPT: mix_int(hash, plan->all); break;
    case PLAN_GENERATE: MIX_INTS(hash, plan->generate.outer, plan->generate.made_count); break;
    case PLAN_REPARTITION:
      MIX_INTS(hash, plan->repartition.partitions, plan->repartition.shuffle);
      break;
    case PLAN_SAMPLE:
      mix_bytes(hash, (double[]){plan->sample.lower, plan->sample.upper}, 2 * sizeof(double));
      MIX_INTS(hash, plan->sample.with_replacement, plan->sample.seed);
      break;
    default: break;
  }
}

// A projection of every column in order, whatever it names them. The one that pins the columns of
// a view made from SQL text also casts each to its own type.
static bool only_renames(const Plan *plan, bool under_view) {
  TRY(plan->kind == PLAN_PROJECT && plan->exprs.count == plan->children.items[0]->output.count);
  LIST_EACH(expr, plan->exprs) {
    const Expr *value = expr_unalias(expr),
               *column = plan->children.items[0]->output.items[expr_index];
    if (under_view) TRY(value->kind == EXPR_CAST && type_equal(value->type, column->type));
    TRY(expr_equal(under_view ? value->args.items[0] : value, column));
  }
  return true;
}

FingerprintTree fingerprint_tree(Arena *arena, const Plan *plan) {
  FingerprintTree tree = {{plan->kind, 0}, NEW_ARRAY(arena, FingerprintTree, plan->children.count)};
  Scope scope = {.arena = arena};
  LIST_EACH(child, plan->children) {
    tree.children[child_index] = fingerprint_tree(arena, child);
    mix(&tree.value, tree.children[child_index].value);
    scope.columns = child_index ? exprs_concat(arena, scope.columns, child->output) : child->output;
  }
  // Spark matches a reference to a common table expression only with another.
  if ((plan->kind == PLAN_ALIAS && !plan->common) || plan->kind == PLAN_VIEW ||
      plan->kind == PLAN_HINT || only_renames(plan, false)) {
    bool see_through = plan->kind == PLAN_VIEW && only_renames(plan->children.items[0], true);
    tree.value = (see_through ? tree.children[0].children : tree.children)[0].value;
    return tree;
  }
  mix_settings(&tree.value, plan);
  mix_int(&tree.value, plan->output.count);
  if (plan->children.count == 0)
    LIST_EACH(column, plan->output) mix_type(&tree.value, column->type);
  mix_exprs(&tree.value, scope, plan->exprs);
  mix_exprs(&tree.value, scope, plan->keys);
  mix_exprs(&tree.value, scope, plan->order);
  if (plan->condition) mix(&tree.value, hash_expr(scope, plan->condition));
  return tree;
}

Fingerprint fingerprint_plan(const Plan *plan) {
  Arena *arena = arena_new();
  Fingerprint value = fingerprint_tree(arena, plan).value;
  arena_release(arena);
  return value;
}
