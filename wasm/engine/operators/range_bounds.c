// Reservoir sampling, the choice of bounds, and a search tree over the words of the bounds' keys.
#include "operators/range_bounds.h"

#include <math.h>

#include "functions/random.h"
#include "operators/operators.h"
#include "operators/sorter.h"

enum { SAMPLES_PER_PARTITION = 100, MAX_SAMPLES = 1000000, OVERSAMPLING = 3 };

typedef struct {
  Arena *arena;
  RowStore *keys;      // every row that has been in the reservoir
  int32_t *reservoir;  // those that are now
  int64_t rows_seen;
} Sample;

// The distinct values of one word, among bounds that agree on all the words before it.
typedef struct WordNode WordNode;
struct WordNode {
  int key, depth;
  int count;
  uint64_t *words;
  int32_t *firsts;  // the first bound with each word, and then the end
  Tie *ties;
  const WordNode **children;  // for the words that do not settle the order
};

struct RangeBounds {
  Arena *arena;
  const Physical *exchange;
  Ordering ordering;
  int map_count, rdd_id, reservoir_size;
  Sample *samples;

  RowStore *candidates;
  int32_t *bounds;  // rows of `candidates`
  const WordNode *root;
};

RangeBounds *range_bounds_new(Arena *arena, const Physical *exchange, int map_count, int rdd_id) {
  RangeBounds *self = NEW(arena, RangeBounds);
  double wanted = MIN((double)SAMPLES_PER_PARTITION * exchange->partitioning.count, MAX_SAMPLES);
  *self = (RangeBounds){.arena = arena_child(arena),
                        .exchange = exchange,
                        .ordering = ordering_of(arena, exchange->partitioning.keys),
                        .map_count = map_count,
                        .rdd_id = rdd_id,
                        .reservoir_size = (int)ceil(OVERSAMPLING * wanted / MAX(map_count, 1)),
                        .samples = NEW_ARRAY(arena, Sample, map_count)};
  for (int m = 0; m < map_count; m++) self->samples[m].arena = arena_child(arena);
  return self;
}

// Scala's byteswap32.
static int32_t scramble(uint32_t seed) {
  return (int32_t)(__builtin_bswap32(seed * 0x9e3775cd) * 0x9e3775cd);
}

bool range_bounds_sample(RangeBounds *self, int map, Cursor *input, Error *error) {
  Opening opening = {input->task, input->task->arena, map};
  ExprList order = self->exchange->partitioning.keys;
  Program *program = program_over(opening, order, only_child(self->exchange));
  Sample *sample = &self->samples[map];
  arena_reset(sample->arena);
  sample->keys = row_store_new(sample->arena, schema_of(sample->arena, order));
  TRY(row_numbers_new(sample->arena, self->reservoir_size, &sample->reservoir, error));
  Random random = random_new(scramble((uint32_t)map ^ (uint32_t)self->rdd_id << 16));
  Arena *scratch = arena_child(opening.arena);
  int32_t *taken = RAW_ARRAY(opening.arena, int32_t, BATCH_ROWS);
  double seen = 0, size = self->reservoir_size;
  for (;;) {
    Batch batch, keys;
    TRY(cursor_next(input, BATCH_ROWS, &batch, error));
    if (batch.rows == 0) break;
    TRY(program_run(program, &batch, &keys, error));
    int count = 0;
    for (int row = 0; row < batch.rows; row++) {
      double slot = seen++ < size ? seen - 1 : random_double(&random) * seen;
      if (slot >= size) continue;
      sample->reservoir[(int)slot] = sample->keys->all.rows + count;
      taken[count++] = row;
    }
    arena_reset(scratch);
    keys = batch_gather(scratch, &keys, taken, count);
    TRY(row_store_append(sample->keys, &keys, false, error));
  }
  sample->rows_seen = (int64_t)seen;
  return true;
}

static const WordNode *build_node(RangeBounds *self, int first, int end, int key, int depth) {
  Arena *arena = self->arena;
  int size = end - first;
  const Vector *column = &self->candidates->all.columns[key];
  Direction direction = self->ordering.directions[key];
  RowWord *entries = RAW_ARRAY(arena, RowWord, size);
  for (int i = 0; i < size; i++) entries[i].row = self->bounds[first + i];
  ordering_words(direction, column, depth, entries, size);
  WordNode *node = NEW(arena, WordNode);
  *node = (WordNode){.key = key,
                     .depth = depth,
                     .words = NEW_ARRAY(arena, uint64_t, size + 1),
                     .firsts = NEW_ARRAY(arena, int32_t, size + 1),
                     .ties = NEW_ARRAY(arena, Tie, size + 1),
                     .children = NEW_ARRAY(arena, const WordNode *, size + 1)};
  for (int start = 0, stop; start < size; start = stop) {
    uint64_t word = entries[start].word;
    stop = run_end(entries, start, size);
    int at = node->count++;
    node->words[at] = word;
    node->firsts[at] = first + start;
    node->ties[at] = ordering_tie(direction, column, depth, word);
    if (node->ties[at] == TIE_NEXT_WORD) {
      node->children[at] = build_node(self, first + start, first + stop, key, depth + 1);
    } else if (node->ties[at] == TIE_EQUAL && key + 1 < self->ordering.count) {
      node->children[at] = build_node(self, first + start, first + stop, key + 1, 0);
    }
  }
  node->words[node->count] = UINT64_MAX;
  node->firsts[node->count] = end;
  return node;
}

