// Lets any command read CSV files.
#pragma once

#include "session/command.h"

typedef struct {
  NameList paths;
  const cJSON *options;
  const Type *schema;  // NULL to infer it, which runs jobs
  bool is_text;
} CsvRead;

[[nodiscard]] bool csv_plan(Command *command, CsvRead read, const Plan **out, Error *error);
