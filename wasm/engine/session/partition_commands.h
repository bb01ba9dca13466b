// The frame commands that work a partition at a time, as Spark's do through an RDD.
#pragma once

#include "session/command.h"

[[nodiscard]] bool command_partitions(Command *command, Error *error);
[[nodiscard]] bool command_partition_rows(Command *command, Error *error);
[[nodiscard]] bool command_rdd_count(Command *command, Error *error);
[[nodiscard]] bool command_foreach(Command *command, Error *error);
[[nodiscard]] bool command_discard(Command *command, Error *error);
