// Spark's two row hashes. Both feed each leaf of a value to the hash, seeded by what came before.
#include "functions/hash.h"

#include <math.h>
#include <xxhash.h>

#include "base/loop_hints.h"

ALWAYS_INLINE uint32_t murmur_mix(uint32_t hash, uint32_t word) {
  word = ROTATE_LEFT(word * 0xcc9e2d51, 15) * 0x1b873593;
  return ROTATE_LEFT(hash ^ word, 13) * 5 + 0xe6546b64;
}

ALWAYS_INLINE uint32_t murmur_finish(uint32_t hash, uint32_t length) {
  hash ^= length;
  hash = (hash ^ hash >> 16) * 0x85ebca6b;
  hash = (hash ^ hash >> 13) * 0xc2b2ae35;
  return hash ^ hash >> 16;
}

ALWAYS_INLINE uint32_t murmur_int(int32_t number, uint32_t seed) {
  return murmur_finish(murmur_mix(seed, (uint32_t)number), 4);
}

ALWAYS_INLINE uint32_t murmur_long(int64_t number, uint32_t seed) {
  return murmur_finish(murmur_mix(murmur_mix(seed, (uint32_t)number), (uint32_t)(number >> 32)), 8);
}

// Unlike standard Murmur3, Spark mixes each trailing byte in as a signed word of its own.
ALWAYS_INLINE uint32_t murmur_bytes(Str text, uint32_t hash) {
  uint32_t at = 0, word;
  for (; at + 4 <= text.length; at += 4) {
    memcpy(&word, text.bytes + at, 4);
    hash = murmur_mix(hash, word);
  }
  for (; at < text.length; at++) hash = murmur_mix(hash, (uint32_t)(int8_t)text.bytes[at]);
  return murmur_finish(hash, text.length);
}

// Every NaN hashes alike, and so do both zeros.
ALWAYS_INLINE int64_t double_bits(double number) {
  double normal = number != number ? NAN : number + 0.0;
  int64_t bits;
  memcpy(&bits, &normal, sizeof bits);
  return bits;
}

static int32_t float_bits(float number) {
  float normal = number != number ? NAN : number + 0.0f;
  int32_t bits;
  memcpy(&bits, &normal, sizeof bits);
  return bits;
}

// As Java's BigInteger.toByteArray: big-endian, and as short as keeps the sign.
static Str big_integer_bytes(Int128 number, char bytes[16]) {
  uint32_t length = 1;
  while (length < 16 && number >> (8 * length - 1) != number >> 127) length++;
  for (uint32_t i = 0; i < length; i++) bytes[i] = (char)(number >> (8 * (length - 1 - i)));
  return (Str){bytes, length};
}

typedef uint64_t LeafHash(Str bytes, uint64_t seed);

static uint64_t hash_leaves(LeafHash *hash, const Type *type, Value value, uint64_t seed) {
  if (value.null) return seed;
  char bytes[16];
  int64_t word = value.i;
  uint32_t width = 8;
  switch (type->layout) {
    case LAYOUT_STR: return hash(value.s, seed);
    case LAYOUT_ITEMS:
      for (uint32_t i = 0; i < value.items.count; i++) {
        seed = hash_leaves(hash, type_item(type, i), value.items.items[i], seed);
      }
      return seed;
    case LAYOUT_I128:
      if (type->precision > DECIMAL_LONG_PRECISION) {
        return hash(big_integer_bytes(value.decimal, bytes), seed);
      }
      word = (int64_t)value.decimal;
      break;
    case LAYOUT_F64: word = double_bits(value.d); break;
    case LAYOUT_I64: break;
    case LAYOUT_F32: word = float_bits((float)value.d); [[fallthrough]];
    default: width = 4;
  }
  return hash((Str){(const char *)&word, width}, seed);
}

static uint64_t murmur_leaf(Str bytes, uint64_t seed) {
  return murmur_bytes(bytes, (uint32_t)seed);
}
static uint64_t xx_leaf(Str bytes, uint64_t seed) { return XXH64(bytes.bytes, bytes.length, seed); }

