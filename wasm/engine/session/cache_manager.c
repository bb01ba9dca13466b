// The list of cached plans.
#include "session/cache_manager.h"

#include "optimizer/optimizer.h"

enum { LONGEST_RDD_NAME = 1024 };

struct CacheEntry {
  CacheEntry *next;
  Fingerprint plan;
  Cache *cache;
  Arena *owner;  // of the analyzed plan
};

static const char *rdd_name(const Context *context, const Cache *model, const Physical *plan) {
  if (model->checkpoint) return "MapPartitionsRDD";
  if (model->data.table_name)
    return arena_printf(context->arena, "In-memory table %s", model->data.table_name);
  Buffer text = {0};
  physical_print_tree(context, plan, &text);
  if (text.length > LONGEST_RDD_NAME) {
    text.length = LONGEST_RDD_NAME - 3;
    while ((text.data[text.length] & 0xC0) == 0x80) text.length--;
    buffer_text(&text, "...");
  }
  return buffer_finish(&text, context->arena);
}

bool cache_manager_plan(Session *session, Arena *owner, Cache model, Cache **out, Error *error) {
  Context context = session_context(session, arena_new());
  arena_keep(context.arena, owner);
  QueryPlans plans = {.analyzed = model.analyzed};
  if (!session_plan(session, &context, &plans, error)) {
    arena_release(context.arena);
    return false;
  }
  model.data.table_name = arena_string(context.arena, model.data.table_name);
  model.data.ordering = plan_ordering(context.arena, plans.optimized);
  model.data.statistics = plan_statistics(plans.optimized);
  model.name = rdd_name(&context, &model, plans.physical);
  *out = cache_new(&session->scheduler, &context, model, plans.physical);
  return true;
}

void cache_manager_announce(Session *session, const Cache *cache) {
  cJSON *event = events_add(&session->events, "cache_marked");
  json_set_number(event, "cache", cache->id);
  json_set_string(event, "name", cache->name);
  json_set_string(event, "level", level_description(cache->arena, cache->data.level));
  cJSON *columns = cJSON_AddArrayToObject(event, "columns");
  LIST_EACH(column, cache->data.output) {
    cJSON *entry = json_push_object(columns);
    json_set_string(entry, "name", column->name);
    json_set_string(entry, "type", type_name(cache->arena, column->type));
  }
}

Cache *cache_manager_find(const Session *session, Fingerprint plan) {
  for (const CacheEntry *entry = session->caches; entry; entry = entry->next)
    if (fingerprint_equal(entry->plan, plan)) return entry->cache;
  return NULL;
}

static bool add_entry(Session *session, Arena *owner, Cache model, Error *error) {
  Cache *cache;
  TRY(cache_manager_plan(session, owner, model, &cache, error));
  CacheEntry *entry = NEW(cache->arena, CacheEntry);
  *entry = (CacheEntry){session->caches, fingerprint_plan(model.analyzed), cache, owner};
  session->caches = entry;
  return true;
}

bool cache_manager_add(Session *session, Arena *owner, const Plan *analyzed, const char *table_name,
                       StorageLevel level, Error *error) {
  if (!level.disk && !level.memory) return true;
  if (cache_manager_find(session, fingerprint_plan(analyzed))) {
    events_warn(&session->events, "CacheManager: Asked to cache already cached data.");
    return true;
  }
  Cache model = {.data = {.table_name = table_name, .level = level},
                 .id = session->next_cache++,
                 .analyzed = analyzed};
  TRY(add_entry(session, owner, model, error));
  cache_manager_announce(session, session->caches->cache);
  return true;
}

typedef struct {
  Session *session;
  Arena *arena;
} Substitution;

static const Expr *substitute_in_subquery(const Expr *expr, void *state) {
  const Substitution *substitution = state;
  if (expr->kind != EXPR_SUBQUERY) return expr;
  Expr copy = *expr;
  copy.subquery.plan =
      cache_manager_substitute(substitution->session, substitution->arena, expr->subquery.plan);
  return copy.subquery.plan == expr->subquery.plan ? expr : expr_new(substitution->arena, copy);
}

static const Expr *substitute_in_expr(const Expr *expr, void *state) {
  return expr_rewrite_up(((Substitution *)state)->arena, expr, substitute_in_subquery, state);
}

static bool starts_with_hint(const Plan *plan) {
  while (plan->kind == PLAN_ALIAS || plan->kind == PLAN_VIEW) plan = plan->children.items[0];
  return plan->kind == PLAN_HINT;
}

static const Plan *substitute(Substitution *substitution, const Plan *plan, FingerprintTree tree) {
  Arena *arena = substitution->arena;
  Cache *cache =
      starts_with_hint(plan) ? NULL : cache_manager_find(substitution->session, tree.value);
  if (cache) {
    arena_keep(arena, cache->arena);
    return plan_new(arena, (Plan){PLAN_CACHED, .resolved = true, .output = plan->output,
                                  .cached = &cache->data});
  }
  PlanList children = {0};
  bool changed = false;
  LIST_EACH(child, plan->children) {
    LIST_PUSH(arena, children, substitute(substitution, child, tree.children[child_index]));
    changed |= children.items[child_index] != child;
  }
  if (changed) plan = plan_with_children(arena, plan, children);
  return plan_map_exprs(arena, plan, substitute_in_expr, substitution);
}

const Plan *cache_manager_substitute(Session *session, Arena *arena, const Plan *analyzed) {
  if (!session->caches) return analyzed;
  return substitute(&(Substitution){session, arena}, analyzed, fingerprint_tree(arena, analyzed));
}

// Judges an entry, with scratch space.
typedef bool EntryTest(Arena *arena, const CacheEntry *entry, const void *state);

