// The pool reports in order, runs errands on the driver, hands out turns in order, and gives the
// error of the earliest task that failed.
#include "tasks/pool.h"

#include <pthread.h>
#include <string.h>

#include "base/memory.h"
#include "support/client.h"

enum { TASKS = 40 };

typedef struct {
  pthread_t driver;
  int fail_from;
  int errands, turns, reports;  // unguarded: only the pool's ordering protects them
} Run;

static void errand(void *state) {
  Run *run = state;
  REQUIRE(pthread_equal(pthread_self(), run->driver), "an errand ran on a pool thread");
  run->errands++;
}

static bool work(void *state, Task *task, Error *error) {
  Run *run = state;
  task_on_driver(task, errand, run);
  if (task->partition >= run->fail_from)
    return error_raise(error, ERR_LIMIT, "task %d", task->partition);
  TRY(task_await_turn(task, error));
  REQUIRE(run->turns++ == task->partition, "task %d went out of turn", task->partition);
  if (task->partition % 2) task_pass_turn(task);
  return true;
}

static void report(void *state, Task *task, bool ok) {
  Run *run = state;
  REQUIRE(task->partition == run->reports++ && ok == (task->partition < run->fail_from), "task %d",
          task->partition);
}

int main(void) {
  for (int threads = 0; threads <= 5; threads++) {
    Pool *pool = pool_new(threads);
    for (int fail_from = 0; fail_from <= TASKS; fail_from++) {
      Run run = {.driver = pthread_self(), .fail_from = fail_from};
      Error error = {0};
      char message[64];
      snprintf(message, sizeof message, "[LARDER_LIMIT] task %d", fail_from);
      bool ok = pool_run(pool, &(TaskSet){TASKS, NULL, &run, work, report}, &error);
      REQUIRE(ok == (fail_from == TASKS) && (ok || strcmp(error.message, message) == 0), "%s",
              error.message);
      REQUIRE(run.turns == fail_from && run.errands >= fail_from, "%d turns, %d errands", run.turns,
              run.errands);
    }
    pool_free(pool);
  }
  REQUIRE(memory_live() == 0, "%zu bytes leaked", memory_live());
  return 0;
}
