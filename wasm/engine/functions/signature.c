// Reading signatures, and fitting a call's operands to them.
#include "functions/signature.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "functions/coercion.h"
#include "functions/conditions.h"
#include "functions/functions.h"
#include "functions/scalar.h"
#include "functions/words.h"
#include "plan/expr_print.h"

enum { MAX_PARAMETERS = 10, MAX_CHOICES = 6 };

// A word of a signature: the types from `first` to `last`, and the one that others are cast to.
typedef struct {
  const char *word;
  TypeId first, last, usual;
  const char *described;
} Family;

static const Family FAMILIES[] = {
#define EXACTLY(word, id, described) {word, TYPE_##id, TYPE_##id, TYPE_##id, described}
    {"any", TYPE_NULL, TYPE_STRUCT, TYPE_NULL, "ANY"},
    {"orderable", TYPE_NULL, TYPE_STRUCT, TYPE_NULL, "ANY"},
    {"lambda", TYPE_NULL, TYPE_STRUCT, TYPE_NULL, "ANY"},
    {"numeric", TYPE_BYTE, TYPE_DOUBLE, TYPE_DOUBLE, "NUMERIC"},
    {"integral", TYPE_BYTE, TYPE_LONG, TYPE_INT, "INTEGRAL"},
    EXACTLY("void", NULL, "VOID"),
    EXACTLY("boolean", BOOLEAN, "BOOLEAN"),
    EXACTLY("tinyint", BYTE, "TINYINT"),
    EXACTLY("smallint", SHORT, "SMALLINT"),
    EXACTLY("int", INT, "INT"),
    EXACTLY("bigint", LONG, "BIGINT"),
    EXACTLY("decimal", DECIMAL, "DECIMAL"),
    EXACTLY("float", FLOAT, "FLOAT"),
    EXACTLY("double", DOUBLE, "DOUBLE"),
    EXACTLY("string", STRING, "STRING"),
    EXACTLY("binary", BINARY, "BINARY"),
    EXACTLY("date", DATE, "DATE"),
    EXACTLY("timestamp", TIMESTAMP, "TIMESTAMP"),
    EXACTLY("timestamp_ntz", TIMESTAMP_NTZ, "TIMESTAMP_NTZ"),
    EXACTLY("year_month", YEAR_MONTH, "INTERVAL YEAR TO MONTH"),
    EXACTLY("day_time", DAY_TIME, "INTERVAL DAY TO SECOND"),
    EXACTLY("array", ARRAY, "ARRAY"),
    EXACTLY("map", MAP, "MAP"),
    EXACTLY("struct", STRUCT, "STRUCT"),
#undef EXACTLY
};

typedef struct {
  const Family *choices[MAX_CHOICES];
  int choice_count;
  bool exact, foldable, optional, repeats;
  const char *fallback;
} Parameter;

typedef struct {
  Parameter parameters[MAX_PARAMETERS];
  int count, required;
  const char *result;
} Signature;

static bool skip(const char **at, const char *text) {
  size_t length = strlen(text);
  if (strncmp(*at, text, length) != 0) return false;
  *at += length;
  return true;
}

static const Family *read_family(const char **at) {
  Str word = {*at, (uint32_t)strspn(*at, "abcdefghijklmnopqrstuvwxyz_")};
  *at += word.length;
  const Family *family = FAMILIES;
  while (!word_is(word, family->word)) family++;
  return family;
}

static Signature read_signature(const char *at) {
  Signature signature = {0};
  while (islower((unsigned char)*at)) {
    Parameter *parameter = &signature.parameters[signature.count++];
    do {
      parameter->choices[parameter->choice_count++] = read_family(&at);
    } while (skip(&at, "|"));
    parameter->exact = skip(&at, "^");
    parameter->foldable = skip(&at, "!");
    parameter->repeats = skip(&at, "...");
    if (skip(&at, "=")) {
      parameter->fallback = at;
      at = *at == '\'' ? strchr(at + 1, '\'') + 1 : at + strcspn(at, ", ");
    }
    parameter->optional = skip(&at, "?") || parameter->repeats || parameter->fallback;
    signature.required += !parameter->optional;
    at += strspn(at, ", ");
  }
  signature.result = skip(&at, "-> ") ? at : NULL;
  return signature;
}

