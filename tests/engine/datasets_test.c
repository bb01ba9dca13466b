// The generated orders file has its published SHA-256, whichever ranges it is read in.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "datasets.h"
#include "functions/random.h"

#define SHA_256 "08b5d40e70605d63171e5009dc45e95c546ea5dba41ee001de05b83dc82c0992"

static void expect(bool holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "%s\n", what);
  exit(1);
}

static void check_full_file(void) {
  static char bytes[1 << 18];
  // NOLINTNEXTLINE(bugprone-command-processor): the command is a constant.
  FILE *checker = popen("openssl dgst -sha256 | grep -q " SHA_256, "w");
  Random random = random_new(1);
  Dataset dataset;
  size_t length = 1;
  for (int64_t offset = 0; length; offset += (int64_t)length) {
    if (offset == 0 || random_below(&random, 2))
      dataset_init(&dataset, "kiosko_orders_at_scale.csv");
    length = dataset_read(&dataset, offset, bytes, 1 + (size_t)random_below(&random, sizeof bytes));
    fwrite(bytes, 1, length, checker);
  }
  expect(pclose(checker) == 0, "the full file has another SHA-256");
}

// Past a million franchises, the number outgrows its padding.
static void check_larger_file(void) {
  char tail[81] = {0};
  Dataset dataset;
  dataset_init(&dataset, "kiosko_orders_100m.csv");
  expect(dataset_read(&dataset, dataset.size - 80, tail, 100) == 80, "the last read is not short");
  expect(strstr(tail, "\r\nF2499999-ORD-1040,2499999,") && tail[79] == '\n', tail);
}

int main(void) {
  expect(dataset_size("kiosko_orders_at_scale.csv") == 601305672, "the full file has another size");
  expect(
      dataset_size("kiosko_orders_0k.csv") == -1 && dataset_size("kiosko_orders_99999m.csv") == -1,
      "an impossible size is offered");
  check_full_file();
  check_larger_file();
  return 0;
}
