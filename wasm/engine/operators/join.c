// Every join. One side is held whole and the other streams past it; the strategy only decides each
// streamed row's span of candidates. Candidate pairs are then listed, tested and turned into rows.
#include "base/memory.h"
#include "operators/join_build.h"

enum { NO_ROW = -1 };

// What a side contributes by itself, beyond matching pairs.
typedef enum { KEEP_NONE, KEEP_UNMATCHED, KEEP_MATCHED, KEEP_ALL } Keep;

typedef struct {
  int32_t streamed[BATCH_ROWS], held[BATCH_ROWS];  // either may be NO_ROW
  int8_t matched[BATCH_ROWS];                      // the column of an existence join
  bool closing[BATCH_ROWS];                        // the streamed row has no more candidates
  int count;
} Pairs;

// Where an output or condition column comes from.
typedef struct {
  enum { FROM_STREAM, FROM_BUILD, FROM_MATCHED } side;
  int position;
} Source;

typedef struct {
  Cursor cursor;
  Arena *scratch;
  const Physical *node;
  bool gives_pairs;
  Keep stream_keeps, build_keeps;
  Program *condition;
  const Source *condition_sources, *output_sources;
  int condition_width, output_width;

  const Broadcast *build;
  uint8_t *build_matched;  // only when the build side keeps rows
  int build_reported;      // its rows before this one have been kept or passed over
  bool reports_build;      // whether that falls to this partition
  KeyCoder *coder;
  Ordering merge_order;
  Span merge_group;

  Cursor *input;  // NULL once it has ended
  int single_asks;
  Program *keys;
  Batch batch;
  Batch no_rows;  // stands in for the batch when there is none, to give nulls of the right types
  Span spans[BATCH_ROWS];
  int row, listed;  // the row whose candidates come next, and how many of them have come
  bool row_matched;
  Pairs pairs;
} Join;

// For NOT IN, a null on either side might equal anything, so it counts as a match.
static void match_nulls(Join *self, const Batch *keys) {
  if (self->build->rows.rows == 0) return;
  for (int i = 0; i < keys->rows; i++) {
    if (self->build->has_null_key || columns_have_null(keys, i)) self->spans[i] = (Span){0, 1};
  }
}

static bool pull_batch(Join *self, int want, Error *error) {
  Batch batch, keys;
  if (self->gives_pairs && (!self->keys || self->build->starts))
    want = want_singly(want, &self->single_asks);
  TRY(cursor_next(self->input, want, &batch, error));
  if (batch.rows == 0) {
    self->input = NULL;
    self->batch = self->no_rows;
    return true;
  }
  self->batch = batch;
  self->row = 0;
  if (!self->keys) {
    for (int i = 0; i < batch.rows; i++) self->spans[i] = (Span){0, self->build->rows.rows};
    return true;
  }
  TRY(program_run(self->keys, &batch, &keys, error));
  if (self->coder) {
    join_match_by_hash(self->build, self->coder, &keys, self->spans);
    if (self->node->join.null_aware) match_nulls(self, &keys);
  } else {
    join_match_by_merge(self->build, self->merge_order, &self->merge_group, &keys, self->spans);
  }
  return true;
}

static inline void add_pair(Pairs *pairs, int32_t streamed, int32_t held, bool closing) {
  pairs->streamed[pairs->count] = streamed;
  pairs->held[pairs->count] = held;
  pairs->closing[pairs->count++] = closing;
}

static void list_build_rows(Join *self, int end, int want) {
  while (self->build_reported < end && self->pairs.count < want) {
    add_pair(&self->pairs, NO_ROW, self->build_reported++, false);
  }
}

