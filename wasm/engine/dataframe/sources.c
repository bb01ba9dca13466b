// The frames that start from nothing: spark.range and createDataFrame.
#include "column/wire.h"
#include "dataframe/step.h"

static bool range(Step *step) {
  RangeSpec spec = {.slices = json_int(step->request, "count", 0)};
  TRY(read_long(step->request, "start", &spec.start, step->error));
  TRY(read_long(step->request, "end", &spec.end, step->error));
  TRY(read_long(step->request, "stride", &spec.step, step->error));
  if (spec.step == 0)
    return error_raise(step->error, ERR_REQUIREMENT, "requirement failed: step (0) cannot be 0");
  if (spec.slices < 1)
    return error_raise(step->error, ERR_REQUIREMENT, "Positive number of partitions required");
  const Expr *id = expr_column(step->scope->context, "id", type_of(TYPE_LONG), false);
  return step_finish(step, (Plan){PLAN_RANGE, .output = EXPRS(step->arena, id), .range = spec});
}

static bool check_required_values(Step *step, const Type *schema, const Table *table) {
  LIST_EACH(batch, table->batches) {
    for (int c = 0; c < batch.width; c++) {
      if (schema->fields[c].nullable || !batch.columns[c].nulls) continue;
      return error_unsupported(step->error, "null in the column %s, which is not nullable",
                               schema->fields[c].name);
    }
  }
  return true;
}

static bool local(Step *step) {
  const Type *schema;
  Table *table = NEW(step->arena, Table);
  TRY(dataframe_type(step->arena, json_get(step->request, "schema"), &schema, step->error));
  if (schema->id != TYPE_STRUCT)
    return error_raise(step->error, ERR_PROTOCOL, "A schema must be a struct.");
  TRY(wire_read_table(step->arena, schema, step->payload, table, step->error));
  TRY(check_required_values(step, schema, table));
  ExprList output = {0};
  for (int i = 0; i < schema->field_count; i++) {
    Field field = schema->fields[i];
    LIST_PUSH(step->arena, output,
              expr_column(step->scope->context, field.name, field.type, field.nullable));
  }
  int slices = json_int(step->request, "count", step->scope->context->settings->parallelism);
  if (slices < (table->rows > 0) || slices > PLAN_MAX_PARTITIONS)
    return error_unsupported(step->error, "these rows in %d partitions", slices);
  return step_finish(step, (Plan){PLAN_RDD, .output = output, .local = table, .slices = slices});
}

const StepEntry source_steps[] = {{"range", range, 0}, {"local", local, 0}, {0}};
