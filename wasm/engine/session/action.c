// Brackets the jobs of one action, and reports what it used: its plan, caches and frames.
#include <inttypes.h>

#include "base/host.h"
#include "session/cache_manager.h"
#include "session/session.h"

// Beyond this the plan tree in an event is cut short; explain() has no such limit.
enum { MOST_PLAN_NODES = 400 };

void action_begin(Command *command, const char *name) {
  Session *session = command->session;
  Scheduler *scheduler = command->scheduler;
  scheduler->call_site = arena_printf(command->scratch, "%s at %s:%d", name,
                                      command->file ? command->file : "<unknown>", command->line);
  scheduler->totals = (Metrics){0};
  scheduler->first_stage = 0;
  command->action_started_ms = host_now_ms();
  session->events.action = session->next_action++;
  json_set_string(events_add(&session->events, "action_start"), "name", name);
}

typedef struct {
  Command *command;
  Context context;
  cJSON *caches, *frames;
  int nodes_left;
} Report;

static bool computed_in_action(const Report *report, const Cache *cache) {
  int first_stage = report->command->scheduler->first_stage;
  return !cache->source || (first_stage && cache->source->blocks->computed_stage >= first_stage);
}

static void report_cache_scan(Report *report, const Physical *scan, Cache *cache) {
  cache_measure(cache);
  cJSON *entry = json_push_object(report->caches);
  json_set_number(entry, "cache", cache->id);
  cJSON *columns = cJSON_AddArrayToObject(entry, "columns");
  LIST_EACH(column, scan->output) {
    const Expr *cached = cache->data.output.items[exprs_find_id(scan->cache.columns, column->id)];
    cJSON_AddItemToArray(columns, cJSON_CreateString(cached->name));
  }
  const char *changed =
      cache->checkpoint ? NULL : plan_changed_file(report->context.arena, cache->analyzed);
  if (!changed) return;
  cJSON *event = events_add(&report->command->session->events, "cache_stale");
  json_set_number(event, "cache", cache->id);
  json_set_string(event, "path", changed);
}

static cJSON *report_plan(Report *report, const Physical *node, bool replaced) {
  Arena *arena = report->context.arena;
  cJSON *entry = cJSON_CreateObject();
  Buffer line = {0};
  physical_print_node(&report->context, node, &line);
  json_set_string(entry, "name", physical_name(arena, node));
  json_set_string(entry, "text", buffer_finish(&line, arena));
  json_set_bool(entry, "replaced", replaced);
  cJSON *children = cJSON_AddArrayToObject(entry, "children");
  if (--report->nodes_left <= 0) return entry;
  if (node->kind == PHYSICAL_CACHE_SCAN || node->kind == PHYSICAL_CHECKPOINT_SCAN) {
    Cache *cache = cache_of(node->cache.data);
    if (!replaced) report_cache_scan(report, node, cache);
    cJSON_AddItemToArray(children, report_plan(report, cache->data.physical,
                                               replaced || !computed_in_action(report, cache)));
  }
  LIST_EACH(child, node->children)
    cJSON_AddItemToArray(children, report_plan(report, child, replaced));
  return entry;
}

static const Frame *frame_with_root(const Session *session, const Plan *plan) {
  LIST_EACH(frame, session->frames) {
    if (frame && frame_plan(frame)->frame == plan->frame) return frame;
  }
  return NULL;
}

static void report_frames(Report *report, const Plan *plan, FingerprintTree tree) {
  Session *session = report->command->session;
  if (cache_manager_find(session, tree.value) ||
      cJSON_GetArraySize(report->frames) >= MOST_PLAN_NODES)
    return;
  const Frame *frame = plan->frame ? frame_with_root(session, plan) : NULL;
  if (frame) {
    cJSON *entry = json_push_object(report->frames);
    json_set_string(entry, "key",
                    arena_printf(report->context.arena, "%016" PRIx64, tree.value.low));
    json_set_string(entry, "file", frame->file);
    json_set_number(entry, "line", frame->line);
  }
  LIST_EACH(child, plan->children) report_frames(report, child, tree.children[child_index]);
}

bool action_end(Command *command, const Query *query, bool ok) {
  Report report = {command, command->context, cJSON_CreateArray(), cJSON_CreateArray(),
                   MOST_PLAN_NODES};
  report.context.arena = command->scratch;
  cJSON *plan = query ? report_plan(&report, query_plan(query), false) : cJSON_CreateNull();
  if (query && command->scheduler->totals.source_bytes)
    report_frames(&report, command->planned, fingerprint_tree(command->scratch, command->planned));

  EventLog *events = &command->session->events;
  cJSON *event = events_add(events, "action_end");
  json_set_bool(event, "ok", ok);
  json_set_number(event, "ms", (double)(int64_t)(host_now_ms() - command->action_started_ms + 0.5));
  cJSON_AddItemToObject(event, "plan", plan);
  cJSON_AddItemToObject(event, "caches", report.caches);
  cJSON_AddItemToObject(event, "frames", report.frames);
  events->action = -1;
  return ok;
}

bool action_collect(Command *command, const char *name, Query *query, Table *out, Error *error) {
  action_begin(command, name);
  return action_end(command, query, query_collect(query, command->scratch, out, error));
}
