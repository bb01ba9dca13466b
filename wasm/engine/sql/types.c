// Data types, and schemas written as lists of columns.

#include "convert/number_text.h"
#include "sql/parser.h"

static const struct {
  const char *names;
  TypeId id;
} SIMPLE_TYPES[] = {
    {"BOOLEAN", TYPE_BOOLEAN},
    {"TINYINT BYTE", TYPE_BYTE},
    {"SMALLINT SHORT", TYPE_SHORT},
    {"INT INTEGER", TYPE_INT},
    {"BIGINT LONG", TYPE_LONG},
    {"FLOAT REAL", TYPE_FLOAT},
    {"DOUBLE", TYPE_DOUBLE},
    {"STRING", TYPE_STRING},
    {"BINARY", TYPE_BINARY},
    {"DATE", TYPE_DATE},
    {"VOID", TYPE_NULL},
    {"TIMESTAMP TIMESTAMP_LTZ", TYPE_TIMESTAMP},
    {"TIMESTAMP_NTZ", TYPE_TIMESTAMP_NTZ},
};

int interval_unit(const Token *token) {
  static const char *const UNITS[] = {"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"};
  for (int unit = 0; unit < COUNT_OF(UNITS); unit++) {
    if (token_is(token, UNITS[unit])) return unit;
  }
  return -1;
}

static const Type *parse_interval_type(Parser *parser) {
  int first = interval_unit(parser->token), last = first;
  if (first < 0) return fail_lacking(parser, "the type INTERVAL without a unit");
  parser->token++;
  if (take(parser, "TO")) {
    last = interval_unit(parser->token);
    if (last <= first || (first <= UNIT_MONTH) != (last <= UNIT_MONTH)) return fail_syntax(parser);
    parser->token++;
  }
  return type_interval(parser->arena, (IntervalUnit)first, (IntervalUnit)last);
}

typedef LIST(Field) FieldList;

static bool parse_fields(Parser *parser, bool in_struct, FieldList *fields) {
  do {
    Field field = {0};
    TRY(field.name = parse_name(parser));
    if (in_struct) take(parser, ":");
    TRY(field.type = parse_type(parser));
    field.nullable = !take(parser, "NOT NULL");
    if (take(parser, "COMMENT")) {
      if (parser->token->kind != TOKEN_STRING) return fail_syntax(parser);
      parse_strings(parser);
    }
    LIST_PUSH(parser->arena, *fields, field);
  } while (take(parser, ","));
  return true;
}

static const Type *parse_nested_type(Parser *parser, const Token *name) {
  Arena *arena = parser->arena;
  bool is_struct = token_is(name, "STRUCT"), is_map = token_is(name, "MAP");
  FieldList fields = {0};
  if (is_struct && (take(parser, "<>") || take(parser, "< >"))) return type_struct(arena, NULL, 0);
  if (!take(parser, "<")) {
    return fail_at(parser, name,
                   is_struct ? ERR_INCOMPLETE_STRUCT
                   : is_map  ? ERR_INCOMPLETE_MAP
                             : ERR_INCOMPLETE_ARRAY,
                   "Incomplete complex type: The definition of \"%s\" type is incomplete.",
                   is_struct ? "STRUCT"
                   : is_map  ? "MAP"
                             : "ARRAY");
  }
  if (is_struct) {
    if (!parse_fields(parser, true, &fields) || !expect(parser, ">")) return NULL;
    return type_struct(arena, fields.items, fields.count);
  }
  const Type *first = parse_type(parser), *second = first;
  if (first && is_map) second = expect(parser, ",") ? parse_type(parser) : NULL;
  if (!second || !expect(parser, ">")) return NULL;
  return is_map ? type_map(arena, first, second, true) : type_array(arena, first, true);
}

static bool parse_sizes(Parser *parser, IntList *sizes) {
  if (!take(parser, "(")) return true;
  do {
    int64_t size;
    bool valid = parser->token->kind == TOKEN_NUMBER &&
                 integer_parse(parser->token->text, 0, INT32_MAX, &size);
    if (!valid) return fail_syntax(parser);
    LIST_PUSH(parser->arena, *sizes, (int)size);
    parser->token++;
  } while (take(parser, ","));
  return expect(parser, ")");
}