static const char *ordinal(Arena *arena, int index) {
  static const char *const WORDS[] = {"first", "second", "third"};
  return index < COUNT_OF(WORDS) ? WORDS[index] : arena_printf(arena, "%dth", index + 1);
}

bool fail_argument_count(const Expr *call, const char *expected, Error *error) {
  return error_raise(
      error, ERR_WRONG_NUM_ARGS,
      "The `%s` requires %s parameters but the actual number is %d. Please, refer to "
      "'https://spark.apache.org/docs/latest/sql-ref-functions.html' for a fix.",
      call->function ? call->function->name : call->name, expected, call->args.count);
}

bool fail_mismatch(const Context *context, const Expr *call, const char *condition, Error *error,
                   const char *format, ...) {
  Buffer *reason = buffer_new(context->arena);
  va_list arguments;
  va_start(arguments, format);
  buffer_vprintf(reason, format, arguments);
  va_end(arguments);
  return error_raise(error, ERR_ANALYSIS(condition, "42K09"),
                     "Cannot resolve \"%s\" due to data type mismatch: %s",
                     expr_text(context->arena, call, PRINT_NAME), buffer_string(reason));
}

bool fail_argument_type(const Context *context, const Expr *call, int index, const char *expected,
                        Error *error) {
  Arena *arena = context->arena;
  const Expr *arg = call->args.items[index];
  return fail_mismatch(context, call, "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", error,
                       "The %s parameter requires the %s type, however \"%s\" has the type \"%s\".",
                       ordinal(arena, index), expected, expr_text(arena, arg, PRINT_NAME),
                       type_sql(arena, arg->type));
}

bool fail_unordered(const Context *context, const Expr *call, const Type *type, Error *error) {
  return fail_mismatch(context, call, "DATATYPE_MISMATCH.INVALID_ORDERING_TYPE", error,
                       "The `%s` does not support ordering on type \"%s\".", call->name,
                       type_sql(context->arena, type));
}

static bool check_count(const Context *context, const Signature *signature, const Expr *call,
                        Error *error) {
  bool repeats = signature->count > 0 && signature->parameters[signature->count - 1].repeats;
  int given = call->args.count;
  if (given >= signature->required && (repeats || given <= signature->count)) return true;
  Buffer *expected = buffer_new(context->arena);
  if (repeats) {
    buffer_printf(expected, "> %d", signature->required - 1);
  } else if (signature->required == signature->count) {
    buffer_printf(expected, "%d", signature->count);
  } else {
    buffer_printf(expected, "[%d", signature->required);
    for (int n = signature->required + 1; n <= signature->count; n++)
      buffer_printf(expected, ", %d", n);
    buffer_char(expected, ']');
  }
  return fail_argument_count(call, buffer_string(expected), error);
}

static const Expr *read_literal(Arena *arena, const char *text) {
  if (*text == '\'')
    return expr_string(arena, arena_substring(arena, text + 1, strcspn(text + 1, "'")));
  if (*text == 't' || *text == 'f') return expr_boolean(arena, *text == 't');
  if (*text == 'n') return expr_null(arena, type_of(TYPE_NULL));
  return expr_int(arena, (int32_t)strtol(text, NULL, 10));
}

