// The text of DataFrame.show().
#pragma once

#include "column/table.h"

typedef struct {
  int rows;      // to show; a table with more gets a footer
  int truncate;  // the longest cell, or 0 for no limit
  bool vertical;
} ShowOptions;

[[nodiscard]] bool show_table(Arena *arena, const Type *schema, const Table *table,
                              ShowOptions options, Buffer *out, Error *error);
