// Serves any byte range of a Kiosko file. An orders file repeats one week of orders for each
// franchise, so moving on to the next franchise only rewrites the digits of its number.
#include "datasets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

static const unsigned char WEEK[] = {
#embed "kiosko_week.csv" suffix(, 0)
};
static const unsigned char STORES[] = {
#embed "kiosko_stores.csv" suffix(, 0)
};
static const unsigned char PRODUCTS[] = {
#embed "kiosko_products.csv" suffix(, 0)
};

static const char HEADER[] =
    "order_id,franchise_id,store_id,product_id,quantity,unit_price,order_ts\r\n";
enum { HEADER_LENGTH = sizeof HEADER - 1, PADDED_DIGITS = 6, MOST_FRANCHISES = 250000000 };

static const char *find_table(const char *name) {
  if (strcmp(name, "kiosko_week.csv") == 0) return (const char *)WEEK;
  if (strcmp(name, "kiosko_stores.csv") == 0) return (const char *)STORES;
  if (strcmp(name, "kiosko_products.csv") == 0) return (const char *)PRODUCTS;
  return NULL;
}

// The franchises in kiosko_orders_<rows>.csv, where <rows> is like 100k or 25m; else 0.
static int32_t count_franchises(const char *name) {
  static const char PREFIX[] = "kiosko_orders_";
  if (strncmp(name, PREFIX, sizeof PREFIX - 1) != 0) return 0;
  const char *rows = name + sizeof PREFIX - 1;
  if (strcmp(rows, "at_scale.csv") == 0) rows = "10m.csv";
  if (*rows < '1' || *rows > '9') return 0;
  char *unit;
  long long count = strtoll(rows, &unit, 10);
  int scale = strcmp(unit, "k.csv") == 0 ? 1000 : strcmp(unit, "m.csv") == 0 ? 1000000 : 0;
  if (scale == 0 || count > MOST_FRANCHISES / (scale / WEEK_ORDERS)) return 0;
  return (int32_t)count * (scale / WEEK_ORDERS);
}

static const char *first_order(void) { return strchr((const char *)WEEK, '\n') + 1; }

// The bytes of a franchise whose number has this many digits.
static int franchise_length(int digits) {
  int week = 0;
  for (const char *at = first_order(); *at; at++) week += *at != '\r' && *at != '\n';
  return week + WEEK_ORDERS * ((int)strlen("F-,\r\n") + MAX(digits, PADDED_DIGITS) + digits);
}

// Finds the franchise that holds the byte at `offset`, or stops at franchise `last` if that comes
// first. Returns where it starts.
static int64_t locate(int64_t offset, int32_t last, int32_t *franchise) {
  int64_t start = HEADER_LENGTH, first = 0, end = 10;
  for (int digits = 1;; digits++, first = end, end *= 10) {
    int length = franchise_length(digits);
    int64_t found = MIN(first + (offset - start) / length, last);
    if (found < end) {
      *franchise = (int32_t)found;
      return start + (found - first) * length;
    }
    start += (end - first) * length;
  }
}

int64_t dataset_size(const char *name) {
  if (find_table(name)) return (int64_t)strlen(find_table(name));
  int32_t franchises = count_franchises(name);
  return franchises ? locate(INT64_MAX, franchises, &franchises) : -1;
}

void dataset_init(Dataset *dataset, const char *name) {
  *dataset = (Dataset){.size = dataset_size(name), .table = find_table(name)};
}

static void build_franchise(Dataset *dataset, int64_t offset) {
  dataset->franchise_start = locate(offset, MOST_FRANCHISES, &dataset->franchise);
  char padded[16], plain[16], *at = dataset->rows;
  snprintf(padded, sizeof padded, "%0*d", PADDED_DIGITS, dataset->franchise);
  dataset->plain_digits = snprintf(plain, sizeof plain, "%d", dataset->franchise);
  const char *order = first_order();
  for (int row = 0; row < WEEK_ORDERS; row++) {
    size_t id = strcspn(order, ","), line = strcspn(order, "\r\n");
    at = stpcpy(stpcpy(at, "F"), padded);
    dataset->padded_end[row] = (uint16_t)(at - dataset->rows);
    at = stpcpy(mempcpy(stpcpy(at, "-"), order, id + 1), plain);
    dataset->plain_end[row] = (uint16_t)(at - dataset->rows);
    at = stpcpy(mempcpy(at, order + id, line - id), "\r\n");
    order += line + strspn(order + line, "\r\n");
  }
  dataset->franchise_length = (int)(at - dataset->rows);
}

// Adds one to the number in every row. False, with the rows spoilt, when it needs another digit.
static bool step_franchise(Dataset *dataset) {
  char *rows = dataset->rows;
  for (int place = 1; place <= dataset->plain_digits; place++) {
    char old = rows[dataset->plain_end[0] - place], digit = old == '9' ? '0' : (char)(old + 1);
    for (int row = 0; row < WEEK_ORDERS; row++) {
      rows[dataset->padded_end[row] - place] = digit;
      rows[dataset->plain_end[row] - place] = digit;
    }
    if (digit == '0') continue;
    dataset->franchise++;
    dataset->franchise_start += dataset->franchise_length;
    return true;
  }
  return false;
}

// Points at the byte at `offset`, and says how many follow it in memory.
static const char *bytes_at(Dataset *dataset, int64_t offset, size_t *available) {
  if (dataset->table || offset < HEADER_LENGTH) {
    *available = (size_t)((dataset->table ? dataset->size : HEADER_LENGTH) - offset);
    return (dataset->table ? dataset->table : HEADER) + offset;
  }
  int64_t end = dataset->franchise_start + dataset->franchise_length;
  bool held = offset >= dataset->franchise_start && offset < end;
  if (!held && !(offset == end && step_franchise(dataset))) build_franchise(dataset, offset);
  int64_t skipped = offset - dataset->franchise_start;
  *available = (size_t)(dataset->franchise_length - skipped);
  return dataset->rows + skipped;
}

size_t dataset_read(Dataset *dataset, int64_t offset, char *into, size_t length) {
  if (offset < 0 || offset >= dataset->size) return 0;
  length = (size_t)MIN((int64_t)length, dataset->size - offset);
  for (size_t done = 0, available; done < length; done += available) {
    const char *bytes = bytes_at(dataset, offset + (int64_t)done, &available);
    available = MIN(available, length - done);
    memcpy(into + done, bytes, available);
  }
  return length;
}
