// The frames that Python holds by handle, and planning their queries.
#include "column/type_json.h"
#include "optimizer/optimizer.h"
#include "physical/planner.h"
#include "session/cache_manager.h"
#include "session/session.h"

Frame *session_frame(const Session *session, int handle) {
  return handle > 0 && handle < session->frames.count ? session->frames.items[handle] : NULL;
}

void frame_drop_query(Frame *frame) {
  arena_release(frame->query_arena);
  frame->query_arena = NULL;
  frame->query = NULL;
}

void session_release_frame(Session *session, int handle) {
  Frame *frame = session_frame(session, handle);
  if (!frame) return;
  session->frames.items[handle] = NULL;
  frame_drop_query(frame);
  arena_release(frame->arena);
}

bool command_frame(Command *command, int handle, Frame **out, Error *error) {
  *out = session_frame(command->session, handle);
  if (!*out) return error_raise(error, ERR_PROTOCOL, "This session has no frame %d.", handle);
  arena_keep(command->context.arena, (*out)->arena);
  return true;
}

bool command_subject(Command *command, Frame **out, Error *error) {
  return command_frame(command, json_int(command->request, "frame", 0), out, error);
}

const Plan *frame_plan(const Frame *frame) { return frame->plans.analyzed; }

bool command_reply_frame(Command *command, const Plan *parsed, Error *error) {
  Session *session = command->session;
  Arena *arena = command->context.arena;
  const Plan *analyzed;
  TRY(analyze(&command->context, &command->catalog, parsed, &analyzed, error));

  Frame *frame = NEW(arena, Frame);
  *frame = (Frame){.arena = arena_retain(arena),
                   .file = arena_string(arena, command->file),
                   .line = command->line,
                   .plans = {.parsed = parsed, .analyzed = analyzed}};
  LIST_PUSH(session->arena, session->frames, frame);
  json_set_number(command->reply, "frame", session->frames.count - 1);
  cJSON_AddItemToObject(command->reply, "schema",
                        type_to_json(exprs_schema(command->scratch, analyzed->output)));
  return true;
}

typedef bool Planner(const Context *context, const Plan *optimized, const Physical **out,
                     Error *error);

static bool plan_with(Planner *planner, Session *session, const Context *context, QueryPlans *plans,
                      Error *error) {
  const Plan *with_caches = cache_manager_substitute(session, context->arena, plans->analyzed);
  return optimize(context, with_caches, &plans->optimized, error) &&
         planner(context, plans->optimized, &plans->physical, error);
}

bool session_plan(Session *session, const Context *context, QueryPlans *plans, Error *error) {
  return plan_with(plan_physical, session, context, plans, error);
}

static const Plan *keep_estimate(const Plan *plan, void *arena) {
  if (plan->kind != PLAN_CACHED || plan->estimate) return plan;
  Plan kept = *plan;
  kept.estimate = arena_copy(arena, &plan->cached->statistics, sizeof(Statistics));
  return plan_new(arena, kept);
}

// Planning a join asks for the size of its sides.
static const Plan *keep_join_estimates(const Plan *plan, void *arena) {
  if (plan->kind == PLAN_JOIN) return plan_rewrite_up(arena, plan, keep_estimate, arena);
  return plan_map_children(arena, plan, keep_join_estimates, arena);
}

const Plan *frame_estimated_plan(Frame *frame) {
  Arena *arena = frame->query_arena;
  return frame->plans.optimized =
             plan_rewrite_up(arena, frame->plans.optimized, keep_estimate, arena);
}

bool frame_query(Command *command, Frame *frame, Query **out, Error *error) {
  command->session->running = frame;
  command->planned = frame->plans.analyzed;
  if (!frame->query) {
    frame_drop_query(frame);
    frame->query_arena = arena_new();
    Context context = session_context(command->session, frame->query_arena);
    TRY(session_plan(command->session, &context, &frame->plans, error));
    frame->plans.optimized = keep_join_estimates(frame->plans.optimized, frame->query_arena);
    frame->query = query_new(command->scheduler, &context, frame->plans.physical);
  }
  *out = frame->query;
  return true;
}

bool frame_plans(Command *command, Frame *frame, QueryPlans *out, Error *error) {
  Query *query;
  TRY(frame_query(command, frame, &query, error));
  *out = frame->plans;
  out->physical = query_plan(query);
  return true;
}

static bool query_with(Planner *planner, Command *command, const Plan *parsed, Query **out,
                       Error *error) {
  QueryPlans plans = {0};
  TRY(analyze(&command->context, &command->catalog, parsed, &plans.analyzed, error));
  Context context = command->context;
  context.arena = command->scratch;
  TRY(plan_with(planner, command->session, &context, &plans, error));
  command->planned = plans.analyzed;
  *out = query_new(command->scheduler, &context, plans.physical);
  return true;
}

bool command_query(Command *command, const Plan *parsed, Query **out, Error *error) {
  return query_with(plan_physical, command, parsed, out, error);
}

bool command_write_query(Command *command, const Plan *parsed, Query **out, Error *error) {
  return query_with(plan_physical_write, command, parsed, out, error);
}
