// Checksums and message digests: crc32, md5, sha1 and sha2.
#include <inttypes.h>

#include "base/loop_hints.h"
#include "functions/scalar.h"

// The first 64 bits of the fractions of the cube roots, and of the square roots, of the first
// primes.
static const uint64_t CUBE_ROOTS[80] = {
    0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc,
    0x3956c25bf348b538, 0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118,
    0xd807aa98a3030242, 0x12835b0145706fbe, 0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2,
    0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235, 0xc19bf174cf692694,
    0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
    0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5,
    0x983e5152ee66dfab, 0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4,
    0xc6e00bf33da88fc2, 0xd5a79147930aa725, 0x06ca6351e003826f, 0x142929670a0e6e70,
    0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed, 0x53380d139d95b3df,
    0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
    0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30,
    0xd192e819d6ef5218, 0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8,
    0x19a4c116b8d2d0c8, 0x1e376c085141ab53, 0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8,
    0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373, 0x682e6ff3d6b2b8a3,
    0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
    0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b,
    0xca273eceea26619c, 0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178,
    0x06f067aa72176fba, 0x0a637dc5a2c898a6, 0x113f9804bef90dae, 0x1b710b35131c471b,
    0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc, 0x431d67c49c100d4c,
    0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817};
static const uint64_t SQUARE_ROOTS[16] = {
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
    0xcbbb9d5dc1059ed8, 0x629a292a367cd507, 0x9159015a3070dd17, 0x152fecd8f70e5939,
    0x67332667ffc00b31, 0x8eb44a8768581511, 0xdb0c2e0d64f98fa7, 0x47b5481dbefa4fa4};
// The first 32 bits of the fractions of |sin 1|, |sin 2|...
static const uint32_t SINES[64] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391};

typedef union {
  uint32_t narrow[8];
  uint64_t wide[8];
} State;

typedef void Compress(State *state, const uint8_t *block);

// Feeds the text to `compress`, then a 1 bit, zeros, and the length in bits.
static void digest(State *state, Compress *compress, uint32_t block_size, bool big_endian,
                   Str text) {
  uint32_t rest = text.length % block_size, whole = text.length - rest;
  for (uint32_t at = 0; at < whole; at += block_size)
    compress(state, (const uint8_t *)text.bytes + at);
  uint8_t tail[256] = {0};
  if (rest) memcpy(tail, text.bytes + whole, rest);
  tail[rest] = 0x80;
  uint32_t end = rest < block_size - block_size / 8 ? block_size : 2 * block_size;
  uint64_t bits = (uint64_t)text.length * 8;
  if (big_endian) bits = __builtin_bswap64(bits);
  memcpy(tail + end - sizeof bits, &bits, sizeof bits);
  for (uint32_t at = 0; at < end; at += block_size) compress(state, tail + at);
}

static bool give_hex(Call *call, const State *state, uint32_t size, uint32_t reversed_word,
                     Value *out) {
  char *hex;
  TRY(call_new_text(call, 2 * size, &hex, out));
  for (uint32_t i = 0; i < size; i++) {
    uint8_t byte = ((const uint8_t *)state)[i ^ (reversed_word - 1)];
    hex[2 * i] = "0123456789abcdef"[byte >> 4];
    hex[2 * i + 1] = "0123456789abcdef"[byte & 15];
  }
  return true;
}

static const State COUNTING = {{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0}};

