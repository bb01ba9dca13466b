// The formatted mode of explain(): an outline of numbered nodes, then a paragraph about each.
#include "physical/describe.h"
#include "physical/explain.h"
#include "physical/planner.h"
#include "physical/strategies.h"
#include "plan/expr_print.h"

// A numbered paragraph. A cache scan has two, the second for its relation.
typedef struct {
  const Physical *node;
  bool relation;
  const Physical *root;
} Entry;

typedef struct {
  const Context *context;
  Buffer *out;
  LIST(Entry) entries;  // an entry's number is its position, from 1
} Outline;

// An exchange is shared by the initial and the final plan when its input is.
static bool is_same_node(const Physical *a, const Physical *b) {
  return a == b ||
         (a->kind == b->kind && (a->kind == PHYSICAL_EXCHANGE || a->kind == PHYSICAL_BROADCAST) &&
          a->exchange.plan_id == b->exchange.plan_id && a->exchange.reused == b->exchange.reused &&
          physical_child(a) == physical_child(b));
}

static bool is_same_relation(const Physical *a, const Physical *b) {
  return a->cache.data == b->cache.data && a->cache.columns.items == b->cache.columns.items;
}

static int number_of(const Outline *outline, const Physical *node, bool relation) {
  LIST_EACH(entry, outline->entries) {
    if (entry.relation == relation &&
        (relation ? is_same_relation : is_same_node)(entry.node, node))
      return entry_index + 1;
  }
  return 0;
}

static void add_entry(Outline *outline, Entry entry) {
  if (number_of(outline, entry.node, entry.relation)) return;
  LIST_PUSH(outline->context->arena, outline->entries, entry);
}

static void number_nodes(Outline *outline, const Physical *root, const Physical *node) {
  if (!is_reused_exchange(node)) {
    LIST_EACH(child, node->children) number_nodes(outline, root, child);
  }
  if (node->kind == PHYSICAL_ADAPTIVE) {
    number_nodes(outline, node->adaptive.initial, node->adaptive.initial);
  }
  add_entry(outline, (Entry){node, false, root});
  if (node->kind != PHYSICAL_CACHE_SCAN) return;
  add_entry(outline, (Entry){node, true, root});
  number_nodes(outline, node->cache.data->physical, node->cache.data->physical);
}

static JoinType shown_join_type(const Physical *join) {
  return join->join.strategy == JOIN_CARTESIAN ? JOIN_INNER : join->join.type;
}

static void print_join_type(Buffer *out, const Physical *join) {
  argument_join_type(&(Arguments){.out = out}, shown_join_type(join), join->join.exists);
}

// Spark can scan a cache as vectors when all of its columns are flags or plain numbers.
static bool is_columnar(const Physical *node) {
  TRY(node->kind == PHYSICAL_CACHE_SCAN && node->cache.columns.count <= MAX_COMPILED_FIELDS);
  LIST_EACH(column, node->cache.columns) {
    const Type *type = column->type;
    TRY(type->id == TYPE_BOOLEAN || (type_is_numeric(type) && type->id != TYPE_DECIMAL));
  }
  return true;
}

static void print_outline_line(const Outline *outline, const Physical *node) {
  Buffer *out = outline->out;
  buffer_printf(out, "%s%s", node->codegen_id ? "* " : "",
                physical_name(outline->context->arena, node));
  if (node->kind == PHYSICAL_JOIN) {
    print_join_type(out, node);
    if (node->join.strategy != JOIN_SORT_MERGE && node->join.strategy != JOIN_CARTESIAN) {
      buffer_text(out, node->join.build_left ? " BuildLeft" : " BuildRight");
    }
  }
  buffer_printf(out, " (%d)", number_of(outline, node, false));
  if (is_columnar(node)) buffer_text(out, " (columnarIn=false, columnarOut=true)");
  if (node->kind == PHYSICAL_QUERY_STAGE && node->statistics.bytes > 0) {
    describe_statistics(out, node->statistics);
  }
  buffer_char(out, '\n');
}

