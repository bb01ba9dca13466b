// Each column is an axis, and a key's cell is the sum of its positions times the axes' strides. A
// key that falls off an axis makes the grid be laid out again, with that axis twice as long.
#include "column/key_grid.h"

#include "base/loop_hints.h"
#include "base/memory.h"

enum { WIDEST_RANGE = 1 << 24, MOST_LISTED = 1 << 13 };
// A grid within the processor's caches may be very sparse. Sizes are in words of 32 bits.
enum { CACHED_WORDS = 1 << 20, CACHED_WORDS_PER_KEY = 256 };
enum { MOST_WORDS = 1 << 24, WORDS_PER_KEY = 16, FREE_KEYS = 16 };

// An integer's position is its distance from `origin`, and null comes after the last. Where that
// will not do, a value's position is its row in `listed`.
typedef struct {
  int64_t origin;
  uint32_t span;
  bool has_null;
  RowStore *listed;
  KeyHash *list_index;
  uint32_t stride;
} Axis;

struct KeyGrid {
  Arena *arena;
  RowStore *keys;
  bool gives_ids;
  Axis *axes;
  uint32_t *cells;   // each a key's row plus one, or a bit; NULL when not laid out
  uint32_t outside;  // the cell after the last, which stays empty
};

struct GridProbe {
  KeyGrid *grid;
  Arena *arena, *scratch;
  HashProbe **lists;  // by axis
};

static void free_cells(void *grid) {
  memory_free(((KeyGrid *)grid)->cells);
  ((KeyGrid *)grid)->cells = NULL;
}

KeyGrid *key_grid_new(Arena *arena, RowStore *keys, bool gives_ids) {
  KeyGrid *grid = NEW(arena, KeyGrid);
  *grid = (KeyGrid){.arena = arena,
                    .keys = keys,
                    .gives_ids = gives_ids,
                    .axes = NEW_ARRAY(arena, Axis, keys->all.width)};
  arena_defer(arena, free_cells, grid);
  return grid;
}

GridProbe *grid_probe_new(Arena *arena, KeyGrid *grid) {
  GridProbe *self = NEW(arena, GridProbe);
  *self = (GridProbe){grid, arena, arena_child(arena),
                      NEW_ARRAY(arena, HashProbe *, grid->keys->all.width)};
  return self;
}

static bool look_up_listed(GridProbe *self, int c, Vector column, int rows, MissPolicy policy,
                           int32_t *positions, Error *error) {
  if (!self->lists[c]) self->lists[c] = hash_probe_new(self->arena, self->grid->axes[c].list_index);
  return hash_probe_run(self->lists[c], &(Batch){rows, 1, &column}, policy, positions, error);
}

// A value that is off the axis gets the position UINT32_MAX.
static void place_in_range(Axis axis, const Vector *column, int rows, uint32_t *restrict out) {
  const void *data = column->data;
#define PLACE(ctype, Unsigned)                                                      \
  for (int i = 0; i < rows; i++) {                                                  \
    Unsigned distance = (Unsigned)((const ctype *)data)[i] - (Unsigned)axis.origin; \
    out[i] = distance < axis.span ? (uint32_t)distance : UINT32_MAX;                \
  }                                                                                 \
  break
  switch (column->type->layout) {
    case LAYOUT_I8: PLACE(int8_t, uint32_t);
    case LAYOUT_I16: PLACE(int16_t, uint32_t);
    case LAYOUT_I32: PLACE(int32_t, uint32_t);
    default: PLACE(int64_t, uint64_t);
  }
#undef PLACE
  const uint8_t *nulls = column->nulls;
  uint32_t of_null = axis.has_null ? axis.span : UINT32_MAX;
  for (int i = 0; nulls && i < rows; i++) out[i] = nulls[i] ? of_null : out[i];
}

// Gives each key's cell, and says whether any is outside the grid.
static bool locate(GridProbe *self, const Batch *keys, MissPolicy policy, uint32_t **out,
                   bool *any_outside, Error *error) {
  int rows = keys->rows;
  uint32_t *restrict cells = *out = RAW_ARRAY(self->scratch, uint32_t, rows);
  uint32_t *restrict positions = RAW_ARRAY(self->scratch, uint32_t, rows);
  uint32_t outside = self->grid->outside, greatest = 0;
  for (int c = 0; c < keys->width; c++) {
    Axis axis = self->grid->axes[c];
    if (axis.listed)
      TRY(look_up_listed(self, c, keys->columns[c], rows, policy, (int32_t *)positions, error));
    else
      place_in_range(axis, &keys->columns[c], rows, positions);
    uint32_t length = axis.span + axis.has_null, kept = c ? UINT32_MAX : 0;
    for (int i = 0; i < rows; i++) {
      uint32_t step = positions[i] < length ? positions[i] * axis.stride : outside;
      cells[i] = MIN((cells[i] & kept) + step, outside);
      greatest = MAX(greatest, cells[i]);
    }
  }
  *any_outside = greatest == outside;
  return true;
}

