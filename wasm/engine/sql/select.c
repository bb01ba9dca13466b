// One SELECT, from its list of items to its GROUP BY, HAVING and WINDOW clauses.
#include "sql/parser.h"

enum { MAX_GROUPING_SETS = 1 << CUBE_MAX_KEYS };

static bool add_key(Parser *parser, Plan *aggregate, IntList *set) {
  const Expr *key = parse_expr(parser);
  TRY(key);
  LIST_PUSH(parser->arena, *set, aggregate->keys.count);
  LIST_PUSH(parser->arena, aggregate->keys, as_ordinal(parser, key));
  return true;
}

// A key, or several in parentheses that are kept or left out together.
static bool parse_key_group(Parser *parser, Plan *aggregate, IntList *set) {
  int length = parser->token->partner;
  if (!length || !token_is_any(peek(parser, length + 1), ", )") || starts_query(peek(parser, 1))) {
    return add_key(parser, aggregate, set);
  }
  if (take(parser, "( )")) return true;
  parser->token++;
  do {
    TRY(add_key(parser, aggregate, set));
  } while (take(parser, ","));
  return expect(parser, ")");
}

static IntList joined_sets(Arena *arena, IntList first, IntList second) {
  LIST_EACH(key, second) LIST_PUSH(arena, first, key);
  return first;
}

static bool fail_too_many_sets(Parser *parser) {
  return error_raise(parser->error, ERR_LIMIT, "GROUP BY may have at most %d grouping sets.",
                     MAX_GROUPING_SETS);
}

static bool parse_rollup_or_cube(Parser *parser, Plan *aggregate, GroupingSets *sets) {
  GroupingKind kind = token_is(parser->token, "CUBE") ? GROUP_CUBE : GROUP_ROLLUP;
  parser->token += 2;
  GroupingSets groups = {0};
  do {
    IntList group = {0};
    TRY(parse_key_group(parser, aggregate, &group));
    LIST_PUSH(parser->arena, groups, group);
  } while (take(parser, ","));
  if (groups.count > (kind == GROUP_CUBE ? CUBE_MAX_KEYS : 63)) return fail_too_many_sets(parser);
  GroupingSets choices = plan_grouping_sets(parser->arena, kind, groups.count);
  LIST_EACH(choice, choices) {
    IntList set = {0};
    LIST_EACH(group, choice) set = joined_sets(parser->arena, set, groups.items[group]);
    LIST_PUSH(parser->arena, *sets, set);
  }
  return expect(parser, ")");
}

// Adds the sets that one element of GROUP BY, or of GROUPING SETS, stands for.
static bool parse_sets(Parser *parser, Plan *aggregate, bool nested, GroupingSets *sets) {
  if (sets->count > MAX_GROUPING_SETS) return fail_too_many_sets(parser);
  bool listed = take(parser, "GROUPING SETS (");
  if (!listed && !at(parser, "ROLLUP (") && !at(parser, "CUBE (")) {
    IntList set = {0};
    TRY(nested ? parse_key_group(parser, aggregate, &set) : add_key(parser, aggregate, &set));
    LIST_PUSH(parser->arena, *sets, set);
    return true;
  }
  aggregate->grouping.kind = GROUP_SETS;
  if (!listed) return parse_rollup_or_cube(parser, aggregate, sets);
  TRY(enter(parser));
  do {
    TRY(parse_sets(parser, aggregate, true, sets));
  } while (take(parser, ","));
  parser->depth--;
  return expect(parser, ")");
}

// The elements of GROUP BY combine as a cross product.
static bool parse_group_by(Parser *parser, Plan *aggregate) {
  Arena *arena = parser->arena;
  GroupingSets all = {0};
  LIST_PUSH(arena, all, (IntList){0});
  do {
    GroupingSets sets = {0}, product = {0};
    TRY(parse_sets(parser, aggregate, false, &sets));
    if (all.count * sets.count > MAX_GROUPING_SETS) return fail_too_many_sets(parser);
    LIST_EACH(earlier, all) {
      LIST_EACH(set, sets) LIST_PUSH(arena, product, joined_sets(arena, earlier, set));
    }
    all = product;
  } while (take(parser, ","));
  if (take(parser, "WITH ROLLUP")) aggregate->grouping.kind = GROUP_ROLLUP;
  if (take(parser, "WITH CUBE")) aggregate->grouping.kind = GROUP_CUBE;
  if (at(parser, "GROUPING SETS (")) {
    all = (GroupingSets){0};
    TRY(parse_sets(parser, aggregate, false, &all));
  }
  aggregate->grouping.sets = all;
  return true;
}

