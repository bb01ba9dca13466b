// Offers the built-in files to the host.
#include "datasets.h"
#include "entry/larder.h"

double larder_dataset_size(const char *name) { return (double)dataset_size(name); }

int32_t larder_dataset_read(const char *name, double offset, void *into, int32_t length) {
  if (dataset_size(name) < 0 || length < 0) return -1;
  Dataset dataset;
  dataset_init(&dataset, name);
  return (int32_t)dataset_read(&dataset, (int64_t)offset, into, (size_t)length);
}
