// Counts a frame's partitions, and hands them to Python or to nobody.
#include "session/partition_commands.h"

#include "column/wire.h"
#include "operators/python_udf.h"

static bool own_query(Command *command, Query **out, Error *error) {
  Frame *frame;
  return command_subject(command, &frame, error) && frame_query(command, frame, out, error);
}

// As with Spark's df.rdd, an adaptive plan has to run its shuffles to know.
bool command_partitions(Command *command, Error *error) {
  Query *query;
  int count;
  TRY(own_query(command, &query, error));
  action_begin(command, "javaToPython");
  TRY(action_end(command, query, query_prepare(query, &count, error)));
  json_set_number(command->reply, "count", count);
  return true;
}

// Writes the rows to the buffer, if there is one.
static bool drain(void *buffer, int partition, Cursor *rows, Error *error) {
  (void)partition;
  for (;;) {
    Batch batch;
    TRY(cursor_next(rows, BATCH_ROWS, &batch, error));
    if (batch.rows == 0) return true;
    if (buffer) TRY(wire_write_batch(buffer, &batch, error));
  }
}

bool command_partition_rows(Command *command, Error *error) {
  Query *query;
  int count, partition = json_int(command->request, "partition", 0);
  TRY(own_query(command, &query, error));
  action_begin(command, "toLocalIterator");
  bool ok = query_prepare(query, &count, error) &&
            ((partition >= 0 && partition < count) ||
             error_raise(error, ERR_PROTOCOL, "There is no partition %d.", partition)) &&
            query_for_one(query, partition, drain, command->reply_payload, error);
  return action_end(command, query, ok);
}

static bool run_for_each(Command *command, const char *name, Query *query, PartitionSink *sink,
                         void *state, Error *error) {
  int count;
  action_begin(command, name);
  bool ok = query_prepare(query, &count, error) && query_for_each(query, sink, state, error);
  return action_end(command, query, ok);
}

static bool send_to_python(void *handle, int partition, Cursor *rows, Error *error) {
  (void)partition;
  return python_consume(*(int *)handle, rows, error);
}

bool command_foreach(Command *command, Error *error) {
  Query *query;
  int handle = json_int(command->request, "udf", 0);
  TRY(own_query(command, &query, error));
  return run_for_each(command, "foreach", query, send_to_python, &handle, error);
}

static bool count_rows(void *total, int, Cursor *rows, Error *error) {
  for (;;) {
    Batch batch;
    TRY(cursor_next(rows, BATCH_ROWS, &batch, error));
    if (batch.rows == 0) return true;
    *(_Atomic int64_t *)total += batch.rows;
  }
}

// Unlike DataFrame.count(), it computes every column.
bool command_rdd_count(Command *command, Error *error) {
  Query *query;
  _Atomic int64_t total = 0;
  TRY(own_query(command, &query, error));
  TRY(run_for_each(command, "count", query, count_rows, (void *)&total, error));
  json_set_number(command->reply, "count", (double)total);
  return true;
}

// The "noop" format: computes every row and keeps none.
bool command_discard(Command *command, Error *error) {
  Frame *frame;
  Query *query;
  TRY(command_subject(command, &frame, error));
  TRY(command_write_query(command, frame_plan(frame), &query, error));
  return run_for_each(command, "save", query, drain, NULL, error);
}
