// Aggregates that keep a group's values: collect_list, collect_set, listagg and mode.
#include "aggregates/jvm_order.h"
#include "base/memory.h"
#include "functions/signature.h"
#include "plan/expr_print.h"

// In Expr.flags: of equally frequent values, mode gives the least.
enum { MODE_LEAST = 4 };

static bool unpack_group(Accumulator *self, Arena *scratch, int group, bool is_tally, Contents *out,
                         Error *error) {
  const Type *type = operand_type(self->call, 0);
  return object_unpack(scratch, type, object_bytes(self, group), is_tally, out, error);
}

static bool list_finish(Accumulator *self, Arena *scratch, int group, Value *out, Error *error) {
  Contents list;
  TRY(unpack_group(self, scratch, group, false, &list, error));
  out->items = (Items){list.values, (uint32_t)list.size};
  return true;
}

static bool listagg_finish(Accumulator *self, Arena *scratch, int group, Value *out, Error *error) {
  Contents list;
  TRY(unpack_group(self, scratch, group, false, &list, error));
  if (list.size == 0) return give_null(out);
  Str separator = *(const Str *)self->call->detail;
  Buffer *text = buffer_new(scratch);
  for (int i = 0; i < list.size; i++) {
    if (i > 0) buffer_append(text, separator.bytes, separator.length);
    buffer_append(text, list.values[i].s.bytes, list.values[i].s.length);
  }
  out->s = (Str){text->data, (uint32_t)text->length};
  return !text->failed || memory_fail(error);
}

static bool tally_update(Accumulator *self, const Batch *batch, const int32_t *groups,
                         Error *error) {
  return tally_add(self, &batch->columns[0], NULL, groups, batch->rows, error);
}

static bool tallies_merge(Accumulator *self, const Batch *batch, const int32_t *groups,
                          Error *error) {
  return tally_merge(self, operand_type(self->call, 0), batch, groups, error);
}

static bool set_finish(Accumulator *self, Arena *scratch, int group, Value *out, Error *error) {
  Contents set;
  const int32_t *order;
  TRY(unpack_group(self, scratch, group, true, &set, error));
  TRY(order_as_hash_set(scratch, operand_type(self->call, 0), &set,
                        tally_largest_merged(self, group), &order, error));
  Value *items = arena_try_raw(scratch, (size_t)set.size * sizeof *items);
  if (!items) return memory_fail(error);
  for (int i = 0; i < set.size; i++) items[i] = set.values[order[i]];
  out->items = (Items){items, (uint32_t)set.size};
  return true;
}

static bool mode_finish(Accumulator *self, Arena *scratch, int group, Value *out, Error *error) {
  const Type *type = operand_type(self->call, 0);
  Contents tally;
  const int32_t *order;
  TRY(unpack_group(self, scratch, group, true, &tally, error));
  if (tally.size == 0) return give_null(out);
  TRY(order_as_open_hash_map(scratch, type, &tally, &order, error));
  int best = order[0];
  for (int i = 1; i < tally.size; i++) {
    int64_t lead = tally.counts[order[i]] - tally.counts[best];
    if (lead == 0 && self->call->flags & MODE_LEAST) {
      lead = value_compare(type, tally.values[best], tally.values[order[i]]);
    }
    if (lead > 0) best = order[i];
  }
  *out = tally.values[best];
  return true;
}

static bool refine_list(const Context *context, Expr *call, Error *) {
  call->name = call->function->name;
  call->type = type_array(context->arena, operand_type(call, 0), false);
  call->nullable = false;
  return true;
}

static bool refine_set(const Context *context, Expr *call, Error *error) {
  if (type_is_orderable(operand_type(call, 0))) return refine_list(context, call, error);
  return fail_mismatch(
      context, call, "DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE", error,
      "The input of `collect_set` can't be \"MAP\" or \"COLLATED STRING\" type data.");
}

static bool refine_listagg(const Context *context, Expr *call, Error *error) {
  Value *separator = NEW(context->arena, Value);
  TRY(call_constant(context, call, 1, separator, error));
  if (separator->null) separator->s = (Str){0};
  call->detail = &separator->s;
  return true;
}

static bool refine_mode(const Context *context, Expr *call, Error *error) {
  if (call->args.count == 1) return true;
  Value deterministic;
  TRY(constant_operand(context, call, 1, "deterministic", &deterministic, error));
  if (deterministic.i) call->flags |= MODE_LEAST;
  call->args = exprs_range(call->args, 0, 1);
  return true;
}

static void print_mode(Buffer *out, const Expr *call, PrintStyle style) {
  bool least = call->flags & MODE_LEAST;
  if (least && style != PRINT_PLAN) {
    expr_print_template(out, "mode() WITHIN GROUP (ORDER BY $1 DESC)", call, style);
  } else {
    print_with_tail(out, call, least ? "0, 0, Some(true)" : "0, 0, None", style);
  }
}

#define OBJECT(add, combine, result) \
  .kernel = &(const Kernel) { "buf:o", .update = add, .merge = combine, .finish = result }

FUNCTION_TABLE(collect_aggregates,
               AGGREGATE("collect_list", "any", .aliases = "array_agg", .plan_tail = "0, 0",
                         .refine = refine_list, OBJECT(list_update, list_merge, list_finish)),
               AGGREGATE("collect_set", "any", .plan_tail = "0, 0", .refine = refine_set,
                         OBJECT(tally_update, tallies_merge, set_finish)),
               AGGREGATE("listagg", "string|binary, string|binary!=null -> $1?",
                         .aliases = "string_agg", .plan_tail = "0, 0", .inputs = 1,
                         .refine = refine_listagg, OBJECT(list_update, list_merge, listagg_finish)),
               AGGREGATE("mode", "orderable, boolean^? -> $1?", .refine = refine_mode,
                         .print = print_mode, OBJECT(tally_update, tallies_merge, mode_finish)));