// Lists a whole batch without a branch, if none of its rows needs more than one candidate.
static bool list_lone_candidates(Join *self, bool first_settles) {
  Pairs *pairs = &self->pairs;
  const Span *spans = self->spans;
  int rows = self->batch.rows, count = 0, sizes = 0;
  for (int row = 0; row < rows; row++) sizes |= spans[row].end - spans[row].begin;
  TRY(sizes <= 1 || first_settles);
  int keeps_unmatched = self->stream_keeps == KEEP_UNMATCHED || self->stream_keeps == KEEP_ALL;
  for (int row = 0; row < rows; row++) {
    int found = spans[row].begin < spans[row].end;
    pairs->streamed[count] = row;
    pairs->held[count] = spans[row].begin | (found - 1);
    count += found | keeps_unmatched;
  }
  const int32_t *members = self->build->members;
  for (int i = 0; members && i < count; i++) {
    if (pairs->held[i] != NO_ROW) pairs->held[i] = members[pairs->held[i]];
  }
  memset(pairs->closing, true, (size_t)count);
  pairs->count = count;
  self->row = rows;
  return true;
}

static void list_candidates(Join *self, int want) {
  Pairs *pairs = &self->pairs;
  const int32_t *members = self->build->members;
  bool in_key_order = self->merge_order.count > 0 && self->build_keeps != KEEP_NONE;
  bool first_is_enough = !self->gives_pairs && self->build_keeps == KEEP_NONE;
  bool whole_batch = self->row == 0 && self->listed == 0 && self->batch.rows <= want;
  if (whole_batch && !in_key_order &&
      list_lone_candidates(self, first_is_enough && !self->condition))
    return;
  for (; self->row < self->batch.rows; self->row++, self->listed = 0) {
    Span *span = &self->spans[self->row];
    if (in_key_order) list_build_rows(self, span->begin, want);
    if (pairs->count == want) return;
    if (span->begin == span->end || (first_is_enough && self->row_matched && pairs->count == 0)) {
      if (self->stream_keeps != KEEP_NONE) add_pair(pairs, self->row, NO_ROW, true);
      continue;
    }
    if (first_is_enough && !self->condition) span->end = span->begin + 1;
    int at = span->begin + self->listed, stop = at + MIN(span->end - at, want - pairs->count);
    for (; at < stop; at++) add_pair(pairs, self->row, members ? members[at] : at, false);
    self->listed = at - span->begin;
    if (at < span->end) return;
    pairs->closing[pairs->count - 1] = true;
  }
}

static Batch gather_pairs(Join *self, const Source *sources, int width, const int32_t *streamed,
                          const int32_t *held, int count) {
  int misplaced = count != self->batch.rows;
  for (int i = 0; i < count; i++) misplaced |= streamed[i] ^ i;
  Batch batch = batch_new(self->scratch, width, count);
  for (int c = 0; c < width; c++) {
    Vector *column = &batch.columns[c];
    int position = sources[c].position;
    if (sources[c].side == FROM_MATCHED) {
      *column = (Vector){.type = type_of(TYPE_BOOLEAN), .data = self->pairs.matched};
    } else if (sources[c].side == FROM_BUILD) {
      *column = vector_gather(self->scratch, &self->build->rows.columns[position], held, count);
    } else if (misplaced) {
      *column = vector_gather(self->scratch, &self->batch.columns[position], streamed, count);
    } else {
      *column = self->batch.columns[position];
    }
  }
  return batch;
}

// Sets `matched` for the pairs that have both rows and meet the condition.
static bool test_pairs(Join *self, Error *error) {
  Pairs *pairs = &self->pairs;
  for (int i = 0; i < pairs->count; i++)
    pairs->matched[i] = (pairs->streamed[i] | pairs->held[i]) >= 0;
  if (!self->condition) return true;
  int32_t *streamed = RAW_ARRAY(self->scratch, int32_t, 3 * pairs->count);
  int32_t *held = streamed + pairs->count, *origins = held + pairs->count;
  int count = 0;
  for (int i = 0; i < pairs->count; i++) {
    streamed[count] = pairs->streamed[i];
    held[count] = pairs->held[i];
    origins[count] = i;
    count += pairs->matched[i];
    pairs->matched[i] = false;
  }
  if (count == 0) return true;
  Batch batch =
      gather_pairs(self, self->condition_sources, self->condition_width, streamed, held, count);
  const int32_t *passed;
  TRY(program_select(self->condition, &batch, &passed, &count, error));
  for (int i = 0; i < count; i++) pairs->matched[origins[passed[i]]] = true;
  return true;
}

