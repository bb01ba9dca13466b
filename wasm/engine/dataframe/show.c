// Lays rows out as Spark does. It measures text in UTF-16 units, and a wide character twice.
#include "dataframe/show.h"

#include "base/memory.h"
#include "base/utf16.h"
#include "convert/value_text.h"

enum { MIN_WIDTH = 3, ELLIPSIS_LENGTH = 3 };

typedef struct {
  size_t start, end;  // in the grid's text
  int width;
} Cell;

// The header is row 0.
typedef struct {
  int rows, columns;
  Cell *cells;
  Buffer *text;
} Grid;

static Cell *cell_at(const Grid *grid, int row, int column) {
  return &grid->cells[(size_t)row * grid->columns + column];
}

static bool is_wide(uint32_t point) {
  static const uint16_t RANGES[][2] = {{0x1100, 0x115F}, {0x2E80, 0xA4CF}, {0xAC00, 0xD7A3},
                                       {0xF900, 0xFAFF}, {0xFE10, 0xFE19}, {0xFE30, 0xFE6F},
                                       {0xFF00, 0xFF60}, {0xFFE0, 0xFFE6}};
  for (int i = 0; i < COUNT_OF(RANGES) && point >= RANGES[i][0]; i++)
    if (point <= RANGES[i][1]) return true;
  return false;
}

static void append_escaped(Buffer *out, Str text) {
  static const char CONTROLS[] = "\n\r\t\f\b\v\a", LETTERS[] = "nrtfbva";
  for (uint32_t i = 0; i < text.length; i++) {
    const char *control = text.bytes[i] ? strchr(CONTROLS, text.bytes[i]) : NULL;
    if (control) buffer_char(out, '\\');
    buffer_char(out, control ? LETTERS[control - CONTROLS] : text.bytes[i]);
  }
}

static Str text_from(const Buffer *text, size_t start) {
  return (Str){text->data ? text->data + start : "", (uint32_t)(text->length - start)};
}

// Shortens the end of `text`, from `start` on, if it has more than `limit` units.
static void cut(Buffer *text, size_t start, int limit) {
  int kept = limit > ELLIPSIS_LENGTH ? limit - ELLIPSIS_LENGTH : limit, units = 0, kept_units = 0;
  size_t end = start;
  for (Str rest = text_from(text, start); rest.length && units <= limit;) {
    units += utf16_units(utf8_take(&rest));
    if (units > kept) continue;
    kept_units = units;
    end = text->length - rest.length;
  }
  if (units <= limit) return;
  text->length = end;
  if (kept_units < kept) buffer_char(text, '?');  // half of a surrogate pair
  if (kept < limit) buffer_text(text, "...");
}

static Cell add_cell(Buffer *text, Str content, int limit) {
  Cell cell = {.start = text->length};
  append_escaped(text, content);
  if (limit > 0) cut(text, cell.start, limit);
  cell.end = text->length;
  for (Str rest = text_from(text, cell.start); rest.length;) {
    uint32_t point = utf8_take(&rest);
    cell.width += utf16_units(point) + is_wide(point);
  }
  return cell;
}

static void fill_grid(Arena *arena, Grid *grid, const Type *schema, const Table *table, int limit) {
  for (int c = 0; c < grid->columns; c++)
    *cell_at(grid, 0, c) = add_cell(grid->text, str_of(schema->fields[c].name), 0);
  Buffer *value = buffer_new(arena);
  int row = 1;
  LIST_EACH(batch, table->batches) {
    for (int r = 0; r < batch.rows && row < grid->rows; r++, row++) {
      for (int c = 0; c < grid->columns; c++) {
        value->length = 0;
        value_print(value, schema->fields[c].type, vector_get(&batch.columns[c], r), TEXT_SHOW);
        *cell_at(grid, row, c) = add_cell(grid->text, text_from(value, 0), limit);
      }
    }
  }
}

static void print_cell(Buffer *out, const Grid *grid, const Cell *cell, int width, bool right) {
  if (right) buffer_repeat(out, ' ', width - cell->width);
  buffer_append(out, text_from(grid->text, cell->start).bytes, cell->end - cell->start);
  if (!right) buffer_repeat(out, ' ', width - cell->width);
}

// With no columns, Spark still draws both ends of each line.
static void print_rule(Buffer *out, const int *widths, int columns) {
  buffer_char(out, '+');
  for (int c = 0; c < columns; c++) {
    if (c) buffer_char(out, '+');
    buffer_repeat(out, '-', widths[c]);
  }
  buffer_text(out, "+\n");
}

static void print_horizontal(Arena *arena, Buffer *out, const Grid *grid, bool right) {
  int *widths = NEW_ARRAY(arena, int, grid->columns);
  for (int c = 0; c < grid->columns; c++) {
    widths[c] = MIN_WIDTH;
    for (int r = 0; r < grid->rows; r++) widths[c] = MAX(widths[c], cell_at(grid, r, c)->width);
  }
  print_rule(out, widths, grid->columns);
  for (int r = 0; r < grid->rows; r++) {
    buffer_char(out, '|');
    for (int c = 0; c < grid->columns; c++) {
      if (c) buffer_char(out, '|');
      print_cell(out, grid, cell_at(grid, r, c), widths[c], right);
    }
    buffer_text(out, "|\n");
    if (r == 0) print_rule(out, widths, grid->columns);
  }
  print_rule(out, widths, grid->columns);
}

static void print_vertical(Buffer *out, const Grid *grid) {
  int name_width = MIN_WIDTH, value_width = MIN_WIDTH;
  for (int r = 0; r < grid->rows; r++) {
    int *width = r ? &value_width : &name_width;
    for (int c = 0; c < grid->columns; c++) *width = MAX(*width, cell_at(grid, r, c)->width);
  }
  for (int r = 1; r < grid->rows; r++) {
    size_t start = out->length;
    buffer_printf(out, "-RECORD %d", r - 1);
    buffer_repeat(out, '-', MAX(name_width + value_width + 5 - (int)(out->length - start), 0));
    buffer_char(out, '\n');
    for (int c = 0; c < grid->columns; c++) {
      buffer_char(out, ' ');
      print_cell(out, grid, cell_at(grid, 0, c), name_width, false);
      buffer_text(out, " | ");
      print_cell(out, grid, cell_at(grid, r, c), value_width, false);
      buffer_text(out, " \n");
    }
  }
}

bool show_table(Arena *arena, const Type *schema, const Table *table, ShowOptions options,
                Buffer *out, Error *error) {
  Grid grid = {1 + (int)MIN(table->rows, options.rows), schema->field_count, NULL,
               buffer_new(arena)};
  uint64_t size = sizeof(Cell) * (uint64_t)grid.rows * grid.columns;
  grid.cells = size <= INT32_MAX ? arena_try_raw(arena, (size_t)size) : NULL;
  if (!grid.cells) return memory_fail(error);
  fill_grid(arena, &grid, schema, table, options.truncate);
  if (options.vertical) {
    print_vertical(out, &grid);
  } else {
    print_horizontal(arena, out, &grid, options.truncate > 0);
  }
  if (options.vertical && grid.rows == 1) {
    buffer_text(out, "(0 rows)");
  } else if (table->rows > options.rows) {
    buffer_printf(out, "only showing top %d %s", options.rows, options.rows == 1 ? "row" : "rows");
  }
  return memory_check(error);
}
