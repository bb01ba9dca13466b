// Random rows come back unchanged from every scheme, through LZ4 and the disk tier, whichever
// columns are read and however the reads are cut; and a batch's bounds hold its values.
#include "base/memory.h"
#include "cache/decoder.h"
#include "support/client.h"
#include "support/sample_rows.h"

static int schemes_seen[SCHEME_COUNT];

static void check_column(const SampleRows *sample, const CachedBatch *batch, int c, int first_row,
                         uint64_t *seed) {
  const Type *type = sample->columns[c].type;
  Decoder decoder;
  REQUIRE(decoder_open(sample->arena, batch, c, type, &decoder), "column %d", c);
  schemes_seen[decoder.scheme]++;
  for (int done = 0, rows; done < (int)batch->rows; done += rows) {
    Vector vector;
    rows = 1 + (int)draw(seed, batch->rows - (uint32_t)done);
    REQUIRE(decoder_read(&decoder, sample->arena, rows, &vector), "column %d", c);
    for (int i = 0; i < rows; i++) {
      Value value = vector_get(&sample->columns[c], first_row + done + i);
      REQUIRE(value_compare(type, value, vector_get(&vector, i)) == 0, "column %d, row %d", c,
              first_row + done + i);
      REQUIRE(!vector.codes || value.null == (vector.codes[i] == vector.dictionary->count),
              "column %d", c);
      if (value.null || !cached_has_scheme(type)) continue;
      REQUIRE(
          value_compare(type, cached_bound(batch, type, batch->columns[c].lower), value) <= 0 &&
              value_compare(type, cached_bound(batch, type, batch->columns[c].upper), value) >= 0,
          "column %d is out of bounds", c);
    }
  }
}

static void round_trip(uint64_t seed) {
  Arena *arena = arena_new();
  SampleRows sample = sample_rows(arena, seed, (int)draw(&seed, 2500));
  const Type *schema = sample.format.schema;
  Encoder *encoder;
  Error error;
  CachedBatches batches = {0};
  REQUIRE(encoder_open(arena, &sample.format, sample_source(&sample), 0, &encoder, &error), "%s",
          error.message);
  for (CachedBatch *batch; encoder_next(encoder, &batch, &error) && batch;)
    cached_batches_push(&batches, batch);
  Stream stream;
  REQUIRE(cached_batches_to_disk(&batches, &stream) == FAULT_NONE, "the write failed");
  cached_batches_release(&batches);

  bool *wanted = NEW_ARRAY(arena, bool, schema->field_count);
  for (int c = 0; c < schema->field_count; c++) wanted[c] = draw(&seed, 3);
  StreamReader reader = {.stream = &stream};
  Buffer *space = buffer_new(arena);
  int rows = 0;
  for (const CachedBatch *batch; (batch = cached_batch_read(&reader, schema, wanted, space));
       rows += (int)batch->rows)
    for (int c = 0; c < schema->field_count; c++)
      if (wanted[c]) check_column(&sample, batch, c, rows, &seed);
  REQUIRE(!reader.fault && rows == sample.rows, "%d rows of %d", rows, sample.rows);
  stream_reader_release(&reader);
  stream_release(&stream);
  arena_release(arena);
}

int main(void) {
  for (uint64_t seed = 1; seed <= 80; seed++) round_trip(seed);
  for (int scheme = 0; scheme < SCHEME_COUNT; scheme++)
    REQUIRE(schemes_seen[scheme], "scheme %d was never chosen", scheme);
  REQUIRE(memory_live() == 0, "%zu bytes leaked", memory_live());
  return 0;
}
