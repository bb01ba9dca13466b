// Reads partition columns and their types out of folder names.
#include "csv/folder_columns.h"

#include "column/value.h"
#include "convert/datetime_text.h"
#include "convert/decimal.h"
#include "convert/number_text.h"
#include "csv/paths.h"

int schema_find(const Type *schema, const char *name) {
  for (int i = 0; schema && i < schema->field_count; i++) {
    if (name_equal(schema->fields[i].name, name)) return i;
  }
  return -1;
}

static bool split_folders(Arena *arena, const char *folders, NameList *names, NameList *texts) {
  for (size_t length; *(folders += strspn(folders, "/")); folders += length) {
    length = strcspn(folders, "/");
    const char *equals = memchr(folders, '=', length);
    if (!equals || equals == folders || equals == folders + length - 1) return false;
    uint32_t name_length = (uint32_t)(equals - folders);
    LIST_PUSH(arena, *names, path_unescape(arena, (Str){folders, name_length}));
    LIST_PUSH(arena, *texts,
              path_unescape(arena, (Str){equals + 1, (uint32_t)length - name_length - 1}));
  }
  return true;
}

static bool parse_value(const Type *type, Str text, Value *out) {
  int32_t days;
  bool flag;
  float single;
  int64_t highest = type_is_integral(type) ? INT64_MAX >> (64 - 8 * layout_width(type->layout)) : 0;
  *out = (Value){0};
  if (str_equal(text, str_of(NULL_PARTITION_NAME))) return out->null = true;
  if (highest) return integer_parse(text, -highest - 1, highest, &out->i);
  switch (type->id) {
    case TYPE_STRING: out->s = text; return true;
    case TYPE_DOUBLE: return double_parse(text, &out->d);
    case TYPE_DECIMAL:
      return decimal_parse(text, type->precision, type->scale, &out->decimal) == DECIMAL_OK;
    case TYPE_TIMESTAMP: return timestamp_parse(text, &out->i) == DATETIME_OK;
    case TYPE_TIMESTAMP_NTZ: return timestamp_ntz_parse(text, &out->i) == DATETIME_OK;
    case TYPE_FLOAT:
      TRY(float_parse(text, &single));
      out->d = single;
      return true;
    case TYPE_BOOLEAN:
      TRY(boolean_parse(text, &flag));
      out->i = flag;
      return true;
    case TYPE_DATE:
      TRY(date_parse(text, &days));
      out->i = days;
      return true;
    default: return false;
  }
}

// Dates and timestamps are inferred only in full: yyyy-MM-dd, and yyyy-MM-dd HH:mm:ss[.S].
static TypeId infer_type(Str text) {
  static const TypeId ORDER[] = {TYPE_NULL,   TYPE_INT,  TYPE_LONG,
                                 TYPE_DOUBLE, TYPE_DATE, TYPE_TIMESTAMP};
  for (int i = 0; i < COUNT_OF(ORDER); i++) {
    Value value;
    bool has_time = (text.length == 19 || (text.length == 21 && text.bytes[19] == '.')) &&
                    text.bytes[10] == ' ';
    if (ORDER[i] == TYPE_DATE && (text.length != 10 || strpbrk(text.bytes, " T"))) continue;
    if (ORDER[i] == TYPE_TIMESTAMP && !has_time) continue;
    if (parse_value(type_of(ORDER[i]), text, &value)) return ORDER[i];
  }
  return TYPE_STRING;
}

static TypeId widen(TypeId a, TypeId b) {
  TypeId low = MIN(a, b), high = MAX(a, b);
  bool fits = low == high || low == TYPE_NULL || (low == TYPE_INT && high <= TYPE_DOUBLE) ||
              low == TYPE_DATE;
  return fits ? high : TYPE_STRING;
}

static bool column_type(const NameList *texts, int files, int column, const Type **out,
                        Error *error) {
  TypeId id = TYPE_NULL;
  for (int i = 0; i < files; i++) {
    const char *text = texts[i].items[column];
    TypeId own = infer_type(str_of(text));
    // Spark would make these decimals.
    if (own == TYPE_DOUBLE && (!strpbrk(text, ".NI") || strchr(text, 'E'))) {
      return error_unsupported(
          error, "inferring the type of the partition value %s. State a schema", text);
    }
    id = widen(id, own);
  }
  *out = type_of(id);
  return true;
}

bool folder_columns_read(Arena *arena, SourceFileList files, NameList folders, const Type *stated,
                         const Type **columns, Error *error) {
  NameList names = {0}, *texts = NEW_ARRAY(arena, NameList, files.count);
  LIST_EACH(folder, folders) {
    NameList own = {0};
    bool agrees = split_folders(arena, folder, &own, &texts[folder_index]);
    if (folder_index == 0) names = own;
    agrees &= own.count == names.count;
    for (int i = 0; agrees && i < own.count; i++) agrees = name_equal(own.items[i], names.items[i]);
    if (agrees) continue;
    return error_unsupported(error, "partition folders that differ in their names, as at %s",
                             files.items[folder_index].path);
  }
  Field *fields = NEW_ARRAY(arena, Field, names.count);
  Value *values = NEW_ARRAY(arena, Value, names.count * files.count);
  LIST_EACH(name, names) {
    int known = schema_find(stated, name);
    Field *field = &fields[name_index];
    *field = known >= 0 ? stated->fields[known] : (Field){name, NULL, true};
    if (!field->type) TRY(column_type(texts, files.count, name_index, &field->type, error));
    for (int i = 0; i < files.count; i++) {
      const char *text = texts[i].items[name_index];
      files.items[i].partition_values = values + i * names.count;
      if (parse_value(field->type, str_of(text), &values[i * names.count + name_index])) continue;
      return error_unsupported(error, "reading the partition value %s=%s as %s", name, text,
                               type_sql(arena, field->type));
    }
  }
  *columns = type_struct(arena, fields, names.count);
  return true;
}
