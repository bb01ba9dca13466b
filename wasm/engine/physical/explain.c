// The text of explain() in its simple, extended and cost modes: trees with a line for each node.
#include "physical/explain.h"

#include "physical/describe.h"
#include "physical/strategies.h"

static void print_node(const Describer *describer, const Physical *node, const TreePlace *place);

// A cache or a subquery is a plan of its own, with its own exchanges to reuse.
static void print_plan(Describer describer, const Physical *root, const TreePlace *place) {
  describer.root = root;
  print_node(&describer, root, place);
}

static void print_relation(const Describer *describer, const Physical *scan,
                           const TreePlace *place) {
  tree_print_branch(describer->out, place);
  buffer_text(describer->out, "InMemoryRelation");
  describe_relation(describer, scan,
                    &(Arguments){describer->out, describer->context->settings->max_fields, 0});
  buffer_char(describer->out, '\n');
  TreePlace inside = tree_below(place, true), plan = tree_below(&inside, true);
  print_plan(*describer, scan->cache.data->physical, &plan);
}

static void print_inner_plans(const Describer *describer, const Physical *node,
                              const TreePlace *place) {
  TreePlace inside = tree_below(place, node->children.count == 0);
  ExprList subqueries = node_subqueries(describer->context->arena, node);
  if (node->kind == PHYSICAL_CACHE_SCAN) {
    TreePlace relation = tree_below(&inside, subqueries.count == 0);
    print_relation(describer, node, &relation);
  }
  LIST_EACH(subquery, subqueries) {
    TreePlace title = tree_below(&inside, subquery_index == subqueries.count - 1);
    tree_print_branch(describer->out, &title);
    buffer_printf(describer->out, "%s\n", subquery_title(describer, node, subquery));
    if (subquery_is_reused(describer, node, subquery)) continue;
    TreePlace plan = tree_below(&title, true);
    print_plan(*describer, subquery->subquery.physical, &plan);
  }
}

static void print_node(const Describer *describer, const Physical *node, const TreePlace *place) {
  Buffer *out = describer->out;
  tree_print_branch(out, place);
  if (node->codegen_id) buffer_printf(out, "*(%d) ", node->codegen_id);
  describe_line(describer, node);
  buffer_char(out, '\n');
  if (is_reused_exchange(node)) return;
  if (node->kind == PHYSICAL_ADAPTIVE && adaptive_has_changed(node)) {
    for (int initial = 0; initial < 2; initial++) {
      TreePlace top = describe_plan_header(out, node, initial, place);
      print_plan(*describer, initial ? node->adaptive.initial : physical_child(node), &top);
    }
    return;
  }
  print_inner_plans(describer, node, place);
  LIST_EACH(child, node->children) {
    TreePlace below = tree_below(place, child_index == node->children.count - 1);
    print_node(describer, child, &below);
  }
}

static void print_physical(const Context *context, const Physical *root, bool verbose,
                           Buffer *out) {
  print_plan((Describer){context, out, .verbose = verbose}, root, &(TreePlace){0});
}

void physical_print_tree(const Context *context, const Physical *root, Buffer *out) {
  print_physical(context, root, true, out);
}

void physical_print_node(const Context *context, const Physical *node, Buffer *out) {
  describe_line(&(Describer){context, out, node, false}, node);
}

static void print_cached(const PlanPrinter *printer, const CachedData *cached,
                         const TreePlace *place) {
  print_plan((Describer){printer->context, printer->out, .verbose = true}, cached->physical, place);
}

static void print_estimate(const PlanPrinter *printer, const Plan *plan) {
  describe_statistics(printer->out, plan_statistics(plan));
}

static void print_logical(const Context *context, const Plan *plan, bool with_cost, Buffer *out) {
  PlanPrinter printer = {context, out, with_cost ? print_estimate : NULL, print_cached};
  plan_print_tree(&printer, plan, &(TreePlace){0});
  buffer_char(out, '\n');
}

static void print_parsed(const Context *context, const QueryPlans *plans, Buffer *out) {
  const Plan *plan = plans->parsed;
  if (plan->kind == PLAN_CSV) {
    return buffer_printf(
        out, "UnresolvedDataSource format: %s, isStreaming: false, paths: %d provided\n\n",
        plan->csv->is_text ? "text" : "csv", plan->csv->roots.count);
  }
  // DataFrame.join() analyzes its condition at once.
  bool joins_frames = plan->kind == PLAN_JOIN && plan->condition;
  print_logical(context, joins_frames ? plans->analyzed : plan, false, out);
}

static void print_schema_line(const Context *context, ExprList columns, Buffer *out) {
  int shown = MIN(columns.count, MAX(context->settings->max_fields, 0));
  for (int i = 0; i < shown; i++) {
    const Expr *column = columns.items[i];
    buffer_printf(out, "%s%s: %s", i ? ", " : "", column->name,
                  type_name(context->arena, column->type));
  }
  if (shown < columns.count) buffer_printf(out, ", ... %d more fields", columns.count - shown);
  if (columns.count > 0) buffer_char(out, '\n');
}

bool explain(const Context *context, const QueryPlans *plans, const char *mode, Buffer *out,
             Error *error) {
  bool extended = name_equal(mode, "extended"), cost = name_equal(mode, "cost");
  bool formatted = name_equal(mode, "formatted");
  if (name_equal(mode, "codegen")) {
    return error_unsupported(error, "the codegen mode of explain(), as it generates no Java code");
  }
  if (!extended && !cost && !formatted && !name_equal(mode, "simple")) {
    return error_raise(error, CONDITION("IllegalArgumentException", NULL, NULL),
                       "Unknown explain mode: %s. Accepted explain modes are 'simple', 'extended', "
                       "'codegen', 'cost', 'formatted'.",
                       mode);
  }
  if (extended) {
    buffer_text(out, "== Parsed Logical Plan ==\n");
    print_parsed(context, plans, out);
    buffer_text(out, "== Analyzed Logical Plan ==\n");
    print_schema_line(context, plans->analyzed->output, out);
    print_logical(context, plans->analyzed, false, out);
  }
  if (extended || cost) {
    buffer_text(out, "== Optimized Logical Plan ==\n");
    print_logical(context, plans->optimized, cost, out);
  }
  buffer_text(out, "== Physical Plan ==\n");
  if (formatted) {
    explain_formatted(context, plans->physical, out);
  } else {
    print_physical(context, plans->physical, extended || cost, out);
  }
  if (!extended && !formatted) buffer_char(out, '\n');
  return true;
}
