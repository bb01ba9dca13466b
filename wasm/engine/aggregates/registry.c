// Finding, binding and printing aggregate and window functions.
#include <ctype.h>

#include "aggregates/aggregates.h"
#include "aggregates/definition.h"
#include "aggregates/window_functions.h"
#include "functions/functions.h"
#include "functions/signature.h"
#include "plan/expr_print.h"

static const FunctionTable *const TABLES[] = {
    &sum_aggregates,        &pick_aggregates,   &moment_aggregates, &collect_aggregates,
    &percentile_aggregates, &sketch_aggregates, &window_functions};

// Moves past the next of a function's aliases; an empty result means that there are no more.
static Str next_alias(const char **aliases) {
  if (!*aliases) return (Str){0};
  Str alias = {*aliases, (uint32_t)strcspn(*aliases, " ")};
  *aliases += alias.length + (alias.bytes[alias.length] == ' ');
  return alias;
}

const Function *aggregate_find(const char *name) {
  for (int t = 0; t < COUNT_OF(TABLES); t++) {
    for (int i = 0; i < TABLES[t]->count; i++) {
      const Function *function = &TABLES[t]->functions[i];
      const char *aliases = ((const Definition *)function->body)->aliases;
      for (Str known = str_of(function->name); known.length; known = next_alias(&aliases)) {
        if (!strncasecmp(name, known.bytes, known.length) && !name[known.length]) return function;
      }
    }
  }
  return NULL;
}

NameList aggregate_names(Arena *arena) {
  NameList names = {0};
  for (int t = 0; t < COUNT_OF(TABLES); t++) {
    for (int i = 0; i < TABLES[t]->count; i++) {
      const Function *function = &TABLES[t]->functions[i];
      const char *aliases = ((const Definition *)function->body)->aliases;
      for (Str known = str_of(function->name); known.length; known = next_alias(&aliases)) {
        LIST_PUSH(arena, names, arena_substring(arena, known.bytes, known.length));
      }
    }
  }
  return names;
}

bool definition_bind(const Context *context, const Function *self, const Expr *call,
                     const Expr **out, Error *error) {
  const Definition *definition = self->body;
  char *name = arena_string(context->arena, call->name ? call->name : self->name);
  for (char *at = name; *at; at++) *at = (char)tolower((unsigned char)*at);
  Expr bound = {.kind = EXPR_CALL,
                .function = self,
                .name = name,
                .args = call->args,
                .flags = context->settings->ansi ? CALL_ANSI : 0,
                .line = call->line,
                .position = call->position};
  if (self->kind == FUNCTION_AGGREGATE) {
    bound.kind = EXPR_AGGREGATE;
    bound.aggregate.distinct = call->aggregate.distinct;
    bound.aggregate.ignore_nulls = call->aggregate.ignore_nulls;
    bound.aggregate.result_id = context_new_id(context);
  } else if (call->aggregate.ignore_nulls) {
    bound.flags |= WINDOW_IGNORES_NULLS;
  }
  TRY(signature_apply(context, definition->signature, &bound, error));
  if (definition->refine) TRY(definition->refine(context, &bound, error));
  *out = expr_new(context->arena, bound);
  return true;
}

void print_with_tail(Buffer *out, const Expr *call, const char *tail, PrintStyle style) {
  expr_print_call(out, call->name, call, style);
  if (style != PRINT_PLAN || !tail || out->failed) return;
  out->length--;
  buffer_printf(out, ", %s)", tail);
}

void definition_print(Buffer *out, const Expr *call, PrintStyle style) {
  const Definition *definition = definition_of(call);
  if (definition->print) {
    definition->print(out, call, style);
  } else {
    print_with_tail(out, call, definition->plan_tail, style);
  }
}

bool constant_operand(const Context *context, const Expr *call, int index, const char *name,
                      Value *out, Error *error) {
  const Expr *operand = call->args.items[index];
  if (!expr_is_foldable(operand)) {
    return fail_mismatch(
        context, call, "DATATYPE_MISMATCH.NON_FOLDABLE_INPUT", error,
        "the input `%s` should be a foldable \"%s\" expression; however, got \"%s\".", name,
        type_sql(context->arena, operand->type), expr_text(context->arena, operand, PRINT_NAME));
  }
  TRY(call_constant(context, call, index, out, error));
  return !out->null || fail_mismatch(context, call, "DATATYPE_MISMATCH.UNEXPECTED_NULL", error,
                                     "The %s must not be null.", name);
}

bool aggregate_picks_by_position(const Expr *aggregate) {
  return definition_of(aggregate)->by_position;
}

const Expr *aggregate_replacement(const Context *context, const Expr *aggregate) {
  static const char *const REPLACEMENTS[][2] = {
      {"bool_and", "min"},   {"bool_or", "max"},       {"any_value", "first"},
      {"count_if", "count"}, {"median", "percentile"}, {"percentile_cont", "percentile"}};
  const char *name = NULL;
  for (int i = 0; i < COUNT_OF(REPLACEMENTS); i++) {
    if (!strcmp(aggregate->function->name, REPLACEMENTS[i][0])) name = REPLACEMENTS[i][1];
  }
  if (!name) return aggregate;
  Arena *arena = context->arena;
  const Expr *input = aggregate->args.items[0];
  ExprList args = EXPRS(arena, input);
  int operands = aggregate->args.count - aggregate->aggregate.filtered;
  if (!strcmp(name, "count")) {
    const Expr *fails = function_must_call(context, "not", args);
    args =
        EXPRS(arena, function_must_call(context, "if",
                                        EXPRS(arena, fails, expr_null(arena, input->type), input)));
  } else if (!strcmp(name, "percentile")) {
    const Expr *half = expr_literal(arena, type_of(TYPE_DOUBLE), (Value){.d = 0.5});
    args = EXPRS(arena, input, operands > 1 ? aggregate->args.items[1] : half, expr_long(arena, 1));
  }
  Expr replaced = *aggregate;
  replaced.function = aggregate_find(name);
  replaced.name = name;
  replaced.args =
      exprs_concat(arena, args, exprs_range(aggregate->args, operands, aggregate->args.count));
  return expr_new(arena, replaced);
}
