// Conveniences over cJSON.
#include "base/json.h"

#include <math.h>
#include <stdio.h>

#include "base/memory.h"

void json_use_engine_heap(void) { cJSON_InitHooks(&(cJSON_Hooks){memory_alloc, memory_free}); }

static void delete_tree(void *tree) { cJSON_Delete(tree); }

bool json_parse(Arena *arena, const char *text, size_t length, const cJSON **out, Error *error) {
  cJSON *tree = cJSON_ParseWithLength(text, length);
  if (!tree)
    return error_raise(error, ERR_PROTOCOL, "The message is not JSON, or nests too deeply.");
  arena_defer(arena, delete_tree, tree);
  *out = tree;
  return true;
}

char *json_finish(Arena *arena, cJSON *tree) {
  char *text = cJSON_PrintUnformatted(tree);
  cJSON_Delete(tree);
  arena_defer(arena, memory_free, text);
  return text;
}

const cJSON *json_get(const cJSON *object, const char *key) {
  const cJSON *member =
      cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
  return cJSON_IsNull(member) ? NULL : member;
}

const char *json_string(const cJSON *object, const char *key, const char *fallback) {
  const cJSON *member = json_get(object, key);
  return cJSON_IsString(member) ? member->valuestring : fallback;
}

static bool is_number(const cJSON *item) { return cJSON_IsNumber(item) || cJSON_IsRaw(item); }

double json_number(const cJSON *object, const char *key, double fallback) {
  const cJSON *member = json_get(object, key);
  return is_number(member) ? member->valuedouble : fallback;
}

int json_int(const cJSON *object, const char *key, int fallback) {
  const cJSON *member = json_get(object, key);
  return is_number(member) ? member->valueint : fallback;
}

bool json_bool(const cJSON *object, const char *key, bool fallback) {
  const cJSON *member = json_get(object, key);
  return cJSON_IsBool(member) ? cJSON_IsTrue(member) : fallback;
}

bool json_require_string(const cJSON *object, const char *key, const char **out, Error *error) {
  *out = json_string(object, key, NULL);
  return *out || error_raise(error, ERR_PROTOCOL, "The message lacks the text \"%s\".", key);
}

void json_set_string(cJSON *object, const char *key, const char *text) {
  cJSON_AddItemToObject(object, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

// cJSON prints every number through "%g" and reads it back, which is slow in wasm. A whole number
// is therefore kept as raw text, with its value alongside for json_number.
cJSON *json_new_number(double number) {
  if (!(fabs(number) < 0x1p53) || number != trunc(number)) return cJSON_CreateNumber(number);
  char digits[24];
  snprintf(digits, sizeof digits, "%lld", (long long)number);
  cJSON *item = cJSON_CreateRaw(digits);
  cJSON_SetNumberHelper(item, number);
  return item;
}

void json_set_number(cJSON *object, const char *key, double number) {
  cJSON_AddItemToObject(object, key, json_new_number(number));
}

void json_set_bool(cJSON *object, const char *key, bool flag) {
  cJSON_AddBoolToObject(object, key, flag);
}

cJSON *json_push_object(cJSON *array) {
  cJSON *object = cJSON_CreateObject();
  cJSON_AddItemToArray(array, object);
  return object;
}