// Pools the samples, with a last column saying how many rows each stands for.
static bool pool_samples(RangeBounds *self, Error *error) {
  Arena *scratch = arena_child(self->arena);
  const Type *weight_type = type_of(TYPE_FLOAT);
  ExprList columns = exprs_concat(self->arena, self->exchange->partitioning.keys,
                                  EXPRS(self->arena, expr_null(self->arena, weight_type)));
  self->candidates = row_store_new(self->arena, schema_of(self->arena, columns));
  for (int m = 0; m < self->map_count; m++) {
    const Sample *sample = &self->samples[m];
    int size = (int)MIN(sample->rows_seen, self->reservoir_size);
    for (int at = 0; at < size; at += BATCH_ROWS) {
      arena_reset(scratch);
      int rows = MIN(BATCH_ROWS, size - at);
      Batch keys = batch_gather(scratch, &sample->keys->all, sample->reservoir + at, rows);
      Value weight = {.d = (double)sample->rows_seen / size};
      Vector weights = vector_constant(scratch, weight_type, weight, rows);
      Batch weighted = batch_beside(scratch, &keys, &(Batch){rows, 1, &weights});
      TRY(row_store_append(self->candidates, &weighted, false, error));
    }
  }
  return true;
}

bool range_bounds_choose(RangeBounds *self, int *partitions, Error *error) {
  TRY(pool_samples(self, error));
  const Vector *keys = self->candidates->all.columns;
  const float *weights = keys[self->ordering.count].data;
  int size = self->candidates->all.rows, count = 0;
  int32_t *order;
  TRY(row_numbers_new(self->arena, size, &order, error));
  TRY(sort_rows(NULL, self->ordering, keys, order, size, error));
  int wanted = MIN(self->exchange->partitioning.count, size);
  double total = 0, passed = 0;
  for (int i = 0; i < size; i++) total += weights[order[i]];
  double step = total / MAX(wanted, 1), target = step;
  for (int i = 0; i < size && count < wanted - 1; i++) {
    passed += weights[order[i]];
    if (passed < target) continue;
    if (count > 0 && !ordering_compare(self->ordering, keys, order[i], keys, order[count - 1])) {
      continue;
    }
    order[count++] = order[i];
    target += step;
  }
  self->bounds = order;
  self->root = build_node(self, 0, count, 0, 0);
  *partitions = count + 1;
  return true;
}

// For each row, finds the first of the node's words that is not below its own. The searches go in
// step, so that none waits on its last comparison.
static void search_words(const WordNode *node, const RowWord *entries, int count, int32_t *found) {
  const uint64_t *words = node->words;
  for (int i = 0; i < count; i++) found[entries[i].row] = 0;
  for (int size = node->count + 1; size > 1; size -= size / 2) {
    int half = size / 2;
    for (int i = 0; i < count; i++) {
      int32_t *at = &found[entries[i].row];
      *at += half & -(words[*at + half - 1] < entries[i].word);
    }
  }
}

static int search_bounds(const RangeBounds *self, const Batch *keys, int row, int low, int high) {
  while (low < high) {
    int middle = (low + high) / 2;
    if (ordering_compare(self->ordering, self->candidates->all.columns, self->bounds[middle],
                         keys->columns, row) < 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// Places rows that have reached `node`. Neighbours that go on to the same child go together.
static void locate_from(const RangeBounds *self, const WordNode *node, const Batch *keys,
                        RowWord *entries, int count, int32_t *partitions) {
  ordering_words(self->ordering.directions[node->key], &keys->columns[node->key], node->depth,
                 entries, count);
  bool uniform = run_end(entries, 0, count) == count;
  search_words(node, entries, uniform ? 1 : count, partitions);
  for (int start = 0, end; start < count; start = end) {
    end = run_end(entries, start, count);
    int at = partitions[entries[start].row];
    bool tied = at < node->count && node->words[at] == entries[start].word;
    if (tied && node->children[at]) {
      locate_from(self, node->children[at], keys, entries + start, end - start, partitions);
      continue;
    }
    int low = node->firsts[at];
    int high = tied && node->ties[at] == TIE_UNDECIDED ? node->firsts[at + 1] : low;
    for (int i = start; i < end; i++) {
      int row = entries[i].row;
      partitions[row] = low == high ? low : search_bounds(self, keys, row, low, high);
    }
  }
}

void range_bounds_locate(const RangeBounds *self, Arena *scratch, const Batch *keys,
                         int32_t *partitions) {
  RowWord *entries = RAW_ARRAY(scratch, RowWord, keys->rows);
  for (int i = 0; i < keys->rows; i++) entries[i].row = i;
  locate_from(self, self->root, keys, entries, keys->rows, partitions);
}