// Unlinks the entries that pass, keeping their order.
static CacheEntry *extract(Session *session, EntryTest *test, const void *state) {
  Arena *arena = arena_new();
  CacheEntry *taken = NULL, **last = &taken;
  for (CacheEntry **link = &session->caches, *entry; (entry = *link);) {
    if (!test(arena, entry, state)) {
      link = &entry->next;
      continue;
    }
    *link = entry->next;
    *last = entry;
    last = &entry->next;
  }
  *last = NULL;
  arena_release(arena);
  return taken;
}

static void release_entry(Session *session, const CacheEntry *entry, const char *cause) {
  Cache *cache = entry->cache;
  cache_release(cache);
  if (cause) {
    cJSON *event = events_add(&session->events, "cache_released");
    json_set_number(event, "cache", cache->id);
    json_set_string(event, "cause", cause);
  }
  arena_release(cache->arena);
}

static void release_entries(Session *session, CacheEntry *entries, const char *cause) {
  for (CacheEntry *next; entries; entries = next) {
    next = entries->next;
    release_entry(session, entries, cause);
  }
}

static bool plan_again(Session *session, CacheEntry *entries, Error *error) {
  bool ok = true;
  for (CacheEntry *next; entries; entries = next) {
    next = entries->next;
    const Cache *old = entries->cache;
    Cache model = {.data = {.table_name = old->data.table_name, .level = old->data.level},
                   .id = old->id,
                   .analyzed = old->analyzed};
    bool added = add_entry(session, entries->owner, model, error);
    release_entry(session, entries, added ? NULL : "clear");
    ok &= added;
  }
  return ok;
}

static bool node_matches(const PlanMatch *match, const Plan *plan, Fingerprint fingerprint) {
  if (!match->view) return fingerprint_equal(match->plan, fingerprint);
  if (plan->kind == PLAN_ALIAS) plan = plan->children.items[0];
  return plan->kind == PLAN_VIEW && name_equal(plan->name, match->view);
}

static bool tree_contains(const PlanMatch *match, const Plan *plan, FingerprintTree tree) {
  if (node_matches(match, plan, tree.value)) return true;
  LIST_EACH(child, plan->children) {
    if (tree_contains(match, child, tree.children[child_index])) return true;
  }
  return false;
}

static bool is_match(Arena *arena, const CacheEntry *entry, const void *match) {
  (void)arena;
  return node_matches(match, entry->cache->analyzed, entry->plan);
}

static bool is_built_on(Arena *arena, const CacheEntry *entry, const void *match) {
  return tree_contains(match, entry->cache->analyzed,
                       fingerprint_tree(arena, entry->cache->analyzed));
}

static bool is_unfilled_dependant(Arena *arena, const CacheEntry *entry, const void *match) {
  return !cache_is_built(entry->cache) && is_built_on(arena, entry, match);
}

bool cache_manager_remove(Session *session, PlanMatch match, bool cascade, const char *cause,
                          Error *error) {
  release_entries(session, extract(session, cascade ? is_built_on : is_match, &match), cause);
  return plan_again(session, extract(session, is_unfilled_dependant, &match), error);
}

void cache_manager_clear(Session *session, const char *cause) {
  release_entries(session, session->caches, cause);
  session->caches = NULL;
}

typedef LIST(const CsvRelation *) RelationList;

static void collect_relations(Arena *arena, const Plan *plan, RelationList *relations) {
  if (plan->kind == PLAN_CSV) LIST_PUSH(arena, *relations, plan->csv);
  LIST_EACH(child, plan->children) collect_relations(arena, child, relations);
}

static RelationList relations_of(Arena *arena, const Plan *plan) {
  RelationList relations = {0};
  collect_relations(arena, plan, &relations);
  return relations;
}

const char *plan_changed_file(Arena *arena, const Plan *plan) {
  RelationList relations = relations_of(arena, plan);
  LIST_EACH(relation, relations) {
    const char *path = csv_relation_changed_file(arena, relation);
    if (path) return path;
  }
  return NULL;
}

// The one change ever made to a plan. As in Spark, every frame that shares the read sees it.
static bool relist(Session *session, const CsvRelation *relation, Error *error) {
  const CsvRelation *fresh;
  TRY(csv_relation_relist(session->arena, relation, &fresh, error));
  *(CsvRelation *)relation = *fresh;
  return true;
}

bool cache_manager_refresh(Session *session, const Plan *analyzed, Error *error) {
  RelationList relations = relations_of(session->arena, analyzed);
  LIST_EACH(relation, relations) TRY(relist(session, relation, error));
  PlanMatch match = {.plan = fingerprint_plan(analyzed)};
  return plan_again(session, extract(session, is_built_on, &match), error);
}

static bool reads_path(const CsvRelation *relation, const char *path) {
  size_t length = strlen(path);
  LIST_EACH(root, relation->roots) {
    if (strncmp(root, path, length) == 0 && (!root[length] || root[length] == '/')) return true;
  }
  return false;
}

static bool is_under_path(Arena *arena, const CacheEntry *entry, const void *path) {
  RelationList relations = relations_of(arena, entry->cache->analyzed);
  LIST_EACH(relation, relations) {
    if (reads_path(relation, path)) return true;
  }
  return false;
}

bool command_refresh_path(Command *command, const char *path, Error *error) {
  Session *session = command->session;
  for (const CacheEntry *entry = session->caches; entry; entry = entry->next) {
    RelationList relations = relations_of(command->scratch, entry->cache->analyzed);
    LIST_EACH(relation, relations) {
      if (reads_path(relation, path)) TRY(relist(session, relation, error));
    }
  }
  return plan_again(session, extract(session, is_under_path, path), error);
}
