// Aggregation in every phase. All three of Spark's strategies group by hashing here; they differ
// in the order that groups come out in.
#include "aggregates/accumulator.h"
#include "aggregates/aggregates.h"
#include "column/key_table.h"
#include "operators/group_order.h"
#include "operators/sort.h"
#include "operators/sorter.h"

// With this many groups, Spark's ObjectHashAggregate sets their buffers aside, sorts the remaining
// input, and merges the old buffers in last.
enum { OBJECT_HASH_GROUPS = 128 };

typedef struct {
  const Expr *call;
  Accumulator *accumulator;
  Accumulator *set_aside;
  bool merging, finishing;
  int width;             // of its inputs, or of its buffer when merging
  const int *positions;  // of those columns among the operator's
  Program *filter;       // with a filter, inputs are evaluated apart, and only for rows that pass
  Program *filtered_inputs;
} Measure;

typedef struct {
  Cursor cursor;
  Arena *arena, *scratch;
  const Physical *node;
  Measure *measures;
  int measure_count;

  Program *columns;  // the keys and what the measures read
  const int *key_positions;
  bool borrow_keys;
  KeyTable *table;  // NULL without keys
  KeyCoder *coder;
  int group_count;
  bool sorted_output;

  Program *results;
  int32_t *order;
  int emitted;
} Aggregate;

static bool feed_measure(Aggregate *self, Measure *measure, const Batch *input,
                         const Batch *columns, const int32_t *groups, Error *error) {
  TRY(accumulator_grow(measure->accumulator, self->group_count, error));
  if (!measure->filter) {
    Batch own = batch_pick(self->scratch, columns, measure->positions, measure->width);
    return measure->merging ? accumulator_merge(measure->accumulator, &own, groups, error)
                            : accumulator_update(measure->accumulator, &own, groups, error);
  }
  const int32_t *rows;
  int count;
  TRY(program_select(measure->filter, input, &rows, &count, error));
  if (count == 0) return true;
  Batch passed = batch_gather(self->scratch, input, rows, count), own;
  TRY(program_run(measure->filtered_inputs, &passed, &own, error));
  int32_t *own_groups = groups ? RAW_ARRAY(self->scratch, int32_t, count) : NULL;
  for (int i = 0; groups && i < count; i++) own_groups[i] = groups[rows[i]];
  return accumulator_update(measure->accumulator, &own, own_groups, error);
}

static bool feed_rows(Aggregate *self, const Batch *input, const Batch *columns,
                      const int32_t *groups, int start, int end, Error *error) {
  if (start == end) return true;
  Batch input_part = batch_slice(self->scratch, input, start, end - start);
  Batch columns_part = batch_slice(self->scratch, columns, start, end - start);
  for (int m = 0; m < self->measure_count; m++) {
    TRY(feed_measure(self, &self->measures[m], &input_part, &columns_part,
                     groups ? groups + start : NULL, error));
  }
  return true;
}

static bool set_buffers_aside(Aggregate *self, Error *error) {
  for (int m = 0; m < self->measure_count; m++) {
    Measure *measure = &self->measures[m];
    measure->set_aside = measure->accumulator;
    TRY(accumulator_new(self->arena, measure->call, &measure->accumulator, error));
  }
  return self->sorted_output = true;
}

static bool consume_batch(Aggregate *self, const Batch *input, Error *error) {
  arena_reset(self->scratch);
  Batch columns;
  TRY(program_run(self->columns, input, &columns, error));
  if (!self->table) return feed_rows(self, input, &columns, NULL, 0, input->rows, error);

  int32_t *groups = RAW_ARRAY(self->scratch, int32_t, input->rows);
  Batch keys = batch_pick(self->scratch, &columns, self->key_positions, self->node->keys.count);
  TRY(key_coder_add(self->coder, &keys, self->borrow_keys, groups, error));
  int seen = self->group_count, start = 0;
  self->group_count = key_table_keys(self->table)->rows;
  if (self->node->aggregate.strategy == AGGREGATE_OBJECT_HASH && !self->sorted_output &&
      self->group_count >= OBJECT_HASH_GROUPS) {
    for (; seen < OBJECT_HASH_GROUPS; start++) seen = MAX(seen, groups[start] + 1);
    TRY(feed_rows(self, input, &columns, groups, 0, start, error));
    if (start < input->rows) TRY(set_buffers_aside(self, error));
  }
  return feed_rows(self, input, &columns, groups, start, input->rows, error);
}

static bool consume(Aggregate *self, Cursor *input, Error *error) {
  for (;;) {
    Batch batch;
    TRY(cursor_next(input, BATCH_ROWS, &batch, error));
    if (batch.rows == 0) break;
    TRY(consume_batch(self, &batch, error));
  }
  TRY(row_numbers_new(self->arena, self->group_count, &self->order, error));
  for (int m = 0; m < self->measure_count; m++) {
    Measure *measure = &self->measures[m];
    TRY(accumulator_grow(measure->accumulator, self->group_count, error));
    if (!measure->set_aside) continue;
    Batch early;
    TRY(accumulator_buffers(measure->set_aside, self->order, OBJECT_HASH_GROUPS, self->scratch,
                            &early, error));
    TRY(accumulator_merge(measure->accumulator, &early, self->order, error));
  }
  if (!self->table) return true;
  const Batch *keys = key_table_keys(self->table);
  if (!self->sorted_output) {
    order_hashed_groups(self->scratch, self->node, keys, self->order);
    return true;
  }
  return sort_rows(self->cursor.task, ordering_ascending(self->arena, keys->width), keys->columns,
                   self->order, keys->rows, error);
}

