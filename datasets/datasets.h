// The built-in Kiosko files: three small tables, and orders files of any size, made on demand.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { WEEK_ORDERS = 40, FRANCHISE_BYTES = 4096 };

// Reads one file. It owns no memory, and is used by one thread at a time.
typedef struct {
  int64_t size;
  const char *table;  // the bytes of a small table; NULL for an orders file

  // The rows of the franchise that was read last, and where its number stands in each.
  int32_t franchise;
  int64_t franchise_start;
  int franchise_length;
  int plain_digits;
  uint16_t padded_end[WEEK_ORDERS], plain_end[WEEK_ORDERS];
  char rows[FRANCHISE_BYTES];
} Dataset;

// The size of the file with this name, which has no folder, or -1 when it is not built in.
int64_t dataset_size(const char *name);
// The name must be that of a built-in file.
void dataset_init(Dataset *dataset, const char *name);
// Returns the bytes read, which are fewer than `length` only at the end of the file.
size_t dataset_read(Dataset *dataset, int64_t offset, char *into, size_t length);