// The type that an operand of type `from` is cast to in order to join the family, or NULL.
static const Type *cast_target(Arena *arena, const Family *family, const Type *from, bool exact) {
  TypeId to = family->usual;
  bool adaptable = from->id == TYPE_NULL && !exact;
  if (to == TYPE_ARRAY && adaptable) return type_array(arena, from, true);
  if (to == TYPE_MAP && adaptable) return type_map(arena, from, from, true);
  if (to >= TYPE_ARRAY) return NULL;
  const Type *target = to == TYPE_DECIMAL ? type_as_decimal(arena, from) : type_of(to);
  if (from->id == TYPE_NULL) return target;
  if (exact || family->last != to || type_is_nested(from)) return NULL;
  bool allowed = to == TYPE_STRING || (from->id == TYPE_STRING && !type_is_interval(target)) ||
                 (type_is_numeric(from) && type_is_numeric(target)) ||
                 (type_is_datetime(from) && type_is_datetime(target));
  return allowed ? target : NULL;
}

static const char *describe(Arena *arena, const Parameter *parameter) {
  Buffer text = {0};
  for (int i = 0; i < parameter->choice_count; i++) {
    buffer_printf(&text, i ? " or \"%s\"" : "\"%s\"", parameter->choices[i]->described);
  }
  const char *choices = buffer_finish(&text, arena);
  return parameter->choice_count > 1 ? arena_printf(arena, "(%s)", choices) : choices;
}

static bool fit_type(const Context *context, const Parameter *parameter, Expr *call, int index,
                     Error *error) {
  const Type *type = arg_type(call, index);
  for (int i = 0; i < parameter->choice_count; i++) {
    const Family *family = parameter->choices[i];
    if (type->id < family->first || type->id > family->last) continue;
    if (strcmp(family->word, "orderable") != 0 || type_is_orderable(type)) return true;
    return fail_unordered(context, call, type, error);
  }
  for (int i = 0; i < parameter->choice_count; i++) {
    const Type *to = cast_target(context->arena, parameter->choices[i], type, parameter->exact);
    if (!to) continue;
    call_cast_arg(context, call, index, to);
    return true;
  }
  return fail_argument_type(context, call, index, describe(context->arena, parameter), error);
}

static bool fit_operand(const Context *context, const Parameter *parameter, Expr *call, int index,
                        Error *error) {
  const Expr *arg = call->args.items[index];
  if ((arg->kind == EXPR_LAMBDA) != (strcmp(parameter->choices[0]->word, "lambda") == 0)) {
    return error_unsupported(error, "this use of a lambda function in %s", call->name);
  }
  if (arg->kind == EXPR_LAMBDA) return true;
  TRY(fit_type(context, parameter, call, index, error));
  if (!parameter->foldable || expr_is_foldable(arg)) return true;
  return fail_mismatch(context, call, "DATATYPE_MISMATCH.NON_FOLDABLE_INPUT", error,
                       "the %s input should be a foldable %s expression; however, got \"%s\".",
                       ordinal(context->arena, index), describe(context->arena, parameter),
                       expr_text(context->arena, arg, PRINT_NAME));
}

static const Type *read_result(Arena *arena, const char **at, const Expr *call) {
  if (skip(at, "$")) return arg_type(call, *(*at)++ - '1');
  if (!skip(at, "array<")) return type_of(read_family(at)->usual);
  const Type *element = read_result(arena, at, call);
  bool contains_null = skip(at, "?");
  skip(at, ">");
  return type_array(arena, element, contains_null);
}

bool signature_apply(const Context *context, const char *text, Expr *call, Error *error) {
  Signature signature = read_signature(text);
  TRY(check_count(context, &signature, call, error));
  for (int i = call->args.count; i < signature.count && signature.parameters[i].fallback; i++) {
    LIST_PUSH(context->arena, call->args,
              read_literal(context->arena, signature.parameters[i].fallback));
  }
  call->nullable = false;
  for (int i = 0; i < call->args.count; i++) {
    TRY(fit_operand(context, &signature.parameters[MIN(i, signature.count - 1)], call, i, error));
    call->nullable |= call->args.items[i]->nullable;
  }
  const char *at = signature.result;
  if (!at) return true;
  call->type = read_result(context->arena, &at, call);
  if (*at) call->nullable = *at == '?';
  return true;
}
