#include "support/client.h"

#include <stdarg.h>
#include <string.h>
#include <xxhash.h>

#include "base/memory.h"
#include "entry/native.h"

// Replies are searched as text, so that the test itself takes nothing from the engine's heap.
static const char *member(const Client *client, const char *key) {
  char pattern[64];
  snprintf(pattern, sizeof pattern, "\"%s\":", key);
  const char *found = strstr(client->reply->json, pattern);
  return found ? found + strlen(pattern) : NULL;
}

bool client_send(Client *client, const char *format, ...) {
  char fields[4000], request[4100];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(fields, sizeof fields, format, arguments);
  va_end(arguments);
  int length = snprintf(request, sizeof request, "{\"session\":%d,%s}", client->session, fields);
  client->reply = larder_command(client->engine, request, (size_t)length, NULL, 0);
  const char *error = member(client, "error");
  snprintf(client->error, sizeof client->error, "%s", error ? error : "");
  return !error;
}

double client_number(const Client *client, const char *key) {
  const char *text = member(client, key);
  REQUIRE(text, "no %s in %s", key, client->reply->json);
  return strtod(text, NULL);
}

Client client_open(int threads, const char *conf) {
  Client client = {.engine = larder_open(threads, 2e9)};
  REQUIRE(client_send(&client, "\"op\":\"start\",\"conf\":{%s}", conf), "%s", client.error);
  client.session = (int)client_number(&client, "session");
  return client;
}

void client_close(Client *client) {
  larder_close(client->engine);
  REQUIRE(memory_live() == 0, "%zu bytes leaked", memory_live());
  REQUIRE(larder_native_disk_bytes() == 0, "%zu bytes left on disk", larder_native_disk_bytes());
}

bool client_sql(Client *client, const char *sql, uint64_t *hash) {
  if (!client_send(client, "\"op\":\"sql\",\"text\":\"%s\"", sql)) return false;
  int frame = (int)client_number(client, "frame");
  if (!client_send(client, "\"op\":\"show\",\"frame\":%d,\"count\":50", frame)) return false;
  *hash = XXH64(client->reply->payload, client->reply->payload_length, 0);
  return client_send(client, "\"op\":\"conf_all\",\"release\":[%d]", frame);
}

uint64_t client_must_sql(Client *client, const char *sql) {
  uint64_t hash = 0;
  REQUIRE(client_sql(client, sql, &hash), "%s: %s", sql, client->error);
  return hash;
}

uint32_t draw(uint64_t *seed, uint32_t bound) {
  *seed = *seed * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)(*seed >> 33) % bound;
}
