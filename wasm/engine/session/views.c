// The session's views.
#include "session/views.h"

#include <strings.h>

#include "session/cache_manager.h"
#include "session/session_conditions.h"
#include "sql/sql.h"

#define GLOBAL_PREFIX "global_temp."

enum { DEEPEST_VIEW = 100 };  // as spark.sql.view.maxNestedViewDepth

const char *view_full_name(Arena *arena, const char *name, bool global) {
  return global ? arena_printf(arena, GLOBAL_PREFIX "%s", name) : name;
}

bool command_view_name(Command *command, const char *key, const char **out, Error *error) {
  return json_require_string(command->request, key, out, error) &&
         sql_parse_view_name(command->context.arena, *out, out, error);
}

const char *view_bare_name(const View *view) {
  size_t length = strlen(GLOBAL_PREFIX);
  return strncasecmp(view->name, GLOBAL_PREFIX, length) == 0 ? view->name + length : view->name;
}

View *views_find(const Session *session, const char *name) {
  View *view = session->views;
  while (view && !name_equal(view->name, name)) view = view->next;
  return view;
}

static const Plan *wrap(Arena *arena, PlanKind kind, const char *name, const Plan *child) {
  return plan_new(arena,
                  (Plan){kind, .resolved = true, .children = PLANS(arena, child), .name = name});
}

// A view made from text keeps the columns it was created with, whatever its sources become.
static bool pin_columns(Command *command, const View *view, const Plan **plan, Error *error) {
  Arena *arena = command->context.arena;
  ExprList now = (*plan)->output, exprs = {0};
  LIST_EACH(column, view->columns) {
    int index = column_index;
    if (index >= now.count || !name_equal(now.items[index]->name, column->name))
      for (index = 0; index < now.count && !name_equal(now.items[index]->name, column->name);)
        index++;
    if (index == now.count || !type_equal(now.items[index]->type, column->type))
      return error_unsupported(
          error, "a view whose column %s has since gone or changed type; create %s again",
          column->name, view->name);
    const Expr *source = now.items[index];
    Expr cast = {EXPR_CAST, source->type, source->nullable, .args = EXPRS(arena, source)};
    LIST_PUSH(arena, exprs, expr_alias(&command->context, expr_new(arena, cast), column->name));
  }
  *plan = plan_new(arena, (Plan){PLAN_PROJECT, .resolved = true, .children = PLANS(arena, *plan),
                                 .exprs = exprs});
  return true;
}

static bool analyze_view(Command *command, const View *view, const Plan **out, Error *error) {
  Session *session = command->session;
  Arena *arena = command->context.arena;
  arena_keep(arena, view->arena);
  const Plan *plan = view->plan;
  if (view->from_text) {
    if (session->view_depth == DEEPEST_VIEW)
      return error_raise(error, ERR_LIMIT, "Views nest more than %d deep.", DEEPEST_VIEW);
    session->view_depth++;
    bool ok = analyze(&command->context, &command->catalog, plan, &plan, error);
    session->view_depth--;
    TRY(ok && pin_columns(command, view, &plan, error));
  }
  *out = wrap(arena, PLAN_ALIAS, view->name, wrap(arena, PLAN_VIEW, view->name, plan));
  return true;
}

bool view_plan(Command *command, const char *name, const Plan **out, Error *error) {
  const View *view = views_find(command->session, name);
  return view ? analyze_view(command, view, out, error) : analyze_fail_no_view(name, error);
}

// A view whose own sources have gone is reported as missing itself.
static const Plan *find_view(void *command, Arena *arena, const char *name) {
  (void)arena;
  const Plan *plan = NULL;
  Error error;
  return view_plan(command, name, &plan, &error) ? plan : NULL;
}

static const Expr *find_udf(void *command, Arena *arena, const char *name) {
  (void)arena;
  ExprList udfs = ((Command *)command)->session->udfs;
  for (int i = udfs.count; i-- > 0;)
    if (name_equal(udfs.items[i]->name, name)) return udfs.items[i];
  return NULL;
}

Catalog views_catalog(Command *command) { return (Catalog){command, find_view, find_udf}; }

static bool uses_view(const Plan *plan, const char *name) {
  if (plan->kind == PLAN_VIEW && name_equal(plan->name, name)) return true;
  LIST_EACH(child, plan->children) {
    if (uses_view(child, name)) return true;
  }
  return false;
}

static bool make_way(Command *command, View *old, const Plan *analyzed, bool from_text,
                     Error *error) {
  if (from_text && uses_view(analyzed, old->name))
    return error_raise(error, ERR_RECURSIVE_VIEW,
                       "Recursive view `%s` detected (cycle: `%s` -> `%s`).", old->name, old->name,
                       old->name);
  if (old->from_text || !fingerprint_equal(fingerprint_plan(old->plan), fingerprint_plan(analyzed)))
    TRY(cache_manager_remove(command->session, (PlanMatch){.view = old->name}, true, "view",
                             error));
  view_forget(command->session, old);
  return true;
}

bool view_create(Command *command, const char *name, const Plan *plan, bool from_text, bool replace,
                 Error *error) {
  Session *session = command->session;
  Arena *arena = command->context.arena;
  View *view = NEW(arena, View);
  *view = (View){.name = arena_string(arena, name), .plan = plan, .from_text = from_text};
  if (strchr(view_bare_name(view), '.'))
    return error_raise(error, ERR_VIEW_NAME_PARTS,
                       "A temporary view takes a name of one part, not %s.", name);
  const Plan *analyzed;
  TRY(analyze(&command->context, &command->catalog, plan, &analyzed, error));
  view->columns = analyzed->output;
  View *old = views_find(session, name);
  if (old && !replace)
    return error_raise(error, ERR_VIEW_EXISTS,
                       "Cannot create the temporary view `%s` because it already exists.\n"
                       "Pick another name, or use createOrReplaceTempView.",
                       view_bare_name(view));
  if (old) TRY(make_way(command, old, analyzed, from_text, error));

  View **link = &session->views;
  while (*link && strcasecmp((*link)->name, name) < 0) link = &(*link)->next;
  view->arena = arena_retain(arena);
  view->next = *link;
  *link = view;
  return true;
}

void view_forget(Session *session, View *view) {
  View **link = &session->views;
  while (*link != view) link = &(*link)->next;
  *link = view->next;
  arena_release(view->arena);
}

void views_clear(Session *session) {
  while (session->views) view_forget(session, session->views);
}

bool view_cache(Command *command, const char *name, StorageLevel level, Error *error) {
  const Plan *plan = NULL;
  return view_plan(command, name, &plan, error) &&
         cache_manager_add(command->session, command->context.arena, plan, name, level, error);
}

bool view_uncache(Command *command, const char *name, const char *cause, Error *error) {
  const Plan *plan = NULL;
  TRY(view_plan(command, name, &plan, error));
  bool cascade = views_find(command->session, name)->from_text;
  return cache_manager_remove(command->session, (PlanMatch){.plan = fingerprint_plan(plan)},
                              cascade, cause, error);
}

bool view_refresh(Command *command, const char *name, Error *error) {
  const Plan *plan = NULL;
  return view_plan(command, name, &plan, error) &&
         cache_manager_refresh(command->session, plan, error);
}
