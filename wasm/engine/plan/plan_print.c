// Logical plans as explain() shows them, before analysis and after it.
#include "plan/plan_print.h"

#include "plan/plan_print_parsed.h"

static const char *const HINT_NAMES[] = {"", "broadcast", "merge", "shuffle_hash",
                                         "shuffle_replicate_nl"};

static void print_join_arguments(Arena *arena, const Plan *plan, Arguments *arguments) {
  const char *type = join_type_name(plan->join.type);
  if (!plan->resolved && plan->join.natural) {
    argument_text(arguments, "NaturalJoin(%s)", type);
  } else if (!plan->resolved && plan->names.count > 0) {
    argument_text(arguments, "UsingJoin(%s, [%s])", type, names_text(arena, plan->names));
  } else {
    argument_join_type(arguments, plan->join.type, plan->join.exists);
  }
  argument_expr(arguments, plan->condition);
  JoinHint left = plan->join.left_hint, right = plan->join.right_hint;
  if (left) argument_text(arguments, "leftHint=(strategy=%s)", HINT_NAMES[left]);
  if (right) argument_text(arguments, "rightHint=(strategy=%s)", HINT_NAMES[right]);
}

static void print_generate_arguments(Arena *arena, const Plan *plan, Arguments *arguments) {
  argument_expr(arguments, plan->exprs.items[0]);
  int width = plan->output.count, passed = width - plan->generate.made_count;
  NameList dropped = {0};
  for (int i = 0; plan->resolved && i < plan->children.items[0]->output.count; i++) {
    int id = plan->children.items[0]->output.items[i]->id;
    if (exprs_find_id(plan->output, id) < 0)
      LIST_PUSH(arena, dropped, arena_printf(arena, "%d", i));
  }
  if (dropped.count > 0) argument_text(arguments, "[%s]", names_text(arena, dropped));
  argument_text(arguments, "%s", flag_text(plan->generate.outer));
  if (plan->name) argument_text(arguments, "%s", plan->name);
  if (plan->resolved) argument_list(arguments, exprs_range(plan->output, passed, width));
}

static void print_count(const Plan *plan, Arguments *arguments) {
  if (plan->condition) {
    argument_expr(arguments, plan->condition);
  } else {
    argument_text(arguments, "%lld", (long long)plan->count);
  }
}

static void print_leaf_arguments(Arena *arena, const Plan *plan, Arguments *arguments) {
  if (plan->kind == PLAN_CSV) {
    buffer_char(arguments->out, ' ');
    print_fields(arguments->out, plan->output, ",", arguments->max_fields);
    buffer_text(arguments->out, plan->csv->is_text ? " text" : " csv");
    return;
  }
  if (plan->kind == PLAN_LOCAL && plan->local->rows == 0) argument_text(arguments, "<empty>");
  argument_list(arguments, plan->output);
  if (plan->kind == PLAN_RDD) argument_text(arguments, "false");
  if (plan->kind == PLAN_CACHED) {
    argument_text(arguments, "%s", level_plan_text(arena, plan->cached->level));
  }
}

static void print_repartition_arguments(const Plan *plan, Arguments *arguments) {
  argument_list(arguments, plan->keys);
  argument_list(arguments, plan->order);
  bool keyed = arguments->count > 0;
  if (plan->repartition.partitions) argument_text(arguments, "%d", plan->repartition.partitions);
  if (!keyed) argument_text(arguments, "%s", flag_text(plan->repartition.shuffle));
}

static void print_arguments(Arena *arena, const Plan *plan, Arguments *arguments) {
  int width = plan->output.count;
  if (plan->kind >= PLAN_TABLE) return parsed_print_arguments(arena, plan, arguments);
  if (plan->children.count == 0) return print_leaf_arguments(arena, plan, arguments);
  switch (plan->kind) {
    case PLAN_AGGREGATE:
      argument_list(arguments, parsed_keys(arena, plan));
      return argument_list(arguments, parsed_results(arena, plan));
    case PLAN_PROJECT: return argument_list(arguments, parsed_results(arena, plan));
    case PLAN_SORT:
      argument_list(arguments, plan->order);
      return argument_text(arguments, "%s", flag_text(plan->global));
    case PLAN_LIMIT:
    case PLAN_OFFSET:
    case PLAN_TAIL: return print_count(plan, arguments);
    case PLAN_JOIN: return print_join_arguments(arena, plan, arguments);
    case PLAN_UNION: return argument_text(arguments, "false, false");
    case PLAN_INTERSECT:
    case PLAN_EXCEPT: return argument_text(arguments, "%s", plan->all ? "All true" : "false");
    case PLAN_WINDOW_LIMIT:
      argument_list(arguments, plan->keys);
      argument_list(arguments, plan->order);
      argument_expr(arguments, plan->exprs.items[0]);
      return print_count(plan, arguments);
    case PLAN_EXPAND:
      argument_rows(arguments, plan->exprs, width);
      return argument_list(arguments, plan->output);
    case PLAN_GENERATE: return print_generate_arguments(arena, plan, arguments);
    case PLAN_REPARTITION: return print_repartition_arguments(plan, arguments);
    case PLAN_SAMPLE: return argument_sample(arguments, plan->sample);
    case PLAN_PYTHON:
      argument_list(arguments, plan->exprs);
      return argument_list(arguments, exprs_range(plan->output, width - plan->exprs.count, width));
    case PLAN_ALIAS: return argument_text(arguments, "%s", plan->name);
    case PLAN_VIEW:
      argument_text(arguments, "(`%s`", dotted_name_text(arena, plan->name, "`.`"));
      argument_list(arguments, plan->output);
      return buffer_char(arguments->out, ')');
    case PLAN_HINT: return argument_text(arguments, "(strategy=%s)", HINT_NAMES[plan->hint]);
    default:
      argument_expr(arguments, plan->condition);
      argument_list(arguments, plan->exprs);
      argument_list(arguments, plan->keys);
      return argument_list(arguments, plan->order);
  }
}

