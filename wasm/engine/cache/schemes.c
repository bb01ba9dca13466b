// Choosing and writing a column's compression scheme.
#include "cache/schemes.h"

#include <math.h>

#include "base/wide_text.h"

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

#define NEEDS_ESCAPE(unsigned_delta) ((unsigned_delta) + 127 > 254)

ALWAYS_INLINE bool measure_integers(int width, PlainValues values, bool compress,
                                    SchemeChoice *best) {
  uint32_t runs = 1, escapes = 1;
  // Counting in the values' own width lets the compiler take several at a time.
#define MEASURE(Signed, Unsigned)                                                          \
  {                                                                                        \
    Signed lower = (Signed)load_integer(values.bytes, width), upper = lower;               \
    Unsigned changes = 0, jumps = 0;                                                       \
    for (size_t i = 1; i < values.count; i++) {                                            \
      Signed value = (Signed)load_integer(values.bytes + i * width, width);                \
      Unsigned delta =                                                                     \
          (Unsigned)value - (Unsigned)load_integer(values.bytes + (i - 1) * width, width); \
      lower = MIN(lower, value);                                                           \
      upper = MAX(upper, value);                                                           \
      changes += delta != 0;                                                               \
      jumps += NEEDS_ESCAPE(delta);                                                        \
    }                                                                                      \
    best->lower = (Value){.i = lower};                                                     \
    best->upper = (Value){.i = upper};                                                     \
    runs += (uint32_t)changes;                                                             \
    escapes += (uint32_t)jumps;                                                            \
  }
  if (width == 8)
    MEASURE(int64_t, uint64_t)
  else
    MEASURE(int32_t, uint32_t)
#undef MEASURE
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
  uint32_t nans = 0;
  for (uint32_t i = 0; i < values.count; i++) {
    double value = width == 4 ? ((const float *)(const void *)values.bytes)[i]
                              : ((const double *)(const void *)values.bytes)[i];
    if (__builtin_expect((value >= lower) & (value <= upper), 1)) continue;
    lower = value < lower ? value : lower;
    upper = value > upper ? value : upper;
    nans += value != value;
  }
  out->lower = (Value){.d = nans < values.count ? lower : NAN};
  out->upper = (Value){.d = nans ? NAN : upper};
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
             (width || bytes_equal(at, values.bytes + entries[found - 1], size))))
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

// Returns whether the value lay outside them.
ALWAYS_INLINE bool widen_bounds(Str value, Str *lower, Str *upper) {
  if (text_compare(value, *upper) > 0)
    *upper = value;
  else if (text_compare(value, *lower) < 0)
    *lower = value;
  else
    return false;
  return true;
}

// A finished dictionary spares a look at every string. Without one, returns the bytes of strings
// that are sure to be distinct, because each widened the bounds.
static uint64_t measure_strings(PlainValues values, bool compress, SchemeChoice *best) {
  Str lower = string_at(values.bytes), upper = lower;
  uint64_t run_bytes = 8 + (uint64_t)lower.length, distinct_bytes = 0;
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
      bool widened = widen_bounds(value, &lower, &upper);
      if (widened) distinct_bytes += 4 + value.length;
      if (widened || !text_equal(value, previous)) run_bytes += 8 + value.length;
      previous = value;
    }
  }
  best->lower = (Value){.s = lower};
  best->upper = (Value){.s = upper};
  if (compress) offer(best, values, SCHEME_RUN_LENGTH, run_bytes);
  return distinct_bytes;
}

static bool start_ascending(PlainValues values) {
  enum { SAMPLE = 12 };
  Str previous = string_at(values.bytes);
  for (uint32_t i = 1; i < MIN(values.count, SAMPLE); i++) {
    Str value = string_at(previous.bytes + previous.length);
    TRY(text_compare(previous, value) < 0);
    previous = value;
  }
  return true;
}

// Sorted strings, such as ids, are measured first, which may rule a dictionary out unbuilt.
static bool choose_for_strings(Arena *scratch, PlainValues values, bool compress,
                               SchemeChoice *best) {
  bool measured = !compress || start_ascending(values);
  uint64_t entry_bytes = measured ? measure_strings(values, compress, best) : 0;
  if (compress &&
      would_win(best, values, SCHEME_DICTIONARY, 2 * (uint64_t)values.count + entry_bytes))
    TRY(offer_dictionary(0, scratch, values, best));
  if (!measured) measure_strings(values, compress, best);
  return true;
}

bool scheme_choose(Arena *scratch, PlainValues values, bool compress, SchemeChoice *out) {
  *out = (SchemeChoice){.scheme = SCHEME_PLAIN, .bytes = values.length};
  if (values.count == 0) return true;
  int width = cached_width(values.type);
  if (values.type->id == TYPE_STRING) return choose_for_strings(scratch, values, compress, out);
  if (type_is_floating(values.type)) {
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
    for (; at < end && bytes_equal(at, first, size); at += size) length++;
    out = put(put(out, first, size), &length, sizeof length);
  }
}

ALWAYS_INLINE void write_deltas(int width, PlainValues values, char *out) {
  int64_t previous = 0;
  for (uint32_t i = 0; i < values.count; i++) {
    int64_t value = load_integer(values.bytes + i * width, width),
            delta = delta_of(value, previous, width);
    bool escape = i == 0 || NEEDS_ESCAPE((uint64_t)delta);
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