typedef struct {
  int64_t least, greatest;
} Range;

static Range widen(Range range, const Vector *column, int rows) {
#define WIDEN(ctype)                                  \
  for (int i = 0; i < rows; i++) {                    \
    if (vector_is_null(column, i)) continue;          \
    int64_t value = ((const ctype *)column->data)[i]; \
    range.least = MIN(range.least, value);            \
    range.greatest = MAX(range.greatest, value);      \
  }                                                   \
  return range
  switch (column->type->layout) {
    case LAYOUT_I8: WIDEN(int8_t);
    case LAYOUT_I16: WIDEN(int16_t);
    case LAYOUT_I32: WIDEN(int32_t);
    default: WIDEN(int64_t);
  }
#undef WIDEN
}

// Returns false if the integers are too far apart. Distances wrap, so no origin is too extreme.
static bool fit_range(Axis *axis, const Vector *stored, int stored_rows, const Vector *column,
                      int rows) {
  Range range = widen(widen((Range){INT64_MAX, INT64_MIN}, stored, stored_rows), column, rows);
  axis->has_null = stored->nulls || column->nulls;
  if (range.least > range.greatest) return true;
  uint64_t least = (uint64_t)range.least, gap = (uint64_t)range.greatest - least;
  TRY(gap < WIDEST_RANGE);
  bool under = least - (uint64_t)axis->origin >= axis->span;
  bool over = least + gap - (uint64_t)axis->origin >= axis->span;
  if (!under && !over) return true;
  // The first keys are a sample, and so are likely to miss the very ends.
  uint64_t margin = gap / 128, room = axis->span ? gap >> (under && over) : margin;
  uint64_t below = under ? room : margin;
  axis->origin = (int64_t)(least - below);
  axis->span = (uint32_t)(below + gap + 1 + (over ? room : margin));
  return true;
}

static bool list_values(GridProbe *self, int c, const Vector *column, int rows, Error *error) {
  int32_t positions[BATCH_ROWS];
  const Batch *listed = &self->grid->axes[c].listed->all;
  for (int at = 0; at < rows && listed->rows <= MOST_LISTED; at += BATCH_ROWS) {
    TRY(look_up_listed(self, c, vector_slice(column, at), MIN(BATCH_ROWS, rows - at), MISS_COPY,
                       positions, error));
  }
  return true;
}

// Makes an axis long enough for the stored keys and these, or else clears `*fits`.
static bool fit_axis(GridProbe *self, int c, const Batch *keys, bool *fits, Error *error) {
  KeyGrid *grid = self->grid;
  const Batch *stored = &grid->keys->all;
  const Vector *column = &keys->columns[c];
  Axis *axis = &grid->axes[c];
  *fits = !axis->listed && column->type->layout <= LAYOUT_I64 &&
          fit_range(axis, &stored->columns[c], stored->rows, column, keys->rows);
  if (*fits || keys->width == 1) return true;
  if (!axis->listed) {
    const Type *schema = type_struct(grid->arena, &(Field){"", column->type, true}, 1);
    *axis = (Axis){.listed = row_store_new(grid->arena, schema)};
    axis->list_index = key_hash_new(grid->arena, axis->listed);
  }
  TRY(list_values(self, c, &stored->columns[c], stored->rows, error));
  TRY(list_values(self, c, column, keys->rows, error));
  uint32_t count = (uint32_t)axis->listed->all.rows;
  if (count > axis->span) axis->span = MAX(count, 2 * axis->span);
  *fits = count <= MOST_LISTED;
  return true;
}

// Gives the cells that the keys fill to the rows from `next` on, and lists those keys.
static int claim_cells(KeyGrid *grid, const uint32_t *restrict places, int rows, uint32_t next,
                       int32_t *restrict fresh) {
  uint32_t *restrict cells = grid->cells;
  int count = 0;
  for (int i = 0; grid->gives_ids && i < rows; i++) {
    uint32_t held = cells[places[i]], empty = held == 0;
    fresh[count] = i;
    count += (int)empty;
    cells[places[i]] = held | (-empty & (next + (uint32_t)count));
  }
  for (int i = 0; !grid->gives_ids && i < rows; i++) {
    uint32_t word = cells[places[i] / 32], bit = 1u << places[i] % 32;
    fresh[count] = i;
    count += !(word & bit);
    cells[places[i] / 32] = word | bit;
  }
  return count;
}