static inline bool keeps(Keep keep, bool matched) {
  return keep == KEEP_ALL || keep == (matched ? KEEP_MATCHED : KEEP_UNMATCHED);
}

// Reduces the tested candidates to the pairs and lone rows that the join gives.
static void choose_pairs(Join *self) {
  Pairs *pairs = &self->pairs;
  int count = 0;
  for (int i = 0; i < pairs->count; i++) {
    int32_t streamed = pairs->streamed[i], held = pairs->held[i];
    bool matched = pairs->matched[i], given;
    if (streamed == NO_ROW) {
      matched = self->build_matched[held];
      given = keeps(self->build_keeps, matched);
    } else {
      if (matched && self->build_matched) self->build_matched[held] = true;
      given = matched && self->gives_pairs;
      if (!given) held = NO_ROW;
      matched |= self->row_matched;
      given |= pairs->closing[i] && keeps(self->stream_keeps, matched);
      self->row_matched = matched && !pairs->closing[i];
    }
    pairs->streamed[count] = streamed;
    pairs->held[count] = held;
    pairs->matched[count] = matched;
    count += given;
  }
  pairs->count = count;
}

static bool join_next(Cursor *cursor, int want, Batch *out, Error *error) {
  Join *self = (Join *)cursor;
  Pairs *pairs = &self->pairs;
  for (pairs->count = 0; pairs->count == 0;) {
    arena_reset(self->scratch);
    if (self->input && self->row == self->batch.rows) TRY(pull_batch(self, want, error));
    if (self->input) {
      list_candidates(self, want);
    } else {
      if (self->reports_build) list_build_rows(self, self->build->rows.rows, want);
      if (pairs->count == 0) return true;
    }
    if (self->gives_pairs && !self->condition && !self->build_matched) continue;
    TRY(task_check(cursor->task, error));
    TRY(test_pairs(self, error));
    choose_pairs(self);
  }
  *out = gather_pairs(self, self->output_sources, self->output_width, pairs->streamed, pairs->held,
                      pairs->count);
  return true;
}

static bool builds_left(const Physical *node) {
  if (node->join.strategy == JOIN_SORT_MERGE) return node->join.type == JOIN_RIGHT;
  return node->join.strategy != JOIN_CARTESIAN && node->join.build_left;
}

static const Physical *build_side(const Physical *node) {
  return node->children.items[!builds_left(node)];
}

static const Physical *stream_side(const Physical *node) {
  return node->children.items[builds_left(node)];
}

static const Source *find_sources(Arena *arena, const Physical *node, ExprList columns) {
  Source *sources = NEW_ARRAY(arena, Source, columns.count);
  LIST_EACH(column, columns) {
    int streamed = exprs_find_id(stream_side(node)->output, column->id);
    int held = exprs_find_id(build_side(node)->output, column->id);
    sources[column_index] = streamed >= 0 ? (Source){FROM_STREAM, streamed}
                            : held >= 0   ? (Source){FROM_BUILD, held}
                                          : (Source){FROM_MATCHED, 0};
  }
  return sources;
}

static void choose_what_to_keep(Join *self) {
  static const Keep LEFT_KEEPS[] = {[JOIN_LEFT] = KEEP_UNMATCHED,
                                    [JOIN_FULL] = KEEP_UNMATCHED,
                                    [JOIN_SEMI] = KEEP_MATCHED,
                                    [JOIN_ANTI] = KEEP_UNMATCHED,
                                    [JOIN_EXISTENCE] = KEEP_ALL};
  JoinType type = self->node->join.type;
  Keep left = LEFT_KEEPS[type];
  Keep right = type == JOIN_RIGHT || type == JOIN_FULL ? KEEP_UNMATCHED : KEEP_NONE;
  self->stream_keeps = builds_left(self->node) ? right : left;
  self->build_keeps = builds_left(self->node) ? left : right;
  self->gives_pairs = type != JOIN_SEMI && type != JOIN_ANTI && type != JOIN_EXISTENCE;
}

