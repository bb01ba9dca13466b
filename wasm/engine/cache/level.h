// Spark's storage levels and the ways it prints them.
#pragma once

#include "base/arena.h"

typedef struct {
  bool disk, memory, off_heap, deserialized;
  int replication;
} StorageLevel;

#define LEVEL_DEFAULT ((StorageLevel){true, true, false, true, 1})

// Looks up one of Scala's constants, such as MEMORY_ONLY_SER, ignoring case.
bool level_from_name(const char *name, StorageLevel *out);
const char *level_description(Arena *arena, StorageLevel level);  // Disk Serialized 1x Replicated
const char *level_plan_text(Arena *arena, StorageLevel level);    // StorageLevel(disk, 1 replicas)
