// Spark's two row hashes: Murmur3, behind hash() and hash partitioning, and xxhash64().
#pragma once

#include "column/vector.h"

enum { HASH_SEED = 42 };

// Sets hashes[row] to Spark's hash(columns...). `rows` is at most BATCH_ROWS.
void hash_rows(const Vector *columns, int width, int rows, int32_t *hashes);
// As hash_rows, reduced to the partition that Spark sends each row to.
void hash_partitions(const Vector *columns, int width, int rows, int partitions, int32_t *out);

// A null leaves the seed as it is.
int32_t hash_value(const Type *type, Value value, int32_t seed);
int64_t hash_value_xx(const Type *type, Value value, int64_t seed);
// Of each row by itself, from Spark's seed. A null row's hash means nothing.
void hash_column_xx(const Vector *column, int rows, uint64_t *hashes);
