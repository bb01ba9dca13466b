// The name and the arguments of each kind of physical node, as explain() shows them.
#include "physical/describe.h"

#include <math.h>

#include "base/text.h"
#include "physical/explain.h"
#include "physical/source_filters.h"
#include "physical/strategies.h"
#include "plan/expr_print.h"

enum { LONGEST_SCAN_DETAIL = 100 };
static const double LARGEST_SIZE_WITH_UNIT = 0x1p71;

const char *physical_name(Arena *arena, const Physical *node) {
  static const char *const NAMES[] = {
      [PHYSICAL_CACHE_SCAN] = "InMemoryTableScan",
      [PHYSICAL_RANGE] = "Range",
      [PHYSICAL_LOCAL_SCAN] = "LocalTableScan",
      [PHYSICAL_RDD_SCAN] = "Scan ExistingRDD",
      [PHYSICAL_CHECKPOINT_SCAN] = "Scan ExistingRDD",
      [PHYSICAL_ONE_ROW] = "Scan OneRowRelation",
      [PHYSICAL_EMPTY] = "EmptyRelation",
      [PHYSICAL_PROJECT] = "Project",
      [PHYSICAL_FILTER] = "Filter",
      [PHYSICAL_SORT] = "Sort",
      [PHYSICAL_LOCAL_LIMIT] = "LocalLimit",
      [PHYSICAL_GLOBAL_LIMIT] = "GlobalLimit",
      [PHYSICAL_COLLECT_LIMIT] = "CollectLimit",
      [PHYSICAL_TAKE_ORDERED] = "TakeOrderedAndProject",
      [PHYSICAL_COLLECT_TAIL] = "CollectTail",
      [PHYSICAL_UNION] = "Union",
      [PHYSICAL_COALESCE] = "Coalesce",
      [PHYSICAL_WINDOW] = "Window",
      [PHYSICAL_WINDOW_LIMIT] = "WindowGroupLimit",
      [PHYSICAL_EXPAND] = "Expand",
      [PHYSICAL_GENERATE] = "Generate",
      [PHYSICAL_SAMPLE] = "Sample",
      [PHYSICAL_PYTHON] = "BatchEvalPython",
      [PHYSICAL_EXCHANGE] = "Exchange",
      [PHYSICAL_BROADCAST] = "BroadcastExchange",
      [PHYSICAL_ADAPTIVE] = "AdaptiveSparkPlan",
      [PHYSICAL_RESULT_STAGE] = "ResultQueryStage",
      [PHYSICAL_SHUFFLE_READ] = "AQEShuffleRead",
  };
  static const char *const AGGREGATES[] = {"HashAggregate", "SortAggregate", "ObjectHashAggregate"};
  static const char *const JOINS[] = {"BroadcastHashJoin", "ShuffledHashJoin", "SortMergeJoin",
                                      "BroadcastNestedLoopJoin", "CartesianProduct"};
  if (is_reused_exchange(node)) return "ReusedExchange";
  switch (node->kind) {
    case PHYSICAL_CSV_SCAN: return node->csv.relation->is_text ? "Scan text " : "Scan csv ";
    case PHYSICAL_AGGREGATE: return AGGREGATES[node->aggregate.strategy];
    case PHYSICAL_JOIN: return JOINS[node->join.strategy];
    case PHYSICAL_QUERY_STAGE:
      if (physical_child(node)->kind == PHYSICAL_EXCHANGE) return "ShuffleQueryStage";
      if (physical_child(node)->kind == PHYSICAL_BROADCAST) return "BroadcastQueryStage";
      return "TableCacheQueryStage";
    case PHYSICAL_CACHE_SCAN:
      if (!node->cache.data->table_name) break;
      return arena_printf(arena, "Scan In-memory table %s", node->cache.data->table_name);
    default: break;
  }
  return NAMES[node->kind];
}

static void describe_exchange(const Physical *node, Arguments *arguments) {
  static const char *const ORIGINS[] = {"ENSURE_REQUIREMENTS", "REPARTITION_BY_NUM",
                                        "REPARTITION_BY_COL"};
  Partitioning partitioning = node->partitioning;
  if (partitioning.kind == PARTITION_SINGLE) {
    argument_text(arguments, "SinglePartition");
  } else if (partitioning.kind == PARTITION_ROUND_ROBIN) {
    argument_text(arguments, "RoundRobinPartitioning(%d)", partitioning.count);
  } else {
    argument_text(arguments, "%spartitioning(",
                  partitioning.kind == PARTITION_HASH ? "hash" : "range");
    expr_print_list(arguments->out, partitioning.keys, ", ", PRINT_PLAN);
    buffer_printf(arguments->out, ", %d)", partitioning.count);
  }
  argument_text(arguments, "%s", ORIGINS[node->exchange.origin]);
}

