// Choosing and writing a column's compression scheme.
#include "cache/schemes.h"

#include <math.h>

enum { MOST_DICTIONARY_ENTRIES = 32767 };
static const double WORTHWHILE_RATIO = 0.8;

// Schemes are offered in the order of their ids, the dictionary aside, and ties go to the lower id.
static bool would_win(const SchemeChoice *best, PlainValues values, Scheme scheme, uint64_t bytes) {
  return (double)bytes / values.length < WORTHWHILE_RATIO &&
         (bytes < best->bytes || (bytes == best->bytes && scheme < best->scheme));
}

static void offer(SchemeChoice *best, PlainValues values, Scheme scheme, uint64_t bytes) {
  if (!would_win(best, values, scheme, bytes)) return;
  best->scheme = scheme;
  best->bytes = (uint32_t)bytes;
}

// The difference in the type's own width, wrapping as Java's does.
ALWAYS_INLINE int64_t delta_of(int64_t value, int64_t previous, int width) {
  uint64_t delta = (uint64_t)value - (uint64_t)previous;
  return width == 4 ? (int32_t)delta : (int64_t)delta;
}

ALWAYS_INLINE bool needs_escape(int64_t delta) { return (uint64_t)delta + 127 > 254; }

ALWAYS_INLINE bool measure_integers(int width, PlainValues values, bool compress,
                                    SchemeChoice *best) {
  int64_t lower = load_integer(values.bytes, width), upper = lower;
  uint32_t runs = 1, escapes = 1;
  for (uint32_t i = 1; i < values.count; i++) {
    int64_t value = load_integer(values.bytes + i * width, width);
    int64_t delta = delta_of(value, load_integer(values.bytes + (i - 1) * width, width), width);
    lower = MIN(lower, value);
    upper = MAX(upper, value);
    runs += delta != 0;
    escapes += needs_escape(delta);
  }
  best->lower = (Value){.i = lower};
  best->upper = (Value){.i = upper};
  if (!compress || values.type->id == TYPE_DECIMAL) return false;
  offer(best, values, SCHEME_RUN_LENGTH, (uint64_t)runs * (width + 4));
  if (values.type->id == TYPE_BOOLEAN)
    offer(best, values, SCHEME_BIT_SET, 4 + 8 * (((uint64_t)values.count + 63) / 64));
  if (width >= 4)
    offer(best, values, width == 4 ? SCHEME_INT_DELTA : SCHEME_LONG_DELTA,
          values.count + (uint64_t)width * escapes);
  return width >= 4;
}

// NaN counts as the greatest value, as it does in comparisons, so pruning loses no row.
ALWAYS_INLINE void measure_floats(int width, PlainValues values, SchemeChoice *out) {
  double lower = INFINITY, upper = -INFINITY;
  uint32_t numbers = 0;
  for (uint32_t i = 0; i < values.count; i++) {
    double value = width == 4 ? ((const float *)(const void *)values.bytes)[i]
                              : ((const double *)(const void *)values.bytes)[i];
    lower = value < lower ? value : lower;
    upper = value > upper ? value : upper;
    numbers += value == value;
  }
  out->lower = (Value){.d = numbers ? lower : NAN};
  out->upper = (Value){.d = numbers == values.count ? upper : NAN};
}

ALWAYS_INLINE Str string_at(const char *at) { return (Str){at + 4, (uint32_t)load_integer(at, 4)}; }

// The value itself when it has 8 bytes or fewer, and otherwise a hash of it.
ALWAYS_INLINE uint64_t value_key(const char *at, uint32_t size) {
  uint64_t key = (uint64_t)load_integer(at, 8);
  if (size <= 8) return key << (64 - 8 * size);
  for (uint32_t done = 8; done < size; done += 8) {
    key *= 0x9E3779B97F4A7C15;
    key = (key ^ key >> 32) + (uint64_t)load_integer(at + MIN(done, size - 8), 8);
  }
  return key;
}

ALWAYS_INLINE bool same_value(const char *a, const char *b, uint32_t size) {
  if (size <= 8) return value_key(a, size) == value_key(b, size);
  return str_shared_prefix(a, b, size) == size;
}

// Gives up as soon as the dictionary can no longer win. False only when memory is refused.
ALWAYS_INLINE bool offer_dictionary(int width, Arena *scratch, PlainValues values,
                                    SchemeChoice *best) {
  uint64_t bytes = 4 + 2 * (uint64_t)values.count;
  if (!would_win(best, values, SCHEME_DICTIONARY, bytes + (width ? width : 4))) return true;
  uint32_t most = MIN(values.count, MOST_DICTIONARY_ENTRIES), entry_count = 0;
  int bits = 33 - __builtin_clz(most);
  uint16_t *slots = NEW_ARRAY(scratch, uint16_t, 1 << bits);  // an entry's number plus one
  uint64_t *keys = RAW_ARRAY(scratch, uint64_t, most);
  uint32_t *entries = RAW_ARRAY(scratch, uint32_t, most);
  uint16_t *codes = arena_try_raw(scratch, sizeof *codes * values.count);
  TRY(codes);
  for (uint32_t i = 0, offset = 0; i < values.count; i++) {
    const char *at = values.bytes + offset;
    uint32_t size = plain_size(at, width);
    uint64_t key = value_key(at, size);
    uint32_t slot = (uint32_t)(((key ^ key >> 29) * 0xBF58476D1CE4E5B9) >> (64 - bits)), found;
    while ((found = slots[slot]) &&
           !(keys[found - 1] == key &&
             (width || same_value(at, values.bytes + entries[found - 1], size))))
      slot = (slot + 1) & ((1u << bits) - 1);
    if (!found) {
      bytes += size;
      if (entry_count == most || !would_win(best, values, SCHEME_DICTIONARY, bytes)) return true;
      keys[entry_count] = key;
      entries[entry_count] = offset;
      slots[slot] = (uint16_t)(found = ++entry_count);
    }
    codes[i] = (uint16_t)(found - 1);
    offset += size;
  }
  offer(best, values, SCHEME_DICTIONARY, bytes);
  best->entries = entries;
  best->entry_count = entry_count;
  best->codes = codes;
  return true;
}

