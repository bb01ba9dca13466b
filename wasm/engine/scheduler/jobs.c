// Runs jobs: lists their stages, runs those that are not done, and reports all of it.
#include "base/host.h"
#include "operators/scan_cache.h"
#include "operators/shuffle.h"
#include "scheduler/scheduler.h"

typedef LIST(Stage *) StageList;

typedef struct {
  Scheduler *scheduler;
  Arena *arena;
  int id;
  StageList upstream;  // parents before children
} Job;

static bool is_cache_scan(const Physical *node) {
  return node->kind == PHYSICAL_CACHE_SCAN || node->kind == PHYSICAL_CHECKPOINT_SCAN;
}

static const Physical *stage_input(const Stage *stage) {
  return stage->exchange->children.items[0];
}

// Spark lists every shuffle in the lineage, even beneath a full cache; a checkpoint cuts it.
static void list_upstream(Job *job, const Physical *node) {
  if (node->kind == PHYSICAL_BROADCAST) return;
  if (node->kind == PHYSICAL_EXCHANGE) {
    Stage *stage = node->exchange.stage;
    if (stage->listed_in == job->id + 1) return;
    stage->listed_in = job->id + 1;
    list_upstream(job, stage_input(stage));
    LIST_PUSH(job->arena, job->upstream, stage);
    return;
  }
  if (is_cache_scan(node)) {
    const CacheSource *source = cache_scan_source(node);
    if (node->kind == PHYSICAL_CACHE_SCAN || !block_set_is_built(source->blocks))
      list_upstream(job, source->data.physical);
  }
  LIST_EACH(child, node->children) list_upstream(job, child);
}

typedef struct {
  int scans;
  bool may_change_pool;
  bool tasks_share_blocks;  // or one task takes several
} CacheUse;

static void survey_cache_use(const Physical *node, CacheUse *use) {
  if (node->kind == PHYSICAL_EXCHANGE || node->kind == PHYSICAL_BROADCAST) return;
  if (node->kind == PHYSICAL_COALESCE || (node->kind == PHYSICAL_UNION && node->global) ||
      (node->kind == PHYSICAL_JOIN && node->join.strategy == JOIN_CARTESIAN))
    use->tasks_share_blocks = true;
  if (is_cache_scan(node)) {
    const CacheSource *source = cache_scan_source(node);
    use->scans++;
    if (block_set_is_in_memory(source->blocks)) return;
    use->may_change_pool = true;
    survey_cache_use(source->data.physical, use);
  }
  LIST_EACH(child, node->children) survey_cache_use(child, use);
}

static bool must_run_serially(const Physical *input) {
  CacheUse use = {0};
  if (input) survey_cache_use(input, &use);
  return use.may_change_pool && (use.scans > 1 || use.tasks_share_blocks);
}

typedef struct {
  Scheduler *scheduler;
  JobSpec spec;
  int id, complete;
  Metrics metrics;
} StageRun;

static bool run_task(void *state, Task *task, Error *error) {
  const StageRun *run = state;
  return run->spec.body(run->spec.state, task, error);
}

static void report_task(void *state, Task *task, bool ok) {
  StageRun *run = state;
  EventLog *events = run->scheduler->events;
  events_adopt(events, task->events);
  metrics_add(&run->metrics, &task->metrics);
  if (!ok) return;
  run->complete++;
  cJSON *event = events_add(events, "task_end");
  json_set_number(event, "stage", run->id);
  json_set_number(event, "partition", task->partition);
  event_set_metrics(event, &task->metrics);
  events_flush_if_due(events);
}

static bool run_stage(const Job *job, int id, JobSpec spec, Error *error) {
  Scheduler *scheduler = job->scheduler;
  cJSON *event = events_add(scheduler->events, "stage_start");
  json_set_number(event, "job", job->id);
  json_set_number(event, "stage", id);
  json_set_number(event, "tasks", spec.count);
  json_set_string(event, "name", scheduler->call_site);
  events_flush_if_due(scheduler->events);

  int clock = store_begin_stage(scheduler->store, must_run_serially(spec.input));
  if (!scheduler->first_stage) scheduler->first_stage = clock;
  double started = host_now_ms();
  StageRun run = {.scheduler = scheduler, .spec = spec, .id = id};
  TaskSet tasks = {spec.count, spec.partitions, &run, run_task, report_task};
  bool ok = pool_run(scheduler->pool, &tasks, error);
  metrics_add(&scheduler->totals, &run.metrics);

  event = events_add(scheduler->events, "stage_end");
  json_set_number(event, "stage", id);
  json_set_bool(event, "ok", ok);
  json_set_number(event, "tasks", spec.count);
  json_set_number(event, "completeTasks", run.complete);
  json_set_number(event, "ms", (double)(int64_t)(host_now_ms() - started + 0.5));
  event_set_metrics(event, &run.metrics);
  return ok;
}

