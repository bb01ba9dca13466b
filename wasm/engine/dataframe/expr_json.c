// Reads an expression: a list of nodes, each taking its operands from those before it.
#include "column/type_json.h"
#include "column/wire.h"
#include "dataframe/step.h"
#include "eval/eval.h"
#include "functions/functions.h"
#include "sql/sql.h"

// Every later phase recurses over expressions.
enum { MAX_EXPR_DEPTH = 500 };

typedef struct {
  const FrameScope *scope;
  Arena *arena;
  const cJSON *json;
  Expr model;  // with its args, and its name if the node has one
  Error *error;
} Node;

static bool fail_malformed(Error *error) {
  return error_raise(error, ERR_PROTOCOL, "An expression of the message is malformed.");
}

static bool read_text(Node *node, const char **out) {
  TRY(json_require_string(node->json, "text", out, node->error));
  *out = arena_string(node->arena, *out);
  return true;
}

static int hex_value(char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; }

static bool read_literal(Node *node) {
  const cJSON *value = json_get(node->json, "value");
  const char *hex;
  TRY(type_from_json(node->arena, json_get(value, "type"), &node->model.type, node->error));
  TRY(json_require_string(value, "hex", &hex, node->error));
  Buffer bytes = {0};
  for (; hex[0] && hex[1]; hex += 2)
    buffer_char(&bytes, (char)(hex_value(hex[0]) * 16 + hex_value(hex[1])));
  Vector vector;
  Str payload = {bytes.data, (uint32_t)bytes.length};
  bool ok = wire_read_vector(node->arena, node->model.type, 1, payload, &vector, node->error);
  buffer_release(&bytes);
  TRY(ok);
  node->model = *expr_literal(node->arena, vector.type, vector_get(&vector, 0));
  return true;
}

static bool read_name(Node *node) {
  const char *text;
  const Expr *parsed;
  TRY(read_text(node, &text) && sql_parse_column_name(node->arena, text, &parsed, node->error));
  node->model = *parsed;
  return true;
}

static bool read_sql(Node *node) {
  const char *text;
  const Expr *parsed;
  TRY(read_text(node, &text) && sql_parse_expr(node->scope->context, text, &parsed, node->error));
  node->model = *parsed;
  return true;
}

static bool read_variable(Node *node) { return read_text(node, &node->model.name); }

static bool read_call(Node *node) {
  node->model.aggregate.distinct = json_bool(node->json, "distinct", false);
  return node->model.name || fail_malformed(node->error);
}

static bool read_udf(Node *node) {
  node->model.nullable = true;
  node->model.udf.handle = json_int(node->json, "udf", 0);
  node->model.udf.deterministic = json_bool(node->json, "deterministic", true);
  if (!node->model.name) return fail_malformed(node->error);
  return dataframe_type(node->arena, json_get(node->json, "type"), &node->model.type, node->error);
}

static bool read_alias(Node *node) {
  NameList names = {0};
  const cJSON *name;
  cJSON_ArrayForEach(name, json_get(node->json, "names")) {
    if (!cJSON_IsString(name)) return fail_malformed(node->error);
    LIST_PUSH(node->arena, names, arena_string(node->arena, name->valuestring));
  }
  if (names.count == 0) return error_raise(node->error, ERR_REQUIREMENT, "An alias needs a name.");
  node->model.name = names.items[0];
  node->model.more_names = (NameList){names.items + 1, .count = names.count - 1};
  return true;
}

static bool read_cast(Node *node) {
  const cJSON *json = json_get(node->json, "type");
  const char *ddl = json_string(json, "ddl", NULL);
  const Type *type;
  TRY(ddl ? sql_parse_type(node->arena, arena_string(node->arena, ddl), &type, node->error)
          : type_from_json(node->arena, json, &type, node->error));
  CastMode mode = json_bool(node->json, "lenient", false) ? CAST_TRY : CAST_ANSI;
  node->model = *make_cast(node->arena, node->model.args.items[0], type, mode);
  return true;
}

static bool read_order(Node *node) {
  if (node->model.args.items[0]->kind == EXPR_ORDER)
    return error_raise(
        node->error, ERR_IN_JVM,
        "This sort key has two directions. Use desc() or ascending=False, not both.");
  node->model.order.descending = json_bool(node->json, "descending", false);
  node->model.order.nulls_first = json_bool(node->json, "nullsFirst", true);
  return true;
}

