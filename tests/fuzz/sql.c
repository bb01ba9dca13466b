// Feeds arbitrary text to the SQL parser, and takes any query that it accepts through analysis,
// optimization and planning.
#include "sql/sql.h"
#include "analyzer/analyzer.h"
#include "optimizer/optimizer.h"
#include "physical/explain.h"
#include "physical/planner.h"

static const char TABLE[] =
    "VALUES (1, 'a', 10, 1.5D, array(1), DATE '2026-08-03'), (2, NULL, NULL, 2D, NULL, NULL) "
    "AS t(id, k, v, x, list, day)";

static const Plan *find_view(void *table, Arena *arena, const char *name) {
  Plan alias = {PLAN_ALIAS, .resolved = true, .name = name, .children = PLANS(arena, table)};
  return strlen(name) == 1 ? plan_new(arena, alias) : NULL;
}

static const Expr *no_udf(void *state, Arena *arena, const char *name) {
  (void)state, (void)arena, (void)name;
  return NULL;
}

static bool plan_query(const Context *context, const char *text, Error *error) {
  Catalog catalog = {.find_view = find_view, .find_udf = no_udf};
  Statement statement;
  const Plan *table;
  TRY(sql_parse_statement(context, TABLE, (ExprList){0}, &statement, error));
  TRY(analyze(context, &catalog, statement.query, &table, error));
  catalog.state = (void *)table;

  TRY(sql_parse_statement(context, text, (ExprList){0}, &statement, error) && statement.query);
  QueryPlans plans = {.parsed = statement.query};
  TRY(analyze(context, &catalog, plans.parsed, &plans.analyzed, error));
  TRY(optimize(context, plans.analyzed, &plans.optimized, error));
  TRY(plan_physical(context, plans.optimized, &plans.physical, error));
  return explain(context, &plans, "extended", buffer_new(context->arena), error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena *arena = arena_new();
  Settings settings = settings_default();
  int next_id = 0;
  Context context = {.arena = arena, .settings = &settings, .next_id = &next_id};
  const char *text = arena_substring(arena, (const char *)data, size);
  Error error;
  const Expr *expr;
  const Type *type;
  (void)plan_query(&context, text, &error);
  (void)sql_parse_expr(&context, text, &expr, &error);
  (void)sql_parse_schema(arena, text, &type, &error);
  (void)sql_parse_column_name(arena, text, &expr, &error);
  arena_release(arena);
  return 0;
}