static bool open_partition(Task *task, const Physical *input, Cursor **rows, Error *error) {
  return cursor_open((Opening){task, task->arena, task->partition}, input, rows, error);
}

static bool write_map_output(void *state, Task *task, Error *error) {
  const Stage *stage = state;
  Cursor *rows;
  return open_partition(task, stage_input(stage), &rows, error) &&
         shuffle_write(stage->exchange->exchange.shuffle, task->partition, rows, error);
}

static JobSpec map_stage_spec(Stage *stage) {
  return (JobSpec){stage_input(stage), NULL, stage->map_count, write_map_output, stage};
}

static void list_stage(cJSON *stages, int id, int tasks, bool skipped) {
  cJSON *entry = json_push_object(stages);
  json_set_number(entry, "stage", id);
  json_set_number(entry, "tasks", tasks);
  json_set_bool(entry, "skipped", skipped);
}

static cJSON *announce_job(const Job *job) {
  const Scheduler *scheduler = job->scheduler;
  cJSON *event = events_add(scheduler->events, "job_start");
  json_set_number(event, "job", job->id);
  json_set_string(event, "name", scheduler->call_site);
  if (scheduler->group) json_set_string(event, "group", scheduler->group);
  if (scheduler->description) json_set_string(event, "description", scheduler->description);
  return cJSON_AddArrayToObject(event, "stages");
}

static bool run_stages(Job *job, JobSpec last, Error *error) {
  cJSON *listed = announce_job(job);
  if (last.count == 0) return true;
  if (last.input) list_upstream(job, last.input);
  int first_id = job->scheduler->next_stage, last_id = first_id + job->upstream.count;
  job->scheduler->next_stage = last_id + 1;
  LIST_EACH(stage, job->upstream)
    list_stage(listed, first_id + stage_index, stage->map_count, stage->done);
  list_stage(listed, last_id, last.count, false);

  LIST_EACH(stage, job->upstream) {
    if (!stage->done) TRY(run_stage(job, first_id + stage_index, map_stage_spec(stage), error));
    stage->done = true;
  }
  return run_stage(job, last_id, last, error);
}

bool job_run(Scheduler *scheduler, JobSpec spec, Error *error) {
  Job job = {.scheduler = scheduler, .arena = arena_new(), .id = scheduler->next_job++};
  bool ok = run_stages(&job, spec, error);
  arena_release(job.arena);
  cJSON *event = events_add(scheduler->events, "job_end");
  json_set_number(event, "job", job.id);
  json_set_bool(event, "ok", ok);
  return ok;
}

bool scheduler_run_tasks(Scheduler *scheduler, int count, TaskBody *body, void *state,
                         Error *error) {
  return job_run(scheduler, (JobSpec){NULL, NULL, count, body, state}, error);
}

bool job_write_shuffle(Scheduler *scheduler, Stage *stage, Error *error) {
  if (!stage->done) TRY(job_run(scheduler, map_stage_spec(stage), error));
  stage->done = true;
  return true;
}

typedef struct {
  const Physical *input;
  PartitionSink *sink;
  void *state;
} Feed;

static bool feed_sink(void *state, Task *task, Error *error) {
  const Feed *feed = state;
  Cursor *rows;
  return open_partition(task, feed->input, &rows, error) &&
         feed->sink(feed->state, task->partition, rows, error);
}

bool job_for_each(Scheduler *scheduler, const Physical *input, const int *partitions, int count,
                  PartitionSink *sink, void *state, Error *error) {
  Feed feed = {input, sink, state};
  return job_run(scheduler, (JobSpec){input, partitions, count, feed_sink, &feed}, error);
}