// Integer keys that fit in one long together are packed into it.
static bool describe_packed_keys(Arena *arena, ExprList keys, ExprList shown, Buffer *out) {
  int bytes = 0;
  LIST_EACH(key, keys) bytes += type_is_integral(key->type) ? type_default_size(key->type) : 9;
  if (bytes > 8) return false;
  const char *packed = NULL;
  LIST_EACH(key, keys) {
    const char *text = expr_text(arena, shown.items[key_index], PRINT_PLAN);
    if (key->type->id != TYPE_LONG) text = arena_printf(arena, "cast(%s as bigint)", text);
    int bits = 8 * type_default_size(key->type);
    packed = !packed ? text
                     : arena_printf(arena, "(shiftleft(%s, %d) | (%s & %lld))", packed, bits, text,
                                    (1LL << bits) - 1);
  }
  buffer_text(out, packed);
  return true;
}

static void describe_broadcast(Arena *arena, const Physical *node, Arguments *arguments) {
  if (node->keys.count == 0) return argument_text(arguments, "IdentityBroadcastMode");
  ExprList places = {0}, keys = {0};
  LIST_EACH(column, node->output) {
    const char *place = arena_printf(arena, "input[%d, %s, %s]", column_index,
                                     type_name(arena, column->type), flag_text(column->nullable));
    LIST_PUSH(arena, places, expr_string(arena, place));
  }

  LIST_EACH(key, node->keys)
    LIST_PUSH(arena, keys, expr_substitute(arena, key, node->output, places));
  argument_text(arguments, "HashedRelationBroadcastMode(List(");
  if (!describe_packed_keys(arena, node->keys, keys, arguments->out)) {
    expr_print_list(arguments->out, keys, ", ", PRINT_PLAN);
  }
  buffer_printf(arguments->out, "),%s)", flag_text(node->exchange.null_aware));
}

static void describe_join(const Physical *node, Arguments *arguments) {
  JoinStrategy strategy = node->join.strategy;
  const char *build = node->join.build_left ? "BuildLeft" : "BuildRight";
  argument_list(arguments, node->keys);
  argument_list(arguments, node->join.right_keys);
  if (strategy == JOIN_NESTED_LOOP) argument_text(arguments, "%s", build);
  if (strategy != JOIN_CARTESIAN) argument_join_type(arguments, node->join.type, node->join.exists);
  if (strategy <= JOIN_SHUFFLED_HASH) argument_text(arguments, "%s", build);
  argument_expr(arguments, node->condition);
  if (strategy == JOIN_BROADCAST_HASH)
    argument_text(arguments, "%s", flag_text(node->join.null_aware));
}

static void describe_limit(const Physical *node, Arguments *arguments) {
  argument_text(arguments, "%lld", (long long)node->limit.count);
  argument_list(arguments, node->order);
  argument_list(arguments, node->exprs);
  if (node->limit.offset > 0 || node->kind == PHYSICAL_GLOBAL_LIMIT) {
    argument_text(arguments, "%lld", (long long)node->limit.offset);
  }
}

