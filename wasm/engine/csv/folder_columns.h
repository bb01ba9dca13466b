// The columns that partitioned data keeps in folder names, as in day=2026-08-03/.
#pragma once

#include "csv/relation.h"

// `folders` has, for each file, the folders between its root and it, as "a=1/b=2". Gives the
// columns that they name, and sets each file's partition_values. Types come from `stated`, which
// may be NULL, or else from the values.
[[nodiscard]] bool folder_columns_read(Arena *arena, SourceFileList files, NameList folders,
                                       const Type *stated, const Type **columns, Error *error);

// The position of the field with this name, in any case, or -1. The schema may be NULL.
int schema_find(const Type *schema, const char *name);
