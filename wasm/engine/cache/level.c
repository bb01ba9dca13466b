// Naming storage levels.
#include "cache/level.h"

#include "base/list.h"
#include "base/str.h"

bool level_from_name(const char *name, StorageLevel *out) {
  static const struct {
    const char *name;
    StorageLevel level;
  } levels[] = {
      {"NONE", {false, false, false, false, 1}},
      {"DISK_ONLY", {true, false, false, false, 1}},
      {"DISK_ONLY_2", {true, false, false, false, 2}},
      {"DISK_ONLY_3", {true, false, false, false, 3}},
      {"MEMORY_ONLY", {false, true, false, true, 1}},
      {"MEMORY_ONLY_2", {false, true, false, true, 2}},
      {"MEMORY_ONLY_SER", {false, true, false, false, 1}},
      {"MEMORY_ONLY_SER_2", {false, true, false, false, 2}},
      {"MEMORY_AND_DISK", {true, true, false, true, 1}},
      {"MEMORY_AND_DISK_2", {true, true, false, true, 2}},
      {"MEMORY_AND_DISK_SER", {true, true, false, false, 1}},
      {"MEMORY_AND_DISK_SER_2", {true, true, false, false, 2}},
      {"OFF_HEAP", {true, true, true, false, 1}},
  };
  for (int i = 0; i < COUNT_OF(levels); i++) {
    if (!name_equal(name, levels[i].name)) continue;
    *out = levels[i].level;
    return true;
  }
  return false;
}

const char *level_description(Arena *arena, StorageLevel level) {
  const char *memory = level.off_heap ? "Memory (off heap) " : "Memory ";
  return arena_printf(arena, "%s%s%s %dx Replicated", level.disk ? "Disk " : "",
                      level.memory ? memory : "",
                      level.deserialized ? "Deserialized" : "Serialized", level.replication);
}

const char *level_plan_text(Arena *arena, StorageLevel level) {
  return arena_printf(arena, "StorageLevel(%s%s%s%s%d replicas)", level.disk ? "disk, " : "",
                      level.memory ? "memory, " : "", level.off_heap ? "offheap, " : "",
                      level.deserialized ? "deserialized, " : "", level.replication);
}