static void md5_block(State *state, const uint8_t *block) {
  static const uint8_t SHIFTS[4][4] = {
      {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  uint32_t words[16], *h = state->narrow, a = h[0], b = h[1], c = h[2], d = h[3];
  memcpy(words, block, sizeof words);

  UNROLLED
  for (int i = 0; i < 64; i++) {
    uint32_t mixed[] = {(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)};
    int word[] = {i, 5 * i + 1, 3 * i + 5, 7 * i};
    uint32_t sum = a + mixed[i / 16] + SINES[i] + words[word[i / 16] % 16];
    a = d, d = c, c = b;
    b += ROTATE_LEFT(sum, SHIFTS[i / 16][i % 4]);
  }
  h[0] += a, h[1] += b, h[2] += c, h[3] += d;
}

static bool md5(Call *call, const Value *args, Value *out) {
  State state = COUNTING;
  digest(&state, md5_block, 64, false, args[0].s);
  return give_hex(call, &state, 16, 1, out);
}

static void sha1_block(State *state, const uint8_t *block) {
  static const uint32_t ADDED[] = {0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6};
  uint32_t w[80], *h = state->narrow, a = h[0], b = h[1], c = h[2], d = h[3], e = h[4];
  memcpy(w, block, 64);

  UNROLLED
  for (int i = 0; i < 80; i++) {
    w[i] = i < 16 ? __builtin_bswap32(w[i])
                  : ROTATE_LEFT(w[i - 3] ^ w[i - 8] ^ w[i - 14] ^ w[i - 16], 1);
    uint32_t mixed[] = {(b & c) | (~b & d), b ^ c ^ d, (b & c) | (b & d) | (c & d), b ^ c ^ d};
    uint32_t next = ROTATE_LEFT(a, 5) + mixed[i / 20] + e + ADDED[i / 20] + w[i];
    e = d, d = c, c = ROTATE_LEFT(b, 30), b = a, a = next;
  }
  h[0] += a, h[1] += b, h[2] += c, h[3] += d, h[4] += e;
}

static bool sha1(Call *call, const Value *args, Value *out) {
  State state = COUNTING;
  digest(&state, sha1_block, 64, true, args[0].s);
  return give_hex(call, &state, 20, 4, out);
}

// SHA-256 and SHA-512 differ in word size, rounds, and the twelve rotations and shifts.
#define SHA2_BLOCK(name, bits, member, rounds, ...)                                              \
  static uint##bits##_t name##_mix(uint##bits##_t x, int kind) {                                 \
    static const uint8_t BY[4][3] = {__VA_ARGS__};                                               \
    return ROTATE_RIGHT(x, BY[kind][0]) ^ ROTATE_RIGHT(x, BY[kind][1]) ^                         \
           (kind < 2 ? x >> BY[kind][2] : ROTATE_RIGHT(x, BY[kind][2]));                         \
  }                                                                                              \
  static void name(State *state, const uint8_t *block) {                                         \
    uint##bits##_t w[rounds], v[8];                                                              \
    memcpy(w, block, 16 * sizeof *w);                                                            \
    memcpy(v, state->member, sizeof v);                                                          \
    for (int i = 0; i < (rounds); i++) {                                                         \
      w[i] = i < 16 ? __builtin_bswap##bits(w[i])                                                \
                    : w[i - 16] + name##_mix(w[i - 15], 0) + w[i - 7] + name##_mix(w[i - 2], 1); \
      uint##bits##_t first = v[7] + name##_mix(v[4], 3) + ((v[4] & v[5]) ^ (~v[4] & v[6])) +     \
                             w[i] + (uint##bits##_t)(CUBE_ROOTS[i] >> (64 - bits));              \
      uint##bits##_t second =                                                                    \
          name##_mix(v[0], 2) + ((v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]));                 \
      memmove(v + 1, v, 7 * sizeof *v);                                                          \
      v[4] += first;                                                                             \
      v[0] = first + second;                                                                     \
    }                                                                                            \
    for (int i = 0; i < 8; i++) state->member[i] += v[i];                                        \
  }

SHA2_BLOCK(sha256_block, 32, narrow, 64, {7, 18, 3}, {17, 19, 10}, {2, 13, 22}, {6, 11, 25})
SHA2_BLOCK(sha512_block, 64, wide, 80, {1, 8, 7}, {19, 61, 6}, {28, 34, 39}, {14, 18, 41})

static bool sha2(Call *call, const Value *args, Value *out) {
  int64_t bits = args[1].i ? args[1].i : 256;
  if (bits != 224 && bits != 256 && bits != 384 && bits != 512) return give_null(out);
  bool wide = bits > 256, shortened = bits == 224 || bits == 384;
  State state;
  for (int i = 0; i < 8; i++) {
    uint64_t root = SQUARE_ROOTS[i + 8 * shortened];
    if (wide) state.wide[i] = root;
    if (!wide) state.narrow[i] = (uint32_t)(shortened ? root : root >> 32);
  }
  digest(&state, wide ? sha512_block : sha256_block, wide ? 128 : 64, true, args[0].s);
  return give_hex(call, &state, (uint32_t)bits / 8, wide ? 8 : 4, out);
}

static bool crc32(Call *, const Value *args, Value *out) {
  uint32_t crc = UINT32_MAX;
  for (uint32_t i = 0; i < args[0].s.length; i++) {
    crc ^= (uint8_t)args[0].s.bytes[i];
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (0xedb88320 & -(crc & 1));
  }
  out->i = ~crc;
  return true;
}

// clang-format off
FUNCTION_TABLE(digest_functions,
  STRICT("md5", "binary -> string", .row = md5),
  STRICT("sha1", "binary -> string", .aliases = "sha", .row = sha1),
  STRICT("sha2", "binary, int -> string?", .row = sha2),
  STRICT("crc32", "binary -> bigint", .row = crc32),
);