static bool aggregate_next(Cursor *cursor, int want, Batch *out, Error *error) {
  Aggregate *self = (Aggregate *)cursor;
  int count = MIN(want, self->group_count - self->emitted);
  if (count == 0) return true;
  const int32_t *groups = self->order + self->emitted;
  self->emitted += count;
  arena_reset(self->scratch);
  Batch batch = {.rows = count};
  if (self->table) batch = batch_take(self->scratch, key_table_keys(self->table), groups, count);
  for (int m = 0; m < self->measure_count; m++) {
    Measure *measure = &self->measures[m];
    Vector result;
    Batch own = {count, 1, &result};
    if (measure->finishing) {
      TRY(accumulator_results(measure->accumulator, groups, count, self->scratch, &result, error));
    } else {
      TRY(accumulator_buffers(measure->accumulator, groups, count, self->scratch, &own, error));
    }
    batch = batch_beside(self->scratch, &batch, &own);
  }
  return program_run(self->results, &batch, out, error);
}

// Adds what the measures read to `columns`.
static bool prepare_measures(Aggregate *self, Opening opening, ExprList *columns, Error *error) {
  const Physical *node = self->node, *child = only_child(node);
  self->measure_count = node->aggregate.functions.count;
  self->measures = NEW_ARRAY(self->arena, Measure, self->measure_count);
  int buffer_start = 0;
  LIST_EACH(call, node->aggregate.functions) {
    Measure *measure = &self->measures[call_index];
    AggregatePhase phase = call->aggregate.phase;
    measure->call = call;
    measure->merging = phase == PHASE_PARTIAL_MERGE || phase == PHASE_FINAL;
    measure->finishing = phase == PHASE_COMPLETE || phase == PHASE_FINAL;
    TRY(accumulator_new(self->arena, call, &measure->accumulator, error));
    ExprList inputs = aggregate_inputs(call);
    if (measure->merging) {
      int width = aggregate_buffer_schema(self->arena, call)->field_count;
      inputs = exprs_range(node->aggregate.buffers, buffer_start, buffer_start + width);
      buffer_start += width;
    } else if (aggregate_filter(call)) {
      measure->filter = program_over(opening, EXPRS(self->arena, aggregate_filter(call)), child);
      measure->filtered_inputs = program_over(opening, inputs, child);
      continue;
    }
    measure->width = inputs.count;
    measure->positions = columns_include(self->arena, columns, inputs);
  }
  return true;
}

// The sort under a SortAggregate is stable and by the keys alone, so sorting the groups afterwards
// gives the same result for far less work.
static const Physical *input_without_sort(const Physical *node) {
  const Physical *child = only_child(node);
  if (node->aggregate.strategy != AGGREGATE_SORT || child->kind != PHYSICAL_SORT ||
      child->order.count != node->keys.count) {
    return child;
  }
  bool ties_move = sort_nulls_disturb_ties(child->order);
  LIST_EACH(call, node->aggregate.functions) {
    if (ties_move && aggregate_picks_by_position(call)) return child;
  }
  return only_child(child);
}

bool aggregate_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  Arena *arena = opening.arena;
  Aggregate *self = CURSOR_NEW(opening, Aggregate, aggregate_next);
  self->arena = arena;
  self->scratch = arena_child(arena);
  self->node = node;
  self->sorted_output = node->aggregate.strategy == AGGREGATE_SORT;
  Cursor *input;
  TRY(cursor_open(opening, input_without_sort(node), &input, error));

  ExprList columns = {0};
  self->key_positions = columns_include(arena, &columns, node->keys);
  self->borrow_keys = results_last(input->lasting, node->keys);
  TRY(prepare_measures(self, opening, &columns, error));
  self->columns = program_over(opening, columns, only_child(node));
  if (node->keys.count > 0) {
    bool numbered = self->measure_count > 0 || node->aggregate.strategy == AGGREGATE_OBJECT_HASH;
    self->table = key_table_new(arena, schema_of(arena, node->keys),
                                numbered ? KEYS_NUMBERED : KEYS_GATHERED);
    self->coder = key_coder_new(arena, self->table);
  } else {
    self->group_count = 1;
  }
  TRY(consume(self, input, error));

  ExprList made = exprs_concat(arena, exprs_to_columns(arena, node->keys), node->aggregate.results);
  self->results = program_new(arena, node->exprs, made, opening.partition);
  self->cursor.expected_rows = self->group_count;
  // The keys stay in the table, while a function's result may be made for one batch.
  self->cursor.lasting = results_last(results_last(false, node->aggregate.results), node->exprs);
  *out = &self->cursor;
  return true;
}
