// Parses Spark's settings into Settings and the size of the memory pool.
#include "session/conf.h"

#include <ctype.h>
#include <errno.h>
#include <stdckdint.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/list.h"
#include "base/numbers.h"
#include "base/str.h"
#include "session/session_conditions.h"

#define DEFAULT_LEVEL_KEY "spark.sql.defaultCacheStorageLevel"

enum { RESERVED_HEAP = 300 << 20, LEAST_HEAP = 450 << 20 };

typedef enum {
  CONF_FLAG,
  CONF_COUNT,  // above zero
  CONF_BYTES,
  CONF_LEVEL,
  CONF_FIXED,     // Larder has only the default
  CONF_HARMLESS,  // changes nothing that Larder does or prints
  CONF_STATIC,    // the same, and cannot be set once the session has started
} ConfKind;

typedef struct {
  const char *key, *fallback;
  ConfKind kind;
  size_t offset;
} ConfEntry;

#define SETTING(key, fallback, kind, member) \
  {"spark.sql." key, fallback, kind, offsetof(Settings, member)}
#define FIXED(key, fallback) {"spark." key, fallback, CONF_FIXED, 0}
#define STATIC(key, fallback) {"spark.sql." key, fallback, CONF_STATIC, 0}
#define HARMLESS(key, fallback) {"spark.sql." key, fallback, CONF_HARMLESS, 0}

static const ConfEntry entries[] = {
    SETTING("ansi.enabled", "true", CONF_FLAG, ansi),
    SETTING("adaptive.enabled", "true", CONF_FLAG, adaptive),
    SETTING("adaptive.coalescePartitions.enabled", "true", CONF_FLAG, coalesce_partitions),
    SETTING("adaptive.advisoryPartitionSizeInBytes", "67108864b", CONF_BYTES,
            advisory_partition_bytes),
    SETTING("shuffle.partitions", "200", CONF_COUNT, shuffle_partitions),
    SETTING("autoBroadcastJoinThreshold", "10485760b", CONF_BYTES, broadcast_threshold),
    SETTING("files.maxPartitionBytes", "134217728b", CONF_BYTES, max_partition_bytes),
    SETTING("files.openCostInBytes", "4194304b", CONF_BYTES, open_cost_bytes),
    SETTING("files.minPartitionNum", NULL, CONF_COUNT, min_partitions),
    SETTING("inMemoryColumnarStorage.batchSize", "10000", CONF_COUNT, cache_batch_rows),
    SETTING("inMemoryColumnarStorage.compressed", "true", CONF_FLAG, cache_compressed),
    SETTING("inMemoryColumnarStorage.partitionPruning", "true", CONF_FLAG, cache_pruning),
    SETTING("optimizer.canChangeCachedPlanOutputPartitioning", "false", CONF_FLAG,
            cache_repartitions),
    {DEFAULT_LEVEL_KEY, "MEMORY_AND_DISK", CONF_LEVEL, 0},
    SETTING("debug.maxToStringFields", "25", CONF_COUNT, max_fields),
    {"spark.larder.optimizer.enabled", "true", CONF_FLAG, offsetof(Settings, optimize)},
    FIXED("sql.session.timeZone", "UTC"),
    FIXED("sql.caseSensitive", "false"),
    FIXED("sql.codegen.wholeStage", "true"),
    FIXED("sql.crossJoin.enabled", "true"),
    FIXED("sql.cbo.enabled", "false"),
    FIXED("sql.join.preferSortMergeJoin", "true"),
    FIXED("sql.exchange.reuse", "true"),
    FIXED("sql.adaptive.localShuffleReader.enabled", "true"),
    FIXED("sql.adaptive.coalescePartitions.parallelismFirst", "true"),
    FIXED("sql.inMemoryColumnarStorage.enableVectorizedReader", "true"),
    FIXED("sql.legacy.timeParserPolicy", "CORRECTED"),
    FIXED("sql.timestampType", "TIMESTAMP_LTZ"),
    FIXED("sql.mapKeyDedupPolicy", "EXCEPTION"),
    FIXED("sql.columnNameOfCorruptRecord", "_corrupt_record"),
    FIXED("sql.csv.parser.columnPruning.enabled", "true"),
    FIXED("sql.sources.partitionOverwriteMode", "STATIC"),
    FIXED("sql.files.ignoreMissingFiles", "false"),
    FIXED("sql.files.ignoreCorruptFiles", "false"),
    FIXED("sql.repl.eagerEval.enabled", "false"),
    FIXED("sql.execution.pythonUDF.arrow.enabled", "false"),
    FIXED("memory.offHeap.enabled", "false"),
    FIXED("io.compression.codec", "lz4"),
    FIXED("rdd.compress", "True"),
    HARMLESS("adaptive.skewJoin.enabled", "true"),
    HARMLESS("broadcastTimeout", "300000ms"),
    HARMLESS("execution.arrow.pyspark.enabled", "false"),
    HARMLESS("execution.arrow.pyspark.fallback.enabled", "true"),
    HARMLESS("parquet.compression.codec", "snappy"),
    HARMLESS("sources.default", "parquet"),
    STATIC("catalogImplementation", "in-memory"),
    STATIC("ui.retainedExecutions", "1000"),
    STATIC("warehouse.dir", NULL),
};