// A join that is ready but for its input, `build_matched` and `reports_build`.
static Join *join_new(Opening opening, const Physical *node, const Broadcast *build,
                      ExprList output) {
  Arena *arena = opening.arena;
  Join *self = CURSOR_NEW(opening, Join, join_next);
  self->scratch = arena_child(arena);
  self->node = node;
  self->build = build;
  choose_what_to_keep(self);
  self->output_sources = find_sources(arena, node, output);
  self->output_width = output.count;
  if (node->condition) {
    ExprList columns = {0}, conditions = {0};
    expr_collect_columns(arena, node->condition, &columns);
    expr_collect_conjuncts(arena, node->condition, &conditions);
    self->condition = program_new(arena, conditions, columns, opening.partition);
    self->condition_sources = find_sources(arena, node, columns);
    self->condition_width = columns.count;
  }
  ExprList keys = builds_left(node) ? node->join.right_keys : node->keys;
  if (keys.count > 0) self->keys = program_over(opening, keys, stream_side(node));
  if (build->table) self->coder = key_coder_new(arena, build->table);
  if (!build->table) self->merge_order = ordering_ascending(arena, keys.count);
  self->no_rows = row_store_new(arena, schema_of(arena, stream_side(node)->output))->all;
  self->batch = self->no_rows;
  return self;
}

static bool open_build_side(Opening opening, const Physical *node, const Broadcast **out,
                            Error *error) {
  const Physical *side = build_side(node);
  JoinStrategy strategy = node->join.strategy;
  if (strategy == JOIN_BROADCAST_HASH || strategy == JOIN_NESTED_LOOP) {
    *out = exchange_under(side)->exchange.broadcast;
    opening.task->metrics.cost += (*out)->cost / MAX(1, physical_partition_count(node));
    return true;
  }
  if (strategy == JOIN_CARTESIAN) opening.partition %= physical_partition_count(side);
  Cursor *input;
  Broadcast *build;
  TRY(cursor_open(opening, side, &input, error));
  TRY(join_build(opening, input, side, builds_left(node) ? node->keys : node->join.right_keys,
                 strategy == JOIN_SHUFFLED_HASH, &build, error));
  *out = build;
  return true;
}

// To keep rows of a broadcast side, one task must learn what every partition matches.
static bool match_all_partitions(Opening opening, const Join *owner, Error *error) {
  const Physical *side = stream_side(owner->node);
  opening.arena = arena_child(opening.arena);
  for (opening.partition = 0; opening.partition < physical_partition_count(side);
       opening.partition++) {
    Join *pass = join_new(opening, owner->node, owner->build, (ExprList){0});
    pass->build_matched = owner->build_matched;
    pass->gives_pairs = false;
    pass->stream_keeps = KEEP_NONE;
    TRY(cursor_open(opening, side, &pass->input, error));
    Batch nothing;
    TRY(cursor_next(&pass->cursor, BATCH_ROWS, &nothing, error));
    arena_reset(opening.arena);
  }
  return true;
}

bool join_open_keeping(Opening opening, const Physical *node, ExprList kept, Cursor **out,
                       Error *error) {
  const Broadcast *build;
  TRY(open_build_side(opening, node, &build, error));
  Join *self = join_new(opening, node, build, kept);
  *out = &self->cursor;
  if (self->build_keeps != KEEP_NONE) {
    self->build_matched = arena_try_raw(opening.arena, (size_t)build->rows.rows + 1);
    if (!self->build_matched) return memory_fail(error);
    memset(self->build_matched, 0, (size_t)build->rows.rows);
    self->reports_build = true;
  }
  if (self->reports_build && node->join.strategy == JOIN_NESTED_LOOP) {
    self->reports_build = opening.partition == physical_partition_count(node) - 1;
    if (self->reports_build) TRY(match_all_partitions(opening, self, error));
    if (!self->gives_pairs || opening.partition >= physical_partition_count(stream_side(node))) {
      return true;
    }
  }
  if (node->join.strategy == JOIN_CARTESIAN) {
    opening.partition /= physical_partition_count(build_side(node));
  }
  TRY(cursor_open(opening, stream_side(node), &self->input, error));
  self->cursor.lasting = self->input->lasting;
  return true;
}

bool join_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  return join_open_keeping(opening, node, node->output, out, error);
}
