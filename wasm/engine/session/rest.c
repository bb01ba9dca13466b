// Answers the paths of Spark's monitoring REST API.
#include <stdio.h>

#include "session/status.h"

// Spark does not report a block that moved back into memory.
static int64_t reported_memory(const Block *block) {
  return block->moved_back ? 0 : block->memory_bytes;
}

static void add_partition(Arena *arena, cJSON *partitions, const BlockSet *set, int index) {
  const Block *block = &set->blocks[index];
  bool in_memory = reported_memory(block) > 0;
  StorageLevel place = {!in_memory, in_memory, false, in_memory && set->level.deserialized, 1};
  cJSON *entry = json_push_object(partitions);
  json_set_string(entry, "blockName", arena_printf(arena, "rdd_%d_%d", set->rdd, index));
  json_set_string(entry, "storageLevel", level_description(arena, place));
  json_set_number(entry, "memoryUsed", (double)reported_memory(block));
  json_set_number(entry, "diskUsed", (double)block->disk_bytes);
  cJSON_AddItemToArray(cJSON_AddArrayToObject(entry, "executors"), cJSON_CreateString("driver"));
}

static int64_t reported_pool_use(const BlockStore *store) {
  int64_t used = 0;
  for (const BlockSet *set = store_sets(store); set; set = set->next)
    for (int i = 0; i < set->partitions; i++) used += reported_memory(&set->blocks[i]);
  return used;
}

static void add_rdd(Arena *arena, cJSON *list, const BlockSet *set, int64_t pool_free) {
  cJSON *partitions = cJSON_CreateArray();
  int64_t memory = 0, disk = 0, cached = 0;
  for (int i = 0; i < set->partitions; i++) {
    const Block *block = &set->blocks[i];
    if (!block->memory_bytes && !block->disk_bytes) continue;
    add_partition(arena, partitions, set, i);
    memory += reported_memory(block);
    disk += block->disk_bytes;
    cached++;
  }
  if (!cached) {
    cJSON_Delete(partitions);
    return;
  }
  cJSON *rdd = json_push_object(list);
  json_set_number(rdd, "id", set->rdd);
  json_set_string(rdd, "name", set->name);
  json_set_number(rdd, "numPartitions", set->partitions);
  json_set_number(rdd, "numCachedPartitions", (double)cached);
  json_set_string(rdd, "storageLevel", level_description(arena, set->level));
  json_set_number(rdd, "memoryUsed", (double)memory);
  json_set_number(rdd, "diskUsed", (double)disk);
  cJSON *executor = json_push_object(cJSON_AddArrayToObject(rdd, "dataDistribution"));
  json_set_string(executor, "address", "localhost");
  json_set_number(executor, "memoryUsed", (double)memory);
  json_set_number(executor, "memoryRemaining", (double)pool_free);
  json_set_number(executor, "diskUsed", (double)disk);
  cJSON_AddItemToObject(rdd, "partitions", partitions);
}

cJSON *rest_storage(Arena *arena, const BlockStore *store) {
  cJSON *list = cJSON_CreateArray();
  int64_t pool_free = store_pool_bytes(store) - reported_pool_use(store);
  for (const BlockSet *set = store_sets(store); set; set = set->next)
    if (!set->unlisted) add_rdd(arena, list, set, pool_free);
  return list;
}

// Removes the entries whose `key` is not `text`, or, when that is NULL, not `id`.
static cJSON *keep_matching(cJSON *list, const char *key, const char *text, int id) {
  for (cJSON *entry = list->child, *next; entry; entry = next) {
    next = entry->next;
    if (text ? !name_equal(json_string(entry, key, ""), text) : json_int(entry, key, -1) != id)
      cJSON_Delete(cJSON_DetachItemViaPointer(list, entry));
  }
  return list;
}

// Answers "", "?status=..." or "/<id>" under a list, which it takes over. A stage is a list of
// attempts, of which there is one.
static bool select_entries(cJSON *list, const char *id_key, const char *rest, cJSON **out,
                           Error *error) {
  int id, length = 0;
  char status[16];
  *out = list;
  if (!*rest || strcmp(rest, "/") == 0) return true;
  if (sscanf(rest, "?status=%15[a-zA-Z]%n", status, &length) == 1 && !rest[length]) {
    keep_matching(list, "status", status, 0);
    return true;
  }
  *out = NULL;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): nine digits fit.
  bool by_id = sscanf(rest, "/%9d%n", &id, &length) == 1;
  bool attempts = strcmp(id_key, "stageId") == 0;
  bool known = by_id && (!rest[length] || (attempts && strcmp(rest + length, "/0") == 0));
  if (known && keep_matching(list, id_key, NULL, id)->child)
    *out = cJSON_Duplicate(attempts && !rest[length] ? list : list->child, true);
  cJSON_Delete(list);
  return known || error_unsupported(error, "\"%s\" in the REST API", rest);
}

// What follows the prefix, or NULL.
static const char *after(const char *path, const char *prefix) {
  size_t length = strlen(prefix);
  return strncmp(path, prefix, length) == 0 && strchr("/?", path[length]) ? path + length : NULL;
}

static cJSON *describe(const Application *application) {
  cJSON *entry = cJSON_CreateObject();
  json_set_string(entry, "id", application->id);
  json_set_string(entry, "name", application->name);
  return entry;
}

bool rest_get(Arena *arena, const Application *application, const char *path, cJSON **out,
              Error *error) {
  *out = NULL;
  const char *rest = after(path, "/api/v1/applications"), *tail;
  if (!rest)
    return error_unsupported(error, "%s: of the Spark UI it has only /api/v1/applications", path);
  if (!*rest || strcmp(rest, "/") == 0) {
    *out = cJSON_CreateArray();
    cJSON_AddItemToArray(*out, describe(application));
    return true;
  }
  if (!(rest = after(rest + 1, application->id))) return true;
  if (!*rest) {
    *out = describe(application);
    return true;
  }
  if ((tail = after(rest, "/jobs")))
    return select_entries(cJSON_Duplicate(application->status->jobs, true), "jobId", tail, out,
                          error);
  if ((tail = after(rest, "/stages")))
    return select_entries(cJSON_Duplicate(application->status->stages, true), "stageId", tail, out,
                          error);
  if ((tail = after(rest, "/storage/rdd")))
    return select_entries(rest_storage(arena, application->store), "id", tail, out, error);
  return error_unsupported(error, "%s in the REST API; it has /jobs, /stages and /storage/rdd",
                           rest);
}
