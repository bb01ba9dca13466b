// Reading and writing cJSON trees without a null check at every step.
#pragma once

#include <cJSON.h>

#include "base/arena.h"
#include "base/error.h"

// Parses into a tree that ends with the arena.
[[nodiscard]] bool json_parse(Arena *arena, const char *text, size_t length, const cJSON **out,
                              Error *error);
// Makes cJSON draw on the engine's heap. Called once, before any other use.
void json_use_engine_heap(void);
// The compact text of a tree, which is then deleted.
char *json_finish(Arena *arena, cJSON *tree);

// NULL for a member that is missing or null.
const cJSON *json_get(const cJSON *object, const char *key);
// These give the fallback for a member that is missing or of another type.
const char *json_string(const cJSON *object, const char *key, const char *fallback);
double json_number(const cJSON *object, const char *key, double fallback);
int json_int(const cJSON *object, const char *key, int fallback);
bool json_bool(const cJSON *object, const char *key, bool fallback);
[[nodiscard]] bool json_require_string(const cJSON *object, const char *key, const char **out,
                                       Error *error);

cJSON *json_new_number(double number);
// A NULL text is written as null.
void json_set_string(cJSON *object, const char *key, const char *text);
void json_set_number(cJSON *object, const char *key, double number);
void json_set_bool(cJSON *object, const char *key, bool flag);
cJSON *json_push_object(cJSON *array);