// Keys under these prefixes change results, so those missing from the table are refused.
static const char *const guarded_prefixes[] = {"spark.sql.", "spark.testing.",
                                               "spark.storage.unroll"};
// Keys under these are read once, when the session starts.
static const char *const startup_prefixes[] = {
    "spark.master",     "spark.default.parallelism",
    "spark.driver.",    "spark.executor.",
    "spark.memory.",    "spark.storage.",
    "spark.serializer", "spark.rdd.",
    "spark.io.",        "spark.ui.",
    "spark.shuffle.",
};

static bool starts_with_any(const char *key, const char *const *prefixes, int count) {
  for (int i = 0; i < count; i++)
    if (strncmp(key, prefixes[i], strlen(prefixes[i])) == 0) return true;
  return false;
}

static const ConfEntry *find_entry(const char *key) {
  for (int i = 0; i < COUNT_OF(entries); i++)
    if (strcmp(entries[i].key, key) == 0) return &entries[i];
  return NULL;
}

// Reads a whole number and the word after it, ignoring the spaces around them.
static bool parse_quantity(const char *text, int64_t *number, char unit[static 8]) {
  char *end, extra;
  errno = 0;
  *number = strtoll(text, &end, 10);
  unit[0] = 0;
  return end != text && !errno && sscanf(end, "%7s %c", unit, &extra) < 2;
}

// `bare_shift` scales a number that has no unit.
static bool parse_bytes(const char *text, int bare_shift, int64_t *bytes) {
  static const char *const letters = "bkmgtp";
  char unit[8];
  TRY(parse_quantity(text, bytes, unit));
  int shift = bare_shift;
  if (unit[0]) {
    const char *letter = strchr(letters, tolower((unsigned char)unit[0]));
    TRY(letter && (!unit[1] || (letter != letters && name_equal(unit + 1, "b"))));
    shift = 10 * (int)(letter - letters);
  }
  return !ckd_mul(bytes, *bytes, (int64_t)1 << shift);
}

static bool fail_type(const char *key, const char *value, const char *type, Error *error) {
  return error_raise(
      error, ERR_CONF_TYPE,
      "The value '%s' in the config \"%s\" is invalid. It should be a/an '%s' value.", value, key,
      type);
}

static bool parse_count(const char *key, const char *value, int *out, Error *error) {
  int64_t number;
  char unit[8];
  if (!parse_quantity(value, &number, unit) || unit[0] || number != (int)number)
    return fail_type(key, value, "int", error);
  if (number <= 0)
    return error_raise(
        error, ERR_CONF_REQUIREMENT,
        "The value '%s' in the config \"%s\" is invalid. The value of %s must be positive", value,
        key, key);
  *out = (int)number;
  return true;
}

static bool is_only_value(const ConfEntry *entry, const char *value) {
  static const char *const names_of_utc[] = {"Etc/UTC", "GMT", "Etc/GMT", "Z", "+00:00"};
  for (int i = 0; strcmp(entry->fallback, "UTC") == 0 && i < COUNT_OF(names_of_utc); i++)
    if (strcmp(value, names_of_utc[i]) == 0) return true;
  return name_equal(value, entry->fallback);
}

static bool apply(Settings *settings, const char *key, const char *value, Error *error) {
  const ConfEntry *entry = find_entry(key);
  if (!entry)
    return !starts_with_any(key, guarded_prefixes, COUNT_OF(guarded_prefixes)) ||
           error_unsupported(error, "the setting %s", key);
  void *member = (char *)settings + entry->offset;
  switch (entry->kind) {
    case CONF_FLAG:
      *(bool *)member = name_equal(value, "true");
      return *(bool *)member || name_equal(value, "false") ||
             fail_type(key, value, "boolean", error);
    case CONF_COUNT: return parse_count(key, value, member, error);
    case CONF_BYTES:
      if (!parse_bytes(value, 0, member)) return fail_type(key, value, "bytes in BYTE", error);
      return *(int64_t *)member >= (member != &settings->open_cost_bytes) ||
             member == &settings->broadcast_threshold ||
             error_unsupported(error, "%s = %s", key, value);
    case CONF_LEVEL:
      return level_from_name(value, &(StorageLevel){0}) ||
             error_raise(error, ERR_CONF_OPTIONS,
                         "The value '%s' in the config \"%s\" is invalid. It should be a storage "
                         "level, such as MEMORY_ONLY.",
                         value, key);
    case CONF_FIXED:
      return is_only_value(entry, value) ||
             error_unsupported(error, "%s = %s; it has only %s", key, value, entry->fallback);
    default: return true;
  }
}

