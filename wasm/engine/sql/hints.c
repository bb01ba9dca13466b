// Hints, as in SELECT /*+ BROADCAST(s) */. Like Spark, it passes over those that it does not know.
#include "sql/parser.h"

static const struct {
  const char *names;
  JoinHint hint;
} JOIN_HINTS[] = {{"BROADCAST BROADCASTJOIN MAPJOIN", HINT_BROADCAST},
                  {"MERGE SHUFFLE_MERGE MERGEJOIN", HINT_MERGE},
                  {"SHUFFLE_HASH", HINT_SHUFFLE_HASH},
                  {"SHUFFLE_REPLICATE_NL", HINT_REPLICATE_NL}};

bool parse_hints(Parser *parser, ExprList *hints) {
  while (take(parser, "/*+")) {
    do {
      const Token *start = parser->token;
      const char *name = parse_name(parser);
      ExprList args = {0};
      TRY(name);
      if (take(parser, "(")) TRY(parse_list(parser, parse_primary, &args) && expect(parser, ")"));
      const Expr *hint = make_call(parser, start, name, args);
      TRY(hint);
      LIST_PUSH(parser->arena, *hints, hint);
      take(parser, ",");
    } while (!take(parser, "*/"));
  }
  return true;
}

typedef struct {
  Arena *arena;
  JoinHint hint;
  ExprList tables;
} Target;

static const Plan *hinted(const Target *target, const Plan *plan) {
  return plan_new(target->arena,
                  (Plan){PLAN_HINT, .children = PLANS(target->arena, plan), .hint = target->hint});
}

static const Plan *hint_tables(const Plan *plan, void *state) {
  const Target *target = state;
  if (plan->kind != PLAN_TABLE && plan->kind != PLAN_ALIAS) {
    return plan->kind == PLAN_WITH ? plan
                                   : plan_map_children(target->arena, plan, hint_tables, state);
  }
  LIST_EACH(table, target->tables) {
    if (table->kind != EXPR_NAME) continue;
    if (name_equal(table->qualifier.items[table->qualifier.count - 1], plan->name))
      return hinted(target, plan);
  }
  return plan;
}

static const Plan *repartitioned(Parser *parser, const Token *name, ExprList args,
                                 const Plan *plan) {
  Plan node = {PLAN_REPARTITION, .repartition = {.shuffle = !token_is(name, "COALESCE")}};
  if (args.count && as_ordinal(parser, args.items[0])->kind == EXPR_ORDINAL) {
    node.repartition.partitions = (int)args.items[0]->value.i;
    args = exprs_range(args, 1, args.count);
  }
  int partitions = node.repartition.partitions;
  bool by_range = token_is(name, "REPARTITION_BY_RANGE");
  bool valid =
      args.count ? node.repartition.shuffle && partitions >= 0 : partitions > 0 && !by_range;
  if (!valid || partitions > PLAN_MAX_PARTITIONS)
    return fail_lacking(parser, "this partitioning hint");
  *(by_range ? &node.order : &node.keys) = args;
  return make_plan(parser, name, node, plan);
}

const Plan *apply_hints(Parser *parser, ExprList hints, const Plan *plan) {
  for (int i = hints.count - 1; i >= 0 && plan; i--) {
    const Expr *hint = hints.items[i];
    Token name = {TOKEN_WORD, .text = str_of(hint->name), .line = hint->line,
                  .position = hint->position};
    if (token_is(&name, "REBALANCE")) return fail_lacking(parser, "the REBALANCE hint");
    if (token_is_any(&name, "COALESCE REPARTITION REPARTITION_BY_RANGE")) {
      plan = repartitioned(parser, &name, hint->args, plan);
    }
    for (int j = 0; j < COUNT_OF(JOIN_HINTS); j++) {
      if (!token_is_any(&name, JOIN_HINTS[j].names)) continue;
      Target target = {parser->arena, JOIN_HINTS[j].hint, hint->args};
      plan = hint->args.count ? hint_tables(plan, &target) : hinted(&target, plan);
    }
  }
  return plan;
}
