// Paths as scripts write them, globs, and the name=value folders of partitioned data.
#pragma once

#include "base/error.h"
#include "base/list.h"
#include "base/str.h"

#define NULL_PARTITION_NAME "__HIVE_DEFAULT_PARTITION__"

// Makes a path or a file: address absolute and normalised. Refuses other schemes.
[[nodiscard]] bool path_resolve(Arena *arena, const char *cwd, const char *written,
                                const char **out, Error *error);
const char *path_join(Arena *arena, const char *folder, const char *name);
static inline const char *path_name(const char *path) { return strrchr(path, '/') + 1; }
// Whether `path` is `folder` or lies beneath it.
bool path_is_within(const char *path, const char *folder);

// The names in a folder, sorted. Driver thread only, as is the next.
NameList path_children(Arena *arena, const char *folder);
// The existing paths that an absolute glob matches.
NameList glob_expand(Arena *arena, const char *glob);
static inline bool glob_is_one(const char *path) { return strpbrk(path, "{}[]*?\\"); }
bool glob_matches(Arena *arena, const char *glob, const char *name);

// To and from the %XX escapes of a partition folder's name.
const char *path_escape(Arena *arena, Str text);
const char *path_unescape(Arena *arena, Str text);

// In place, by their bytes.
void names_sort(NameList names);