static bool parse_parallelism(const cJSON *values, int *slots, Error *error) {
  const char *master = json_string(values, "spark.master", "local[*]");
  const char *stated = json_string(values, "spark.default.parallelism", NULL);
  int count, length = 0;
  if (strcmp(master, "local") == 0) *slots = 1;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): six digits fit.
  else if (sscanf(master, "local[%6d]%n", &count, &length) == 1 && length && !master[length] &&
           count > 0)
    *slots = count;
  else if (strcmp(master, "local[*]") != 0)
    return error_unsupported(error, "the master %s; use local[*] or local[N]", master);
  return !stated || parse_count("spark.default.parallelism", stated, slots, error);
}

static bool parse_settings(const cJSON *values, Settings *out, Error *error) {
  Settings settings = settings_default();
  TRY(parse_parallelism(values, &settings.parallelism, error));
  const cJSON *value;
  cJSON_ArrayForEach(value, values) {
    if (!cJSON_IsString(value) || !value->string)
      return error_raise(error, ERR_PROTOCOL, "A setting must be text.");
    TRY(apply(&settings, value->string, value->valuestring, error));
  }
  *out = settings;
  return true;
}

static bool parse_pool(Conf *conf, Error *error) {
  const char *memory = json_string(conf->values, "spark.driver.memory", "1g");
  const char *share = json_string(conf->values, "spark.memory.fraction", "0.6");
  int64_t heap;
  if (!parse_bytes(memory, 20, &heap))
    return fail_type("spark.driver.memory", memory, "bytes in MiB", error);
  if (heap < LEAST_HEAP)
    return error_raise(error, ERR_INVALID_DRIVER_MEMORY, "System memory %lld must be at least %d.",
                       (long long)heap, LEAST_HEAP);
  char *end;
  double fraction = strtod(share, &end);
  if (end == share || *end || !(fraction >= 0 && fraction <= 1))
    return fail_type("spark.memory.fraction", share, "double from 0 to 1", error);
  conf->pool_bytes = (int64_t)((double)(MIN(heap, (int64_t)1 << 50) - RESERVED_HEAP) * fraction);
  return true;
}

bool conf_init(Conf *conf, const cJSON *values, Error *error) {
  *conf = (Conf){.values =
                     cJSON_IsObject(values) ? cJSON_Duplicate(values, true) : cJSON_CreateObject()};
  return parse_settings(conf->values, &conf->settings, error) && parse_pool(conf, error);
}

void conf_release(Conf *conf) { cJSON_Delete(conf->values); }

bool conf_set(Conf *conf, const char *key, const char *value, Error *error) {
  if (starts_with_any(key, startup_prefixes, COUNT_OF(startup_prefixes)))
    return error_raise(error, ERR_CANNOT_MODIFY_CONFIG,
                       "Cannot modify the value of the Spark config: \"%s\".\nSet it on the "
                       "builder, before the session starts.",
                       key);
  const ConfEntry *entry = find_entry(key);
  if (entry && entry->kind == CONF_STATIC)
    return error_raise(error, ERR_CANNOT_MODIFY_STATIC_CONFIG,
                       "Cannot modify the value of the static Spark config: \"%s\".", key);
  cJSON *values = cJSON_Duplicate(conf->values, true);
  cJSON_DeleteItemFromObjectCaseSensitive(values, key);
  if (value) json_set_string(values, key, value);
  bool ok = parse_settings(values, &conf->settings, error);
  cJSON_Delete(ok ? conf->values : values);
  if (ok) conf->values = values;
  return ok;
}

const char *conf_get(const Conf *conf, const char *key) {
  const ConfEntry *entry = find_entry(key);
  return json_string(conf->values, key, entry ? entry->fallback : NULL);
}

bool conf_knows(const char *key) { return find_entry(key); }

StorageLevel conf_cache_level(const Conf *conf) {
  StorageLevel level = LEVEL_DEFAULT;
  level_from_name(conf_get(conf, DEFAULT_LEVEL_KEY), &level);
  return level;
}
