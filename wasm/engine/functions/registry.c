// Finding scalar functions by name, and the steps of binding that all of them share.
#include "functions/cast.h"
#include "functions/functions.h"
#include "functions/scalar.h"
#include "functions/signature.h"
#include "functions/words.h"
#include "plan/expr_print.h"

#define TABLES(X)            \
  X(comparison_functions)    \
  X(conditional_functions)   \
  X(arithmetic_functions)    \
  X(array_build_functions)   \
  X(array_search_functions)  \
  X(bit_functions)           \
  X(cast_functions)          \
  X(date_functions)          \
  X(date_make_functions)     \
  X(date_part_functions)     \
  X(date_text_functions)     \
  X(digest_functions)        \
  X(encoding_functions)      \
  X(environment_functions)   \
  X(extract_functions)       \
  X(format_functions)        \
  X(generator_functions)     \
  X(higher_order_functions)  \
  X(interval_functions)      \
  X(json_convert_functions)  \
  X(json_query_functions)    \
  X(like_functions)          \
  X(map_functions)           \
  X(math_functions)          \
  X(number_format_functions) \
  X(partition_functions)     \
  X(regex_functions)         \
  X(rounding_functions)      \
  X(sign_functions)          \
  X(string_build_functions)  \
  X(string_case_functions)   \
  X(string_cut_functions)    \
  X(string_search_functions) \
  X(struct_functions)

#define X(table) extern const FunctionTable table;
TABLES(X)
#undef X

static const FunctionTable *const ALL_TABLES[] = {
#define X(table) &table,
    TABLES(X)
#undef X
};

static const char *aliases_of(const Function *function) {
  const char *aliases = scalar_of(function)->aliases;
  return aliases ? aliases : "";
}

const Function *function_find(const char *name) {
  for (int t = 0; t < COUNT_OF(ALL_TABLES); t++) {
    for (int i = 0; i < ALL_TABLES[t]->count; i++) {
      const Function *function = &ALL_TABLES[t]->functions[i];
      if (strcasecmp(function->name, name) == 0) return function;
      if (*aliases_of(function) && words_find(aliases_of(function), name).length) return function;
    }
  }
  return NULL;
}

NameList function_names(Arena *arena) {
  NameList names = {0};
  for (int t = 0; t < COUNT_OF(ALL_TABLES); t++) {
    for (int i = 0; i < ALL_TABLES[t]->count; i++) {
      const Function *function = &ALL_TABLES[t]->functions[i];
      LIST_PUSH(arena, names, function->name);
      for (const char *rest = aliases_of(function); *rest;) {
        Str alias = words_next(&rest);
        LIST_PUSH(arena, names, arena_substring(arena, alias.bytes, alias.length));
      }
    }
  }
  return names;
}

static const char *printed_name(Arena *arena, const Function *function, const char *written) {
  Str alias = words_find(aliases_of(function), written ? written : "");
  if (alias.length) return arena_substring(arena, alias.bytes, alias.length);
  return scalar_of(function)->shown ? scalar_of(function)->shown : function->name;
}

bool scalar_bind(const Context *context, const Function *self, const Expr *call, const Expr **out,
                 Error *error) {
  Expr bound = {
      .kind = EXPR_CALL,
      .function = self,
      .name = printed_name(context->arena, self, call->name),
      .args = call->args,
      .flags = call->flags ? call->flags : context->settings->ansi * CALL_ANSI,
      .line = call->line,
      .position = call->position,
  };
  const Scalar *scalar = scalar_of(self);
  TRY(signature_apply(context, scalar->signature, &bound, error));
  if (scalar->refine) TRY(scalar->refine(context, &bound, error));
  if (scalar->replace && bound.kind == EXPR_CALL && bound.function == self) {
    const Expr *replacement;
    TRY(scalar->replace(context, &bound, &replacement, error));
    bound.type = replacement->type;
    bound.nullable = replacement->nullable;
  }
  *out = expr_new(context->arena, bound);
  return true;
}