static const Type *decimal_type(Parser *parser, const Token *name, IntList sizes) {
  int precision = sizes.count ? sizes.items[0] : 10, scale = sizes.count > 1 ? sizes.items[1] : 0;
  if (scale > precision) {
    return fail_at(parser, name, ERR_SCALE,
                   "Decimal scale (%d) cannot be greater than precision (%d).", scale, precision);
  }
  if (precision > DECIMAL_MAX_PRECISION) {
    return fail_at(parser, name, ERR_PRECISION, "Decimal precision %d exceeds max precision 38.",
                   precision);
  }
  return type_decimal(parser->arena, precision, scale);
}

static const Type *parse_simple_type(Parser *parser, const Token *name) {
  IntList sizes = {0};
  if (token_is(name, "TIMESTAMP") && take(parser, "WITHOUT TIME ZONE"))
    return type_of(TYPE_TIMESTAMP_NTZ);
  if (!parse_sizes(parser, &sizes)) return NULL;
  if (at(parser, "COLLATE")) return fail_lacking(parser, "COLLATE");
  for (int i = 0; i < COUNT_OF(SIMPLE_TYPES) && !sizes.count; i++) {
    if (token_is_any(name, SIMPLE_TYPES[i].names)) return type_of(SIMPLE_TYPES[i].id);
  }
  if (token_is_any(name, "DECIMAL DEC NUMERIC") && sizes.count <= 2)
    return decimal_type(parser, name, sizes);
  bool is_text = token_is_any(name, "VARCHAR CHAR CHARACTER");
  parser->saw_varchar |= is_text;
  if (is_text && sizes.count == 1) return type_of(TYPE_STRING);

  Buffer *text = buffer_new(parser->arena);
  buffer_text(text, upper_text(parser, name));
  LIST_EACH(size, sizes) buffer_printf(text, "%c%d", size_index ? ',' : '(', size);
  if (sizes.count) buffer_char(text, ')');
  const char *written = buffer_string(text);
  if (token_is_any(name, "TIME VARIANT GEOMETRY GEOGRAPHY")) {
    return fail_lacking(parser, arena_printf(parser->arena, "the type %s", written));
  }
  if (is_text && !sizes.count) {
    return fail_at(parser, name, ERR_TYPE_SIZE,
                   "DataType \"%s\" requires a length parameter, for example \"%s\"(10). Please "
                   "specify the length.",
                   written, written);
  }
  return fail_at(parser, name, ERR_DATA_TYPE, "Unsupported data type \"%s\".", written);
}

const Type *parse_type(Parser *parser) {
  const Token *name = parser->token;
  if (!enter(parser) || !parse_name(parser)) return NULL;
  const Type *type = token_is_any(name, "ARRAY MAP STRUCT") ? parse_nested_type(parser, name)
                     : token_is(name, "INTERVAL")           ? parse_interval_type(parser)
                                                            : parse_simple_type(parser, name);
  parser->depth--;
  return type;
}

bool sql_parse_type(Arena *arena, const char *text, const Type **out, Error *error) {
  Parser parser;
  return parser_init(&parser, arena, text, error) && (*out = parse_type(&parser)) &&
         expect_end(&parser);
}

const Type *parse_schema(Parser *parser, bool colons) {
  FieldList fields = {0};
  if (!parse_fields(parser, colons, &fields)) return NULL;
  if (!parser->saw_varchar) return type_struct(parser->arena, fields.items, fields.count);
  error_raise(parser->error, ERR_VARCHAR,
              "The char/varchar type can't be used in the table schema.\nUse STRING.");
  return NULL;
}

static bool parse_whole_schema(Arena *arena, const char *text, bool colons, const Type **out,
                               Error *error) {
  Parser parser;
  return parser_init(&parser, arena, text, error) && (*out = parse_schema(&parser, colons)) &&
         expect_end(&parser);
}

bool sql_parse_columns(Arena *arena, const char *text, const Type **out, Error *error) {
  return parse_whole_schema(arena, text, false, out, error);
}

bool sql_parse_schema(Arena *arena, const char *text, const Type **out, Error *error) {
  return sql_parse_type(arena, text, out, error) ||
         parse_whole_schema(arena, text, true, out, error);
}