static bool read_bound(Node *node, const char *key, FrameBound *out) {
  *out = (FrameBound){BOUND_UNBOUNDED, NULL};
  if (!json_get(node->json, key)) return true;
  int64_t offset;
  TRY(read_long(node->json, key, &offset, node->error));
  out->kind = offset ? BOUND_OFFSET : BOUND_CURRENT;
  bool as_int = node->model.window.frame == FRAME_ROWS && offset == (int32_t)offset;
  if (offset)
    out->offset = as_int ? expr_int(node->arena, (int32_t)offset) : expr_long(node->arena, offset);
  return true;
}

static bool read_window(Node *node) {
  Expr *window = &node->model;
  int partitions = window->window.partition_count = json_int(node->json, "partitions", 0);
  if (partitions < 0 || partitions >= window->args.count) return fail_malformed(node->error);
  LIST_EACH(key, exprs_range(window->args, 1 + partitions, window->args.count)) {
    if (key->kind != EXPR_ORDER) return fail_malformed(node->error);
  }
  const char *unit = json_string(node->json, "unit", NULL);
  if (!unit) return true;
  window->window.frame = strcmp(unit, "rows") == 0 ? FRAME_ROWS : FRAME_RANGE;
  return read_bound(node, "lower", &window->window.lower) &&
         read_bound(node, "upper", &window->window.upper);
}

static bool read_lambda(Node *node) {
  ExprList args = node->model.args;
  if (args.count < 2) return fail_malformed(node->error);
  LIST_EACH(parameter, exprs_range(args, 1, args.count)) {
    if (parameter->kind != EXPR_VARIABLE) return fail_malformed(node->error);
  }
  return true;
}

static bool read_subquery(Node *node) {
  const char *use = json_string(node->json, "text", "");
  Expr *model = &node->model;
  model->subquery.kind = strcmp(use, "scalar") == 0   ? SUBQUERY_SCALAR
                         : strcmp(use, "exists") == 0 ? SUBQUERY_EXISTS
                                                      : SUBQUERY_IN;
  model->subquery.value_count = model->args.count;
  if ((model->subquery.kind == SUBQUERY_IN) != (model->args.count > 0))
    return fail_malformed(node->error);
  return node->scope->find_frame(node->scope->state, json_int(node->json, "frame", -1),
                                 &model->subquery.plan, node->error);
}

enum { ANY_COUNT = -1 };

static const struct {
  const char *name;
  ExprKind kind;
  int arg_count;
  bool (*read)(Node *node);
} NODE_KINDS[] = {
    {"call", EXPR_NAMED_CALL, ANY_COUNT, read_call},
    {"name", EXPR_NAME, 0, read_name},
    {"literal", EXPR_LITERAL, 0, read_literal},
    {"alias", EXPR_ALIAS, 1, read_alias},
    {"cast", EXPR_CAST, 1, read_cast},
    {"order", EXPR_ORDER, 1, read_order},
    {"sql", EXPR_NAME, 0, read_sql},
    {"extract", EXPR_EXTRACT, 2, NULL},
    {"window", EXPR_WINDOW, ANY_COUNT, read_window},
    {"udf", EXPR_UDF, ANY_COUNT, read_udf},
    {"subquery", EXPR_SUBQUERY, ANY_COUNT, read_subquery},
    {"lambda", EXPR_LAMBDA, ANY_COUNT, read_lambda},
    {"variable", EXPR_VARIABLE, 0, read_variable},
};

// One operand as Python wrote it, which is several expressions if it is df["*"].
typedef struct {
  ExprList exprs;
  bool is_star;
} Operand;

// The columns whose whole names match, ignoring case.
static bool match_columns(const FrameScope *scope, const Plan *frame, Str pattern, ExprList *out,
                          Error *error) {
  Arena *arena = scope->context->arena;
  const Expr *whole =
      expr_string(arena, arena_printf(arena, "(?i)\\A(?:" STR_FORMAT ")\\z", STR_ARGS(pattern)));
  ExprList all;
  TRY(dataframe_column(scope, frame, "*", &all, error));
  *out = (ExprList){0};
  LIST_EACH(column, all) {
    const Expr *test;
    Value matches;
    TRY(function_call(scope->context, "rlike",
                      EXPRS(arena, expr_string(arena, column->name), whole), &test, error));
    TRY(eval_constant(arena, test, &matches, error));
    if (matches.i) LIST_PUSH(arena, *out, column);
  }
  return true;
}