ALWAYS_INLINE void widen_bounds(Str value, Str *lower, Str *upper) {
  if (str_compare(value, *upper) > 0)
    *upper = value;
  else if (str_compare(value, *lower) < 0)
    *lower = value;
}

// A finished dictionary spares a look at every string.
static void measure_strings(PlainValues values, bool compress, SchemeChoice *best) {
  Str lower = string_at(values.bytes), upper = lower;
  uint64_t run_bytes = 8 + (uint64_t)lower.length;
  if (best->codes) {
    for (uint32_t i = 1; i < best->entry_count; i++)
      widen_bounds(string_at(values.bytes + best->entries[i]), &lower, &upper);
    for (uint32_t i = 1; i < values.count && run_bytes <= best->bytes; i++)
      if (best->codes[i] != best->codes[i - 1])
        run_bytes += 4 + plain_size(values.bytes + best->entries[best->codes[i]], 0);
  } else {
    Str previous = lower;
    for (uint32_t i = 1; i < values.count; i++) {
      Str value = string_at(previous.bytes + previous.length);
      if (!str_equal(value, previous)) {
        run_bytes += 8 + value.length;
        widen_bounds(value, &lower, &upper);
      }
      previous = value;
    }
  }
  best->lower = (Value){.s = lower};
  best->upper = (Value){.s = upper};
  if (compress) offer(best, values, SCHEME_RUN_LENGTH, run_bytes);
}

bool scheme_choose(Arena *scratch, PlainValues values, bool compress, SchemeChoice *out) {
  *out = (SchemeChoice){.scheme = SCHEME_PLAIN, .bytes = values.length};
  if (values.count == 0) return true;
  int width = cached_width(values.type);
  if (values.type->id == TYPE_STRING) {
    if (compress) TRY(offer_dictionary(0, scratch, values, out));
    measure_strings(values, compress, out);
  } else if (type_is_floating(values.type)) {
    WITH_WIDTH(width, measure_floats, values, out);
  } else if (WITH_WIDTH(width, measure_integers, values, compress, out)) {
    return width == 4 ? offer_dictionary(4, scratch, values, out)
                      : offer_dictionary(8, scratch, values, out);
  }
  return true;
}

ALWAYS_INLINE char *put(char *out, const void *bytes, size_t size) {
  return (char *)memcpy(out, bytes, size) + size;
}

ALWAYS_INLINE void write_runs(int width, PlainValues values, char *out) {
  for (const char *at = values.bytes, *end = at + values.length; at < end;) {
    const char *first = at;
    uint32_t size = plain_size(first, width), length = 0;
    for (; at < end && same_value(at, first, size); at += size) length++;
    out = put(put(out, first, size), &length, sizeof length);
  }
}

ALWAYS_INLINE void write_deltas(int width, PlainValues values, char *out) {
  int64_t previous = 0;
  for (uint32_t i = 0; i < values.count; i++) {
    int64_t value = load_integer(values.bytes + i * width, width),
            delta = delta_of(value, previous, width);
    bool escape = i == 0 || needs_escape(delta);
    *out++ = (char)(escape ? DELTA_ESCAPE : delta);
    if (escape) out = put(out, &value, (size_t)width);
    previous = value;
  }
}

static void write_dictionary(PlainValues values, const SchemeChoice *choice, char *out) {
  int width = cached_width(values.type);
  out = put(out, &choice->entry_count, sizeof choice->entry_count);
  for (uint32_t i = 0; i < choice->entry_count; i++) {
    const char *entry = values.bytes + choice->entries[i];
    out = put(out, entry, plain_size(entry, width));
  }
  put(out, choice->codes, sizeof *choice->codes * values.count);
}

static void write_bits(PlainValues values, uint32_t bytes, char *out) {
  memset(out, 0, bytes);
  out = put(out, &values.count, sizeof values.count);
  for (uint32_t i = 0; i < values.count; i++) out[i / 8] |= (char)((values.bytes[i] != 0) << i % 8);
}

void scheme_write(PlainValues values, const SchemeChoice *choice, char *out) {
  switch (choice->scheme) {
    case SCHEME_RUN_LENGTH: WITH_WIDTH(cached_width(values.type), write_runs, values, out); break;
    case SCHEME_DICTIONARY: write_dictionary(values, choice, out); break;
    case SCHEME_BIT_SET: write_bits(values, choice->bytes, out); break;
    case SCHEME_INT_DELTA: write_deltas(4, values, out); break;
    case SCHEME_LONG_DELTA: write_deltas(8, values, out); break;
    default:
      if (values.length) put(out, values.bytes, values.length);
  }
}
