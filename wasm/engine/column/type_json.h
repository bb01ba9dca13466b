// Types to and from the JSON of PySpark's DataType.jsonValue().
#pragma once

#include "base/json.h"
#include "column/type.h"

cJSON *type_to_json(const Type *type);
[[nodiscard]] bool type_from_json(Arena *arena, const cJSON *json, const Type **out, Error *error);