static bool read_frame_column(const FrameScope *scope, const cJSON *json, Operand *out,
                              Error *error) {
  const Plan *frame;
  const char *text;
  TRY(scope->find_frame(scope->state, json_int(json, "frame", -1), &frame, error));
  TRY(json_require_string(json, "text", &text, error));
  out->is_star = strcmp(text, "*") == 0;
  uint32_t length = (uint32_t)strlen(text);
  if (json_bool(json, "pattern", false) && length > 2 && text[0] == '`' && text[length - 1] == '`')
    return match_columns(scope, frame, (Str){text + 1, length - 2}, &out->exprs, error);
  return dataframe_column(scope, frame, text, &out->exprs, error);
}

static ExprList join_operands(Arena *arena, const char *name, const Operand *operands, int count) {
  if (count == 1 && operands[0].is_star && name && strcmp(name, "count") == 0)
    return EXPRS(arena, expr_int(arena, 1));
  ExprList args = {0};
  for (int i = 0; i < count; i++) {
    LIST_EACH(expr, operands[i].exprs) LIST_PUSH(arena, args, expr);
  }
  return args;
}

static bool read_node(const FrameScope *scope, const cJSON *json, const Operand *operands,
                      int count, Operand *out, Error *error) {
  const char *kind = json_string(json, "kind", ""), *name = json_string(json, "name", NULL);
  if (strcmp(kind, "column") == 0) return read_frame_column(scope, json, out, error);
  int which = 0;
  while (which < COUNT_OF(NODE_KINDS) && strcmp(NODE_KINDS[which].name, kind) != 0) which++;
  if (which == COUNT_OF(NODE_KINDS)) return fail_malformed(error);

  Arena *arena = scope->context->arena;
  Node node = {scope, arena, json, {.kind = NODE_KINDS[which].kind}, error};
  node.model.args = join_operands(arena, name, operands, count);
  node.model.name = name ? arena_string(arena, name) : NULL;
  int wanted = NODE_KINDS[which].arg_count;
  if (wanted != ANY_COUNT && wanted != count) return fail_malformed(error);
  if (wanted != ANY_COUNT && wanted != node.model.args.count)
    return error_unsupported(error, "df[\"*\"] in place of one column");
  if (NODE_KINDS[which].read) TRY(NODE_KINDS[which].read(&node));

  const Expr *expr = expr_new(arena, node.model);
  *out = (Operand){.exprs = EXPRS(arena, expr)};
  return expr->depth <= MAX_EXPR_DEPTH ||
         error_raise(error, ERR_LIMIT,
                     "An expression may nest at most %d deep. To test many values, use isin().",
                     MAX_EXPR_DEPTH);
}

bool read_expr(const FrameScope *scope, const cJSON *json, ExprList *out, Error *error) {
  Operand *stack = NEW_ARRAY(scope->context->arena, Operand, cJSON_GetArraySize(json) + 1);
  int height = 0;
  const cJSON *node;
  cJSON_ArrayForEach(node, json) {
    int count = json_int(node, "args", 0);
    if (count < 0 || count > height) return fail_malformed(error);
    height -= count;
    Operand result;
    TRY(read_node(scope, node, stack + height, count, &result, error));
    stack[height++] = result;
  }
  *out = stack[0].exprs;
  return height == 1 || fail_malformed(error);
}

bool dataframe_exprs(const FrameScope *scope, const cJSON *json, ExprList *out, Error *error) {
  *out = (ExprList){0};
  const cJSON *item;
  cJSON_ArrayForEach(item, json) {
    ExprList exprs;
    TRY(read_expr(scope, item, &exprs, error));
    LIST_EACH(expr, exprs) LIST_PUSH(scope->context->arena, *out, expr);
  }
  return true;
}

bool dataframe_type(Arena *arena, const cJSON *json, const Type **out, Error *error) {
  const char *ddl = json_string(json, "ddl", NULL);
  return ddl ? sql_parse_schema(arena, arena_string(arena, ddl), out, error)
             : type_from_json(arena, json, out, error);
}

bool dataframe_column(const FrameScope *scope, const Plan *frame, const char *text, ExprList *out,
                      Error *error) {
  Arena *arena = scope->context->arena;
  const Expr *name;
  TRY(sql_parse_column_name(arena, arena_string(arena, text), &name, error));
  if (name->kind == EXPR_STAR && name->qualifier.count)
    return error_unsupported(error, "df[\"%s\"]; use col(\"%s\")", text, text);
  *out = (ExprList){0};
  ExprList names = name->kind == EXPR_STAR ? frame->output : EXPRS(arena, name);
  LIST_EACH(wanted, names) {
    const Expr *found;
    TRY(analyze_expr(scope->context, scope->catalog, frame, wanted, &found, error));
    LIST_PUSH(arena, *out, found);
  }
  return true;
}