void describe_arguments(const Describer *describer, const Physical *node, Arguments *arguments) {
  int width = node->output.count;
  switch (node->kind) {
    case PHYSICAL_LOCAL_SCAN:
      if (node->local.table->rows == 0) argument_text(arguments, "<empty>");
      return argument_list(arguments, node->output);
    case PHYSICAL_CACHE_SCAN:
      argument_list(arguments, node->output);
      return argument_list(arguments, node->exprs);
    case PHYSICAL_SORT:
      argument_list(arguments, node->order);
      return argument_text(arguments, "%s, 0", flag_text(node->global));
    case PHYSICAL_LOCAL_LIMIT ... PHYSICAL_COLLECT_TAIL: return describe_limit(node, arguments);
    case PHYSICAL_JOIN: return describe_join(node, arguments);
    case PHYSICAL_COALESCE: return argument_text(arguments, "%d", node->partitioning.count);
    case PHYSICAL_WINDOW_LIMIT:
      argument_list(arguments, node->keys);
      argument_list(arguments, node->order);
      argument_expr(arguments, node->exprs.items[0]);
      return argument_text(arguments, "%d, %s", (int)node->limit.count,
                           node->global ? "Final" : "Partial");
    case PHYSICAL_EXPAND:
      argument_rows(arguments, node->exprs, width);
      return argument_list(arguments, node->output);
    case PHYSICAL_GENERATE:
      argument_expr(arguments, node->exprs.items[0]);
      argument_list(arguments, exprs_range(node->output, 0, width - node->generate.made_count));
      argument_text(arguments, "%s", flag_text(node->generate.outer));
      return argument_list(arguments,
                           exprs_range(node->output, width - node->generate.made_count, width));
    case PHYSICAL_SAMPLE: return argument_sample(arguments, node->sample);
    case PHYSICAL_PYTHON:
      argument_list(arguments, node->exprs);
      return argument_list(arguments, exprs_range(node->output, width - node->exprs.count, width));
    case PHYSICAL_EXCHANGE:
    case PHYSICAL_BROADCAST:
      if (node->kind == PHYSICAL_EXCHANGE) describe_exchange(node, arguments);
      if (node->kind == PHYSICAL_BROADCAST)
        describe_broadcast(describer->context->arena, node, arguments);
      return argument_text(arguments, "[plan_id=%d]", node->exchange.plan_id);
    case PHYSICAL_EMPTY: return argument_text(arguments, "[plan_id=0]");
    case PHYSICAL_ADAPTIVE:
      return argument_text(arguments, "isFinalPlan=%s", flag_text(node->adaptive.final));
    case PHYSICAL_QUERY_STAGE:
    case PHYSICAL_RESULT_STAGE: return argument_text(arguments, "%d", node->stage_number);
    case PHYSICAL_SHUFFLE_READ:
      return argument_text(arguments, node->read.local ? "local" : "coalesced");
    default:
      argument_expr(arguments, node->condition);
      argument_list(arguments, node->exprs);
      argument_list(arguments, node->keys);
      return argument_list(arguments, node->order);
  }
}

void describe_relation(const Describer *describer, const Physical *scan, Arguments *arguments) {
  argument_list(arguments, scan->cache.columns);
  argument_text(arguments, "%s",
                level_plan_text(describer->context->arena, scan->cache.data->level));
}

const char *describe_filters(Arena *arena, ExprList filters) {
  Buffer text = {0};
  print_fields(&text, filters, ", ", filters.count);
  return buffer_finish(&text, arena);
}

const char *describe_pushed_filters(Arena *arena, const Physical *scan) {
  Buffer text = {0};
  buffer_char(&text, '[');
  LIST_EACH(filter, scan->csv.pushed) {
    if (filter_index > 0) buffer_text(&text, ", ");
    source_filter_print(&text, filter);
  }
  buffer_char(&text, ']');
  return buffer_finish(&text, arena);
}

const char *describe_read_schema(Arena *arena, const Physical *scan) {
  int from_folders = scan->csv.columns.count - scan->csv.relation->data_field_count;
  Buffer text = {0};
  buffer_text(&text, "struct<");
  for (int i = 0; i < scan->output.count - from_folders; i++) {
    const Expr *column = scan->output.items[i];
    buffer_printf(&text, "%s%s:%s", i ? "," : "", column->name, type_name(arena, column->type));
  }
  buffer_char(&text, '>');
  return buffer_finish(&text, arena);
}

// A long value is cut, counting characters and not bytes.
static void describe_scan_detail(Buffer *out, const char *key, const char *value) {
  int characters = 0;
  const char *cut = NULL;
  for (const char *c = value; *c; c++) {
    if ((*c & 0xC0) != 0x80 && ++characters == LONGEST_SCAN_DETAIL - 2) cut = c;
  }
  if (characters <= LONGEST_SCAN_DETAIL) return buffer_printf(out, ", %s: %s", key, value);
  buffer_printf(out, ", %s: %.*s...", key, (int)(cut - value), value);
}

static void describe_file_scan(const Describer *describer, const Physical *scan,
                               const Physical *titled) {
  Arena *arena = describer->context->arena;
  Buffer *out = describer->out;
  const CsvRelation *relation = scan->csv.relation;
  Buffer location = {0};
  buffer_printf(&location, "InMemoryFileIndex(%d paths)[", relation->roots.count);
  LIST_EACH(root, relation->roots)
    buffer_printf(&location, "%sfile:%s", root_index ? ", " : "", root);
  buffer_char(&location, ']');

  buffer_printf(out, "FileScan %s ", relation->is_text ? "text" : "csv");
  print_fields(out, scan->output, ",", describer->context->settings->max_fields);
  buffer_text(out, " Batched: false");
  describe_scan_detail(out, "DataFilters", describe_filters(arena, titled->exprs));
  describe_scan_detail(out, "Format", relation->is_text ? "Text" : "CSV");
  describe_scan_detail(out, "Location", buffer_finish(&location, arena));
  describe_scan_detail(out, "PartitionFilters",
                       describe_filters(arena, scan->csv.partition_filters));
  describe_scan_detail(out, "PushedFilters", describe_pushed_filters(arena, scan));
  describe_scan_detail(out, "ReadSchema", describe_read_schema(arena, scan));
}

