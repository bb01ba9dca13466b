// Reading and writing JSON text as Spark's functions do. cJSON cannot serve here: it holds every
// number as a double, and Spark also accepts single quotes.
#pragma once

#include "functions/scalar.h"

typedef enum {
  JSON_NULL,
  JSON_BOOLEAN,
  JSON_INTEGER,
  JSON_REAL,
  JSON_STRING,
  JSON_ARRAY,
  JSON_OBJECT
} JsonKind;

typedef struct JsonNode JsonNode;
struct JsonNode {
  JsonKind kind;
  Str key;   // of a member of an object
  Str text;  // a string's contents, or any other scalar as it was written
  const JsonNode *first, *next;
};

// The first value in the text, or NULL if it is malformed. Borrows from the text.
const JsonNode *json_text_read(Arena *arena, Str text);
// Without spaces.
void json_text_write(Buffer *out, const JsonNode *node);
void json_text_quote(Buffer *out, Str text);
// A string as it is, and anything else as JSON.
[[nodiscard]] bool json_text_give(Call *call, const JsonNode *node, Value *out);
