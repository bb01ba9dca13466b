// What a FROM clause names: views, common table expressions, VALUES and table functions.
#include "analyzer/resolver.h"

const Plan *resolve_table(Analyzer *analyzer, const Plan *plan) {
  for (int i = analyzer->tables.count - 1; i >= 0; i--) {
    if (name_equal(analyzer->tables.items[i]->name, plan->name)) return analyzer->tables.items[i];
  }
  const Plan *view =
      analyzer->catalog->find_view(analyzer->catalog->state, analyzer->arena, plan->name);
  if (view) return view;
  analyze_fail_no_view(plan->name, analyzer->error);
  return fail_passed_on(analyzer, AT(plan));
}

static const Expr *values_column(Analyzer *analyzer, ExprList values, int width, int index) {
  const char *name = arena_printf(analyzer->arena, "col%d", index + 1);
  const Type *type = values.items[index]->type;
  bool nullable = false;
  for (int i = index; i < values.count; i += width) {
    const Expr *value = values.items[i];
    if (!(type = wider_without_text(analyzer, type, value->type))) {
      return fail_resolving(analyzer, NOWHERE, ERR_VALUES_TYPES,
                            "Invalid inline table. Found incompatible types in the column `%s` for "
                            "inline table.",
                            name);
    }
    nullable |= value->nullable;
  }
  return expr_column(analyzer->context, name, type, nullable);
}

static const Table *values_table(Analyzer *analyzer, ExprList values, ExprList columns) {
  Arena *arena = analyzer->arena;
  Table *table = NEW(arena, Table);
  int width = columns.count, total = values.count / width;
  for (int start = 0; start < total; start += BATCH_ROWS) {
    Batch batch = batch_new(arena, width, MIN(BATCH_ROWS, total - start));
    LIST_EACH(column, columns) {
      Vector *vector = &batch.columns[column_index];
      *vector = vector_new_nullable(arena, column->type, batch.rows);
      for (int row = 0; row < batch.rows; row++) {
        const Expr *value = values.items[(start + row) * width + column_index];
        if (!(value = fold_to_literal(analyzer, value, column->type))) return NULL;
        vector_set(vector, row, value->value);
      }
    }
    if (!table_append(arena, table, &batch, analyzer->error)) return NULL;
  }
  return table;
}

const Plan *resolve_values(Analyzer *analyzer, const Plan *plan) {
  ExprList values = plan->exprs;
  if (!exprs_map(analyzer->arena, &values, resolve_expr, &(Scope){.analyzer = analyzer}))
    return NULL;
  LIST_EACH(value, values) {
    if (expr_is_foldable(value)) continue;
    return fail_resolving(analyzer, AT(value), ERR_VALUES_NOT_CONSTANT,
                          "Invalid inline table. Cannot evaluate the expression \"%s\" in inline "
                          "table definition.",
                          pretty(analyzer, value));
  }
  Plan node = {.kind = PLAN_LOCAL};
  for (int i = 0; i < plan->count; i++) {
    const Expr *found = values_column(analyzer, values, (int)plan->count, i);
    if (!found) return NULL;
    Expr column = *found;
    if (plan->names.count) column.name = plan->names.items[i];
    LIST_PUSH(analyzer->arena, node.output, expr_new(analyzer->arena, column));
  }
  if (!(node.local = values_table(analyzer, values, node.output))) return NULL;
  return finish_node(analyzer, node);
}

static const Plan *resolve_range(Analyzer *analyzer, ExprList args) {
  int64_t numbers[4] = {0, 0, 1, 0};
  if (args.count < 1 || args.count > 4) {
    return fail_unsupported(analyzer, "range() with other than one to four arguments");
  }
  LIST_EACH(arg, args) {
    const Expr *number = resolve_expr(arg, &(Scope){.analyzer = analyzer});
    if (!number) return NULL;
    if (!expr_is_foldable(number) || !type_is_numeric(number->type)) {
      return fail_unsupported(analyzer, "range() of anything but constant numbers");
    }
    if (!(number = fold_to_literal(analyzer, number, type_of(TYPE_LONG)))) return NULL;
    if (number->value.null) return fail_unsupported(analyzer, "range() of null");
    numbers[args.count == 1 ? 1 : arg_index] = number->value.i;
  }
  if (numbers[2] == 0 || numbers[3] < 0 || numbers[3] > PLAN_MAX_PARTITIONS) {
    return fail_unsupported(analyzer, "range() with this step or number of partitions");
  }
  const Expr *id = expr_column(analyzer->context, "id", type_of(TYPE_LONG), false);
  return finish_node(analyzer,
                     (Plan){.kind = PLAN_RANGE,
                            .output = EXPRS(analyzer->arena, id),
                            .range = {numbers[0], numbers[1], numbers[2], (int)numbers[3]}});
}

const Plan *resolve_table_call(Analyzer *analyzer, const Plan *plan) {
  const Expr *call = plan->exprs.items[0];
  if (name_equal(call->name, "range")) return resolve_range(analyzer, call->args);
  const Plan *one_row = finish_node(analyzer, (Plan){.kind = PLAN_ONE_ROW});
  Plan generate = {
      .kind = PLAN_GENERATE, .exprs = plan->exprs, .children = PLANS(analyzer->arena, one_row)};
  const Plan *result = resolve_generate(analyzer, &generate);
  Error *error = analyzer->error;
  if (result || !(error_is(error, ERR_NO_ROUTINE) || error_is(error, ERR_NOT_GENERATOR)))
    return result;
  return fail_resolving(analyzer, AT(call), ERR_NO_TABLE_FUNCTION,
                        "Could not resolve `%s` to a table-valued function.\nLarder has range and "
                        "the generators, such as explode.",
                        call->name);
}

const Plan *resolve_rename(Analyzer *analyzer, const Plan *plan) {
  const Plan *child = plan->children.items[0];
  if (plan->names.count != child->output.count) {
    return fail_resolving(analyzer, AT(plan), ERR_RENAME_COUNT,
                          "The number of columns or variables assigned or aliased: %d does not "
                          "match the number of source expressions: %d.",
                          child->output.count, plan->names.count);
  }
  ExprList items = {0};
  LIST_EACH(column, child->output) {
    LIST_PUSH(analyzer->arena, items,
              expr_alias(analyzer->context, column, plan->names.items[column_index]));
  }
  return project_node(analyzer, items, child);
}
