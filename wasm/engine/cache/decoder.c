// Decodes the values that are not null side by side, then spreads them over their rows.
#include "cache/decoder.h"

#include "base/loop_hints.h"
#include "cache/schemes.h"
#include "cache/unsafe_reader.h"

static size_t bytes_left(const Decoder *decoder) { return (size_t)(decoder->end - decoder->at); }

static bool take_word(Decoder *decoder, uint32_t *out) {
  TRY(bytes_left(decoder) >= sizeof *out);
  memcpy(out, decoder->at, sizeof *out);
  decoder->at += sizeof *out;
  return true;
}

static bool take_strings(Decoder *decoder, Str *out, int count) {
  const char *at = decoder->at, *end = decoder->end;
  for (int i = 0; i < count; i++) {
    uint32_t length = (uint32_t)load_integer(at, 4);
    TRY(4 + (uint64_t)length <= (uint64_t)(end - at));
    out[i] = (Str){at + 4, length};
    at += 4 + length;
  }
  decoder->at = at;
  return true;
}

// Plain values of a type whose vector holds them as they are.
static bool take_values(Decoder *decoder, void *out, int count) {
  size_t bytes = (size_t)cached_width(decoder->type) * (size_t)count;
  if (decoder->type->layout == LAYOUT_STR) return take_strings(decoder, out, count);
  TRY(bytes <= bytes_left(decoder));
  memcpy(out, decoder->at, bytes);
  decoder->at += bytes;
  return true;
}

static bool scheme_suits(Scheme scheme, const Type *type) {
  switch (scheme) {
    case SCHEME_PLAIN: return true;
    case SCHEME_RUN_LENGTH: return type->layout <= LAYOUT_I64 || type->layout == LAYOUT_STR;
    case SCHEME_DICTIONARY:
      return type->layout == LAYOUT_I32 || type->layout == LAYOUT_I64 || type->layout == LAYOUT_STR;
    case SCHEME_BIT_SET: return type->id == TYPE_BOOLEAN;
    case SCHEME_INT_DELTA: return type->layout == LAYOUT_I32;
    case SCHEME_LONG_DELTA: return type->layout == LAYOUT_I64;
    default: return false;
  }
}

bool decoder_open(Arena *arena, const CachedBatch *batch, int column, const Type *type,
                  Decoder *out) {
  const CachedColumn *entry = &batch->columns[column];
  const char *start = (const char *)batch + entry->offset,
             *nulls_end = start + 4 + 4 * entry->null_count;
  *out = (Decoder){.type = type,
                   .scheme = cached_scheme(batch, column, type),
                   .at = nulls_end + (cached_has_scheme(type) ? 4 : 0),
                   .end = start + entry->length,
                   .nulls = start + 4,
                   .nulls_end = nulls_end};
  TRY(scheme_suits(out->scheme, type));
  uint32_t count;
  if (out->scheme == SCHEME_BIT_SET) return take_word(out, &count);
  if (out->scheme != SCHEME_DICTIONARY) return true;
  TRY(take_word(out, &count) && count <= INT16_MAX);
  void *entries = vector_new(arena, type, (int)count).data;
  out->dictionary = dictionary_new(entries, (int)count);
  return take_values(out, entries, (int)count);
}

static bool read_plain(Decoder *decoder, Arena *scratch, Vector *out, int count) {
  const Type *type = decoder->type;
  if (type->id != TYPE_DECIMAL && !type_is_nested(type))
    return take_values(decoder, out->data, count);
  Vector dense = {.type = type, .data = out->data};
  for (int i = 0; i < count; i++) {
    Value value = {0};
    Str bytes;
    if (cached_width(type)) {
      TRY(bytes_left(decoder) >= 8);
      value.decimal = load_integer(decoder->at, 8);
      decoder->at += 8;
    } else {
      TRY(take_strings(decoder, &bytes, 1) && unsafe_read(scratch, type, bytes, &value));
    }
    vector_set(&dense, i, value);
  }
  return true;
}

ALWAYS_INLINE bool read_runs(int width, Decoder *decoder, Vector *out, int count) {
  for (int done = 0; done < count;) {
    if (decoder->run_left == 0) {
      Str skipped;
      decoder->run = decoder->at;
      TRY(take_values(decoder, &skipped, 1) && take_word(decoder, &decoder->run_left));
    }
    int length = (int)MIN(decoder->run_left, (uint32_t)(count - done));
    int64_t number = load_integer(decoder->run, width ? width : 4);
    for (int i = done; i < done + length; i++) {
      if (width)
        memcpy((char *)out->data + i * width, &number, (size_t)width);
      else
        ((Str *)out->data)[i] = (Str){decoder->run + 4, (uint32_t)number};
    }
    out->constant = length == count && !out->nulls;
    decoder->run_left -= (uint32_t)length;
    done += length;
  }
  return true;
}

ALWAYS_INLINE void look_up(size_t width, char *restrict out, const char *restrict entries,
                           const uint16_t *codes, int count) {
  SCALAR_LOOP
  for (int i = 0; i < count; i++)
    memcpy(out + (size_t)i * width, entries + codes[i] * width, width);
}

