// Drives the whole engine through its command channel, as a host does.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "entry/larder.h"

#define REQUIRE(condition, ...)                                     \
  do {                                                              \
    if (condition) break;                                           \
    fprintf(stderr, "%s:%d: %s: ", __FILE__, __LINE__, #condition); \
    fprintf(stderr, __VA_ARGS__);                                   \
    fputc('\n', stderr);                                            \
    exit(1);                                                        \
  } while (0)

typedef struct {
  Engine *engine;
  int session;
  const LarderReply *reply;
  char error[256];  // the start of the latest command's error; empty if it succeeded
} Client;

// `conf` is the inside of a JSON object.
Client client_open(int threads, const char *conf);
// Requires that the engine has freed all its memory and disk chunks.
void client_close(Client *client);

// `format` makes the inside of a JSON object, to which the session is added.
__attribute__((format(printf, 2, 3))) bool client_send(Client *client, const char *format, ...);
double client_number(const Client *client, const char *key);

// Runs a statement without double quotes, and gives a hash of its rows as show() prints them.
bool client_sql(Client *client, const char *sql, uint64_t *hash);
uint64_t client_must_sql(Client *client, const char *sql);

// A number below `bound`, from a generator that is the same everywhere.
uint32_t draw(uint64_t *seed, uint32_t bound);
