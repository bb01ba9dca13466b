// Functions that look inside JSON text.
#include "convert/number_text.h"
#include "functions/collection.h"
#include "functions/json_text.h"
#include "functions/text.h"

typedef struct {
  enum { STEP_KEY, STEP_INDEX, STEP_EVERY } kind;
  Str key;
  int64_t index;
} Step;

// Takes .name, ['name'], [3] or [*] off the path.
static bool read_step(Str *path, Step *step) {
  bool dotted = path->bytes[0] == '.';
  uint32_t end = 1;
  while (end < path->length && !strchr(dotted ? ".[" : "]", path->bytes[end])) end++;
  Str inside = text_range(*path, 1, end);
  if (inside.length == 0 || (!dotted && (path->bytes[0] != '[' || end++ == path->length)))
    return false;
  *path = text_from(*path, end);
  *step = (Step){STEP_KEY, inside, 0};
  if (dotted) return true;
  if (inside.length > 2 && inside.bytes[0] == '\'' && inside.bytes[inside.length - 1] == '\'') {
    step->key = text_range(inside, 1, inside.length - 1);
    return true;
  }
  step->kind = str_equal(inside, str_of("*")) ? STEP_EVERY : STEP_INDEX;
  return step->kind == STEP_EVERY || integer_parse(inside, 0, INT64_MAX, &step->index);
}

// Follows the path until it ends or reaches [*]. A member that is null counts as missing.
static const JsonNode *follow(const JsonNode *node, Str *path, bool *every) {
  Step step;
  *every = false;
  while (node && path->length > 0) {
    if (!read_step(path, &step) || node->kind != (step.kind == STEP_KEY ? JSON_OBJECT : JSON_ARRAY))
      return NULL;
    if ((*every = step.kind == STEP_EVERY)) break;
    for (node = node->first; node; node = node->next) {
      if (step.kind == STEP_INDEX ? step.index-- == 0
                                  : str_equal(node->key, step.key) && node->kind != JSON_NULL)
        break;
    }
  }
  return node;
}

// Several matches come as an array, and a single one as itself, a string keeping its quotes.
static bool give_every(Call *call, const JsonNode *array, Str path, Value *out) {
  int matches = 0;
  for (const JsonNode *item = array->first; item; item = item->next) {
    Str rest = path;
    bool every;
    const JsonNode *match = follow(item, &rest, &every);
    if (every) return error_unsupported(call->error, "a JSON path with more than one [*]");
    if (!match) continue;
    buffer_char(call->text, matches++ ? ',' : '[');
    json_text_write(call->text, match);
  }
  if (matches == 0) return give_null(out);
  if (matches > 1) buffer_char(call->text, ']');
  TRY(call_take_text(call, out));
  if (matches == 1) out->s = text_from(out->s, 1);
  return true;
}

static bool get_json_object(Call *call, const Value *args, Value *out) {
  if (args[1].s.length == 0 || args[1].s.bytes[0] != '$') return give_null(out);
  Str path = text_from(args[1].s, 1);
  bool every;
  const JsonNode *node = follow(json_text_read(call->arena, args[0].s), &path, &every);
  if (!node) return give_null(out);
  return every ? give_every(call, node, path, out) : json_text_give(call, node, out);
}

static bool bind_tuple(const Context *context, Expr *call, Error *) {
  Arena *arena = context->arena;
  int count = call->args.count - 1;
  Field *columns = NEW_ARRAY(arena, Field, count);
  for (int i = 0; i < count; i++)
    columns[i] = (Field){arena_printf(arena, "c%d", i), type_of(TYPE_STRING), true};
  call->type = type_array(arena, type_struct(arena, columns, count), false);
  return true;
}

static const JsonNode *read_kind(Call *call, Value text, JsonKind kind) {
  const JsonNode *root = text.null ? NULL : json_text_read(call->arena, text.s);
  return root && root->kind == kind ? root : NULL;
}

static bool json_tuple(Call *call, const Value *args, Value *out) {
  const JsonNode *object = read_kind(call, args[0], JSON_OBJECT);
  Value row = {0}, *fields;
  TRY(call_new_items(call, (uint32_t)call->count - 1, &fields, &row));
  for (int i = 1; i < call->count; i++) {
    fields[i - 1] = VALUE_NULL;
    for (const JsonNode *member = object && !args[i].null ? object->first : NULL; member;
         member = member->next) {
      if (member->kind != JSON_NULL && str_equal(member->key, args[i].s))
        TRY(json_text_give(call, member, &fields[i - 1]));
    }
  }
  return call_copy_items(call, &row, 1, out);
}

static bool json_array_length(Call *call, const Value *args, Value *out) {
  const JsonNode *array = read_kind(call, args[0], JSON_ARRAY);
  if (!array) return give_null(out);
  for (const JsonNode *item = array->first; item; item = item->next) out->i++;
  return true;
}

static bool json_object_keys(Call *call, const Value *args, Value *out) {
  const JsonNode *object = read_kind(call, args[0], JSON_OBJECT);
  if (!object) return give_null(out);
  for (const JsonNode *member = object->first; member; member = member->next)
    call_push_item(call, (Value){.s = member->key});
  return call_take_items(call, out);
}

// clang-format off
FUNCTION_TABLE(json_query_functions,
  LENIENT("get_json_object", "string^, string^ -> string?", .row = get_json_object,
          .skips_nulls = true),
  GENERATOR("json_tuple", "string^, string^, string^...", .refine = bind_tuple, .row = json_tuple),
  STRICT("json_array_length", "string^ -> int?", .row = json_array_length,
         .plan = "static_invoke(JsonExpressionUtils.lengthOfJsonArray($1))"),
  STRICT("json_object_keys", "string^ -> array<string?>?", .row = json_object_keys,
         .plan = "static_invoke(JsonExpressionUtils.jsonObjectKeys($1))"),
);
