// Generators such as explode, which get an operator of their own.
#include <strings.h>

#include "analyzer/resolver.h"
#include "plan/function.h"

void *fail_nested_generator(Analyzer *analyzer, const Expr *expr) {
  return fail_resolving(analyzer, NOWHERE, ERR_GENERATOR_NESTED,
                        "The generator is not supported: nested in expressions \"%s\".",
                        pretty(analyzer, expr));
}

static bool is_outer(const Expr *generator) {
  return generator->name && strcasestr(generator->name, "_outer");
}

const Expr *generated_column(Analyzer *analyzer, const Expr *alias) {
  const Expr *generator = alias->args.items[0];
  const Type *row = generator->type->fields[0].type;
  if (!row->field_count) return alias;
  return expr_new(analyzer->arena, (Expr){EXPR_COLUMN, row->fields[0].type,
                                          row->fields[0].nullable || is_outer(generator),
                                          .name = alias->name, .id = alias->id});
}

// `node` has the child, and any `name`, column `names` and outer flag that the query states.
static const Plan *generate_node(Analyzer *analyzer, Plan node, const Expr *item) {
  Arena *arena = analyzer->arena;
  const Expr *generator = expr_unalias(item);
  if (find_part_in(generator->args, is_generator))
    return fail_nested_generator(analyzer, generator);
  if (find_part_in(generator->args, is_window) || find_part_in(generator->args, is_aggregate)) {
    return fail_unsupported(analyzer, "a window or an aggregate inside this generator");
  }
  const Type *row = generator->type->fields[0].type;
  if (node.names.count && node.names.count != row->field_count) {
    return fail_resolving(analyzer, NOWHERE, ERR_ALIAS_COUNT,
                          "The number of aliases supplied in the AS clause does not match the "
                          "number of columns output by the UDTF.\nExpected %d aliases, but got %s.",
                          row->field_count, joined_names(analyzer, node.names));
  }
  Expr call = *generator;
  if (is_outer(generator)) {
    node.generate.outer = true;
    call.name = call.function->name;
  }
  node.exprs = EXPRS(arena, expr_new(arena, call));
  node.generate.made_count = row->field_count;
  node.output = node.children.items[0]->output;
  for (int i = 0; i < row->field_count; i++) {
    Field field = row->fields[i];
    Expr made = *expr_column(analyzer->context, node.names.count ? node.names.items[i] : field.name,
                             field.type, field.nullable || node.generate.outer);
    if (i == 0 && item->kind == EXPR_ALIAS) made.id = item->id;
    if (node.name) made.qualifier = single_name(analyzer, node.name);
    LIST_PUSH(arena, node.output, expr_new(arena, made));
  }
  node.names = (NameList){0};
  return finish_node(analyzer, node);
}

const Plan *resolve_generate(Analyzer *analyzer, const Plan *plan) {
  Scope scope = scope_of(analyzer, plan->children);
  const Expr *call = plan->exprs.items[0], *generator = resolve_expr(call, &scope);
  if (!generator) return NULL;
  if (is_generator(generator)) return generate_node(analyzer, *plan, generator);
  return fail_resolving(analyzer, AT(call), ERR_NOT_GENERATOR,
                        "The generator is not supported: `%s` is expected to be a generator.",
                        call->name);
}

const Plan *extract_generators(Analyzer *analyzer, ExprList *items, const Plan *child) {
  Arena *arena = analyzer->arena;
  if (!find_part_in(*items, is_generator)) return child;
  ExprList result = {0};
  LIST_EACH(item, *items) {
    const Expr *value = expr_unalias(item);
    if (!is_generator(value)) {
      if (find_part(value, is_generator)) return fail_nested_generator(analyzer, value);
      LIST_PUSH(arena, result, item);
      continue;
    }
    Plan node = {.kind = PLAN_GENERATE, .children = PLANS(arena, child)};
    if (item->kind == EXPR_ALIAS) {
      node.names = single_name(analyzer, item->name);
      LIST_EACH(name, item->more_names) LIST_PUSH(arena, node.names, name);
    }
    int kept = child->output.count;
    if (!(child = generate_node(analyzer, node, item))) return NULL;
    result = exprs_concat(arena, result, exprs_range(child->output, kept, child->output.count));
  }
  *items = result;
  return child;
}