static void print_outline(const Outline *outline, const Physical *node, const TreePlace *place) {
  Buffer *out = outline->out;
  tree_print_branch(out, place);
  print_outline_line(outline, node);
  if (is_reused_exchange(node)) return;
  if (node->kind == PHYSICAL_ADAPTIVE && adaptive_has_changed(node)) {
    for (int initial = 0; initial < 2; initial++) {
      TreePlace top = describe_plan_header(out, node, initial, place);
      print_outline(outline, initial ? node->adaptive.initial : physical_child(node), &top);
    }
    return;
  }
  if (node->kind == PHYSICAL_CACHE_SCAN) {
    TreePlace inside = tree_below(place, true), relation = tree_below(&inside, true);
    tree_print_branch(out, &relation);
    buffer_printf(out, "InMemoryRelation (%d)\n", number_of(outline, node, true));
    TreePlace further = tree_below(&relation, true), plan = tree_below(&further, true);
    print_outline(outline, node->cache.data->physical, &plan);
  }
  LIST_EACH(child, node->children) {
    TreePlace below = tree_below(place, child_index == node->children.count - 1);
    print_outline(outline, child, &below);
  }
}

static void print_list(Buffer *out, const char *label, ExprList list) {
  buffer_text(out, label);
  if (list.count > 0) buffer_printf(out, " [%d]", list.count);
  buffer_text(out, ": ");
  print_fields(out, list, ", ", list.count);
  buffer_char(out, '\n');
}

static void print_unless_empty(Buffer *out, const char *label, const char *list) {
  if (strcmp(list, "[]") != 0) buffer_printf(out, "%s: %s\n", label, list);
}

static void print_file_scan(Arena *arena, const Physical *scan, Buffer *out) {
  NameList roots = scan->csv.relation->roots;
  print_list(out, "Output", scan->output);
  buffer_printf(out, "Batched: false\nLocation: InMemoryFileIndex [file:%s", roots.items[0]);
  if (roots.count > 1) buffer_printf(out, ", ... %d entries", roots.count - 1);
  buffer_text(out, "]\n");
  print_unless_empty(out, "PartitionFilters", describe_filters(arena, scan->csv.partition_filters));
  print_unless_empty(out, "PushedFilters", describe_pushed_filters(arena, scan));
  buffer_printf(out, "ReadSchema: %s\n", describe_read_schema(arena, scan));
}

static void print_join(Arena *arena, const Physical *join, Buffer *out) {
  if (join->keys.count > 0) {
    print_list(out, "Left keys", join->keys);
    print_list(out, "Right keys", join->join.right_keys);
  }
  buffer_text(out, "Join type:");
  print_join_type(out, join);
  buffer_printf(out, "\nJoin condition: %s\n",
                join->condition ? expr_text(arena, join->condition, PRINT_PLAN) : "None");
}

static void print_general(const Describer *describer, const Physical *node) {
  Buffer *out = describer->out;
  bool is_leaf = node->children.count == 0 || node->kind == PHYSICAL_ADAPTIVE ||
                 node->kind == PHYSICAL_QUERY_STAGE || node->kind == PHYSICAL_RESULT_STAGE;
  print_list(out, is_leaf ? "Output" : "Input",
             is_leaf ? node->output : physical_child(node)->output);
  size_t start = out->length;
  Arguments arguments = {out, describer->context->settings->max_fields, 0};
  buffer_text(out, "Arguments:");
  if (node->kind == PHYSICAL_RANGE) {
    RangeSpec range = node->range;
    if (!node->slices_stated) range.slices = 0;
    argument_text(&arguments, "%s", "");
    print_logical_range(out, range);
  } else if (node->kind == PHYSICAL_RDD_SCAN || node->kind == PHYSICAL_CHECKPOINT_SCAN) {
    argument_list(&arguments, node->output);
    argument_text(&arguments, "MapPartitionsRDD, ExistingRDD, UnknownPartitioning(0)");
  } else {
    describe_arguments(describer, node, &arguments);
  }
  buffer_char(out, '\n');
  if (arguments.count == 0) out->length = start;
}

