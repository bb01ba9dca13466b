// Tells whether two physical plans compute the same rows, whatever ids their columns have.
#include "optimizer/columns.h"
#include "optimizer/predicates.h"
#include "physical/planner.h"
#include "physical/strategies.h"

// Maps the columns that one node reads to those in the same places of the other.
typedef struct {
  Arena *arena;
  ColumnMap counterparts;
} Matching;

static bool pair_columns(Matching *matching, ExprList a, ExprList b) {
  if (a.count != b.count) return false;
  LIST_EACH(column, a) {
    const Expr *other = expr_to_column(matching->arena, b.items[column_index]);
    if (!type_equal(column->type, other->type)) return false;
    column_map_put(&matching->counterparts, column->id, other);
  }
  return true;
}

static bool same_expr(Matching *matching, const Expr *a, const Expr *b) {
  if (!a || !b) return a == b;
  const Expr *renamed = columns_replace(matching->arena, a, &matching->counterparts);
  return expr_equal(renamed, b);
}

static bool same_exprs(Matching *matching, ExprList a, ExprList b) {
  if (a.count != b.count) return false;
  LIST_EACH(expr, a) TRY(same_expr(matching, expr, b.items[expr_index]));
  return true;
}

static bool same_files(const CsvRelation *a, const CsvRelation *b) {
  if (strcmp(a->identity, b->identity) != 0 || a->files.count != b->files.count) return false;
  LIST_EACH(file, a->files) {
    SourceFile other = b->files.items[file_index];
    if (file.size != other.size || strcmp(file.path, other.path) != 0) return false;
  }
  return true;
}

static bool same_aggregate(Matching *matching, const Physical *a, const Physical *b) {
  ExprList functions = b->aggregate.functions;
  if (a->aggregate.functions.count != functions.count) return false;
  LIST_EACH(call, a->aggregate.functions) {
    const Expr *other = functions.items[call_index];
    AggregatePhase phase = call->aggregate.phase;
    if (call->function != other->function || phase != other->aggregate.phase) return false;
    // A merging function reads buffers; its operands belong to the step below.
    if (phase == PHASE_PARTIAL || phase == PHASE_COMPLETE) TRY(same_expr(matching, call, other));
  }
  return same_exprs(matching, a->keys, b->keys) && pair_columns(matching, a->keys, b->keys) &&
         pair_columns(matching, a->aggregate.results, b->aggregate.results) &&
         same_exprs(matching, a->exprs, b->exprs);
}

static bool same_details(Matching *matching, const Physical *a, const Physical *b) {
  switch (a->kind) {
    case PHYSICAL_CSV_SCAN:
      return same_files(a->csv.relation, b->csv.relation) &&
             pair_columns(matching, a->csv.columns, b->csv.columns) &&
             same_exprs(matching, a->output, b->output) &&
             same_exprs(matching, a->csv.partition_filters, b->csv.partition_filters);
    case PHYSICAL_CACHE_SCAN:
    case PHYSICAL_CHECKPOINT_SCAN:
      return a->cache.data == b->cache.data &&
             pair_columns(matching, a->cache.columns, b->cache.columns) &&
             same_exprs(matching, a->output, b->output);
    case PHYSICAL_RANGE:
      return a->range.start == b->range.start && a->range.end == b->range.end &&
             a->range.step == b->range.step && a->range.slices == b->range.slices;
    case PHYSICAL_LOCAL_SCAN:
    case PHYSICAL_RDD_SCAN: return a->local.table == b->local.table;
    case PHYSICAL_LOCAL_LIMIT:
    case PHYSICAL_GLOBAL_LIMIT:
    case PHYSICAL_COLLECT_LIMIT:
    case PHYSICAL_COLLECT_TAIL:
    case PHYSICAL_TAKE_ORDERED:
    case PHYSICAL_WINDOW_LIMIT:
      return a->limit.count == b->limit.count && a->limit.offset == b->limit.offset;
    case PHYSICAL_JOIN:
      return a->join.strategy == b->join.strategy && a->join.type == b->join.type &&
             a->join.build_left == b->join.build_left && a->join.null_aware == b->join.null_aware &&
             same_exprs(matching, a->join.right_keys, b->join.right_keys);
    case PHYSICAL_GENERATE: {
      int kept = a->output.count - a->generate.made_count;
      return a->generate.outer == b->generate.outer &&
             same_exprs(matching, exprs_range(a->output, 0, kept), exprs_range(b->output, 0, kept));
    }
    case PHYSICAL_SAMPLE:
      return a->sample.lower == b->sample.lower && a->sample.upper == b->sample.upper &&
             a->sample.with_replacement == b->sample.with_replacement &&
             a->sample.seed == b->sample.seed;
    case PHYSICAL_EXCHANGE: return a->exchange.origin == b->exchange.origin;
    case PHYSICAL_SHUFFLE_READ: {
      ShuffleSliceList mine = a->read.slices, theirs = b->read.slices;
      return mine.count == theirs.count &&
             (mine.count == 0 ||
              memcmp(mine.items, theirs.items, sizeof(ShuffleSlice) * (size_t)mine.count) == 0);
    }
    default: return true;
  }
}

static bool same_node(Arena *arena, const Physical *a, const Physical *b) {
  Matching matching = {arena, column_map(arena)};
  LIST_EACH(child, a->children) {
    TRY(pair_columns(&matching, child->output, b->children.items[child_index]->output));
  }
  if (a->kind == PHYSICAL_AGGREGATE) return same_aggregate(&matching, a, b);
  return same_details(&matching, a, b) && a->global == b->global &&
         a->partitioning.kind == b->partitioning.kind &&
         a->partitioning.count == b->partitioning.count &&
         same_exprs(&matching, a->partitioning.keys, b->partitioning.keys) &&
         same_exprs(&matching, a->exprs, b->exprs) && same_exprs(&matching, a->keys, b->keys) &&
         same_exprs(&matching, a->order, b->order) &&
         same_expr(&matching, a->condition, b->condition);
}

static const Physical *unwrapped(const Physical *node) {
  if (node->kind == PHYSICAL_ADAPTIVE) return node->adaptive.initial;
  return node->kind == PHYSICAL_QUERY_STAGE ? physical_child(node) : node;
}

static bool same_tree(Arena *arena, const Physical *a, const Physical *b) {
  a = unwrapped(a);
  b = unwrapped(b);
  if (a == b) return true;
  if (a->kind != b->kind || a->children.count != b->children.count ||
      a->output.count != b->output.count) {
    return false;
  }
  LIST_EACH(child, a->children) TRY(same_tree(arena, child, b->children.items[child_index]));
  return same_node(arena, a, b);
}

bool physical_same_result(const Physical *a, const Physical *b) {
  Arena *arena = arena_new();
  bool same = same_tree(arena, a, b);
  arena_release(arena);
  return same;
}
