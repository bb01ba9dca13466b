// Temporary views, and what creating, dropping and caching them does to the caches.
// A global view's name starts with "global_temp.".
#pragma once

#include "session/session.h"

struct View {
  View *next;  // in order of name
  Arena *arena;
  const char *name;
  const Plan *plan;  // analyzed for a frame; for SQL text, unresolved and analyzed at each use
  bool from_text;
  ExprList columns;  // as they were when it was created
};

// Looks names up for as long as the command runs.
Catalog views_catalog(Command *command);
const char *view_full_name(Arena *arena, const char *name, bool global);
// Without "global_temp.".
const char *view_bare_name(const View *view);
View *views_find(const Session *session, const char *name);
// What spark.table(name) is, analyzed.
[[nodiscard]] bool view_plan(Command *command, const char *name, const Plan **out, Error *error);

// `plan` is in the command's arena.
[[nodiscard]] bool view_create(Command *command, const char *name, const Plan *plan, bool from_text,
                               bool replace, Error *error);
// Leaves the caches alone.
void view_forget(Session *session, View *view);
void views_clear(Session *session);

[[nodiscard]] bool view_cache(Command *command, const char *name, StorageLevel level, Error *error);
// As the catalog does it: the caches built on a view made from SQL text go with it.
[[nodiscard]] bool view_uncache(Command *command, const char *name, const char *cause,
                                Error *error);
[[nodiscard]] bool view_refresh(Command *command, const char *name, Error *error);

// The view that a member of the request names, as SQL would write it.
[[nodiscard]] bool command_view_name(Command *command, const char *key, const char **out,
                                     Error *error);