static void print_details(const Describer *describer, const Physical *original) {
  Arena *arena = describer->context->arena;
  Buffer *out = describer->out;
  const Physical *node = with_subquery_titles(describer, original);
  switch (node->kind) {
    case PHYSICAL_CSV_SCAN: return print_file_scan(arena, original, out);
    case PHYSICAL_JOIN: return print_join(arena, node, out);
    case PHYSICAL_UNION: return;
    case PHYSICAL_PROJECT:
      print_list(out, "Output", node->exprs);
      return print_list(out, "Input", physical_child(node)->output);
    case PHYSICAL_FILTER:
      print_list(out, "Input", physical_child(node)->output);
      return buffer_printf(out, "Condition : %s\n", expr_text(arena, node->condition, PRINT_PLAN));
    case PHYSICAL_AGGREGATE:
      print_list(out, "Input", physical_child(node)->output);
      print_list(out, "Keys", node->keys);
      print_list(out, "Functions", node->aggregate.functions);
      print_list(out, "Aggregate Attributes", node->aggregate.attributes);
      return print_list(out, "Results", node->exprs);
    default: return print_general(describer, node);
  }
}

static void print_paragraph(const Outline *outline, int index) {
  Entry entry = outline->entries.items[index];
  const Physical *node = entry.node;
  Buffer *out = outline->out;
  Describer describer = {outline->context, out, entry.root, false};
  buffer_printf(out, "(%d) %s", index + 1,
                entry.relation ? "InMemoryRelation" : physical_name(outline->context->arena, node));
  if (entry.relation) {
    Arguments arguments = {out, outline->context->settings->max_fields, 0};
    buffer_text(out, "\nArguments:");
    describe_relation(&describer, node, &arguments);
    argument_list(&arguments, node->cache.data->ordering);
    buffer_char(out, '\n');
  } else if (is_reused_exchange(node)) {
    const Physical *original = exchange_original(entry.root, node);
    if (original == node) original = exchange_original(outline->entries.items[0].root, node);
    buffer_printf(out, " [Reuses operator id: %d]\n", number_of(outline, original, false));
    print_list(out, "Output", node->output);
  } else {
    if (node->codegen_id) buffer_printf(out, " [codegen id : %d]", node->codegen_id);
    buffer_char(out, '\n');
    print_details(&describer, node);
  }
  buffer_char(out, '\n');
}

static void print_section(Outline *outline, const Physical *root) {
  int first = outline->entries.count;
  number_nodes(outline, root, root);
  print_outline(outline, root, &(TreePlace){0});
  buffer_text(outline->out, "\n\n");
  for (int i = first; i < outline->entries.count; i++) print_paragraph(outline, i);
}

// Adds a section for each subquery, from the top of the plan down. `count` numbers them.
static void print_subqueries(Outline *outline, const Describer *describer, const Physical *node,
                             int *count) {
  Buffer *out = outline->out;
  ExprList subqueries = node_subqueries(outline->context->arena, node);
  LIST_EACH(subquery, subqueries) {
    if (*count == 0) buffer_text(out, "===== Subqueries =====\n\n");
    buffer_printf(out, "Subquery:%d Hosting operator id = %d Hosting Expression = %s\n", ++*count,
                  number_of(outline, node, false), subquery_title(describer, node, subquery));
    if (subquery_is_reused(describer, node, subquery)) {
      buffer_char(out, '\n');
      continue;
    }
    Describer inner = {outline->context, out, subquery->subquery.physical, false};
    print_section(outline, inner.root);
    print_subqueries(outline, &inner, inner.root, count);
  }
  if (is_reused_exchange(node)) return;
  LIST_EACH(child, node->children) print_subqueries(outline, describer, child, count);
}

void explain_formatted(const Context *context, const Physical *root, Buffer *out) {
  Outline outline = {.context = context, .out = out};
  int subquery_count = 0;
  print_section(&outline, root);
  print_subqueries(&outline, &(Describer){context, out, root, false}, root, &subquery_count);
  if (subquery_count > 0) buffer_char(out, '\n');
}