static uint64_t words_allowed(uint64_t keys) {
  keys += FREE_KEYS;
  return MAX(MIN(CACHED_WORDS, keys * CACHED_WORDS_PER_KEY), MIN(MOST_WORDS, keys * WORDS_PER_KEY));
}

// Leaves the cells NULL if there would be too many.
static bool lay_out(GridProbe *self, const Batch *keys, Error *error) {
  KeyGrid *grid = self->grid;
  const Batch *stored = &grid->keys->all;
  free_cells(grid);
  uint64_t cells_per_word = grid->gives_ids ? 1 : 32, count = 1;
  uint64_t allowed = cells_per_word * words_allowed((uint64_t)stored->rows + (uint64_t)keys->rows);
  int longest = 0;
  for (int c = 0; c < keys->width; c++) {
    bool fits;
    TRY(fit_axis(self, c, keys, &fits, error));
    count *= grid->axes[c].span + grid->axes[c].has_null;
    if (!fits || count > allowed) return true;
    if (grid->axes[c].span > grid->axes[longest].span) longest = c;
  }
  // The longest axis is outermost, so that its unused ends are never touched.
  grid->outside = 1;
  for (int n = 1; n <= keys->width; n++) {
    Axis *axis = &grid->axes[(longest + n) % keys->width];
    axis->stride = grid->outside;
    grid->outside *= axis->span + axis->has_null;
  }
  size_t bytes = (size_t)(count / cells_per_word + 1) * sizeof *grid->cells;
  if (!(grid->cells = memory_try_alloc(bytes))) return memory_fail(error);
  memset(grid->cells, 0, bytes);
  for (int at = 0; at < stored->rows; at += BATCH_ROWS) {
    arena_reset(self->scratch);
    Batch part = batch_slice(self->scratch, stored, at, MIN(BATCH_ROWS, stored->rows - at));
    uint32_t *places;
    bool any_outside;
    TRY(locate(self, &part, MISS_REPORT, &places, &any_outside, error));
    claim_cells(grid, places, part.rows, (uint32_t)at,
                RAW_ARRAY(self->scratch, int32_t, part.rows));
  }
  return true;
}

// Returns whether every key was there.
static bool read_cells(const KeyGrid *grid, const uint32_t *restrict places, int rows,
                       int32_t *restrict ids) {
  const uint32_t *restrict cells = grid->cells;
  uint32_t missing = 0;
  if (!grid->gives_ids) {
    for (int i = 0; i < rows; i++) missing |= ~cells[places[i] / 32] >> places[i] % 32;
    return !(missing & 1);
  }
  SCALAR_LOOP
  for (int i = 0; i < rows; i++) missing |= (uint32_t)(ids[i] = (int32_t)cells[places[i]] - 1);
  return !(missing >> 31);
}

bool grid_probe_add(GridProbe *self, const Batch *keys, bool borrow, int32_t *ids, bool *suits,
                    Error *error) {
  KeyGrid *grid = self->grid;
  uint32_t *places = NULL;
  bool any_outside = true;
  arena_reset(self->scratch);
  if (grid->cells) TRY(locate(self, keys, MISS_COPY, &places, &any_outside, error));
  if (any_outside) TRY(lay_out(self, keys, error));
  if (!(*suits = grid->cells)) return true;
  if (any_outside) TRY(locate(self, keys, MISS_COPY, &places, &any_outside, error));
  if (read_cells(grid, places, keys->rows, ids)) return true;
  int32_t *fresh = RAW_ARRAY(self->scratch, int32_t, keys->rows);
  int count = claim_cells(grid, places, keys->rows, (uint32_t)grid->keys->all.rows, fresh);
  if (grid->gives_ids) read_cells(grid, places, keys->rows, ids);
  Batch added = batch_take(self->scratch, keys, fresh, count);
  return row_store_append(grid->keys, &added, borrow, error);
}

void grid_probe_find(GridProbe *self, const Batch *keys, int32_t *ids) {
  uint32_t *places;
  bool any_outside;
  arena_reset(self->scratch);
  locate(self, keys, MISS_REPORT, &places, &any_outside, NULL);
  read_cells(self->grid, places, keys->rows, ids);
}
