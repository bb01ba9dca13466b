// Picks fields out of a window's records.
#include "csv/records.h"

#include "base/simd.h"
#include "csv/encoding.h"

Record records_get(const Records *records, int index) {
  if (!records->stride) return records->list[index];
  uint32_t first = (uint32_t)index * records->stride, width = (uint32_t)records->widest;
  const uint32_t *marks = records->marks.offsets + first;
  return (Record){marks[-1] + 1, marks[width - 1], first, width, false};
}

// The text between a mark and the one before it.
ALWAYS_INLINE Str field_before(const char *text, const uint32_t *mark) {
  uint32_t start = mark[-1] + 1;
  return (Str){text + start, mark[0] - start};
}

ALWAYS_INLINE Str unquote(Str field, char quote, Str quoted_empty) {
  if (field.bytes[0] != quote) return field;
  return field.length > 2 ? (Str){field.bytes + 1, field.length - 2} : quoted_empty;
}

static void column_of_listed(const Records *records, uint32_t column, Selection selection,
                             Str *fields) {
  for (int i = 0; i < selection.count; i++) {
    const Record *record = &records->list[selection_at(selection, i)];
    if (column >= record->width) {
      fields[i] = (Str){records->text, 0};
    } else if (record->parsed) {
      fields[i] = records->parsed[record->first + column];
    } else {
      Str field = field_before(records->text, records->marks.offsets + record->first + column);
      fields[i] = unquote(field, records->options->quote, records->quoted_empty);
    }
  }
}

static void pick_fields(const Records *records, int column, Selection selection,
                        Str *restrict fields) {
  const char *text = records->text;
  size_t stride = records->stride;
  if (!stride) return column_of_listed(records, (uint32_t)column, selection, fields);
  if (column >= records->widest) {
    for (int i = 0; i < selection.count; i++) fields[i] = (Str){text, 0};
    return;
  }
  const uint32_t *mark = records->marks.offsets + (size_t)selection.first * stride + column;
  if (selection.picks) {
    for (int i = 0; i < selection.count; i++) {
      fields[i] = field_before(text, mark + (size_t)selection.picks[i] * stride);
    }
  } else {
    for (int i = 0; i < selection.count; i++, mark += stride) fields[i] = field_before(text, mark);
  }
  if (!records->quoted) return;
  char quote = records->options->quote;
  Str quoted_empty = records->quoted_empty;
  for (int i = 0; i < selection.count; i++) fields[i] = unquote(fields[i], quote, quoted_empty);
}

// Copies a field, with its doubled quotes made single and its line breaks made \n.
static Str unescape(Str field, char quote, LineEnding ending, char *out) {
  Bytes16 quotes = bytes_repeat(quote), returns = bytes_repeat(ending == ENDING_LF ? quote : '\r');
  const char *at = field.bytes, *end = at + field.length, *start = out;
  while (at < end) {
    Bytes16 bytes = bytes_load(at);
    memcpy(out, &bytes, sizeof bytes);
    uint32_t plain = bytes_before_mark((bytes == quotes) | (bytes == returns), (size_t)(end - at));
    at += plain;
    out += plain;
    if (at == end || plain == sizeof bytes) continue;
    bool pair = *at == quote || (ending == ENDING_CRLF && at[1] == '\n');
    *out++ = pair ? at[1] : ending == ENDING_CR ? '\n' : '\r';
    at += 1 + pair;
  }
  return (Str){start, (uint32_t)(out - start)};
}

bool records_column(const Records *records, Arena *arena, int column, Selection selection,
                    Str *fields) {
  pick_fields(records, column, selection, fields);
  if (!records->escaped) return true;
  size_t total = sizeof(Bytes16);
  for (int i = 0; i < selection.count; i++) total += fields[i].length;
  char *room = arena_try_raw(arena, total), quote = records->options->quote;
  TRY(room);
  for (int i = 0; i < selection.count; i++) {
    Str field = fields[i];
    if (field.length == 0 || field.bytes == records->quoted_empty.bytes ||
        field.bytes[field.length] != quote)
      continue;
    fields[i] = unescape(field, quote, records->ending, room);
    room += fields[i].length;
  }
  return true;
}

bool records_decode(Records *records, Arena *arena, Str *fields, int count) {
  Encoding encoding = records->options->encoding;
  if (records->cleanliness == TEXT_UNCHECKED) {
    bool clean = encoding_is_clean(encoding, (Str){records->text, records->length});
    records->cleanliness = clean ? TEXT_CLEAN : TEXT_NEEDS_DECODING;
  }
  if (records->cleanliness == TEXT_CLEAN) return true;
  for (int i = 0; i < count; i++) {
    if (fields[i].bytes == records->quoted_empty.bytes) continue;
    TRY(encoding_decode(arena, encoding, &fields[i]));
  }
  return true;
}

const char **records_row(Records *records, Arena *arena, int index) {
  int width = (int)records_get(records, index).width;
  const char **texts = NEW_ARRAY(arena, const char *, width);
  for (int column = 0; column < width; column++) {
    Str field;
    if (!records_column(records, arena, column, (Selection){index, 1, NULL}, &field) ||
        !records_decode(records, arena, &field, 1))
      return NULL;
    texts[column] = arena_substring(arena, field.bytes, field.length);
  }
  return texts;
}