typedef struct {
  Arena *arena;
  const char *name;
  const Expr *definition;
} NamedWindow;

static const Expr *use_window(const Expr *expr, void *state) {
  const NamedWindow *named = state;
  if (expr->kind != EXPR_WINDOW || !expr->window.reference) return expr;
  if (!name_equal(expr->window.reference, named->name)) return expr;
  ExprList keys = exprs_range(named->definition->args, 1, named->definition->args.count);
  return expr_with_args(named->arena, named->definition,
                        exprs_concat(named->arena, expr->args, keys));
}

// Puts each definition in the place of the references to it, latest first, as one may name another.
static bool parse_window_clause(Parser *parser, ExprList *items) {
  LIST(NamedWindow) windows = {0};
  do {
    NamedWindow named = {parser->arena, parse_name(parser), NULL};
    TRY(named.name && expect(parser, "AS"));
    TRY(named.definition = parse_window(parser, expr_int(parser->arena, 0)));
    LIST_PUSH(parser->arena, windows, named);
  } while (take(parser, ","));
  for (int i = windows.count - 1; i >= 0; i--) {
    LIST_EACH(item, *items) {
      items->items[item_index] =
          expr_rewrite_up(parser->arena, item, use_window, &windows.items[i]);
    }
  }
  return true;
}

static const Expr *parse_select_item(Parser *parser) {
  if (token_is(parser->token - 1, ",") && at(parser, "FROM") && token_is_name(peek(parser, 1))) {
    return fail_at(parser, parser->token, ERR_TRAILING_COMMA,
                   "Trailing comma detected in SELECT clause. Remove the trailing comma before the "
                   "FROM clause.");
  }
  return parse_item(parser);
}

static const Plan *parse_where(Parser *parser, const Token *start, const Plan *source) {
  if (!source || !take(parser, "WHERE")) return source;
  Plan filter = {PLAN_FILTER, .condition = parse_expr(parser)};
  return filter.condition ? make_plan(parser, start, filter, source) : NULL;
}

const Plan *parse_select(Parser *parser) {
  const Token *start = parser->token;
  const Plan *source = NULL;
  if (take(parser, "FROM")) {
    if (!(source = parse_from(parser)) || !at(parser, "SELECT")) return source;
  }
  Plan select = {.kind = PLAN_PROJECT}, having = {.kind = PLAN_HAVING};
  ExprList hints = {0};
  if (!expect(parser, "SELECT") || !parse_hints(parser, &hints)) return NULL;
  if (at(parser, "TRANSFORM (") &&
      token_is_any(peek(parser, parser->token[1].partner + 2), "USING ROW")) {
    return fail_lacking(parser, "TRANSFORM with a script");
  }
  bool distinct = take(parser, "DISTINCT");
  if (!token_is_any(peek(parser, 1), ", FROM")) take(parser, "ALL");
  if (!parse_list(parser, parse_select_item, &select.exprs)) return NULL;
  if (!source) {
    source = take(parser, "FROM") ? parse_from(parser)
                                  : plan_new(parser->arena, (Plan){.kind = PLAN_ONE_ROW});
  }
  if (!(source = parse_where(parser, start, source))) return NULL;
  if (take(parser, "GROUP BY") && !parse_group_by(parser, &select)) return NULL;

  if (take(parser, "HAVING") && !(having.condition = parse_expr(parser))) return NULL;
  if (take(parser, "WINDOW") && !parse_window_clause(parser, &select.exprs)) return NULL;

  if (select.grouping.sets.count || having.condition) select.kind = PLAN_AGGREGATE;
  const Plan *plan = make_plan(parser, start, select, source);
  if (having.condition) plan = make_plan(parser, start, having, plan);
  if (distinct) plan = make_plan(parser, start, (Plan){.kind = PLAN_DISTINCT}, plan);
  return plan ? apply_hints(parser, hints, plan) : NULL;
}
