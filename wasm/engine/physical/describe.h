// The pieces of a physical node's description, which the modes of explain() put together.
#pragma once

#include "physical/physical.h"
#include "plan/plan_print.h"

// What describing the nodes of one plan needs.
typedef struct {
  const Context *context;
  Buffer *out;
  const Physical *root;
  bool verbose;
} Describer;

// The node's arguments as Spark lists them when it has no special form for the node.
void describe_arguments(const Describer *describer, const Physical *node, Arguments *arguments);
// The node's line in a tree.
void describe_line(const Describer *describer, const Physical *node);
// The arguments of the InMemoryRelation under a cache scan.
void describe_relation(const Describer *describer, const Physical *scan, Arguments *arguments);
void describe_statistics(Buffer *out, Statistics statistics);

// A file scan's lists, as "[a, b]", and the columns that it parses, as "struct<...>".
const char *describe_filters(Arena *arena, ExprList filters);
const char *describe_pushed_filters(Arena *arena, const Physical *scan);
const char *describe_read_schema(Arena *arena, const Physical *scan);

static inline bool is_reused_exchange(const Physical *node) {
  return (node->kind == PHYSICAL_EXCHANGE || node->kind == PHYSICAL_BROADCAST) &&
         node->exchange.reused;
}
// The exchange that does the work of a reused one.
const Physical *exchange_original(const Physical *root, const Physical *reused);

// The node's scalar subqueries.
ExprList node_subqueries(Arena *arena, const Physical *node);
// Whether the node takes a subquery's result from another that runs it first.
bool subquery_is_reused(const Describer *describer, const Physical *node, const Expr *subquery);
// "Subquery subquery#12, [id=#13]"
const char *subquery_title(const Describer *describer, const Physical *node, const Expr *subquery);
// A copy of the node, for printing only, with each subquery replaced by its title.
const Physical *with_subquery_titles(const Describer *describer, const Physical *node);

// Whether an adaptive plan shows two plans, as it does once it has started to run.
static inline bool adaptive_has_changed(const Physical *node) {
  return node->adaptive.final || node->children.items[0] != node->adaptive.initial;
}
// Prints "+- == Final Plan ==" or its like, and gives the place of the plan that follows.
TreePlace describe_plan_header(Buffer *out, const Physical *adaptive, bool initial,
                               const TreePlace *place);

void explain_formatted(const Context *context, const Physical *root, Buffer *out);