static void describe_field(const Describer *describer, const char *lead, ExprList list,
                           const char *separator) {
  buffer_text(describer->out, lead);
  print_fields(describer->out, list, separator, describer->context->settings->max_fields);
}

// The nodes whose line is not their name and a list of arguments. False for the others.
static bool describe_special(const Describer *describer, const Physical *node) {
  Buffer *out = describer->out;
  switch (node->kind) {
    case PHYSICAL_RDD_SCAN:
    case PHYSICAL_CHECKPOINT_SCAN:
    case PHYSICAL_ONE_ROW: describe_field(describer, "", node->output, ","); return true;
    case PHYSICAL_RANGE:
      buffer_printf(out, " (%lld, %lld, step=%lld, splits=%d)", (long long)node->range.start,
                    (long long)node->range.end, (long long)node->range.step, node->range.slices);
      return true;
    case PHYSICAL_AGGREGATE:
      describe_field(describer,
                     node->aggregate.strategy == AGGREGATE_SORT ? "(key=" : "(keys=", node->keys,
                     ", ");
      describe_field(describer, ", functions=", node->aggregate.functions, ", ");
      if (describer->verbose) describe_field(describer, ", output=", node->output, ", ");
      buffer_char(out, ')');
      return true;
    case PHYSICAL_TAKE_ORDERED:
      buffer_printf(out, "(limit=%lld", (long long)node->limit.count);
      if (node->limit.offset > 0)
        buffer_printf(out, ", offset=%lld", (long long)node->limit.offset);
      describe_field(describer, ", orderBy=", node->order, ",");
      describe_field(describer, ", output=", node->output, ",");
      buffer_char(out, ')');
      return true;
    default: return false;
  }
}

void describe_line(const Describer *describer, const Physical *node) {
  const Physical *titled = with_subquery_titles(describer, node);
  if (node->kind == PHYSICAL_CSV_SCAN) return describe_file_scan(describer, node, titled);
  Arguments arguments = {describer->out, describer->context->settings->max_fields, 0};
  buffer_text(describer->out, physical_name(describer->context->arena, node));
  if (is_reused_exchange(node)) {
    Physical original = *exchange_original(describer->root, node);
    original.exchange.reused = false;
    argument_list(&arguments, node->output);
    argument_text(&arguments, "%s", "");
    describe_line(describer, &original);
  } else if (!describe_special(describer, titled)) {
    describe_arguments(describer, titled, &arguments);
  }
}

// Three significant digits, as Java's BigDecimal prints them.
static void describe_count(Buffer *out, double count) {
  if (count < 1000) return buffer_printf(out, "%.0f", count);
  int exponent = (int)floor(log10(count));
  int digits = (int)floor(count / pow(10, exponent - 2) + 0.5);
  if (digits == 1000) digits = 100, exponent++;
  buffer_printf(out, "%d.%02dE+%d", digits / 100, digits % 100, exponent);
}

void describe_statistics(Buffer *out, Statistics statistics) {
  buffer_text(out, ", Statistics(sizeInBytes=");
  if (statistics.bytes < LARGEST_SIZE_WITH_UNIT) {
    print_byte_size(out, statistics.bytes);
  } else {
    describe_count(out, fmin(statistics.bytes, 1e308));
    buffer_text(out, " B");
  }
  if (statistics.rows >= 0) {
    buffer_text(out, ", rowCount=");
    describe_count(out, statistics.rows);
  }
  buffer_char(out, ')');
}

TreePlace describe_plan_header(Buffer *out, const Physical *adaptive, bool initial,
                               const TreePlace *place) {
  buffer_repeat(out, ' ', 3 * (size_t)place->depth);
  buffer_printf(out, "+- == %s Plan ==\n",
                initial                    ? "Initial"
                : adaptive->adaptive.final ? "Final"
                                           : "Current");
  return (TreePlace){.indent = place->depth + 1};
}
