// Plans scans of files and caches, together with the filters and the projection right above them.
#include <stdlib.h>

#include "eval/eval.h"
#include "optimizer/columns.h"
#include "optimizer/predicates.h"
#include "physical/source_filters.h"
#include "physical/strategies.h"

typedef struct {
  const Plan *source;
  ExprList projection;
  ExprList filters;        // the parts of the lowest filter
  ExprList upper_filters;  // whole conditions that must stay apart from it, highest first
} ScanShape;

bool is_scan(const Plan *plan) {
  int filter_count = 0;
  if (plan->kind == PLAN_PROJECT) plan = plan_child(plan);
  for (; plan->kind == PLAN_FILTER; plan = plan_child(plan)) filter_count++;
  return plan->kind == PLAN_CSV || (plan->kind == PLAN_CACHED && filter_count <= 1);
}

static ScanShape scan_shape(Arena *arena, const Plan *plan) {
  ScanShape shape = {.projection = plan->kind == PLAN_PROJECT ? plan->exprs : plan->output};
  if (plan->kind == PLAN_PROJECT) plan = plan_child(plan);
  for (; plan->kind == PLAN_FILTER; plan = plan_child(plan)) {
    if (plan_child(plan)->kind == PLAN_FILTER) {
      LIST_PUSH(arena, shape.upper_filters, plan->condition);
    } else {
      shape.filters = conjuncts_of(arena, plan->condition);
    }
  }
  shape.source = plan;
  return shape;
}

// Adds the projection, unless it would change nothing that the node above can notice.
static const Physical *project_if_needed(Arena *arena, ExprList projection, const Physical *child,
                                         bool ordered) {
  ColumnMap wanted = column_set(arena, projection);
  bool same_columns = ordered ? columns_same_ids(projection, child->output)
                              : projection.count == child->output.count &&
                                    columns_include_all(&wanted, child->output);
  if (same_columns && exprs_are_columns(projection)) return child;
  return physical_project(arena, projection, child);
}

static const Physical *filter_if_needed(const Context *context, ExprList parts,
                                        const Physical *child) {
  if (parts.count == 0) return child;
  return physical_filter(context->arena, function_conjunction(context, parts), child);
}

static int by_name_then_id(const void *first, const void *second) {
  const Expr *a = *(const Expr *const *)first, *b = *(const Expr *const *)second;
  int order = strcmp(a->name, b->name);
  return order ? order : a->id - b->id;
}

static const Physical *plan_cache_scan(Planner *planner, ScanShape shape, bool ordered) {
  Arena *arena = planner->arena;
  ColumnMap used = columns_used(arena, exprs_concat(arena, shape.projection, shape.filters));
  Physical scan = {.kind = PHYSICAL_CACHE_SCAN, .exprs = shape.filters};
  scan.cache.data = shape.source->cached;
  scan.cache.columns = shape.source->output;
  scan.cache.pruning = planner->context->settings->cache_pruning;

  bool projects_alone = exprs_are_columns(shape.projection) &&
                        column_set(arena, shape.projection).count == used.count;
  if (projects_alone) {
    scan.output = shape.projection;
  } else {
    ColumnMap seen = column_map(arena);
    LIST_EACH(column, shape.source->output) {
      if (!column_map_has(&used, column) || column_map_has(&seen, column)) continue;
      column_map_put(&seen, column->id, column);
      LIST_PUSH(arena, scan.output, column);
    }
    if (scan.output.count > 1) {
      qsort(scan.output.items, (size_t)scan.output.count, sizeof(Expr *), by_name_then_id);
    }
  }
  const Physical *rows =
      filter_if_needed(planner->context, shape.filters, physical_new(arena, scan));
  return projects_alone ? rows : project_if_needed(arena, shape.projection, rows, ordered);
}

// Which files pass the filters, which use only the columns that folder names give.
static bool select_files(Planner *planner, const CsvRelation *relation, ExprList folder_columns,
                         ExprList filters, bool *keep) {
  Arena *arena = planner->arena;
  const Expr *condition = function_conjunction(planner->context, filters);
  LIST_EACH(file, relation->files) {
    Value passes = {.i = true};
    if (condition) {
      ExprList values = {0};
      LIST_EACH(column, folder_columns) {
        LIST_PUSH(arena, values,
                  expr_literal(arena, column->type, file.partition_values[column_index]));
      }
      const Expr *test = expr_substitute(arena, condition, folder_columns, values);
      TRY(eval_constant(arena, test, &passes, planner->error));
    }
    keep[file_index] = !passes.null && passes.i;
  }
  return true;
}

// Shares the filters out between choosing files and reading rows. Returns those left to test.
static ExprList assign_filters(const Context *context, ExprList filters, ExprList file_columns,
                               ExprList folder_columns, Physical *scan) {
  Arena *arena = context->arena;
  ColumnMap from_folders = column_set(arena, folder_columns);
  ExprList remaining = {0};
  LIST_EACH(filter, filters) {
    const Expr *on_rows = expr_is_deterministic(filter) ? filter : NULL, *on_files = NULL;
    if (on_rows && expr_uses_any(filter, &from_folders)) {
      on_rows = condition_within(context, filter, file_columns);
      if (!expr_contains(filter, EXPR_SUBQUERY)) {
        on_files = condition_within(context, filter, folder_columns);
      }
    }
    if (on_files) exprs_add_distinct(arena, &scan->csv.partition_filters, on_files);
    if (on_rows) LIST_PUSH(arena, scan->exprs, on_rows);
    if (on_rows && source_filter_accepts(on_rows)) LIST_PUSH(arena, scan->csv.pushed, on_rows);
    if (!on_files || !expr_equal(on_files, filter)) exprs_add_distinct(arena, &remaining, filter);
  }
  return remaining;
}

static const Physical *plan_file_scan(Planner *planner, ScanShape shape, bool ordered) {
  const Context *context = planner->context;
  Arena *arena = planner->arena;
  const CsvRelation *relation = shape.source->csv;
  ExprList columns = shape.source->output;
  ExprList file_columns = exprs_range(columns, 0, relation->data_field_count);
  ExprList folder_columns = exprs_range(columns, relation->data_field_count, columns.count);

  Physical scan = {.kind = PHYSICAL_CSV_SCAN, .csv = {.relation = relation, .columns = columns}};
  ExprList remaining = assign_filters(context, shape.filters, file_columns, folder_columns, &scan);
  bool *keep = NEW_ARRAY(arena, bool, relation->files.count);
  if (!select_files(planner, relation, folder_columns, scan.csv.partition_filters, keep)) {
    return NULL;
  }
  scan.csv.partitions = csv_relation_split(arena, relation, keep, context->settings);

  ColumnMap used = columns_used(arena, shape.projection);
  LIST_EACH(filter, remaining) columns_add_used(&used, filter);
  LIST_EACH(filter, shape.upper_filters) columns_add_used(&used, filter);
  scan.output = exprs_concat(arena, columns_kept(arena, file_columns, &used), folder_columns);

  const Physical *rows = filter_if_needed(context, remaining, physical_new(arena, scan));
  for (int i = shape.upper_filters.count - 1; i >= 0; i--) {
    rows = physical_filter(arena, shape.upper_filters.items[i], rows);
  }
  return project_if_needed(arena, shape.projection, rows, ordered);
}

const Physical *plan_scan(Planner *planner, const Plan *plan, bool ordered) {
  ScanShape shape = scan_shape(planner->arena, plan);
  if (shape.source->kind == PLAN_CSV) return plan_file_scan(planner, shape, ordered);
  return plan_cache_scan(planner, shape, ordered);
}
