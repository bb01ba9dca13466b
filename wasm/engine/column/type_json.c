// Types to and from PySpark's JSON.
#include "column/type_json.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_TYPE_DEPTH = 100, NAME_SIZE = 40 };

static const char *const PLAIN_NAMES[] = {
    [TYPE_NULL] = "void",           [TYPE_BOOLEAN] = "boolean",
    [TYPE_BYTE] = "byte",           [TYPE_SHORT] = "short",
    [TYPE_INT] = "integer",         [TYPE_LONG] = "long",
    [TYPE_FLOAT] = "float",         [TYPE_DOUBLE] = "double",
    [TYPE_STRING] = "string",       [TYPE_BINARY] = "binary",
    [TYPE_TIMESTAMP] = "timestamp", [TYPE_TIMESTAMP_NTZ] = "timestamp_ntz",
    [TYPE_DATE] = "date",
};
static const char *const UNITS[] = {"year", "month", "day", "hour", "minute", "second"};

static void interval_name(IntervalUnit first, IntervalUnit last, char name[NAME_SIZE]) {
  snprintf(name, NAME_SIZE, first == last ? "interval %s" : "interval %s to %s", UNITS[first],
           UNITS[last]);
}

static cJSON *nested_to_json(const Type *type) {
  cJSON *json = cJSON_CreateObject();
  const Field *fields = type->fields;
  if (type->id == TYPE_ARRAY) {
    json_set_string(json, "type", "array");
    cJSON_AddItemToObject(json, "elementType", type_to_json(fields[0].type));
    json_set_bool(json, "containsNull", fields[0].nullable);
  } else if (type->id == TYPE_MAP) {
    json_set_string(json, "type", "map");
    cJSON_AddItemToObject(json, "keyType", type_to_json(fields[0].type));
    cJSON_AddItemToObject(json, "valueType", type_to_json(fields[1].type));
    json_set_bool(json, "valueContainsNull", fields[1].nullable);
  } else {
    json_set_string(json, "type", "struct");
    cJSON *list = cJSON_AddArrayToObject(json, "fields");
    for (int i = 0; i < type->field_count; i++) {
      cJSON *field = json_push_object(list);
      json_set_string(field, "name", fields[i].name);
      cJSON_AddItemToObject(field, "type", type_to_json(fields[i].type));
      json_set_bool(field, "nullable", fields[i].nullable);
    }
  }
  return json;
}

cJSON *type_to_json(const Type *type) {
  char name[NAME_SIZE];
  if (type_is_nested(type)) return nested_to_json(type);
  if (type->id == TYPE_DECIMAL) {
    snprintf(name, sizeof name, "decimal(%d,%d)", type->precision, type->scale);
  } else if (type->id == TYPE_YEAR_MONTH || type->id == TYPE_DAY_TIME) {
    interval_name(type->first_unit, type->last_unit, name);
  } else {
    return cJSON_CreateString(PLAIN_NAMES[type->id]);
  }
  return cJSON_CreateString(name);
}

static const Type *find_interval(Arena *arena, const char *text) {
  for (IntervalUnit first = UNIT_YEAR; first <= UNIT_SECOND; first++) {
    for (IntervalUnit last = first; last <= (first < UNIT_DAY ? UNIT_MONTH : UNIT_SECOND); last++) {
      char name[NAME_SIZE];
      interval_name(first, last, name);
      if (strcmp(name, text) == 0) return type_interval(arena, first, last);
    }
  }
  return NULL;
}

static const Type *find_decimal(Arena *arena, const char *text) {
  static const char PREFIX[] = "decimal(";
  if (strncmp(text, PREFIX, strlen(PREFIX)) != 0) return NULL;
  char *end;
  long precision = strtol(text + strlen(PREFIX), &end, 10);
  long scale = *end == ',' ? strtol(end + 1, &end, 10) : -1;
  if (precision < 1 || precision > DECIMAL_MAX_PRECISION || scale < 0 || scale > precision)
    return NULL;
  return type_decimal(arena, (int)precision, (int)scale);
}

static bool read_named(Arena *arena, const char *name, const Type **out, Error *error) {
  for (int id = 0; id < (int)(sizeof PLAIN_NAMES / sizeof *PLAIN_NAMES); id++) {
    if (!PLAIN_NAMES[id] || strcmp(PLAIN_NAMES[id], name) != 0) continue;
    *out = type_of(id);
    return true;
  }
  *out = find_decimal(arena, name) ?: find_interval(arena, name);
  return *out || error_unsupported(error, "the type %s", name);
}

static bool read_type(Arena *arena, const cJSON *json, int depth, const Type **out, Error *error);

static bool read_struct(Arena *arena, const cJSON *list, int depth, const Type **out,
                        Error *error) {
  Field *fields = NEW_ARRAY(arena, Field, cJSON_GetArraySize(list));
  int count = 0;
  const cJSON *json;
  cJSON_ArrayForEach(json, list) {
    Field *field = &fields[count++];
    TRY(json_require_string(json, "name", &field->name, error));
    TRY(read_type(arena, json_get(json, "type"), depth + 1, &field->type, error));
    if (cJSON_GetArraySize(json_get(json, "metadata")))
      return error_unsupported(error, "column metadata");
    field->name = arena_string(arena, field->name);
    field->nullable = json_bool(json, "nullable", true);
  }
  *out = type_struct(arena, fields, count);
  return true;
}

static bool read_type(Arena *arena, const cJSON *json, int depth, const Type **out, Error *error) {
  if (cJSON_IsString(json)) return read_named(arena, json->valuestring, out, error);
  if (depth > MAX_TYPE_DEPTH)
    return error_raise(error, ERR_LIMIT, "A type may nest at most %d deep.", MAX_TYPE_DEPTH);
  const char *kind;
  const Type *key, *item;
  TRY(json_require_string(json, "type", &kind, error));
  if (strcmp(kind, "struct") == 0)
    return read_struct(arena, json_get(json, "fields"), depth, out, error);
  if (strcmp(kind, "array") == 0) {
    TRY(read_type(arena, json_get(json, "elementType"), depth + 1, &item, error));
    *out = type_array(arena, item, json_bool(json, "containsNull", true));
    return true;
  }
  if (strcmp(kind, "map") != 0) return error_unsupported(error, "the type %s", kind);
  TRY(read_type(arena, json_get(json, "keyType"), depth + 1, &key, error));
  TRY(read_type(arena, json_get(json, "valueType"), depth + 1, &item, error));
  *out = type_map(arena, key, item, json_bool(json, "valueContainsNull", true));
  return true;
}

bool type_from_json(Arena *arena, const cJSON *json, const Type **out, Error *error) {
  return read_type(arena, json, 0, out, error);
}
