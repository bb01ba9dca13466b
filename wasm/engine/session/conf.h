// A session's configuration. A setting that would change what Spark does is either obeyed or
// refused; none is silently ignored.
#pragma once

#include "base/json.h"
#include "base/settings.h"
#include "cache/level.h"

typedef struct {
  cJSON *values;  // as they were set
  Settings settings;
  int64_t pool_bytes;
} Conf;

// Whether or not it succeeds, the conf must be released.
[[nodiscard]] bool conf_init(Conf *conf, const cJSON *values, Error *error);
void conf_release(Conf *conf);

// On a running session. A NULL value restores the default.
[[nodiscard]] bool conf_set(Conf *conf, const char *key, const char *value, Error *error);
// The value that was set, or else Spark's default; NULL if there is neither.
const char *conf_get(const Conf *conf, const char *key);
bool conf_knows(const char *key);
// The level of a cache that states none.
StorageLevel conf_cache_level(const Conf *conf);
