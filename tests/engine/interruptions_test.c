// A query that runs out of memory at any allocation, or is stopped at any poll, ends with that
// error, leaks nothing, and leaves the session able to give the right answer.
#include <string.h>

#include "base/list.h"
#include "base/memory.h"
#include "entry/native.h"
#include "support/client.h"

static const char *const setup[] = {
    ("CREATE TEMP VIEW t AS SELECT id, id % 7 AS k, concat('s', id % 13) AS s "
     "FROM range(0, 5000, 1, 2)"),
    "CREATE TEMP VIEW u AS SELECT k, s, array(id, k) AS pair FROM t WHERE id % 5 = 0",
    "CACHE LAZY TABLE t",
    "CACHE LAZY TABLE u OPTIONS ('storageLevel' 'DISK_ONLY')",
};
static const char *const queries[] = {
    "SELECT s, COUNT(DISTINCT k), MAX(pair) FROM u GROUP BY s ORDER BY s",
    "SELECT t.id, RANK() OVER (PARTITION BY t.k ORDER BY t.id) FROM t JOIN u ON t.id = u.k ORDER "
    "BY 1, 2",
};

static Client open_with_views(int threads) {
  Client client = client_open(threads, "\"spark.sql.shuffle.partitions\":\"2\"");
  for (int i = 0; i < COUNT_OF(setup); i++) client_must_sql(&client, setup[i]);
  return client;
}

// Arms a fault at the `count`th chance, or with 0 disarms it.
typedef void Fault(int count);

static void run_out_of_memory(int count) { memory_fail_after(count); }

// Returns false once the query no longer reaches the fault.
static bool survives(const char *query, uint64_t expected, Fault *fault, int count,
                     const char *condition) {
  Client client = open_with_views(count % 2 * 2);
  uint64_t answer = expected;
  fault(count);
  bool ok = client_sql(&client, query, &answer);
  bool unreached = memory_fail_after(0);
  fault(0);
  REQUIRE(ok || strstr(client.error, condition), "at %d: %s", count, client.error);
  REQUIRE(answer == expected && client_must_sql(&client, query) == expected,
          "wrong after a fault at %d", count);
  client_close(&client);
  return fault == run_out_of_memory ? !unreached : !ok || count % 2;
}

int main(int argc, char **argv) {
  // Every allocation is tried when any argument is given; CI tries a spread of them.
  (void)argv;
  int stride = argc > 1 ? 1 : 23;
  for (int q = 0; q < COUNT_OF(queries); q++) {
    Client client = open_with_views(0);
    uint64_t expected = client_must_sql(&client, queries[q]);
    client_close(&client);
    int allocations = 1, polls = 1;
    while (survives(queries[q], expected, run_out_of_memory, allocations, "LARDER_OUT_OF_MEMORY"))
      allocations += stride;
    while (survives(queries[q], expected, larder_native_stop_after, polls, "KeyboardInterrupt"))
      polls += argc > 1 ? 1 : 3;
    REQUIRE(allocations > 500 && polls > 10, "only %d allocations and %d polls were tried",
            allocations, polls);
    printf("query %d: %d allocations, %d polls\n", q, allocations, polls);
  }
  return 0;
}