int32_t hash_value(const Type *type, Value value, int32_t seed) {
  return (int32_t)hash_leaves(murmur_leaf, type, value, (uint32_t)seed);
}

int64_t hash_value_xx(const Type *type, Value value, int64_t seed) {
  return (int64_t)hash_leaves(xx_leaf, type, value, (uint64_t)seed);
}

void hash_column_xx(const Vector *column, int rows, uint64_t *hashes) {
  Layout layout = column->type->layout;
  size_t width = layout_width(layout);
  for (int row = 0; row < rows; row++) {
    const char *slot = (const char *)column->data + (size_t)row * width;
    hashes[row] = layout == LAYOUT_STR ? xx_leaf(((const Str *)column->data)[row], HASH_SEED)
                  : layout == LAYOUT_I32 || layout == LAYOUT_I64
                      ? XXH64(slot, width, HASH_SEED)
                      : hash_leaves(xx_leaf, column->type, vector_get(column, row), HASH_SEED);
  }
}

#define HASH_EACH(Item, hashed)                                     \
  for (int row = 0; row < rows; row++) {                            \
    Item item = ((const Item *)data)[row];                          \
    uint32_t seed = (uint32_t)hashes[row];                          \
    hashes[row] = (int32_t)(nulls && nulls[row] ? seed : (hashed)); \
  }

static void hash_column(const Vector *column, int rows, int32_t *restrict hashes) {
  const uint8_t *nulls = column->nulls;
  const void *restrict data = column->data;
  switch (column->type->layout) {
    case LAYOUT_I32: VECTORIZE(4) HASH_EACH(int32_t, murmur_int(item, seed)) break;
    case LAYOUT_I64: VECTORIZE(4) HASH_EACH(int64_t, murmur_long(item, seed)) break;
    case LAYOUT_F64: HASH_EACH(double, murmur_long(double_bits(item), seed)) break;
    case LAYOUT_STR: HASH_EACH(Str, murmur_bytes(item, seed)) break;
    default:
      for (int row = 0; row < rows; row++) {
        hashes[row] = hash_value(column->type, vector_get(column, row), hashes[row]);
      }
  }
}

// Only the first column has the same seed in every row, so only its entries can be hashed ahead.
static void hash_through_dictionary(const Vector *column, int rows, int32_t *hashes) {
  int32_t by_code[BATCH_ROWS];
  int count = column->dictionary->count;
  Vector entries = {.type = column->type, .data = (void *)column->dictionary->entries};
  hash_rows(&entries, 1, count, by_code);
  by_code[count] = HASH_SEED;
  for (int row = 0; row < rows; row++) hashes[row] = by_code[column->codes[row]];
}

void hash_rows(const Vector *columns, int width, int rows, int32_t *hashes) {
  bool coded = width > 0 && columns[0].codes && columns[0].dictionary->count < rows;
  if (coded) {
    hash_through_dictionary(&columns[0], rows, hashes);
  } else {
    for (int row = 0; row < rows; row++) hashes[row] = HASH_SEED;
  }
  for (int i = coded; i < width; i++) hash_column(&columns[i], rows, hashes);
}

void hash_partitions(const Vector *columns, int width, int rows, int partitions, int32_t *out) {
  hash_rows(columns, width, rows, out);
  // Barrett's remainder, whose quotient may be one short. A negative hash h is ~|~h|, whose
  // remainder mirrors.
  uint32_t divisor = (uint32_t)partitions, inverse = UINT32_MAX / divisor;
  VECTORIZE(4)
  for (int row = 0; row < rows; row++) {
    uint32_t sign = (uint32_t)(out[row] >> 31), size = (uint32_t)out[row] ^ sign;
    uint32_t rest = size - (uint32_t)((uint64_t)size * inverse >> 32) * divisor;
    out[row] = (int32_t)((MIN(rest, rest - divisor) ^ sign) + (sign & divisor));
  }
}
