// The frame commands that work a partition at a time, as Spark's do through an RDD.
#pragma once

#include "session/command.h"

MUST_USE bool command_partitions(Command *command, Error *error);
MUST_USE bool command_partition_rows(Command *command, Error *error);
MUST_USE bool command_foreach(Command *command, Error *error);
MUST_USE bool command_discard(Command *command, Error *error);
