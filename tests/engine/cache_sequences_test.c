// Random sequences of persist, query and unpersist, under random pools, thread counts and disk
// faults. Answers equal the uncached ones, the pool is never exceeded and nothing leaks; and
// without faults, every decision of the block store is the same whatever the thread count.
#include <string.h>
#include <xxhash.h>

#include "base/json.h"
#include "base/list.h"
#include "entry/native.h"
#include "support/client.h"

enum { ROUNDS = 10, STEPS = 22, MOST_RDDS = 1024, MOST_PARTITIONS = 8 };

static const char *const views[][2] = {
    {"a",
     "SELECT id, id * 2654435761 % 1000003 AS n, CAST(id % 7 AS STRING) AS s, 1 / (id + 1) AS x "
     "FROM range(0, 60000, 1, 4)"},
    {"b",
     "SELECT id, id % 11 AS n, IF(id % 3 = 0, NULL, concat('row ', id * id)) AS s, id / 3 AS x "
     "FROM range(0, 45000, 1, 3)"},
    {"c", "SELECT id, n, s, x * 2 AS x FROM a WHERE n % 3 > 0"},
    {"d", "SELECT * FROM c UNION ALL SELECT * FROM b"},
    {"e", "SELECT id % 9000 AS id, SUM(n) AS n, MAX(s) AS s, MAX(x) AS x FROM b GROUP BY 1"},
};
static const char *const queries[] = {
    "SELECT COUNT(*), SUM(n), MAX(s), COUNT(s), MIN(x) FROM %s",
    "SELECT id, s FROM %s WHERE id BETWEEN 8100 AND 8105 ORDER BY id, s",
    "SELECT COUNT(*) FROM (SELECT * FROM %s LIMIT 5)",
    "SELECT SUM(l.n) FROM %s l JOIN a r ON l.id = r.n",
};
static const char *const levels[] = {"MEMORY_ONLY",         "MEMORY_ONLY_SER", "MEMORY_AND_DISK",
                                     "MEMORY_AND_DISK_SER", "DISK_ONLY",       "OFF_HEAP"};

// What the event stream has said.
static struct {
  double pool, held, blocks[MOST_RDDS][MOST_PARTITIONS];
  uint64_t decisions;
} seen;
static int evictions, losses, moves_back, refusals;

static void watch_block(const cJSON *event) {
  const char *what = json_string(event, "what", "");
  int rdd = json_int(event, "rdd", 0), partition = json_int(event, "partition", 0);
  REQUIRE(partition < MOST_PARTITIONS, "partition %d", partition);
  double *block = &seen.blocks[rdd % MOST_RDDS][partition],
         bytes = json_number(event, "memoryBytes", 0);
  seen.held += bytes - *block;
  *block = bytes;
  REQUIRE(seen.held <= seen.pool, "%.0f bytes in a pool of %.0f", seen.held, seen.pool);
  double facts[] = {rdd, partition, bytes, json_number(event, "diskBytes", 0)};
  seen.decisions = XXH64(facts, sizeof facts, XXH64(what, strlen(what), seen.decisions));
  evictions += strcmp(what, "evicted") == 0;
  losses += strcmp(what, "lost") == 0;
  moves_back += strcmp(what, "moved_back") == 0;
  refusals += strcmp(what, "refused") == 0;
}

static void watch(const char *json, size_t length) {
  cJSON *events = cJSON_ParseWithLength(json, length), *event;
  cJSON_ArrayForEach(event, events) {
    seen.pool = json_number(event, "poolBytes", seen.pool);
    if (strcmp(json_string(event, "type", ""), "block") == 0) watch_block(event);
  }
  cJSON_Delete(events);
}

static Client open_with_views(int threads, double fraction, bool adaptive) {
  char text[400];
  snprintf(text, sizeof text,
           "\"spark.memory.fraction\":\"%f\",\"spark.sql.shuffle.partitions\":\"3\","
           "\"spark.sql.adaptive.enabled\":\"%s\",\"spark.sql.inMemoryColumnarStorage.batchSize\":"
           "\"700\"",
           fraction, adaptive ? "true" : "false");
  memset(&seen, 0, sizeof seen);
  Client client = client_open(threads, text);
  for (int v = 0; v < COUNT_OF(views); v++) {
    snprintf(text, sizeof text, "CREATE TEMP VIEW %s AS %s", views[v][0], views[v][1]);
    client_must_sql(&client, text);
  }
  return client;
}

static uint64_t ask(Client *client, int view, int query) {
  char sql[200];
  snprintf(sql, sizeof sql, queries[query], views[view][0]);
  return client_must_sql(client, sql);
}

static uint64_t expected[COUNT_OF(views)][COUNT_OF(queries)];

static uint64_t run_sequence(uint64_t seed, int threads, uint32_t fault_one_in) {
  uint64_t round = seed;
  larder_native_disk_faults((uint32_t)seed, fault_one_in);
  double fraction = 0.001 + 0.0005 * draw(&seed, 10);
  Client client = open_with_views(threads, fraction, draw(&seed, 3));
  for (int step = 0; step < STEPS; step++) {
    int view = (int)draw(&seed, COUNT_OF(views)), choice = (int)draw(&seed, 10);
    char sql[200];
    if (choice < 4) {
      snprintf(sql, sizeof sql, "CACHE %s TABLE %s OPTIONS ('storageLevel' '%s')",
               choice % 2 ? "LAZY" : "", views[view][0], levels[draw(&seed, COUNT_OF(levels))]);
      client_must_sql(&client, sql);
    } else if (choice == 4) {
      snprintf(sql, sizeof sql, "UNCACHE TABLE %s", views[view][0]);
      client_must_sql(&client, sql);
    } else {
      int query = (int)draw(&seed, COUNT_OF(queries));
      REQUIRE(ask(&client, view, query) == expected[view][query], "round %d, step %d", (int)round,
              step);
    }
  }
  client_must_sql(&client, "CLEAR CACHE");
  REQUIRE(seen.held == 0 && larder_native_disk_bytes() == 0, "%.0f bytes held after CLEAR CACHE",
          seen.held);
  client_close(&client);
  return seen.decisions;
}

int main(void) {
  larder_native_hooks(watch, NULL);
  Client client = open_with_views(0, 0.6, true);
  for (int view = 0; view < COUNT_OF(views); view++)
    for (int query = 0; query < COUNT_OF(queries); query++)
      expected[view][query] = ask(&client, view, query);
  client_close(&client);

  for (uint64_t round = 1; round <= ROUNDS; round++) {
    int threads = 2 + (int)round % 3;
    REQUIRE(run_sequence(round, 0, 0) == run_sequence(round, threads, 0),
            "round %d differs with %d threads", (int)round, threads);
    run_sequence(round, (int)round % 4, 2 + (uint32_t)round % 5);
  }
  REQUIRE(evictions && losses && moves_back && refusals, "the sequences missed a case: %d %d %d %d",
          evictions, losses, moves_back, refusals);
  return 0;
}
