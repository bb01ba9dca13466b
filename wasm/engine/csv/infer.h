// Works out a schema from the files themselves, as the bodies of Spark's two jobs for it.
#pragma once

#include "csv/reader.h"

typedef struct Inference Inference;

// Ends with the arena, which the tasks must not share with anything else that is running.
Inference *inference_new(Arena *arena, const CsvRelation *relation, FilePartitionList partitions);

// The one task that finds the first record, and so the names.
[[nodiscard]] bool inference_read_names(void *inference, Task *task, Error *error);
// After that, a task per partition narrows down the types.
[[nodiscard]] bool inference_read_types(void *inference, Task *task, Error *error);

// Columns whose types were not read are strings.
const Type *inference_schema(const Inference *inference);
