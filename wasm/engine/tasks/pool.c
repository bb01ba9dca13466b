// The thread pool, and the task services that need its lock.
#include "tasks/pool.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

#include "base/host.h"
#include "base/memory.h"
#include "base/numbers.h"

enum { STOP_POLL_NS = 10 * 1000 * 1000, THREAD_STACK_BYTES = 2 << 20 };

typedef struct {
  Task task;
  bool turn_over, ended, ok;
} Slot;

// A task's request that the driver run something; it lives on the task's stack.
typedef struct Errand {
  struct Errand *next;
  void (*work)(void *);
  void *argument;
  bool done;
} Errand;

struct TaskGroup {
  Pool *pool;
  const TaskSet *set;
  bool on_driver;
  Slot *slots;
  atomic_int first_failed;  // INT_MAX while none has
  atomic_bool stopped;

  // Guarded by the pool's lock.
  int started, reported;
  int turn;  // the earliest task that has neither ended nor passed its turn
  Errand *errands;
  Error *error;
};

struct Pool {
  int thread_count;
  pthread_t *threads;
  pthread_mutex_t lock;
  pthread_cond_t work_ready, driver_needed, task_released;
  TaskGroup *group;
  bool closing;
};

static bool has_work(const TaskGroup *group) {
  return group && group->started < group->set->count && group->first_failed == INT_MAX;
}

static void end_turn(TaskGroup *group, int index) {
  group->slots[index].turn_over = true;
  while (group->turn < group->started && group->slots[group->turn].turn_over) group->turn++;
  pthread_cond_broadcast(&group->pool->task_released);
}

// Called with the lock held, which it gives up while the task runs.
static void run_next_task(TaskGroup *group) {
  const TaskSet *set = group->set;
  int index = group->started++;
  Slot *slot = &group->slots[index];
  pthread_mutex_unlock(&group->pool->lock);

  Task *task = &slot->task;
  *task = (Task){.partition = set->partitions ? set->partitions[index] : index,
                 .arena = arena_new(),
                 .group = group,
                 .index = index};
  Error error;
  bool ok = task_check(task, &error) && set->run(set->state, task, &error) && memory_check(&error);
  arena_release(task->arena);

  pthread_mutex_lock(&group->pool->lock);
  slot->ended = true;
  slot->ok = ok;
  if (!ok && index < group->first_failed) {
    group->first_failed = index;
    *group->error = error;
  }
  end_turn(group, index);
  pthread_cond_signal(&group->pool->driver_needed);
}

static void *serve_tasks(void *argument) {
  Pool *pool = argument;
  pthread_mutex_lock(&pool->lock);
  while (!pool->closing) {
    if (has_work(pool->group))
      run_next_task(pool->group);
    else
      pthread_cond_wait(&pool->work_ready, &pool->lock);
  }
  pthread_mutex_unlock(&pool->lock);
  return NULL;
}

Pool *pool_new(int threads) {
  Pool *pool = memory_alloc(sizeof *pool);
  *pool = (Pool){.threads = memory_alloc(sizeof(pthread_t) * (size_t)threads),
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .work_ready = PTHREAD_COND_INITIALIZER,
                 .driver_needed = PTHREAD_COND_INITIALIZER,
                 .task_released = PTHREAD_COND_INITIALIZER};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
  while (LARDER_THREADS && pool->thread_count < threads &&
         pthread_create(&pool->threads[pool->thread_count], &attributes, serve_tasks, pool) == 0)
    pool->thread_count++;
  pthread_attr_destroy(&attributes);
  return pool;
}

void pool_free(Pool *pool) {
  pthread_mutex_lock(&pool->lock);
  pool->closing = true;
  pthread_cond_broadcast(&pool->work_ready);
  pthread_mutex_unlock(&pool->lock);
  for (int i = 0; i < pool->thread_count; i++) pthread_join(pool->threads[i], NULL);
  memory_free(pool->threads);
  memory_free(pool);
}

static void run_errand(TaskGroup *group) {
  Errand *errand = group->errands;
  group->errands = errand->next;
  pthread_mutex_unlock(&group->pool->lock);
  errand->work(errand->argument);
  pthread_mutex_lock(&group->pool->lock);
  errand->done = true;
  pthread_cond_broadcast(&group->pool->task_released);
}

static void report_task(TaskGroup *group) {
  Slot *slot = &group->slots[group->reported++];
  pthread_mutex_unlock(&group->pool->lock);
  group->set->report(group->set->state, &slot->task, slot->ok);
  pthread_mutex_lock(&group->pool->lock);
}

static void wait_for_tasks(Pool *pool) {
  struct timespec until;
  clock_gettime(CLOCK_REALTIME, &until);
  until.tv_nsec += STOP_POLL_NS;
  until.tv_sec += until.tv_nsec / 1000000000;
  until.tv_nsec %= 1000000000;
  pthread_cond_timedwait(&pool->driver_needed, &pool->lock, &until);
}

bool pool_run(Pool *pool, const TaskSet *set, Error *error) {
  size_t size = sizeof(Slot) * (size_t)set->count;
  TaskGroup group = {.pool = pool,
                     .set = set,
                     .on_driver = pool->thread_count == 0 || set->count == 1,
                     .slots = memory_try_alloc(size),
                     .first_failed = INT_MAX,
                     .error = error};
  if (!group.slots) return memory_fail(error);
  memset(group.slots, 0, size);

  pthread_mutex_lock(&pool->lock);
  if (!group.on_driver) {
    pool->group = &group;
    pthread_cond_broadcast(&pool->work_ready);
  }
  while (has_work(&group) || group.reported < group.started) {
    if (!group.on_driver && host_stop_requested(false)) group.stopped = true;
    if (group.errands)
      run_errand(&group);
    else if (group.reported < group.started && group.slots[group.reported].ended)
      report_task(&group);
    else if (group.on_driver)
      run_next_task(&group);
    else
      wait_for_tasks(pool);
  }
  pool->group = NULL;
  pthread_mutex_unlock(&pool->lock);

  memory_free(group.slots);
  return group.first_failed == INT_MAX;
}

bool task_check(Task *task, Error *error) {
  TaskGroup *group = task->group;
  if (group->on_driver && host_stop_requested(true)) group->stopped = true;
  if (group->stopped || group->first_failed < task->index)
    return error_raise(error, ERR_STOPPED, "The query was stopped.");
  return memory_check(error);
}

void task_on_driver(Task *task, void (*work)(void *), void *argument) {
  if (!task || task->group->on_driver) {
    work(argument);
    return;
  }
  Pool *pool = task->group->pool;
  Errand errand = {.work = work, .argument = argument};
  pthread_mutex_lock(&pool->lock);
  Errand **last = &task->group->errands;
  while (*last) last = &(*last)->next;
  *last = &errand;
  pthread_cond_signal(&pool->driver_needed);
  while (!errand.done) pthread_cond_wait(&pool->task_released, &pool->lock);
  pthread_mutex_unlock(&pool->lock);
}

bool task_await_turn(Task *task, Error *error) {
  Pool *pool = task->group->pool;
  pthread_mutex_lock(&pool->lock);
  while (task->group->turn < task->index) pthread_cond_wait(&pool->task_released, &pool->lock);
  pthread_mutex_unlock(&pool->lock);
  return task_check(task, error);
}

void task_pass_turn(Task *task) {
  pthread_mutex_lock(&task->group->pool->lock);
  end_turn(task->group, task->index);
  pthread_mutex_unlock(&task->group->pool->lock);
}