static const char *node_name(const Plan *plan) {
  static const char *const NAMES[] = {
      [PLAN_CSV] = "Relation",
      [PLAN_LOCAL] = "LocalRelation",
      [PLAN_RDD] = "LogicalRDD",
      [PLAN_ONE_ROW] = "OneRowRelation",
      [PLAN_CACHED] = "InMemoryRelation",
      [PLAN_PROJECT] = "Project",
      [PLAN_FILTER] = "Filter",
      [PLAN_AGGREGATE] = "Aggregate",
      [PLAN_SORT] = "Sort",
      [PLAN_LIMIT] = "LocalLimit",
      [PLAN_OFFSET] = "Offset",
      [PLAN_TAIL] = "Tail",
      [PLAN_JOIN] = "Join",
      [PLAN_UNION] = "Union",
      [PLAN_INTERSECT] = "Intersect",
      [PLAN_EXCEPT] = "Except",
      [PLAN_DISTINCT] = "Distinct",
      [PLAN_DEDUPLICATE] = "Deduplicate",
      [PLAN_WINDOW] = "Window",
      [PLAN_WINDOW_LIMIT] = "WindowGroupLimit",
      [PLAN_EXPAND] = "Expand",
      [PLAN_GENERATE] = "Generate",
      [PLAN_REPARTITION] = "Repartition",
      [PLAN_SAMPLE] = "Sample",
      [PLAN_PYTHON] = "BatchEvalPython",
      [PLAN_ALIAS] = "SubqueryAlias",
      [PLAN_VIEW] = "View",
      [PLAN_HINT] = "ResolvedHint",
      [PLAN_TABLE] = "UnresolvedRelation",
      [PLAN_PIVOT] = "Pivot",
      [PLAN_UNPIVOT] = "Unpivot",
      [PLAN_WITH] = "CTE",
      [PLAN_HAVING] = "UnresolvedHaving",
      [PLAN_VALUES] = "UnresolvedInlineTable",
      [PLAN_RENAME] = "UnresolvedSubqueryColumnAliases",
      [PLAN_CALL] = "UnresolvedTableValuedFunction",
  };
  if (plan->kind == PLAN_LIMIT && plan->global) return "GlobalLimit";
  if (plan->kind == PLAN_REPARTITION && (plan->keys.count || plan->order.count)) {
    return "RepartitionByExpression";
  }
  return NAMES[plan->kind];
}

static void print_line(const PlanPrinter *printer, const Plan *plan) {
  Arena *arena = printer->context->arena;
  Buffer *out = printer->out;
  if (plan->kind != PLAN_WITH && parsed_is_unresolved(arena, plan)) buffer_char(out, '\'');
  if (plan->kind == PLAN_RANGE) {
    print_logical_range(out, plan->range);
  } else if (plan->kind == PLAN_HINT && !plan->resolved) {
    buffer_printf(out, "UnresolvedHint %s", HINT_NAMES[plan->hint]);
  } else {
    buffer_text(out, node_name(plan));
    print_arguments(arena, plan, &(Arguments){out, printer->context->settings->max_fields, 0});
  }
  if (printer->print_suffix) printer->print_suffix(printer, plan);
  buffer_char(out, '\n');
}

static void print_trees(const PlanPrinter *printer, PlanList plans, const TreePlace *parent) {
  LIST_EACH(plan, plans) {
    TreePlace place = tree_below(parent, plan_index == plans.count - 1);
    plan_print_tree(printer, plan, &place);
  }
}

void plan_print_tree(const PlanPrinter *printer, const Plan *plan, const TreePlace *place) {
  Arena *arena = printer->context->arena;
  tree_print_branch(printer->out, place);
  print_line(printer, plan);

  PlanList inner = {0}, children = plan->children;
  if (plan->kind == PLAN_WITH) {
    inner = plan_list(arena, children.items, children.count - 1);
    children = PLANS(arena, children.items[inner.count]);
  }
  ExprList subqueries = {0};
  exprs_collect_subqueries(arena, plan_exprs(arena, plan), &subqueries);
  LIST_EACH(subquery, subqueries) LIST_PUSH(arena, inner, subquery->subquery.plan);

  TreePlace inside = tree_below(place, children.count == 0);
  PlanPrinter plain = *printer;
  plain.print_suffix = NULL;
  print_trees(&plain, inner, &inside);
  if (plan->kind == PLAN_CACHED && printer->print_cached) {
    TreePlace cached = tree_below(&inside, true);
    printer->print_cached(printer, plan->cached, &cached);
  }
  print_trees(printer, children, place);
}