static bool read_codes(Decoder *decoder, Vector *out, uint16_t *codes, int count) {
  size_t bytes = sizeof *codes * (size_t)count;
  TRY(bytes <= bytes_left(decoder));
  memcpy(codes, decoder->at, bytes);
  decoder->at += bytes;
  uint16_t greatest = 0;
  for (int i = 0; i < count; i++) greatest = codes[i] > greatest ? codes[i] : greatest;
  TRY(count == 0 || greatest < decoder->dictionary.count);
  const char *entries = decoder->dictionary.entries;
  if (decoder->type->layout == LAYOUT_STR)
    look_up(sizeof(Str), out->data, entries, codes, count);
  else if (decoder->type->layout == LAYOUT_I64)
    look_up(8, out->data, entries, codes, count);
  else
    look_up(4, out->data, entries, codes, count);
  return true;
}

static bool read_bits(Decoder *decoder, int8_t *out, int count) {
  int64_t bit = decoder->previous;
  TRY((uint64_t)(bit + count) <= 8 * (uint64_t)bytes_left(decoder));
  for (int i = 0; i < count; i++, bit++) out[i] = decoder->at[bit / 8] >> bit % 8 & 1;
  decoder->previous = bit;
  return true;
}

// Whether any of the 8 bytes is the escape, 0x80.
ALWAYS_INLINE bool has_escape(uint64_t word) {
  uint64_t zero_there = word ^ 0x8080808080808080;
  return (zero_there - 0x0101010101010101) & ~zero_there & 0x8080808080808080;
}

ALWAYS_INLINE bool read_deltas(int width, Decoder *decoder, char *restrict out, int count) {
  const char *at = decoder->at, *end = decoder->end;
  uint64_t value = (uint64_t)decoder->previous;
  for (int i = 0; i < count;) {
    if (count - i >= 8 && end - at >= 8 && !has_escape((uint64_t)load_integer(at, 8))) {
      for (int k = 0; k < 8; k++) {
        value += (uint64_t)(signed char)at[k];
        memcpy(out + (i + k) * width, &value, (size_t)width);
      }
      at += 8;
      i += 8;
      continue;
    }
    TRY(at < end);
    signed char delta = (signed char)*at++;
    value += (uint64_t)delta;
    if (delta == DELTA_ESCAPE) {
      TRY(end - at >= width);
      value = (uint64_t)load_integer(at, width);
      at += width;
    }
    memcpy(out + i++ * width, &value, (size_t)width);
  }
  decoder->at = at;
  decoder->previous = (int64_t)value;
  return true;
}

// Marks the null rows among the next `rows`, and returns how many rows are not null.
static int mark_nulls(Decoder *decoder, Arena *scratch, int rows, Vector *out) {
  int present = rows;
  for (; decoder->nulls < decoder->nulls_end; decoder->nulls += 4) {
    int64_t row = load_integer(decoder->nulls, 4) - decoder->row;
    if (row < 0 || row >= rows) break;
    if (!out->nulls) out->nulls = NEW_ARRAY(scratch, uint8_t, rows);
    present -= !out->nulls[row];
    out->nulls[row] = 1;
  }
  decoder->row += rows;
  return present;
}

ALWAYS_INLINE void spread_slots(size_t width, char *slots, const uint8_t *nulls, int rows,
                                int present, const void *filler) {
  for (int row = rows; row > present;) {
    const void *from = nulls[--row] ? filler : slots + (size_t)--present * width;
    memmove(slots + (size_t)row * width, from, width);
  }
}

static void spread(size_t width, void *slots, const uint8_t *nulls, int rows, int present,
                   const void *filler) {
  if (width == 8)
    spread_slots(8, slots, nulls, rows, present, filler);
  else if (width == 4)
    spread_slots(4, slots, nulls, rows, present, filler);
  else if (width == 2)
    spread_slots(2, slots, nulls, rows, present, filler);
  else
    spread_slots(width, slots, nulls, rows, present, filler);
}

static bool read_in_place(Decoder *decoder, int rows, Vector *out) {
  size_t width = layout_width(decoder->type->layout), bytes = width * (size_t)rows;
  TRY(decoder->scheme == SCHEME_PLAIN && !out->nulls &&
      width == (size_t)cached_width(decoder->type));
  TRY(bytes <= bytes_left(decoder) && (uintptr_t)decoder->at % width == 0);
  out->data = (void *)decoder->at;
  decoder->at += bytes;
  return true;
}

bool decoder_read(Decoder *decoder, Arena *scratch, int rows, Vector *out) {
  *out = (Vector){.type = decoder->type};
  int present = mark_nulls(decoder, scratch, rows, out);
  if (read_in_place(decoder, rows, out)) return true;
  out->data = vector_new(scratch, decoder->type, rows).data;
  uint16_t *codes = NULL;
  switch (decoder->scheme) {
    case SCHEME_RUN_LENGTH:
      TRY(WITH_WIDTH(cached_width(decoder->type), read_runs, decoder, out, present));
      break;
    case SCHEME_DICTIONARY:
      out->codes = codes = RAW_ARRAY(scratch, uint16_t, rows);
      out->dictionary = &decoder->dictionary;
      TRY(read_codes(decoder, out, codes, present));
      break;
    case SCHEME_BIT_SET: TRY(read_bits(decoder, out->data, present)); break;
    case SCHEME_INT_DELTA: TRY(read_deltas(4, decoder, out->data, present)); break;
    case SCHEME_LONG_DELTA: TRY(read_deltas(8, decoder, out->data, present)); break;
    default: TRY(read_plain(decoder, scratch, out, present));
  }
  if (!out->nulls) return true;
  spread(layout_width(decoder->type->layout), out->data, out->nulls, rows, present, &(Int128){0});
  if (codes)
    spread(sizeof *codes, codes, out->nulls, rows, present,
           &(uint16_t){(uint16_t)decoder->dictionary.count});
  return true;
}
