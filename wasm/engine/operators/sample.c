// Sampling with Spark's random numbers, so that a seed picks the rows that it picks there.
#include <math.h>

#include "base/java_random.h"
#include "functions/random.h"
#include "operators/operators.h"

// From this mean on, Spark's Poisson sampler changes method.
enum { MAX_POISSON_MEAN = 40 };

// The WELL19937c generator of Panneton, L'Ecuyer and Matsumoto, seeded as Commons Math seeds it.
enum { WELL_WORDS = 624 };
typedef struct {
  uint32_t words[WELL_WORDS];
  int index;
} Well;

static void well_seed(Well *well, uint64_t seed) {
  well->words[0] = (uint32_t)(seed >> 32);
  well->words[1] = (uint32_t)seed;
  for (int i = 2; i < WELL_WORDS; i++) {
    int64_t earlier = (int32_t)well->words[i - 2];
    well->words[i] = 1812433253u * (uint32_t)(earlier ^ earlier >> 30) + (uint32_t)i;
  }
}

static uint32_t *well_word(Well *well, int offset) {
  return &well->words[(well->index + offset) % WELL_WORDS];
}

static uint32_t well_next(Well *well) {
  uint32_t *current = well_word(well, 0);
  uint32_t *last = well_word(well, WELL_WORDS - 1), *before_last = well_word(well, WELL_WORDS - 2);
  uint32_t tap1 = *well_word(well, 70), tap2 = *well_word(well, 179), tap3 = *well_word(well, 449);
  uint32_t z0 = (*last & 0x80000000) | (*before_last & 0x7fffffff);
  uint32_t z1 = *current ^ *current << 25 ^ tap1 ^ tap1 >> 27;
  uint32_t z2 = tap2 >> 9 ^ tap3 ^ tap3 >> 1;
  *current = z1 ^ z2;
  uint32_t result = *last = z0 ^ z1 ^ z1 << 9 ^ z2 ^ z2 << 21 ^ *current ^ *current >> 21;
  *before_last &= 0x80000000;
  well->index = (int)(last - well->words);
  result ^= result << 7 & 0xe46e1700;
  return result ^ (result << 15 & 0x9b868000);
}

static double well_double(Well *well) {
  uint64_t high = well_next(well) >> 6;
  return (double)(high << 26 | well_next(well) >> 6) * 0x1p-52;
}

// A partition's seed is the next of the longs that java.util.Random makes from the sample's.
static uint64_t partition_seed(int64_t seed, int partition) {
  JavaRandom random = java_random_new(seed);
  for (int earlier = 0; earlier < partition; earlier++) java_random_long(&random);
  return (uint64_t)java_random_long(&random);
}

typedef struct {
  Cursor cursor;
  Cursor *input;
  Arena *scratch;
  SampleSpec spec;
  Random random;
  Well well;
  double chance_of_none;

  Batch batch;
  int row, copies_left;  // of the row before `row`
} Sampler;

static int draw_copies(Sampler *self) {
  if (!self->spec.with_replacement) {
    double draw = random_double(&self->random);
    return draw >= self->spec.lower && draw < self->spec.upper;
  }
  double limit = 1000 * (self->spec.upper - self->spec.lower), product = 1;
  int copies = 0;
  while (copies < limit && (product *= well_double(&self->well)) >= self->chance_of_none) copies++;
  return copies;
}

static bool sample_next(Cursor *cursor, int want, Batch *out, Error *error) {
  Sampler *self = (Sampler *)cursor;
  arena_reset(self->scratch);
  int32_t *rows = RAW_ARRAY(self->scratch, int32_t, want);
  int count = 0;
  while (count < want) {
    if (self->copies_left > 0) {
      rows[count++] = self->row - 1;
      self->copies_left--;
    } else if (self->row < self->batch.rows) {
      self->copies_left = draw_copies(self);
      self->row++;
    } else if (count > 0) {
      break;
    } else {
      TRY(cursor_next(self->input, want, &self->batch, error));
      self->row = 0;
      if (self->batch.rows == 0) return true;
    }
  }
  *out = batch_gather(self->scratch, &self->batch, rows, count);
  return true;
}

bool sample_open(Opening opening, const Physical *node, Cursor **out, Error *error) {
  SampleSpec spec = node->sample;
  if (spec.with_replacement && spec.upper - spec.lower >= MAX_POISSON_MEAN) {
    return error_unsupported(error, "sampling with a fraction of %d or more", MAX_POISSON_MEAN);
  }
  Sampler *self = CURSOR_NEW(opening, Sampler, sample_next);
  TRY(cursor_open(opening, only_child(node), &self->input, error));
  self->scratch = arena_child(opening.arena);
  self->spec = spec;
  self->random = random_new((int64_t)((uint64_t)spec.seed + (uint64_t)opening.partition));
  well_seed(&self->well, partition_seed(spec.seed, opening.partition));
  self->chance_of_none = exp(spec.lower - spec.upper);
  self->cursor.lasting = self->input->lasting;
  *out = &self->cursor;
  return true;
}