static void print_with_option(Buffer *out, const Expr *call, int index) {
  bool given = index < call->args.count;
  buffer_printf(out, "%s(", call->name);
  expr_print_list(out, exprs_range(call->args, 0, index), ", ", PRINT_PLAN);
  buffer_text(out, given ? ", Some(" : ", None)");
  if (!given) return;
  expr_print(out, call->args.items[index], PRINT_PLAN);
  buffer_text(out, "))");
}

void scalar_print(Buffer *out, const Expr *call, PrintStyle style) {
  const Scalar *scalar = scalar_of(call->function);
  const char *pattern = style == PRINT_PLAN ? scalar->plan : scalar->sql;
  if (scalar->print) {
    scalar->print(out, call, style);
  } else if (scalar->optional_in_plans && style == PRINT_PLAN) {
    print_with_option(out, call, scalar->optional_in_plans - 1);
  } else {
    expr_print_template(out, pattern ? pattern : "$0($*)", call, style);
  }
}

const Expr *call_build(const Context *context, const char *name, unsigned flags, ExprList args,
                       Error *error) {
  LIST_EACH(arg, args)
    if (!arg) return NULL;
  const Function *function = function_find(name);
  if (!function) {
    error_unsupported(error, "the function %s", name);
    return NULL;
  }
  Expr call = {.kind = EXPR_NAMED_CALL, .name = name, .args = args, .flags = flags};
  const Expr *bound;
  return function->bind(context, function, &call, &bound, error) ? bound : NULL;
}

bool function_call(const Context *context, const char *name, ExprList args, const Expr **out,
                   Error *error) {
  return (*out = call_build(context, name, 0, args, error));
}

const Expr *function_must_call(const Context *context, const char *name, ExprList args) {
  Error ignored;
  return call_build(context, name, 0, args, &ignored);
}

bool call_become(const Context *context, Expr *call, const char *name, ExprList args,
                 Error *error) {
  const Expr *other = call_build(context, name, call->flags, args, error);
  if (other) *call = *other;
  return other;
}

const Expr *function_conjunction(const Context *context, ExprList parts) {
  const Expr *all = NULL;
  LIST_EACH(part, parts) {
    all = all ? function_must_call(context, "and", EXPRS(context->arena, all, part)) : part;
  }
  return all;
}

static bool is_scalar_call(const Expr *expr) {
  return expr->kind == EXPR_CALL && expr->function->bind == scalar_bind;
}

// A call keeps the ANSI mode that it was bound in, whatever the session says now.
static Context context_of_call(const Context *context, const Expr *call, Settings *settings) {
  *settings = *context->settings;
  settings->ansi = call->flags & CALL_ANSI;
  Context own = *context;
  own.settings = settings;
  return own;
}

static const Expr *replace_rule(const Expr *expr, void *context) {
  return function_replacement(context, expr);
}

const Expr *function_replacement(const Context *context, const Expr *expr) {
  if (!is_scalar_call(expr) || !scalar_of(expr->function)->replace) return expr;
  Settings settings;
  Context own = context_of_call(context, expr, &settings);
  const Expr *replacement;
  Error ignored;  // binding has already built it once
  if (!scalar_of(expr->function)->replace(&own, expr, &replacement, &ignored)) return expr;
  return expr_rewrite_up(context->arena, replacement, replace_rule, &own);
}

const Expr *function_update_nullable(const Context *context, const Expr *expr) {
  Expr updated = *expr;
  if (expr->kind == EXPR_ALIAS || expr->kind == EXPR_ORDER) {
    updated.nullable = expr->args.items[0]->nullable;
  } else if (expr->kind == EXPR_CAST) {
    updated.nullable = cast_is_nullable(expr);
  } else if (is_scalar_call(expr) && expr->args.count > 0) {
    Settings settings;
    Context own = context_of_call(context, expr, &settings);
    Error ignored;
    const Expr *again;
    if (scalar_bind(&own, expr->function, expr, &again, &ignored))
      updated.nullable = again->nullable;
  }
  return updated.nullable == expr->nullable ? expr : expr_new(context->arena, updated);
}
